//! A position in a file of its own: a board, under a heading that gives the game's options. The boards of any rivals
//! follow, each under a heading of its own.

use std::collections::BTreeMap;

use super::rules::Rules;
use crate::text::Source;
use crate::{
    Error, ErrorKind, GivenPosition, MOVES_OPTION, Position, RIVAL_BOARD_OPTION, RIVAL_PREFIX, Result, WrittenPosition,
    limits,
};

/// Version 1 has no rivals and no plot.
const FORMAT_VERSION: u32 = 2;
/// The start of the line that marks a saved position. The format version follows it.
const HEADING: &str = "Plotwright position, version";
const RULES: &str = "rules";
const PREVIOUS_PLOT: &str = "previous-plot";
/// A line with this field starts the next rival's part of the file.
const RIVAL: &str = "rival";

impl Rules {
    /// Writes a position as the text of a file, which `set_up` accepts as a board.
    pub fn saved_position(&self, position: &WrittenPosition) -> String {
        let mut text = format!("# {HEADING} {FORMAT_VERSION}\n# {RULES}: {self}\n");
        if let Some(plot) = &position.previous_plot {
            text += &format!("# {PREVIOUS_PLOT}: {}\n", crate::text::printable(plot));
        }
        text += &part_of_one_seat(position);
        for (rival, number) in position.rivals.iter().zip(1..) {
            text += &format!("\n# {RIVAL}: {number}\n{}", part_of_one_seat(rival));
        }
        text
    }

    /// Like `RuleSet::set_up`, but the board may be a saved position.
    pub fn set_up(&self, given: GivenPosition<'_>) -> Result<Box<dyn Position>> {
        self.set.set_up(&self.unpacked(given)?)
    }

    /// Sorts a user's description into what `RuleSet::set_up` takes. It opens saved positions, and hands the options
    /// that start with `rival-` to the first rival. The user's options override those of a file.
    pub fn unpacked<'a>(&self, mut given: GivenPosition<'a>) -> Result<GivenPosition<'a>> {
        self.unpack_board(&mut given)?;
        let of_rival = BTreeMap::from_iter(given.options.extract_if(.., |name, _| name.starts_with(RIVAL_PREFIX)));
        if !of_rival.is_empty() && given.rivals.is_empty() {
            given.rivals.push(GivenPosition::default());
        }
        for (name, value) in of_rival {
            if name == RIVAL_BOARD_OPTION {
                given.rivals[0].board = Some(Source::new("--rival-board", &value));
            } else {
                given.rivals[0].options.insert(name[RIVAL_PREFIX.len()..].to_owned(), value);
            }
        }
        if !given.rivals.is_empty() && self.info().rival_options.is_empty() {
            return Err(Error::input(format!("in {} a rival has no board of its own", self.info().name)));
        }
        if given.rivals.len() >= limits::SEATS {
            return Err(Error::input(format!("a position has at most {} rivals", limits::SEATS - 1)));
        }
        for rival in &mut given.rivals {
            rival.seed = given.seed;
            rival.starts_games = given.starts_games;
            rival.on_notice = given.on_notice;
            self.unpack_board(rival)?;
        }
        Ok(given)
    }

    fn unpack_board(&self, given: &mut GivenPosition<'_>) -> Result<()> {
        let is_saved = |source: &mut Source| source.text().lines().any(|line| version_in(line).is_some());
        if let Some(source) = given.board.take_if(is_saved) {
            let lines = Vec::from_iter(source.text().lines().map(str::trim).enumerate());
            let starts_rival = |line: &str| field_in(line).is_some_and(|(name, _)| name == RIVAL);
            let has_rivals = !self.info().rival_options.is_empty();
            let mut parts = lines.chunk_by(|_, (_, next)| !(has_rivals && starts_rival(next)));
            self.read_part(&source, parts.next().unwrap_or_default(), given)?;
            let mut rivals = Vec::new();
            for part in parts {
                self.read_part(&source, &part[1..], rivals.push_mut(GivenPosition::default()))?;
            }
            if given.rivals.is_empty() {
                given.rivals = rivals;
            }
        }
        if given.starts_games {
            for option in &self.info().progress_options {
                given.options.remove(option.name);
            }
        }
        Ok(())
    }

    /// Reads the lines of one seat, each given with its index in the file.
    fn read_part(&self, source: &Source, lines: &[(usize, &str)], given: &mut GivenPosition<'_>) -> Result<()> {
        let known = self.info().names_of_board_options();
        // All other lines become blank lines, so that errors in the board keep their line numbers.
        let mut board = "\n".repeat(lines.first().map_or(0, |&(index, _)| index));
        for &(_, line) in lines {
            let placed = |error: Error| error.at(source, source.span_of(line));
            match (version_in(line), field_in(line)) {
                (Some(version), _) => check_version(&version).map_err(placed)?,
                (_, Some((RULES, rules))) => {
                    if rules != self.to_string() {
                        given.tell(&format!("the position was saved under `{rules}`, and is now under `{self}`"));
                    }
                }
                (_, Some((PREVIOUS_PLOT, plot))) => _ = given.previous_plot.get_or_insert_with(|| plot.to_owned()),
                (_, Some((name, value))) if known.contains(&name) => {
                    given.options.entry(name.to_owned()).or_insert_with(|| value.to_owned());
                }
                (_, Some((name, _))) => {
                    let error = Error::input(format!("a position of {} has no `{name}`", self.info().name));
                    return Err(placed(error.suggest(name, &known)));
                }
                // `#` can also be a cell of a board, so it starts a comment only in a game that is set up by moves.
                _ if known.contains(&MOVES_OPTION) && line.starts_with('#') => {}
                _ => board += line,
            }
            board.push('\n');
        }
        if !board.trim().is_empty() {
            given.board = Some(Source::new(source.name(), &board));
        }
        Ok(())
    }
}

fn part_of_one_seat(position: &WrittenPosition) -> String {
    let mut text = String::new();
    for (name, value) in &position.options {
        text += format!("# {name}: {value}").trim_end();
        text.push('\n');
    }
    text + position.board.as_deref().unwrap_or_default()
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
