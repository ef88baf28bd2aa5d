//! A position in a file of its own: a board, under a heading that gives the game's options.

use super::rules::Rules;
use crate::text::Source;
use crate::{Error, ErrorKind, GivenPosition, MOVES_OPTION, Position, Result, WrittenPosition};

const FORMAT_VERSION: u32 = 1;
/// The start of the line that marks a saved position. The format version follows it.
const HEADING: &str = "Plotwright position, version";
const RULES: &str = "rules";

impl Rules {
    /// Writes a position as the text of a file, which `set_up` accepts as a board.
    pub fn saved_position(&self, position: &WrittenPosition) -> String {
        let mut text = format!("# {HEADING} {FORMAT_VERSION}\n# {RULES}: {self}\n");
        for (name, value) in &position.options {
            text += format!("# {name}: {value}").trim_end();
            text.push('\n');
        }
        text + position.board.as_deref().unwrap_or_default()
    }

    /// Like `RuleSet::set_up`, but the board may be a saved position. The user's options override the file's.
    pub fn set_up(&self, mut given: GivenPosition<'_>) -> Result<Box<dyn Position>> {
        let is_saved = |source: &mut Source| source.text().lines().any(|line| version_in(line).is_some());
        if let Some(source) = given.board.take_if(is_saved) {
            self.unpack(&source, &mut given)?;
        }
        self.set.set_up(&given)
    }

    fn unpack(&self, source: &Source, given: &mut GivenPosition<'_>) -> Result<()> {
        let known: Vec<&str> = self.info().position_options.iter().map(|option| option.name).collect();
        // Heading lines become blank lines, so that errors in the board keep their line numbers.
        let mut board = String::new();
        for line in source.text().lines().map(str::trim) {
            let placed = |error: Error| error.at(source, source.span_of(line));
            if let Some(version) = version_in(line) {
                check_version(&version).map_err(placed)?;
            } else if let Some((RULES, rules)) = field_in(line) {
                if rules != self.to_string() {
                    given.tell(&format!("the position was saved under `{rules}`, and is now under `{self}`"));
                }
            } else if let Some((name, value)) = field_in(line) {
                if !known.contains(&name) {
                    let error = Error::input(format!("a position of {} has no `{name}`", self.info().name));
                    return Err(placed(error.suggest(name, &known)));
                }
                given.options.entry(name.to_owned()).or_insert_with(|| value.to_owned());
            } else if !(known.contains(&MOVES_OPTION) && line.starts_with('#')) {
                // Keep `#` lines unless the game is set up by moves, since `#` can also be a cell of a board.
                board += line;
            }
            board.push('\n');
        }
        if !board.trim().is_empty() {
            given.board = Some(Source::new(source.name(), &board));
        }
        Ok(())
    }
}

/// If this line is the heading, returns the version text that follows it.
fn version_in(line: &str) -> Option<String> {
    let words: Vec<&str> = line.trim().strip_prefix('#')?.split_whitespace().collect();
    Some(words.join(" ").strip_prefix(HEADING)?.trim().to_owned())
}

/// The name and value of a line such as `# queue: TIO`.
fn field_in(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix('#')?.split_once(':')?;
    let name = name.trim();
    (!name.contains(char::is_whitespace)).then_some((name, value.trim()))
}

fn check_version(text: &str) -> Result<()> {
    let version: u32 = text.parse().map_err(|_| Error::input(format!("the version must be a number, not `{text}`")))?;
    if version <= FORMAT_VERSION {
        return Ok(());
    }
    Err(Error::too_new(ErrorKind::Input, "the position", version.into(), FORMAT_VERSION.into()))
}
