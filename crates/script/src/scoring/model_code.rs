//! Detects that the code behind a model's inputs or rewards has been edited since the model was trained.

use std::collections::BTreeMap;

use plotwright_core::text::quoted_for_a_shell;
use plotwright_core::{Error, LearningGoal, PrimitiveKind};
use plotwright_language::{Hook, PrimitiveSource, SITUATION, fingerprint};

use crate::Strategy;

impl Strategy {
    /// Returns a fingerprint, by name, of each model input that a script computes. If the model learns from rewards,
    /// the `reward` hook and the script's weighted step primitives are included.
    pub fn model_code_fingerprints(&self, goal: LearningGoal) -> BTreeMap<String, String> {
        let declarations = self.declarations();
        let primitives = &declarations.primitives;
        let weights = self.weights(self.first_plot());
        let parameter = |name: &str| {
            let slot = *declarations.declared.get(name)?;
            declarations.is_parameter(slot).then(|| weights.values[slot])
        };
        let of_function = |name: &str| fingerprint(&self.program().script.syntax, name, parameter);
        let mut used: Vec<usize> =
            declarations.model.iter().flat_map(|model| &model.inputs).map(|input| input.primitive).collect();
        let mut code = BTreeMap::new();
        if goal == LearningGoal::Reward {
            used.extend(weights.function_terms(PrimitiveKind::Step).iter().map(|term| term.slot));
            let hook = self.program().hook(Hook::Reward);
            code.insert(Hook::Reward.name().to_owned(), hook.map_or_else(String::new, |hook| of_function(&hook.name)));
        }
        if let Some(situation) = self.program().situation() {
            code.insert(situation.name.clone(), of_function(&situation.name));
            let syntax = &self.program().script.syntax;
            used.extend(
                (0..primitives.len()).filter(|&index| syntax.leads_to_property(SITUATION, &primitives[index].name)),
            );
        }
        for index in used {
            let name = &primitives[index].name;
            let found = match primitives.source(index) {
                PrimitiveSource::Function { .. } => Some(of_function(name)),
                PrimitiveSource::Picture(_) => self.picture_as_written(name),
                _ => self.rules().set.script().map(|game| game.fingerprint_of(name)),
            };
            code.extend(found.map(|found| (name.to_string(), found)));
        }
        code
    }

    /// Names the functions whose fingerprints differ from those in `code`, as in "`height` and `reward`".
    pub fn edits_since(&self, code: &BTreeMap<String, String>, goal: LearningGoal) -> Option<String> {
        let now = self.model_code_fingerprints(goal);
        let edited = code.iter().filter(|&(name, then)| now.get(name).is_some_and(|now| now != then));
        let names: Vec<String> = edited.map(|(name, _)| format!("`{name}`")).collect();
        (!names.is_empty()).then(|| names.join(" and "))
    }

    pub(crate) fn stale_model_warning(&self) -> Option<Error> {
        let history = self.model()?.history.as_ref()?;
        let edited = self.edits_since(&history.code, history.goal)?;
        let script = self.program().script.units.last()?.origin.as_typed();
        let name = self.name();
        let message =
            format!("the model of `{name}` was trained before a change to {edited}, so its values may be wrong");
        let again = if history.goal == LearningGoal::Equilibrium { "delete its file and train" } else { "train it" };
        let help = format!("undo the change, or {again} again: `plotwright train {}`", quoted_for_a_shell(&script));
        Some(Error::script(message).help(help))
    }

    fn picture_as_written(&self, name: &str) -> Option<String> {
        let pictures = self.program().script.constants.get("PATTERNS")?.as_map_ref().ok()?;
        pictures.get(name).map(ToString::to_string)
    }
}
