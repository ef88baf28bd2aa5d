//! The constants that declare a script's own primitives and its model. A child changes them key by key.

pub const PRIMITIVES: &str = "PRIMITIVES";
pub const PATTERNS: &str = "PATTERNS";
pub const MODEL: &str = "MODEL";
pub const DECLARING_CONSTANTS: [&str; 3] = [PRIMITIVES, PATTERNS, MODEL];
