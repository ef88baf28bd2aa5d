//! Scripts that are loaded and ready to play.

use std::path::Path;

use crate::{Event, Result, Rules};

/// A script that is loaded, checked and compiled, ready to play. Cheap to clone.
///
/// ```
/// use plotwright::{Rules, Strategy};
///
/// let rules = Rules::load("classic")?.with("height", "8")?;
/// let wary = Strategy::load("dellacherie", &rules)?.with_weight("holes", -5.0)?.named("wary");
/// assert_eq!(wary.name(), "wary");
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Strategy(pub(crate) plotwright_script::Strategy);

/// A strategy that follows edits to its script, its parents and its imports. Cheap to clone; the files are watched
/// until the last clone is dropped.
///
/// A save takes effect at the next decision of every game in progress. A version that fails, at load or in play, is
/// reported, and the last good one plays on.
#[derive(Clone)]
pub struct LiveStrategy(pub(crate) plotwright_script::LiveStrategy);

impl Strategy {
    /// Loads a bundled strategy by name, or a `.rhai` file by path, to play under `rules`.
    ///
    /// # Errors
    /// If there is no such script, it has a mistake, or it is for another game.
    pub fn load(name_or_path: impl AsRef<Path>, rules: &Rules) -> Result<Self> {
        plotwright_script::Strategy::load(name_or_path, &rules.0).map(Self)
    }

    /// Loads a script from its text. It can extend a bundled strategy, but load no file.
    ///
    /// # Errors
    /// If the script has a mistake, or is for another game.
    pub fn from_text(name: &str, text: &str, rules: &Rules) -> Result<Self> {
        plotwright_script::Strategy::from_text(name, text, &rules.0).map(Self)
    }

    /// The name that tables show: the file's stem, unless [`Strategy::named`] gave another.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The same strategy under another name.
    #[must_use]
    pub fn named(&self, name: &str) -> Self {
        Self(self.0.named(name))
    }

    /// A copy with a weight changed in every plot, or in one if `name` is `PLOT.WEIGHT`. Nothing is compiled again.
    ///
    /// # Errors
    /// If the script has no such weight, or the value is not finite.
    pub fn with_weight(&self, name: &str, value: f64) -> Result<Self> {
        self.0.with_weight(name, value).map(Self)
    }

    /// A copy with a key of `SEARCH` changed in every plot.
    ///
    /// # Errors
    /// If there is no such key, or it cannot take this value.
    pub fn with_search(&self, key: &str, value: f64) -> Result<Self> {
        self.0.with_search(key, value).map(Self)
    }

    /// A copy that stays in one plot.
    ///
    /// # Errors
    /// If the script has no such plot.
    pub fn with_plot(&self, plot: &str) -> Result<Self> {
        self.0.with_plot(plot).map(Self)
    }
}

impl LiveStrategy {
    /// Loads a `.rhai` file and starts to follow it. `log` is told of reloads and failures.
    ///
    /// # Errors
    /// As for [`Strategy::load`].
    pub fn follow(path: impl AsRef<Path>, rules: &Rules, log: impl Fn(Event) + Send + Sync + 'static) -> Result<Self> {
        plotwright_script::LiveStrategy::follow(path, &rules.0, log).map(Self)
    }

    /// The version that is playing now.
    pub fn current(&self) -> Strategy {
        Strategy(self.0.current())
    }
}
