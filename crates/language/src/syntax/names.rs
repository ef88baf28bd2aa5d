//! Flat names, which are the names in a linked script. Linking makes a name unique by adding a suffix for its file.

/// A flat name is `NAME`, this suffix, and the index of its file. With no index, it stands for `global::NAME`.
pub const SUFFIX: &str = "__pw";

pub fn suffixed(name: &str, file: usize) -> String {
    format!("{name}{SUFFIX}{file}")
}

/// Removes the suffixes of flat names from a text, so that names appear as the user wrote them.
pub fn plain(text: &str) -> String {
    let mut parts = text.split(SUFFIX);
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        plain += part.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    plain
}

/// The placeholder for a path such as `a::b` that cannot be resolved, so that the rest can still be checked.
pub fn unresolved() -> String {
    format!("unresolved{SUFFIX}")
}
