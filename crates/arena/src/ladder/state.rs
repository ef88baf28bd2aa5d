//! The versions on a live ladder, and their results so far.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use plotwright_core::{Contest, End, Ranking};

use super::pairings::{InPlay, NextGames, Pairings};
use super::snapshot::{HeadToHead, LadderRow, Snapshot, Trend};
use crate::stats::{Comparisons, MeanScores, Moments, Ratings, Scores};
use crate::tournaments::schedule;
use crate::tournaments::versions::{VersionName, weight_of_pairing};
use crate::{Contestant, GameSet, Record};

/// How many versions of a script are shown and kept in memory. The journal still has the games of older ones.
const VERSIONS_SHOWN: usize = 5;
/// A new version's games are scheduled first until it has played this many.
const PRIORITY_GAMES: u64 = 400;

pub struct LadderState {
    contest: Contest,
    ranking: Ranking,
    /// The versions, oldest first.
    versions: Vec<Version>,
    /// Pairwise results, by index into `versions`.
    comparisons: Comparisons,
    /// Scores, by manifest index. Filled only when ranking by score.
    scores: Scores,
    pub pairings: Pairings,
    /// A cached list of the current versions for `pairings`, or `None` if it must be rebuilt.
    in_play: Option<Vec<InPlay>>,
    pub last_game: u64,
    pub games_under_way: u64,
    /// Whether the scripts that were there at the start have all been entered.
    pub has_everyone: bool,
}

#[derive(Default)]
pub struct Version {
    pub entrant: usize,
    name: String,
    script: String,
    pub number: u32,
    contestant: Option<Arc<dyn Contestant>>,
    /// Whether this is the latest version of a script that is still entered.
    is_current: bool,
    /// Whether the version before this one has been forgotten.
    has_lost_previous: bool,
    games: u64,
    half_points: u64,
    forfeits: u64,
    score: Moments,
    /// The solo runs of a race that have been counted, since each appears in a game against every rival.
    solo_games: GameSet,
    /// The results against the previous version of the same script.
    head_to_head: HeadToHead,
}

/// Games to play between two versions.
pub struct Fixture {
    pub entrants: [usize; 2],
    pub contestants: [Arc<dyn Contestant>; 2],
    pub numbers: Range<u64>,
}

impl LadderState {
    pub fn new(contest: Contest, ranking: Ranking) -> Self {
        Self {
            contest,
            ranking,
            scores: Scores::default(),
            versions: Vec::new(),
            comparisons: Comparisons::default(),
            pairings: Pairings::default(),
            in_play: None,
            last_game: 0,
            games_under_way: 0,
            has_everyone: false,
        }
    }

    pub fn add(&mut self, entrant: usize, name: &str, contestant: Option<Arc<dyn Contestant>>) {
        let VersionName { script, number } = VersionName::of(name);
        self.in_play = None;
        for earlier in self.versions.iter_mut().filter(|version| version.script == script) {
            earlier.is_current = false;
        }
        let (name, script) = (name.to_owned(), script.to_owned());
        let version = Version { entrant, name, script, number, contestant, is_current: true, ..Version::default() };
        self.versions.push(version);
    }

    /// Forgets all but the latest few versions of each script, and its best.
    pub fn forget_old_versions(&mut self) {
        let mut by_script: HashMap<&str, Vec<usize>> = HashMap::new();
        for (place, version) in self.versions.iter().enumerate() {
            by_script.entry(&version.script).or_default().push(place);
        }
        let crowded = Vec::from_iter(by_script.into_values().filter(|places| places.len() > VERSIONS_SHOWN));
        if crowded.is_empty() {
            return;
        }
        let rungs = self.rungs();
        let mut gone = Vec::new();
        for places in crowded {
            let played = places.iter().filter(|&&place| rungs[place].games > 0);
            let best = played.max_by(|&&a, &&b| rungs[a].merit.value.total_cmp(&rungs[b].merit.value));
            for pair in places.windows(2).take(places.len() - VERSIONS_SHOWN).filter(|pair| Some(&pair[0]) != best) {
                gone.push(pair[0]);
                self.versions[pair[1]].has_lost_previous = true;
            }
        }
        gone.sort_unstable();
        for &place in gone.iter().rev() {
            let entrant = self.versions.remove(place).entrant;
            self.scores.retain_entrants(|kept| kept != entrant);
            self.comparisons.remove_entrant(place);
        }
        self.in_play = None;
    }

    /// Marks every version as retired, and gives each the contestant that `load` makes from its entrant index.
    pub fn retire_all(&mut self, load: impl Fn(usize) -> Option<Arc<dyn Contestant>>) {
        for version in &mut self.versions {
            version.is_current = false;
            version.contestant = load(version.entrant);
        }
    }

    pub fn restore(&mut self, entrant: usize, contestant: Arc<dyn Contestant>) {
        self.in_play = None;
        if let Some(place) = self.place(entrant) {
            self.versions[place].contestant = Some(contestant);
            self.versions[place].is_current = true;
        }
    }

    pub fn latest(&self, script: &str) -> Option<&Version> {
        self.versions.iter().rfind(|version| version.script == script)
    }

    /// The number of the script's version in play, or 0.
    pub fn playing(&self, script: &str) -> u32 {
        let current = self.versions.iter().find(|version| version.script == script && version.is_current);
        current.map_or(0, |version| version.number)
    }

    fn place(&self, entrant: usize) -> Option<usize> {
        self.versions.binary_search_by_key(&entrant, |version| version.entrant).ok()
    }

    fn previous(&self, place: usize) -> Option<usize> {
        if self.versions[place].number == 1 || self.versions[place].has_lost_previous {
            return None;
        }
        self.versions[..place].iter().rposition(|version| version.script == self.versions[place].script)
    }

    pub fn count(&mut self, record: &Record) {
        self.last_game = self.last_game.max(record.game);
        let [a, b] = &record.sides[..] else { return };
        let Some(place_a) = self.place(a.entrant) else { return };
        let Some(place_b) = self.place(b.entrant) else { return };
        let block = schedule::block_of(self.contest, 2, record.number);
        if !(a.has_forfeited() && b.has_forfeited()) {
            self.comparisons.add(block, place_a, place_b, a.half_points(b));
        }
        for (place, side, rival_place, rival) in [(place_a, a, place_b, b), (place_b, b, place_a, a)] {
            let is_against_previous = self.previous(place) == Some(rival_place);
            let version = &mut self.versions[place];
            if is_against_previous {
                version.head_to_head.add(record.number, side.half_points_by_place(rival));
            }
            version.half_points += u64::from(side.half_points(rival));
            version.forfeits += u64::from(side.end == End::Forfeit);
            version.games += 1;
            if self.contest != Contest::Race || version.solo_games.insert(record.number) {
                version.score.add(side.score);
                if self.ranking == Ranking::Score {
                    let rival = (self.contest != Contest::Race).then_some(rival);
                    self.scores.add(block, side.entrant, rival.map(|rival| rival.entrant), side.earned(rival));
                }
            }
            if let Some(in_play) = &mut self.in_play
                && let Ok(index) = in_play.binary_search_by_key(&side.entrant, |playing| playing.entrant)
            {
                in_play[index].games = version.games;
                in_play[index].has_priority = version.has_priority();
            }
        }
    }

    fn list_in_play(&mut self) {
        if self.in_play.is_some() {
            return;
        }
        let mut in_play = Vec::new();
        for (place, version) in self.versions.iter().enumerate().filter(|(_, version)| version.is_current) {
            let previous = self.previous(place).map(|previous| &self.versions[previous]);
            let previous = previous.filter(|previous| previous.contestant.is_some()).map(|previous| previous.entrant);
            let Version { entrant, games, .. } = *version;
            in_play.push(InPlay { entrant, previous, has_priority: version.has_priority(), games });
        }
        self.pairings.make_room(in_play.last().map_or(0, |last| last.entrant));
        self.in_play = Some(in_play);
    }

    pub fn next_fixture(&mut self, max_games: u64) -> Option<Fixture> {
        self.list_in_play();
        let NextGames { entrants, numbers } = self.pairings.next(self.in_play.as_ref()?, max_games)?;
        let contestant = |entrant: usize| self.versions[self.place(entrant)?].contestant.clone();
        let contestants = [contestant(entrants[0])?, contestant(entrants[1])?];
        self.games_under_way += numbers.end - numbers.start;
        Some(Fixture { entrants, contestants, numbers })
    }

    /// The row of each version, in the order of `versions`.
    fn rungs(&mut self) -> Vec<LadderRow> {
        let performances: Vec<u64> = self.versions.iter().map(|version| version.score.count).collect();
        let ratings = Ratings::fit(&performances, &mut self.comparisons);
        let scores = (self.ranking == Ranking::Score).then(|| self.mean_scores());
        (0..self.versions.len()).map(|place| self.rung(place, &ratings, scores.as_ref())).collect()
    }

    pub fn snapshot(&mut self, max_games: u64) -> Snapshot {
        let mut rungs = self.rungs();
        rungs.sort_by(|a, b| b.merit.value.total_cmp(&a.merit.value));
        self.list_in_play();
        let is_complete = self.pairings.is_resting(self.in_play.as_deref().unwrap_or_default(), max_games);
        let is_resting = is_complete && self.has_everyone && self.games_under_way == 0;
        Snapshot { ranking: self.ranking, rungs, games: self.last_game, is_resting }
    }

    fn mean_scores(&mut self) -> MeanScores {
        let names: HashMap<usize, &str> =
            self.versions.iter().map(|version| (version.entrant, &*version.name)).collect();
        let weight =
            |own: usize, rival: Option<usize>, _| weight_of_pairing(names[&own], rival.map(|rival| names[&rival]));
        self.scores.weighted_means(self.versions.last().map_or(0, |last| last.entrant + 1), weight)
    }

    fn rung(&self, place: usize, ratings: &Ratings, scores: Option<&MeanScores>) -> LadderRow {
        let version = &self.versions[place];
        LadderRow {
            name: version.name.clone(),
            is_current: version.is_current,
            merit: scores.map_or_else(|| ratings.elo(place), |scores| scores.mean(version.entrant)),
            games: version.games,
            points: version.half_points as f64 / (2 * version.games).max(1) as f64,
            mean_score: version.score.mean(),
            forfeits: version.forfeits,
            trend: self.trend(place),
        }
    }

    /// Compares a version with its predecessor, using only games on the same seeds, where identical scripts tie
    /// exactly. Their ratings would not do, since those also depend on which rivals each has met.
    fn trend(&self, place: usize) -> Option<Trend> {
        let version = &self.versions[place];
        let previous = &self.versions[self.previous(place)?];
        let (lead, is_clear) = match self.ranking {
            Ranking::Wins => (version.head_to_head.lead(), version.head_to_head.surplus.is_clear()),
            Ranking::Score => {
                let games_in_block = if self.contest == Contest::Race { 1 } else { 2 };
                let differences = self.scores.differences(version.entrant, previous.entrant, games_in_block);
                (differences.mean(), differences.is_clear())
            }
        };
        Some(Trend { previous: previous.name.clone(), lead, is_better: is_clear.then_some(lead.value > 0.0) })
    }
}

impl Version {
    fn has_priority(&self) -> bool {
        self.number > 1 && self.games < PRIORITY_GAMES
    }
}
