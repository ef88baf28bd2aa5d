//! One training thread, which plays several games at once, greedily by the tables' values.

use std::ops::Range;

use plotwright_core::cancel::CancelToken;
use plotwright_core::{BatchedGames, Error, LearningGoal, Moment, MoveBatch, Result, Rng};
use plotwright_model::{LargeTiles, Places, TableShape, TupleIndexer};
use plotwright_script::ModelFeed;

use super::entries::Entries;
use super::rehearsal::{REHEARSALS_PER_TILE, RehearsalStart, rehearsed_ranks};
use super::stages::{Carousel, OpenStages};
use super::trajectory::Trajectory;
use crate::{Plan, Progress};

/// With more games than this, their table entries would evict each other from the CPU cache.
const GAMES_AT_ONCE: usize = 4;
/// The endgame is the hardest part and the least often seen. So a lost game is restarted from three quarters of the way
/// through its latest attempt, until an attempt lasts fewer moves than this.
const MIN_MOVES_TO_RESTART: u64 = 100;
const ROUNDS_BETWEEN_REPORTS: u32 = 64;
const CALIBRATION_MOVES: u32 = 2000;

pub struct Worker<'a> {
    lookups: &'a TupleIndexer,
    boards: Box<dyn BatchedGames>,
    games: Vec<Game>,
    max_moves: u64,
    large: LargeTiles,
    carousel: Carousel,
    rehearsed_ranks: Range<u8>,
    /// The moves made in stages that are not open, since they were last reported.
    moves_beyond: u64,
    rng: Rng,
    /// Computes the rewards. If it is `None`, every move has a reward of 1.
    feed: Option<ModelFeed>,
    // Buffers for the current batch of moves. `ends` holds the end of each game's lanes.
    ends: Vec<usize>,
    places: Places,
    rewards: Vec<f64>,
    values: Vec<f64>,
}

#[derive(Default)]
struct Game {
    trajectory: Trajectory,
    moves: u64,
    /// The move at which the game was last restarted, or 0 on its first attempt.
    first_move: u64,
    /// The lane of the chosen move, or `None` if there is no legal move.
    choice: Option<usize>,
    is_lost: bool,
    /// Whether the game has made the tile that it rehearses, or one that is downgraded. What follows is learned from
    /// other games.
    is_complete: bool,
    /// For each stage after the first that the game has reached, the move at which it did.
    stage_starts: Vec<u64>,
    /// Kept up only while there are ranks to rehearse.
    highest_rank: u8,
    /// In a rehearsal, the rank that it is played for.
    rehearses: Option<u8>,
}

fn read_rewards(feed: &mut Option<ModelFeed>, batch: &dyn MoveBatch, rewards: &mut Vec<f64>) -> Result<()> {
    match feed {
        Some(feed) => feed.rewards(batch, rewards)?,
        None => rewards.resize(batch.moves().len(), 1.0),
    }
    Ok(())
}

/// Prefetches the entries for each game's moves, and hides the memory latency by updating earlier boards meanwhile.
fn learn_while_fetching(games: &mut [Game], ends: &[usize], places: &Places, entries: Entries<'_>) {
    let mut start = 0;
    for (game, &end) in ends.iter().enumerate() {
        games[(game + 1) % games.len()].trajectory.prefetch(entries);
        for lane in start..end {
            for place in places.of_lane(lane) {
                entries.values.prefetch(place as usize);
            }
        }
        games[game].trajectory.learn(entries);
        start = end;
    }
}

impl<'a> Worker<'a> {
    pub fn new(plan: &Plan<'_>, shape: &TableShape, lookups: &'a TupleIndexer, rng: Rng) -> Result<Self> {
        let boards = plan.strategy.rules().set.side_by_side(shape.ranks);
        let downgrade = plan.strategy.declarations().model.as_ref().and_then(|model| model.downgrade);
        Ok(Self {
            lookups,
            boards: boards.ok_or_else(|| Error::input("this game cannot train tables"))?,
            games: Vec::new(),
            max_moves: plan.max_moves.unwrap_or(plotwright_core::limits::DEFAULT_MOVES),
            large: LargeTiles { downgrade, last_stage: 0 },
            carousel: Carousel::new(shape.stages.len() + 1),
            rehearsed_ranks: rehearsed_ranks(shape, downgrade),
            moves_beyond: 0,
            rng,
            feed: (plan.goal == LearningGoal::Reward).then(|| ModelFeed::new(plan.strategy)),
            ends: Vec::new(),
            places: Places::default(),
            rewards: Vec::new(),
            values: Vec::new(),
        })
    }

    pub fn mean_reward_at_random(mut self) -> Result<f64> {
        let mut total = 0.0;
        self.boards.add(&mut self.rng);
        for _ in 0..CALIBRATION_MOVES {
            let batch = self.boards.expand(&mut self.ends);
            read_rewards(&mut self.feed, batch, &mut self.rewards)?;
            let lane = self.rng.below(self.rewards.len() as u64) as usize;
            total += self.rewards.get(lane).unwrap_or(&0.0);
            if self.rewards.is_empty() || batch.lost().contains(&lane) || !self.boards.play(0, lane, &mut self.rng) {
                self.boards.remove(0);
                self.boards.add(&mut self.rng);
            }
        }
        Ok(total / f64::from(CALIBRATION_MOVES))
    }

    pub fn learn(
        mut self,
        entries: Entries<'_>,
        open: &OpenStages,
        progress: &Progress,
        halt: &CancelToken,
    ) -> Result<()> {
        loop {
            self.large.last_stage = open.last();
            let mut moves = 0;
            for _ in 0..ROUNDS_BETWEEN_REPORTS {
                while self.games.len() < GAMES_AT_ONCE && progress.begin_game().is_some() {
                    self.boards.add(&mut self.rng);
                    self.games.push(Game::default());
                }
                self.choose_moves(entries)?;
                moves += self.play_moves(progress);
            }
            progress.count_moves(moves);
            if self.moves_beyond > 0 {
                open.count_moves_beyond(std::mem::take(&mut self.moves_beyond), entries.values);
            }
            if progress.should_stop(halt) || (self.games.is_empty() && moves == 0) {
                return Ok(());
            }
        }
    }

    fn choose_moves(&mut self, entries: Entries<'_>) -> Result<()> {
        let batch = self.boards.expand(&mut self.ends);
        self.lookups.locate(batch, Moment::After, self.large, &mut self.places);
        read_rewards(&mut self.feed, batch, &mut self.rewards)?;
        self.values.resize(batch.stride(), 0.0);
        learn_while_fetching(&mut self.games, &self.ends, &self.places, entries);
        self.places.add_up(|place| entries.values.get(place), &mut self.values);
        for &lane in batch.lost() {
            self.values[lane] = 0.0;
        }

        let action_value = |lane: usize| self.rewards[lane] + self.values[lane];
        let mut start = 0;
        for (game, &end) in self.games.iter_mut().zip(&self.ends) {
            game.choice =
                (start..end).reduce(|best, lane| if action_value(lane) > action_value(best) { lane } else { best });
            game.is_lost = game.choice.is_none_or(|lane| batch.lost().contains(&lane));
            let reward = game.choice.map_or(0.0, |lane| self.rewards[lane] as f32);
            let is_rehearsed = game.rehearses.is_some_and(|rank| game.highest_rank >= rank);
            game.is_complete = game.choice.is_some_and(|lane| is_rehearsed || self.places.standing(lane).is_downgraded);
            match game.choice {
                Some(lane) if game.is_complete => game.trajectory.end(action_value(lane) as f32, entries),
                Some(lane) if !game.is_lost => {
                    game.trajectory.add(reward, self.values[lane] as f32, self.places.of_lane(lane));
                }
                _ => game.trajectory.end(reward, entries),
            }
            start = end;
        }
        Ok(())
    }

    /// Plays each game's chosen move, restarts or removes games that end, and returns the number of moves made.
    fn play_moves(&mut self, progress: &Progress) -> u64 {
        let mut made = 0;
        // Iterate backwards, because `swap_remove` moves the last game into the place of one that ends.
        for index in (0..self.games.len()).rev() {
            let choice = self.games[index].choice;
            made += u64::from(choice.is_some());
            let can_continue = choice.is_some_and(|lane| self.play_move(index, lane));
            let game = &self.games[index];
            if !can_continue || game.is_lost || game.is_complete || game.moves >= self.max_moves {
                self.end_attempt(index, progress);
            }
        }
        made
    }

    #[inline]
    fn play_move(&mut self, index: usize, lane: usize) -> bool {
        let can_continue = self.boards.play(index, lane, &mut self.rng);
        let game = &mut self.games[index];
        game.moves += 1;
        let stage = usize::from(self.places.standing(lane).stage);
        self.moves_beyond += u64::from(stage > self.large.last_stage);
        if game.rehearses.is_none() {
            self.carousel.count_move(stage);
            if stage > game.stage_starts.len() {
                game.stage_starts.resize(stage, game.moves);
            }
        }
        if !self.rehearsed_ranks.is_empty() {
            let rank = self.boards.highest_rank(index);
            let is_new = rank > std::mem::replace(&mut game.highest_rank, rank);
            if is_new && game.rehearses.is_none() && self.rehearsed_ranks.contains(&rank) {
                self.add_rehearsals(index, rank + 1);
            }
        }
        can_continue
    }

    #[cold]
    fn add_rehearsals(&mut self, index: usize, rank: u8) {
        for _ in 0..REHEARSALS_PER_TILE {
            let start = RehearsalStart::draw(self.games[index].moves, &mut self.rng);
            self.boards.add_doubled(index, start.moves as usize, start.first_doubled);
            self.games.push(Game { rehearses: Some(rank), ..Game::default() });
        }
    }

    fn end_attempt(&mut self, index: usize, progress: &Progress) {
        let game = &mut self.games[index];
        let is_rehearsal = game.rehearses.is_some();
        if game.first_move == 0 && !is_rehearsal {
            progress.note_score(self.boards.score(index));
        }
        let restart = if game.is_lost && game.moves - game.first_move >= MIN_MOVES_TO_RESTART {
            Some(game.moves - (game.moves - game.first_move) / 4)
        } else {
            let stage = self.carousel.next(game.stage_starts.len().min(self.large.last_stage));
            stage.map(|stage| game.stage_starts[stage - 1]).filter(|&start| start > 0 && start < game.moves)
        };
        if let Some(moves) = restart {
            (game.moves, game.first_move) = (moves, moves);
            game.stage_starts.retain(|&start| start <= moves);
            self.boards.rewind(index, moves as usize);
            game.highest_rank = self.boards.highest_rank(index);
        } else {
            self.games.swap_remove(index);
            self.boards.remove(index);
            if !is_rehearsal {
                progress.count_game();
            }
        }
    }
}
