//! Records a match as frames that a page can play back without knowing the rules. `parts/timeline.js` has the format.

use std::collections::BTreeMap;
use std::time::Duration;

use plotwright_arena::{MatchConfig, MatchRunner, Side};
use plotwright_core::text::printable;
use plotwright_core::{AttackEvent, End, Outcome, Panel, Result};
use serde_json::{Value, json};

use super::assets::packed;
use super::board::{self, BoardKind};
use crate::format::{opening_moves, plot_shares, step_name};
use crate::picture::SeatNames;

/// The game time between two frames, in a real-time game.
const TIME_PER_FRAME: Duration = Duration::from_millis(170);
/// Of a match that there is no room for, only the end is kept. It has at most this many moves, summed over all sides,
/// and this many bytes.
const MOVES_OF_AN_END: u64 = 2_400;
const BYTES_OF_AN_END: usize = 150_000;
/// A scene is interpreted, so a move with one takes about as long to record as this many without.
const EFFORT_OF_A_SCENE: u64 = 8;
/// A lower bound on the compressed size of a move. It avoids recording frames that could never fit the budget.
const MIN_BYTES_PER_MOVE: usize = 8;
/// If the budget allows this many bytes per move, the clip also shows pieces falling, and not only where they land.
const BYTES_PER_SMOOTH_MOVE: usize = 150;

/// What a clip may take, or has taken.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub bytes: usize,
    /// The work of recording, in moves of a game without scenes.
    pub effort: u64,
}

pub struct Clip<'a> {
    config: &'a MatchConfig,
    sides: &'a [Side],
    names: SeatNames,
    kinds: Vec<BoardKind>,
    /// Each seat's panel at the start. Its readout labels decide which readouts every frame stores, and in what order.
    first_panels: Vec<Panel>,
    /// The total size of the attacks that came before the frames, by who made them and on whom.
    earlier_attacks: BTreeMap<[usize; 2], u64>,
    frames: Vec<Frame>,
}

struct Frame {
    step: u64,
    /// The attacks since the previous frame.
    attacks: Vec<AttackEvent>,
    /// The state of each seat, as JSON.
    seats: Vec<String>,
    heading: Option<String>,
}

impl<'a> Clip<'a> {
    /// Replays a match. Returns its compressed clip, and the room that this took.
    pub fn packed(config: &'a MatchConfig, seed: u64, sides: &'a [Side], room: Room) -> Result<(String, Room)> {
        let runner = MatchRunner::replay(config, seed, sides)?;
        let mut first_panels = runner.panels()?;
        let name = |seat: usize| &sides[config.assignment(sides.len(), seat).side].name;
        let names = SeatNames::of(first_panels.iter().enumerate().map(|(seat, panel)| (panel, name(seat))));
        let scenes = first_panels.iter().filter(|panel| panel.scene.is_some()).count() as u64;
        first_panels.truncate(sides.len());
        let kinds = first_panels.iter().map(BoardKind::of_panel).collect();
        let mut clip = Self {
            config,
            sides,
            names,
            kinds,
            first_panels,
            earlier_attacks: Default::default(),
            frames: Default::default(),
        };

        let effort_of_a_move = (scenes * EFFORT_OF_A_SCENE).max(1);
        let total: u64 = sides.iter().map(|side| side.moves).sum();
        let most = (room.effort.max(MOVES_OF_AN_END) / effort_of_a_move).min((room.bytes / MIN_BYTES_PER_MOVE) as u64);
        let bytes_of_an_end = room.bytes.min(BYTES_OF_AN_END);
        let kept = if total <= most { total } else { most.min(MOVES_OF_AN_END) };
        let max_bytes = if total <= most { room.bytes } else { bytes_of_an_end };
        clip.record_frames(runner, total - kept, kept as usize * BYTES_PER_SMOOTH_MOVE <= bytes_of_an_end)?;
        let text = clip.packed_within(max_bytes);
        let taken = Room { bytes: text.len(), effort: kept * effort_of_a_move };
        Ok((text, taken))
    }

    /// Drops frames from the start until the rest fit.
    fn packed_within(&mut self, max_bytes: usize) -> String {
        loop {
            let text = packed(&self.json());
            if text.len() <= max_bytes || self.frames.len() <= 2 {
                return text;
            }
            let fitting = self.frames.len() * max_bytes / text.len() * 19 / 20;
            for frame in Vec::from_iter(self.frames.drain(..self.frames.len() - fitting.max(2))) {
                self.count_as_earlier(&frame.attacks);
            }
        }
    }

    fn count_as_earlier(&mut self, attacks: &[AttackEvent]) {
        for blow in attacks {
            *self.earlier_attacks.entry([blow.from, blow.to]).or_default() += u64::from(blow.size);
        }
    }

    fn record_frames(&mut self, mut runner: MatchRunner, skipped_moves: u64, is_smooth: bool) -> Result<()> {
        let mut step = self.skip(&mut runner, skipped_moves)?;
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
                let heading = board::heading(&panels).map(str::to_owned);
                self.frames.push(Frame { step, attacks: std::mem::take(&mut attacks), seats, heading });
                moves_shown = Some(moves);
            }
            if runner.is_over() {
                return Ok(());
            }
            for _ in 0..stride {
                if !runner.is_over() {
                    runner.advance()?;
                    step += 1;
                    attacks.extend(runner.blows());
                }
            }
        }
    }

    /// Plays about `moves` moves without recording them. Returns the number of steps played.
    fn skip(&mut self, runner: &mut MatchRunner, moves: u64) -> Result<u64> {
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
                self.count_as_earlier(runner.blows());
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
        let board = self.kinds[seat].board_of(panel, &self.names);
        let plot = printable(&side.plot_at(outcome.moves + 1).map_or_else(|| plot_shares(&side.plots), str::to_owned));
        let mark = if outcome.end == End::Unfinished { "" } else { "ended" };
        let mut texts: Vec<&str> = vec![&board, &plot, mark];
        for first in &self.first_panels[seat].readouts {
            let readout = panel.readouts.iter().find(|readout| readout.label == first.label);
            texts.push(readout.map_or("", |readout| &readout.value));
        }
        json!(texts).to_string()
    }

    /// All of the clip but its frames.
    fn outline(&self) -> Value {
        let layout = |(panel, kind): (&Panel, &BoardKind)| {
            let readouts = panel.readouts.iter().map(|readout| json!({ "label": readout.label, "look": readout.look }));
            let columns = panel.grid.0.iter().map(Vec::len).max().unwrap_or(0);
            let colour = board::colour(panel);
            json!({ "kind": kind, "columns": columns, "colour": colour, "readouts": readouts.collect::<Value>() })
        };
        let new_headings = self.frames.windows(2).filter(|pair| pair[0].heading != pair[1].heading);
        json!({
            "unit": step_name(self.config),
            "opening": opening_moves(self.config),
            "layouts": self.first_panels.iter().zip(&self.kinds).map(layout).collect::<Value>(),
            "chapter": board::heading(&self.first_panels).map(board::word_for_a_chapter),
            "chapters": new_headings.map(|pair| pair[1].step).collect::<Value>(),
            "earlier": self.earlier_attacks.iter().map(|([from, to], size)| json!([from, to, size])).collect::<Value>(),
        })
    }

    /// The clip as JSON. A frame is `[step, attacks, seat, seat, ...]`, with 0 for a seat that has not changed.
    fn json(&self) -> String {
        let mut text = format!(r#"{{"outline":{},"frames":["#, self.outline());
        for (index, frame) in self.frames.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| &self.frames[index]);
            let attacks = Value::from_iter(frame.attacks.iter().map(|blow| json!([blow.from, blow.to, blow.size])));
            text += &format!("{}[{},{attacks}", if before.is_some() { "," } else { "" }, frame.step);
            for (seat, json) in frame.seats.iter().enumerate() {
                text.push(',');
                text += if before.is_some_and(|before| before.seats[seat] == *json) { "0" } else { json };
            }
            text.push(']');
        }
        text + "]}"
    }
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use plotwright_arena::controller::Inbox;
    use plotwright_script::Strategy;

    use super::*;

    #[test]
    fn attacks_that_a_clip_has_no_room_for_still_count_in_its_totals() {
        let rules = plotwright_testing::load_rules("battle").unwrap();
        let load = |name| plotwright_arena::fixed(Strategy::load(name, &rules).unwrap(), Inbox::default().log());
        let config = MatchConfig::new(rules.clone(), None).recorded();
        let sides = plotwright_arena::play_game(&config, 1, &[&*load("brawler"), &*load("tactician")]).unwrap();
        let start_and_total = |bytes| {
            let text = Clip::packed(&config, 1, &sides, Room { bytes, effort: 10_000 }).unwrap().0;
            let json = miniz_oxide::inflate::decompress_to_vec_zlib(&BASE64_STANDARD.decode(text).unwrap()).unwrap();
            let clip: Value = serde_json::from_slice(&json).unwrap();
            let lists = clip["frames"].as_array().unwrap().iter().map(|frame| &frame[1]);
            let attacks = lists.chain([&clip["outline"]["earlier"]]).flat_map(|list| list.as_array().unwrap());
            (clip["frames"][0][0].as_u64().unwrap(), attacks.map(|blow| blow[2].as_u64().unwrap()).sum::<u64>())
        };
        let (start, total) = start_and_total(1_000_000);
        assert!(start == 0 && total > 0);
        for bytes in [600, 3_000] {
            let (start, cut_total) = start_and_total(bytes);
            assert!(start > 0 && cut_total == total, "{bytes} bytes: {cut_total} of {total}, from {start}");
        }
    }
}
