//! The keys that a person plays with. Each game says what they do.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Left,
    Right,
    Up,
    Down,
    Char(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct KeyBinding {
    pub keys: &'static [Key],
    /// How the on-screen hints name these keys. An empty label leaves them out of the hints.
    pub label: &'static str,
    pub action: &'static str,
}
