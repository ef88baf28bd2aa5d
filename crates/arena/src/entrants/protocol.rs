//! Outside programs as entrants.

use std::path::Path;
use std::sync::Arc;

use plotwright_core::{Player, Result, Rules};

use super::contestant::Contestant;

/// A protocol for talking to an outside program. The user enters such a program as a prefix followed by its command.
pub trait Protocol: Sync {
    /// The prefix, including its colon, such as `tbp:`.
    fn prefix(&self) -> &'static str;
    /// The rule set to play under when nothing else names one.
    fn usual_rules(&self) -> &'static str;
    /// Makes a contestant that runs `command` with `folder` as its working directory.
    fn contestant(
        &self,
        command: &str,
        folder: &Path,
        think_ms: Option<u64>,
        rules: &Rules,
    ) -> Result<Arc<dyn Contestant>>;
}

/// An outside program, under the name that the roster gave it.
#[derive(Clone)]
pub struct OutsideBot {
    pub name: String,
    pub program: Arc<dyn Contestant>,
}

impl Contestant for OutsideBot {
    fn name(&self) -> &str {
        &self.name
    }

    fn player(&self, seed: u64, seat: usize) -> Option<Box<dyn Player>> {
        self.program.player(seed, seat)
    }

    fn fingerprint(&self) -> String {
        self.program.fingerprint()
    }
}
