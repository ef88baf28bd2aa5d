//! Adds a case to a suite's file, and leaves every other byte of it as it is.

use std::path::{Path, PathBuf};

use plotwright_core::text::{grouped, has_extension, printable, quoted_for_a_shell};
use plotwright_core::{Error, MOVES_OPTION, Move, Result, Rules, Turn, WrittenPosition, limits};
use plotwright_files::{FileEdit, folder_of, stored};
use plotwright_language::ScriptSource;
use plotwright_script::Overrides;
use serde::Deserialize;

use super::file::{SuiteFile, VERSION, list_of_cases};

const CASE_INDENT: &str = "        ";

/// What a new case says of its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expectation {
    Best,
    Avoid,
}

impl Expectation {
    fn opposite(self) -> Self {
        if self == Self::Best { Self::Avoid } else { Self::Best }
    }
}

pub struct NewCase {
    name: String,
    position: WrittenPosition,
    /// A move's name, and what is expected of it. With none, the case checks only that the script does not fail.
    expected: Option<(Expectation, String)>,
}

/// A script's own suite: `NAME.suite.ron`, beside it.
pub fn suite_of(script: &ScriptSource) -> PathBuf {
    script.folder().unwrap_or(Path::new("")).join(format!("{}.suite.ron", script.name()))
}

/// Tells a user how to run a suite, with the settings that the script played with: without them it may play otherwise.
pub fn how_to_run(suite: &Path, script: &ScriptSource, settings: &Overrides) -> String {
    let [script, suite] = [&script.as_typed(), &*suite.to_string_lossy()].map(quoted_for_a_shell);
    format!("To run it: plotwright test {script} {suite}{}", settings.as_options())
}

impl NewCase {
    /// `position` is `turn`, written down. A case that would leave the suite unreadable is refused.
    pub fn new(
        name: String,
        position: WrittenPosition,
        turn: Turn<'_>,
        expected: Option<(Expectation, Move)>,
    ) -> Result<Self> {
        match (turn.position.moves().len(), expected) {
            (0, _) => return Err(Error::input("the game is over in this position, so there is no move to test")),
            (1, Some((Expectation::Avoid, _))) => return Err(Error::input("the only legal move cannot be avoided")),
            _ => {}
        }
        let named = |(expectation, mv)| turn.position.move_name(mv).map(|name| (expectation, name));
        Ok(Self { name, position, expected: expected.map(named).transpose()? })
    }

    /// Makes the suite if it does not exist. Returns a message for the user.
    pub fn add_to(&self, path: &Path, rules: &Rules) -> Result<String> {
        if !has_extension(path, "ron") {
            return Err(Error::input(format!("cases are added only to .ron files, and not to {}", path.display())));
        }
        let mut file = if path.exists() { FileEdit::read(path)? } else { FileEdit::empty(path) };
        let text = file.source().text();
        if text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with("//")) {
            let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            file.replace(text.len()..text.len(), &format!("{gap}{}", empty_suite(path, rules)));
        }
        let suite = SuiteFile::of_source(file.source().clone(), path, &rules.registry)?;
        if let Some(own) = suite.rules.as_ref().filter(|own| own.to_string() != rules.to_string()) {
            let message = format!("{} is for `{own}`, and this position is from `{rules}`", path.display());
            return Err(Error::input(message).help("name another suite"));
        }

        let list = list_of_cases(&suite.source)?;
        let cases = Vec::from_iter(list.items()?.iter().map(|case| case.span().span));
        let text = suite.source.text();
        let written = lines_of(&self.fields(self.expected.as_ref()));
        let index_of = |case: &str| {
            // The first field of a case that was added is its name.
            cases.iter().position(|span| text[span.clone()].lines().skip(2).eq(case.lines().skip(2)))
        };
        if let Some(index) = index_of(&written) {
            return Ok(format!("{} has this already, as case {}", path.display(), index + 1));
        }
        // No script could pass both this case and its opposite, so the user has changed their mind.
        let opposite = self.expected.as_ref().map(|(expectation, name)| (expectation.opposite(), name.clone()));
        if let Some(index) = index_of(&lines_of(&self.fields(opposite.as_ref()))) {
            let lines = Vec::from_iter(text[cases[index].clone()].lines());
            file.replace(suite.source.span_of(lines[2]), written.lines().nth(2).unwrap_or_default());
            stored::replace(path, file.bytes())?;
            return Ok(printable(&format!("changed case {} of {}: {}", index + 1, path.display(), self.summary())));
        }
        let closing = list.span().span.end - 1;
        let line_start = text[..closing].trim_end_matches([' ', '\t']).len();
        let (at, before) = if text[..line_start].ends_with('\n') { (line_start, "") } else { (closing, "\n") };
        file.replace(at..at, &format!("{before}{CASE_INDENT}{written},\n"));
        // The list does not parse now if its last case had no comma after it.
        if let Some(last) = cases.last()
            && list_of_cases(file.source()).is_err()
        {
            file.replace(last.end..last.end, ",");
        }
        list_of_cases(file.source())?;
        if file.bytes().len() as u64 > limits::FILE_BYTES {
            let limit = grouped(limits::FILE_BYTES);
            return Err(Error::input(format!("{} would pass the limit of {limit} bytes", path.display())));
        }
        stored::replace(path, file.bytes())?;
        Ok(printable(&format!("added case {} to {}: {}", cases.len() + 1, path.display(), self.summary())))
    }

    fn summary(&self) -> String {
        match &self.expected {
            Some((Expectation::Best, name)) => format!("play `{name}`"),
            Some((Expectation::Avoid, name)) => format!("avoid `{name}`"),
            None => "now give it `best` or `avoid`".to_owned(),
        }
    }

    /// The fields of the case, as RON.
    fn fields(&self, expected: Option<&(Expectation, String)>) -> Vec<String> {
        let mut fields = vec![format!("name: {:?}", self.name)];
        if let Some((expectation, name)) = expected {
            fields.push(format!("{}: [{name:?}]", if *expectation == Expectation::Best { "best" } else { "avoid" }));
        }
        fields.extend(self.position.previous_plot.iter().map(|plot| format!("previous_plot: {plot:?}")));
        fields.extend(fields_of_board(&self.position));
        let rivals = Vec::from_iter(self.position.rivals.iter().map(|rival| nested('(', &fields_of_board(rival), ')')));
        if !rivals.is_empty() {
            fields.push(format!("rivals: {}", nested('[', &rivals, ']')));
        }
        fields
    }
}

fn empty_suite(path: &Path, rules: &Rules) -> String {
    let file = rules.game_text().and_then(|text| text.path.as_deref());
    let base = file.and_then(|file| stored::relative_to(folder_of(path), file)).unwrap_or(rules.base().to_owned());
    let field = match &rules.changes()[..] {
        // A script finds its own game.
        [] if rules.game_text().is_some() && file.is_none() => String::new(),
        [] => format!("    rules: {base:?},\n"),
        changes => format!("    rules: (extends: {base:?}, {}),\n", changes.join(", ")),
    };
    format!("(\n    version: {VERSION},\n{field}    cases: [\n    ],\n)\n")
}

fn fields_of_board(position: &WrittenPosition) -> Vec<String> {
    let option = |(name, value): (&String, &String)| {
        let name = name.replace('-', "_");
        match value.parse::<u64>() {
            _ if value.is_empty() && name != MOVES_OPTION => format!("{name}: true"),
            Ok(number) if name != MOVES_OPTION => format!("{name}: {number}"),
            _ => format!("{name}: {value:?}"),
        }
    };
    let options = Vec::from_iter(position.options.iter().map(option)).join(", ");
    let rows = |board: &String| Vec::from_iter(board.lines().map(|row| format!("{row:?}")));
    let board = position.board.iter().map(|board| format!("board: {}", nested('[', &rows(board), ']')));
    Some(options).into_iter().filter(|options| !options.is_empty()).chain(board).collect()
}

/// Puts items between brackets, one to a line.
fn nested(opening: char, items: &[String], closing: char) -> String {
    let lines: String = items.iter().map(|item| format!("    {},\n", item.replace('\n', "\n    "))).collect();
    format!("{opening}\n{lines}{closing}")
}

fn lines_of(fields: &[String]) -> String {
    nested('(', fields, ')').replace('\n', &format!("\n{CASE_INDENT}"))
}
