//! Everything that the tool prints goes through here, so that text from a file stays text.

use std::fmt::Display;
use std::io::{self, Write};

/// Prints one line on standard output.
pub(crate) fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", harmless(text))
}

pub(crate) fn error(text: impl Display) {
    remark("error", text);
}

pub(crate) fn remark(label: impl Display, text: impl Display) {
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{}", harmless(format_args!("{label}: {text}")));
}

/// Escapes what would move a terminal's cursor or reorder its line, in a way that JSON reads too.
pub(crate) fn harmless(text: impl Display) -> String {
    let mut escaped = String::new();
    for character in text.to_string().chars() {
        match character {
            '\n' => escaped.push_str("\\n"),
            '\0'..' ' | '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

/// "1 module", "2 modules"
pub(crate) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
