//! Reads the arguments of the compiler that is running the macro.
//!
//! That is not a promised interface, so what depends on it fails loudly when it is not there.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let expand = |argument: String| match argument.strip_prefix('@').map(std::fs::read_to_string) {
        Some(Ok(file)) => file.lines().map(Into::into).collect(),
        _ => vec![argument],
    };
    std::env::args_os()
        .map(|argument| argument.to_string_lossy().into_owned())
        .flat_map(expand)
        .collect()
});

/// The values of an option, whether they follow it or are joined to it.
fn values(option: &'static str) -> impl Iterator<Item = &'static str> {
    ARGUMENTS.windows(2).filter_map(move |pair| match pair[1].strip_prefix(option) {
        _ if pair[0] == option => Some(pair[1].as_str()),
        Some(joined) if !joined.is_empty() => Some(joined.trim_start_matches('=')),
        _ => None,
    })
}

/// A hash of the arguments by which the compiler tells crates apart.
pub(crate) fn crate_id() -> &'static str {
    static ID: LazyLock<String> = LazyLock::new(|| {
        let mut hasher = DefaultHasher::new();
        let metadata = values("-C").filter(|setting| setting.starts_with("metadata="));
        let names = values("--crate-name").chain(values("--crate-type"));
        metadata.chain(names).for_each(|value| value.hash(&mut hasher));
        ARGUMENTS.iter().any(|argument| argument == "--test").hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    });
    &ID
}

/// The names of the crate's direct dependencies, or nothing if they cannot be seen.
pub(crate) fn dependencies() -> Option<Vec<&'static str>> {
    // An editor only analyses the code, and links nothing.
    if ARGUMENTS.first().is_some_and(|program| program.contains("rust-analyzer")) {
        return Some(Vec::new());
    }
    // Each is `[options:]name[=path]`. The standard library's crates are not in the prelude.
    let names = values("--extern").filter_map(|value| value.split('=').next());
    let names = names.filter(|name| !name.contains("noprelude") && *name != "proc_macro");
    let names: Vec<_> = names.filter_map(|name| name.rsplit(':').next()).collect();
    (!names.is_empty()).then_some(names)
}
