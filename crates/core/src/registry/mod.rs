//! Games, rule sets and strategies by name, and changes to the fields of a rule set.

pub mod contents;
pub mod game_text;
pub mod rule_table;
pub mod rules;
pub mod saved_position;
