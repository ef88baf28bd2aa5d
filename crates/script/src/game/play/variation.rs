//! The root of a seat's lookahead, and the variation that has been played from it.
//!
//! Everything that a strategy sees is derived from a `Root`, which holds the seat's view and never the full state. That
//! is why no hook, primitive or search can learn hidden information.

use std::sync::Arc;

use plotwright_core::{Actor, Error, Result, Rng, Secrets, Stream, mix};

use super::determinize::{Determinizer, InformationSet};
use super::game::{Game, Lookahead};
use super::history::MoveHistory;

/// What one seat knows of a position.
pub struct Root {
    pub game: Arc<Game>,
    pub seat: usize,
    pub view: Vec<u64>,
    pub actor: Actor,
    /// The legal moves. With hidden information, this is empty unless the seat itself is to move.
    pub moves: Vec<i64>,
    /// The names of the moves, if the view is too blank to play them on. See `ScriptedPosition::seen_by`.
    pub names: Option<Arc<[String]>>,
    /// The real moves so far, which no script can read.
    pub history: MoveHistory,
    /// True if `view` is the full state. Only a solver's line has such a root, and no script can look ahead from it.
    pub sees_all: bool,
}

pub struct Variation {
    pub root: Arc<Root>,
    /// The state that the moves are played from: the root's view, or a determinization of it.
    pub first: Vec<u64>,
    pub moves: Vec<i64>,
    /// The `Game::repetition_key` after each of the moves, or 0. Those past the number of moves are stale.
    keys: Vec<u64>,
    /// If set, only the real game's positions count towards a repetition.
    pub ignores_own_positions: bool,
    /// If `first` was determinized partway through the variation, the number of moves that came before it.
    moves_before_guess: usize,
    determinizer: Determinizer,
}

impl Root {
    /// Whether lookahead runs on a determinization of the view, made by the game's `guess`.
    #[inline]
    pub fn is_guessed(&self) -> bool {
        self.game.secrets == Secrets::Guessed && self.actor == Actor::Seat(self.seat) && !self.sees_all
    }

    /// Whether information is hidden and cannot be guessed, so that moves must be played on the view with its blanks.
    #[inline]
    pub fn is_blind(&self) -> bool {
        self.game.has_secrets() && !self.is_guessed() && !self.sees_all
    }

    /// Plays a move on the view. `play` need not work on a view with blanks, and if it fails the view stays the same.
    pub fn play_on_view(&self, mv: i64, next: &mut Vec<u64>) {
        if self.names.is_some() || self.game.program.play(&self.view, mv, next).is_err() {
            next.clone_from(&self.view);
        }
    }

    /// Writes a seat's view of a state that lookahead has reached, or empties `view` if the game has no secrets. `view`
    /// need not work on a state with blanks, and if it fails there the root's view stands in.
    #[inline]
    pub fn write_view(&self, state: &[u64], seat: usize, view: &mut Vec<u64>) -> Result<()> {
        if !self.game.has_secrets() {
            view.clear();
            return Ok(());
        }
        match self.game.program.view(state, seat, view) {
            Err(_) if self.is_blind() => view.clone_from(&self.view),
            written => written?,
        }
        Ok(())
    }

    /// A generator seeded from the view, so that hooks always see the same determinization of it.
    pub fn fixed_rng(&self) -> Rng {
        Rng::new(mix(self.game.program.hash(&self.view), self.seat as u64), Stream::SEARCH, 0)
    }
}

impl Variation {
    /// Call `start` before playing any moves.
    pub fn new(root: Arc<Root>) -> Self {
        Self {
            first: root.view.clone(),
            root,
            moves: Vec::new(),
            keys: Vec::new(),
            ignores_own_positions: false,
            moves_before_guess: 0,
            determinizer: Determinizer::default(),
        }
    }

    pub fn move_to(&mut self, root: &Arc<Root>) {
        self.root.clone_from(root);
        self.first.clone_from(&root.view);
        self.ignores_own_positions = false;
        self.moves.clear();
        self.moves_before_guess = 0;
    }

    pub fn follow(&mut self, other: &Self) {
        self.root.clone_from(&other.root);
        self.first.clone_from(&other.first);
        self.moves.clone_from(&other.moves);
        self.keys.clone_from(&other.keys);
        self.moves_before_guess = other.moves_before_guess;
    }

    /// Goes back to the root, and draws a new determinization if the game needs one.
    #[inline]
    pub fn start(&mut self, rng: &mut Rng) -> Result<()> {
        self.moves.clear();
        self.moves_before_guess = 0;
        if !self.root.is_guessed() {
            return Ok(());
        }
        let Root { game, seat, view, moves, history, .. } = &*self.root;
        let known = InformationSet { seat: *seat, view, moves };
        self.determinizer.guess(game, known, rng, &mut self.first).map_err(|error| game.fail(error, history, None))
    }

    /// Determinizes again at the end of the variation, from what the seat to move knows there, and writes `state`.
    pub fn redeterminize(&mut self, known: InformationSet<'_>, rng: &mut Rng, state: &mut Vec<u64>) -> Result<()> {
        self.determinizer.guess(&self.root.game, known, rng, state).map_err(|error| self.fail(error))?;
        self.first.clone_from(state);
        self.moves_before_guess = self.moves.len();
        Ok(())
    }

    /// Goes back to the root, with a determinization that is the same every time.
    pub fn start_deterministically(&mut self) -> Result<()> {
        self.start(&mut self.root.fixed_rng())
    }

    /// Whether a position ends the game by repetition, if it comes after the first `moves` moves and one more.
    #[inline]
    pub fn is_repeated(&self, key: u64, moves: usize) -> bool {
        let moves = if self.ignores_own_positions { 0 } else { moves };
        let on_the_way = self.keys.iter().take(moves).filter(|&&earlier| earlier == key).count();
        self.root.game.ends_by_repetition(self.root.history.times_seen(key) + on_the_way)
    }

    /// See `Line::repeats_since`.
    #[inline]
    pub fn repeats_since(&self) -> Option<u32> {
        let (&key, earlier) = self.keys.get(..self.moves.len())?.split_last().filter(|&(&key, _)| key != 0)?;
        let needed =
            self.root.game.program.declarations.repetitions?.checked_sub(self.root.history.times_seen(key) + 2)?;
        (1..=earlier.len() as u32).rev().filter(|&moves| earlier[moves as usize - 1] == key).nth(needed)
    }

    /// Notes the position that the last move has led to. Returns whether that ends the game by repetition.
    #[inline(always)]
    pub fn arrive(&mut self, state: &[u64], actor: Actor) -> Result<bool> {
        if self.root.game.program.declarations.repetitions.is_none() { Ok(false) } else { self.note_key(state, actor) }
    }

    fn note_key(&mut self, state: &[u64], actor: Actor) -> Result<bool> {
        let key = self.root.game.repetition_key(state, actor)?;
        let before = self.moves.len().saturating_sub(1);
        self.keys.resize(before, 0);
        self.keys.push(key.unwrap_or(0));
        Ok(key.is_some_and(|key| self.is_repeated(key, before)))
    }

    /// Replaces the moves with others, whose positions are not known.
    pub fn jump_to(&mut self, moves: impl Iterator<Item = i64>) {
        self.moves.clear();
        self.moves.extend(moves);
        self.keys.clear();
    }

    /// Makes an error fatal, and adds the real moves and this variation to its message.
    #[cold]
    pub fn fail(&self, error: Error) -> Error {
        self.fail_after(None, error)
    }

    /// Like `fail`, with the move `last` added to the variation.
    #[cold]
    pub fn fail_after(&self, last: Option<i64>, error: Error) -> Error {
        let moves: Vec<i64> = self.moves.iter().copied().skip(self.moves_before_guess).chain(last).collect();
        let lookahead = Lookahead { seat: self.root.seat, first: &self.first, moves: &moves };
        self.root.game.fail(error, &self.root.history, Some(lookahead))
    }
}
