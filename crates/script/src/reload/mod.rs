//! Hot reload: following edits, with earlier versions to fall back on.

pub mod event;
pub mod follow;
pub mod live;
pub mod player;
pub mod write_numbers;
