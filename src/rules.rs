//! A game with its rules.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use plotwright_arena::RuleChange;
use plotwright_core::threads::with_large_stack;
use plotwright_core::{GivenPosition, PackedRules, State, Viewer, WrittenView};

use crate::{Registry, Result};

/// A game and the rules that it is played under. Cheap to clone. It displays as its rule set and the fields that
/// differ from that: `classic (height: 10)`.
///
/// ```
/// let low_board = plotwright::Rules::load("classic")?.with("height", "10")?;
/// assert_eq!(low_board.game(), "tetris");
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rules(pub(crate) plotwright_core::Rules);

impl Rules {
    /// A bundled rule set by name, or a RON file or a `.game.rhai` file by path.
    ///
    /// # Errors
    /// As for [`Registry::rules`].
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        Registry::bundled().rules(name_or_path)
    }

    /// A copy with one field changed. `value` is RON, as in `10`, `true` or `[0, 1, 2, 4]`.
    ///
    /// # Errors
    /// If the rules have no such field, or it cannot take this value.
    pub fn with(&self, field: &str, value: &str) -> Result<Self> {
        self.0.with(field, value).map(Self)
    }

    /// A copy with several fields changed at once, since a game may refuse some of them without the others.
    ///
    /// # Errors
    /// As for [`Rules::with`].
    pub fn with_all(&self, changes: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let changes = Vec::from_iter(changes.into_iter().map(|(field, value)| RuleChange { field, value }));
        RuleChange::apply_all(&changes, self.0.clone()).map(Self)
    }

    /// Whether a seat plays on until it is lost, with a score that grows on the way, as in Tetris and 2048. Other games
    /// pay their seats at the end.
    pub fn ends_in_loss(&self) -> bool {
        self.0.properties().ends_in_loss
    }

    /// Whether several seats may move at once. A [`Match`](crate::Match) then asks them one after another, and no
    /// seat's view shows what the others have chosen.
    pub fn has_joint_moves(&self) -> bool {
        self.0.properties().has_joint_moves
    }

    /// The game's name, as scripts write it in `GAME`.
    pub fn game(&self) -> &'static str {
        // Games are loaded at run time, so a name can be static only by being leaked. Each is leaked once.
        static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name = names.get(self.0.game()).copied().unwrap_or_else(|| self.0.game().to_owned().leak());
        names.insert(name);
        name
    }

    /// How many seats a game may have.
    pub fn seats(&self) -> RangeInclusive<usize> {
        self.0.properties().seats.clone()
    }

    /// Every seat's [`Action`](crate::Action) is a number below this, so it is the length of an action mask.
    ///
    /// # Errors
    /// If the game is a script whose moves are negative or too large. The error says what to change.
    pub fn action_count(&self) -> Result<usize> {
        with_large_stack(|| self.0.set.action_count())
    }

    /// The first position of a game with the fewest seats. Chance has not acted yet, as to deal or to lay tiles.
    ///
    /// ```
    /// let mut state = plotwright::Rules::load("connect4")?.start()?;
    /// state.apply(state.action_named("4")?)?;
    /// assert_eq!(state.actor(), plotwright::Actor::Seat(1));
    /// # Ok::<(), plotwright::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the game's own rules fail.
    pub fn start(&self) -> Result<State> {
        Ok(State::whole(with_large_stack(|| self.0.set.set_up(&GivenPosition::default()))?, &self.0))
    }

    /// The rules as plain data, with their game's script, for [`Rules::from_packed`] in another process.
    #[doc(hidden)]
    pub fn pack(&self) -> PackedRules {
        self.0.pack()
    }

    #[doc(hidden)]
    pub fn from_packed(packed: &PackedRules) -> Result<Self> {
        with_large_stack(|| packed.unpack(&Registry::bundled().0)).map(Self)
    }

    /// The rules that a state is played under.
    #[doc(hidden)]
    pub fn of_state(state: &State) -> Self {
        Self(state.rules().clone())
    }

    /// Rebuilds what `State::written` gave.
    #[doc(hidden)]
    pub fn state_of(&self, written: &WrittenView, viewer: Viewer) -> Result<State> {
        State::rebuilt(written, viewer, &self.0)
    }

    /// These rules as a file that [`Rules::load`] reads, with every field explained.
    pub fn to_ron(&self) -> String {
        self.0.to_ron()
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
