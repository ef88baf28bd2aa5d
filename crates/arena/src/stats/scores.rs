//! Mean scores, with intervals that allow for games sharing a seed.
//!
//! The games on one seed form a block, as they do in the ratings. A pair swaps seats over the same cards, so most of
//! its luck cancels, and an interval that assumed independent games would be far too wide. The choice of rival is not
//! random either, so each game's residual is taken from the mean of its own pairing.

use std::collections::BTreeMap;

use super::moments::Estimate;
use super::sequential::Differences;

/// Whether a side's game was played out or cut short by a forfeit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    Played,
    Forfeited,
    /// A rival forfeited.
    Walkover,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameScore {
    pub score: i64,
    pub finish: Finish,
}

/// The lowest and highest scores so far, which stand in for the scores of forfeited games. If a forfeit kept its score,
/// a script could fail on purpose while ahead. So it gets the lowest score, and a walkover gets the highest.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScoreRange(Option<[i64; 2]>);

impl ScoreRange {
    pub fn note(&mut self, score: i64) {
        self.0 = Some(self.0.map_or([score; 2], |[lowest, highest]| [lowest.min(score), highest.max(score)]));
    }

    pub fn score_of(self, earned: GameScore) -> i64 {
        let [lowest, highest] = self.0.unwrap_or([earned.score; 2]);
        match earned.finish {
            Finish::Played => earned.score,
            Finish::Walkover => highest,
            Finish::Forfeited => lowest.saturating_sub((lowest == highest).into()),
        }
    }
}

#[derive(Clone, Default)]
pub struct Scores {
    games: Vec<Game>,
    score_range: ScoreRange,
}

/// One side's result in one game.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Game {
    entrant: u16,
    rival: Option<u16>,
    block: u32,
    earned: GameScore,
}

#[derive(Clone, Debug)]
pub struct MeanScores(Vec<MeanScore>);

#[derive(Clone, Debug, Default)]
struct MeanScore {
    mean: f64,
    by_rival: BTreeMap<usize, f64>,
    /// Each block's weighted residual. The sum of their squares is the variance of the mean.
    residuals: BTreeMap<u32, f64>,
}

impl Scores {
    /// Adds one side's score. `rival` is `None` if the side played alone or against several rivals at once.
    pub fn add(&mut self, block: u64, entrant: usize, rival: Option<usize>, earned: GameScore) {
        self.score_range.note(earned.score);
        let rival = rival.map(|rival| rival as u16);
        self.games.push(Game { entrant: entrant as u16, rival, block: block as u32, earned });
    }

    pub fn retain_entrants(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.games.retain(|game| is_kept(game.entrant.into()) && game.rival.is_none_or(|rival| is_kept(rival.into())));
    }

    /// The plain mean of each entrant's games.
    pub fn means(&mut self, entrants: usize) -> MeanScores {
        self.weighted_means(entrants, |_, _, games| games as f64)
    }

    /// Each entrant's mean, with its pairings weighted by `weight(entrant, rival, number_of_games)`.
    pub fn weighted_means(
        &mut self,
        entrants: usize,
        weight: impl Fn(usize, Option<usize>, usize) -> f64,
    ) -> MeanScores {
        // Sort, so that the floating-point sums do not depend on the order in which games finished.
        self.games.sort_unstable();
        let mut means = vec![MeanScore::default(); entrants];
        for own in self.games.chunk_by(|a, b| a.entrant == b.entrant) {
            let own = &without_walkovers(own);
            let entrant = usize::from(own[0].entrant);
            let pairings = || own.chunk_by(|a, b| a.rival == b.rival);
            let weight_of = |games: &[Game]| weight(entrant, games[0].rival.map(usize::from), games.len());
            let total_weight: f64 = pairings().map(weight_of).sum();
            for games in pairings() {
                means[entrant].add_pairing(games, weight_of(games) / total_weight, self.score_range);
            }
            // Divide last, so that two entrants with the same total come out exactly equal.
            let weighted_total =
                |games: &[Game]| total_of(games, self.score_range) * (weight_of(games) / games.len() as f64);
            means[entrant].mean = pairings().map(weighted_total).sum::<f64>() / total_weight;
        }
        MeanScores(means)
    }

    /// The paired differences, `a`'s score minus `b`'s, for each block in which they met each other or the same rivals.
    /// A pairing counts only in the blocks where it has all `games_in_block` games. The games must be sorted, so call
    /// `weighted_means` after the last `add`.
    pub fn differences(&self, a: usize, b: usize, games_in_block: usize) -> Differences {
        let of = |entrant: usize, other: usize| {
            let first = self.games.partition_point(|game| usize::from(game.entrant) < entrant);
            let end = self.games.partition_point(|game| usize::from(game.entrant) <= entrant);
            let blocks = self.games[first..end].chunk_by(|x, y| (x.rival, x.block) == (y.rival, y.block));
            let mut means = BTreeMap::new();
            for games in blocks.filter(|games| games.len() == games_in_block) {
                let rival = games[0].rival.filter(|&rival| usize::from(rival) != other);
                means.insert((games[0].block, rival), mean_of(games, self.score_range));
            }
            means
        };
        let of_b = of(b, a);
        let mut by_block: BTreeMap<u32, Vec<f64>> = BTreeMap::new();
        for (key @ (block, _), mean) in of(a, b) {
            if let Some(other) = of_b.get(&key) {
                by_block.entry(block).or_default().push(mean - other);
            }
        }
        let mut differences = Differences::default();
        for leads in by_block.values() {
            differences.add(leads.iter().sum::<f64>() / leads.len() as f64);
        }
        differences
    }
}

/// Drops an entrant's walkovers, since any score given for them would let the forfeiting rival choose the winner. The
/// rest of the block goes too, except the entrant's own forfeits, so that the seats stay balanced.
fn without_walkovers(games: &[Game]) -> Vec<Game> {
    let blocks = games.chunk_by(|a, b| (a.rival, a.block) == (b.rival, b.block));
    let is_cut_short = |block: &[Game]| block.iter().any(|game| game.earned.finish == Finish::Walkover);
    let counts = |block: &[Game], game: &Game| !is_cut_short(block) || game.earned.finish == Finish::Forfeited;
    let kept: Vec<Game> =
        blocks.flat_map(|block| block.iter().filter(move |game| counts(block, game))).copied().collect();
    if kept.is_empty() { games.to_vec() } else { kept }
}

fn total_of(games: &[Game], score_range: ScoreRange) -> f64 {
    games.iter().map(|game| i128::from(score_range.score_of(game.earned))).sum::<i128>() as f64
}

fn mean_of(games: &[Game], score_range: ScoreRange) -> f64 {
    total_of(games, score_range) / games.len() as f64
}

impl MeanScore {
    /// Adds the residuals of one pairing, whose weight in the entrant's mean is `share`.
    fn add_pairing(&mut self, games: &[Game], share: f64, score_range: ScoreRange) {
        let mean = mean_of(games, score_range);
        self.by_rival.extend(games[0].rival.map(|rival| (usize::from(rival), mean)));
        let blocks = || games.chunk_by(|a, b| a.block == b.block);
        let count = blocks().count() as f64;
        // Bessel's correction: blocks lie closer to their sample mean than to the true mean.
        let widening = if count > 1.0 { (count / (count - 1.0)).sqrt() } else { 0.0 };
        for block in blocks() {
            let part = share * block.len() as f64 / games.len() as f64;
            *self.residuals.entry(block[0].block).or_default() +=
                widening * part * (mean_of(block, score_range) - mean);
        }
    }
}

impl MeanScores {
    pub fn mean(&self, entrant: usize) -> Estimate {
        Estimate::of_mean(self.0[entrant].mean, self.stderr(entrant), self.blocks(entrant) as f64)
    }

    pub fn stderr(&self, entrant: usize) -> f64 {
        self.0[entrant].residuals.values().map(|residual| residual * residual).sum::<f64>().sqrt()
    }

    /// The number of seeds that the entrant has played on.
    pub fn blocks(&self, entrant: usize) -> usize {
        self.0[entrant].residuals.len()
    }

    /// The entrant's mean score against `rival`, or `None` if they have played no two-sided game.
    pub fn against(&self, entrant: usize, rival: usize) -> Option<f64> {
        self.0[entrant].by_rival.get(&rival).copied()
    }

    /// The mean score of `a` minus that of `b`.
    pub fn lead(&self, a: usize, b: usize) -> Estimate {
        let mut residuals = self.0[a].residuals.clone();
        for (&block, residual) in &self.0[b].residuals {
            *residuals.entry(block).or_default() -= residual;
        }
        let stderr = residuals.values().map(|residual| residual * residual).sum::<f64>().sqrt();
        Estimate::of_mean(self.0[a].mean - self.0[b].mean, stderr, self.blocks(a).min(self.blocks(b)) as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(score: i64) -> GameScore {
        GameScore { score, finish: Finish::Played }
    }

    #[test]
    fn luck_that_cancels_within_a_pair_and_the_choice_of_rival_widen_no_interval() {
        let mut scores = Scores::default();
        for block in 0..10 {
            for (rival, edge) in [(1, 5), (2, 55)] {
                for luck in [100 * block, -100 * block] {
                    scores.add(block as u64, 0, Some(rival), played(edge + luck));
                }
            }
        }
        let means = scores.means(3);
        assert_eq!((means.mean(0).value, means.mean(0).error, means.against(0, 2)), (30.0, 0.0, Some(55.0)));
    }

    #[test]
    fn a_rival_that_fails_hands_nobody_a_jackpot() {
        let mut scores = Scores::default();
        for block in 0..10 {
            scores.add(block, 0, Some(1), played(1));
            scores.add(block, 1, Some(0), played(if block == 0 { 50 } else { 0 }));
            scores.add(block, 0, Some(2), GameScore { score: 0, finish: Finish::Walkover });
            scores.add(block, 2, Some(0), GameScore { score: 0, finish: Finish::Forfeited });
        }
        let means = scores.means(3);
        assert_eq!([0, 1, 2].map(|entrant| means.mean(entrant).value), [1.0, 5.0, 0.0]);
    }

    #[test]
    fn failing_while_ahead_gains_nothing() {
        let mut scores = Scores::default();
        scores.add(0, 0, Some(1), GameScore { score: 50, finish: Finish::Forfeited });
        scores.add(0, 1, Some(0), GameScore { score: -50, finish: Finish::Walkover });
        let means = scores.means(2);
        assert_eq!([0, 1].map(|entrant| means.mean(entrant).value), [-50.0, 50.0]);
        assert_eq!(means.mean(0).error, f64::INFINITY);
    }
}
