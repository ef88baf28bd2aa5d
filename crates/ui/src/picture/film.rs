//! Pictures of a recorded game: one moment as SVG, or many as a GIF.

use std::ops::RangeInclusive;
use std::time::Duration;

use plotwright_arena::{MatchConfig, MatchRunner, Record};
use plotwright_core::text::grouped;
use plotwright_core::{End, Result, cancel, limits};

use super::drawing::Drawing;
use super::sheet::{self, SeatOnSheet};
use super::{gif, svg};
use crate::format::{opening_moves, result_word, step_name};

/// How long a frame lasts, in a game that people think about, and in Tetris or 2048.
const SLOW_FRAME: Duration = Duration::from_millis(600);
const QUICK_FRAME: Duration = Duration::from_millis(120);

pub struct Film<'a> {
    config: &'a MatchConfig,
    record: &'a Record,
    /// The moves or ticks of the whole game.
    pub steps: u64,
}

pub struct Animation {
    pub gif: Vec<u8>,
    /// The moves or ticks that it shows.
    pub steps: RangeInclusive<u64>,
}

impl<'a> Film<'a> {
    pub fn new(config: &'a MatchConfig, record: &'a Record) -> Result<Self> {
        Ok(Self { config, record, steps: MatchRunner::replay(config, record.seed, &record.sides)?.count_steps()? })
    }

    /// The game after `at` steps, or at its end.
    pub fn svg(&self, at: Option<u64>) -> Result<String> {
        let step = at.unwrap_or(u64::MAX).min(self.steps);
        let names = Vec::from_iter(self.record.sides.iter().map(|side| side.name.as_str()));
        let label = format!("{}, {}", names.join(" v "), self.place(step));
        Ok(self.drawings(step..=step, 1)?.iter().map(|drawing| svg::write(drawing, &label)).collect())
    }

    /// The game from step `from` on. Without that, as much of its end as a GIF may hold.
    pub fn gif(&self, from: Option<u64>) -> Result<Animation> {
        let rules = &self.config.rules;
        let time = if rules.game_text().is_some() { SLOW_FRAME } else { QUICK_FRAME };
        let stride = rules.properties().clock.map_or(1, |clock| time.div_duration_f64(clock.step) as u64).max(1);
        let longest = (limits::GIF_FRAMES - 1) * stride;
        let first = from.unwrap_or(self.steps.saturating_sub(longest)).min(self.steps);
        let steps = first..=self.steps.min(first + longest);
        Ok(Animation { gif: gif::write(&self.drawings(steps.clone(), stride)?, time)?, steps })
    }

    fn drawings(&self, steps: RangeInclusive<u64>, stride: u64) -> Result<Vec<Drawing>> {
        let mut runner = MatchRunner::replay(self.config, self.record.seed, &self.record.sides)?;
        let mut drawings = Vec::new();
        for step in 0..=*steps.end() {
            cancel::check()?;
            if step > 0 {
                runner.advance()?;
            }
            if step == *steps.end() || steps.contains(&step) && (step - steps.start()).is_multiple_of(stride) {
                drawings.push(self.drawing(&runner, step)?);
            }
        }
        Ok(drawings)
    }

    fn drawing(&self, runner: &MatchRunner, step: u64) -> Result<Drawing> {
        let sides = &self.record.sides;
        let panels = runner.panels()?;
        let outcomes = runner.outcomes();
        let seat = |(index, panel)| {
            let side = self.config.assignment(sides.len(), index).side;
            let has_result = index == side && outcomes[index].end != End::Unfinished;
            SeatOnSheet {
                name: &sides[side].name,
                result: if has_result { result_word(sides, side) } else { "" },
                panel,
            }
        };
        let seats = Vec::from_iter(panels.iter().enumerate().map(seat));
        Ok(sheet::paint(&seats, self.config.rules.info(), &self.place(step)))
    }

    fn place(&self, step: u64) -> String {
        let [step, last] = [step, self.steps].map(|steps| grouped(steps + opening_moves(self.config)));
        format!("{} {step} of {last}", step_name(self.config))
    }
}
