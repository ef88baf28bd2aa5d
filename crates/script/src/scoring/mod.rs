//! Scores batches of moves for a search, by weights, hooks and learned models.

pub mod columns;
pub mod learned;
pub mod line_hook;
pub mod model_code;
pub mod model_feed;
pub mod policy;
pub mod scorer;
pub mod situation;
