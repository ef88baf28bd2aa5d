//! Flat names: those that linking gives to what a file keeps to itself.

/// Followed by a file's index; alone, it marks `global::NAME`.
pub const SUFFIX: &str = "__pw";

pub fn suffixed(name: &str, file: usize) -> String {
    format!("{name}{SUFFIX}{file}")
}

/// Text with its names as the script wrote them.
pub fn plain(text: &str) -> String {
    let mut parts = text.split(SUFFIX);
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        plain += part.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    plain
}

/// Stands for a path such as `a::b` that leads nowhere, so that the rest of the script can still be checked.
pub fn unresolved() -> String {
    format!("unresolved{SUFFIX}")
}
