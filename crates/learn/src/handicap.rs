//! Weakens a rival that always wins, since candidates that all lose cannot be told apart by their points.
//!
//! A handicapped rival makes a share of its moves at random. The share follows the candidates' points, so it shrinks
//! to nothing as they improve.

use std::sync::Arc;

use plotwright_arena::{Contestant, silent};
use plotwright_core::Result;
use plotwright_script::Overrides;

/// A rival gets a handicap once it leaves the candidates less than this share of the points.
pub const HOPELESS: f64 = 0.05;
/// A handicap grows while the candidates take less than the first share, and shrinks while they take over the second.
const AIMED_AT: [f64; 2] = [0.15, 0.35];
const SMALLEST: f64 = 1.0 / 256.0;
const CHANGE_IN_A_GENERATION: f64 = 1.5;

/// The handicap for the next generation, given the share of the `points` that the candidates took in this one.
pub fn adjusted(handicap: f64, points: f64) -> f64 {
    if needs_more(handicap, points) {
        return (handicap * CHANGE_IN_A_GENERATION).clamp(SMALLEST, 1.0);
    }
    let eased = if points > AIMED_AT[1] { handicap / CHANGE_IN_A_GENERATION } else { handicap };
    if eased < SMALLEST { 0.0 } else { eased }
}

/// The next handicap to try before the first generation, or `None` if this one will do.
pub fn doubled(handicap: f64, points: f64) -> Option<f64> {
    (needs_more(handicap, points) && handicap < 1.0).then(|| (2.0 * handicap).clamp(SMALLEST, 1.0))
}

fn needs_more(handicap: f64, points: f64) -> bool {
    points < if handicap > 0.0 { AIMED_AT[0] } else { HOPELESS }
}

/// The rivals, each with its handicap. Only a script can be given one.
pub fn applied(rivals: &[Arc<dyn Contestant>], handicaps: &[f64]) -> Result<Vec<Arc<dyn Contestant>>> {
    let weakened = |(index, rival): (usize, &Arc<dyn Contestant>)| match (rival.strategy(), handicaps.get(index)) {
        (Some(script), Some(&share)) if share > 0.0 => {
            script.with_overrides(Overrides { handicap: Some(share), ..script.overrides().clone() }).map(silent)
        }
        _ => Ok(rival.clone()),
    };
    rivals.iter().enumerate().map(weakened).collect()
}
