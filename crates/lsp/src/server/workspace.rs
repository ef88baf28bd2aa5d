//! The texts that are open in the editor, and what is known of each.

use std::collections::BTreeMap;

use lsp_types::{CodeAction, Location, Position, PublishDiagnosticsParams, Range, Url};
use plotwright_core::cancel::CancelToken;
use plotwright_core::text::Source;
use plotwright_core::{GAME_ENDING, limits};
use plotwright_files::is_text_of;
use plotwright_language::{LoadOptions, ScriptSource};

use super::answers::{Abilities, Answers};
use super::bundled::BundledCopies;
use super::checks::{Check, Findings};
use super::diagnostics::Published;
use super::positions::Lines;
use crate::editing::project::{KnownGames, Project};

pub struct Workspace {
    pub abilities: Abilities,
    options: LoadOptions,
    documents: BTreeMap<Url, Document>,
    games: KnownGames,
    copies: BundledCopies,
}

struct Document {
    origin: ScriptSource,
    text: Source,
    version: i32,
    /// That of its latest check; `None` while one is due.
    check: Option<CancelToken>,
    findings: Findings,
    /// Empty from a change to the end of its check.
    published: Vec<Published>,
}

impl Workspace {
    pub fn new(options: LoadOptions) -> Self {
        let abilities = Abilities::default();
        Self {
            abilities,
            options,
            documents: BTreeMap::new(),
            games: KnownGames::default(),
            copies: BundledCopies::default(),
        }
    }

    pub fn set_text(&mut self, address: Url, version: i32, text: &str) {
        let path = address.to_file_path().ok();
        let name = path.as_ref().map_or_else(|| address.to_string(), |path| path.display().to_string());
        // A byte-order mark takes up a column for the editor, and nothing for a script.
        let text = Source::new(
            &name,
            &text.strip_prefix('\u{feff}').map_or_else(|| text.to_owned(), |rest| format!(" {rest}")),
        );
        let origin = match path {
            Some(path) => self.copies.original_of(&path, &self.options.registry).unwrap_or(ScriptSource::File(path)),
            None => ScriptSource::Text(text.clone()),
        };
        let findings = self.close(&address).unwrap_or_default();
        self.recheck_users_of(&text);
        self.documents
            .insert(address, Document { origin, text, version, check: None, findings, published: Vec::new() });
    }

    /// Returns what was last found in it.
    pub fn close(&mut self, address: &Url) -> Option<Findings> {
        let mut document = self.documents.remove(address)?;
        document.call_off_check();
        self.recheck_users_of(&document.text);
        Some(document.findings)
    }

    /// For when files may have changed on disk.
    pub fn recheck_all(&mut self) {
        for document in self.documents.values_mut() {
            document.call_off_check();
        }
    }

    pub fn take_due_checks(&mut self) -> Vec<(Url, Check)> {
        let due = self.documents.iter().filter(|(_, document)| document.check.is_none());
        let due: Vec<(Url, LoadOptions)> =
            due.map(|(address, _)| (address.clone(), self.load_options(address))).collect();
        let mut checks = Vec::new();
        for (address, options) in due {
            let Some(document) = self.documents.get_mut(&address) else { continue };
            let check = Check {
                origin: document.origin.clone(),
                text: document.text.clone(),
                options: LoadOptions { loaded_game: document.findings.rules.clone(), ..options },
                cancellation: document.check.insert(CancelToken::default()).clone(),
            };
            checks.push((address, check));
        }
        checks
    }

    /// Of a check that has not been called off.
    pub fn take_findings(&mut self, address: Url, mut findings: Findings) -> Option<PublishDiagnosticsParams> {
        let document = self.documents.get_mut(&address)?;
        let published = |mark| Published::of(mark, &document.text, &mut self.copies);
        document.published = findings.marks.iter().filter_map(published).collect();
        // A text that does not load for the moment is likely to need the same again.
        findings.rules = findings.rules.or(document.findings.rules.take());
        findings.model = findings.model.or(document.findings.model.take());
        document.findings = findings;
        let diagnostics = document.published.iter().map(|published| published.diagnostic.clone()).collect();
        Some(PublishDiagnosticsParams::new(address, diagnostics, Some(document.version)))
    }

    /// With the offset of the position. `None` for a text that is not open, or is too large to be a script.
    pub fn answers(&mut self, address: &Url, position: Position) -> Option<(Answers<'_>, usize)> {
        let Document { origin, text, .. } = self.documents.get(address)?;
        if text.text().len() as u64 > limits::FILE_BYTES {
            return None;
        }
        let project = Project::new(origin, text, &self.load_options(address), &mut self.games);
        let lines = Lines::of(text);
        let offset = lines.offset(position);
        Some((Answers { project, text, lines, abilities: self.abilities }, offset))
    }

    pub fn definition(&mut self, address: &Url, position: Position) -> Option<Location> {
        let (answers, offset) = self.answers(address, position)?;
        let place = answers.project.name_at(offset)?.0.definition?;
        self.copies.location_of(&place)
    }

    /// For the marks on these lines.
    pub fn quick_fixes(&self, address: &Url, range: Range) -> Vec<CodeAction> {
        if !self.abilities.has_code_actions {
            return Vec::new();
        }
        let is_near = |published: &&Published| {
            let marked = published.diagnostic.range;
            marked.start.line <= range.end.line && range.start.line <= marked.end.line
        };
        let all = self.documents.get(address).into_iter().flat_map(|document| &document.published);
        let mut near: Vec<&Published> = all.filter(is_near).collect();
        let is_under_cursor = |marked: Range| marked.start <= range.end && range.start <= marked.end;
        near.sort_by_key(|published| !is_under_cursor(published.diagnostic.range));
        near.into_iter().filter_map(|published| published.quick_fix(address)).collect()
    }

    /// For the text at `address`. One such as `git:` has a file's path, but is not that file to any other text.
    fn load_options(&self, address: &Url) -> LoadOptions {
        let files = self.documents.iter().filter(|(other, _)| other.scheme() == "file" && *other != address);
        let texts = self.documents.get(address).into_iter().chain(files.map(|(_, document)| document));
        let unsaved = texts.map(|document| document.text.clone()).collect();
        LoadOptions { unsaved, ..self.options.clone() }
    }

    fn recheck_users_of(&mut self, text: &Source) {
        let is_game = text.name().ends_with(GAME_ENDING);
        for document in self.documents.values_mut() {
            let may_play_it = is_game && !document.text.name().ends_with(GAME_ENDING);
            if may_play_it || document.findings.files.iter().any(|file| is_text_of(&text, file)) {
                document.call_off_check();
            }
        }
    }
}

impl Document {
    fn call_off_check(&mut self) {
        if let Some(cancellation) = self.check.take() {
            cancellation.cancel();
        }
    }
}
