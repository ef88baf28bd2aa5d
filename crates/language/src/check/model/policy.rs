//! Reads a `MODEL` with `policy: true`, and checks that its game can be learned by self-play with search.

use plotwright_core::text::grouped;
use plotwright_core::{Error, GivenPosition, Interests, LearningGoal, ObservationPart, Result, Rules, Secrets, limits};
use plotwright_model::{Code, PolicyInput, PolicyShape};

use super::network::{NetworkInput, read_hidden};
use crate::check::part::Part;
use crate::{PrimitiveSet, describe};

pub fn is_wanted(model: &Part<'_>) -> Result<bool> {
    let Some(given) = model.get("policy") else { return Ok(false) };
    let not_a_boolean = |_| Error::script(format!("`policy` must be true or false, not {}", describe(&given.value)));
    given.value.as_bool().map_err(not_a_boolean).map_err(|error| given.place(error))
}

pub fn read_playouts(model: &Part<'_>) -> Result<Option<usize>> {
    let Some(given) = model.get("playouts") else { return Ok(None) };
    if !is_wanted(model)? {
        let error = Error::script("`playouts` are for training a policy, and this `MODEL` has none");
        return Err(given.place(error.help("add `policy: true`; the playouts of real games go in `SEARCH`")));
    }
    given.whole("`playouts`", 4..=limits::TRAINING_PLAYOUTS).map(Some)
}

pub fn read(model: &Part<'_>, rules: &Rules, named: &[NetworkInput], primitives: &PrimitiveSet) -> Result<PolicyShape> {
    let at_policy = |error: Error| model.place_at(error, "policy");
    check_game(rules).map_err(at_policy)?;
    if model.get("goal").is_some_and(|goal| goal.value.to_string() != LearningGoal::Result.name()) {
        let error = Error::script("a policy learns the game's \"result\"").help("leave `goal` out");
        return Err(model.place_at(error, "goal"));
    }
    if let Some(input) = named.iter().find(|input| input.is_step) {
        let message = format!("a policy reads a position, and `{}` describes a move", primitives[input.primitive].name);
        return Err(model.place_at(Error::script(message), "inputs"));
    }
    let actions = rules.set.action_count()?;
    if actions > limits::POLICY_ACTIONS {
        let (actions, limit) = (grouped(actions), grouped(limits::POLICY_ACTIONS));
        let error = Error::script(format!("the game has {actions} actions, and a policy may have {limit}"));
        return Err(at_policy(error.help("number its moves more closely, and declare their count as `ACTIONS`")));
    }
    let of_primitive = |input: &NetworkInput| PolicyInput {
        name: primitives[input.primitive].name.to_string(),
        columns: input.columns,
        code: Code::None,
    };
    let reads_view = named.is_empty();
    let inputs = if reads_view { view_of(rules).map_err(at_policy)? } else { named.iter().map(of_primitive).collect() };
    let properties = rules.properties();
    let (seats, is_bounded) = (*properties.seats.start(), properties.objective.plays_to_win());
    let values = match properties.objective.interests {
        Interests::Shared => 1,
        Interests::Opposed if is_bounded => 1,
        _ => seats,
    };
    let hidden = read_hidden(model, &PolicyShape::USUAL_HIDDEN)?;
    Ok(PolicyShape { inputs, reads_view, hidden, seats, actions, values, is_bounded })
}

fn check_game(rules: &Rules) -> Result<()> {
    let (properties, game) = (rules.properties(), &rules.info().name);
    let (problem, help) = if properties.ends_in_loss {
        ("goes on until it is lost", "leave `policy` out: `train` learns such a game from `tuples` or `inputs` alone")
    } else if properties.seats.start() != properties.seats.end() {
        ("has no fixed number of seats", "let its `seats` give one number")
    } else if properties.secrets == Secrets::Kept {
        ("hides something, and has no `guess` to search past that", "declare `guess` in the game; see docs/games.md")
    } else {
        return Ok(());
    };
    Err(Error::script(format!("a policy is learned by searching to a game's payoffs, and {game} {problem}")).help(help))
}

fn view_of(rules: &Rules) -> Result<Vec<PolicyInput>> {
    let observation = rules.set.set_up(&GivenPosition::default())?.observe(0)?;
    if !(1..=limits::VIEW_COLUMNS).contains(&observation.values.len()) {
        let (count, limit) = (grouped(observation.values.len()), grouped(limits::VIEW_COLUMNS));
        let error =
            Error::script(format!("the game's view has {count} numbers, and a network reads from 1 to {limit}"));
        return Err(error.help("declare `PRIMITIVES` in the game that describe a position, and name them as `inputs`"));
    }
    let input = |ObservationPart { name, shape }| PolicyInput {
        name: if name.is_empty() { "view".to_owned() } else { format!("view.{name}") },
        columns: shape.iter().product(),
        code: Code::None,
    };
    Ok(observation.parts.into_iter().map(input).filter(|input| input.columns > 0).collect())
}
