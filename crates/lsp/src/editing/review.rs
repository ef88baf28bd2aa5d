//! The diagnostics of a file that is being edited, whether it is a strategy, a game or a file of helpers.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plotwright_core::text::{Place, Source};
use plotwright_core::{Error, GameText, Rules, name_of_game};
use plotwright_files::is_text_of;
use plotwright_language::{
    CONSTANTS, Diagnostic, ItemKind, LexemeKind, LoadOptions, Outline, ScriptSource, names_no_game,
};
use plotwright_model::Model;
use plotwright_script::{Compiling, StrategySpec, analyse_game, analysis};

use super::project::{importer_of, is_strategy};

/// How many words past its place an error's misspelt name is looked for, as in `const GAME = "tetirs"`.
const WORDS_TO_A_SLIP: usize = 3;

#[derive(Default)]
pub struct Review {
    /// Those of the files that it loads too.
    pub diagnostics: Vec<Diagnostic>,
    /// All that were read or looked for.
    pub files: Vec<PathBuf>,
    pub rules: Option<Rules>,
    pub model: Option<Arc<Model>>,
    /// The strategy that the file is, or is part of, if that has no mistake.
    pub sound_strategy: Option<StrategySpec>,
    pub is_sound_game: bool,
}

/// An edit that mends a misspelt name.
pub struct Mend {
    pub span: Range<usize>,
    pub text: String,
}

/// `text` is among the options' unsaved ones. It belongs on a thread with a large stack.
pub fn review(origin: &ScriptSource, text: &Source, options: &LoadOptions) -> Review {
    // An empty file is one that has only just been made.
    if text.text().trim().is_empty() {
        return Review::default();
    }
    if let Some(name) = name_of_game(Path::new(text.name())) {
        let analysis = analyse_game(&GameText::unsaved(&name, text), None, Compiling::OnlyChecked);
        return Review {
            diagnostics: analysis.diagnostics,
            is_sound_game: analysis.checked.is_ok(),
            ..Review::default()
        };
    }
    let outline = Outline::new(text.clone());
    let importer = if is_strategy(&outline) { None } else { importer_of(origin, options) };
    let is_imported = importer.is_some();
    let spec = StrategySpec::new(importer.unwrap_or_else(|| origin.clone()), options.clone());
    let mut analysis = analysis::analyse(&spec.source, options);
    if is_imported {
        analysis.diagnostics.retain(|diagnostic| {
            diagnostic.error.place().is_some_and(|place| is_text_of(&place.source, Path::new(text.name())))
        });
    } else if is_of_helpers(&outline) {
        analysis.diagnostics.retain(|diagnostic| !names_no_game(&diagnostic.error));
    }
    Review {
        diagnostics: analysis.diagnostics,
        files: analysis.seen.into_iter().map(|seen| seen.path).collect(),
        rules: analysis.rules,
        sound_strategy: analysis.checked.is_ok().then_some(spec),
        model: analysis.checked.ok().and_then(|checked| checked.model_file?.model),
        is_sound_game: false,
    }
}

/// Whether it has nothing that a strategy or a game is known by.
fn is_of_helpers(outline: &Outline) -> bool {
    let is_known =
        |name: &str| CONSTANTS.contains(&name) || ["SEATS", "MODEL", "evaluate", "reward", "choose"].contains(&name);
    !outline.items.iter().any(|item| is_known(outline.text(item.name)))
}

/// Where the file leads to another: the name in its import of that, or else in its `GAME` or `EXTENDS`.
pub fn way_to(text: &Source, other: &Source) -> Option<Range<usize>> {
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

/// A place in the text as it was checked, where items may be blanked out and a missing `;` put in, as a span of the
/// text itself.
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

pub fn mend_for(error: &Error, text: &Source) -> Option<Mend> {
    let slip = error.slip()?;
    let outline = Outline::new(text.clone());
    let first = outline.word_from(span_in(text, error.place()?).start);
    let mut near = first..=first + WORDS_TO_A_SLIP;
    let word = near.find(|&word| outline.content(word) == slip.written)?;
    Some(Mend { span: outline.content_span(word), text: slip.meant.clone() })
}
