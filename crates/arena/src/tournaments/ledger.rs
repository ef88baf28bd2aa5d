//! Accumulates game records into standings. The order of the games does not matter.

use std::collections::BTreeSet;

use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::{Contest, End, Ranking, Rules};

use super::repeats::Repeats;
use super::schedule;
use super::standings::{Standing, Standings, Tally};
use super::versions::weight_of_pairing;
use crate::stats::{Comparisons, MeanScores, Ratings, Scores};
use crate::{Record, Side};

const FORFEITS_BY_SCORE: &str = "A forfeit counts as the lowest score of any game, so that nobody gains by failing. \
                                 The games on that seed are left out of the rival's mean.";

pub struct Ledger {
    rules: Rules,
    ranking: Ranking,
    /// Whether the entrants are versions on a live ladder, which changes how mean scores are weighted.
    pub(crate) is_ladder: bool,
    names: Vec<String>,
    tallies: Vec<Tally>,
    comparisons: Comparisons,
    /// Filled only when ranking by score.
    scores: Scores,
    repeats: Repeats,
    games: u64,
    capped: u64,
}

impl Ledger {
    pub fn new(rules: &Rules, ranking: Ranking, names: impl IntoIterator<Item = String>) -> Self {
        let names: Vec<String> = names.into_iter().collect();
        Self {
            rules: rules.clone(),
            ranking,
            is_ladder: false,
            scores: Scores::default(),
            tallies: vec![Tally::default(); names.len()],
            names,
            comparisons: Comparisons::default(),
            repeats: Repeats::default(),
            games: 0,
            capped: 0,
        }
    }

    pub fn add(&mut self, record: &Record) {
        let sides = &record.sides;
        let contest = self.rules.properties().contest;
        let block = schedule::block_of(contest, sides.len(), record.number);
        self.games += 1;
        self.capped += u64::from(sides.iter().any(|side| side.end == End::Capped));
        if !self.rules.properties().has_luck {
            self.repeats.add(sides, contest, block);
        }
        for side in sides {
            let tally = &mut self.tallies[side.entrant];
            tally.add_result(record.game, side, sides);
            // In a race one solo run appears in a game against every rival, but its statistics count once.
            if contest != Contest::Race {
                tally.add_figures(self.rules.info(), record.game, side);
                self.add_score(block, side, sides);
            } else if tally.solo_games.insert(record.number) {
                tally.add_figures(self.rules.info(), record.number, side);
                self.add_score(block, side, &[]);
            }
            for rival in side.rivals_in(sides).filter(|rival| rival.entrant < side.entrant) {
                // Two forfeits say nothing of who is the stronger.
                if !(side.has_forfeited() && rival.has_forfeited()) {
                    self.comparisons.add(block, side.entrant, rival.entrant, side.half_points(rival));
                }
            }
        }
    }

    /// Counts a side's score, if ranking by score. `sides` are all the sides that shared its match.
    fn add_score(&mut self, block: u64, side: &Side, sides: &[Side]) {
        if self.ranking == Ranking::Score {
            let rival = if sides.len() == 2 { side.rivals_in(sides).next() } else { None };
            self.scores.add(block, side.entrant, rival.map(|rival| rival.entrant), side.earned(sides));
        }
    }

    pub fn standings(mut self) -> Standings {
        let performances: Vec<u64> = self.tallies.iter().map(|tally| tally.score.count).collect();
        let repeating = self.repeats.pairs();
        self.comparisons.keep_one_block_of(&repeating, &self.repeats.blocks_with_new_seatings());
        let repeats = self.repeats_notice(&repeating);
        let ratings = Ratings::fit(&performances, &mut self.comparisons);
        let scores = (self.ranking == Ranking::Score).then(|| self.mean_scores());
        let mut rows = Vec::new();
        for (entrant, (name, tally)) in self.names.into_iter().zip(self.tallies).enumerate() {
            rows.push(tally.into_standing(entrant, name, ratings.elo(entrant), scores.as_ref()));
        }
        if scores.is_some() {
            rows.sort_by(|a, b| {
                let by_score = (b.mean_score + 0.0).total_cmp(&(a.mean_score + 0.0));
                (a.games() == 0).cmp(&(b.games() == 0)).then(by_score).then(a.forfeits.cmp(&b.forfeits))
            });
        } else {
            // Ratings are rounded, so that floating-point noise cannot reorder entrants with equal results.
            rows.sort_by_key(|row| (-row.elo * 1e6).round() as i64);
        }
        let capped = capped_notice(&self.rules, self.capped, self.games);
        let mut notices: Vec<String> = repeats.into_iter().chain(capped).collect();
        if scores.is_some() && rows.iter().any(|row| row.forfeits > 0) {
            notices.push(FORFEITS_BY_SCORE.to_owned());
        }
        if scores.is_none() && self.rules.properties().contest == Contest::Race {
            notices.extend(higher_scorer_notice(&rows));
        }
        notices.extend(rows.iter().flat_map(|row| [row.stats_notice(), row.overrun_notice()]).flatten());
        let has_repeats = !repeating.is_empty();
        let Self { rules, games, .. } = self;
        Standings { rules, rows, games, champion: None, notices, ratings, scores, has_repeats, is_finished: true }
    }

    fn mean_scores(&mut self) -> MeanScores {
        let names = &self.names;
        if !self.is_ladder {
            return self.scores.means(names.len());
        }
        let weight =
            |own: usize, rival: Option<usize>, _| weight_of_pairing(&names[own], rival.map(|rival| &*names[rival]));
        self.scores.weighted_means(names.len(), weight)
    }

    fn repeats_notice(&self, repeating: &BTreeSet<[usize; 2]>) -> Option<String> {
        let [a, b] = repeating.first()?.map(|entrant| printable(&self.names[entrant]));
        let others = match repeating.len() - 1 {
            0 => String::new(),
            count => format!(", and {},", counted(count as u64, "other pairing")),
        };
        let effect =
            if self.ranking == Ranking::Score { "More games change no mean." } else { "The ratings count it once." };
        Some(format!(
            "{a} and {b}{others} replay the same game again and again, since nothing in it is left to luck. {effect} \
             Try `--opening 4`, which starts each pair of games with random moves."
        ))
    }
}

/// Points out when a race's winner does not have the highest mean score. A steady player can win on most seeds against
/// a risky one that scores more on average.
fn higher_scorer_notice(rows: &[Standing]) -> Option<String> {
    let first = rows.first()?;
    let best = rows.iter().max_by(|a, b| a.mean_score.total_cmp(&b.mean_score))?;
    (best.mean_score - first.mean_score > best.score_error.hypot(first.score_error)).then(|| {
        let [first, best] = [first, best].map(|row| printable(&row.name));
        format!("{first} wins more games, but {best} has the higher mean score. `--rank score` goes by that.")
    })
}

/// A warning if at least a tenth of the games reached the move cap.
pub fn capped_notice(rules: &Rules, capped: u64, games: u64) -> Option<String> {
    if capped == 0 || capped * 10 < games {
        return None;
    }
    let is_survival = rules.properties().contest == Contest::Survival;
    let effect = if is_survival { "count as draws" } else { "count with their scores so far" };
    let advice = rules.properties().shorter_games.map_or(String::new(), |advice| format!("{advice}, or "));
    let share = format!("{} of {}", grouped(capped), counted(games, "game"));
    Some(format!("{share} reached the move cap, and {effect}. Try {advice}a higher `--max-moves`."))
}
