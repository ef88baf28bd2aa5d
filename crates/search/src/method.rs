//! The methods of search, and the games that each fits.

use plotwright_core::{Contest, Error, Interests, Properties, Result, Secrets, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Beam,
    Expectimax,
    AlphaBeta,
    Mcts,
}

/// The properties of a game that decide which search methods fit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameKind {
    pub(super) ends_in_loss: bool,
    has_fixed_seats: bool,
    /// The greatest number of seats that take turns in one position.
    seats: usize,
    pub(super) secrets: Secrets,
    interests: Interests,
    plays_to_win: bool,
    pub(super) has_luck: bool,
    has_joint_moves: bool,
    has_depth_limit: bool,
}

impl GameKind {
    pub fn of(game: &Properties) -> Self {
        Self {
            ends_in_loss: game.ends_in_loss,
            has_fixed_seats: game.seats.start() == game.seats.end(),
            seats: if game.contest == Contest::Survival { 1 } else { *game.seats.end() },
            secrets: game.secrets,
            interests: game.objective.interests,
            plays_to_win: game.objective.plays_to_win(),
            has_luck: game.has_luck,
            has_joint_moves: game.has_joint_moves,
            has_depth_limit: game.depth_limit.is_some(),
        }
    }

    /// The default method. `is_given_a_depth` is true if the script sets `depth` and does not set `playouts`.
    #[inline]
    pub fn usual_method(self, is_given_a_depth: bool) -> Method {
        match (self.secrets, self.seats) {
            _ if self.has_depth_limit => Method::Beam,
            // Expectimax does not assume that the other seats are opponents, so it suits any number of them.
            _ if self.ends_in_loss || !self.has_fixed_seats => Method::Expectimax,
            (Secrets::None, 1) => Method::Expectimax,
            _ if self.has_joint_moves => Method::Mcts,
            (Secrets::None, 2) if self.interests == Interests::Opposed => Method::AlphaBeta,
            (Secrets::None, 2) if is_given_a_depth => Method::Expectimax,
            _ => Method::Mcts,
        }
    }

    /// Whether the search makes one move at a time along a `Line`, rather than a batch at a time in a `Tree`. A batch
    /// is quicker, but shows only one seat's moves and whether each loses, not what an ending pays.
    #[inline]
    pub fn walks_line(self, method: Method) -> bool {
        !self.ends_in_loss || matches!(method, Method::AlphaBeta | Method::Mcts)
    }

    /// Whether this method averages wins with evaluations, in which case the two need a common scale.
    pub fn averages_wins(self, method: Method) -> bool {
        let averages = self.has_luck || method == Method::Mcts || self.secrets == Secrets::Guessed;
        self.plays_to_win && self.secrets != Secrets::Kept && averages
    }

    /// If this method cannot search past the seat's own move in this game, explains why. It applies to `Line` searches.
    pub fn why_one_move(self, method: Method) -> Option<&'static str> {
        match method {
            _ if self.secrets == Secrets::Kept => {
                Some("the game hides something, and has no `guess` to look past that")
            }
            Method::AlphaBeta | Method::Mcts => None,
            _ if self.secrets == Secrets::Guessed => Some("only \"mcts\" looks past what is hidden"),
            Method::Beam if self.seats > 1 => Some("a beam stops where a rival may move; the other methods go on"),
            Method::Beam => {
                Some("in a game that ends with a payoff, a beam looks one move ahead; \"expectimax\" goes on")
            }
            Method::Expectimax if self.seats > limits::SEATS => Some("with so many seats, only \"mcts\" goes on"),
            Method::Expectimax => None,
        }
    }

    fn why_unfit(self, method: Method) -> Option<&'static str> {
        match method {
            Method::AlphaBeta if self.seats == 1 => Some("it needs rivals that take turns"),
            Method::AlphaBeta if self.secrets != Secrets::None => Some("it needs a game that hides nothing"),
            Method::Mcts if self.seats == 1 && self.has_depth_limit => Some("it needs a game that payoffs decide"),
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
