//! Outside programs as entrants.

use std::path::Path;
use std::sync::Arc;

use plotwright_core::{Player, Result, Rules};

use super::contestant::Contestant;

/// A way to talk to an outside program, which the user names as `PREFIX` and then its command.
pub trait Protocol: Sync {
    /// With its colon.
    fn prefix(&self) -> &'static str;
    /// The rule set to play under when nothing else names one.
    fn usual_rules(&self) -> &'static str;
    /// The command runs in `folder`.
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
