//! Where a seat's looking ahead starts, and how far it has come.
//!
//! All that a strategy is shown comes from a `Root`, which holds the seat's view and no other state. That is why no
//! hook, primitive or search can learn a secret.

use std::sync::Arc;

use plotwright_core::{Actor, Error, Result, Rng, Secrets, Stream, mix};

use super::game::{Game, Imagined, Sequence};
use super::guesser::{Guesser, Known};
use super::trail::Trail;

/// What one seat knows of a position.
pub struct Root {
    pub game: Arc<Game>,
    pub seat: usize,
    pub view: Vec<u64>,
    pub actor: Actor,
    /// Where something is hidden, a seat is told only of its own.
    pub moves: Vec<i64>,
    /// Their names, if nothing can be played on the view. See `ScriptedPosition::seen_by`.
    pub names: Option<Arc<[String]>>,
    /// Only for messages about the game's mistakes, which no script can read.
    pub trail: Trail,
}

pub struct Route {
    pub root: Arc<Root>,
    /// The state that the moves are played from: the root's view, or a guess that fits it.
    pub first: Vec<u64>,
    pub moves: Vec<i64>,
    /// How many of the moves came before `first`, if that is a guess that was made along the way.
    moves_before_guess: usize,
    guesser: Guesser,
}

impl Root {
    /// Whether a whole state stands in for the view.
    #[inline]
    pub fn is_guessed(&self) -> bool {
        self.game.secrets == Secrets::Guessed && self.actor == Actor::Seat(self.seat)
    }

    /// Whether moves must be played on the view itself, blanks and all.
    #[inline]
    pub fn is_blind(&self) -> bool {
        self.game.has_secrets() && !self.is_guessed()
    }

    /// The game's functions need not work on a view with blanks. Where they do not, the move changes nothing.
    pub fn play_on_view(&self, mv: i64, next: &mut [u64]) {
        if self.names.is_some() || self.game.program.play(&self.view, mv, next).is_err() {
            next.copy_from_slice(&self.view);
        }
    }

    /// For the guess of a batch, which must be the same every time.
    pub fn fixed_luck(&self) -> Rng {
        Rng::new(mix(Game::key(&self.view), self.seat as u64), Stream::SEARCH, 0)
    }
}

impl Route {
    /// It has yet to `start`.
    pub fn new(root: Arc<Root>) -> Self {
        Self { first: root.view.clone(), root, moves: Vec::new(), moves_before_guess: 0, guesser: Guesser::default() }
    }

    pub fn move_to(&mut self, root: &Arc<Root>) {
        self.root.clone_from(root);
        self.first.clone_from(&root.view);
        self.moves.clear();
        self.moves_before_guess = 0;
    }

    pub fn follow(&mut self, other: &Self) {
        self.root.clone_from(&other.root);
        self.first.clone_from(&other.first);
        self.moves.clone_from(&other.moves);
        self.moves_before_guess = other.moves_before_guess;
    }

    /// Goes back to the root, with a fresh guess if it needs one.
    #[inline]
    pub fn start(&mut self, rng: &mut Rng) -> Result<()> {
        self.moves.clear();
        self.moves_before_guess = 0;
        if !self.root.is_guessed() {
            return Ok(());
        }
        let Root { game, seat, view, moves, trail, .. } = &*self.root;
        let known = Known { seat: *seat, view, moves };
        self.guesser.guess(game, known, rng, &mut self.first).map_err(|error| game.fail(error, &trail.moves(), None))
    }

    /// Writes a guess that another seat makes where the route has come to, and goes on from that.
    pub fn guess_again(&mut self, known: Known<'_>, rng: &mut Rng, state: &mut [u64]) -> Result<()> {
        self.guesser.guess(&self.root.game, known, rng, state).map_err(|error| self.fail(error))?;
        self.first.copy_from_slice(state);
        self.moves_before_guess = self.moves.len();
        Ok(())
    }

    /// Goes back to the root, with a guess that is the same every time.
    pub fn start_with_fixed_luck(&mut self) -> Result<()> {
        self.start(&mut self.root.fixed_luck())
    }

    /// See `Game::fail`.
    #[cold]
    pub fn fail(&self, error: Error) -> Error {
        self.fail_after(None, error)
    }

    /// The same, one move further on.
    #[cold]
    pub fn fail_after(&self, last: Option<i64>, error: Error) -> Error {
        let moves: Vec<i64> = self.moves.iter().copied().skip(self.moves_before_guess).chain(last).collect();
        let imagined = Imagined { seat: self.root.seat, sequence: Sequence { first: &self.first, moves: &moves } };
        self.root.game.fail(error, &self.root.trail.moves(), Some(imagined))
    }
}
