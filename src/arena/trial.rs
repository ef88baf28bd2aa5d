//! A few short games, to find what a script does wrong in play before it costs anything.

use std::time::Duration;

use super::{Contestant, MatchConfig, MatchRunner};
use crate::game::Contest;
use crate::stopwatch::Stopwatch;
use crate::text::grouped;
use crate::{Error, Result, Rules};

const MOVES: u64 = 200;
/// A slow search is tried for fewer moves.
const TIME: Duration = Duration::from_millis(500);

/// Plays against itself where the rules have rivals. Returns the decisions made.
pub fn rehearse(contestant: &dyn Contestant, rules: &Rules, games: u64) -> Result<u64> {
    let config = MatchConfig { rules: rules.clone(), max_moves: Some(MOVES), record: false };
    let (sides, mut decisions) = (if rules.set.contest() == Contest::Race { 1 } else { 2 }, 0);
    for game in 0..games {
        let mut runner = MatchRunner::new(&config, super::game_seed(0, game), &vec![contestant; sides]);
        let mut stopwatch = Stopwatch::UNSTARTED;
        runner.finish(|made| {
            decisions += made;
            stopwatch.elapsed() < TIME
        });
        failure(&runner, 0, game).map_or(Ok(()), Err)?;
    }
    Ok(decisions)
}

/// A side's fault, with the seed and the position in which it happened.
pub fn failure(runner: &MatchRunner, run_seed: u64, game: u64) -> Option<Error> {
    let (seat, fault) =
        runner.seats().iter().enumerate().find_map(|(index, seat)| Some((index, seat.fault.clone()?)))?;
    let (panel, mv) = (&runner.panels()[seat], grouped(runner.outcomes()[seat].moves + 1));
    let board = panel.grid.lines()[panel.grid.headroom().saturating_sub(1)..].join("\n");
    let pieces = panel
        .facts
        .iter()
        .filter(|fact| ["next", "hold"].contains(&fact.0))
        .map(|(label, value)| format!(", {label} {value}"));
    Some(fault.note(format!(
        "at move {mv} of game {} with `--seed {run_seed}`{}, on this board:\n{board}",
        game + 1,
        pieces.collect::<String>()
    )))
}
