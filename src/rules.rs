//! A game with its rules.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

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

    /// The game's name, as scripts write it in `GAME`.
    pub fn game(&self) -> &'static str {
        // Games are loaded at run time, so a name can be static only by being leaked. Each is leaked once.
        static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name = names.get(self.0.game()).copied().unwrap_or_else(|| self.0.game().to_owned().leak());
        names.insert(name);
        name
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
