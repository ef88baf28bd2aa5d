//! The library's error: a cause, the place in a file where it lies, and a likely fix.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::text::{LineAndColumn, Place, Source, closest, printable};

/// A result whose error is Plotwright's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that stopped the work. It displays as a compiler would show it: cause, file, line,
/// column, source line and likely fix.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error(Box<Detail>);

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A strategy or a game failed to load, or a player failed in play.
    Script,
    /// An option, or a rule, board or tournament file, is wrong.
    Input,
    /// A results folder or checkpoint cannot be used for this run.
    Stored,
    /// A file could not be read or written.
    Io,
    /// The game's own rules failed in play. No player is to blame, so the whole run stops.
    Game,
    /// Options were given that cannot go together.
    Usage,
    /// The work was cancelled.
    Cancelled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Detail {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    help: Option<String>,
    quick_fix: Option<QuickFix>,
    notes: Vec<String>,
    is_over_budget: bool,
    /// True if the error arose during a game, in which case its message may reveal hidden information.
    is_from_play: bool,
}

/// A misspelled name and its correction, which an editor can offer as a quick fix.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct QuickFix {
    pub written: String,
    pub meant: String,
}

impl Error {
    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The error's message, without its file, line or help.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Makes an error that has no source location. Control characters in `message` are escaped.
    pub fn new(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        let message = printable(message.as_ref());
        Self(Box::new(Detail {
            kind,
            message,
            place: None,
            help: None,
            quick_fix: None,
            notes: Vec::new(),
            is_over_budget: false,
            is_from_play: false,
        }))
    }

    pub fn script(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Script, message)
    }

    pub fn input(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub fn usage(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// Whether the error ends the whole run. No script can catch a fatal error, and no player forfeits for one.
    pub fn is_fatal(&self) -> bool {
        matches!(self.kind(), ErrorKind::Game | ErrorKind::Cancelled)
    }

    pub fn stored(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Stored, message)
    }

    /// The error that aborts a script's lookahead at a tournament's node budget. The caller catches it and plays on.
    pub fn over_budget() -> Self {
        let mut error = Self::script("the move's budget of nodes is used up");
        error.0.is_over_budget = true;
        error
    }

    /// The error for a file, named by `what`, whose format is newer than this program can read.
    #[doc(hidden)]
    pub fn too_new(kind: ErrorKind, what: impl fmt::Display, version: u64, newest: u64) -> Self {
        Self::new(kind, format!("{what} has format version {version}, and this Plotwright reads up to {newest}"))
            .help("install a newer Plotwright")
    }

    pub fn is_over_budget(&self) -> bool {
        self.0.is_over_budget
    }

    pub fn in_play(mut self) -> Self {
        self.0.is_from_play = true;
        self
    }

    pub fn is_from_play(&self) -> bool {
        self.0.is_from_play
    }

    /// A copy that keeps only the source location, for a person who must not learn what the script saw.
    pub fn without_values(&self) -> Self {
        let mut error = Self::new(self.kind(), "the script failed");
        error.0.place.clone_from(&self.0.place);
        error.note("the reason might show what you may not know, so it is told when the game is over")
    }

    /// Makes a closure for `map_err` that gives the message "cannot `verb` `path`: the system's reason".
    pub fn io<E: fmt::Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> Self {
        move |cause| Self::new(ErrorKind::Io, format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// Sets the error's source location, unless it already has one.
    pub fn at(mut self, source: &Source, span: Range<usize>) -> Self {
        self.0.place.get_or_insert_with(|| Place { source: source.clone(), span });
        self
    }

    /// Drops the error's source location, so that `at` can give it another.
    #[doc(hidden)]
    pub fn without_place(mut self) -> Self {
        self.0.place = None;
        self
    }

    /// Changes the error's kind to `Script`, unless the error is fatal.
    pub fn in_script(self) -> Self {
        self.blaming(ErrorKind::Script)
    }

    /// Changes the error's kind, unless the error is fatal.
    pub fn blaming(mut self, kind: ErrorKind) -> Self {
        if !self.is_fatal() {
            self.0.kind = kind;
        }
        self
    }

    /// Puts `start` in front of the error's message.
    pub fn after(mut self, start: &str) -> Self {
        self.0.message.insert_str(0, &printable(start));
        self
    }

    /// Puts `end` after the error's message.
    #[doc(hidden)]
    pub fn before(mut self, end: &str) -> Self {
        self.0.message.push_str(&printable(end));
        self
    }

    /// Passes the message, the help and each note through `reword`.
    #[doc(hidden)]
    pub fn reworded(mut self, reword: impl Fn(&str) -> String) -> Self {
        let Detail { message, help, notes, .. } = &mut *self.0;
        for text in [message].into_iter().chain(help).chain(notes) {
            *text = reword(text);
        }
        self
    }

    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    pub fn likely_fix(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Whether both errors have the same message and the same source location.
    pub fn repeats(&self, other: &Self) -> bool {
        let own = self.place().map(|place| (&place.span, place.source.name()));
        own == other.place().map(|place| (&place.span, place.source.name())) && self.message() == other.message()
    }

    pub fn help(mut self, help: impl AsRef<str>) -> Self {
        self.0.help = Some(printable(help.as_ref()));
        self.0.quick_fix = None;
        self
    }

    pub fn did_you_mean(self, written: &str, meant: &str) -> Self {
        self.help(format!("did you mean `{meant}`?")).with_quick_fix(written, meant)
    }

    /// Records a quick fix for editors. Call this after `help`, which clears the fix.
    pub fn with_quick_fix(mut self, written: &str, meant: &str) -> Self {
        self.0.quick_fix = Some(QuickFix { written: written.to_owned(), meant: meant.to_owned() });
        self
    }

    pub fn quick_fix(&self) -> Option<&QuickFix> {
        self.0.quick_fix.as_ref()
    }

    /// Adds a note under the message. A note keeps its line breaks, so it can show a board.
    pub fn note(mut self, note: impl AsRef<str>) -> Self {
        let lines: Vec<String> = note.as_ref().lines().map(printable).collect();
        self.0.notes.push(lines.join("\n"));
        self
    }

    /// Suggests the known name that is spelled most like `name`. If none is close, a short list is shown in full, and
    /// of a long one, the names whose first word is `name`.
    pub fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        let mut seen = std::collections::HashSet::new();
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).filter(|name| seen.insert(*name)).collect();
        if let Some(near) = closest(name, known.iter().copied()) {
            return self.did_you_mean(name, near);
        }
        let longer: Vec<&str> = known.iter().copied().filter(|other| other.starts_with(&format!("{name}_"))).collect();
        match [known, longer].into_iter().find(|names| (1..=24).contains(&names.len())) {
            Some(names) => self.help(format!("choose from: {}", names.join(", "))),
            None => self,
        }
    }

    /// The error as one line, `file:line:column: message`, for a table or a journal.
    pub fn brief(&self) -> String {
        match &self.0.place {
            Some(Place { source, span }) => {
                let LineAndColumn { line, column } = source.line_and_column(span.start);
                format!("{}:{line}:{column}: {}", printable(source.file_name()), self.0.message)
            }
            None => self.0.message.clone(),
        }
    }

    pub fn as_warning(&self) -> String {
        self.render(Level::WARNING)
    }

    fn render(&self, level: Level<'_>) -> String {
        let mut group = Group::with_title(level.primary_title(&self.0.message));
        if let Some(Place { source, span }) = &self.0.place {
            let text = source.text();
            let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
            let snippet = Snippet::source(text).path(printable(source.name()));
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        }
        let help = self.0.help.iter().map(|help| Level::HELP.message(help));
        let notes = self.0.notes.iter().map(|note| Level::NOTE.message(note));
        Renderer::plain().render(&[group.elements(help).elements(notes)])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered = self.render(Level::ERROR);
        f.write_str(rendered.strip_prefix("error: ").unwrap_or(&rendered))
    }
}

impl std::error::Error for Error {}
