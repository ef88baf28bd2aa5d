//! The learning curve of self-play: an Elo rating, from games against an earlier version of the network.
//!
//! That version is the *anchor*. Once the network beats it clearly, the network becomes the anchor, and later ratings are
//! added to its own. So the curve goes on rising long after the untrained network has stopped winning any game.

use std::f64::consts::LN_10;
use std::sync::Arc;

use plotwright_arena::stats::Moments;
use plotwright_core::{Interests, Result, Rng};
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
/// Shares of the points are counted in this many parts, which any number of rivals divides.
const PARTS: i64 = 840;

pub struct Rating {
    anchor: Arc<PolicyNetwork>,
    anchor_elo: f64,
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
    if is_rated(plan) { "Elo above the untrained network" } else { &plan.strategy.rules().properties().score_name }
        .to_owned()
}

impl Rating {
    pub fn new(network: Arc<PolicyNetwork>, history: &History) -> Self {
        let (anchor_elo, stderr) = history.curve.last().map_or((0.0, 0.0), |point| (point.mean, point.stderr));
        let games_of_earlier_runs = history.games;
        Self {
            anchor: network,
            anchor_elo,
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
        // One win and one loss keep the rating finite.
        let mut shares = Moments::default();
        shares.add(0);
        shares.add(PARTS);
        for _ in 0..games.div_ceil(seats as u64) {
            let seed = rng.below(u64::MAX);
            for own in 0..seats {
                let is_rival = |&seat: &usize| !objective.teams.are_partners(own, seat);
                let networks =
                    Vec::from_iter((0..seats).map(|seat| if is_rival(&seat) { &*self.anchor } else { &*network }));
                let payoffs = player.play(&networks, learner.limits, seed)?.payoffs;
                let half_points =
                    |seat| objective.score(&payoffs, own).cmp(&objective.score(&payoffs, seat)) as i64 + 1;
                let rivals = (0..seats).filter(is_rival);
                shares.add(PARTS * rivals.clone().map(half_points).sum::<i64>() / (2 * rivals.count().max(1) as i64));
            }
        }
        let (share, stderr) = (shares.mean() / PARTS as f64, shares.stderr() / PARTS as f64);
        let elo = self.anchor_elo + 400.0 * libm::log10(share / (1.0 - share));
        let variance = self.anchor_variance + (400.0 / LN_10 * stderr / (share * (1.0 - share))).powi(2);
        progress.note_point(elo, variance.sqrt());
        if share - stderr > SHARE_TO_BECOME_ANCHOR {
            (self.anchor, self.anchor_elo, self.anchor_variance) = (network, elo, variance);
        }
        Ok(())
    }
}
