//! One match as frames that a page can show without knowing the game. `parts/player.js` has the types.

use std::time::Duration;

use plotwright_arena::{MatchConfig, MatchRunner, Side};
use plotwright_core::text::printable;
use plotwright_core::{End, Outcome, Panel, Result};
use serde_json::{Value, json};

use super::board::BoardKind;
use super::packing::packed;
use crate::format::{plot_shares, step_name};

/// How much of a game with a clock lies between two frames.
const TIME_PER_FRAME: Duration = Duration::from_millis(170);
/// Of all sides together. A longer match keeps only its end.
const MOST_MOVES: u64 = 2_400;
/// A move takes more than this, so no more of them are drawn than could fit.
const FEWEST_BYTES_A_MOVE: usize = 8;
/// With so much room for each move, pieces are shown on their way, and not only where they land.
const BYTES_FOR_A_SMOOTH_MOVE: usize = 150;

pub struct Clip<'a> {
    config: &'a MatchConfig,
    sides: &'a [Side],
    kinds: Vec<BoardKind>,
    /// Each seat's, at the start. Later ones are read by the labels of these.
    first_panels: Vec<Panel>,
    frames: Vec<Frame>,
}

struct Frame {
    step: u64,
    /// As JSON: those since the last frame.
    blows: String,
    /// As JSON.
    seats: Vec<String>,
}

impl<'a> Clip<'a> {
    /// As much of the match's end as fits in about `room` bytes, packed.
    pub fn packed(config: &'a MatchConfig, seed: u64, sides: &'a [Side], room: usize) -> Result<String> {
        let runner = MatchRunner::replay(config, seed, sides)?;
        let first_panels: Vec<Panel> = runner.panels()?.into_iter().take(sides.len()).collect();
        let kinds = first_panels.iter().map(|panel| BoardKind::of(&panel.grid)).collect();
        let mut clip = Self { config, sides, kinds, first_panels, frames: Vec::new() };
        clip.film(runner, room)?;
        loop {
            let text = packed(&clip.json());
            if text.len() <= room || clip.frames.len() <= 2 {
                return Ok(text);
            }
            let fitting = clip.frames.len() * room / text.len() * 19 / 20;
            clip.frames.drain(..clip.frames.len() - fitting.max(2));
        }
    }

    fn film(&mut self, mut runner: MatchRunner, room: usize) -> Result<()> {
        let total: u64 = self.sides.iter().map(|side| side.moves).sum();
        let kept = total.min(MOST_MOVES).min((room / FEWEST_BYTES_A_MOVE) as u64);
        let is_smooth = kept as usize * BYTES_FOR_A_SMOOTH_MOVE <= room;
        let mut step = self.skip(&mut runner, total - kept)?;
        let clock = self.config.rules.properties().clock;
        let stride = clock.map_or(1, |clock| TIME_PER_FRAME.div_duration_f64(clock.step) as u64).max(1);
        let mut blows = Vec::new();
        let mut moves_shown = None;
        loop {
            let outcomes = runner.outcomes();
            let moves = self.moves_in(&outcomes);
            if is_smooth || moves_shown != Some(moves) || runner.is_over() {
                let panels = runner.panels()?;
                let seats =
                    (0..self.sides.len()).map(|seat| self.seat_json(seat, &panels[seat], &outcomes[seat])).collect();
                self.frames.push(Frame { step, blows: Value::from(std::mem::take(&mut blows)).to_string(), seats });
                moves_shown = Some(moves);
            }
            if runner.is_over() {
                return Ok(());
            }
            for _ in 0..stride {
                if !runner.is_over() {
                    runner.advance()?;
                    step += 1;
                    blows.extend(runner.blows().iter().map(|blow| json!([blow.from, blow.to, blow.size])));
                }
            }
        }
    }

    /// Plays about so many moves unseen. Returns the steps that they took.
    fn skip(&self, runner: &mut MatchRunner, moves: u64) -> Result<u64> {
        let mut steps = 0;
        loop {
            // Counting the moves is slow, and a step has at most one for each side.
            let sure_steps = moves.saturating_sub(self.moves_in(&runner.outcomes())) / self.sides.len() as u64;
            if sure_steps == 0 {
                return Ok(steps);
            }
            for _ in 0..sure_steps {
                if runner.is_over() {
                    return Ok(steps);
                }
                runner.advance()?;
                steps += 1;
            }
        }
    }

    fn moves_in(&self, outcomes: &[Outcome]) -> u64 {
        outcomes.iter().take(self.sides.len()).map(|outcome| outcome.moves).sum()
    }

    /// The board, the plot of the next move, a mark once its game has ended, and then each readout.
    fn seat_json(&self, seat: usize, panel: &Panel, outcome: &Outcome) -> String {
        let side = &self.sides[seat];
        let board = self.kinds[seat].text(&panel.grid);
        let plot = printable(&side.plot_at(outcome.moves + 1).map_or_else(|| plot_shares(&side.plots), str::to_owned));
        let mark = if outcome.end == End::Unfinished { "" } else { "ended" };
        let mut texts: Vec<&str> = vec![&board, &plot, mark];
        for first in &self.first_panels[seat].readouts {
            let readout = panel.readouts.iter().find(|readout| readout.label == first.label);
            texts.push(readout.map_or("", |readout| &readout.value));
        }
        json!(texts).to_string()
    }

    /// A frame is its step, its blows, and each seat, which is 0 if it has not changed.
    fn json(&self) -> String {
        let layout = |(panel, kind): (&Panel, &BoardKind)| {
            let readouts = panel.readouts.iter().map(|readout| json!({ "label": readout.label, "look": readout.look }));
            let columns = panel.grid.0.iter().map(Vec::len).max().unwrap_or(0);
            json!({ "kind": kind, "columns": columns, "readouts": readouts.collect::<Value>() })
        };
        let layouts: Value = self.first_panels.iter().zip(&self.kinds).map(layout).collect();
        let mut text = format!(r#"{{"unit":{},"layouts":{layouts},"frames":["#, json!(step_name(self.config)));
        for (index, frame) in self.frames.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| &self.frames[index]);
            text += &format!("{}[{},{}", if before.is_some() { "," } else { "" }, frame.step, frame.blows);
            for (seat, json) in frame.seats.iter().enumerate() {
                text.push(',');
                text += if before.is_some_and(|before| before.seats[seat] == *json) { "0" } else { json };
            }
            text.push(']');
        }
        text + "]}"
    }
}
