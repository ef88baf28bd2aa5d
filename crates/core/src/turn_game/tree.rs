//! Implements `Tree` and `MoveBatch` for a `TurnGame`, measuring one state at a time.

use std::sync::Arc;

use super::interface::TurnGame;
use super::primitives::{Measure, Number, PrimitiveTable};
use crate::rng::hash_of;
use crate::{
    Actor, Chance, Grid, Horizon, Moment, Move, MoveBatch, NodeId, Result, Rng, SpareBatch, Successor, Tree, TurnBoard,
    chance_is_due, no_moves_of,
};

/// Chance may act many times in a row, as when a six is rolled again. Less likely sequences than this are ignored.
const LEAST_LIKELY_RUN: f64 = 1e-6;
/// Sampling gives up after this many chance events in a row.
const LONGEST_SAMPLED_RUN: usize = 10_000;

/// A game with its table of primitives, which is built only once.
pub struct Prepared<G: TurnGame> {
    pub game: G,
    pub primitives: PrimitiveTable<G::State, G::Move>,
}

impl<G: TurnGame> Prepared<G> {
    pub fn actor(&self, state: &G::State) -> Actor {
        if !self.game.chances(state).is_empty() {
            return Actor::Chance;
        }
        if self.game.moves(state).is_empty() {
            return Actor::Nobody;
        }
        Actor::Seat(self.game.seat_to_move(state))
    }

    /// The name and the value of each board primitive, measured on the seat's view.
    pub fn observe(&self, state: &G::State, seat: usize) -> impl Iterator<Item = (&str, f32)> {
        let view = self.game.view(state, seat);
        self.primitives.entries.iter().filter_map(move |entry| match &entry.measure {
            Measure::Board(read) => Some((&*entry.primitive.name, read(&view, seat).to_float() as f32)),
            Measure::Step(_) => None,
        })
    }
}

pub struct StateTree<G: TurnGame> {
    nodes: Vec<G::State>,
    batch: StateBatch<G>,
    has_rivals: bool,
}

/// A batch of a `TurnGame`'s moves. Each `Move` is an index among the legal moves.
pub struct StateBatch<G: TurnGame> {
    prepared: Arc<Prepared<G>>,
    /// The seat that board primitives are measured for.
    seat: usize,
    moves: Vec<Move>,
    lanes: Vec<Lane<G::State, G::Move>>,
}

#[derive(Clone)]
struct Lane<S, M> {
    before: S,
    /// The move, or `None` if the lane holds just a state.
    mv: Option<M>,
    after: S,
}

impl<G: TurnGame> StateTree<G> {
    pub fn new(prepared: Arc<Prepared<G>>, root: G::State, seat: usize, has_rivals: bool) -> Self {
        let batch = StateBatch { prepared, seat, moves: Vec::new(), lanes: Vec::new() };
        Self { nodes: vec![root], batch, has_rivals }
    }
}

impl<G: TurnGame> StateBatch<G> {
    /// Makes a batch that holds just one state, for reading its board primitives.
    pub fn still(prepared: Arc<Prepared<G>>, state: &G::State, seat: usize) -> Self {
        let lane = Lane { before: state.clone(), mv: None, after: state.clone() };
        Self { prepared, seat, moves: vec![Move::default()], lanes: vec![lane] }
    }

    fn measure(&self, primitive: usize, moment: Moment, lane: usize) -> Number {
        let lane = &self.lanes[lane];
        let board = if moment == Moment::Before { &lane.before } else { &lane.after };
        match (&self.prepared.primitives.entries[primitive].measure, &lane.mv) {
            (Measure::Board(read), _) => read(board, self.seat),
            (Measure::Step(read), Some(mv)) => read(&lane.before, mv, board),
            (Measure::Step(_), None) => Number::Whole(0),
        }
    }

    fn clear(&mut self) {
        self.moves.clear();
        self.lanes.clear();
    }

    fn add_moves(&mut self, state: &G::State) {
        let game = &self.prepared.game;
        for (index, mv) in game.moves(state).into_iter().enumerate() {
            let after = game.play(state, &mv);
            self.moves.push(Move(index as u32));
            self.lanes.push(Lane { before: state.clone(), mv: Some(mv), after });
        }
    }

    fn sampled(&self, mut state: G::State, rng: &mut Rng) -> G::State {
        for _ in 0..LONGEST_SAMPLED_RUN {
            let outcomes = self.prepared.game.chances(&state);
            if outcomes.is_empty() {
                break;
            }
            state = rng.outcome(outcomes);
        }
        state
    }

    /// Adds the replies to every chance outcome of `state`, which is itself reached with `probability`.
    fn add_replies(&mut self, state: &G::State, probability: f64, chances: &mut Vec<Chance>) {
        let outcomes = self.prepared.game.chances(state);
        if outcomes.is_empty() {
            self.add_moves(state);
            chances.push(Chance { probability, end: self.moves.len() });
        } else if probability >= LEAST_LIKELY_RUN {
            for (share, outcome) in outcomes {
                self.add_replies(&outcome, probability * share, chances);
            }
        }
    }
}

impl<G: TurnGame> Tree for StateTree<G> {
    fn horizon(&self) -> Horizon {
        Horizon { certain: 1, furthest: if self.has_rivals { 1 } else { u32::MAX }, before_dealing: None }
    }

    fn expand(&mut self, node: NodeId) -> Result<&dyn MoveBatch> {
        self.batch.clear();
        self.batch.add_moves(&self.nodes[node]);
        Ok(&self.batch)
    }

    fn expand_chances(&mut self, node: NodeId, chances: &mut Vec<Chance>) -> Result<&dyn MoveBatch> {
        self.batch.clear();
        self.batch.add_replies(&self.nodes[node], 1.0, chances);
        Ok(&self.batch)
    }

    fn child(&mut self, node: NodeId, mv: Move) -> Result<NodeId> {
        let game = &self.batch.prepared.game;
        let state = &self.nodes[node];
        let after = game.play(state, &game.moves(state)[mv.0 as usize]);
        self.nodes.push(after);
        Ok(self.nodes.len() - 1)
    }

    fn keep_batch(&mut self) -> NodeId {
        let first = self.nodes.len();
        self.nodes.extend(self.batch.lanes.iter().map(|lane| lane.after.clone()));
        first
    }

    fn key(&self, node: NodeId) -> u64 {
        hash_of(&self.nodes[node])
    }

    fn truncate(&mut self, node: NodeId) {
        self.nodes.truncate(node);
    }
}

impl<G: TurnGame> MoveBatch for StateBatch<G> {
    fn moves(&self) -> &[Move] {
        &self.moves
    }

    fn lost(&self) -> &[usize] {
        &[]
    }

    fn is_board_only(&self) -> bool {
        self.lanes.first().is_some_and(|lane| lane.mv.is_none())
    }

    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]) -> Result<()> {
        for (lane, value) in out[..self.lanes.len()].iter_mut().enumerate() {
            *value = self.measure(primitive, moment, lane).to_float();
        }
        Ok(())
    }

    fn exact(&self, primitive: usize, moment: Moment, lane: usize, _column: usize) -> Result<Option<i64>> {
        match self.measure(primitive, moment, lane) {
            Number::Whole(whole) => Ok(Some(whole)),
            Number::Float(_) => Ok(None),
        }
    }

    fn successors(&self, moment: Moment, lane: usize, how: Successor<'_>, into: &mut SpareBatch) -> Result<()> {
        let Lane { before, after, .. } = &self.lanes[lane];
        let state = if moment == Moment::Before { before } else { after };
        let prepared = self.prepared.clone();
        let next = match how {
            Successor::Sample(rng) => Self::still(prepared, &self.sampled(state.clone(), rng), self.seat),
            Successor::MovesAfterSample(rng) => {
                let sampled = Self::still(prepared, &self.sampled(state.clone(), rng), self.seat);
                return sampled.successors(Moment::After, 0, Successor::Moves, into);
            }
            Successor::MovesOf(_) => return Err(no_moves_of(prepared.game.name())),
            Successor::Moves if !prepared.game.chances(state).is_empty() => {
                return Err(chance_is_due("chance acts first"));
            }
            Successor::Moves => {
                let mut batch = Self { prepared, seat: self.seat, moves: Vec::new(), lanes: Vec::new() };
                batch.add_moves(state);
                batch
            }
        };
        *into = Some(Box::new(next));
        Ok(())
    }

    /// This leaves out any heap memory that the states own, which generic code cannot measure.
    fn bytes(&self) -> usize {
        512 + size_of_val(&self.lanes[..])
    }

    fn share(&self) -> Arc<dyn MoveBatch> {
        let prepared = self.prepared.clone();
        Arc::new(Self { prepared, seat: self.seat, moves: self.moves.clone(), lanes: self.lanes.clone() })
    }

    fn label(&self, lane: usize) -> Result<String> {
        Ok(self.lanes[lane].mv.as_ref().map(ToString::to_string).unwrap_or_default())
    }

    fn grid(&self, lane: usize) -> Result<Grid> {
        Ok(Grid::of_text(&self.lanes[lane].after.to_string()))
    }

    fn turn(&self) -> Option<&dyn TurnBoard> {
        Some(self)
    }
}

impl<G: TurnGame> TurnBoard for StateBatch<G> {
    fn seat(&self) -> usize {
        self.seat
    }

    fn actor(&self) -> Result<Actor> {
        Ok(self.prepared.actor(&self.lanes[0].after))
    }

    fn payoff(&self, seat: usize) -> Result<i64> {
        Ok(self.prepared.game.payoff(&self.lanes[0].after, seat))
    }

    fn observe(&self, out: &mut Vec<f32>) {
        out.extend(self.prepared.observe(&self.lanes[0].after, self.seat).map(|(_, value)| value));
    }

    fn measured_for(&self, seat: usize, into: &mut SpareBatch) -> Result<()> {
        *into = Some(Box::new(Self::still(self.prepared.clone(), &self.lanes[0].after, seat)));
        Ok(())
    }
}
