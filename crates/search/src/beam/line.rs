//! The lines of play that a beam follows.

use plotwright_core::{Move, NodeId};

/// A line of play in the beam, stored as its last move and the index of its parent line.
#[derive(Clone, Copy)]
pub struct Line {
    /// The line's position, as a node of the first worker's tree.
    pub node: NodeId,
    pub rewards: f64,
    pub parent: u32,
    pub mv: Move,
    pub depth: u32,
    /// True if no legal move follows, so that the game is lost here.
    pub is_stuck: bool,
}

/// A finished line, with its final value.
#[derive(Clone, Copy)]
pub struct Ending {
    pub value: f64,
    pub depth: u32,
    pub parent: u32,
    pub mv: Move,
    pub is_lost: bool,
}
