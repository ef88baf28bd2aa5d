//! What `train` notes in a model's file, so that another run can go on from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::Goal;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub goal: Goal,
    /// The weights of the step primitives, if they are what it learns.
    pub rewards: BTreeMap<String, f64>,
    /// Of the last run.
    pub rules: String,
    pub seed: u64,
    /// Over all runs.
    pub games: u64,
    pub moves: u64,
    /// What each entry of the tables began as.
    pub first_entry: f32,
    /// What the curve's means count.
    pub unit: String,
    pub curve: Vec<CurvePoint>,
}

/// How well the model played since the point before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// Learned from by then.
    pub games: u64,
    pub moves: u64,
    pub mean: f64,
    pub stderr: f64,
}
