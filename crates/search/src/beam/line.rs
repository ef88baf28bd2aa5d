//! The lines of play that a beam follows.

use plotwright_core::{Move, NodeId};

#[derive(Clone, Copy)]
pub struct Line {
    /// In the first worker's tree.
    pub node: NodeId,
    pub rewards: f64,
    pub parent: u32,
    pub mv: Move,
    pub depth: u32,
    /// No move can follow: the game is lost here.
    pub is_stuck: bool,
}

/// A finished line.
#[derive(Clone, Copy)]
pub struct Ending {
    pub value: f64,
    pub depth: u32,
    pub parent: u32,
    pub mv: Move,
    pub is_lost: bool,
}
