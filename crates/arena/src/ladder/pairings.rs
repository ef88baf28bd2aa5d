//! Which two versions on a ladder play next, and which of their games.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::GameSet;

/// The pairs of games begun between each two entrants, by their places in the manifest.
#[derive(Default)]
pub struct Pairings {
    /// For each entrant, a count for each one before it.
    begun: Vec<Vec<u32>>,
    /// Games that an earlier run began and did not finish, or that were damaged since.
    owed: BTreeMap<[usize; 2], Vec<Range<u64>>>,
    /// For each entrant, its fewest pairs with any earlier one in play. `None` until that is worked out.
    fewest: Vec<Option<u32>>,
}

/// A script's latest version.
#[derive(Clone, Copy)]
pub struct InPlay {
    pub entrant: usize,
    /// The version before it, if that can still play.
    pub previous: Option<usize>,
    /// It has first call on the cores.
    pub is_settling: bool,
    pub games: u64,
}

pub struct NextGames {
    /// The earlier one first.
    pub entrants: [usize; 2],
    pub numbers: Range<u64>,
}

/// A pairing that might play next. The least goes first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Claim {
    /// The pairs that it would then have, over its share.
    load: f64,
    games: u64,
    /// A place among those in play.
    later: usize,
    is_with_previous: bool,
}

impl Pairings {
    pub fn resume(played: HashMap<[usize; 2], GameSet>, max_games: u64) -> Self {
        let mut pairings = Self::default();
        for ([earlier, later], numbers) in played {
            let pairs = numbers.iter().last().map_or(0, |last| last / 2 + 1).min(max_games.div_ceil(2));
            pairings.make_room(later);
            pairings.begun[later][earlier] = pairs as u32;
            let gaps: Vec<Range<u64>> = numbers.gaps(0..2 * pairs).collect();
            if !gaps.is_empty() {
                pairings.owed.insert([earlier, later], gaps);
            }
        }
        pairings
    }

    /// To be called whenever an entrant comes into play.
    pub fn make_room(&mut self, entrant: usize) {
        while self.begun.len() <= entrant {
            self.begun.push(vec![0; self.begun.len()]);
        }
        self.fewest.clear();
        self.fewest.resize(self.begun.len(), None);
    }

    pub fn is_resting(&mut self, in_play: &[InPlay], max_games: u64) -> bool {
        self.first_owed(in_play).is_none() && self.neediest(in_play, max_games).is_none()
    }

    /// `in_play` is in order of entrant.
    pub fn next(&mut self, in_play: &[InPlay], max_games: u64) -> Option<NextGames> {
        if let Some(entrants) = self.first_owed(in_play) {
            return self.repay(entrants);
        }
        let claim = self.neediest(in_play, max_games)?;
        let later = in_play[claim.later];
        let begun = &mut self.begun[later.entrant];
        let earlier = if claim.is_with_previous {
            later.previous?
        } else {
            in_play[..claim.later].iter().min_by_key(|rival| (begun[rival.entrant], rival.games))?.entrant
        };
        let pair = u64::from(begun[earlier]);
        begun[earlier] += 1;
        self.fewest[later.entrant] = None;
        Some(NextGames { entrants: [earlier, later.entrant], numbers: 2 * pair..2 * pair + 2 })
    }

    fn first_owed(&self, in_play: &[InPlay]) -> Option<[usize; 2]> {
        let find = |entrant: usize| in_play.binary_search_by_key(&entrant, |version| version.entrant).ok();
        let still_meet = |&[earlier, later]: &[usize; 2]| {
            find(later).is_some_and(|place| in_play[place].previous == Some(earlier) || find(earlier).is_some())
        };
        self.owed.keys().copied().find(still_meet)
    }

    fn repay(&mut self, entrants: [usize; 2]) -> Option<NextGames> {
        let mut gaps = self.owed.remove(&entrants)?;
        let number = gaps.last_mut()?.next()?;
        gaps.pop_if(|gap| gap.is_empty());
        if !gaps.is_empty() {
            self.owed.insert(entrants, gaps);
        }
        Some(NextGames { entrants, numbers: number..number + 1 })
    }

    /// The pairing that is furthest behind its share. A version's meetings with the one before it
    /// get as many games as all its others together.
    fn neediest(&mut self, in_play: &[InPlay], max_games: u64) -> Option<Claim> {
        let mut best: Option<Claim> = None;
        for (place, version) in in_play.iter().enumerate() {
            let urgency = if version.is_settling { 10.0 } else { 1.0 };
            let mut consider = |pairs: u32, share: f64, is_with_previous: bool| {
                let load = (f64::from(pairs) + 1.0) / (share * urgency);
                let claim = Claim { load, games: version.games, later: place, is_with_previous };
                if 2 * u64::from(pairs) < max_games && best.is_none_or(|best| claim < best) {
                    best = Some(claim);
                }
            };
            let begun = &self.begun[version.entrant];
            if let Some(previous) = version.previous {
                consider(begun[previous], (in_play.len().max(2) - 1) as f64, true);
            }
            let count_fewest = || in_play[..place].iter().map(|rival| begun[rival.entrant]).min().unwrap_or(u32::MAX);
            consider(*self.fewest[version.entrant].get_or_insert_with(count_fewest), 1.0, false);
        }
        best
    }
}
