//! One more formatter.

#[muster::register(crate::FORMATTERS)]
fn upper(text: &str) -> String {
    text.to_uppercase()
}
