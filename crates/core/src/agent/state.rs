//! A position that users of the library can step by hand, and its encoding as numbers.

use std::fmt;

use crate::threads::with_large_stack;
use crate::{
    Action, Actor, Error, Grid, Move, Panel, Position, Result, Rng, Rules, Secrets, Turn, Viewer, WrittenView, view_of,
};

/// A position of a game, which can be cloned and played on. It holds no random generator: at a chance node the caller
/// picks an outcome with [`apply`](Self::apply), or draws one with [`sample`](Self::sample). It displays as its board.
///
/// An agent is given a *view*: a state with everything hidden from its seat removed. A view can be played on too. If
/// the game has a `guess` function, that first fills in the hidden information (determinization).
///
/// A state of Tetris follows one seat while its rivals stand still, and chance deals a piece only once the known ones
/// are used up. The whole game, with its previews, garbage and clock, is played by a `Match`.
///
/// # Errors
/// The rules may be a script, so any method that runs them can fail with [`ErrorKind::Game`](crate::ErrorKind).
#[derive(Clone)]
pub struct State {
    position: Box<dyn Position>,
    rules: Rules,
    /// The seat whose view this is, or `None` if nothing is hidden.
    viewer: Option<usize>,
}

impl State {
    #[doc(hidden)]
    pub fn whole(position: Box<dyn Position>, rules: &Rules) -> Self {
        Self { position, rules: rules.clone(), viewer: None }
    }

    #[doc(hidden)]
    pub fn seen_at(turn: Turn<'_>, rules: &Rules) -> Self {
        Self { position: turn.position.fork(), rules: rules.clone(), viewer: Some(turn.seat) }
    }

    /// The state as plain data, which `rebuilt` turns back into a state.
    #[doc(hidden)]
    pub fn written(&self) -> Result<(WrittenView, Viewer)> {
        let seat = if let Actor::Seat(seat) = self.actor() { seat } else { self.viewer.unwrap_or(0) };
        with_large_stack(|| {
            let written = WrittenView::of(Turn { position: &*self.position, seat }, &self.position.moves())?;
            // A view that has been played on has had its blanks filled in.
            let has_blanks = self.viewer == Some(seat)
                && self.actor() == Actor::Seat(seat)
                && view_of(&*self.position, seat)?.to_json(seat)? == written.view;
            Ok((written, Viewer { seat, seats: self.seats(), sees_all: !has_blanks }))
        })
    }

    #[doc(hidden)]
    pub fn rebuilt(written: &WrittenView, viewer: Viewer, rules: &Rules) -> Result<Self> {
        let position = with_large_stack(|| written.position(rules, viewer))?;
        Ok(Self { position, rules: rules.clone(), viewer: (!viewer.sees_all).then_some(viewer.seat) })
    }

    #[doc(hidden)]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    #[doc(hidden)]
    pub fn legal_move(&self, action: Action) -> Result<Move> {
        self.position.legal_move(action)
    }

    /// Who moves next.
    pub fn actor(&self) -> Actor {
        self.position.actor()
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.actor() == Actor::Nobody
    }

    /// How many seats the game has.
    pub fn seats(&self) -> usize {
        self.position.seats()
    }

    /// The legal actions of the seat to move, or the possible outcomes at a chance node. Empty once the game is over.
    pub fn legal_actions(&self) -> Vec<Action> {
        self.position.moves().into_iter().map(|mv| self.position.action(mv)).collect()
    }

    /// One flag for each action number below the rules' `action_count`: true if the seat to move may play it. All are
    /// false if no seat is to move. If the game cannot number its moves, the error says what the game must declare.
    pub fn action_mask(&self) -> Result<Vec<bool>> {
        let mut mask = vec![false; with_large_stack(|| self.rules.set.action_count())?];
        if let Actor::Seat(_) = self.actor() {
            for Action(number) in self.legal_actions() {
                let count = mask.len();
                let place = usize::try_from(number).ok().and_then(|number| mask.get_mut(number));
                *place.ok_or_else(|| unnumbered(&self.rules, number, count))? = true;
            }
        }
        Ok(mask)
    }

    /// The possible outcomes at a chance node, each with its probability. Empty at any other node.
    pub fn chance_outcomes(&self) -> Result<Vec<(Action, f64)>> {
        if self.actor() != Actor::Chance {
            return Ok(Vec::new());
        }
        Ok(self.legal_actions().into_iter().zip(with_large_stack(|| self.position.odds())?).collect())
    }

    /// Plays a move of the seat to move, or of chance. If the action is not legal, it fails and changes nothing.
    pub fn apply(&mut self, action: Action) -> Result<()> {
        let mv = self.position.legal_move(action)?;
        let is_blind = self.viewer.is_some() && self.rules.properties().secrets == Secrets::Kept;
        // The rules may fail on a view with hidden parts blanked out, and their error message could leak those parts.
        let blind = || Error::input("the game hides something and cannot guess it, so this view cannot be played on");
        with_large_stack(|| self.position.play(mv)).map_err(|error| if is_blind { blind() } else { error })
    }

    /// Lets chance act at random, until a seat is to move or the game is over.
    pub fn sample(&mut self, rng: &mut Rng) -> Result<()> {
        while self.actor() == Actor::Chance {
            with_large_stack(|| self.position.sample(rng))?;
        }
        Ok(())
    }

    /// Each seat's payoff if the game ended in this state. Higher is better.
    pub fn payoffs(&self) -> Result<Vec<i64>> {
        with_large_stack(|| Ok((0..self.seats()).map(|seat| self.position.payoff(seat)).collect()))
    }

    /// The name of a legal action, as the command line shows it.
    pub fn action_name(&self, action: Action) -> Result<String> {
        with_large_stack(|| self.position.move_name(self.position.legal_move(action)?))
    }

    /// The name of each of [`legal_actions`](Self::legal_actions), in the same order.
    pub fn action_names(&self) -> Result<Vec<String>> {
        with_large_stack(|| self.position.move_names())
    }

    /// Finds the legal action that has this name, and fails if there is none.
    pub fn action_named(&self, name: &str) -> Result<Action> {
        let names = self.action_names()?;
        match names.iter().position(|legal| legal == name) {
            Some(index) => Ok(self.legal_actions()[index]),
            None if names.is_empty() => Err(Error::input(format!("`{name}` cannot be played, since the game is over"))),
            None => Err(Error::input(format!("`{name}` is not a legal move here")).suggest(name, names)),
        }
    }

    /// A copy of the state without the information hidden from `seat`. A view fails for any seat but its own.
    pub fn view(&self, seat: usize) -> Result<Self> {
        self.check_may_show(seat)?;
        let position = with_large_stack(|| view_of(&*self.position, seat))?;
        Ok(Self { position, rules: self.rules.clone(), viewer: Some(seat) })
    }

    /// Encodes what `seat` knows as numbers. A view fails for any seat but its own.
    pub fn observe(&self, seat: usize) -> Result<Observation> {
        self.check_may_show(seat)?;
        with_large_stack(|| self.position.observe(seat))
    }

    /// The state as a JSON object: a scripted game's own state, or else the board and the fields of a script's `turn`.
    /// Call it on a [`view`](Self::view) to get only what one seat knows.
    pub fn to_json(&self) -> Result<serde_json::Value> {
        with_large_stack(|| self.position.to_json(self.viewer.unwrap_or(0)))
    }

    /// The state in the game's own notation, such as a FEN in chess. `None` if the game has no `to_text`.
    pub fn text(&self) -> Result<Option<String>> {
        with_large_stack(|| self.position.text())
    }

    #[doc(hidden)]
    pub fn panel(&self) -> Result<Panel> {
        with_large_stack(|| self.position.panel_seen_by(self.viewer.unwrap_or(0)))
    }

    fn grid(&self) -> Result<Grid> {
        with_large_stack(|| self.position.board_seen_by(self.viewer.unwrap_or(0)))
    }

    fn check_may_show(&self, seat: usize) -> Result<()> {
        match self.viewer {
            _ if seat >= self.seats() => {
                Err(Error::input(format!("the seats go from 0 to {}, so there is no seat {seat}", self.seats() - 1)))
            }
            Some(viewer) if viewer != seat => Err(Error::input(format!(
                "this is the view of seat {viewer}, so it cannot show what seat {seat} knows"
            ))),
            _ => Ok(()),
        }
    }
}

fn unnumbered(rules: &Rules, number: i64, count: usize) -> Error {
    let help = if rules.game_text().is_some() {
        "number the moves from 0, and say how many there are, as in `const ACTIONS = 64;`"
    } else {
        "list every move in `TurnGame::move_names`"
    };
    Error::input(format!("{} has the action {number}, which is not among its {count} known actions", rules.game()))
        .help(help)
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.grid().map_or_else(|error| format!("error: {error}"), |grid| grid.lines().join("\n")))
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} with {:?} to move:\n{self}", self.rules, self.actor())
    }
}

/// What a seat knows, as numbers for a learning algorithm.
///
/// Every state of a game has the same [`parts`](Self::parts), under the same rules and with the same number of seats.
/// Two states that differ only in something that the seat may not know have equal observations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    /// The numbers of all the parts, concatenated in order.
    pub values: Vec<f32>,
    /// The name and shape of each block of `values`, in order.
    pub parts: Vec<ObservationPart>,
}

/// A named block of an [`Observation`], such as the cells of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObservationPart {
    /// The part's name, such as `cells`, or a key of a scripted game's state.
    pub name: String,
    /// The part's dimensions, outermost first, such as `[rows, columns]`. Empty for a single number.
    pub shape: Vec<usize>,
}

impl Observation {
    /// Appends a part. If there are too few `values` to fill `shape`, it is padded with zeros.
    #[doc(hidden)]
    pub fn add(&mut self, name: &str, shape: &[usize], values: impl IntoIterator<Item = f32>) {
        self.values.extend(values.into_iter().chain(std::iter::repeat(0.0)).take(shape.iter().product()));
        self.parts.push(ObservationPart { name: name.to_owned(), shape: shape.to_vec() });
    }
}
