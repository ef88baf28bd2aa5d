//! What a game must provide. Search, scripts and tournaments see games only through these traits.
//!
//! The traits are object-safe and work a batch of moves at a time, so one virtual call is spread
//! over dozens of positions and nothing above this module is generic over a game.

mod contest;
pub mod custom;
mod primitive;
mod rng;
mod rules;
mod scene;
pub mod solo;
mod tape;
mod tree;

pub use contest::{Agents, Attack, Control, Decision, End, Fact, Facts, Key, Match, Outcome, Setup, Turn};
pub use primitive::{Kind, Primitive, Shape};
pub use rng::{Rng, Stream, mix};
pub use rules::{Contest, Example, GameInfo, RuleField, RuleSet, RuleTable};
pub use scene::{Cell, Grid, Panel};
pub use tape::{Tape, TapeReader};
pub use tree::{
    Chance, LANE_BLOCK, LINE_TABLE_LEN, LineScores, Lookahead, Moment, Move, MoveBatch, NodeId, ROOT, Tree,
};
