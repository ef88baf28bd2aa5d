//! A scripted game's `MoveBatch`: the moves from one state, with one lane for each, or a single state with no moves.
//! Primitives are computed one lane at a time, on the seat's view of each state.

use std::sync::Arc;

use plotwright_core::{
    Actor, Error, Grid, Moment, Move, MoveBatch, Result, Rng, ScriptBoards, ScriptState, SpareBatch, Successor,
    ValueType, chance_is_due, limits, no_moves_of, reuse_batch,
};

use super::game::Game;
use super::variation::{Root, Variation};

/// A `Move` in this batch is an index into the legal moves.
pub struct Batch {
    /// The moves that lead from the root to the state before this batch's moves.
    pub variation: Variation,
    /// The seat that primitives are computed for. Only a search sets this to a seat other than the root's.
    seat: usize,
    /// The state before the moves, followed by the state after each move.
    states: Vec<u64>,
    /// The seat's view of each of `states`. It is empty in a game of perfect information.
    views: Vec<u64>,
    /// The legal moves, as the integers that the script uses. It is empty for a single state.
    legal: Vec<i64>,
    lanes: Vec<Move>,
    is_board_only: bool,
    is_of_rival: bool,
    odds: Vec<f64>,
}

impl Batch {
    /// Creates an empty batch, to be filled by `show` or `expand`.
    pub fn new(root: Arc<Root>) -> Self {
        Self {
            seat: root.seat,
            variation: Variation::new(root),
            states: Vec::new(),
            views: Vec::new(),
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
        batch.states.clone_from(&batch.variation.first);
        batch.set_single_state()?;
        Ok(batch)
    }

    /// Fills the batch with just `state`, as `seat` sees it. `state` must be where the variation ends.
    #[inline]
    pub fn show(&mut self, state: &[u64], seat: usize) -> Result<()> {
        self.set_state(state);
        self.seat = seat;
        self.set_single_state()
    }

    /// Fills the batch with the moves from `state`, which must be where the variation ends.
    pub fn expand(&mut self, state: &[u64]) -> Result<()> {
        self.set_state(state);
        self.seat = self.variation.root.seat;
        self.expand_own()
    }

    /// The full state after a lane's move, and that move as the script's integer.
    pub fn lane(&self, lane: usize) -> (&[u64], i64) {
        (self.full_state(self.state_index(Moment::After, lane)), self.legal[lane])
    }

    #[inline]
    fn game(&self) -> &Game {
        &self.variation.root.game
    }

    #[inline]
    fn set_state(&mut self, state: &[u64]) {
        self.states.clear();
        self.states.extend_from_slice(state);
    }

    /// The index in `states` of the state before or after a lane's move.
    #[inline]
    fn state_index(&self, moment: Moment, lane: usize) -> usize {
        if moment == Moment::Before || self.is_board_only { 0 } else { 1 + lane }
    }

    #[inline]
    fn full_state(&self, index: usize) -> &[u64] {
        let cells = self.game().cells;
        &self.states[index * cells..][..cells]
    }

    #[inline]
    fn view_at(&self, index: usize) -> &[u64] {
        let cells = self.game().cells;
        let states = if self.views.is_empty() { &self.states } else { &self.views };
        &states[index * cells..][..cells]
    }

    /// The move that leads to the state at this index, or `None` for the state before the moves.
    fn move_to(&self, index: usize) -> Option<i64> {
        self.legal.get(index.checked_sub(1)?).copied()
    }

    #[inline]
    fn set_single_state(&mut self) -> Result<()> {
        self.legal.clear();
        self.lanes.clear();
        self.lanes.push(Move::default());
        self.is_board_only = true;
        self.is_of_rival = false;
        self.compute_views()
    }

    fn expand_own(&mut self) -> Result<()> {
        self.is_board_only = false;
        self.lanes.clear();
        match self.list_moves()? {
            Actor::Chance => return Err(chance_is_due("chance acts first")),
            Actor::Seat(seat) => self.is_of_rival = seat != self.seat,
            Actor::Nobody => {}
        }
        self.lanes.extend((0..self.legal.len() as u32).map(Move));
        self.play_each()?;
        self.compute_views()
    }

    fn list_moves(&mut self) -> Result<Actor> {
        let Self { variation, states, legal, .. } = self;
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
        root.game.program.turn(states, legal).map_err(|error| variation.fail(error))
    }

    fn play_each(&mut self) -> Result<()> {
        let Self { variation, states, legal, .. } = self;
        let game = &*variation.root.game;
        states.resize((1 + legal.len()) * game.cells, 0);
        let (before, afters) = states.split_at_mut(game.cells);
        for (&mv, after) in legal.iter().zip(afters.chunks_exact_mut(game.cells)) {
            if variation.root.is_blind() {
                variation.root.play_on_view(mv, after);
            } else {
                game.program.play(before, mv, after).map_err(|error| variation.fail_after(Some(mv), error))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn compute_views(&mut self) -> Result<()> {
        self.views.clear();
        if !self.game().has_secrets() {
            return Ok(());
        }
        let Self { variation, seat, states, views, legal, .. } = self;
        let Root { game, view: root_view, .. } = &*variation.root;
        views.resize(states.len(), 0);
        for (index, (state, view)) in
            states.chunks_exact(game.cells).zip(views.chunks_exact_mut(game.cells)).enumerate()
        {
            let is_root = index == 0 && variation.moves.is_empty();
            if !is_root {
                match game.program.view(state, *seat, view) {
                    Ok(()) => continue,
                    Err(_) if variation.root.is_blind() => {}
                    Err(error) => return Err(variation.fail_after(index.checked_sub(1).map(|lane| legal[lane]), error)),
                }
            }
            view.copy_from_slice(root_view);
        }
        Ok(())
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
            self.states.clone_from(&self.variation.first);
            last.map_or(Ok(()), |mv| self.advance(mv))?;
        }
        let mut chance_streak = 0;
        while self.list_moves()? == Actor::Chance {
            chance_streak += 1;
            self.game().check_chance_streak(chance_streak).map_err(|error| self.variation.fail(error))?;
            let drawn = self.variation.root.game.sample_chance_move(&self.states, &self.legal, rng, &mut self.odds);
            let index = drawn.map_err(|error| self.variation.fail(error))?;
            self.advance(self.legal[index])?;
        }
        Ok(())
    }

    /// Plays `mv` on the batch's single state, and adds it to the variation.
    fn advance(&mut self, mv: i64) -> Result<()> {
        let Self { variation, states, .. } = self;
        variation.moves.push(mv);
        let game = &*variation.root.game;
        states.resize(2 * game.cells, 0);
        let (before, after) = states.split_at_mut(game.cells);
        game.program.play(before, mv, after).map_err(|error| variation.fail(error))?;
        states.drain(..game.cells);
        Ok(())
    }

    /// Computes a primitive for one state. `out` must have a cell for each of the primitive's columns.
    #[inline]
    fn measure(&self, primitive: usize, index: usize, out: &mut [u64]) -> Result<()> {
        let measured = self.game().program.measure(primitive, self.view_at(index), self.seat, out);
        let checked = measured.and_then(|()| self.check_type(primitive, out[0]));
        checked.map_err(|error| self.variation.fail_after(self.move_to(index), error))
    }

    /// Computes a single-column primitive for one lane.
    #[inline]
    fn read(&self, primitive: usize, moment: Moment, lane: usize) -> Result<f64> {
        if self.is_move(primitive) {
            return Ok(self.legal.get(lane).copied().unwrap_or(0) as f64);
        }
        let mut value = [0];
        self.measure(primitive, self.state_index(moment, lane), &mut value)?;
        let is_whole = matches!(self.game().info.primitives[primitive].value_type, ValueType::Int | ValueType::List(_));
        Ok(if is_whole { value[0] as i64 as f64 } else { f64::from_bits(value[0]) })
    }

    #[inline]
    fn check_type(&self, primitive: usize, cell: u64) -> Result<()> {
        let declared = &self.game().info.primitives[primitive];
        let value = f64::from_bits(cell);
        if declared.value_type != ValueType::Bool || value == 0.0 || value == 1.0 {
            return Ok(());
        }
        let message = format!("`{}` returned {value}, and elsewhere {}s", declared.name, declared.value_type.name());
        let error = Error::script(message).help("give it one type on every branch");
        Err(self.game().program.blame_primitive(primitive, error))
    }

    /// Whether this is the step primitive `move`, which is always last.
    #[inline]
    fn is_move(&self, primitive: usize) -> bool {
        primitive + 1 == self.game().info.primitives.len()
    }

    #[inline(never)]
    fn fill_list(&self, primitive: usize, moment: Moment, out: &mut [f64]) -> Result<()> {
        let mut items = [0; limits::NETWORK_COLUMNS];
        let items = &mut items[..self.game().info.primitives[primitive].value_type.columns()];
        let stride = self.stride();
        for lane in 0..self.lanes.len() {
            self.measure(primitive, self.state_index(moment, lane), items)?;
            for (column, &item) in out.chunks_mut(stride).zip(&*items) {
                column[lane] = item as i64 as f64;
            }
        }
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
        if matches!(self.game().info.primitives[primitive].value_type, ValueType::List(_)) {
            return self.fill_list(primitive, moment, out);
        }
        for (lane, value) in out[..self.lanes.len()].iter_mut().enumerate() {
            *value = self.read(primitive, moment, lane)?;
        }
        Ok(())
    }

    #[inline]
    fn read_lane(&self, primitive: usize, moment: Moment, lane: usize) -> Option<f64> {
        if self.game().info.primitives[primitive].value_type.columns() > 1 {
            return None;
        }
        self.read(primitive, moment, lane).ok()
    }

    fn exact(&self, primitive: usize, moment: Moment, lane: usize, column: usize) -> Result<Option<i64>> {
        if self.is_move(primitive) {
            return Ok(self.legal.get(lane).copied());
        }
        let mut cells = [0; limits::NETWORK_COLUMNS];
        let cells = &mut cells[..self.game().info.primitives[primitive].value_type.columns()];
        self.measure(primitive, self.state_index(moment, lane), cells)?;
        Ok(cells.get(column).map(|&cell| cell as i64))
    }

    fn states(&self) -> Option<&dyn ScriptBoards> {
        Some(self)
    }

    fn successors(&self, moment: Moment, lane: usize, how: Successor<'_>, into: &mut SpareBatch) -> Result<()> {
        let next = reuse_batch(into, || Self::new(self.variation.root.clone()));
        let index = self.state_index(moment, lane);
        next.seat = self.seat;
        next.variation.follow(&self.variation);
        next.variation.moves.extend(self.move_to(index));
        next.set_state(self.full_state(index));
        match how {
            Successor::MovesOf(_) => Err(no_moves_of(&self.game().info.name)),
            Successor::Moves => next.expand_own(),
            Successor::Sample(rng) => next.sample(rng).and_then(|()| next.set_single_state()),
            Successor::MovesAfterSample(rng) => next.sample(rng).and_then(|()| next.expand_own()),
        }
    }

    fn bytes(&self) -> usize {
        let Variation { root, first, moves, .. } = &self.variation;
        let states = self.states.len() + self.views.len() + first.len() + root.view.len();
        512 + size_of::<u64>() * (states + moves.len() + root.moves.len() + 2 * self.legal.len())
    }

    fn share(&self) -> Arc<dyn MoveBatch> {
        let mut variation = Variation::new(self.variation.root.clone());
        variation.follow(&self.variation);
        Arc::new(Self {
            variation,
            states: self.states.clone(),
            views: self.views.clone(),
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
        self.game().program.move_name(self.full_state(0), mv).map_err(|error| self.variation.fail(error))
    }

    fn grid(&self, lane: usize) -> Result<Grid> {
        let index = self.state_index(Moment::After, lane);
        let drawing = self.game().program.draw(self.view_at(index));
        Ok(Grid::of_text(&drawing.map_err(|error| self.variation.fail_after(self.move_to(index), error))?))
    }
}

impl ScriptBoards for Batch {
    fn state(&self, moment: Moment, lane: usize) -> ScriptState<'_> {
        self.game().state(self.view_at(self.state_index(moment, lane)))
    }

    fn ending(&self, lane: usize) -> Result<Option<Vec<i64>>> {
        if self.variation.root.is_blind() {
            return Ok(None);
        }
        let program = &self.game().program;
        let index = self.state_index(Moment::After, lane);
        let payoffs =
            |actor: Actor| (actor == Actor::Nobody).then(|| program.payoffs(self.full_state(index))).transpose();
        let ending = program.turn(self.full_state(index), &mut Vec::new()).and_then(payoffs);
        ending.map_err(|error| self.variation.fail_after(self.move_to(index), error))
    }

    fn is_of_rival(&self) -> bool {
        self.is_of_rival
    }
}
