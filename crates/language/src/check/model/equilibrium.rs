//! Reads a `MODEL` with `goal: "equilibrium"`, and finds the script's `situation`.

use plotwright_core::{Contest, Error, LearningGoal, Result, Rules};
use plotwright_model::EquilibriumShape;

use crate::check::part::Part;
use crate::{Declarations, Function, LoadedScript, MODEL};

pub const SITUATION: &str = "situation";
/// The field of `turn` that holds a solved model's probabilities.
pub const POLICY: &str = "policy";
const KEYS: [&str; 2] = ["file", "goal"];

pub fn is_wanted(model: &Part<'_>) -> bool {
    model.get("goal").is_some_and(|goal| goal.value.to_string() == LearningGoal::Equilibrium.name())
}

pub fn read(model: &Part<'_>, rules: &Rules) -> Result<EquilibriumShape> {
    if let Some(key) = model.unknown_key(&KEYS) {
        let error = Error::script(format!("a `{MODEL}` whose goal is \"equilibrium\" cannot have `{key}`"));
        return Err(model.place_at(error.help("it needs only a `file`; what it tells apart goes in `situation`"), &key));
    }
    check_game(rules).map_err(|error| model.place_at(error.in_script(), "goal"))?;
    let syntax = &model.script.syntax;
    let named = syntax.functions.iter().find(|function| function.name == SITUATION);
    let has_situation = syntax.function(SITUATION, 1).is_some_and(|function| function.parameters[0] != "turn");
    if !has_situation && let Some(function) = named {
        let error = Error::script("`situation` has the wrong parameters").help("write `fn situation(board)`");
        return Err(model.script.linked.place(error, function.at));
    }
    let is_misspelt = |function: &&Function| strsim::osa_distance(SITUATION, &function.name.to_lowercase()) <= 1;
    if !has_situation && let Some(function) = syntax.functions.iter().find(is_misspelt) {
        let error = Error::script(format!("`{}` is not a hook", function.name)).did_you_mean(&function.name, SITUATION);
        return Err(model.script.linked.place(error, function.at));
    }
    Ok(EquilibriumShape { has_situation, situations: Default::default() })
}

/// Fails unless the game has equilibria to find, and strategies to exploit.
pub fn check_game(rules: &Rules) -> Result<()> {
    let properties = rules.properties();
    let problem = if properties.contest != Contest::Payoff {
        "is not a game between rivals that ends with payoffs"
    } else if properties.seats.start() != properties.seats.end() {
        "has no fixed number of seats"
    } else {
        return Ok(());
    };
    Err(Error::input(format!("{} {problem}, so it has no equilibrium to find or measure by", rules.info().name))
        .help("equilibria are for games such as `kuhn`, `leduc` and `holdem`; see docs/equilibria.md"))
}

impl Declarations {
    pub fn equilibrium(&self) -> Option<&EquilibriumShape> {
        match &self.model.as_ref()?.shape.form {
            plotwright_model::Form::Equilibrium(shape) => Some(shape),
            _ => None,
        }
    }

    /// A function of that name is only a helper in a script that solves nothing.
    pub fn situation_in<'a>(&self, script: &'a LoadedScript) -> Option<&'a Function> {
        self.equilibrium().and_then(|_| script.syntax.function(SITUATION, 1))
    }
}
