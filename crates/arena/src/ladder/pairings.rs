//! Chooses which two versions on a ladder play next, and which game numbers they play.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::GameSet;

/// Counts the pairs of games started between each two entrants, which are identified by manifest index.
#[derive(Default)]
pub struct Pairings {
    /// `begun[later][earlier]` is the number of pairs started between those two entrants.
    begun: Vec<Vec<u32>>,
    /// Games that an earlier run began and did not finish, or that were damaged since.
    unfinished: BTreeMap<[usize; 2], Vec<Range<u64>>>,
    /// Caches each entrant's lowest count in `begun` against any earlier entrant in play.
    fewest: Vec<Option<u32>>,
}

/// A script's latest version.
#[derive(Clone, Copy)]
pub struct InPlay {
    pub entrant: usize,
    /// The version before it, if that can still play.
    pub previous: Option<usize>,
    /// Whether the version is new enough for its games to be scheduled first.
    pub has_priority: bool,
    pub games: u64,
}

pub struct NextGames {
    /// The two entrants, the earlier one first.
    pub entrants: [usize; 2],
    pub numbers: Range<u64>,
}

/// A pairing that might play next. The one that compares lowest is chosen.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Candidate {
    /// The number of pairs that it would have after playing, divided by its share of the games.
    load: f64,
    games: u64,
    /// The index in `in_play` of the later entrant.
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
                pairings.unfinished.insert([earlier, later], gaps);
            }
        }
        pairings
    }

    /// Grows the tables to include `entrant`, and clears the cache. Call it whenever an entrant comes into play.
    pub fn make_room(&mut self, entrant: usize) {
        while self.begun.len() <= entrant {
            self.begun.push(vec![0; self.begun.len()]);
        }
        self.fewest.clear();
        self.fewest.resize(self.begun.len(), None);
    }

    pub fn is_resting(&mut self, in_play: &[InPlay], max_games: u64) -> bool {
        self.first_unfinished(in_play).is_none() && self.furthest_behind(in_play, max_games).is_none()
    }

    /// Chooses the next games, or returns `None` if every pairing is complete. `in_play` must be sorted by entrant.
    pub fn next(&mut self, in_play: &[InPlay], max_games: u64) -> Option<NextGames> {
        if let Some(entrants) = self.first_unfinished(in_play) {
            return self.take_unfinished(entrants);
        }
        let candidate = self.furthest_behind(in_play, max_games)?;
        let later = in_play[candidate.later];
        let begun = &mut self.begun[later.entrant];
        let earlier = if candidate.is_with_previous {
            later.previous?
        } else {
            in_play[..candidate.later].iter().min_by_key(|rival| (begun[rival.entrant], rival.games))?.entrant
        };
        let pair = u64::from(begun[earlier]);
        begun[earlier] += 1;
        self.fewest[later.entrant] = None;
        Some(NextGames { entrants: [earlier, later.entrant], numbers: 2 * pair..2 * pair + 2 })
    }

    fn first_unfinished(&self, in_play: &[InPlay]) -> Option<[usize; 2]> {
        let find = |entrant: usize| in_play.binary_search_by_key(&entrant, |version| version.entrant).ok();
        let still_meet = |&[earlier, later]: &[usize; 2]| {
            find(later).is_some_and(|place| in_play[place].previous == Some(earlier) || find(earlier).is_some())
        };
        self.unfinished.keys().copied().find(still_meet)
    }

    fn take_unfinished(&mut self, entrants: [usize; 2]) -> Option<NextGames> {
        let mut gaps = self.unfinished.remove(&entrants)?;
        let number = gaps.last_mut()?.next()?;
        gaps.pop_if(|gap| gap.is_empty());
        if !gaps.is_empty() {
            self.unfinished.insert(entrants, gaps);
        }
        Some(NextGames { entrants, numbers: number..number + 1 })
    }

    /// The pairing that is furthest behind its share. A version plays as many games against its previous version as
    /// against all other rivals together.
    fn furthest_behind(&mut self, in_play: &[InPlay], max_games: u64) -> Option<Candidate> {
        let mut best: Option<Candidate> = None;
        for (place, version) in in_play.iter().enumerate() {
            let urgency = if version.has_priority { 10.0 } else { 1.0 };
            let mut consider = |pairs: u32, share: f64, is_with_previous: bool| {
                let load = (f64::from(pairs) + 1.0) / (share * urgency);
                let candidate = Candidate { load, games: version.games, later: place, is_with_previous };
                if 2 * u64::from(pairs) < max_games && best.is_none_or(|best| candidate < best) {
                    best = Some(candidate);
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
