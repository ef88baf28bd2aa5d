//! Where a seat's looking ahead starts, and how far it has come.
//!
//! All that a strategy is shown comes from a `Root`, which holds the seat's view and no other state. That is why no
//! hook, primitive or search can learn a secret.

use std::sync::Arc;

use super::game::{Game, Imagined, Sequence};
use super::trail::Trail;
use crate::game::{Actor, Rng, Secrets, Stream, mix};
use crate::script::Rule;
use crate::{Error, Result};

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
    // Working memory.
    seen: Vec<u64>,
    legal: Vec<i64>,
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
        Self { first: root.view.clone(), root, moves: Vec::new(), seen: Vec::new(), legal: Vec::new() }
    }

    pub fn move_to(&mut self, root: &Arc<Root>) {
        self.root.clone_from(root);
        self.first.clone_from(&root.view);
        self.moves.clear();
    }

    pub fn follow(&mut self, other: &Self) {
        self.root.clone_from(&other.root);
        self.first.clone_from(&other.first);
        self.moves.clone_from(&other.moves);
    }

    /// Goes back to the root, with a fresh guess if it needs one.
    #[inline]
    pub fn start(&mut self, rng: &mut Rng) -> Result<()> {
        self.moves.clear();
        if !self.root.is_guessed() {
            return Ok(());
        }
        self.guess(rng).map_err(|error| {
            self.first.clone_from(&self.root.view);
            self.root.game.fail(error.note(self.view_note()), &self.root.trail.moves(), None)
        })
    }

    /// The same, with the guess that is the same every time.
    pub fn start_with_fixed_luck(&mut self) {
        // A failure is kept by the game, and the view then stands in for the guess.
        let _ = self.start(&mut self.root.fixed_luck());
    }

    /// See `Game::fail`.
    #[cold]
    pub fn fail(&self, error: Error) -> Error {
        self.fail_after(None, error)
    }

    /// The same, one move further on.
    #[cold]
    pub fn fail_after(&self, last: Option<i64>, error: Error) -> Error {
        let moves: Vec<i64> = self.moves.iter().copied().chain(last).collect();
        let imagined = Imagined { seat: self.root.seat, sequence: Sequence { first: &self.first, moves: &moves } };
        self.root.game.fail(error, &self.root.trail.moves(), Some(imagined))
    }

    fn guess(&mut self, rng: &mut Rng) -> Result<()> {
        let Root { game, seat, view, actor, moves, .. } = &*self.root;
        let program = &game.program;
        program.guess(view, *seat, rng, &mut self.first)?;
        self.seen.resize(game.cells, 0);
        program.view(&self.first, *seat, &mut self.seen)?;
        if self.seen != *view {
            return Err(self.contradiction(&self.first_difference()));
        }
        self.legal.clear();
        if program.turn(&self.first, &mut self.legal)? != *actor || self.legal != *moves {
            return Err(
                self.contradiction(&format!("seat {seat} has the moves {moves:?}, and in the guess {:?}", self.legal))
            );
        }
        Ok(())
    }

    fn first_difference(&self) -> String {
        let [own, guessed] = [&self.root.view, &self.seen].map(|view| self.root.game.program.printed(view));
        let difference = own.lines().zip(guessed.lines()).find(|(own, guessed)| own != guessed);
        difference
            .map(|(own, guessed)| format!("the view has `{own}`, and that of the guess `{guessed}`"))
            .unwrap_or_default()
    }

    fn contradiction(&self, how: &str) -> Error {
        let error = Error::script(format!("`guess` returned a state that contradicts its view: {how}"));
        self.root.game.program.blame(Rule::Guess, error.help("fill in what `view` blanks out, and change nothing else"))
    }

    fn view_note(&self) -> String {
        format!("the view of seat {}:\n{}", self.root.seat, self.root.game.program.printed(&self.root.view))
    }
}
