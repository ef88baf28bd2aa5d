//! A state as a position. A move is its index among the legal ones.

use std::sync::Arc;

use plotwright_core::{
    Actor, Error, Grid, MOVES_OPTION, Move, Observation, Observations, Panel, Position, Readout, Result, Rng, Secrets,
    Tree, WrittenPosition, limits,
};

use super::batch::Batch;
use super::game::Game;
use super::names::names_on_view;
use super::path::Path;
use super::route::{Root, Route};
use super::trail::Trail;
use super::tree::ScriptedTree;

/// If the game makes a mistake, it keeps that, and the position is over.
#[derive(Clone)]
pub struct ScriptedPosition {
    game: Arc<Game>,
    state: Vec<u64>,
    actor: Actor,
    legal: Vec<i64>,
    /// For each seat, once the game is over.
    payoffs: Vec<i64>,
    moves_made: [u64; limits::SEATS],
    /// How often chance has acted since a seat last did.
    run_of_chance: u64,
    /// The seat whose view `state` is; `None` if it is whole.
    viewer: Option<usize>,
    /// Of the legal moves, where the view does not have them.
    names: Option<Arc<[String]>>,
    /// Each seat's, where nothing is hidden: a move may be a secret too.
    last_moves: [Option<Arc<LastMove>>; limits::SEATS],
    trail: Trail,
}

struct LastMove {
    state_before: Vec<u64>,
    mv: i64,
}

impl ScriptedPosition {
    pub fn start(game: &Arc<Game>) -> Self {
        let mut position = Self {
            game: game.clone(),
            state: game.program.start.clone(),
            actor: Actor::Nobody,
            legal: Vec::new(),
            payoffs: Vec::new(),
            moves_made: [0; limits::SEATS],
            run_of_chance: 0,
            viewer: None,
            names: None,
            last_moves: Default::default(),
            trail: Trail::default(),
        };
        if let Err(error) = position.find_turn() {
            position.end_by(error);
        }
        position
    }

    pub fn state(&self) -> &[u64] {
        &self.state
    }

    /// As the script has them.
    pub fn legal(&self) -> &[i64] {
        &self.legal
    }

    /// With no `guess`, moves are named and played on the view. If its blanks make it another's turn, or give it other
    /// moves, the moves keep their numbers and get their names from `names_on_view`.
    pub fn seen_by(&self, seat: usize) -> Self {
        let mut view = self.clone();
        if !self.game.has_secrets() || self.viewer == Some(seat) {
            return view;
        }
        view.viewer = Some(seat);
        if self.actor != Actor::Seat(seat) {
            view.legal.clear();
        }
        if let Err(error) = self.game.program.view(&self.state, seat, &mut view.state) {
            self.fail(error);
            view.state.clone_from(&self.game.program.start);
        }
        if self.game.secrets == Secrets::Kept && self.actor == Actor::Seat(seat) && !view.has_turn_of_its_state() {
            view.names = Some(names_on_view(&self.game, &view.state, seat, &self.legal));
        }
        view
    }

    pub fn has_turn_of_its_state(&self) -> bool {
        let mut moves = Vec::new();
        self.game.program.turn(&self.state, &mut moves).is_ok_and(|actor| actor == self.actor) && moves == self.legal
    }

    /// The state, or for a view the guess that its tree makes.
    pub fn whole_state(&self) -> Vec<u64> {
        let Some(seat) = self.viewer else { return self.state.clone() };
        let mut route = Route::new(self.root(seat));
        route.start_with_fixed_luck();
        route.first
    }

    /// Makes it the game's mistake that play has come this far.
    pub fn fail_for_having_no_end(&self) -> Error {
        let error = self.game.fail(self.game.has_no_end(self.trail.length()), &self.trail.moves(), None);
        self.game.fault().cloned().unwrap_or(error)
    }

    fn fail(&self, error: Error) {
        self.game.fail(error, &self.trail.moves(), None);
    }

    fn end_by(&mut self, error: Error) {
        self.fail(error);
        self.actor = Actor::Nobody;
        self.legal.clear();
        self.payoffs = vec![0; self.seats()];
    }

    fn find_turn(&mut self) -> Result<()> {
        let program = &self.game.program;
        self.legal.clear();
        self.actor = program.turn(&self.state, &mut self.legal)?;
        match self.actor {
            Actor::Nobody => self.payoffs = program.payoffs(&self.state)?,
            Actor::Seat(_) => self.run_of_chance = 0,
            Actor::Chance => self.run_of_chance += 1,
        }
        self.game.check_run_of_chance(self.run_of_chance)
    }

    fn try_to_play(&mut self, mv: i64) -> Result<()> {
        self.trail.push(mv);
        let mut next = vec![0; self.game.cells];
        self.game.program.play(&self.state, mv, &mut next)?;
        let state_before = std::mem::replace(&mut self.state, next);
        if let Actor::Seat(seat) = self.actor {
            self.moves_made[seat] += 1;
            self.last_moves[seat] = (!self.game.has_secrets()).then(|| Arc::new(LastMove { state_before, mv }));
        }
        self.find_turn()
    }

    /// A view cannot be played on, so its tree's guess takes its place.
    fn make_whole(&mut self) {
        if self.viewer.is_some() {
            self.state = self.whole_state();
            self.viewer = None;
            self.names = None;
        }
    }

    fn root(&self, seat: usize) -> Arc<Root> {
        if self.game.has_secrets() && self.viewer != Some(seat) {
            return self.seen_by(seat).root(seat);
        }
        self.root_as_it_is(seat)
    }

    fn root_as_it_is(&self, seat: usize) -> Arc<Root> {
        Arc::new(Root {
            game: self.game.clone(),
            seat,
            view: self.state.clone(),
            actor: self.actor,
            moves: self.legal.clone(),
            names: self.names.clone(),
            trail: self.trail.clone(),
        })
    }

    /// `None` if there is none until the end.
    fn score(&self, state: &[u64], seat: usize) -> Option<i64> {
        let so_far = || self.game.keeps_score().then(|| self.game.payoff_so_far(state, seat));
        self.payoffs.get(seat).copied().or_else(so_far)
    }

    fn name_of(&self, state: &[u64], mv: i64) -> String {
        self.game.program.move_name(state, mv).unwrap_or_else(|error| {
            self.fail(error);
            mv.to_string()
        })
    }

    /// Of the moves that led here. `None` if one of them shares its name with a move that would be taken for it.
    fn names_so_far(&self) -> Option<Vec<String>> {
        let mut position = Self::start(&self.game);
        let mut played = Vec::new();
        for mv in self.trail.moves() {
            let index = position.legal.iter().position(|&legal| legal == mv)?;
            let name = position.name_of(&position.state, mv);
            if position.legal[..index].iter().any(|&earlier| position.name_of(&position.state, earlier) == name) {
                return None;
            }
            played.push(name);
            position.play(Move(index as u32));
        }
        Some(played)
    }

    /// Where all see the same, one board serves them all. So it does on the screen of a person who plays.
    fn grid(&self, seat: usize) -> Grid {
        let drawing = match self.viewer {
            None if self.game.has_secrets() => self.game.program.draw(&self.seen_by(seat).state),
            viewer if viewer.unwrap_or(0) == seat => self.game.program.draw(&self.state),
            _ => return Grid::default(),
        };
        Grid::of_text(&drawing.map_err(|error| self.fail(error)).unwrap_or_default())
    }
}

impl Position for ScriptedPosition {
    fn actor(&self) -> Actor {
        self.actor
    }

    fn moves(&self) -> Vec<Move> {
        (0..self.legal.len() as u32).map(Move).collect()
    }

    fn odds(&self) -> Vec<f64> {
        let mut odds = Vec::new();
        if let Err(error) = self.game.program.odds(&self.state, &self.legal, &mut odds) {
            self.fail(error);
            odds.resize(self.legal.len(), 0.0);
        }
        odds
    }

    fn play(&mut self, mv: Move) {
        self.make_whole();
        if let Err(error) = self.try_to_play(self.legal[mv.0 as usize]) {
            self.end_by(error);
        }
    }

    fn sample(&mut self, rng: &mut Rng) {
        match self.game.draw_move(&self.state, &self.legal, rng, &mut Vec::new()) {
            Ok(index) => self.play(Move(index as u32)),
            Err(error) => self.end_by(error),
        }
    }

    fn payoff(&self, seat: usize) -> i64 {
        self.payoffs.get(seat).copied().unwrap_or_else(|| self.game.payoff_so_far(&self.state, seat))
    }

    fn view(&self, seat: usize) -> Option<Box<dyn Position>> {
        self.game.has_secrets().then(|| Box::new(self.seen_by(seat)) as Box<dyn Position>)
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn tree(&self, seat: usize, spare: Option<Box<dyn Tree>>) -> Box<dyn Tree> {
        ScriptedTree::new(&self.root(seat), spare)
    }

    fn moves_made(&self, seat: usize) -> u64 {
        self.moves_made[seat]
    }

    fn seats(&self) -> usize {
        self.game.program.seats()
    }

    fn ends_in_loss(&self) -> bool {
        false
    }

    fn count_lines(&self, depth: u32) -> Option<Result<u64>> {
        let root = self.root_as_it_is(0);
        let mut path = Path::new(&root);
        path.start_at_root();
        Some(path.count_lines(depth))
    }

    fn observations(&self, seat: usize) -> Observations {
        let root = self.root(seat);
        let score = self.score(&root.view, seat).unwrap_or(0);
        vec![
            ("board".into(), Observation::Board(Arc::new(Batch::of_root(root)))),
            ("score".into(), Observation::Int(score)),
            ("seat".into(), Observation::Int(seat as i64)),
        ]
    }

    fn move_name(&self, mv: Move) -> String {
        let index = mv.0 as usize;
        match &self.names {
            Some(names) => names.get(index).cloned(),
            None => self.legal.get(index).map(|&mv| self.name_of(&self.whole_state(), mv)),
        }
        .unwrap_or_default()
    }

    fn draw(&self, seat: usize) -> Panel {
        let score = self.score(&self.state, seat).map_or("-".to_owned(), |score| score.to_string());
        let mut readouts = vec![Readout::new("score", score), Readout::new("moves", self.moves_made[seat])];
        if self.game.has_secrets() {
            readouts.insert(0, Readout::new("seat", seat));
        } else {
            let name = self.last_moves[seat].as_ref().map(|last| self.name_of(&last.state_before, last.mv));
            readouts.push(Readout::new("played", name.unwrap_or_default()));
        }
        Panel { grid: self.grid(seat), readouts }
    }

    fn written(&self, _seat: usize) -> Option<WrittenPosition> {
        let options = [(MOVES_OPTION.to_owned(), self.names_so_far()?.join(" "))].into();
        Some(WrittenPosition { board: None, options })
    }
}
