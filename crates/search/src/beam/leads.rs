//! Leads are lines from an earlier search. A beam always follows them, so a good plan survives a narrower search.

use plotwright_core::{Move, Result, Tree};

use super::state::{Beam, FinishedLine, Line};

impl Beam {
    /// Adds a line for each lead that is still legal at this depth. These must be the first lines of their stage,
    /// because the next call looks for their candidates at the front of the unsorted level.
    pub(super) fn add_leads(&mut self, leads: &[Vec<Move>], depth: u32, tree: &mut dyn Tree) -> Result<()> {
        if depth == 1 {
            self.lead_lines = vec![Some(0); leads.len()];
        }
        let first = self.lines.len();
        let candidates = &self.levels[depth as usize - 1].shards[0].candidates;
        for (lead, place) in leads.iter().zip(&mut self.lead_lines) {
            let (Some(parent), Some(&mv)) = (place.take(), lead.get(depth as usize - 1)) else { continue };
            if let Some(shared) = self.lines[first..].iter().position(|line| line.parent == parent && line.mv == mv) {
                *place = Some((first + shared) as u32);
                continue;
            }
            let mut siblings = candidates.iter().take_while(|candidate| candidate.parent <= parent);
            let found = siblings.find(|candidate| candidate.parent == parent && candidate.mv == mv);
            let Some(candidate) = found.filter(|candidate| !candidate.is_lost) else { continue };
            let node = tree.child(self.lines[parent as usize].node, mv)?;
            *place = Some(self.lines.len() as u32);
            self.lines.push(Line { node, rewards: candidate.rewards, parent, mv, depth, is_stuck: false });
        }
        Ok(())
    }

    /// Returns up to `count` of the best lines that do not lose, best first.
    pub(super) fn best_lines(&mut self, count: usize) -> Vec<Vec<Move>> {
        let mut endings = self.means.clone();
        endings.sort_by(|a, b| b.value.total_cmp(&a.value));
        endings.truncate(count);
        if endings.is_empty() {
            let level = &mut self.levels[self.depth - 1];
            level.rewind();
            let best = std::iter::from_fn(|| level.take_best(count)).take(count);
            endings.extend(best.map(|candidate| FinishedLine::of(&candidate, self.depth)));
        }
        endings.iter().filter(|ending| !ending.is_lost).map(|ending| self.moves_of(ending)).collect()
    }
}
