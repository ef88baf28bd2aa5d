//! Smoke-tests a script in a few short games, to find runtime errors before a long run starts.

use std::time::{Duration, Instant};

use plotwright_core::stopwatch::Stopwatch;
use plotwright_core::text::grouped;
use plotwright_core::{Result, Rules};

use super::runner::{MatchConfig, MatchRunner};
use super::seeds::game_seed;
use crate::Contestant;

const MOVES: u64 = 200;
/// The time limit for each game, so a slow search plays fewer than `MOVES` moves.
const TIME: Duration = Duration::from_millis(500);
const TIME_FOR_A_BOT: Duration = Duration::from_secs(2);

/// Plays the games, as self-play if the rules have opponents. Returns the number of moves made.
pub fn play_short_games(contestant: &dyn Contestant, rules: &Rules, games: u64) -> Result<u64> {
    let config = MatchConfig::new(rules.clone(), Some(MOVES));
    let sides = config.most_sides().map_or(1, |most| most.min(2));
    let mut decisions = 0;
    for game in 0..games {
        let mut runner = MatchRunner::new(&config, game_seed(0, game), &vec![contestant; sides])?;
        let mut stopwatch = Stopwatch::UNSTARTED;
        let started = Instant::now();
        runner.finish(|_| {
            // An outside bot's thinking takes none of this thread's CPU time.
            stopwatch.elapsed() < TIME && (contestant.program().is_none() || started.elapsed() < TIME_FOR_A_BOT)
        })?;
        runner.conclude()?;
        decisions += (0..runner.seats().len()).map(|seat| runner.moves_made(seat)).sum::<u64>();
        check_no_fault(&runner, 0, game)?;
    }
    Ok(decisions)
}

/// Fails if any seat's player failed. The error includes the seed and the position in which that happened.
pub fn check_no_fault(runner: &MatchRunner, run_seed: u64, game: u64) -> Result<()> {
    for (index, seat) in runner.seats().iter().enumerate() {
        let Some(fault) = seat.fault.clone().or(seat.stats_fault.clone()) else { continue };
        let panels = runner.panels()?;
        let panel = &panels[index];
        // Seats may share the first one's board.
        let grid = if panel.grid.0.is_empty() { &panels[0].grid } else { &panel.grid };
        let board = grid.lines()[grid.headroom().saturating_sub(1)..].join("\n");
        let move_number = grouped(runner.moves_made(index) + 1);
        let moment = if seat.fault.is_some() { format!("move {move_number}") } else { "the end".to_owned() };
        let mut place = format!("at {moment} of game {} with `--seed {run_seed}`", game + 1);
        for readout in panel.readouts.iter().filter(|readout| readout.is_part_of_position) {
            place += &format!(", {} {}", readout.label, readout.value);
        }
        return Err(fault.note(format!("{place}, on this board:\n{board}")));
    }
    Ok(())
}
