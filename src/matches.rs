//! A game that waits for its caller's decisions, as a learning environment needs.

use plotwright_arena::game_seed;
use plotwright_core::threads::with_large_stack;
use plotwright_core::{
    Action, End, Error, Outcome, Player, Reply, Result, SeatControl, Setup, State, Status, Turn, Wanted,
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
/// A method that plays on fails if the game's own rules do, or with the error of an entrant that cannot decide.
pub struct Match {
    game: Box<dyn plotwright_core::Match>,
    rules: plotwright_core::Rules,
    /// The player at each seat; `None` where the caller decides.
    players: Vec<Option<Box<dyn Player>>>,
    turn: Option<(usize, State)>,
}

impl Match {
    /// A game with the fewest seats that the rules allow, all of them the caller's. Its luck is that of the first game
    /// of `plotwright play --seed SEED`.
    pub fn new(rules: &Rules, seed: u64) -> Result<Self> {
        Self::with_seats(rules, seed, vec![None; *rules.seats().start()])
    }

    /// A game with these seats, in order. `None` is a seat of the caller's.
    pub fn with_seats(
        Rules(rules): &Rules,
        seed: u64,
        seats: impl IntoIterator<Item = Option<Entrant>>,
    ) -> Result<Self> {
        let seats: Vec<Option<Entrant>> = seats.into_iter().collect();
        let allowed = &rules.properties().seats;
        check_range("seats", Some(seats.len() as u64), *allowed.start() as u64..=*allowed.end() as u64)?;
        let options = Options { rules: Some(rules.clone()), ..Options::default() };
        let seed = game_seed(seed, 0);
        let mut players = Vec::new();
        for (seat, entrant) in seats.iter().enumerate() {
            let contestant = entrant.as_ref().map(|entrant| entrant.contestant(&options)).transpose()?;
            players.push(contestant.and_then(|contestant| contestant.player(seed, seat)));
        }
        let seats = players.iter().map(|player| SeatControl::of_agent(player.as_deref())).collect();
        let setup = Setup { seed, seats, max_moves: None, record: false, start: None, opening: 0 };
        let game = with_large_stack(|| rules.set.start(&setup))?;
        let mut started = Self { game, rules: rules.clone(), players, turn: None };
        started.play_on()?;
        Ok(started)
    }

    /// The seat that the game waits for, and its view. `None` once the game is over.
    pub fn turn(&self) -> Option<(usize, &State)> {
        self.turn.as_ref().map(|(seat, view)| (*seat, view))
    }

    /// Plays the waiting seat's move, and goes on to the caller's next turn. An action that is not legal is refused,
    /// and changes nothing.
    pub fn apply(&mut self, action: Action) -> Result<()> {
        let (_, view) = self.turn.as_ref().ok_or_else(|| Error::input("the game is over"))?;
        self.game.reply(Reply::Move(view.legal_move(action)?.into()));
        self.play_on()
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// Each seat's score so far, as the rules count it. In a game that payoffs decide, these are the payoffs.
    pub fn scores(&self) -> Vec<i64> {
        self.outcomes().iter().map(|outcome| outcome.score).collect()
    }

    /// How each seat's game has ended so far. In Tetris, this says who has survived.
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

    fn play_on(&mut self) -> Result<()> {
        let Self { game, rules, players, turn: waiting } = self;
        *waiting = None;
        with_large_stack(|| {
            while !game.is_over() {
                let reply = match game.advance()? {
                    Status::Decide(turn) => match &mut players[turn.seat] {
                        Some(player) => Reply::Move(player.decide(turn, Wanted::Move)?.choice),
                        None => {
                            *waiting = Some((turn.seat, State::seen_at(turn, rules)));
                            return Ok(());
                        }
                    },
                    // The caller's seats leave such questions, like where to send an attack, to the game's default.
                    Status::Ask(turn, question) => match &mut players[turn.seat] {
                        Some(player) => Reply::Answer(player.answer(turn, &question)?),
                        None => Reply::Answer(None),
                    },
                    Status::Forecast(turn) => {
                        players[turn.seat].iter_mut().for_each(|player| player.forecast(turn));
                        continue;
                    }
                    Status::Replayed(..) | Status::StepEnded => continue,
                };
                game.reply(reply);
            }
            for (seat, player) in players.iter_mut().enumerate() {
                if let Some(player) = player {
                    player.finish(Turn { position: &*game.view(seat)?, seat })?;
                }
            }
            Ok(())
        })
    }
}
