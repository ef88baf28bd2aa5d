//! A match of one seat, a move at a time: all that a game played alone has in common with the others.

use std::any::Any;

use super::{
    Agents, Control, End, Fact, Facts, Grid, Key, Match, Move, Outcome, Panel, ROOT, Setup, Tape, TapeReader, Tree,
    Turn,
};

/// The live position of a game played alone.
pub trait Solitaire: Send {
    /// Rooted at the current position.
    fn tree(&mut self) -> &mut dyn Tree;
    /// Plays a legal move, and lets chance act.
    fn play(&mut self, mv: Move);
    fn is_lost(&mut self) -> bool;
    fn score(&self) -> i64;
    fn details(&self) -> Vec<(&'static str, i64)>;
    /// What `turn` shows, besides the score and the move number.
    fn facts(&self) -> Facts;
    fn grid(&self) -> Grid;
    fn move_for(&self, key: Key) -> Option<Move>;
    fn position(&self) -> &dyn Any;
}

pub struct Solo<G> {
    game: G,
    driver: Driver,
    moves: u64,
    max_moves: u64,
    end: End,
    tape: Tape,
}

enum Driver {
    Agent,
    Keys(Option<Move>),
    Tape(TapeReader),
}

impl<G: Solitaire> Solo<G> {
    pub fn new(mut game: G, setup: &Setup) -> Self {
        let driver = match setup.seats.first() {
            Some(Control::Keys) => Driver::Keys(None),
            Some(Control::Tape(text)) => Driver::Tape(TapeReader::new(text)),
            Some(Control::Agent) | None => Driver::Agent,
        };
        let end = if game.is_lost() { End::Lost } else { End::Unfinished };
        Self {
            game,
            driver,
            moves: 0,
            max_moves: setup.max_moves.unwrap_or(u64::MAX),
            end,
            tape: Tape::new(setup.record),
        }
    }

    fn legal(&mut self, mv: Option<Move>) -> Option<Move> {
        mv.filter(|mv| self.game.tree().expand(ROOT).moves().contains(mv))
    }
}

impl<G: Solitaire> Match for Solo<G> {
    fn advance(&mut self, agents: &mut dyn Agents) {
        let choice = match &mut self.driver {
            _ if self.end != End::Unfinished => return,
            Driver::Keys(None) => return,
            Driver::Keys(pressed) => pressed.take(),
            Driver::Agent => agents.decide(0, self).map(|decision| decision.mv),
            Driver::Tape(tape) => {
                let stored = tape.next().map(Move);
                let played = self.legal(stored);
                agents.witness(0, self, played);
                played
            }
        };
        let Some(mv) = choice else {
            self.end = End::Forfeit;
            return;
        };
        self.tape.write(mv.0);
        self.game.play(mv);
        self.moves += 1;
        if self.game.is_lost() {
            self.end = End::Lost;
        } else if self.moves >= self.max_moves {
            self.end = End::Capped;
        }
    }

    fn is_over(&self) -> bool {
        self.end != End::Unfinished
    }

    fn outcomes(&self) -> Vec<Outcome> {
        let details = self.game.details().into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect();
        let (moves, score) = (self.moves, self.game.score());
        vec![Outcome { moves, score, end: self.end, lasted: moves, details, tape: self.tape.text() }]
    }

    fn panels(&self) -> Vec<Panel> {
        let facts = vec![("score", self.game.score().to_string()), ("moves", self.moves.to_string())];
        vec![Panel { grid: self.game.grid(), facts }]
    }

    fn press(&mut self, _seat: usize, key: Key) {
        if let Driver::Keys(_) = self.driver {
            self.driver = Driver::Keys(self.legal(self.game.move_for(key)));
        }
    }

    fn with_turn(&mut self, _seat: usize, visit: &mut dyn FnMut(&mut dyn Turn)) {
        visit(self);
    }
}

impl<G: Solitaire> Turn for Solo<G> {
    fn tree(&mut self) -> &mut dyn Tree {
        self.game.tree()
    }

    fn facts(&self) -> Facts {
        let mut facts = self.game.facts();
        facts.extend([("move_number", Fact::Int(self.moves as i64 + 1)), ("score", Fact::Int(self.game.score()))]);
        facts
    }

    fn position(&self) -> &dyn Any {
        self.game.position()
    }
}
