//! Reads and checks the constants and functions that a game declares.

use plotwright_core::{Declared, Error, StateLayout, Symmetry, limits};
use plotwright_language::{
    BOARD_METHODS, Diagnostics, Expr, Function, Kind, LoadedScript, Mentions, NAME, PRIMITIVES, STATE, STEP_FIELDS,
    describe, is_plain_name, names, plain,
};
use rhai::Map;

use super::functions::{Rule, has_joint_moves};
use super::goals::{GOAL, REPETITIONS, SEAT_NAMES, TEAMS, UNIT};
use super::options::{self, DeclaredOption, OPTIONS};
use super::symmetries::SYMMETRIES;

const SEATS: &str = "SEATS";
const ACTIONS: &str = "ACTIONS";
pub const CHANCE: &str = "CHANCE";
pub const EVERYONE: &str = "EVERYONE";
const OPTIONAL: [&str; 7] = [GOAL, TEAMS, UNIT, ACTIONS, REPETITIONS, SEAT_NAMES, SYMMETRIES];
/// The name of a scripted game's only step primitive.
pub const MOVE: &str = "move";
/// A game's primitives cannot have these names, which mean something else in a strategy.
const TAKEN: [&str; 6] = [STATE, NAME, MOVE, "learned", "plot", "search"];

pub struct GameDeclarations {
    pub seats: usize,
    pub goals: Declared,
    pub unit: Option<String>,
    /// `ACTIONS`, if it is an integer.
    pub actions: Option<i64>,
    pub options: Vec<DeclaredOption>,
    pub primitives: Vec<DeclaredPrimitive>,
    /// The value of `CHANCE`, which `to_move` returns at a chance node.
    pub chance: i64,
    /// Whether the game can have chance nodes.
    pub has_luck: bool,
    /// The value of `EVERYONE`, if the game has moves that are made at once.
    pub everyone: Option<i64>,
    /// How often a position must come up to end the game.
    pub repetitions: Option<usize>,
    pub seat_names: Vec<String>,
    pub symmetries: Vec<Symmetry>,
}

pub struct DeclaredPrimitive {
    pub name: String,
    pub help: String,
}

pub struct Reader<'a> {
    pub script: &'a LoadedScript,
    pub mentions: &'a Mentions,
    pub diagnostics: &'a mut Diagnostics,
    /// Whether the game comes from stored results, which must open even if today's checks would reject it.
    pub is_stored: bool,
}

impl Reader<'_> {
    pub fn read(mut self) -> GameDeclarations {
        let Self { script, mentions, is_stored, .. } = self;
        self.check_constant_names();
        let seats = self.seats();
        let primitives = self.primitives();
        let chance = self.special_actor(CHANCE, "chance acts");
        self.check_functions(&primitives);

        let of_rules =
            Rule::ALL.into_iter().filter(|&rule| rule != Rule::Guess).map(|rule| rule.function_in(script, mentions));
        let of_primitives = primitives.iter().map(|primitive| script.syntax.function(&primitive.name, 2));
        let pure: Vec<&Function> = of_rules.chain(of_primitives).flatten().collect();
        if !is_stored {
            names::check_game(script, &pure, mentions, self.diagnostics);
        }
        let has_luck = mentions.variables.contains(CHANCE);
        let (goals, unit) = (self.goal_and_teams(seats), self.unit());
        let options = options::read(script, self.diagnostics);
        let actions = script.constants.get(ACTIONS).and_then(|actions| actions.as_int().ok());
        let everyone =
            has_joint_moves(script, mentions).then(|| self.special_actor(EVERYONE, "all seats move at once"));
        let (repetitions, seat_names) = (self.repetitions(), self.seat_names(seats));
        GameDeclarations {
            seats,
            goals,
            unit,
            actions,
            options,
            primitives,
            chance,
            has_luck,
            everyone,
            repetitions,
            seat_names,
            symmetries: self.symmetries(),
        }
    }

    fn check_constant_names(&mut self) {
        for statement in &self.script.syntax.top_level {
            let Kind::Let(flat, _) = &statement.kind else { continue };
            let name = plain(flat);
            let is_meant = |known: &&str| {
                !self.script.constants.contains_key(*known) && strsim::osa_distance(known, &name.to_uppercase()) <= 1
            };
            if !self.mentions.variables.contains(&name)
                && let Some(known) = [SEATS, OPTIONS, PRIMITIVES].into_iter().chain(OPTIONAL).find(is_meant)
            {
                let error = Error::script(format!("nothing reads `{name}`"))
                    .help(format!("did you mean `const {known}`?"))
                    .with_quick_fix(&name, known);
                let error = self.script.linked.place(error, statement.at);
                // An unused constant may be near one of these names by accident, so it is only a warning.
                if OPTIONAL.contains(&known) {
                    self.diagnostics.warning(error);
                } else {
                    self.diagnostics.error(error);
                }
            }
        }
    }

    fn seats(&mut self) -> usize {
        let given = self.script.constants.get(SEATS);
        let seats = given.and_then(|seats| usize::try_from(seats.as_int().ok()?).ok());
        if let Some(seats @ 1..=limits::SEATS) = seats {
            return seats;
        }
        let max = limits::SEATS;
        let error = match given {
            Some(value) => {
                Error::script(format!("`{SEATS}` must be a whole number from 1 to {max}, not {}", describe(value)))
            }
            None => Error::script(format!("the game has no `{SEATS}`")).help(format!("add `const {SEATS} = 2;`")),
        };
        self.report(&[SEATS], error);
        1
    }

    /// Reads `CHANCE` or `EVERYONE`, which a game may have replaced with a constant of its own.
    fn special_actor(&mut self, name: &str, when: &str) -> i64 {
        match self.script.constants.get(name).and_then(|actor| actor.as_int().ok()) {
            Some(actor) if !(0..limits::SEATS as i64).contains(&actor) => actor,
            _ => {
                let error = Error::script(format!("`{name}` is what `to_move` gives where {when}"));
                self.report(&[name], error.help("it is there already; give this constant another name"));
                -1
            }
        }
    }

    fn primitives(&mut self) -> Vec<DeclaredPrimitive> {
        let declared = self.script.constants.get(PRIMITIVES).cloned().unwrap_or_else(|| Map::new().into());
        let Some(map) = declared.try_cast::<Map>().filter(|map| map.len() <= limits::OWN_PRIMITIVES) else {
            let limit = limits::OWN_PRIMITIVES;
            let message =
                format!("`{PRIMITIVES}` must be a map of at most {limit}, as in `#{{ lead: \"What it is\" }}`");
            self.report(&[PRIMITIVES], Error::script(message));
            return Vec::new();
        };
        let mut primitives = Vec::new();
        for (name, help) in &map {
            let name = name.as_str();
            let is_taken = TAKEN.iter().chain(&STEP_FIELDS).chain(&BOARD_METHODS).any(|&taken| taken == name);
            let error = if is_taken || !is_plain_name(name) {
                Error::script(format!("`{name}` cannot name a primitive, since no strategy could read it"))
            } else if !help.is_string() {
                Error::script(format!("`{name}` must be given a line of help, not {}", describe(help)))
            } else if self.script.syntax.function(name, 2).is_none() {
                Error::script(format!("the primitive `{name}` has no function"))
                    .help(format!("write `fn {name}(state, seat)`"))
            } else {
                primitives.push(DeclaredPrimitive { name: name.to_owned(), help: help.to_string() });
                continue;
            };
            self.report(&[PRIMITIVES, name], error);
        }
        primitives
    }

    /// Checks for missing and misspelt rule functions. A near miss is an error even for an optional function, because a
    /// misspelt `view` would silently reveal every secret.
    fn check_functions(&mut self, primitives: &[DeclaredPrimitive]) {
        let Self { script, mentions, .. } = *self;
        let is_unused = |function: &&Function| {
            let name = &function.name;
            let is_rule =
                Rule::ALL.iter().any(|rule| rule.function_in(script, mentions).is_some_and(|own| own.name == *name));
            let is_primitive = primitives.iter().any(|primitive| primitive.name == *name);
            !is_rule && !is_primitive && !mentions.calls.contains(name) && !mentions.variables.contains(name)
        };
        let has_joint_moves = has_joint_moves(script, mentions);
        let is_missing =
            |rule: &Rule| rule.function_in(script, mentions).is_none() && (has_joint_moves || *rule != Rule::MovesOf);
        for rule in Rule::ALL.into_iter().filter(is_missing) {
            let is_near = |function: &&Function| strsim::osa_distance(rule.name(), &function.name.to_lowercase()) <= 1;
            let help = format!("write `fn {}`", rule.signature());
            if let Some(function) = script.syntax.functions.iter().filter(is_unused).find(is_near) {
                let name = &function.name;
                let problem = if name == rule.name() { "has the wrong parameters" } else { "is never called" };
                let error = Error::script(format!("`{name}` {problem}")).help(help);
                let error = if name == rule.name() { error } else { error.with_quick_fix(name, rule.name()) };
                let error = script.linked.place(error, function.at);
                // Without one of these a game is only slower, or harder to type.
                if matches!(rule, Rule::Key | Rule::FromText | Rule::ToText | Rule::OtherNames) {
                    self.diagnostics.warning(error);
                } else {
                    self.diagnostics.error(error);
                }
            } else if rule.is_required(has_joint_moves) {
                let name = if rule == Rule::MovesOf { rule.signature() } else { rule.name().to_owned() };
                let error = Error::script(format!("the game has no `{name}`")).help(help);
                self.diagnostics.error(script.linked.attribute(error));
            }
        }
        if let (Some(guess), None) =
            (Rule::Guess.function_in(script, mentions), Rule::View.function_in(script, mentions))
        {
            let warning = Error::script("`guess` is never called, because there is no `view` to hide anything");
            self.diagnostics.warning(script.linked.place(warning, guess.at));
        }
    }

    pub fn report(&mut self, path: &[&str], error: Error) {
        self.diagnostics.error(self.script.place_at_key(error, path));
    }
}

/// Warns where the script reads a key that the state or `OPTIONS` lacks. Rhai would silently give `()`.
pub fn check_keys(script: &LoadedScript, layout: &StateLayout, mentions: &Mentions, diagnostics: &mut Diagnostics) {
    let options = script.constants.get(OPTIONS).and_then(|options| options.as_map_ref().ok());
    let option_names: Vec<&str> = options.iter().flat_map(|map| map.keys()).map(|key| key.as_str()).collect();
    let state_keys = layout.keys();
    let mut check = |expr: &Expr, own_name: Option<&str>| {
        let Kind::Property(base, key) = &expr.kind else { return };
        let Kind::Variable(variable) = &base.kind else { return };
        let is_state = ["state", "view"].contains(&variable.as_str()) || own_name == Some(variable);
        let known = match variable.as_str() {
            OPTIONS => &option_names,
            _ if is_state && !mentions.keys.contains(key) => &state_keys,
            _ => return,
        };
        if !known.contains(&key.as_str()) {
            let warning = Error::script(format!("`{variable}` has no key `{key}`")).suggest(key, known);
            diagnostics.warning(script.linked.place(warning, expr.at));
        }
    };
    for statement in &script.syntax.top_level {
        statement.walk(&mut |expr| check(expr, None));
    }
    for function in &script.syntax.functions {
        let is_rule =
            Rule::ALL.iter().any(|rule| rule.function_in(script, mentions).is_some_and(|own| own.at == function.at));
        let own_name = function.parameters.first().filter(|name| is_rule && !binds_again(function, name));
        function.body.walk(&mut |expr| check(expr, own_name.map(String::as_str)));
    }
}

fn binds_again(function: &Function, variable: &String) -> bool {
    function.body.any(&mut |expr| match &expr.kind {
        Kind::Let(name, _) => name == variable,
        Kind::For(each) => each.variable == *variable,
        Kind::Closure(parameters, _) => parameters.contains(variable),
        _ => false,
    })
}
