//! Adapts a `TurnGame`'s state to `Position`. A move is its index among the legal moves, or among chance's outcomes.

use std::sync::Arc;

use super::interface::TurnGame;
use super::tree::{Prepared, StateBatch, StateTree};
use super::validation::{Findings, in_state};
use crate::{
    Action, Actor, Error, ErrorKind, Grid, Move, Observation, Panel, Position, Readout, Result, Rng, Tree, TurnFields,
    TurnValue, mix,
};

pub struct StatePosition<G: TurnGame> {
    prepared: Arc<Prepared<G>>,
    move_names: Arc<[String]>,
    state: G::State,
    /// The number of moves that each seat has made.
    moves_made: Vec<u64>,
}

impl<G: TurnGame> StatePosition<G> {
    pub fn start(prepared: &Arc<Prepared<G>>, findings: &Findings, seats: usize, rng: &mut Rng) -> Self {
        let state = prepared.game.start(seats, rng);
        Self { prepared: prepared.clone(), move_names: findings.move_names.clone(), state, moves_made: vec![0; seats] }
    }

    fn with_state(&self, state: G::State) -> Box<dyn Position> {
        Box::new(Self {
            prepared: self.prepared.clone(),
            move_names: self.move_names.clone(),
            state,
            moves_made: self.moves_made.clone(),
        })
    }

    fn game(&self) -> &G {
        &self.prepared.game
    }

    /// Fails if the game names a seat that it does not have.
    fn check_seat(&self) -> Result<()> {
        match self.actor() {
            Actor::Seat(seat) if seat >= self.seats() => {
                Err(self.mistake(&format!("`seat_to_move` gave seat {seat} in a game of {}", self.seats())))
            }
            _ => Ok(()),
        }
    }

    fn mistake(&self, cause: &str) -> Error {
        in_state(Error::new(ErrorKind::Game, format!("{}: {cause}", self.game().name())), &self.state)
    }
}

impl<G: TurnGame> Position for StatePosition<G> {
    fn actor(&self) -> Actor {
        self.prepared.actor(&self.state)
    }

    fn moves(&self) -> Vec<Move> {
        let count = match self.game().chances(&self.state).len() {
            0 => self.game().moves(&self.state).len(),
            outcomes => outcomes,
        };
        (0..count as u32).map(Move).collect()
    }

    fn odds(&self) -> Result<Vec<f64>> {
        Ok(self.game().chances(&self.state).into_iter().map(|(probability, _)| probability).collect())
    }

    fn play(&mut self, mv: Move) -> Result<()> {
        let index = mv.0 as usize;
        let mut outcomes = self.game().chances(&self.state);
        if outcomes.is_empty() {
            let moves = self.game().moves(&self.state);
            let mv = moves.get(index).ok_or_else(|| self.mistake("a `view` has more moves than its state"))?;
            let seat = self.game().seat_to_move(&self.state);
            self.state = self.game().play(&self.state, mv);
            self.moves_made[seat] += 1;
        } else {
            self.state = outcomes.swap_remove(index).1;
        }
        self.check_seat()
    }

    /// A move that is missing from the game's `move_names` is numbered by a hash of its name, far above the others.
    fn action(&self, mv: Move) -> Action {
        let Actor::Seat(_) = self.actor() else { return Action(mv.0.into()) };
        let name = self.move_name(mv).unwrap_or_default();
        let listed = self.move_names.iter().position(|listed| *listed == name);
        let unlisted = || (name.bytes().fold(0, |hash, byte| mix(hash, byte.into())) >> 2 | 1 << 61) as i64;
        Action(listed.map_or_else(unlisted, |number| number as i64))
    }

    /// The game's board primitives, measured on the seat's view.
    fn observe(&self, seat: usize) -> Result<Observation> {
        let mut observation = Observation::default();
        self.prepared.observe(&self.state, seat).for_each(|(name, value)| observation.add(name, &[], [value]));
        Ok(observation)
    }

    /// Draws the same outcome as the default method, but calls `chances` once instead of three times.
    fn sample(&mut self, rng: &mut Rng) -> Result<()> {
        self.state = rng.outcome(self.game().chances(&self.state));
        self.check_seat()
    }

    fn payoff(&self, seat: usize) -> i64 {
        self.game().payoff(&self.state, seat)
    }

    fn view(&self, seat: usize) -> Result<Option<Box<dyn Position>>> {
        Ok(Some(self.with_state(self.game().view(&self.state, seat))))
    }

    fn fork(&self) -> Box<dyn Position> {
        self.with_state(self.state.clone())
    }

    fn tree(&self, seat: usize, _spare: Option<Box<dyn Tree>>) -> Result<Box<dyn Tree>> {
        let has_rivals = self.moves_made.len() > 1;
        Ok(Box::new(StateTree::new(self.prepared.clone(), self.state.clone(), seat, has_rivals)))
    }

    fn moves_made(&self, seat: usize) -> u64 {
        self.moves_made[seat]
    }

    fn seats(&self) -> usize {
        self.moves_made.len()
    }

    fn turn_fields(&self, seat: usize) -> Result<TurnFields> {
        let board = StateBatch::still(self.prepared.clone(), &self.state, seat);
        let mut turn_fields = vec![
            ("board".into(), TurnValue::Board(Arc::new(board))),
            ("score".into(), TurnValue::Int(self.payoff(seat))),
        ];
        if *self.game().seats().end() > 1 {
            turn_fields.push(("seat".into(), TurnValue::Int(seat as i64)));
        }
        Ok(turn_fields)
    }

    /// A `TurnGame` does not name the outcomes of chance, so they go by their place in its `chances`.
    fn move_name(&self, mv: Move) -> Result<String> {
        if !self.game().chances(&self.state).is_empty() {
            return Ok(format!("outcome {}", mv.0));
        }
        Ok(self.game().moves(&self.state).get(mv.0 as usize).map(ToString::to_string).unwrap_or_default())
    }

    fn draw(&self, seat: usize) -> Result<Panel> {
        let readouts = vec![Readout::new("score", self.payoff(seat)), Readout::new("moves", self.moves_made[seat])];
        Ok(Panel::new(Grid::of_text(&self.state.to_string()), readouts))
    }
}
