//! A scripted game's `MoveBatch`: the moves from one state, with one lane for each, or a single state with no moves.
//!
//! A move is played only when something reads the board after it. Primitives are computed one lane at a time, on the
//! seat's view of each state.

mod primitives;

use std::sync::{Arc, Mutex, OnceLock};

use plotwright_core::threads::lock;
use plotwright_core::{
    Action, Actor, Error, Grid, Moment, Move, MoveBatch, Result, Rng, ScriptBoards, ScriptState, SpareBatch, Successor,
    TurnBoard, ValueType, chance_is_due, limits, no_moves_of, reuse_batch,
};

use super::game::Game;
use super::variation::{Root, Variation};

/// A batch's memory is estimated as if at least one move in this many were played.
const LANES_FOR_EACH_PLAYED: usize = 16;

/// A `Move` in this batch is an index into the legal moves.
pub struct Batch {
    /// The moves that lead from the root to the state before this batch's moves.
    pub variation: Variation,
    /// The seat that primitives are computed for. Only a search sets this to a seat other than the root's.
    seat: usize,
    before: Board,
    /// The board after each move that has been played. There may be more of these than moves.
    after: Vec<OnceLock<Box<Board>>>,
    /// Boards of earlier moves, kept for their memory.
    #[expect(clippy::vec_box, reason = "they go back into `after` as they are")]
    spare: Mutex<Vec<Box<Board>>>,
    /// The legal moves, as the integers that the script uses. It is empty for a single state.
    legal: Vec<i64>,
    lanes: Vec<Move>,
    is_board_only: bool,
    is_of_rival: bool,
    odds: Vec<f64>,
}

#[derive(Clone, Default)]
struct Board {
    state: Vec<u64>,
    /// The seat's view of the state. It is empty in a game of perfect information.
    view: Vec<u64>,
}

impl Board {
    #[inline]
    fn seen(&self) -> &[u64] {
        if self.view.is_empty() { &self.state } else { &self.view }
    }
}

impl Batch {
    /// Creates an empty batch, to be filled by `show` or `expand`.
    pub fn new(root: Arc<Root>) -> Self {
        Self {
            seat: root.seat,
            variation: Variation::new(root),
            before: Board::default(),
            after: Vec::new(),
            spare: Mutex::default(),
            legal: Vec::new(),
            lanes: Vec::new(),
            is_board_only: false,
            is_of_rival: false,
            odds: Vec::new(),
        }
    }

    /// A batch of just the root's state, which is what a script sees as `turn.board`.
    pub fn of_root(root: Arc<Root>) -> Result<Self> {
        let mut batch = Self::new(root);
        batch.variation.start_deterministically()?;
        batch.before.state.clone_from(&batch.variation.first);
        batch.set_single_state()?;
        Ok(batch)
    }

    /// Fills the batch with just `state`, as `seat` sees it. `state` must be where the variation ends.
    #[inline]
    pub fn show(&mut self, state: &[u64], seat: usize) -> Result<()> {
        self.set_state(state, seat);
        self.set_single_state()
    }

    /// Fills the batch with the moves from `state`, which must be where the variation ends.
    pub fn expand(&mut self, state: &[u64]) -> Result<()> {
        self.set_state(state, self.variation.root.seat);
        self.expand_own()
    }

    /// Like `expand`, for moves that are already listed, and for any seat.
    #[inline]
    pub fn show_moves(&mut self, state: &[u64], moves: &[i64], seat: usize) -> Result<()> {
        self.set_state(state, seat);
        self.legal.extend_from_slice(moves);
        self.is_of_rival = false;
        self.add_lanes()
    }

    /// The full state after a lane's move, and that move as the script's integer.
    pub fn lane(&self, lane: usize) -> Result<(&[u64], i64)> {
        Ok((&self.board(Some(lane))?.state, self.legal[lane]))
    }

    #[inline]
    fn game(&self) -> &Game {
        &self.variation.root.game
    }

    /// Empties the batch of moves.
    #[inline]
    fn set_state(&mut self, state: &[u64], seat: usize) {
        let spare = self.spare.get_mut().unwrap_or_else(|poisoned| poisoned.into_inner());
        spare.extend(self.after.iter_mut().take(self.lanes.len()).filter_map(OnceLock::take));
        self.seat = seat;
        self.legal.clear();
        self.lanes.clear();
        self.is_board_only = false;
        self.before.state.clear();
        self.before.state.extend_from_slice(state);
    }

    /// The lane whose move leads to this board, or `None` for the board before the moves.
    #[inline]
    fn lane_to(&self, moment: Moment, lane: usize) -> Option<usize> {
        (moment == Moment::After && !self.is_board_only).then_some(lane)
    }

    #[inline]
    fn board(&self, lane: Option<usize>) -> Result<&Board> {
        let Some(lane) = lane else { return Ok(&self.before) };
        if let Some(board) = self.after[lane].get() {
            return Ok(board);
        }
        let board = self.played(lane).map_err(|error| self.fail(Some(lane), error))?;
        Ok(self.after[lane].get_or_init(|| board))
    }

    fn played(&self, lane: usize) -> Result<Box<Board>> {
        let mut board = lock(&self.spare).pop().unwrap_or_default();
        let root = &*self.variation.root;
        if root.is_blind() {
            root.play_on_view(self.legal[lane], &mut board.state);
        } else {
            root.game.program.play(&self.before.state, self.legal[lane], &mut board.state)?;
        }
        root.write_view(&board.state, self.seat, &mut board.view)?;
        Ok(board)
    }

    #[cold]
    fn fail(&self, lane: Option<usize>, error: Error) -> Error {
        self.variation.fail_after(lane.map(|lane| self.legal[lane]), error)
    }

    #[inline]
    fn set_single_state(&mut self) -> Result<()> {
        self.legal.clear();
        self.lanes.push(Move::default());
        self.is_board_only = true;
        self.is_of_rival = false;
        self.view_before()
    }

    fn expand_own(&mut self) -> Result<()> {
        match self.list_moves()? {
            Actor::Chance => return Err(chance_is_due("chance acts first")),
            Actor::Seat(seat) => self.is_of_rival = seat != self.seat,
            Actor::Nobody => {}
        }
        self.add_lanes()
    }

    #[inline]
    fn add_lanes(&mut self) -> Result<()> {
        self.lanes.extend((0..self.legal.len() as u32).map(Move));
        if self.after.len() < self.legal.len() {
            self.after.resize_with(self.legal.len(), OnceLock::new);
        }
        self.view_before()
    }

    #[inline]
    fn view_before(&mut self) -> Result<()> {
        let Self { variation, before: Board { state, view }, seat, .. } = self;
        let root = &*variation.root;
        if root.game.has_secrets() && variation.moves.is_empty() && *seat == root.seat && !root.sees_all {
            view.clone_from(&root.view);
            return Ok(());
        }
        root.write_view(state, *seat, view).map_err(|error| variation.fail(error))
    }

    fn list_moves(&mut self) -> Result<Actor> {
        let Self { variation, before, legal, .. } = self;
        let root = &*variation.root;
        legal.clear();
        if variation.moves.is_empty() {
            legal.extend_from_slice(&root.moves);
            return Ok(root.actor);
        }
        if root.is_blind() {
            let message = format!("{} hides something and has no `guess`", root.game.info.name);
            return Err(Error::script(format!("{message}, so nothing can look past the seat's own move")));
        }
        let actor = root.game.program.turn(&before.state, legal).map_err(|error| variation.fail(error))?;
        if variation.arrive(&before.state, actor).map_err(|error| variation.fail(error))? {
            legal.clear();
            return Ok(Actor::Nobody);
        }
        Ok(actor)
    }

    /// Plays random chance moves until a seat is to move or the game ends. Within one move of the root it first draws a
    /// new determinization, so that rollouts cover all the hidden states.
    fn sample(&mut self, rng: &mut Rng) -> Result<()> {
        if self.variation.root.is_blind() {
            return Ok(());
        }
        if self.variation.root.is_guessed() && self.variation.moves.len() <= 1 {
            let last = self.variation.moves.pop();
            self.variation.start(rng)?;
            self.before.state.clone_from(&self.variation.first);
            last.map_or(Ok(()), |mv| self.advance(mv))?;
        }
        let mut chance_streak = 0;
        while self.list_moves()? == Actor::Chance {
            chance_streak += 1;
            self.game().check_chance_streak(chance_streak).map_err(|error| self.variation.fail(error))?;
            let game = &self.variation.root.game;
            let drawn = game.sample_chance_move(&self.before.state, &self.legal, rng, &mut self.odds);
            let index = drawn.map_err(|error| self.variation.fail(error))?;
            self.advance(self.legal[index])?;
        }
        Ok(())
    }

    /// Plays `mv` on the batch's single state, and adds it to the variation.
    fn advance(&mut self, mv: i64) -> Result<()> {
        // The view is written afterwards, so its memory is free until then.
        let Self { variation, before: Board { state, view: next }, .. } = self;
        variation.moves.push(mv);
        variation.root.game.program.play(state, mv, next).map_err(|error| variation.fail(error))?;
        std::mem::swap(state, next);
        Ok(())
    }
}

impl MoveBatch for Batch {
    fn moves(&self) -> &[Move] {
        &self.lanes
    }

    fn lost(&self) -> &[usize] {
        &[]
    }

    fn is_board_only(&self) -> bool {
        self.is_board_only
    }

    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]) -> Result<()> {
        let Game { program, info, .. } = self.game();
        let mut cell = [0];
        // A search's leaves mostly need just this.
        if self.is_board_only
            && matches!(info.primitives[primitive].value_type, ValueType::Int)
            && program.measure_compiled(primitive, self.before.seen(), self.seat, &mut cell)
        {
            out[0] = cell[0] as i64 as f64;
            return Ok(());
        }
        self.fill_lanes(primitive, moment, out)
    }

    #[inline]
    fn read_lane(&self, primitive: usize, moment: Moment, lane: usize) -> Option<f64> {
        if self.game().info.primitives[primitive].value_type.columns() > 1 {
            return None;
        }
        self.read(primitive, moment, lane).ok()
    }

    fn exact(&self, primitive: usize, moment: Moment, lane: usize, column: usize) -> Result<Option<i64>> {
        let mut cells = [0; limits::NETWORK_COLUMNS];
        let cells = &mut cells[..self.game().info.primitives[primitive].value_type.columns()];
        self.measure(primitive, self.lane_to(moment, lane), cells)?;
        Ok(cells.get(column).map(|&cell| cell as i64))
    }

    fn states(&self) -> Option<&dyn ScriptBoards> {
        Some(self)
    }

    fn turn(&self) -> Option<&dyn TurnBoard> {
        Some(self)
    }

    fn successors(&self, moment: Moment, lane: usize, how: Successor<'_>, into: &mut SpareBatch) -> Result<()> {
        if self.variation.root.sees_all {
            return Err(
                Error::script("a `situation` cannot look ahead").help("read the board's primitives, or its `state`")
            );
        }
        let next = reuse_batch(into, || Self::new(self.variation.root.clone()));
        let lane = self.lane_to(moment, lane);
        next.variation.follow(&self.variation);
        next.variation.moves.extend(lane.map(|lane| self.legal[lane]));
        next.set_state(&self.board(lane)?.state, self.seat);
        match how {
            Successor::MovesOf(_) => Err(no_moves_of(&self.game().info.name)),
            Successor::Moves => next.expand_own(),
            Successor::Sample(rng) => next.sample(rng).and_then(|()| next.set_single_state()),
            Successor::MovesAfterSample(rng) => next.sample(rng).and_then(|()| next.expand_own()),
        }
    }

    fn bytes(&self) -> usize {
        let Variation { root, first, moves, .. } = &self.variation;
        let played = self.after.iter().filter(|board| board.get().is_some()).count() + lock(&self.spare).len();
        let boards = 1 + played.max(self.legal.len().div_ceil(LANES_FOR_EACH_PLAYED));
        let states = boards * (self.before.state.len() + self.before.view.len()) + first.len() + root.view.len();
        512 + size_of::<u64>() * (states + moves.len() + root.moves.len() + 4 * self.legal.len())
    }

    fn share(&self) -> Arc<dyn MoveBatch> {
        let mut variation = Variation::new(self.variation.root.clone());
        variation.follow(&self.variation);
        Arc::new(Self {
            variation,
            before: self.before.clone(),
            after: self.after[..self.legal.len()].to_vec(),
            spare: Mutex::default(),
            legal: self.legal.clone(),
            lanes: self.lanes.clone(),
            odds: Vec::new(),
            ..*self
        })
    }

    /// Names the move on the determinized state, since a blank in a view may look like something else, such as a card
    /// that is yet to be dealt.
    fn label(&self, lane: usize) -> Result<String> {
        let Some(&mv) = self.legal.get(lane) else { return Ok(String::new()) };
        if let Some(names) = &self.variation.root.names {
            return Ok(names[lane].clone());
        }
        self.game().program.move_name(&self.before.state, mv).map_err(|error| self.variation.fail(error))
    }

    fn grid(&self, lane: usize) -> Result<Grid> {
        let lane = self.lane_to(Moment::After, lane);
        let drawing = self.game().program.draw(self.board(lane)?.seen(), self.seat);
        Ok(Grid::of_text(&drawing.map_err(|error| self.fail(lane, error))?))
    }
}

impl ScriptBoards for Batch {
    #[inline]
    fn state(&self, moment: Moment, lane: usize) -> Result<ScriptState<'_>> {
        Ok(self.game().state(self.board(self.lane_to(moment, lane))?.seen()))
    }

    fn ending(&self, lane: usize) -> Result<Option<Vec<i64>>> {
        let lane = self.lane_to(Moment::After, lane);
        let payoffs = || self.game().program.payoffs(&self.board(lane)?.state);
        let ending = self.actor_on(lane).and_then(|actor| (actor == Actor::Nobody).then(payoffs).transpose());
        ending.map_err(|error| self.fail(lane, error))
    }

    fn is_of_rival(&self) -> bool {
        self.is_of_rival
    }
}

impl TurnBoard for Batch {
    fn seat(&self) -> usize {
        self.seat
    }

    fn actor(&self) -> Result<Actor> {
        self.actor_on(None).map_err(|error| self.fail(None, error))
    }

    fn payoff(&self, seat: usize) -> Result<i64> {
        self.game().program.payoff(&self.before.state, seat).map_err(|error| self.fail(None, error))
    }

    fn observe(&self, out: &mut Vec<f32>) {
        self.game().encoding().write_numbers(self.game().program.own_cells(self.before.seen()), out);
    }

    fn actions(&self, out: &mut Vec<Action>) {
        let offset = self.game().encoding().action_offset();
        out.extend(self.legal.iter().map(|mv| Action(mv.wrapping_add(offset))));
    }

    fn measured_for(&self, seat: usize, into: &mut SpareBatch) -> Result<()> {
        let other = reuse_batch(into, || Self::new(self.variation.root.clone()));
        other.variation.follow(&self.variation);
        other.show(&self.before.state, seat)
    }
}
