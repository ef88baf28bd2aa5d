//! Adds the position in view to a suite, for `watch` and `serve`.

use std::path::PathBuf;
use std::sync::Arc;

use plotwright_arena::Contestant;
use plotwright_arena::controller::{MatchController, SeatPosition};
use plotwright_arena::suites::{Expectation, NewCase, suite_of};
use plotwright_core::text::quoted_for_a_shell;
use plotwright_core::{Result, Rules};

/// The suite for games in which no script plays.
const SUITE_WITHOUT_A_SCRIPT: &str = "suite.ron";

#[derive(Clone, Default)]
pub struct SuiteWriter {
    /// The suite that the user named. By default each script has its own.
    pub file: Option<PathBuf>,
}

impl SuiteWriter {
    /// Adds the decision in view. `move_name` is the move that the case is about, by default the one that was played.
    /// Returns a message for the user.
    pub fn add_in_view(
        &self,
        controller: &MatchController,
        expectation: Expectation,
        move_name: Option<&str>,
    ) -> Result<String> {
        let SeatPosition { side, position, view, played, name } = controller.written_position()?;
        let contestants = &controller.series().contestants;
        let mv = move_name.map(|name| view.position.move_named(name)).transpose()?.or(played);
        let name = format!("{}, {name}", contestants[side].name());
        let case = NewCase::new(name, position, view.turn(), mv.map(|mv| (expectation, mv)))?;
        self.add(&case, controller.rules(), contestants, side)
    }

    /// Unless the user named a suite, it is that of the script at `side`, or if that is no file, of the next that is.
    pub fn add(&self, case: &NewCase, rules: &Rules, all: &[Arc<dyn Contestant>], side: usize) -> Result<String> {
        let scripts = all.iter().skip(side).chain(all).filter_map(|contestant| contestant.live());
        let script = scripts.map(|script| &script.spec().source).min_by_key(|source| source.path().is_none());
        let file = self.file.clone().or(script.map(suite_of)).unwrap_or_else(|| SUITE_WITHOUT_A_SCRIPT.into());
        let added = case.add_to(&file, rules)?;
        let script = script.map_or("STRATEGY".to_owned(), |script| quoted_for_a_shell(&script.as_typed()));
        Ok(format!("{added}. To run it: plotwright test {script} {}", quoted_for_a_shell(&file.to_string_lossy())))
    }
}
