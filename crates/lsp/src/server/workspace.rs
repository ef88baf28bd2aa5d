//! The documents that are open in the editor, and the results of checking them.

use std::collections::BTreeMap;

use lsp_types::{CodeAction, Location, Position, PublishDiagnosticsParams, Range, Url};
use plotwright_core::cancel::CancelToken;
use plotwright_core::text::Source;
use plotwright_core::{GAME_ENDING, limits};
use plotwright_files::is_text_of;
use plotwright_language::{LoadOptions, ScriptSource};

use super::answers::{ClientFeatures, Responder};
use super::bundled::BundledCopies;
use super::checks::Check;
use super::diagnostics::Published;
use super::positions::LineIndex;
use crate::editing::project::{GameCache, Project};
use crate::editing::review::Review;

pub struct Workspace {
    pub features: ClientFeatures,
    options: LoadOptions,
    documents: BTreeMap<Url, Document>,
    games: GameCache,
    copies: BundledCopies,
}

struct Document {
    origin: ScriptSource,
    text: Source,
    version: i32,
    /// The token that cancels the document's latest check, or `None` if a new check is due.
    check: Option<CancelToken>,
    result: Review,
    /// The diagnostics that the editor is showing. An edit clears them until the next check reports.
    published: Vec<Published>,
}

impl Workspace {
    pub fn new(options: LoadOptions) -> Self {
        let (features, documents, games, copies) = Default::default();
        Self { features, options, documents, games, copies }
    }

    pub fn set_text(&mut self, uri: Url, version: i32, text: &str) {
        let path = uri.to_file_path().ok();
        let name = path.as_ref().map_or_else(|| uri.to_string(), |path| path.display().to_string());
        // The editor counts a byte-order mark as a column, so replace it with a space to keep positions right.
        let text = text.strip_prefix('\u{feff}').map_or_else(|| text.to_owned(), |rest| format!(" {rest}"));
        let text = Source::new(&name, &text);
        let origin = match path {
            Some(path) => self.copies.original_of(&path, &self.options.registry).unwrap_or(ScriptSource::File(path)),
            None => ScriptSource::Text(text.clone()),
        };
        let result = self.close(&uri).unwrap_or_default();
        self.recheck_users_of(&text);
        self.documents.insert(uri, Document { origin, text, version, check: None, result, published: Vec::new() });
    }

    /// Closes a document, and returns the findings of its last check.
    pub fn close(&mut self, uri: &Url) -> Option<Review> {
        let mut document = self.documents.remove(uri)?;
        document.cancel_check();
        self.recheck_users_of(&document.text);
        Some(document.result)
    }

    /// Marks every document as due for a check, because files may have changed on disk.
    pub fn recheck_all(&mut self) {
        self.documents.values_mut().for_each(Document::cancel_check);
    }

    pub fn take_due_checks(&mut self) -> Vec<(Url, Check)> {
        let due = self.documents.iter().filter(|(_, document)| document.check.is_none());
        let due: Vec<(Url, LoadOptions)> = due.map(|(uri, _)| (uri.clone(), self.load_options(uri))).collect();
        let mut checks = Vec::new();
        for (uri, options) in due {
            let Some(document) = self.documents.get_mut(&uri) else { continue };
            let check = Check {
                origin: document.origin.clone(),
                text: document.text.clone(),
                options: LoadOptions { loaded_game: document.result.rules.clone(), ..options },
                cancellation: document.check.insert(CancelToken::default()).clone(),
            };
            checks.push((uri, check));
        }
        checks
    }

    /// Stores the findings of a check that was not cancelled, and returns the diagnostics to publish.
    pub fn store_result(&mut self, uri: Url, mut result: Review) -> Option<PublishDiagnosticsParams> {
        let document = self.documents.get_mut(&uri)?;
        let published = |finding| Published::of(finding, &document.text, &mut self.copies);
        document.published = result.findings.iter().filter_map(published).collect();
        // If the document fails to load for the moment, keep the rules and model that it will probably need again.
        result.rules = result.rules.or(document.result.rules.take());
        result.model = result.model.or(document.result.model.take());
        document.result = result;
        let diagnostics = document.published.iter().map(|published| published.diagnostic.clone()).collect();
        Some(PublishDiagnosticsParams::new(uri, diagnostics, Some(document.version)))
    }

    /// Prepares to answer a request, and converts `position` to an offset. `None` if the document is closed or too
    /// large.
    pub fn answers(&mut self, uri: &Url, position: Position) -> Option<(Responder<'_>, usize)> {
        let Document { origin, text, .. } = self.documents.get(uri)?;
        if text.text().len() as u64 > limits::FILE_BYTES {
            return None;
        }
        let project = Project::new(origin, text, &self.load_options(uri), &mut self.games);
        let lines = LineIndex::of(text);
        let offset = lines.offset(position);
        Some((Responder { project, text, lines, features: self.features }, offset))
    }

    pub fn definition(&mut self, uri: &Url, position: Position) -> Option<Location> {
        let (answers, offset) = self.answers(uri, position)?;
        let place = answers.project.name_at(offset)?.0.definition?;
        self.copies.location_of(&place)
    }

    /// The quick fixes for the diagnostics on the lines of `range`, starting with those under the cursor.
    pub fn quick_fixes(&self, uri: &Url, range: Range) -> Vec<CodeAction> {
        if !self.features.has_code_actions {
            return Vec::new();
        }
        let is_near = |published: &&Published| {
            let marked = published.diagnostic.range;
            marked.start.line <= range.end.line && range.start.line <= marked.end.line
        };
        let all = self.documents.get(uri).into_iter().flat_map(|document| &document.published);
        let mut near: Vec<&Published> = all.filter(is_near).collect();
        let is_under_cursor = |marked: Range| marked.start <= range.end && range.start <= marked.end;
        near.sort_by_key(|published| !is_under_cursor(published.diagnostic.range));
        near.into_iter().filter_map(|published| published.quick_fix(uri)).collect()
    }

    /// The options for loading the document at `uri`, in which open documents replace the files on disk. Other
    /// documents count only if their scheme is `file:`, since a `git:` one has a file's path but an old text.
    fn load_options(&self, uri: &Url) -> LoadOptions {
        let files = self.documents.iter().filter(|(other, _)| other.scheme() == "file" && *other != uri);
        let texts = self.documents.get(uri).into_iter().chain(files.map(|(_, document)| document));
        let unsaved = texts.map(|document| document.text.clone()).collect();
        LoadOptions { unsaved, ..self.options.clone() }
    }

    fn recheck_users_of(&mut self, text: &Source) {
        let is_game = text.name().ends_with(GAME_ENDING);
        for document in self.documents.values_mut() {
            let may_play_it = is_game && !document.text.name().ends_with(GAME_ENDING);
            if may_play_it || document.result.files.iter().any(|file| is_text_of(text, file)) {
                document.cancel_check();
            }
        }
    }
}

impl Document {
    fn cancel_check(&mut self) {
        if let Some(cancellation) = self.check.take() {
            cancellation.cancel();
        }
    }
}
