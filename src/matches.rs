//! A game that waits for its caller's decisions, as a learning environment needs.

use std::sync::Arc;
use std::time::Duration;

use plotwright_arena::{Choosers, Contestant, Waiting, game_seed};
use plotwright_core::threads::with_large_stack;
use plotwright_core::{
    Action, Contest, End, Error, Outcome, Pick, Player, Policy, Reply, Result, SeatControl, Setup, State, Status, Turn,
    Wanted,
};

use crate::workflows::options::{Options, check_range};
use crate::{Entrant, Rules};

/// One game under its full rules, with its luck dealt from a seed. It plays the entrants' seats by itself, and stops
/// whenever one of the caller's seats is to decide.
///
/// ```
/// use plotwright::{Match, Rules};
///
/// let mut game = Match::with_seats(&Rules::load("connect4")?, 1, [None, Some("centrist".into())])?;
/// while let Some((_seat, view)) = game.turn() {
///     game.apply(view.legal_actions()[0])?;
/// }
/// assert!(game.scores()[1] > game.scores()[0], "always taking the first column loses");
/// # Ok::<(), plotwright::Error>(())
/// ```
///
/// # Errors
/// A method that plays on fails if the game's own rules do, and the game then cannot go on. An entrant that fails only
/// forfeits; [`Match::fault`] gives its error.
pub struct Match {
    game: Box<dyn plotwright_core::Match>,
    rules: plotwright_core::Rules,
    /// The player at each seat; `None` where the caller decides.
    players: Vec<Option<Box<dyn Player>>>,
    /// For each seat, the error that made its entrant forfeit.
    faults: Vec<Option<Error>>,
    turn: Option<(usize, State)>,
}

/// The rules and the loaded entrants of a series of [`Match`]es, so that starting one loads nothing. Cheap to clone.
#[derive(Clone)]
pub struct Table {
    rules: plotwright_core::Rules,
    /// The contestant at each seat; `None` where the caller decides.
    seats: Vec<Option<Arc<dyn Contestant>>>,
    max_moves: Option<u64>,
}

impl Table {
    /// Loads the entrants of these seats, in order. `None` is a seat of the caller's.
    ///
    /// # Errors
    /// If the rules do not allow this many seats, or an entrant does not load.
    pub fn new(Rules(rules): &Rules, seats: impl IntoIterator<Item = Option<Entrant>>) -> Result<Self> {
        let seats: Vec<Option<Entrant>> = seats.into_iter().collect();
        let allowed = &rules.properties().seats;
        check_range("seats", Some(seats.len() as u64), *allowed.start() as u64..=*allowed.end() as u64)?;
        let options = Options { rules: Some(rules.clone()), ..Options::default() };
        let load = |entrant: &Option<Entrant>| entrant.as_ref().map(|entrant| entrant.contestant(&options)).transpose();
        Ok(Self { rules: rules.clone(), seats: seats.iter().map(load).collect::<Result<_>>()?, max_moves: None })
    }

    /// The same table, on which a game is capped once a seat has made this many moves.
    #[must_use]
    pub fn with_max_moves(self, max_moves: u64) -> Self {
        Self { max_moves: Some(max_moves), ..self }
    }

    /// The same table, with everyone moved on by this many seats.
    #[must_use]
    pub fn rotated(&self, seats: usize) -> Self {
        let mut rotated = self.clone();
        rotated.seats.rotate_right(seats % self.seats.len());
        rotated
    }

    /// Starts a match with the luck of `plotwright play --seed SEED`, in its game with this number, from 0.
    ///
    /// # Errors
    /// If the game's own rules fail.
    pub fn start(&self, seed: u64, number: u64) -> Result<Match> {
        let seed = game_seed(seed, number);
        let player =
            |(seat, contestant): (usize, &Option<Arc<dyn Contestant>>)| contestant.as_ref()?.player(seed, seat);
        let players: Vec<_> = self.seats.iter().enumerate().map(player).collect();
        let seats = players.iter().map(|player| SeatControl::of_agent(player.as_deref())).collect();
        let setup = Setup { seed, seats, max_moves: self.max_moves, ..Setup::default() };
        let game = with_large_stack(|| self.rules.set.start(&setup))?;
        let faults = vec![None; players.len()];
        let mut started = Match { game, rules: self.rules.clone(), faults, players, turn: None };
        started.play_on(false)?;
        Ok(started)
    }
}

impl Match {
    /// A game with the fewest seats that the rules allow, all of them the caller's. Its luck is that of the first game
    /// of `plotwright play --seed SEED`.
    pub fn new(rules: &Rules, seed: u64) -> Result<Self> {
        Self::with_seats(rules, seed, vec![None; *rules.seats().start()])
    }

    /// A game with these seats, in order. `None` is a seat of the caller's.
    pub fn with_seats(rules: &Rules, seed: u64, seats: impl IntoIterator<Item = Option<Entrant>>) -> Result<Self> {
        Table::new(rules, seats)?.start(seed, 0)
    }

    /// The seat that the game waits for, and its view. `None` once the game is over.
    pub fn turn(&self) -> Option<(usize, &State)> {
        self.turn.as_ref().map(|(seat, view)| (*seat, view))
    }

    /// Plays the waiting seat's move, and goes on to the caller's next turn. An action that is not legal is refused,
    /// and changes nothing.
    pub fn apply(&mut self, action: Action) -> Result<()> {
        self.game.reply(self.reply_of(action)?);
        self.play_on(false).map(drop)
    }

    /// Like [`Match::apply`], in several games. It is quicker, because an entrant that just plays its best-scoring move
    /// decides for all its games at once. If any action is not legal, no game changes.
    pub fn apply_all<'a>(actions: impl IntoIterator<Item = (&'a mut Self, Action)>) -> Result<()> {
        let checked = actions.into_iter().map(|(game, action)| Ok((game.reply_of(action)?, game)));
        let replies = checked.collect::<Result<Vec<_>>>()?;
        with_large_stack(|| {
            let mut games = Vec::from_iter(replies.into_iter().map(|(reply, game)| {
                game.game.reply(reply);
                InFlight { waits_for: game.play_on(true), game }
            }));
            let mut choosers = Choosers::default();
            while choosers.move_all(&mut games).0 > 0 {}
            games.into_iter().try_for_each(|game| game.waits_for.map(drop))
        })
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// Each seat's score so far, as the rules count it.
    pub fn scores(&self) -> Vec<i64> {
        self.outcomes().iter().map(|outcome| outcome.score).collect()
    }

    /// What the game is worth to each seat so far. In a Tetris battle, that is 1 for the survivor and -1 for a seat
    /// that has lost. In any other game it is the score.
    pub fn payoffs(&self) -> Vec<i64> {
        if self.rules.properties().contest != Contest::Survival || self.players.len() == 1 {
            return self.scores();
        }
        let payoff = |end: End| i64::from(end == End::Survived) - i64::from(matches!(end, End::Lost | End::Forfeit));
        self.ends().into_iter().map(payoff).collect()
    }

    /// Why the entrant at this seat has forfeited, if it has.
    pub fn fault(&self, seat: usize) -> Option<&Error> {
        self.faults.get(seat)?.as_ref()
    }

    /// How each seat's game has ended so far.
    pub fn ends(&self) -> Vec<End> {
        self.outcomes().iter().map(|outcome| outcome.end).collect()
    }

    /// What a seat knows of the game now.
    pub fn view(&self, seat: usize) -> Result<State> {
        check_range("seat", Some(seat as u64), 0..=self.players.len() as u64 - 1)?;
        let position = with_large_stack(|| self.game.view(seat))?;
        Ok(State::seen_at(Turn { position: &*position, seat }, &self.rules))
    }

    fn outcomes(&self) -> Vec<Outcome> {
        with_large_stack(|| Ok(self.game.outcomes())).unwrap_or_default()
    }

    fn reply_of(&self, action: Action) -> Result<Reply> {
        let (_, view) = self.turn.as_ref().ok_or_else(|| Error::input("the game waits for no move"))?;
        Ok(Reply::Move(view.legal_move(action)?.into()))
    }

    /// Plays on to the caller's next turn. If it `stops_for_policies`, it returns the policy of an entrant that must
    /// move before then.
    fn play_on(&mut self, stops_for_policies: bool) -> Result<Option<Arc<dyn Policy>>> {
        self.turn = None;
        with_large_stack(|| {
            while !self.game.is_over() {
                let (seat, reply) = match self.game.advance()? {
                    Status::Decide(turn) => match &mut self.players[turn.seat] {
                        Some(player) if stops_for_policies && let Some(policy) = player.policy() => {
                            return Ok(Some(policy));
                        }
                        Some(player) => (turn.seat, decide(&mut **player, turn)),
                        None => {
                            self.turn = Some((turn.seat, State::seen_at(turn, &self.rules)));
                            return Ok(None);
                        }
                    },
                    // The caller's seats leave such questions, like where to send an attack, to the game's default.
                    Status::Ask(turn, question) => match &mut self.players[turn.seat] {
                        Some(player) => (turn.seat, player.answer(turn, &question).map(Reply::Answer)),
                        None => (turn.seat, Ok(Reply::Answer(None))),
                    },
                    Status::Forecast(turn) => {
                        self.players[turn.seat].iter_mut().for_each(|player| player.forecast(turn));
                        continue;
                    }
                    Status::Replayed(..) | Status::StepEnded => continue,
                };
                self.pass_on(seat, reply)?;
            }
            for (seat, player) in self.players.iter_mut().enumerate() {
                if let Some(player) = player {
                    // A match keeps no statistics, so a mistake in making them does not matter.
                    let _ = player.finish(Turn { position: &*self.game.view(seat)?, seat });
                }
            }
            Ok(None)
        })
    }

    /// Gives the game an entrant's reply, which is a forfeit if the entrant failed.
    fn pass_on(&mut self, seat: usize, reply: Result<Reply>) -> Result<()> {
        match reply {
            Err(error) if !error.is_fatal() => {
                (self.faults[seat], self.players[seat]) = (Some(error), None);
                self.game.reply(Reply::Forfeit);
            }
            reply => self.game.reply(reply?),
        }
        Ok(())
    }
}

fn decide(player: &mut dyn Player, turn: Turn<'_>) -> Result<Reply> {
    player.decide(turn, Wanted::Move).map(|made| Reply::Move(made.choice))
}

/// One of the games of `Match::apply_all`.
struct InFlight<'a> {
    game: &'a mut Match,
    waits_for: Result<Option<Arc<dyn Policy>>>,
}

impl Waiting for InFlight<'_> {
    fn policy(&self) -> Option<&Arc<dyn Policy>> {
        self.waits_for.as_ref().ok()?.as_ref()
    }

    fn turn(&self) -> Turn<'_> {
        self.game.game.pending_turn()
    }

    fn resume(&mut self, pick: Option<Pick>, _time: Duration) {
        let turn = self.game.game.pending_turn();
        let reply = match (pick, &mut self.game.players[turn.seat]) {
            (Some(pick), _) => Ok(Reply::Move(pick.choice)),
            (None, Some(player)) => decide(&mut **player, turn),
            (None, None) => Ok(Reply::Forfeit),
        };
        self.waits_for = self.game.pass_on(turn.seat, reply).and_then(|()| self.game.play_on(true));
    }
}
