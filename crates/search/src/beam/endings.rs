//! Picks the best of a beam's finished lines, and ranks the root moves.

use std::collections::HashSet;

use plotwright_core::Move;

use super::level::Candidate;
use super::state::{Beam, FinishedLine, Line};
use crate::{DEFAULT_LOSS, RankedMove, Settings};

impl FinishedLine {
    pub(super) fn of(candidate: &Candidate, depth: usize) -> Self {
        let Candidate { value, parent, mv, is_lost, .. } = *candidate;
        Self { value, depth: depth as u32, parent, mv, is_lost }
    }
}

impl Beam {
    /// The best line that reached the full depth, unless a losing line has a higher value. Ties go to the longer line.
    pub(super) fn best_ending(&self, settings: &Settings) -> Option<FinishedLine> {
        let top = if self.means.is_empty() { self.best_of_last_level() } else { None };
        let stuck = self.lines[1..].iter().rev().filter(|line| line.is_stuck).map(|line| {
            let Line { depth, parent, mv, .. } = *line;
            FinishedLine { value: line.rewards + settings.loss, depth, parent, mv, is_lost: true }
        });
        // With the default `loss`, a lost line can only be best when nothing survived.
        let may_lost_be_best = (top.is_none() && self.means.is_empty()) || settings.loss != DEFAULT_LOSS;
        let levels = if may_lost_be_best { &self.levels[..self.depth] } else { &[] };
        let lost = levels.iter().enumerate().rev().flat_map(|(index, level)| {
            level.candidates().filter(|candidate| candidate.is_lost).map(move |lost| FinishedLine::of(lost, index + 1))
        });
        let endings = self.means.iter().copied().chain(top).chain(stuck).chain(lost);
        endings.reduce(|best, ending| if ending.value > best.value { ending } else { best })
    }

    fn best_of_last_level(&self) -> Option<FinishedLine> {
        let beats = |a: &Candidate, b: &Candidate| a.value >= b.value && (a.value > b.value || a.order() < b.order());
        let top =
            self.levels[self.depth - 1].candidates().reduce(|top, other| if beats(other, top) { other } else { top });
        top.map(|top| FinishedLine::of(top, self.depth))
    }

    /// Ranks each root move by its deepest and best line. The root move of `best` comes first.
    pub(super) fn ranking(&self, best: Option<FinishedLine>) -> Vec<RankedMove> {
        let mut means = self.means.clone();
        means.sort_by(|a, b| b.value.total_cmp(&a.value));
        let mut endings: Vec<FinishedLine> = best.into_iter().chain(means).collect();
        for (index, level) in self.levels[..self.depth].iter().enumerate().rev() {
            let mut candidates: Vec<Candidate> = level.candidates().copied().collect();
            candidates.sort_unstable_by(Candidate::best_first);
            endings.extend(candidates.iter().map(|candidate| FinishedLine::of(candidate, index + 1)));
        }
        let mut first_moves = HashSet::new();
        endings.retain(|ending| first_moves.insert(self.first_move(ending)));
        let ranked = |ending: &FinishedLine| {
            let FinishedLine { value, depth, is_lost, .. } = *ending;
            RankedMove { value, depth, line: self.moves_of(ending), is_lost, rest: None, prior: None }
        };
        endings.iter().map(ranked).collect()
    }

    pub(super) fn moves_of(&self, ending: &FinishedLine) -> Vec<Move> {
        let mut moves: Vec<Move> = self.moves_backwards(ending).collect();
        moves.reverse();
        moves
    }

    pub(super) fn first_move(&self, ending: &FinishedLine) -> Move {
        self.moves_backwards(ending).last().unwrap_or(ending.mv)
    }

    fn moves_backwards(&self, ending: &FinishedLine) -> impl Iterator<Item = Move> {
        let parent = &self.lines[ending.parent as usize];
        let lines = std::iter::successors(Some(parent), |line| Some(&self.lines[line.parent as usize]));
        std::iter::once(ending.mv).chain(lines.take_while(|line| line.depth > 0).map(|line| line.mv))
    }
}
