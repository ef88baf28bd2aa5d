//! Computes the diagnostics of a file that is being edited: a strategy, a game or a file of helper functions.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::DiagnosticSeverity;
use plotwright_core::text::{Place, Source};
use plotwright_core::{Error, Rules, name_of_game};
use plotwright_files::{folder_of, game_files_in, is_text_of, read_game, unsaved_game};
use plotwright_language::{
    CONSTANTS, Diagnostic, ItemKind, LexemeKind, LoadOptions, Outline, ScriptSource, Severity, names_no_game,
};
use plotwright_model::Model;
use plotwright_script::{Compiling, StrategySpec, analyse_game, analysis};

use super::project::{importer_of, is_strategy};

/// How many tokens after an error's position to search for the misspelt name, as in `const GAME = "tetirs"`.
const TYPO_SEARCH_TOKENS: usize = 3;

#[derive(Clone, Default)]
pub struct Review {
    /// The diagnostics of the file, and of the files that it loads.
    pub findings: Vec<Finding>,
    /// Every file that was read or looked for.
    pub files: Vec<PathBuf>,
    /// The loaded rules and model are kept so that the next check need not load them again.
    pub rules: Option<Rules>,
    pub model: Option<Arc<Model>>,
    /// The strategy that the file defines or is imported by, if that strategy has no errors.
    pub valid_strategy: Option<StrategySpec>,
    pub is_valid_game: bool,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub error: Error,
    pub severity: DiagnosticSeverity,
}

impl Finding {
    fn of(diagnostic: Diagnostic) -> Self {
        match diagnostic.severity {
            Severity::Error => Self::error(diagnostic.error),
            Severity::Warning => Self::warning(diagnostic.error),
        }
    }

    pub fn warning(error: Error) -> Self {
        Self { error, severity: DiagnosticSeverity::WARNING }
    }

    pub fn error(error: Error) -> Self {
        Self { error, severity: DiagnosticSeverity::ERROR }
    }
}

/// Checks a file without playing a game. `text` must be in `options.unsaved`. Call this on a large stack.
pub fn review(origin: &ScriptSource, text: &Source, options: &LoadOptions) -> Review {
    // An empty file has probably just been created, so do not report it as an error.
    if text.text().trim().is_empty() {
        return Review::default();
    }
    if name_of_game(Path::new(text.name())).is_some() {
        let game = match unsaved_game(Path::new(text.name()), text) {
            Ok(game) => game,
            Err(error) => return Review { findings: vec![Finding::error(error)], ..Review::default() },
        };
        let analysis = analyse_game(&game, None, Compiling::OnlyChecked);
        let findings = analysis.diagnostics.into_iter().map(Finding::of).collect();
        return Review { findings, is_valid_game: analysis.checked.is_ok(), ..Review::default() };
    }
    let outline = Outline::new(text.clone());
    let importer = if is_strategy(&outline) { None } else { importer_of(origin, options) };
    let is_imported = importer.is_some() || (!is_strategy(&outline) && is_module_of_a_game(Path::new(text.name())));
    let spec = StrategySpec::new(importer.unwrap_or_else(|| origin.clone()), options.clone());
    let mut analysis = analysis::analyse(&spec.source, options);
    if is_imported {
        analysis.diagnostics.retain(|diagnostic| {
            diagnostic.error.place().is_some_and(|place| is_text_of(&place.source, Path::new(text.name())))
        });
    } else if has_only_helpers(&outline) {
        analysis.diagnostics.retain(|diagnostic| !names_no_game(&diagnostic.error));
    }
    Review {
        findings: analysis.diagnostics.into_iter().map(Finding::of).collect(),
        files: analysis.seen.into_iter().map(|seen| seen.path).collect(),
        rules: analysis.rules,
        valid_strategy: analysis.checked.is_ok().then_some(spec),
        model: analysis.checked.ok().and_then(|checked| checked.model_file?.model),
        is_valid_game: false,
    }
}

/// Whether the file seems to hold only helpers: it has none of the usual constants or hooks of a strategy or game.
fn has_only_helpers(outline: &Outline) -> bool {
    let is_known =
        |name: &str| CONSTANTS.contains(&name) || ["SEATS", "MODEL", "evaluate", "reward", "choose"].contains(&name);
    !outline.items.iter().any(|item| is_known(outline.text(item.name)))
}

/// The span in `text` that makes it load `other`: the name in an `import`, or else the value of `GAME` or `EXTENDS`.
pub fn reference_to(text: &Source, other: &Source) -> Option<Range<usize>> {
    let outline = Outline::new(text.clone());
    let stem = other.file_name().trim_end_matches(".rhai");
    let is_import = |word: &usize| {
        let named = outline.content(*word).trim_end_matches(".rhai");
        outline.is(*word, LexemeKind::Text) && named.rsplit('/').next() == Some(stem)
    };
    let constants: &[&str] = if stem.ends_with(".game") { &["GAME", "EXTENDS"] } else { &["EXTENDS"] };
    let constant = constants.iter().find_map(|name| outline.item(ItemKind::Constant, name));
    let word = (0..outline.len()).find(is_import).or(constant.map(|item| outline.value(item).start))?;
    Some(outline.span(word))
}

/// Maps an error's place to a span of the editor's text. The two can differ, because error recovery checks a copy of
/// the text in which missing semicolons have been inserted.
pub fn span_in(text: &Source, place: &Place) -> Range<usize> {
    let own = text.text().as_bytes();
    let offset_of = |checked_offset: usize| {
        let mut offset = 0;
        for &byte in place.source.text().as_bytes().iter().take(checked_offset) {
            let was_put_in = byte == b';' && own.get(offset) != Some(&b';');
            offset += usize::from(!was_put_in);
        }
        offset.min(own.len())
    };
    offset_of(place.span.start)..offset_of(place.span.end)
}

/// The span of the misspelt name that an error is about, and the name to put there.
pub fn quick_fix_for(error: &Error, text: &Source) -> Option<(Range<usize>, String)> {
    let quick_fix = error.quick_fix()?;
    let outline = Outline::new(text.clone());
    let first = outline.word_from(span_in(text, error.place()?).start);
    let mut near = first..=first + TYPO_SEARCH_TOKENS;
    let word = near.find(|&word| outline.content(word) == quick_fix.written)?;
    Some((outline.content_span(word), quick_fix.meant.clone()))
}

fn is_module_of_a_game(path: &Path) -> bool {
    let games = game_files_in(folder_of(path)).into_iter().filter_map(|file| read_game(&file).ok());
    games.flat_map(|game| game.modules.into_values()).any(|module| is_text_of(&module, path))
}
