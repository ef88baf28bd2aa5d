//! One check of one text: first without playing, and then, if the text stays as it is, in a short game.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use lsp_types::DiagnosticSeverity;
use plotwright_arena::{rehearsal, silent};
use plotwright_core::cancel::CancelToken;
use plotwright_core::text::Source;
use plotwright_core::{Error, GameScript, GameText, Result, Rules, cancel, limits, name_of_game};
use plotwright_language::{LoadOptions, ScriptSource, Severity};
use plotwright_model::Model;
use plotwright_script::{ScriptedRules, StrategySpec};

use crate::editing::review::{Review, review};

/// A game costs far more than the first check, so it waits until the typing pauses.
const PAUSE_BEFORE_PLAY: Duration = Duration::from_millis(300);

pub struct Check {
    pub origin: ScriptSource,
    pub text: Source,
    pub options: LoadOptions,
    pub cancellation: CancelToken,
}

#[derive(Clone, Default)]
pub struct Findings {
    pub marks: Vec<Mark>,
    /// All that the text loads, or looks for.
    pub files: Vec<PathBuf>,
    /// These two spare the next check the work of loading them.
    pub rules: Option<Rules>,
    pub model: Option<Arc<Model>>,
}

#[derive(Clone)]
pub struct Mark {
    pub error: Error,
    pub severity: DiagnosticSeverity,
}

impl Check {
    /// It reports once, and again if play adds anything.
    pub fn run(&self, report: impl Fn(Findings)) {
        if self.text.text().len() as u64 > limits::FILE_BYTES {
            let error = Error::input(format!("the text is larger than the limit of {} MiB", limits::FILE_BYTES >> 20));
            return report(Findings { marks: vec![Mark::of_mistake(error)], ..Findings::default() });
        }
        cancel::under(&self.cancellation, || {
            let Review { diagnostics, files, rules, model, sound_strategy, is_sound_game } =
                review(&self.origin, &self.text, &self.options);
            let mut findings = Findings { marks: diagnostics.into_iter().map(Mark::of).collect(), files, rules, model };
            report(findings.clone());
            if sound_strategy.is_none() && !is_sound_game {
                return;
            }

            std::thread::sleep(PAUSE_BEFORE_PLAY);
            if self.cancellation.is_cancelled() {
                return;
            }
            let played = sound_strategy.map_or_else(|| self.try_game(), try_strategy);
            let mut new = played.unwrap_or_else(|error| vec![Mark::of_mistake(error)]);
            new.retain(|mark| !findings.marks.iter().any(|known| known.error.repeats(&mark.error)));
            if !new.is_empty() {
                findings.marks.extend(new);
                report(findings);
            }
        });
    }

    fn try_game(&self) -> Result<Vec<Mark>> {
        let name = name_of_game(Path::new(self.text.name())).unwrap_or_default();
        let rules = self.options.registry.rules_of_script(GameText::unsaved(&name, &self.text))?;
        let Some(game) = ScriptedRules::of(&rules) else { return Ok(Vec::new()) };
        let warnings = [game.take_warnings(), game.try_out()?.warnings].concat();
        Ok(warnings.into_iter().map(Mark::of_warning).collect())
    }
}

impl Mark {
    fn of(diagnostic: plotwright_language::Diagnostic) -> Self {
        match diagnostic.severity {
            Severity::Error => Self::of_mistake(diagnostic.error),
            Severity::Warning => Self::of_warning(diagnostic.error),
        }
    }

    fn of_warning(error: Error) -> Self {
        Self { error, severity: DiagnosticSeverity::WARNING }
    }

    fn of_mistake(error: Error) -> Self {
        Self { error, severity: DiagnosticSeverity::ERROR }
    }
}

/// Hooks that are given `turn` are compiled only when they are called, so only play shows what keeps them from it.
fn try_strategy(mut spec: StrategySpec) -> Result<Vec<Mark>> {
    // A game keeps its first failure, and being called off would be one.
    spec.options.loaded_game = None;
    let strategy = spec.load()?;
    let failure = rehearsal::rehearse(&*silent(strategy.clone()), strategy.rules(), 1).err();
    let mut marks = Vec::from_iter(failure.map(Mark::of_mistake));
    marks.extend(strategy.warnings().into_iter().map(Mark::of_warning));
    for reason in strategy.reasons_to_interpret() {
        if !marks.iter().any(|known| known.error.repeats(reason)) {
            marks.push(Mark { error: reason.clone(), severity: DiagnosticSeverity::INFORMATION });
        }
    }
    Ok(marks)
}
