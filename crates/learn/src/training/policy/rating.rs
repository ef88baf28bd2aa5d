//! The learning curve of self-play: a rating, from games against an earlier version of the network. It is in Elo, or
//! in a game played for score it is the mean lead.
//!
//! That version is the *anchor*. Once the network beats it clearly, the network becomes the anchor, and later ratings
//! are added to its own. So the curve goes on rising long after the untrained network has stopped winning any game.

use std::f64::consts::LN_10;
use std::sync::Arc;

use plotwright_arena::stats::Moments;
use plotwright_core::{Interests, Properties, Result, Rng};
use plotwright_model::{History, PolicyNetwork};
use plotwright_script::SelfPlay;

use super::PolicyLearner;
use crate::training::progress::CURVE_POINT_GROWTH;
use crate::{Plan, Progress};

/// A point is measured with this share of the games since the last, within the limits below.
const SHARE_OF_THE_GAMES: f64 = 0.06;
const FEWEST_GAMES: u64 = 30;
const MOST_GAMES: u64 = 1_000;
const SHARE_TO_BECOME_ANCHOR: f64 = 0.7;
const ERRORS_TO_BECOME_ANCHOR: f64 = 5.0;
/// Results are counted in this many parts, which any number of rivals divides.
const PARTS: i64 = 840;

pub struct Rating {
    anchor: Arc<PolicyNetwork>,
    anchor_rating: f64,
    anchor_variance: f64,
    games_of_earlier_runs: u64,
    /// The games of this run when the last point was measured.
    games_at_last_point: u64,
}

/// Whether the curve is a rating. In a game without rivals it is the score.
pub fn is_rated(plan: &Plan<'_>) -> bool {
    plan.strategy.rules().properties().objective.interests != Interests::Shared
}

pub fn curve_unit(plan: &Plan<'_>) -> String {
    let Properties { objective, score_name, .. } = plan.strategy.rules().properties();
    match (is_rated(plan), objective.plays_to_win()) {
        (true, true) => "Elo above the untrained network".to_owned(),
        (true, false) => format!("{score_name} ahead of the untrained network"),
        (false, _) => score_name.to_string(),
    }
}

impl Rating {
    pub fn new(network: Arc<PolicyNetwork>, history: &History) -> Self {
        let (anchor_rating, stderr) = history.curve.last().map_or((0.0, 0.0), |point| (point.mean, point.stderr));
        let games_of_earlier_runs = history.games;
        Self {
            anchor: network,
            anchor_rating,
            anchor_variance: stderr * stderr,
            games_of_earlier_runs,
            games_at_last_point: 0,
        }
    }

    pub fn is_due(&self, progress: &Progress) -> bool {
        let since = (progress.games() - self.games_at_last_point) as f64;
        let before = (self.games_of_earlier_runs + self.games_at_last_point) as f64;
        since >= (FEWEST_GAMES as f64 / SHARE_OF_THE_GAMES).max((CURVE_POINT_GROWTH - 1.0) * before)
    }

    /// The network takes each seat in turn, on the same seed, and the anchor takes the others.
    pub fn measure(
        &mut self,
        learner: &PolicyLearner<'_>,
        progress: &Progress,
        player: &mut SelfPlay,
        rng: &mut Rng,
    ) -> Result<()> {
        let since = progress.games() - std::mem::replace(&mut self.games_at_last_point, progress.games());
        let network = learner.latest();
        let (seats, objective) = (network.shape().seats, &learner.plan.strategy.rules().properties().objective);
        let games = ((SHARE_OF_THE_GAMES * since as f64) as u64).clamp(FEWEST_GAMES.min(since), MOST_GAMES);
        let mut results = Moments::default();
        if objective.plays_to_win() {
            // One win and one loss keep the rating finite.
            results.add(0);
            results.add(PARTS);
        }
        for _ in 0..games.div_ceil(seats as u64) {
            let seed = rng.below(u64::MAX);
            for own in 0..seats {
                let is_rival = |&seat: &usize| !objective.teams.are_partners(own, seat);
                let networks =
                    Vec::from_iter((0..seats).map(|seat| if is_rival(&seat) { &*self.anchor } else { &*network }));
                let payoffs = player.play(&networks, learner.limits, seed)?.payoffs;
                let lead_over =
                    |seat| objective.score(&payoffs, own).saturating_sub(objective.score(&payoffs, seat)) as f64;
                let share_of = |lead: f64| f64::from(lead > 0.0) + f64::from(lead == 0.0) / 2.0;
                let against = |seat| if objective.plays_to_win() { share_of(lead_over(seat)) } else { lead_over(seat) };
                let rivals = (0..seats).filter(is_rival);
                results.add(
                    (PARTS as f64 * rivals.clone().map(against).sum::<f64>() / rivals.count().max(1) as f64).round()
                        as i64,
                );
            }
        }
        let (mean, stderr) = (results.mean() / PARTS as f64, results.stderr() / PARTS as f64);
        let (lead, error, is_clear) = if objective.plays_to_win() {
            let elo = 400.0 * libm::log10(mean / (1.0 - mean));
            (elo, 400.0 / LN_10 * stderr / (mean * (1.0 - mean)), mean - stderr > SHARE_TO_BECOME_ANCHOR)
        } else {
            (mean, stderr, mean > ERRORS_TO_BECOME_ANCHOR * stderr)
        };
        let (rating, variance) = (self.anchor_rating + lead, self.anchor_variance + error * error);
        progress.note_point(rating, variance.sqrt());
        if is_clear {
            (self.anchor, self.anchor_rating, self.anchor_variance) = (network, rating, variance);
        }
        Ok(())
    }
}
