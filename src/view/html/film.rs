//! A stored game as frames that the page can show without knowing the game.
//!
//! Each row of each board, and each fact, is a numbered slot that holds a text. A frame lists the slots that
//! changed, as pairs of a slot and an index into `texts`, so a row that recurs is stored once.

use std::collections::HashMap;

use serde::Serialize;

use crate::arena::{MatchConfig, MatchRunner, Record};
use crate::game::Panel;
use crate::text::printable;
use crate::view::{replay, screen};

/// Shared between a game's seats. A longer game keeps only its end, so that the page stays small.
const BOARDS_KEPT: u64 = 2_400;
const TICKS_PER_FRAME: u64 = 5;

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
    texts: Vec<String>,
    frames: Vec<Vec<usize>>,
}

#[derive(Serialize)]
struct Seat {
    name: String,
    result: &'static str,
    rows: usize,
    facts: Vec<&'static str>,
}

impl Playback {
    pub fn new(config: &MatchConfig, record: &Record) -> Self {
        let steps = replay::length(config, record);
        let stride = if config.rules.set.has_clock() { TICKS_PER_FRAME } else { 1 };
        let last = steps.div_ceil(stride);
        let skipped = last.saturating_sub(BOARDS_KEPT / record.sides.len().max(2) as u64);

        let mut runner = MatchRunner::replay(config, record.seed, &record.sides);
        let seat = |(index, panel): (usize, &Panel)| Seat {
            name: printable(&record.sides[index].name),
            result: screen::result(&record.sides, index),
            rows: panel.grid.0.len(),
            facts: panel.facts.iter().map(|fact| fact.0).collect(),
        };
        let seats: Vec<Seat> = runner.panels().iter().enumerate().map(seat).collect();
        let (mut texts, mut indices, mut slots, mut frames) = (Vec::new(), HashMap::new(), HashMap::new(), Vec::new());
        for frame in 0..=last {
            if frame >= skipped {
                let mut changes = Vec::new();
                for (slot, text) in runner.panels().into_iter().flat_map(slot_texts).enumerate() {
                    let index = *indices.entry(text).or_insert_with_key(|text| {
                        texts.push(text.clone());
                        texts.len() - 1
                    });
                    if slots.insert(slot, index) != Some(index) {
                        changes.extend([slot, index]);
                    }
                }
                frames.push(changes);
            }
            (0..stride).for_each(|_| runner.advance());
        }
        let names: Vec<&str> = seats.iter().map(|seat| seat.name.as_str()).collect();
        let title = format!("Game {}: {}", record.game, names.join(" v "));
        Self { title, seats, unit: replay::step_name(config), steps, stride, skipped, texts, frames }
    }
}

fn slot_texts(Panel { grid, facts }: Panel) -> impl Iterator<Item = String> {
    let mut rows = grid.lines();
    if grid.has_tiles() {
        rows.iter_mut().for_each(|row| *row = row.replace('.', "0").split_whitespace().collect::<Vec<_>>().join(" "));
    }
    rows.into_iter().chain(facts.into_iter().map(|fact| fact.1))
}
