//! Ranks every root move by value, and extracts its principal variation for explanations.

use plotwright_core::Actor;

use super::descent::{Descent, PathState};
use super::roots::Roots;
use super::value::{Value, Window};
use crate::budget::{Budget, Stop};
use crate::{RankedMove, UNBOUNDED_WIN};

/// Ranks the root moves. For a script, it leaves out the principal variations and does not rescale wins.
pub fn of<V: Value>(
    descent: &mut Descent<'_, '_, V>,
    roots: &mut Roots,
    is_for_script: bool,
) -> Result<Vec<RankedMove>, Stop> {
    descent.begin_pass(roots.depth, Budget::UNLIMITED);
    if !roots.has_every_value {
        for root in &mut roots.moves[1..] {
            root.value = descent.value_of_move(root.index, root.reward, PathState::START, Window::FULL)?.own();
        }
    }
    // Adding zero turns -0 into 0, so that the two compare as equal.
    roots.moves[1..].sort_by(|a, b| (b.value + 0.0).total_cmp(&(a.value + 0.0)).then(a.index.cmp(&b.index)));
    let mut ranking = Vec::new();
    for root in &roots.moves {
        let line = vec![descent.walker.line.move_at(root.index)];
        let mut ranked = RankedMove { value: root.value, depth: roots.depth, line, is_lost: false, rest: None };
        if !is_for_script {
            follow(descent, root.index, descent.after_move(PathState::START, root.reward), &mut ranked)?;
        }
        ranking.push(ranked);
    }
    if roots.is_solved {
        let longest = ranking.iter().map(|ranked| ranked.line.len() as u32).max().unwrap_or(1);
        for ranked in &mut ranking {
            ranked.depth = longest;
            ranked.rest.get_or_insert_with(|| "mean over every ending".to_owned());
        }
    }
    if !is_for_script && descent.walker.scale.win == Some(UNBOUNDED_WIN) {
        rescale_wins(&mut ranking);
    }
    Ok(ranking)
}

/// Plays move `index`, appends the principal variation up to the next chance node, and describes how it ends.
fn follow<V: Value>(
    descent: &mut Descent<'_, '_, V>,
    index: usize,
    path: PathState,
    ranked: &mut RankedMove,
) -> Result<(), Stop> {
    descent.walker.play(index)?;
    let walker = &mut *descent.walker;
    let rest = match walker.line.actor() {
        Actor::Nobody if walker.scale.win.is_none() => Some("payoff"),
        Actor::Nobody => Some(match walker.result(walker.seat)? {
            1.0 => "wins the game",
            -1.0 => "loses the game",
            _ => "draws the game",
        }),
        Actor::Seat(mover) if path.depth < descent.depth => {
            let (next, next_path) = descent.expected_move(mover, path)?;
            ranked.line.push(descent.walker.line.move_at(next));
            follow(descent, next, next_path, ranked)?;
            None
        }
        _ if path.depth < descent.depth => None,
        _ if walker.reads_running_payoffs && !walker.scores_anything() => Some("payoff so far"),
        _ => walker.scale.compresses(ranked.value).then_some("all but decided"),
    };
    if let Some(rest) = rest {
        ranked.rest = Some(rest.to_owned());
    }
    descent.walker.line.take_back();
    Ok(())
}

/// Rescales wins and losses for display, from `UNBOUNDED_WIN` to the first power of ten above every evaluation.
fn rescale_wins(ranking: &mut [RankedMove]) {
    let is_ending = |value: f64| value.abs() > UNBOUNDED_WIN / 100.0;
    let evaluations = ranking.iter().map(|ranked| ranked.value).filter(|&value| !is_ending(value));
    let largest = evaluations.fold(0.0, |largest, value| value.abs().max(largest));
    let mut win = 1.0;
    while win <= largest {
        win *= 10.0;
    }
    for ranked in ranking.iter_mut().filter(|ranked| is_ending(ranked.value)) {
        ranked.value *= win / UNBOUNDED_WIN;
    }
}
