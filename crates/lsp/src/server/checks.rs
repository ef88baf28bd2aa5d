//! Checks one document: first statically, and then, unless it changes in the meantime, by playing a short game.

use std::path::Path;
use std::time::Duration;

use lsp_types::DiagnosticSeverity;
use plotwright_arena::{silent, smoke_test};
use plotwright_core::cancel::CancelToken;
use plotwright_core::text::Source;
use plotwright_core::{Error, GameScript, Result, cancel, limits};
use plotwright_language::{LoadOptions, ScriptSource};
use plotwright_script::{ScriptedRules, StrategySpec};

use crate::editing::review::{Finding, Review, review};

/// A trial game costs far more than the static check, so it starts only after typing has paused for this long.
const PAUSE_BEFORE_PLAY: Duration = Duration::from_millis(300);

pub struct Check {
    pub origin: ScriptSource,
    pub text: Source,
    pub options: LoadOptions,
    pub cancellation: CancelToken,
}

impl Check {
    /// Calls `report` after the static check, and again if the trial game finds anything new.
    pub fn run(&self, report: impl Fn(Review)) {
        if self.text.text().len() as u64 > limits::FILE_BYTES {
            let error = Error::input(format!("the text is larger than the limit of {} MiB", limits::FILE_BYTES >> 20));
            return report(Review { findings: vec![Finding::error(error)], ..Review::default() });
        }
        cancel::under(&self.cancellation, || {
            let mut result = review(&self.origin, &self.text, &self.options);
            let valid_strategy = result.valid_strategy.take();
            report(result.clone());
            if valid_strategy.is_none() && !result.is_valid_game {
                return;
            }

            std::thread::sleep(PAUSE_BEFORE_PLAY);
            if self.cancellation.is_cancelled() {
                return;
            }
            let played = valid_strategy.map_or_else(|| self.try_game(), try_strategy);
            let mut new = played.unwrap_or_else(|error| vec![Finding::error(error)]);
            new.retain(|finding| !result.findings.iter().any(|known| known.error.repeats(&finding.error)));
            if !new.is_empty() {
                result.findings.extend(new);
                report(result);
            }
        });
    }

    fn try_game(&self) -> Result<Vec<Finding>> {
        let text = plotwright_files::unsaved_game(Path::new(self.text.name()), &self.text)?;
        let rules = self.options.registry.rules_of_script(text)?;
        let Some(game) = ScriptedRules::of(&rules) else { return Ok(Vec::new()) };
        let warnings = [game.take_warnings(), game.playtest()?.warnings].concat();
        Ok(warnings.into_iter().map(Finding::warning).collect())
    }
}

/// Plays a trial game. Hooks that take `turn` are compiled on first call, so only play shows why one cannot be.
fn try_strategy(mut spec: StrategySpec) -> Result<Vec<Finding>> {
    // Do not share the cached game: it remembers its first failure, and a cancellation would count as one.
    spec.options.loaded_game = None;
    let strategy = spec.load()?;
    let failure = smoke_test::play_short_games(&*silent(strategy.clone()), strategy.rules(), 1).err();
    let mut findings = Vec::from_iter(failure.map(Finding::error));
    findings.extend(strategy.warnings().into_iter().map(Finding::warning));
    for reason in strategy.reasons_to_interpret() {
        if !findings.iter().any(|known| known.error.repeats(reason)) {
            findings.push(Finding { error: reason.clone(), severity: DiagnosticSeverity::INFORMATION });
        }
    }
    Ok(findings)
}
