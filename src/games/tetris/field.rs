//! The wells of one match, and what both versus modes do with them.

use std::any::Any;
use std::sync::Arc;

use super::piece::Location;
use super::rules::Rules;
use super::tree::PlacementTree;
use super::well::Well;
use crate::game::{End, Fact, Facts, Setup, Tree, Turn};

pub struct Field {
    pub rules: Arc<Rules>,
    pub wells: Vec<Well>,
    /// Ticks or turns so far.
    pub time: u64,
    tree: PlacementTree,
    max_moves: u64,
    next_rise: u64,
    rows_risen: u64,
}

/// One seat's decision.
pub struct SeatTurn<'a> {
    pub tree: &'a mut PlacementTree,
    wells: &'a [Well],
    seat: usize,
    level: u64,
}

impl Field {
    pub fn new(rules: Arc<Rules>, setup: &Setup) -> Self {
        let well = |seat| Well::new(rules.clone(), setup.seed, seat, setup.record);
        Self {
            wells: (0..setup.seats.len()).map(well).collect(),
            time: 0,
            tree: PlacementTree::new(rules.clone()),
            max_moves: setup.max_moves.unwrap_or(u64::MAX),
            next_rise: rules.rise_start.into(),
            rows_risen: 0,
            rules,
        }
    }

    pub fn is_over(&self) -> bool {
        !self.wells.iter().any(Well::is_playing)
    }

    pub fn level(&self) -> u64 {
        match self.rules.level_ticks {
            0 => 0,
            ticks => (self.time / u64::from(ticks)).min(self.rules.max_level.into()),
        }
    }

    pub fn turn(&mut self, seat: usize, falling: Option<Location>, may_hold: bool) -> SeatTurn<'_> {
        let (well, level) = (&self.wells[seat], self.level());
        self.tree.reset(well.position, &well.queue, falling, may_hold);
        SeatTurn { tree: &mut self.tree, wells: &self.wells, seat, level }
    }

    pub fn go_out(&mut self, seat: usize, end: End) {
        self.wells[seat].go_out(end, self.time);
    }

    /// The living rival with the highest stack.
    pub fn default_target(&self, seat: usize) -> Option<usize> {
        rivals(&self.wells, seat).min_by_key(|&rival| std::cmp::Reverse(self.wells[rival].position.board.max_height()))
    }

    /// Whether a row of late garbage rises under everyone now. Each comes sooner than the last.
    pub fn late_rise_is_due(&mut self) -> bool {
        let is_due = self.wells.len() > 1 && self.rules.rise_interval > 0 && self.time >= self.next_rise;
        if is_due {
            self.next_rise = self.time + (u64::from(self.rules.rise_interval) * 16 / (16 + self.rows_risen)).max(1);
            self.rows_risen += 1;
        }
        is_due
    }

    /// Ends a tick or turn, and the match too if it is decided or capped.
    pub fn pass_time(&mut self) {
        self.time += 1;
        let playing = || self.wells.iter().filter(|well| well.is_playing());
        let end = match playing().count() {
            1 if self.wells.len() > 1 => End::Survived,
            _ if playing().any(|well| well.moves >= self.max_moves) => End::Capped,
            _ => return,
        };
        (0..self.wells.len()).for_each(|seat| self.go_out(seat, end));
    }
}

/// The living rivals, starting from the next seat, so that no seat is everyone's first.
fn rivals(wells: &[Well], seat: usize) -> impl Iterator<Item = usize> {
    (seat + 1..wells.len()).chain(0..seat).filter(|&rival| wells[rival].is_playing())
}

pub const TURN_FACTS: &[&str] = &["piece", "queue", "hold", "level", "seat", "bank", "incoming", "rivals"];
pub const RIVAL_FACTS: &[&str] = &["seat", "board", "bank", "incoming", "score"];

impl Turn for SeatTurn<'_> {
    fn tree(&mut self) -> &mut dyn Tree {
        self.tree
    }

    fn facts(&self) -> Facts {
        let well = &self.wells[self.seat];
        let rivals = rivals(self.wells, self.seat).map(|rival| self.wells[rival].public_facts(rival, &[]));
        let mut facts = well.public_facts(self.seat, &well.queue);
        facts.extend([
            ("move_number", Fact::Int(well.moves as i64 + 1)),
            ("piece", well.queue.first().map_or(Fact::Nothing, |piece| Fact::Word(piece.name()))),
            ("queue", Fact::Words(well.queue.iter().skip(1).map(|piece| piece.name()).collect())),
            ("hold", well.position.hold.map_or(Fact::Nothing, |piece| Fact::Word(piece.name()))),
            ("level", Fact::Int(self.level as i64)),
            ("rivals", Fact::Rivals(rivals.collect())),
        ]);
        facts
    }

    fn position(&self) -> &dyn Any {
        &self.wells[self.seat]
    }
}
