//! What every game implements and declares: its rule set, its positions and its primitives.

pub mod given_position;
pub mod info;
pub mod learning;
pub mod moves;
pub mod picture;
pub mod position;
pub mod primitive;
pub mod properties;
pub mod recall;
pub mod rule_set;
pub mod state_layout;
pub mod written_view;
