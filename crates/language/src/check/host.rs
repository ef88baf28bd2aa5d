//! The fields and methods of `board`, `step`, `turn` and `w`, and the error messages for names that they lack.

use plotwright_core::text::closest;
use plotwright_core::{Error, GameInfo, PrimitiveKind};

use super::declarations::Declarations;
use super::model::equilibrium::POLICY;
use super::model::{HOW_TO_GET_LEARNED, LEARNED};

pub const STEP_FIELDS: [&str; 3] = ["board", "before", "depth"];
pub const BOARD_METHODS: [&str; 3] = ["weighted", "moves", "sample"];

/// In a scripted game, a board also has the field `state`, and a step has the field `name`.
pub const STATE: &str = "state";
pub const NAME: &str = "name";

pub fn turn_fields(game: &GameInfo) -> Vec<&str> {
    let common = ["board", "moves", "move_number", "score"];
    common.into_iter().chain(game.turn_fields.iter().map(String::as_str)).collect()
}

impl Declarations {
    /// The fields of this script's `turn`.
    pub fn turn_fields(&self) -> Vec<&str> {
        let may_be_solved = self.equilibrium().is_some() || self.is_partial;
        turn_fields(&self.game).into_iter().chain(may_be_solved.then_some(POLICY)).collect()
    }
}

pub fn unknown_primitive(declarations: &Declarations, owner: PrimitiveKind, name: &str) -> Error {
    let Declarations { game, primitives, .. } = declarations;
    let error = Error::script(format!("a {} has no primitive `{name}`", owner.name()));
    if let Some(other) = primitives.iter().find(|primitive| primitive.name == name && primitive.kind != owner) {
        return match owner {
            PrimitiveKind::Step => error
                .help(format!("did you mean `step.{}`?", other.usage()))
                .with_quick_fix(name, &format!("board.{name}")),
            PrimitiveKind::Board => error.help(format!(
                "it belongs to a move: read `{}` in `reward`, or in a primitive whose parameter is called `step`",
                other.usage()
            )),
        };
    }
    if name == LEARNED && declarations.equilibrium().is_some() {
        return error.help("an equilibrium gives no board a value; its probabilities are `turn.policy`");
    }
    if name == LEARNED {
        return error.help(HOW_TO_GET_LEARNED);
    }
    let board = if owner == PrimitiveKind::Step { "step.board" } else { "board" };
    if let Some(state) = &game.state {
        if name == STATE {
            return error.help(format!("did you mean `{board}.{STATE}`?"));
        }
        if state.keys().contains(&name) {
            return error.help(format!("did you mean `{board}.{STATE}.{name}`?"));
        }
    }
    if name == "weighted" {
        return error.help("write `.weighted(w)`");
    }
    if BOARD_METHODS.contains(&name) {
        return error.help(format!("write `{board}.{name}()`"));
    }
    let own = primitives.iter().filter(|primitive| primitive.kind == owner);
    let mut known: Vec<&str> = own.map(|primitive| &*primitive.name).collect();
    if owner == PrimitiveKind::Step {
        known.extend(STEP_FIELDS);
    }
    if game.state.is_some() {
        known.push(if owner == PrimitiveKind::Step { NAME } else { STATE });
    }
    known.extend(BOARD_METHODS);
    game.suggest(error.help(format!("`plotwright primitives {}` lists them", game.name)), name, &known)
}

pub fn unknown_weight(declarations: &Declarations, name: &str) -> Error {
    let error = Error::script(format!("unknown weight `{name}`"));
    match closest(name, declarations.names_in_w().chain(["plot"])) {
        Some(near) => error.did_you_mean(name, near),
        None => error.help("declare it in `WEIGHTS` or `PARAMS`"),
    }
}

/// The error for a field that does not exist. `owner` is `"turn"` or `"rival"`.
pub fn unknown_field(declarations: &Declarations, owner: &str, name: &str, known: &[&str]) -> Error {
    let error = Error::script(format!("a {owner} has no `{name}`"));
    if owner == "turn" && ["search", "nodes_left"].contains(&name) {
        return error.help(format!("write `turn.{name}()`"));
    }
    if owner == "turn" && name == POLICY {
        return error.help("it comes with a `MODEL` whose `goal` is \"equilibrium\" (docs/equilibria.md)");
    }
    match declarations.primitives.index_of(PrimitiveKind::Board, name) {
        Some(index) => error
            .help(format!("did you mean `{owner}.{}`?", declarations.primitives[index].usage()))
            .with_quick_fix(name, &format!("board.{name}")),
        None => error.suggest(name, known),
    }
}
