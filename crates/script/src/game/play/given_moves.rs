//! Sets up a position from a record of the moves that lead to it, as people paste one: `4 4 5`, `4453`, `f5d6c3`,
//! `1. e4 e5 2. Nf3`, or `up+left` where seats move at once.

use plotwright_core::text::Source;
use plotwright_core::{Actor, Error, Move, Position, Result, Rng, cancel, moves_meant};
use plotwright_language::engine;

use super::given_board;
use super::position::ScriptedPosition;
use crate::game::program::Rule;

/// The moves that a record may leave out when they are forced.
const PASSES: [&str; 3] = ["pass", "--", "pa"];
/// Stands for a move of chance that the record does not know, such as a rival's card.
const ANY_OUTCOME: &str = "?";
const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];
/// A record is refused if splitting one word of it into moves takes more tries than this.
const MOST_TRIES: usize = 100_000;
/// How far ahead `ANY_OUTCOME` looks for names to avoid. That covers a deal of a whole pack, but not every later one.
const WORDS_AVOIDED: usize = 60;

struct Reader<'a> {
    source: &'a Source,
    has_joint_moves: bool,
}

/// A position on the way through a record, and the text that is still to be read.
#[derive(Clone)]
struct Reading<'a> {
    position: ScriptedPosition,
    rest: &'a str,
    /// The moves read so far.
    count: usize,
}

/// Plays a record. `luck` draws the outcomes that it leaves open.
pub fn play(position: &mut ScriptedPosition, record: &Source, luck: &mut Rng) -> Result<()> {
    let is_at_start = position.history.origin().is_none() && position.history.length() == 0;
    let has_own_notation = position.game.program.has(Rule::ReadMoves) && is_at_start;
    let rewritten = (has_own_notation && !is_plain(position, record.text())?).then(|| rewritten(position, record));
    let rewritten = rewritten.transpose()?;
    let source = rewritten.as_ref().unwrap_or(record);
    let reader = Reader { source, has_joint_moves: position.game.program.header > 0 };
    let mut reading = Reading { position: position.clone(), rest: source.text(), count: 0 };
    loop {
        cancel::check()?;
        reading.rest = reading.rest.trim_start_matches(|c| reader.is_separator(c));
        if reading.rest.is_empty() {
            *position = reading.position;
            return Ok(());
        }
        let is_left_open = reading.position.actor() == Actor::Chance && reader.word_at(reading.rest) == ANY_OUTCOME;
        reading = if is_left_open { reader.draw_outcome(&reading, luck)? } else { reader.read_word(reading)? };
    }
}

/// Whether each word is the exact name of a legal move, as in the records that Plotwright writes.
fn is_plain(start: &ScriptedPosition, text: &str) -> Result<bool> {
    let mut position = start.fork();
    for word in text.split_whitespace() {
        let Some(index) = position.move_names()?.iter().position(|name| name == word) else { return Ok(false) };
        position.play(Move(index as u32))?;
    }
    Ok(true)
}

/// The record as the game's `read_moves` puts it.
fn rewritten(position: &ScriptedPosition, record: &Source) -> Result<Source> {
    let game = &position.game;
    let names = engine::isolated(|| Ok(game.program.moves_of_text(record.text())))?.transpose();
    let names = names.map_err(|error| given_board::blame(error, record, "record", game))?;
    Ok(Source::new(&format!("{}, as the game reads it", record.name()), &names.unwrap_or_default().join(" ")))
}

impl<'a> Reading<'a> {
    fn names(&self) -> Result<Vec<String>> {
        <dyn Position>::move_names(&self.position)
    }

    /// Plays the move at `index`, which took up `length` bytes of the record.
    fn after(&self, index: usize, length: usize) -> Result<Self> {
        let mut position = self.position.clone();
        position.play(Move(index as u32))?;
        Ok(Self { position, rest: &self.rest[length..], count: self.count + usize::from(length > 0) })
    }

    fn starts_with(&self, name: &str) -> bool {
        self.rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
    }
}

impl<'a> Reader<'a> {
    fn is_separator(&self, c: char) -> bool {
        c.is_whitespace() || c == ',' || c == ';' || (c == '+' && self.has_joint_moves)
    }

    fn word_at(&self, text: &'a str) -> &'a str {
        text.split(|c| self.is_separator(c)).next().unwrap_or(text)
    }

    /// Reads `ANY_OUTCOME`. If it can, it avoids the outcomes that the record names later, since a card is dealt once.
    fn draw_outcome(&self, reading: &Reading<'a>, luck: &mut Rng) -> Result<Reading<'a>> {
        let names = reading.names()?;
        let odds = reading.position.odds()?;
        if let Some(index) = names.iter().position(|name| name == ANY_OUTCOME) {
            return reading.after(index, ANY_OUTCOME.len());
        }
        let later = Vec::from_iter(reading.rest.split(|c| self.is_separator(c)).take(WORDS_AVOIDED));
        let is_free = |name: &String| !later.iter().any(|word| word.eq_ignore_ascii_case(name));
        let free = Vec::from_iter(names.iter().zip(&odds).map(|(name, &odds)| if is_free(name) { odds } else { 0.0 }));
        let odds = if free.iter().any(|&odds| odds > 0.0) { free } else { odds };
        reading.after(luck.weighted(odds.into_iter()), ANY_OUTCOME.len())
    }

    /// Reads one word, which may be a move, several moves run together, or something that only people read.
    fn read_word(&self, mut reading: Reading<'a>) -> Result<Reading<'a>> {
        loop {
            let names = reading.names()?;
            if let Some(index) = self.whole_name(&reading, &names) {
                return self.checked_plus(reading.after(index, names[index].len())?);
            }
            if let Some((index, length)) = self.other_name(&reading, &names)? {
                return self.checked_plus(reading.after(index, length)?);
            }
            if let Some(length) = self.remark(reading.rest) {
                return Ok(Reading { rest: &reading.rest[length..], ..reading });
            }
            if !is_forced_pass(&names) || reading.starts_with(&names[0]) {
                return self.split_word(reading);
            }
            let passed = reading.after(0, 0)?;
            if passed.position.history.length() > (self.source.text().len() + MOST_TRIES) as u64 {
                return Err(self.illegal(&reading));
            }
            reading = passed;
        }
    }

    /// Finds the move whose name comes next. Names can contain spaces and commas, so the longest match wins, and then
    /// one in the same letter case.
    fn whole_name(&self, reading: &Reading<'_>, names: &[String]) -> Option<usize> {
        let ends_there = |name: &str| reading.rest[name.len()..].chars().next().is_none_or(|c| self.is_separator(c));
        let fitting =
            (0..names.len()).rev().filter(|&index| reading.starts_with(&names[index]) && ends_there(&names[index]));
        fitting.max_by_key(|&index| (names[index].len(), reading.rest.starts_with(&names[index])))
    }

    /// Finds the move that the next word names by one of the game's `other_names`, or with marks such as `!` after it.
    fn other_name(&self, reading: &Reading<'a>, names: &[String]) -> Result<Option<(usize, usize)>> {
        let ScriptedPosition { game, state, legal, .. } = &reading.position;
        let word = self.word_at(reading.rest);
        let mut all = Vec::new();
        for (&mv, name) in legal.iter().zip(names) {
            let others = game.program.other_names(state, mv).map_err(|error| reading.position.fail(error))?;
            all.push([others, vec![name.clone()]].concat());
        }
        let found = moves_meant(word, &all);
        match found[..] {
            [] => Ok(None),
            // A chance node may list a move several times.
            [index, ..] if found.iter().all(|&other| legal[other] == legal[index]) => Ok(Some((index, word.len()))),
            _ => {
                let meanings = Vec::from_iter(found.iter().map(|&index| names[index].as_str()));
                let message = format!("move {}, `{word}`, could be {}", reading.count + 1, meanings.join(" or "));
                Err(self.at(word, Error::input(message).help("write one of those")))
            }
        }
    }

    /// The length of the move number, mark, result, comment, side line or tag that the text starts with.
    fn remark(&self, text: &'a str) -> Option<usize> {
        let word = self.word_at(text);
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let after_dots = after_digits.trim_start_matches(['.', '…']);
        if after_dots.len() < after_digits.len() {
            return Some(word.len() - after_dots.len());
        }
        let closing = [('{', '}'), ('[', ']')].into_iter().find(|&(opening, _)| text.starts_with(opening));
        let bracketed = closing.and_then(|(_, closing)| text.find(closing)).map(|end| end + 1);
        let is_mark = word == "e.p." || word.strip_prefix('$').is_some_and(|number| number.parse::<u8>().is_ok());
        bracketed.or_else(|| side_line(text)).or((is_mark || RESULTS.contains(&word)).then_some(word.len()))
    }

    /// Reads a word as several moves with nothing between them. It is an error unless there is exactly one way to.
    fn split_word(&self, start: Reading<'a>) -> Result<Reading<'a>> {
        let word = self.word_at(start.rest);
        let left_at_end = start.rest.len() - word.len();
        let mut furthest = start.clone();
        let mut found: Option<(Reading<'a>, String)> = None;
        let mut open = vec![(start, String::new())];
        for _ in 0..MOST_TRIES {
            let Some((reading, spaced)) = open.pop() else {
                return found.map(|(reading, _)| reading).ok_or_else(|| self.illegal(&furthest));
            };
            if reading.rest.len() == left_at_end {
                if let Some((_, first)) = found.replace((reading, spaced.clone())) {
                    let message =
                        format!("`{word}` can be read in two ways: `{}`, or `{}`", first.trim(), spaced.trim());
                    return Err(self.at(word, Error::input(message).help("put spaces between the moves")));
                }
                continue;
            }
            let names = reading.names()?;
            let fits = |&index: &usize| {
                let name = &names[index];
                reading.starts_with(name)
                    && name.len() <= reading.rest.len() - left_at_end
                    && !names[..index].contains(name)
            };
            let fitting = Vec::from_iter((0..names.len()).filter(fits));
            for &index in &fitting {
                open.push((reading.after(index, names[index].len())?, format!("{spaced} {}", names[index])));
            }
            if fitting.is_empty() && is_forced_pass(&names) {
                open.push((reading.after(0, 0)?, spaced));
            } else if reading.rest.len() <= furthest.rest.len() {
                furthest = reading;
            }
        }
        let error = Error::input("there are too many ways to split this into moves").help("put spaces between them");
        Err(self.at(word, error))
    }

    /// A `+` may come only between the parts of one joint move.
    fn checked_plus(&self, reading: Reading<'a>) -> Result<Reading<'a>> {
        if !(self.has_joint_moves && reading.rest.starts_with('+')) || reading.position.is_within_joint_move() {
            return Ok(reading);
        }
        let error = Error::input("every seat that has a move has made it by this `+`");
        Err(self.at(
            &reading.rest[..1],
            error.help("leave out a seat that has no move, and start the next turn with a space"),
        ))
    }

    fn illegal(&self, reading: &Reading<'a>) -> Error {
        let (word, number) = (self.word_at(reading.rest), reading.count + 1);
        let whose = match reading.position.actor() {
            Actor::Nobody => {
                return self.at(
                    word,
                    Error::input(format!("move {number}, `{word}`, is not legal: the game is over by then")),
                );
            }
            Actor::Chance => "chance".to_owned(),
            Actor::Seat(seat) => reading.position.game.seat_name(seat),
        };
        let error = Error::input(format!("move {number}, `{word}`, is not a legal move of {whose}"));
        self.at(word, error.help(format!("choose from: {}", reading.names().unwrap_or_default().join(", "))))
    }

    fn at(&self, word: &str, error: Error) -> Error {
        error.at(self.source, self.source.span_of(word))
    }
}

fn is_forced_pass(names: &[String]) -> bool {
    matches!(names, [only] if PASSES.iter().any(|pass| only.eq_ignore_ascii_case(pass)))
}

/// The length of the variation in round brackets that the text starts with. It may hold others.
fn side_line(text: &str) -> Option<usize> {
    let mut depth = 1;
    let end = text.strip_prefix('(')?.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    });
    end.map(|end| end + "()".len())
}
