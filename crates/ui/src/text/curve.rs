//! A learning curve, drawn in text.

use plotwright_core::LearningGoal;
use plotwright_core::text::grouped;
use plotwright_model::{CurvePoint, History};

use crate::format::{table, with_error};

const MAX_ROWS: usize = 12;
const LONGEST_BAR: f64 = 40.0;

/// Draws a bar chart of evenly spaced points of the curve, always including the last.
pub fn text(history: &History) -> String {
    let History { curve, unit, .. } = history;
    if curve.len() < 2 {
        return String::new();
    }
    let mut shown: Vec<&CurvePoint> = curve.iter().rev().step_by(curve.len().div_ceil(MAX_ROWS)).collect();
    shown.reverse();
    let lowest = shown.iter().fold(0.0, |lowest, point| point.mean.min(lowest));
    let highest = shown.iter().fold(f64::MIN_POSITIVE, |highest, point| point.mean.max(highest));
    let row = |point: &&CurvePoint| {
        let bar = "█".repeat((LONGEST_BAR * (point.mean - lowest) / (highest - lowest)).round() as usize);
        vec![grouped(point.games), grouped(point.moves), with_error(point.mean, point.stderr), bar]
    };
    let player = match history {
        History { goal: LearningGoal::Equilibrium, is_sampled: true, .. } => "by sampling",
        History { goal: LearningGoal::Equilibrium, .. } => "over the whole tree",
        History { has_policy: true, .. } => "with the small search of self-play",
        History { curve_has_search: true, .. } => "as the script plays",
        _ => "of the model alone, one move ahead",
    };
    format!(
        "The learning curve, {player}:\n{}",
        table(&[&format!("{}s", history.counts()), "moves", unit, ""], shown.iter().map(row), &[3])
    )
}
