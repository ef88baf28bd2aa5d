//! The methods of search, and the games that each fits.

use crate::game::{Contest, RuleSet, Secrets};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Beam,
    Expectimax,
    AlphaBeta,
    Mcts,
}

/// What decides which methods fit a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameKind {
    is_script: bool,
    /// The most that share a game which payoffs decide, or else 1.
    seats: usize,
    secrets: Secrets,
    has_foresight: bool,
}

impl GameKind {
    pub fn of(rules: &dyn RuleSet) -> Self {
        Self {
            is_script: rules.script().is_some(),
            seats: if rules.contest() == Contest::Payoff { *rules.seats().end() } else { 1 },
            secrets: rules.secrets(),
            has_foresight: rules.foresight().is_some(),
        }
    }

    pub fn usual_method(self) -> Method {
        match (self.is_script, self.secrets, self.seats) {
            (false, ..) if self.has_foresight => Method::Beam,
            (false, ..) | (true, Secrets::None, 1) => Method::Expectimax,
            (true, Secrets::None, 2) => Method::AlphaBeta,
            (true, ..) => Method::Mcts,
        }
    }

    /// Whether the method walks a `Line` here, and not a `Tree`.
    #[inline]
    pub fn walks_line(self, method: Method) -> bool {
        self.is_script || matches!(method, Method::AlphaBeta | Method::Mcts)
    }

    pub(super) fn hides_nothing(self) -> bool {
        self.secrets == Secrets::None
    }

    /// Whether its searches may go as deep as whole games are long.
    pub(super) fn counts_every_seat(self) -> bool {
        self.is_script || self.seats > 1
    }

    /// For a method that walks a line: the reason, if it cannot see past the seat's own move.
    pub fn why_one_move(self, method: Method) -> Option<&'static str> {
        match method {
            _ if self.secrets == Secrets::Kept => {
                Some("the game hides something, and has no `guess` to look past that")
            }
            Method::AlphaBeta | Method::Mcts => None,
            _ if self.secrets == Secrets::Guessed => Some("only \"mcts\" looks past what is hidden"),
            _ if self.seats > 1 => Some("this search stops where a rival may move; \"alphabeta\" and \"mcts\" go on"),
            Method::Beam => Some("in a game that is a script, a beam looks one move ahead; \"expectimax\" goes on"),
            Method::Expectimax => None,
        }
    }

    fn why_unfit(self, method: Method) -> Option<&'static str> {
        match method {
            Method::AlphaBeta if self.seats == 1 => Some("it needs rivals that take turns"),
            Method::AlphaBeta if self.secrets != Secrets::None => Some("it needs a game that hides nothing"),
            Method::Mcts if self.seats == 1 && self.has_foresight => Some("it needs a game that payoffs decide"),
            _ => None,
        }
    }
}

impl Method {
    pub const NAMED: [(&str, Self); 4] =
        [("beam", Self::Beam), ("expectimax", Self::Expectimax), ("alphabeta", Self::AlphaBeta), ("mcts", Self::Mcts)];

    pub fn follows_chance(self) -> bool {
        self != Self::Beam
    }

    pub(super) fn named(word: &str, game: GameKind) -> Result<Self> {
        let bare = word.replace(['-', '_'], "");
        let Some(&(name, method)) = Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(&bare)) else {
            let names = Self::NAMED.map(|(name, _)| name);
            return Err(Error::input(format!("there is no search method `{word}`")).suggest(word, names));
        };
        let Some(reason) = game.why_unfit(method) else { return Ok(method) };
        let fitting = Self::NAMED.iter().filter(|&&(_, other)| game.why_unfit(other).is_none());
        let names: Vec<&str> = fitting.map(|&(name, _)| name).collect();
        Err(Error::input(format!("`{name}` does not fit this game: {reason}"))
            .help(format!("choose from: {}", names.join(", "))))
    }
}
