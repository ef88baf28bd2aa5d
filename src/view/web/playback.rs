//! A stored game as frames that the page can show without knowing the game.
//!
//! Each row of each board, and each readout, is a numbered slot that holds a text. A frame lists the slots that
//! changed, as pairs of a slot and an index into `texts`, so a row that recurs is stored once.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::arena::{MatchConfig, MatchRunner, Record};
use crate::game::{Cell, Colour, Grid, Panel};
use crate::text::printable;
use crate::view::format::{result_word, step_name};

/// Shared between a game's seats. A longer game keeps only its end, so that the page stays small.
const BOARDS_KEPT: u64 = 2_400;
/// How much of a game with a clock lies between two boards.
const TIME_PER_FRAME: std::time::Duration = std::time::Duration::from_millis(170);

#[derive(Serialize)]
pub struct Playback {
    title: String,
    seats: Vec<Seat>,
    unit: &'static str,
    steps: u64,
    /// Steps from one frame to the next.
    stride: u64,
    /// Frames left out at the start.
    skipped: u64,
    #[serde(flatten)]
    frames: Frames,
}

#[derive(Serialize)]
struct Seat {
    name: String,
    result: &'static str,
    look: Look,
    rows: usize,
    readouts: Vec<String>,
}

/// How a row's text is read.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Look {
    /// A letter a cell.
    Blocks,
    /// Numbers with spaces between.
    Tiles,
    /// As it stands. The whole board is one row.
    Text,
}

#[derive(Default, Serialize)]
struct Frames {
    texts: Vec<String>,
    frames: Vec<Vec<usize>>,
    /// Of the blocks, by letter.
    colours: BTreeMap<char, Colour>,
    #[serde(skip)]
    indices: HashMap<String, usize>,
    /// What each slot holds after the last frame.
    #[serde(skip)]
    slots: HashMap<usize, usize>,
}

impl Playback {
    pub fn new(config: &MatchConfig, record: &Record) -> Self {
        let steps = MatchRunner::replay(config, record.seed, &record.sides).count_steps();
        let stride = config.rules.set.clock().map_or(1, |clock| TIME_PER_FRAME.div_duration_f64(clock.step) as u64);
        let last = steps.div_ceil(stride);
        let skipped = last.saturating_sub(BOARDS_KEPT / record.sides.len().max(2) as u64);

        let mut runner = MatchRunner::replay(config, record.seed, &record.sides);
        let panels = runner.panels();
        let seats: Vec<Seat> = (0..record.sides.len()).map(|side| Seat::new(record, side, &panels[side])).collect();
        let mut frames = Frames::default();
        for frame in 0..=last {
            if frame >= skipped {
                frames.add(&seats, &runner.panels());
            }
            for _ in 0..stride {
                runner.advance();
            }
        }
        let names: Vec<&str> = seats.iter().map(|seat| seat.name.as_str()).collect();
        let title = format!("Game {}: {}", record.game, names.join(" v "));
        Self { title, seats, unit: step_name(config), steps, stride, skipped, frames }
    }
}

impl Seat {
    fn new(record: &Record, side: usize, panel: &Panel) -> Self {
        let look = Look::of(&panel.grid);
        Self {
            name: printable(&record.sides[side].name),
            result: result_word(&record.sides, side),
            look,
            rows: look.rows(&panel.grid).len(),
            readouts: panel.readouts.iter().map(|readout| readout.label.to_string()).collect(),
        }
    }

    fn slot_texts(&self, panel: &Panel) -> Vec<String> {
        let mut texts = self.look.rows(&panel.grid);
        texts.resize(self.rows, String::new());
        for label in &self.readouts {
            let readout = panel.readouts.iter().find(|readout| readout.label == *label);
            texts.push(readout.map(|readout| readout.value.clone()).unwrap_or_default());
        }
        texts
    }
}

impl Look {
    fn of(grid: &Grid) -> Self {
        if grid.has_tiles() {
            Self::Tiles
        } else if grid.has_text() || grid.0.is_empty() {
            Self::Text
        } else {
            Self::Blocks
        }
    }

    fn rows(self, grid: &Grid) -> Vec<String> {
        let numbers = |line: &String| line.replace('.', "0").split_whitespace().collect::<Vec<&str>>().join(" ");
        match self {
            Self::Blocks => grid.lines(),
            Self::Tiles => grid.lines().iter().map(numbers).collect(),
            Self::Text => vec![grid.lines().join("\n")],
        }
    }
}

impl Frames {
    fn add(&mut self, seats: &[Seat], panels: &[Panel]) {
        for cell in panels.iter().flat_map(|panel| panel.grid.cells()) {
            if let Cell::Block(letter, colour) = cell {
                self.colours.insert(letter, colour);
            }
        }
        let mut changes = Vec::new();
        for (slot, text) in seats.iter().zip(panels).flat_map(|(seat, panel)| seat.slot_texts(panel)).enumerate() {
            let index = self.index_of(text);
            if self.slots.insert(slot, index) != Some(index) {
                changes.extend([slot, index]);
            }
        }
        self.frames.push(changes);
    }

    fn index_of(&mut self, text: String) -> usize {
        *self.indices.entry(text).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }
}
