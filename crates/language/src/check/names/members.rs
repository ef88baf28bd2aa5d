//! Checks the properties and methods that a script uses on `board`, `step`, `turn` and `w`.

use plotwright_core::{Error, PrimitiveKind, Result, StateLayout, ValueType, no_moves_of};

use super::checker::{Checker, Role};
use crate::sandbox::random::randomness_not_allowed;
use crate::{At, Declarations, Kind, NAME, STATE, STEP_FIELDS, unknown_field, unknown_primitive, unknown_weight};

impl Checker<'_> {
    pub(super) fn property(&mut self, base: Role, name: &str, at: At) -> Result<Role> {
        let Declarations { declared, arrays, is_partial, .. } = self.declarations;
        let is_weight = declared.contains_key(name) || arrays.contains_key(name) || *is_partial;
        let state = self.declarations.game.state.as_ref();
        match (base, name) {
            (Role::Board, STATE) if state.is_some() => Ok(Role::State),
            (Role::Step, NAME) if state.is_some() => Ok(Role::Unknown),
            (Role::State, _) => {
                let keys = state.map(StateLayout::keys).unwrap_or_default();
                // The script gets a copy of the state, and may add keys of its own to it.
                if keys.contains(&name) || self.mentions.keys.contains(name) {
                    return Ok(Role::Unknown);
                }
                Err(Error::script(format!("a state has no key `{name}`")).suggest(name, keys))
            }
            (Role::Step, "board" | "before") => Ok(Role::Board),
            (Role::Step, _) if STEP_FIELDS.contains(&name) => Ok(Role::Unknown),
            (Role::Board | Role::RivalBoard | Role::Step, _) => self.primitive(base, name, None, at),
            (Role::Weights, "plot") => Ok(Role::PlotName),
            (Role::Weights, _) if !is_weight => Err(unknown_weight(self.declarations, name)),
            (Role::Turn | Role::Rival, _) => {
                self.check_use_under_rules(name, at);
                self.field(base, name)
            }
            _ => {
                self.check_size(base, name, at);
                Ok(Role::Unknown)
            }
        }
    }

    /// Checks a field of `turn` or of a rival, and returns the field's role.
    fn field(&self, base: Role, name: &str) -> Result<Role> {
        let game = &self.declarations.game;
        let is_rival = base == Role::Rival;
        let known = if is_rival {
            game.rival_fields.iter().map(String::as_str).collect()
        } else {
            self.declarations.turn_fields()
        };
        if !known.contains(&name) {
            let owner = if is_rival { "rival" } else { "turn" };
            return Err(unknown_field(self.declarations, owner, name, &known));
        }
        Ok(match name {
            "board" if is_rival => Role::RivalBoard,
            "board" => Role::Board,
            "moves" => Role::Steps,
            "rivals" => Role::Rivals,
            _ => Role::Unknown,
        })
    }

    pub(super) fn primitive(&mut self, base: Role, name: &str, arity: Option<usize>, at: At) -> Result<Role> {
        let owner = kind_of(base);
        let primitives = &self.declarations.primitives;
        let index =
            primitives.index_of(owner, name).ok_or_else(|| unknown_primitive(self.declarations, owner, name))?;
        if primitives[index].value_type.arity() != arity {
            let usage = primitives[index].usage();
            return Err(Error::script(format!("`{name}` is not read like this")).help(format!("write `{usage}`")));
        }
        self.note_dependency(index, at);
        self.check_use_under_rules(name, at);
        Ok(Role::Primitive(index))
    }

    /// Checks a call of `weighted`, `moves`, `sample` or `search`, whose receiver is `roles[0]`. Returns `None` for any
    /// other method, and for a receiver that needs no special check.
    pub(super) fn host_method(&mut self, name: &str, roles: &[Role], at: At) -> Option<Result<Role>> {
        let game = &self.declarations.game;
        Some(match (name, roles) {
            ("weighted", &[base @ (Role::Board | Role::Step), _]) => {
                self.note_weighted_sum(kind_of(base), at);
                Ok(Role::Unknown)
            }
            ("moves", [Role::Board | Role::RivalBoard, _]) if game.moves_parameter.is_none() => {
                Err(no_moves_of(&game.name))
            }
            ("moves", [Role::Board | Role::RivalBoard] | [Role::Board | Role::RivalBoard, _]) => Ok(Role::Steps),
            ("sample", [Role::Board | Role::RivalBoard]) if !self.caller.may_draw_random_numbers() => {
                Err(randomness_not_allowed(name))
            }
            ("sample", [Role::Board | Role::RivalBoard]) => Ok(Role::Board),
            ("moves" | "sample", [Role::Step, ..]) => {
                Err(unknown_primitive(self.declarations, PrimitiveKind::Step, name))
            }
            ("moves" | "sample", [Role::Turn | Role::Rival, ..]) => {
                let usage = if name == "moves" { "`turn.moves`, with no brackets" } else { "`turn.board.sample()`" };
                Err(Error::script(format!("only a board has `{name}()`")).help(format!("write {usage}")))
            }
            ("search", [Role::Board | Role::RivalBoard | Role::Step | Role::Rival, ..]) => {
                Err(Error::script("only `turn` has `search()`").help("from any other board, look ahead with `moves()`"))
            }
            _ => return None,
        })
    }

    /// Reports a comparison of a plot name or a primitive with a string that it can never equal.
    pub(super) fn check_string_comparison(&mut self, role: Role, literal: &Kind, at: At) {
        let Kind::Text(word) = literal else { return };
        match role {
            Role::PlotName if !word.is_empty() && !self.declarations.is_partial => {
                if let Err(error) = self.declarations.plot_index(word) {
                    self.report_error(error, at);
                }
            }
            Role::Primitive(index) => {
                let primitive = &self.declarations.primitives[index];
                if let ValueType::Word(words) = primitive.value_type
                    && !words.contains(&word.as_str())
                {
                    let error = Error::script(format!("`{}` is never \"{word}\"", primitive.usage()));
                    self.report_error(error.suggest(word, words.iter().filter(|word| !word.is_empty())), at);
                }
            }
            _ => {}
        }
    }
}

fn kind_of(subject: Role) -> PrimitiveKind {
    if subject == Role::Step { PrimitiveKind::Step } else { PrimitiveKind::Board }
}
