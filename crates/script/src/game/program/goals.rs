//! Reads the constants `GOAL`, `TEAMS` and `UNIT`, in which a game declares what it is played for.

use plotwright_core::text::printable;
use plotwright_core::{Declared, Error, Goal, Result, Teams, limits};
use plotwright_language::describe;
use rhai::Dynamic;

use super::declarations::Reader;

pub const GOAL: &str = "GOAL";
pub const TEAMS: &str = "TEAMS";
pub const UNIT: &str = "UNIT";

impl Reader<'_> {
    pub fn goal_and_teams(&mut self, seats: usize) -> Declared {
        let goal = self.constant(GOAL, Dynamic::is_string, goal);
        Declared { goal, teams: self.constant(TEAMS, is_array_of_arrays, |value| teams(value, seats)) }
    }

    pub fn unit(&mut self) -> Option<String> {
        self.constant(UNIT, Dynamic::is_string, unit)
    }

    /// Reads one of the three constants. Their names are common words, so one that has another type and that the game
    /// itself reads, as in `score >= GOAL`, is taken for the game's own and ignored.
    fn constant<T>(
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
