//! The versions on a live ladder: who plays next, and how each stands.

use std::collections::HashMap;
use std::sync::Arc;

use super::Snapshot;
use crate::arena::stats::{Comparisons, Moments, Ratings};
use crate::arena::{Contestant, Record, schedule};
use crate::game::{Contest, End};

/// Older versions of a script leave the screen, and memory; the journal keeps their games.
const VERSIONS_SHOWN: usize = 5;
/// A new version has first call on the cores until it has played this many.
const GAMES_TO_SETTLE: u64 = 400;
/// The ladder looks again and again, so a lead must be half as large again as its 95% interval.
const CLEAR_LEAD: f64 = 1.5;

pub struct Board {
    contest: Contest,
    /// Oldest first.
    versions: Vec<Version>,
    /// Between places in `versions`.
    comparisons: Comparisons,
    /// The pairs begun between two entrants of the manifest.
    pairs: HashMap<[usize; 2], u64>,
    pub last_game: u64,
}

struct Version {
    entrant: usize,
    name: String,
    script: String,
    number: u32,
    contestant: Option<Arc<dyn Contestant>>,
    /// The latest of a script that is in the ladder now.
    is_current: bool,
    half_points: u64,
    forfeits: u64,
    score: Moments,
}

/// A pair of games to play.
pub struct Fixture {
    pub sides: [(usize, Arc<dyn Contestant>); 2],
    pub pair: u64,
}

/// One line of the ladder.
pub struct Rung {
    pub name: String,
    pub is_current: bool,
    pub elo: (f64, f64),
    pub games: u64,
    pub points: f64,
    pub mean_score: f64,
    pub forfeits: u64,
    /// Against the version before it.
    pub trend: Option<Trend>,
}

pub struct Trend {
    pub previous: String,
    pub lead: (f64, f64),
    /// `None` until it is clear.
    pub is_better: Option<bool>,
}

impl Board {
    pub fn new(contest: Contest) -> Self {
        Self { contest, versions: Vec::new(), comparisons: Comparisons::default(), pairs: HashMap::new(), last_game: 0 }
    }

    /// `name` is a script's name, with `@` and a number if it has versions.
    pub fn add(&mut self, entrant: usize, name: &str, contestant: Option<Arc<dyn Contestant>>) {
        let (script, number) = name
            .rsplit_once('@')
            .and_then(|(script, number)| Some((script, number.parse().ok()?)))
            .unwrap_or((name, 1));
        let earlier: Vec<usize> =
            (0..self.versions.len()).filter(|&place| self.versions[place].script == script).collect();
        earlier.iter().for_each(|&place| self.versions[place].is_current = false);
        if earlier.len() >= VERSIONS_SHOWN {
            let gone = self.versions.remove(earlier[0]);
            self.comparisons.remove_entrant(earlier[0]);
            self.pairs.retain(|entrants, _| !entrants.contains(&gone.entrant));
        }
        let (name, script) = (name.to_owned(), script.to_owned());
        self.versions.push(Version {
            entrant,
            name,
            script,
            number,
            contestant,
            is_current: true,
            half_points: 0,
            forfeits: 0,
            score: Moments::default(),
        });
    }

    pub fn retire_all(&mut self) {
        self.versions.iter_mut().for_each(|version| version.is_current = false);
    }

    pub fn provide(&mut self, contestant: impl Fn(usize) -> Option<Arc<dyn Contestant>>) {
        self.versions.iter_mut().for_each(|version| version.contestant = contestant(version.entrant));
    }

    pub fn restore(&mut self, entrant: usize, contestant: Arc<dyn Contestant>) {
        if let Some(place) = self.place(entrant) {
            (self.versions[place].contestant, self.versions[place].is_current) = (Some(contestant), true);
        }
    }

    /// The entrant and number of a script's latest version.
    pub fn latest(&self, script: &str) -> Option<(usize, u32)> {
        self.versions.iter().rfind(|version| version.script == script).map(|version| (version.entrant, version.number))
    }

    /// The number of the script's version in play, or 0.
    pub fn playing(&self, script: &str) -> u32 {
        self.versions
            .iter()
            .find(|version| version.script == script && version.is_current)
            .map_or(0, |version| version.number)
    }

    fn place(&self, entrant: usize) -> Option<usize> {
        self.versions.binary_search_by_key(&entrant, |version| version.entrant).ok()
    }

    fn previous(&self, place: usize) -> Option<usize> {
        self.versions[..place].iter().rposition(|version| version.script == self.versions[place].script)
    }

    pub fn count(&mut self, record: &Record) {
        self.last_game = self.last_game.max(record.game);
        let [a, b] = &record.sides[..] else { return };
        let (Some(place_a), Some(place_b)) = (self.place(a.entrant), self.place(b.entrant)) else { return };
        self.comparisons.add(schedule::deal(self.contest, 2, record.number), place_a, place_b, a.half_points(b));
        let begun = self.pairs.entry([a.entrant.min(b.entrant), a.entrant.max(b.entrant)]).or_default();
        *begun = (record.number / 2 + 1).max(*begun);
        for (place, side, rival) in [(place_a, a, b), (place_b, b, a)] {
            let version = &mut self.versions[place];
            version.half_points += u64::from(side.half_points(rival));
            version.forfeits += u64::from(side.end == End::Forfeit);
            version.score.add(side.score);
        }
    }

    /// The pairing that is furthest behind its share. A version's meetings with the one before it
    /// get as many games as all its others together.
    fn neediest(&self, max_games: u64) -> Option<[usize; 2]> {
        let current: Vec<usize> = (0..self.versions.len()).filter(|&place| self.versions[place].is_current).collect();
        let among =
            current.iter().flat_map(|&b| current.iter().take_while(move |&&a| a < b).map(move |&a| ([a, b], 1)));
        let with_previous =
            current.iter().filter_map(|&place| Some(([self.previous(place)?, place], current.len().max(2) - 1)));
        let need = |(places, share): ([usize; 2], usize)| {
            let [a, b] = places.map(|place| &self.versions[place]);
            let begun = self.pairs.get(&[a.entrant, b.entrant]).copied().unwrap_or(0);
            let urgency = if b.number > 1 && b.score.count < GAMES_TO_SETTLE { 10 } else { 1 };
            (2 * begun < max_games && a.contestant.is_some())
                .then(|| ((begun + 1) as f64 / (share * urgency) as f64, places))
        };
        with_previous.chain(among).filter_map(need).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, places)| places)
    }

    pub fn next_fixture(&mut self, max_games: u64) -> Option<Fixture> {
        let [a, b] = self.neediest(max_games)?.map(|place| &self.versions[place]);
        let begun = self.pairs.entry([a.entrant, b.entrant]).or_default();
        *begun += 1;
        Some(Fixture {
            sides: [(a.entrant, a.contestant.clone()?), (b.entrant, b.contestant.clone()?)],
            pair: *begun - 1,
        })
    }

    pub fn snapshot(&mut self, max_games: u64) -> Snapshot {
        let ratings = Ratings::fit(self.versions.len(), &mut self.comparisons);
        let rung = |(place, version): (usize, &Version)| {
            let trend = self.previous(place).map(|previous| {
                let lead = ratings.lead(place, previous);
                Trend {
                    previous: self.versions[previous].name.clone(),
                    lead,
                    is_better: (lead.0.abs() > CLEAR_LEAD * lead.1).then_some(lead.0 > 0.0),
                }
            });
            let Version { name, is_current, forfeits, score, half_points, .. } = version;
            let points = *half_points as f64 / (2 * score.count).max(1) as f64;
            Rung {
                name: name.clone(),
                is_current: *is_current,
                elo: ratings.elo(place),
                games: score.count,
                points,
                mean_score: score.mean(),
                forfeits: *forfeits,
                trend,
            }
        };
        let mut rungs: Vec<Rung> = self.versions.iter().enumerate().map(rung).collect();
        rungs.sort_by(|a, b| b.elo.0.total_cmp(&a.elo.0));
        Snapshot { rungs, games: self.last_game, is_resting: self.neediest(max_games).is_none() }
    }
}
