//! A strategy that just plays its best-scoring move, deciding for many games at once.

use std::sync::Arc;

use plotwright_core::{Chooser, Pick, Policy, Turn};
use plotwright_language::meter;
use plotwright_search::Greedy;

use super::state::AgentState;
use crate::Workspace;
use crate::strategy::weights::Weights;

struct GreedyChooser {
    weights: Arc<Weights>,
    workspace: Workspace,
    /// `None` once scoring has failed. The limits on a decision apply to a whole batch, so it might fail every time.
    search: Option<Greedy>,
}

impl AgentState {
    pub(crate) fn policy(&self) -> Option<Arc<dyn Policy>> {
        let weights = self.plot_weights();
        let program = &*weights.program;
        let has_memory = program.usage.acts_before_search || self.hooks.instance.is_some();
        let is_policy = !has_memory
            && program.downgrade().is_none()
            && program.usage.scores_purely()
            && weights.search.settings.is_greedy();
        (is_policy && program.rules.set.joint_moves().is_some()).then(|| weights.clone() as Arc<dyn Policy>)
    }
}

impl Policy for Weights {
    fn chooser(self: Arc<Self>) -> Box<dyn Chooser> {
        let search = self.program.rules.set.joint_moves().map(Greedy::new);
        Box::new(GreedyChooser { workspace: Workspace::new(&self.program), weights: self, search })
    }
}

impl Chooser for GreedyChooser {
    fn choose(&mut self, turns: &[Turn<'_>], picks: &mut Vec<Option<Pick>>) {
        let wanted = picks.len() + turns.len();
        meter::start_decision();
        let mut scorer = self.workspace.scorer(&self.weights);
        let options = self.weights.search.move_options;
        self.search.take_if(|search| search.search(turns, &mut scorer, options, picks).is_err());
        picks.resize(wanted, None);
    }
}
