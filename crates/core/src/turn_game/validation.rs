//! Validates a `TurnGame`'s code when its rules are made, so that its mistakes cannot spoil a result.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::interface::TurnGame;
use super::objective::objective_of;
use crate::rng::hash_of;
use crate::text::Source;
use crate::text::ron::Node;
use crate::{Error, Properties, Result, Rng, Secrets};

/// Validation plays random games for this many states, once with the fewest seats and once with the most.
const STATES_TRIED: usize = 500;
const MOST_CHANCES_IN_A_ROW: usize = 10_000;
const MOST_SEATS: usize = 64;
/// These names are reserved, because every rule file has fields with them.
const TAKEN_FIELDS: [&str; 2] = ["version", "extends"];
/// These names are reserved, because every board or step has members with them.
const TAKEN_PRIMITIVES: [&str; 4] = ["weighted", "board", "before", "depth"];

/// The facts about a game that validation finds by playing it.
#[derive(Clone)]
pub struct Findings {
    pub properties: Properties,
    /// The name of each action, by its number.
    pub move_names: Arc<[String]>,
}

pub fn check<G: TurnGame>(game: &G) -> Result<Findings> {
    let checked = check_declarations(game).and_then(|()| check_play(game));
    checked.map_err(|error| error.note(format!("the mistake is in the Rust code of the game `{}`", game.name())))
}

fn check_declarations<G: TurnGame>(game: &G) -> Result<()> {
    let name = game.name();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-')) {
        return Err(Error::input("a game's name may have only letters, digits, `_` and `-`"));
    }
    let seats = game.seats();
    if seats.is_empty() || *seats.start() == 0 || *seats.end() > MOST_SEATS {
        return Err(Error::input(format!("`seats` must lie within 1..={MOST_SEATS}, and is {seats:?}")));
    }
    let primitives = game.primitives();
    check_names("primitive", primitives.entries.iter().map(|entry| &*entry.primitive.name), &TAKEN_PRIMITIVES)?;

    let fields = game.fields();
    check_names("field", fields.names(), &TAKEN_FIELDS)?;
    // Results store every field, and must be able to read them back.
    let written = Source::new(name, &format!("(\n{})", fields.written(game)));
    for field in Node::root(&written).fields()? {
        fields.changed(game, &field, name)?;
    }
    Ok(())
}

fn check_names<'a>(what: &str, names: impl Iterator<Item = &'a str>, taken: &[&str]) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            let error = Error::input(format!("`{name}` cannot be the name of a {what}"));
            return Err(error.help("start with a letter, and go on with letters, digits and `_`"));
        }
        if taken.contains(&name) || !seen.insert(name) {
            return Err(Error::input(format!("the name of the {what} `{name}` is taken")));
        }
    }
    Ok(())
}

fn check_play<G: TurnGame>(game: &G) -> Result<Findings> {
    let mut secrets = Secrets::None;
    let mut names_seen = BTreeSet::new();
    let mut rng = Rng::seeded(0);
    for seats in [*game.seats().start(), *game.seats().end()] {
        let mut state = game.start(seats, &mut rng);
        for _ in 0..STATES_TRIED {
            state = after_chance(game, state, &mut rng)?;
            let moves = game.moves(&state);
            if moves.is_empty() {
                state = game.start(seats, &mut rng);
                continue;
            }
            names_seen.extend(moves.iter().map(ToString::to_string));
            check_turn(game, &state, seats).map_err(|error| in_state(error, &state))?;
            if (0..seats).any(|seat| hash_of(&game.view(&state, seat)) != hash_of(&state)) {
                secrets = Secrets::Kept;
            }
            state = game.play(&state, &moves[rng.below(moves.len() as u64) as usize]);
        }
    }
    let properties = Properties {
        ends_in_loss: *game.seats().end() == 1,
        ..Properties::of_turns(game.seats(), objective_of(game)?, secrets, game.unit())
    };
    let declared = game.move_names();
    let move_names = if declared.is_empty() { names_seen.into_iter().collect() } else { declared.into() };
    Ok(Findings { properties, move_names })
}

fn after_chance<G: TurnGame>(game: &G, mut state: G::State, rng: &mut Rng) -> Result<G::State> {
    for _ in 0..MOST_CHANCES_IN_A_ROW {
        let outcomes = game.chances(&state);
        if outcomes.is_empty() {
            return Ok(state);
        }
        let odds: Vec<f64> = outcomes.iter().map(|&(probability, _)| probability).collect();
        let total: f64 = odds.iter().sum();
        if !odds.iter().all(|&probability| probability >= 0.0) || (total - 1.0).abs() > 1e-6 {
            let message = format!("`chances` must give probabilities that add up to 1, and gave {odds:?}");
            return Err(in_state(Error::input(message), &state));
        }
        state = rng.outcome(outcomes);
    }
    let error = Error::input("chance acts for ever").help("`chances` must be empty where a seat is to move");
    Err(in_state(error, &state))
}

fn check_turn<G: TurnGame>(game: &G, state: &G::State, seats: usize) -> Result<()> {
    let seat = game.seat_to_move(state);
    if seat >= seats {
        return Err(Error::input(format!("`seat_to_move` gave seat {seat} in a game of {seats}"))
            .help("seats count from 0, and `seats` says how many there may be"));
    }
    let view = game.view(state, seat);
    let move_names = |state: &G::State| game.moves(state).iter().map(ToString::to_string).collect::<Vec<String>>();
    if game.seat_to_move(&view) != seat || !game.chances(&view).is_empty() || move_names(&view) != move_names(state) {
        return Err(Error::input(
            "in its `view`, the seat to move must still be to move, with the same moves in order",
        )
        .note(format!("it has {:?}, and in its view {:?}", move_names(state), move_names(&view))));
    }
    Ok(())
}

pub fn in_state(error: Error, state: &impl std::fmt::Display) -> Error {
    error.note(format!("in this state:\n{state}"))
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use crate::{PrimitiveTable, Registry, Rng, RuleFields, TurnGame};

    /// Chance acts at 0, and then two seats count up to 4.
    #[derive(Clone)]
    struct Count {
        mistake: &'static str,
        goal: u32,
    }

    impl Count {
        fn unless<T>(&self, mistake: &str, right: T, wrong: T) -> T {
            if self.mistake == mistake { wrong } else { right }
        }
    }

    impl TurnGame for Count {
        type State = u32;
        type Move = u32;

        fn name(&self) -> &str {
            self.unless("only letters", "count", "count up")
        }

        fn seats(&self) -> RangeInclusive<usize> {
            self.unless("`seats` must", 2..=2, 0..=2)
        }

        fn start(&self, _seats: usize, _rng: &mut Rng) -> u32 {
            0
        }

        fn chances(&self, &count: &u32) -> Vec<(f64, u32)> {
            let probability = self.unless("add up to 1, and gave [0.0", self.unless("[NaN", 0.5, f64::NAN), 0.0);
            if count > 0 { Vec::new() } else { vec![(probability, self.unless("for ever", 1, 0)); 2] }
        }

        fn seat_to_move(&self, count: &u32) -> usize {
            *count as usize % self.unless("gave seat 2", 2, 3)
        }

        fn moves(&self, &count: &u32) -> Vec<u32> {
            (1..=self.goal.saturating_sub(count).min(2)).collect()
        }

        fn play(&self, count: &u32, added: &u32) -> u32 {
            count + added
        }

        fn payoff(&self, &count: &u32, _seat: usize) -> i64 {
            count.into()
        }

        fn view(&self, &count: &u32, _seat: usize) -> u32 {
            self.unless("the same moves", count, 2 - count % 2)
        }

        fn primitives(&self) -> PrimitiveTable<u32, u32> {
            let second = self.unless("primitive `odd` is taken", self.unless("`my count`", "count", "my count"), "odd");
            PrimitiveTable::new().board("odd", "", |count: &u32, _| count % 2 == 1).step(second, "", |_, _, _| true)
        }

        fn fields(&self) -> RuleFields<Self> {
            let name = self.unless("field `version` is taken", "goal", "version");
            RuleFields::new().whole(name, "", 1..=self.unless("from 1 to 3", 9, 3), |game: &mut Self| &mut game.goal)
        }
    }

    #[test]
    fn each_mistake_in_a_games_code_is_named() {
        let rules = |mistake| {
            let game = Count { mistake, goal: 4 };
            Registry::empty().with_game(game.clone()).named_rules(game.name())
        };
        assert!(rules("none").is_ok());
        for mistake in [
            "only letters",
            "`seats` must",
            "add up to 1, and gave [0.0",
            "[NaN",
            "for ever",
            "gave seat 2",
            "the same moves",
            "primitive `odd` is taken",
            "`my count`",
            "field `version` is taken",
            "from 1 to 3",
        ] {
            let said = rules(mistake).unwrap_err().to_string();
            assert!(said.contains(mistake) && said.contains("in the Rust code of the game"), "{said}");
        }
    }
}
