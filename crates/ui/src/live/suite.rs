//! Adds the position in view to a suite, for `watch` and `serve`.

use std::path::PathBuf;
use std::sync::Arc;

use plotwright_arena::Contestant;
use plotwright_arena::controller::{MatchController, SeatPosition};
use plotwright_arena::suites::{Expectation, NewCase, how_to_run, suite_of};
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
        let Some(script) = scripts.map(|script| script.spec()).min_by_key(|spec| spec.source.path().is_none()) else {
            return case.add_to(self.file.as_deref().unwrap_or(SUITE_WITHOUT_A_SCRIPT.as_ref()), rules);
        };
        let file = self.file.clone().unwrap_or_else(|| suite_of(&script.source));
        Ok(format!("{}. {}", case.add_to(&file, rules)?, how_to_run(&file, &script.source, &script.overrides)))
    }
}
