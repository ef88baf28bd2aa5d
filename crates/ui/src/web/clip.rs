//! Records a match as frames that a page can play back without knowing the rules. `parts/player.js` has the format.

use std::time::Duration;

use plotwright_arena::{MatchConfig, MatchRunner, Side};
use plotwright_core::text::printable;
use plotwright_core::{End, Outcome, Panel, Result};
use serde_json::{Value, json};

use super::assets::packed;
use super::board::BoardKind;
use crate::format::{plot_shares, step_name};

/// The game time between two frames, in a real-time game.
const TIME_PER_FRAME: Duration = Duration::from_millis(170);
/// The most moves that a clip holds, summed over all sides. Of a longer match, only the end is kept.
const MAX_MOVES: u64 = 2_400;
/// A lower bound on the compressed size of a move. It avoids recording frames that could never fit the budget.
const MIN_BYTES_PER_MOVE: usize = 8;
/// If the budget allows this many bytes per move, the clip also shows pieces falling, and not only where they land.
const BYTES_PER_SMOOTH_MOVE: usize = 150;

pub struct Clip<'a> {
    config: &'a MatchConfig,
    sides: &'a [Side],
    kinds: Vec<BoardKind>,
    /// Each seat's panel at the start. Its readout labels decide which readouts every frame stores, and in what order.
    first_panels: Vec<Panel>,
    frames: Vec<Frame>,
}

struct Frame {
    step: u64,
    /// The attacks since the previous frame, as JSON.
    attacks: String,
    /// The state of each seat, as JSON.
    seats: Vec<String>,
}

impl<'a> Clip<'a> {
    /// Replays a match and returns its compressed clip. Frames are dropped from the start until it fits `max_bytes`.
    pub fn packed(config: &'a MatchConfig, seed: u64, sides: &'a [Side], max_bytes: usize) -> Result<String> {
        let runner = MatchRunner::replay(config, seed, sides)?;
        let first_panels: Vec<Panel> = runner.panels()?.into_iter().take(sides.len()).collect();
        let kinds = first_panels.iter().map(|panel| BoardKind::of(&panel.grid)).collect();
        let mut clip = Self { config, sides, kinds, first_panels, frames: Vec::new() };
        clip.record_frames(runner, max_bytes)?;
        loop {
            let text = packed(&clip.json());
            if text.len() <= max_bytes || clip.frames.len() <= 2 {
                return Ok(text);
            }
            let fitting = clip.frames.len() * max_bytes / text.len() * 19 / 20;
            clip.frames.drain(..clip.frames.len() - fitting.max(2));
        }
    }

    fn record_frames(&mut self, mut runner: MatchRunner, max_bytes: usize) -> Result<()> {
        let total: u64 = self.sides.iter().map(|side| side.moves).sum();
        let kept = total.min(MAX_MOVES).min((max_bytes / MIN_BYTES_PER_MOVE) as u64);
        let is_smooth = kept as usize * BYTES_PER_SMOOTH_MOVE <= max_bytes;
        let mut step = self.skip(&mut runner, total - kept)?;
        let clock = self.config.rules.properties().clock;
        let stride = clock.map_or(1, |clock| TIME_PER_FRAME.div_duration_f64(clock.step) as u64).max(1);
        let mut attacks = Vec::new();
        let mut moves_shown = None;
        loop {
            let outcomes = runner.outcomes();
            let moves = self.moves_in(&outcomes);
            if is_smooth || moves_shown != Some(moves) || runner.is_over() {
                let panels = runner.panels()?;
                let seats =
                    (0..self.sides.len()).map(|seat| self.seat_json(seat, &panels[seat], &outcomes[seat])).collect();
                self.frames.push(Frame { step, attacks: Value::from(std::mem::take(&mut attacks)).to_string(), seats });
                moves_shown = Some(moves);
            }
            if runner.is_over() {
                return Ok(());
            }
            for _ in 0..stride {
                if !runner.is_over() {
                    runner.advance()?;
                    step += 1;
                    attacks.extend(runner.blows().iter().map(|blow| json!([blow.from, blow.to, blow.size])));
                }
            }
        }
    }

    /// Plays about `moves` moves without recording them. Returns the number of steps played.
    fn skip(&self, runner: &mut MatchRunner, moves: u64) -> Result<u64> {
        let mut steps = 0;
        loop {
            // Counting moves is slow. A step has at most one move per side, so this many steps cannot overshoot.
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

    /// One seat in one frame: the board, the plot of its next move, "ended" if its game is over, then each readout.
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

    /// The clip as JSON. A frame is `[step, attacks, seat, seat, ...]`, with 0 for a seat that has not changed.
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
            text += &format!("{}[{},{}", if before.is_some() { "," } else { "" }, frame.step, frame.attacks);
            for (seat, json) in frame.seats.iter().enumerate() {
                text.push(',');
                text += if before.is_some_and(|before| before.seats[seat] == *json) { "0" } else { json };
            }
            text.push(']');
        }
        text + "]}"
    }
}
