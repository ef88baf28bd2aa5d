//! Reads the constants in which a game declares who plays it, what for, and when a repeated position ends it.

use plotwright_core::text::printable;
use plotwright_core::{Declared, Error, Goal, Result, Teams, limits};
use plotwright_language::describe;
use rhai::Dynamic;

use super::declarations::Reader;

pub const GOAL: &str = "GOAL";
pub const TEAMS: &str = "TEAMS";
pub const UNIT: &str = "UNIT";
pub const SEAT_NAMES: &str = "SEAT_NAMES";
pub const REPETITIONS: &str = "REPETITIONS";

impl Reader<'_> {
    pub fn goal_and_teams(&mut self, seats: usize) -> Declared {
        let goal = self.constant(GOAL, Dynamic::is_string, goal);
        Declared { goal, teams: self.constant(TEAMS, is_array_of_arrays, |value| teams(value, seats)) }
    }

    pub fn unit(&mut self) -> Option<String> {
        self.constant(UNIT, Dynamic::is_string, unit)
    }

    pub fn seat_names(&mut self, seats: usize) -> Vec<String> {
        self.constant(SEAT_NAMES, |_| false, |value| seat_names(value, seats)).unwrap_or_default()
    }

    /// A game that reads `REPETITIONS` itself has a rule of its own for them.
    pub fn repetitions(&mut self) -> Option<usize> {
        if self.mentions.variables.contains(REPETITIONS) {
            None
        } else {
            self.constant(REPETITIONS, Dynamic::is_int, repetitions)
        }
    }

    /// Reads one of the constants. Their names are common words, so one that has another type and that the game
    /// itself reads, as in `score >= GOAL`, is taken for the game's own and ignored.
    pub(super) fn constant<T>(
        &mut self,
        name: &str,
        has_the_type: fn(&Dynamic) -> bool,
        read: impl FnOnce(&Dynamic) -> Result<T>,
    ) -> Option<T> {
        let value = self.script.constants.get(name)?;
        let is_own = !has_the_type(value) && self.mentions.variables.contains(name);
        match read(value) {
            Ok(declared) => return Some(declared),
            Err(_) if is_own || self.is_stored => {}
            Err(error) => self.report(&[name], error),
        }
        None
    }
}

fn goal(value: &Dynamic) -> Result<Goal> {
    let word = value.to_string();
    let named = Goal::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
    named.map(|&(_, goal)| goal).ok_or_else(|| {
        Error::script(format!("`{GOAL}` must be \"win\" or \"score\", not {}", describe(value)))
            .help("\"win\" if only the order of the payoffs counts; \"score\" if each seat wants the highest payoff")
    })
}

fn is_array_of_arrays(value: &Dynamic) -> bool {
    value.as_array_ref().is_ok_and(|items| items.iter().all(Dynamic::is_array))
}

fn teams(value: &Dynamic, seats: usize) -> Result<Teams> {
    let seat = |item: &Dynamic| usize::try_from(item.as_int().ok()?).ok();
    let team = |item: &Dynamic| item.as_array_ref().ok()?.iter().map(seat).collect::<Option<Vec<usize>>>();
    let listed = value.as_array_ref().ok().and_then(|items| items.iter().map(team).collect());
    let teams = listed.ok_or_else(|| "must be an array of teams, each an array of seats".to_owned());
    teams.and_then(|teams| Teams::new(teams, seats)).map_err(|problem| {
        Error::script(format!("`{TEAMS}` {problem}"))
            .help("name every seat once, from 0, as in `[[0, 2], [1, 3]]`; a seat with no partner is a team of one")
    })
}

fn unit(value: &Dynamic) -> Result<String> {
    let word = value.to_string();
    if value.is_string() && (1..=limits::UNIT_CHARS).contains(&word.trim().chars().count()) {
        return Ok(printable(word.trim()));
    }
    let message = format!("`{UNIT}` must be text of 1 to {} characters, not {}", limits::UNIT_CHARS, describe(value));
    Err(Error::script(message).help("it is what screens call the score, as in `const UNIT = \"chips\";`"))
}

/// There may be more names than seats, for a game whose number of seats is an option.
fn seat_names(value: &Dynamic, seats: usize) -> Result<Vec<String>> {
    let name = |item: &Dynamic| {
        let name = item.as_immutable_string_ref().ok()?;
        (1..=limits::UNIT_CHARS).contains(&name.trim().chars().count()).then(|| printable(name.trim()))
    };
    let names = value.as_array_ref().ok().and_then(|items| items.get(..seats)?.iter().map(name).collect());
    names.ok_or_else(|| {
        let most = limits::UNIT_CHARS;
        Error::script(format!("`{SEAT_NAMES}` must name each of the {seats} seats, in 1 to {most} characters"))
            .help("write one such as `[\"White\", \"Black\"]`")
    })
}

fn repetitions(value: &Dynamic) -> Result<usize> {
    let count = value.as_int().ok().filter(|count| (2..=limits::REPETITIONS).contains(count));
    count.map(|count| count as usize).ok_or_else(|| {
        let most = limits::REPETITIONS;
        Error::script(format!("`{REPETITIONS}` must be a whole number from 2 to {most}, not {}", describe(value)))
            .help("it is how often a position must come up to end the game: 3 in chess")
    })
}
