//! Events that are reported to the user of a running script: prints, warnings and reloads.

use std::fmt;
use std::sync::Arc;

use plotwright_core::text::printable;
use plotwright_core::{Error, GameScript};

use crate::Strategy;

/// Something that the user of a running script should hear of. It displays as a message for them.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// The script called `print` or `debug`.
    Printed {
        /// The strategy.
        name: String,
        /// One line, safe to show in a terminal.
        text: String,
    },
    /// The script loads, but something in it deserves a look, such as a hook that is not compiled.
    Warning {
        /// The warning, with its place in the script.
        warning: Error,
    },
    /// A save has taken effect.
    Reloaded {
        /// The strategy.
        name: String,
        /// The first version is 1.
        version: u32,
    },
    /// A save failed to load, or failed in play.
    Rejected {
        /// The strategy.
        name: String,
        /// The error that caused the rejection.
        error: Error,
        /// The version that plays on; 0 if there is none.
        playing: u32,
    },
}

pub type Log = Arc<dyn Fn(Event) + Send + Sync>;

impl Strategy {
    /// Sends `log` the warnings and prints that loading produced.
    pub fn announce(&self, log: &Log) {
        for warning in self.rules().set.script().map(GameScript::take_warnings).unwrap_or_default() {
            log(Event::Warning { warning });
        }
        let of_class = self.stand_in().into_iter().flat_map(|stand_in| &stand_in.prints);
        for text in of_class.chain(&self.program().script.prints) {
            log(Event::Printed { name: self.name().to_owned(), text: text.clone() });
        }
        for warning in self.warnings() {
            log(Event::Warning { warning });
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Printed { name, text } => write!(f, "[{}] {text}", printable(name)),
            Self::Warning { warning } => f.write_str(&warning.as_warning()),
            Self::Reloaded { name, version } => write!(f, "reloaded: {}@{version} is playing", printable(name)),
            Self::Rejected { name, error, playing: 0 } => {
                write!(f, "error: {error}\n{} is left out until it is mended", printable(name))
            }
            Self::Rejected { name, error, playing } => {
                write!(f, "error: {error}\n{}@{playing} plays on", printable(name))
            }
        }
    }
}
