//! Make and unmake for searches: a stack of flat states, which allocates only when it reaches a new depth.

use std::sync::Arc;

use plotwright_compiler::TURN_HEADER;
use plotwright_core::{Action, Actor, Line, Move, MoveBatch, Result, Rng, Weighted, cancel, mix};

use super::batch::Batch;
use super::determinize::InformationSet;
use super::game::Game;
use super::variation::{Root, Variation};
use crate::game::program::{GameProgram, WeightedSum};

pub struct StateStack {
    game: Arc<Game>,
    /// The batch that `board` and `steps` return. Its variation holds the moves on this stack.
    batch: Batch,
    /// The state of each frame, followed by spare ones.
    states: Vec<Vec<u64>>,
    /// The legal moves of each frame, with a gap of `TURN_HEADER` before them, followed by spare capacity.
    legal: Vec<i64>,
    /// The frames below `top`, starting with the root's.
    earlier: Vec<Frame>,
    top: Frame,
    sum: WeightedSum,
    // Scratch buffers.
    spare_states: [Vec<u64>; 2],
    spare_moves: Vec<i64>,
    odds: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Frame {
    actor: Actor,
    /// The frame's offset into `legal`.
    first_move: usize,
    move_count: usize,
}

impl Frame {
    #[inline]
    fn moves(self, legal: &[i64]) -> &[i64] {
        &legal[self.first_move..][..self.move_count]
    }
}

impl StateStack {
    /// The stack is empty until `restart` or `start_at_root` is called.
    pub fn new(root: &Arc<Root>) -> Self {
        Self {
            game: root.game.clone(),
            batch: Batch::new(root.clone()),
            states: vec![Vec::new()],
            legal: Vec::new(),
            earlier: Vec::new(),
            top: Frame { actor: root.actor, first_move: 0, move_count: 0 },
            sum: WeightedSum::default(),
            spare_states: Default::default(),
            spare_moves: Vec::new(),
            odds: Vec::new(),
        }
    }

    /// Reuses this stack's memory for another root. Call `restart` afterwards.
    pub fn move_to(&mut self, root: &Arc<Root>) {
        if !Arc::ptr_eq(&self.game, &root.game) {
            self.sum = WeightedSum::default();
        }
        self.game.clone_from(&root.game);
        self.batch.variation.move_to(root);
    }

    /// Resets the stack to the root without determinizing again. Perft uses this to start from a full state.
    pub fn start_at_root(&mut self) {
        let variation = &self.batch.variation;
        self.earlier.clear();
        let Root { actor, moves, .. } = &*variation.root;
        self.top = Frame { actor: *actor, first_move: TURN_HEADER, move_count: moves.len() };
        self.legal.resize(self.legal.len().max(TURN_HEADER + moves.len()), 0);
        self.legal[TURN_HEADER..][..moves.len()].copy_from_slice(moves);
        self.states[0].clone_from(&self.batch.variation.first);
    }

    /// Counts the move sequences of exactly `depth` moves, a joint move counting once.
    pub fn perft(&mut self, depth: u32) -> Result<u64> {
        if depth == 0 || (depth == 1 && self.game.program.header == 0) {
            return Ok(if depth == 0 { 1 } else { self.move_count() as u64 });
        }
        cancel::check()?;
        let mut leaves = 0;
        for index in 0..self.move_count() {
            self.push_move(index)?;
            leaves += self.perft(depth - u32::from(!self.game.program.is_within_joint_move(self.state())))?;
            self.take_back();
        }
        Ok(leaves)
    }

    #[inline]
    fn state(&self) -> &[u64] {
        &self.states[self.earlier.len()]
    }

    /// Pushes a frame for the legal move at `index`, and returns that move. The caller must write the new state.
    #[inline(always)]
    fn add_frame(&mut self, index: usize) -> i64 {
        let mv = self.legal[self.top.first_move + index];
        self.earlier.push(self.top);
        let first_move = self.top.first_move + self.top.move_count + TURN_HEADER;
        self.top = Frame { actor: Actor::Nobody, first_move, move_count: 0 };
        self.batch.variation.moves.push(mv);
        if self.states.len() == self.earlier.len() {
            self.states.push(Vec::new());
        }
        mv
    }

    #[inline(always)]
    fn push_move(&mut self, index: usize) -> Result<()> {
        let mv = self.add_frame(index);
        let Self { game, states, legal, earlier, top, .. } = self;
        if game.program.declarations.repetitions.is_none()
            && let [state, next, ..] = &mut states[earlier.len() - 1..]
            && let Some(turn) = legal.get_mut(top.first_move - TURN_HEADER..)
            && let Some(turn) = game.program.fused_step(state, mv, next, turn)
        {
            (top.actor, top.move_count) = turn;
            return Ok(());
        }
        self.fill_frame(mv)
    }

    /// Does all that the quick way in `push_move` leaves out.
    #[inline(never)]
    fn fill_frame(&mut self, mv: i64) -> Result<()> {
        let Self { game, batch: Batch { variation, .. }, states, legal, earlier, top, .. } = self;
        let [state, next, ..] = &mut states[earlier.len() - 1..] else { return Ok(()) };
        let played = game.program.step(state, mv, next, legal, top.first_move - TURN_HEADER);
        let turn = played.and_then(|turn| unless_repeated(variation, next, turn));
        (top.actor, top.move_count) = turn.map_err(|error| variation.fail(error))?;
        Ok(())
    }

    /// Plays a move on the view itself. A view cannot show who moves next or who has won, so the variation ends there.
    #[inline(never)]
    fn play_blind(&mut self, index: usize) {
        let mv = self.add_frame(index);
        self.top.actor = Actor::Chance;
        self.top.first_move -= TURN_HEADER;
        self.batch.variation.root.play_on_view(mv, &mut self.states[self.earlier.len()]);
    }

    fn rollout(&mut self, rng: &mut Rng, most: u64) -> Result<u64> {
        if self.game.program.steps_in_place() {
            let (top, length_before, rng_before) = (self.top, self.batch.variation.moves.len(), rng.clone());
            let in_place = |program: &GameProgram, [state, _]: &mut [Vec<u64>; 2], mv, legal: &mut Vec<i64>, header| {
                Ok(program.step_in_place(state, mv, legal, header))
            };
            // The rollout writes its turns over the top frame's moves.
            self.spare_moves.clear();
            self.spare_moves.extend_from_slice(top.moves(&self.legal));
            if let Some(made) = self.rollout_by(in_place, rng, most)? {
                return Ok(made);
            }
            // The code bailed halfway through changing the state, so the same rollout is played again, with copies.
            self.legal[top.first_move..][..top.move_count].copy_from_slice(&self.spare_moves);
            self.batch.variation.moves.truncate(length_before);
            (self.top, *rng) = (top, rng_before);
        }
        let by_copying =
            |program: &GameProgram, [state, next]: &mut [Vec<u64>; 2], mv, legal: &mut Vec<i64>, header| {
                std::mem::swap(state, next);
                program.step(next, mv, state, legal, header).map(Some)
            };
        Ok(self.rollout_by(by_copying, rng, most)?.unwrap_or_default())
    }

    /// `step` plays a move on the first of the spare states. If it gives `None`, so does this.
    #[inline]
    fn rollout_by(
        &mut self,
        step: impl Fn(&GameProgram, &mut [Vec<u64>; 2], i64, &mut Vec<i64>, usize) -> Result<Option<(Actor, usize)>>,
        rng: &mut Rng,
        most: u64,
    ) -> Result<Option<u64>> {
        let Self { game, batch, states, legal, earlier, top, spare_states, odds, .. } = self;
        let top_state = &mut states[earlier.len()];
        let variation = &mut batch.variation;
        let length_before = variation.moves.len();
        let mut made_by_seats = 0;
        let mut chance_streak = 0;
        spare_states[0].clone_from(top_state);
        while made_by_seats < most {
            let choices = top.moves(legal);
            let index = match top.actor {
                Actor::Nobody => break,
                Actor::Chance => {
                    chance_streak += 1;
                    game.check_chance_streak(chance_streak)?;
                    game.sample_chance_move(&spare_states[0], choices, rng, odds)?
                }
                Actor::Seat(_) => {
                    chance_streak = 0;
                    made_by_seats += 1;
                    rng.below(choices.len() as u64) as usize
                }
            };
            let mv = choices[index];
            variation.moves.push(mv);
            let Some(turn) = step(&game.program, spare_states, mv, legal, top.first_move - TURN_HEADER)? else {
                return Ok(None);
            };
            (top.actor, top.move_count) = unless_repeated(variation, &spare_states[0], turn)?;
        }
        top_state.clone_from(&spare_states[0]);
        Ok(Some((variation.moves.len() - length_before) as u64))
    }
}

/// Who is to move in the state that the variation has just reached, and how many moves they have.
#[inline(always)]
fn unless_repeated(variation: &mut Variation, state: &[u64], turn: (Actor, usize)) -> Result<(Actor, usize)> {
    Ok(if variation.arrive(state, turn.0)? { (Actor::Nobody, 0) } else { turn })
}

impl Line for StateStack {
    fn seats(&self) -> usize {
        self.game.program.seats()
    }

    fn restart(&mut self, rng: &mut Rng) -> Result<()> {
        let started = self.batch.variation.start(rng);
        self.start_at_root();
        started
    }

    fn redeterminize(&mut self, rng: &mut Rng) -> Result<()> {
        let Self { game, batch, states, legal, earlier, top, spare_states: [view, _], .. } = self;
        let Actor::Seat(seat) = top.actor else { return Ok(()) };
        let state = &mut states[earlier.len()];
        game.program.view(state, seat, view).map_err(|error| batch.variation.fail(error))?;
        batch.variation.redeterminize(InformationSet { seat, view, moves: top.moves(legal) }, rng, state)
    }

    #[inline]
    fn actor(&self) -> Actor {
        self.top.actor
    }

    #[inline]
    fn move_count(&self) -> usize {
        self.top.move_count
    }

    fn move_at(&self, index: usize) -> Move {
        Move(index as u32)
    }

    fn move_codes(&self) -> &[i64] {
        self.top.moves(&self.legal)
    }

    fn actions(&self, out: &mut Vec<Action>) {
        let offset = self.game.encoding().action_offset();
        out.extend(self.move_codes().iter().map(|mv| Action(mv.wrapping_add(offset))));
    }

    fn odds(&mut self, out: &mut Vec<f64>) -> Result<()> {
        let moves = self.top.moves(&self.legal);
        self.game.program.odds(self.state(), moves, out).map_err(|error| self.batch.variation.fail(error))
    }

    fn play(&mut self, index: usize) -> Result<()> {
        if self.batch.variation.root.is_blind() {
            self.play_blind(index);
            return Ok(());
        }
        self.push_move(index)
    }

    #[inline]
    fn take_back(&mut self) {
        if let Some(before) = self.earlier.pop() {
            self.batch.variation.moves.pop();
            self.top = before;
        }
    }

    fn sample(&mut self, rng: &mut Rng) -> Result<()> {
        let state = &self.states[self.earlier.len()];
        let drawn = self.game.sample_chance_move(state, self.top.moves(&self.legal), rng, &mut self.odds);
        let index = drawn.map_err(|error| self.batch.variation.fail(error))?;
        self.push_move(index)
    }

    fn play_out(&mut self, rng: &mut Rng, most: u64) -> Result<u64> {
        self.rollout(rng, most).map_err(|error| self.batch.variation.fail(error))
    }

    fn key(&mut self) -> Result<u64> {
        if let (Actor::Seat(seat), true) = (self.top.actor, self.game.has_secrets()) {
            return self.view_key(seat);
        }
        self.game.program.key(self.state(), self.top.actor).map_err(|error| self.batch.variation.fail(error))
    }

    fn view_key(&mut self, seat: usize) -> Result<u64> {
        let state = &self.states[self.earlier.len()];
        let view = &mut self.spare_states[0];
        self.game.program.view(state, seat, view).map_err(|error| self.batch.variation.fail(error))?;
        Ok(self.game.program.hash(view))
    }

    fn has_joint_moves(&self) -> bool {
        self.game.program.header > 0
    }

    fn joint_move(&mut self) -> Result<Option<u64>> {
        let (program, state) = (&self.game.program, self.state());
        let is_joint = program.is_joint(state).map_err(|error| self.batch.variation.fail(error))?;
        let chosen = || state[..program.header].iter().fold(0, |hash, &cell| mix(hash, cell));
        Ok(is_joint.then(|| if program.is_within_joint_move(state) { chosen() } else { 0 }))
    }

    fn repeats_since(&self) -> Option<u32> {
        self.batch.variation.repeats_since()
    }

    fn count_repetitions(&mut self, counts: bool) -> Result<()> {
        let Self { game, batch: Batch { variation, .. }, states, legal, earlier, top, spare_moves, .. } = self;
        variation.ignores_own_positions = !counts;
        spare_moves.clear();
        let state = &states[earlier.len()];
        let turn = game.program.turn(state, spare_moves);
        let turn = turn.and_then(|actor| unless_repeated(variation, state, (actor, spare_moves.len())));
        (top.actor, top.move_count) = turn.map_err(|error| variation.fail(error))?;
        legal[top.first_move..][..top.move_count].copy_from_slice(&spare_moves[..top.move_count]);
        Ok(())
    }

    fn payoff(&mut self, seat: usize) -> Result<i64> {
        if self.top.actor != Actor::Nobody {
            return Ok(self.game.payoff_so_far(self.state(), seat));
        }
        self.game.program.payoff(self.state(), seat).map_err(|error| self.batch.variation.fail(error))
    }

    fn prepare_sum(&mut self, terms: &[Weighted]) {
        let Game { program, info, .. } = &*self.game;
        program.prepare_sum(&mut self.sum, terms, |primitive| info.primitives[primitive].value_type);
    }

    fn sum(&mut self, seat: usize) -> Option<f64> {
        let state = &self.states[self.earlier.len()];
        if !self.game.has_secrets() {
            return self.sum.of(self.game.program.own_cells(state), seat);
        }
        // At the root a batch measures the seat's real view, whoever it is measured for.
        if self.earlier.is_empty() {
            return None;
        }
        let view = &mut self.spare_states[0];
        self.game.program.view(state, seat, view).ok()?;
        self.sum.of(self.game.program.own_cells(view), seat)
    }

    fn sum_after(&mut self, index: usize, seat: usize) -> Option<f64> {
        let Self { game, batch, states, legal, earlier, top, sum, spare_states: [next, _], .. } = self;
        if game.has_secrets() {
            return None;
        }
        let mv = legal[top.first_move + index];
        let turn = &mut legal[top.first_move + top.move_count..];
        let (actor, 1..) = game.program.fused_step(&states[earlier.len()], mv, next, turn)? else {
            return None;
        };
        let key = game.repetition_key(next, actor).ok()?;
        if key.is_some_and(|key| batch.variation.is_repeated(key, batch.variation.moves.len())) {
            return None;
        }
        sum.of(next, seat)
    }

    fn board(&mut self, seat: usize) -> Result<&dyn MoveBatch> {
        self.batch.show(&self.states[self.earlier.len()], seat)?;
        Ok(&self.batch)
    }

    fn steps(&mut self, seat: usize) -> Result<&dyn MoveBatch> {
        self.batch.show_moves(&self.states[self.earlier.len()], self.top.moves(&self.legal), seat)?;
        Ok(&self.batch)
    }
}
