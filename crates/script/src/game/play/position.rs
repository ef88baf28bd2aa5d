//! A scripted game's `Position`. Its `Move`s are indices into the list of legal moves.

use std::sync::Arc;

use plotwright_core::scene::Scene;
use plotwright_core::{
    Action, Actor, Error, Line, MOVES_OPTION, Move, Observation, Panel, Position, Recall, Result, Rng, Secrets, Tree,
    TurnFields, TurnValue, Viewer, WrittenPosition, WrittenView, limits,
};
use plotwright_language::{data, to_json};

use super::batch::Batch;
use super::determinize::names_on_view;
use super::game::Game;
use super::history::{MoveHistory, Origin};
use super::state_stack::StateStack;
use super::tree::ScriptedTree;
use super::variation::{Root, Variation};

#[derive(Clone)]
pub struct ScriptedPosition {
    pub(super) game: Arc<Game>,
    pub(super) state: Vec<u64>,
    actor: Actor,
    /// The legal moves, as the integers that the script uses.
    pub(super) legal: Vec<i64>,
    /// The payoff of each seat. It is empty until the game is over.
    payoffs: Vec<i64>,
    moves_made: [u64; limits::SEATS],
    /// The number of chance moves since a seat last moved.
    chance_streak: u64,
    /// If `state` is a view, the seat that it belongs to. `None` if it is the full state.
    pub(super) viewer: Option<usize>,
    /// The names of the legal moves, if they cannot be computed from the view. See `seen_by`.
    names: Option<Arc<[String]>>,
    /// Each seat's last move, for display. Not kept in a game with hidden information, where a move may be secret.
    pub(super) last_moves: [Option<Arc<LastMove>>; limits::SEATS],
    pub(super) last_mover: Option<usize>,
    pub(super) has_ended_by_repetition: bool,
    /// What seats have chosen for the joint move under way. It goes into `last_moves` once all have.
    chosen: Vec<(usize, Arc<LastMove>)>,
    pub(super) history: MoveHistory,
}

pub(super) struct LastMove {
    pub state_before: Vec<u64>,
    pub mv: i64,
}

impl ScriptedPosition {
    pub fn start(game: &Arc<Game>) -> Result<Self> {
        Self::start_at(game, None)
    }

    pub fn start_at(game: &Arc<Game>, origin: Option<Arc<Origin>>) -> Result<Self> {
        let mut position = Self {
            game: game.clone(),
            state: origin.as_ref().map_or(&game.program.start, |origin| &origin.state).clone(),
            actor: Actor::Nobody,
            legal: Vec::new(),
            payoffs: Vec::new(),
            moves_made: [0; limits::SEATS],
            chance_streak: 0,
            viewer: None,
            names: None,
            last_moves: Default::default(),
            last_mover: None,
            has_ended_by_repetition: false,
            chosen: Vec::new(),
            history: MoveHistory::from_origin(origin),
        };
        position.find_turn().map_err(|error| position.fail(error))?;
        Ok(position)
    }

    pub fn of_view(game: &Arc<Game>, written: &WrittenView, Viewer { seat, sees_all, .. }: Viewer) -> Result<Self> {
        let mut position = Self::start(game)?;
        let state = data::from_json(&written.view).map_err(WrittenView::misfit)?;
        let flattened = game.program.flattened(&state);
        position.state = flattened.map_err(|error| WrittenView::misfit(format_args!("it is {}", error.message())))?;
        game.program.ask_first(&mut position.state, seat);
        position.history.forget_positions();
        position.history.is_partial = true;
        position.moves_made[seat] = written.moves_made();
        position.payoffs.clear();
        position.viewer = (game.has_secrets() && !sees_all).then_some(seat);
        if position.viewer.is_none() || written.actions.is_empty() {
            position.find_turn()?;
            return Ok(position);
        }
        // The blanks may hide whose turn it is and which moves are legal, so those are taken as they are given.
        let offset = game.encoding().action_offset();
        position.actor = Actor::Seat(seat);
        position.legal = written.actions.iter().map(|action| action.0.wrapping_sub(offset)).collect();
        position.chance_streak = 0;
        if game.secrets == Secrets::Kept && !position.state_gives_same_turn() {
            position.names = Some(names_on_view(game, &position.state, seat, &position.legal));
        }
        Ok(position)
    }

    /// Returns the position as `seat` sees it.
    ///
    /// Without a `guess`, moves are named and played on the view itself. If the blanks change whose turn it is or which
    /// moves are legal, the real moves are kept and `names_on_view` names them.
    pub fn seen_by(&self, seat: usize) -> Result<Self> {
        let mut view = self.clone();
        let program = &self.game.program;
        if let Actor::Seat(chooser) = self.actor {
            program.ask_first(&mut view.state, chooser);
            view.take_back_choices();
            // Where seats move at once, it is each one's turn in its own view.
            if chooser != seat
                && self.viewer.is_none()
                && program.is_joint(&self.state).map_err(|error| self.fail(error))?
            {
                program.ask_first(&mut view.state, seat);
                view.legal.clear();
                view.actor = program.turn(&view.state, &mut view.legal).map_err(|error| self.fail(error))?;
            }
        }
        if !self.game.has_secrets() || self.viewer == Some(seat) {
            return Ok(view);
        }
        view.viewer = Some(seat);
        view.history.forget_positions();
        if view.actor != Actor::Seat(seat) {
            view.legal.clear();
        }
        let whole = std::mem::take(&mut view.state);
        program.view(&whole, seat, &mut view.state).map_err(|error| self.fail(error))?;
        if self.game.secrets == Secrets::Kept && view.actor == Actor::Seat(seat) && !view.state_gives_same_turn() {
            view.names = Some(names_on_view(&self.game, &view.state, seat, &view.legal));
        }
        Ok(view)
    }

    fn take_back_choices(&mut self) {
        for (seat, _) in std::mem::take(&mut self.chosen) {
            self.moves_made[seat] -= 1;
        }
    }

    /// Whether a seat may know less than the position holds.
    pub(super) fn can_hide_something(&self) -> bool {
        self.game.has_secrets() || self.game.program.header > 0
    }

    pub fn state_gives_same_turn(&self) -> bool {
        let mut moves = Vec::new();
        self.game.program.turn(&self.state, &mut moves).is_ok_and(|actor| actor == self.actor) && moves == self.legal
    }

    /// The full state. For a view, this is the same determinization that its search tree uses.
    pub fn full_state(&self) -> Result<Vec<u64>> {
        let Some(seat) = self.viewer else { return Ok(self.state.clone()) };
        let mut variation = Variation::new(self.root(seat)?);
        variation.start_deterministically()?;
        Ok(variation.first)
    }

    /// The error to report when a game has gone on too long and has no known ending.
    pub fn endless_game_error(&self) -> Error {
        self.fail(self.game.endless_game_error(self.history.length()))
    }

    pub(super) fn fail(&self, error: Error) -> Error {
        self.game.fail(error, &self.history, None)
    }

    fn find_turn(&mut self) -> Result<()> {
        let program = &self.game.program;
        self.legal.clear();
        self.actor = program.turn(&self.state, &mut self.legal)?;
        if let Some(key) = self.game.repetition_key(&self.state, self.actor)? {
            if self.game.ends_by_repetition(self.history.times_seen(key)) {
                self.has_ended_by_repetition = true;
                self.actor = Actor::Nobody;
                self.legal.clear();
            }
            self.history.note_seen(key);
        }
        match self.actor {
            Actor::Nobody => self.payoffs = program.payoffs(&self.state)?,
            Actor::Seat(_) => self.chance_streak = 0,
            Actor::Chance => self.chance_streak += 1,
        }
        self.game.check_chance_streak(self.chance_streak)
    }

    fn try_to_play(&mut self, mv: i64) -> Result<()> {
        self.history.push(mv);
        let mut next = Vec::new();
        self.game.program.play(&self.state, mv, &mut next)?;
        let state_before = std::mem::replace(&mut self.state, next);
        if let Actor::Seat(seat) = self.actor {
            self.moves_made[seat] += 1;
            self.last_mover = Some(seat);
            self.chosen.push((seat, Arc::new(LastMove { state_before, mv })));
        }
        if !self.is_within_joint_move() {
            for (seat, last) in self.chosen.drain(..) {
                self.last_moves[seat] = (!self.game.has_secrets()).then_some(last);
            }
        }
        self.find_turn()
    }

    fn root(&self, seat: usize) -> Result<Arc<Root>> {
        if self.game.has_secrets() && self.viewer != Some(seat) {
            return self.seen_by(seat)?.root(seat);
        }
        let hides_choices = self.game.program.header > 0;
        Ok(Arc::new(if hides_choices { self.seen_by(seat)?.root_as_it_is(seat) } else { self.root_as_it_is(seat) }))
    }

    fn root_as_it_is(&self, seat: usize) -> Root {
        Root {
            game: self.game.clone(),
            seat,
            view: self.state.clone(),
            actor: self.actor,
            moves: self.legal.clone(),
            names: self.names.clone(),
            history: self.history.clone(),
            sees_all: false,
        }
    }

    fn stack_of_real_states(&self) -> StateStack {
        let mut stack = StateStack::new(&Arc::new(Root { sees_all: true, ..self.root_as_it_is(0) }));
        stack.start_at_root();
        stack
    }

    /// A seat's final or running score. `None` if the game is unfinished and keeps no running score.
    pub(super) fn score(&self, state: &[u64], seat: usize) -> Option<i64> {
        let so_far = || self.game.keeps_score().then(|| self.game.payoff_so_far(state, seat));
        self.payoffs.get(seat).copied().or_else(so_far)
    }

    pub(super) fn name_of(&self, state: &[u64], mv: i64) -> Result<String> {
        self.game.program.move_name(state, mv).map_err(|error| self.fail(error))
    }

    /// The names of the moves that led here. `None` if one of them shares its name with an earlier legal move, which
    /// `--moves` would take it for.
    fn names_so_far(&self) -> Result<Option<String>> {
        let mut position = Self::start_at(&self.game, self.history.origin().cloned())?;
        let mut played = String::new();
        for mv in self.history.moves() {
            let Some(index) = position.legal.iter().position(|&legal| legal == mv) else { return Ok(None) };
            let name = position.name_of(&position.state, mv)?;
            for &earlier in &position.legal[..index] {
                if position.name_of(&position.state, earlier)? == name {
                    return Ok(None);
                }
            }
            position.play(Move(index as u32))?;
            played.extend([&name, self.game.separator_before(&position.state)]);
        }
        Ok(Some(played.trim_end().to_owned()))
    }
}

impl Position for ScriptedPosition {
    fn actor(&self) -> Actor {
        self.actor
    }

    fn moves(&self) -> Vec<Move> {
        (0..self.legal.len() as u32).map(Move).collect()
    }

    fn action(&self, mv: Move) -> Action {
        let offset = if self.actor == Actor::Chance { 0 } else { self.game.encoding().action_offset() };
        Action(self.legal[mv.0 as usize].wrapping_add(offset))
    }

    fn observe(&self, seat: usize) -> Result<Observation> {
        let program = &self.game.program;
        Ok(self.game.encoding().observe(program.own_cells(&self.seen_by(seat)?.state)))
    }

    fn odds(&self) -> Result<Vec<f64>> {
        let mut odds = Vec::new();
        self.game.program.odds(&self.state, &self.legal, &mut odds).map_err(|error| self.fail(error))?;
        Ok(odds)
    }

    fn play(&mut self, mv: Move) -> Result<()> {
        // A view has blanks, so determinize it before playing on it.
        if self.viewer.is_some() {
            self.state = self.full_state()?;
            self.viewer = None;
            self.names = None;
        }
        self.try_to_play(self.legal[mv.0 as usize]).map_err(|error| self.fail(error))
    }

    fn draw_outcome(&self, rng: &mut Rng) -> Result<Move> {
        let drawn = self.game.sample_chance_move(&self.state, &self.legal, rng, &mut Vec::new());
        Ok(Move(drawn.map_err(|error| self.fail(error))? as u32))
    }

    fn payoff(&self, seat: usize) -> i64 {
        self.payoffs.get(seat).copied().unwrap_or_else(|| self.game.payoff_so_far(&self.state, seat))
    }

    fn view(&self, seat: usize) -> Result<Option<Box<dyn Position>>> {
        Ok(if self.can_hide_something() { Some(Box::new(self.seen_by(seat)?)) } else { None })
    }

    fn view_key(&self, _seat: usize) -> Result<u64> {
        Ok(self.game.program.hash(&self.state))
    }

    /// Replays the real moves, but takes only the seat's own views and moves from them.
    fn recall(&self, seat: usize) -> Result<Option<Recall>> {
        if self.history.is_partial {
            return Ok(None);
        }
        let mut line = Self::start_at(&self.game, self.history.origin().cloned())?.stack_of_real_states();
        let mut recall = Recall::default();
        let mut actions = Vec::new();
        for mv in self.history.moves() {
            let Some(index) = line.move_codes().iter().position(|&legal| legal == mv) else { return Ok(None) };
            if line.actor() == Actor::Seat(seat) {
                actions.clear();
                line.actions(&mut actions);
                recall = recall.seeing(seat, line.view_key(seat)?, &actions).after(actions[index]);
            }
            line.play(index)?;
        }
        Ok(Some(recall))
    }

    fn fast_referee_line(&self) -> Option<Box<dyn Line>> {
        self.game.program.prepare_step();
        Some(Box::new(self.stack_of_real_states()))
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn tree(&self, seat: usize, spare: Option<Box<dyn Tree>>) -> Result<Box<dyn Tree>> {
        Ok(ScriptedTree::new(&self.root(seat)?, spare)?)
    }

    fn moves_made(&self, seat: usize) -> u64 {
        self.moves_made[seat]
    }

    fn seats(&self) -> usize {
        self.game.program.seats()
    }

    fn fast_perft(&self, depth: u32) -> Option<Result<u64>> {
        Some(self.stack_of_real_states().perft(depth))
    }

    fn turn_fields(&self, seat: usize) -> Result<TurnFields> {
        let root = self.root(seat)?;
        let score = self.score(&root.view, seat).unwrap_or(0);
        Ok(vec![
            ("board".into(), TurnValue::Board(Arc::new(Batch::of_root(root)?))),
            ("score".into(), TurnValue::Int(score)),
            ("seat".into(), TurnValue::Int(seat as i64)),
        ])
    }

    fn to_json(&self, _seat: usize) -> Result<serde_json::Value> {
        Ok(to_json(self.game.program.value_of(&self.state)))
    }

    fn move_name(&self, mv: Move) -> Result<String> {
        let index = mv.0 as usize;
        match (&self.names, self.legal.get(index)) {
            (Some(names), _) => Ok(names.get(index).cloned().unwrap_or_default()),
            (None, Some(&mv)) => self.name_of(&self.full_state()?, mv),
            (None, None) => Ok(String::new()),
        }
    }

    fn draw(&self, seat: usize) -> Result<Panel> {
        self.panel(seat)
    }

    fn scene(&self, seat: usize) -> Result<Option<Scene>> {
        self.scene_of(seat)
    }

    fn written(&self, _seat: usize) -> Result<Option<WrittenPosition>> {
        let board = self.history.origin().map(|origin| format!("{}\n", origin.text));
        let options = self.names_so_far()?.map(|names| [(MOVES_OPTION.to_owned(), names)].into());
        Ok(options.map(|options| WrittenPosition { board, options, ..WrittenPosition::default() }))
    }

    fn other_names(&self, mv: Move) -> Result<Vec<String>> {
        if self.names.is_some() {
            return Ok(Vec::new());
        }
        self.game.program.other_names(&self.state, self.legal[mv.0 as usize]).map_err(|error| self.fail(error))
    }

    fn text(&self) -> Result<Option<String>> {
        self.game.program.to_text(&self.state).map_err(|error| self.fail(error))
    }

    fn is_within_joint_move(&self) -> bool {
        self.game.program.is_within_joint_move(&self.state)
    }
}
