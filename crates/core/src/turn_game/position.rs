//! An outside game's state as a position. A move is its index among the legal ones, or among chance's.

use std::sync::Arc;

use super::interface::TurnGame;
use super::tree::{Prepared, StateBatch, StateTree};
use crate::{Actor, Grid, Move, Observation, Observations, Panel, Position, Readout, Rng, Tree};

pub struct StatePosition<G: TurnGame> {
    prepared: Arc<Prepared<G>>,
    state: G::State,
    /// For each seat.
    moves_made: Vec<u64>,
}

impl<G: TurnGame> StatePosition<G> {
    pub fn start(prepared: &Arc<Prepared<G>>, seats: usize, rng: &mut Rng) -> Self {
        let state = prepared.game.start(seats, rng);
        Self { prepared: prepared.clone(), state, moves_made: vec![0; seats] }
    }

    fn with_state(&self, state: G::State) -> Box<dyn Position> {
        Box::new(Self { prepared: self.prepared.clone(), state, moves_made: self.moves_made.clone() })
    }

    fn game(&self) -> &G {
        &self.prepared.game
    }

    fn seat_to_move(&self) -> usize {
        let seat = self.game().seat_to_move(&self.state);
        let seats = self.moves_made.len();
        assert!(seat < seats, "`seat_to_move` of {} gave seat {seat} in a game of {seats}", self.game().name());
        seat
    }
}

impl<G: TurnGame> Position for StatePosition<G> {
    fn actor(&self) -> Actor {
        if !self.game().chances(&self.state).is_empty() {
            return Actor::Chance;
        }
        if self.game().moves(&self.state).is_empty() {
            return Actor::Nobody;
        }
        Actor::Seat(self.seat_to_move())
    }

    fn moves(&self) -> Vec<Move> {
        let count = match self.game().chances(&self.state).len() {
            0 => self.game().moves(&self.state).len(),
            outcomes => outcomes,
        };
        (0..count as u32).map(Move).collect()
    }

    fn odds(&self) -> Vec<f64> {
        self.game().chances(&self.state).into_iter().map(|(probability, _)| probability).collect()
    }

    fn play(&mut self, mv: Move) {
        let index = mv.0 as usize;
        let mut outcomes = self.game().chances(&self.state);
        if !outcomes.is_empty() {
            self.state = outcomes.swap_remove(index).1;
            return;
        }
        let seat = self.seat_to_move();
        self.moves_made[seat] += 1;
        let moves = self.game().moves(&self.state);
        assert!(index < moves.len(), "a `view` of {} has more moves than its state", self.game().name());
        self.state = self.game().play(&self.state, &moves[index]);
    }

    /// The same draw as the default's, asking the game once and not three times.
    fn sample(&mut self, rng: &mut Rng) {
        let mut outcomes = self.game().chances(&self.state);
        let drawn = rng.weighted(outcomes.iter().map(|&(probability, _)| probability));
        self.state = outcomes.swap_remove(drawn).1;
    }

    fn payoff(&self, seat: usize) -> i64 {
        self.game().payoff(&self.state, seat)
    }

    fn view(&self, seat: usize) -> Option<Box<dyn Position>> {
        Some(self.with_state(self.game().view(&self.state, seat)))
    }

    fn fork(&self) -> Box<dyn Position> {
        self.with_state(self.state.clone())
    }

    fn tree(&self, seat: usize, _spare: Option<Box<dyn Tree>>) -> Box<dyn Tree> {
        let has_rivals = self.moves_made.len() > 1;
        Box::new(StateTree::new(self.prepared.clone(), self.state.clone(), seat, has_rivals))
    }

    fn moves_made(&self, seat: usize) -> u64 {
        self.moves_made[seat]
    }

    fn seats(&self) -> usize {
        self.moves_made.len()
    }

    fn observations(&self, seat: usize) -> Observations {
        let board = StateBatch::still(self.prepared.clone(), &self.state, seat);
        let mut observations = vec![
            ("board".into(), Observation::Board(Arc::new(board))),
            ("score".into(), Observation::Int(self.payoff(seat))),
        ];
        if *self.game().seats().end() > 1 {
            observations.push(("seat".into(), Observation::Int(seat as i64)));
        }
        observations
    }

    fn move_name(&self, mv: Move) -> String {
        self.game().moves(&self.state).get(mv.0 as usize).map(ToString::to_string).unwrap_or_default()
    }

    fn draw(&self, seat: usize) -> Panel {
        let readouts = vec![Readout::new("score", self.payoff(seat)), Readout::new("moves", self.moves_made[seat])];
        Panel { grid: Grid::of_text(&self.state.to_string()), readouts }
    }
}
