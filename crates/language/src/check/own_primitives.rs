//! Reads the primitives that a script defines: functions in `PRIMITIVES`, and pictures in `PATTERNS`.

use plotwright_core::{Error, Primitive, PrimitiveKind, Result, ValueType, limits};
use rhai::{Dynamic, Map};

use super::host::{BOARD_METHODS, NAME, STATE, STEP_FIELDS};
use super::part::Part;
use super::pictures;
use super::primitives::PrimitiveSource;
use super::reader::Reader;
use crate::load::constants::PATTERNS;
use crate::{Function, LoadedScript, PRIMITIVES, describe, is_plain_name, plain};

impl Reader<'_> {
    /// Adds the script's primitives to the set, including invalid ones, so that their uses cause no further errors.
    /// Pictures go first, because a weighted sum adds natively computed terms before those of script functions.
    pub(super) fn read_own_primitives(&mut self) {
        let pictures = self.entries(PATTERNS);
        self.add_pictures(&pictures);
        for (name, help) in self.entries(PRIMITIVES) {
            if pictures.contains_key(&name) {
                let error = Error::script(format!("`{name}` is in both `{PRIMITIVES}` and `{PATTERNS}`"));
                self.report_error(&[PRIMITIVES, &name], error);
            }
            self.add_function(&name, &help);
        }
    }

    fn entries(&mut self, constant: &str) -> Map {
        let Some(value) = self.script.constants.get(constant) else { return Map::new() };
        let Ok(map) = value.as_map_ref() else {
            self.refuse(constant, &format!("it is {}, not a map", describe(value)));
            return Map::new();
        };
        if map.len() > limits::OWN_PRIMITIVES {
            let message = format!("`{constant}` has more than the limit of {} entries", limits::OWN_PRIMITIVES);
            self.report_error(&[constant], Error::script(message));
            return Map::new();
        }
        map.clone()
    }

    fn add_pictures(&mut self, entries: &Map) {
        let Some(area) = self.rules.info().picture_area else {
            if !entries.is_empty() {
                self.refuse(PATTERNS, &format!("{} has no pictures", self.rules.info().name));
            }
            return;
        };
        for (name, entry) in entries {
            self.check_name(PATTERNS, name);
            let primitive = own(name, PrimitiveKind::Board, ValueType::Int, "Places where the picture matches");
            let entry = Part::new(self.script, &[PATTERNS, name], entry.clone());
            match self.diagnostics.report(pictures::read(name, &entry, area)) {
                Some(picture) => self.declarations.primitives.add_picture(primitive, picture),
                None => self.declarations.primitives.add(primitive, PrimitiveSource::Undefined),
            }
        }
    }

    fn add_function(&mut self, name: &str, help: &Dynamic) {
        self.check_name(PRIMITIVES, name);
        if !help.is_string() {
            let error = Error::script(format!("`{name}` must be given a line of help, not {}", describe(help)));
            self.report_error(&[PRIMITIVES, name], error.help("its weight goes in `WEIGHTS`"));
        }
        let found =
            function_named(self.script, name).map_err(|error| self.report_error(&[PRIMITIVES, name], error)).ok();
        let is_step = found.is_some_and(|function| function.parameters[0] == "step");
        let kind = if is_step { PrimitiveKind::Step } else { PrimitiveKind::Board };
        let arity = found.map(|function| function.parameters.len());
        let source = arity.map_or(PrimitiveSource::Undefined, |arity| PrimitiveSource::Function { arity });
        self.declarations.primitives.add(own(name, kind, ValueType::Float, &help.to_string()), source);
    }

    fn check_name(&mut self, constant: &str, name: &str) {
        let is_reserved =
            STEP_FIELDS.contains(&name) || BOARD_METHODS.contains(&name) || ["plot", "search"].contains(&name);
        if is_reserved || (self.rules.info().state.is_some() && [STATE, NAME].contains(&name)) {
            let error = Error::script(format!("`{name}` is reserved, and cannot name a primitive"));
            self.report_error(&[constant, name], error);
        } else if !is_plain_name(name) {
            let error = Error::script(format!("`{name}` cannot name a primitive, since no script could read it"));
            let help = "use letters, digits and `_`, and no word of the language";
            self.report_error(&[constant, name], error.help(help));
        }
    }

    fn refuse(&mut self, constant: &str, reason: &str) {
        let error = Error::script(format!("`{constant}` cannot be read, because {reason}"));
        let help = "the name is the host's: if this is a constant of your own, rename it";
        self.report_error(&[constant], error.help(help));
    }
}

fn own(name: &str, kind: PrimitiveKind, value_type: ValueType, help: &str) -> Primitive {
    Primitive { name: name.to_owned().into(), kind, value_type, help: help.to_owned().into() }
}

fn function_named<'a>(script: &'a LoadedScript, name: &str) -> Result<&'a Function> {
    let syntax = &script.syntax;
    let forms = format!("write `fn {name}(board)` or `fn {name}(step)`; `w` may follow");
    let fitting: Vec<&Function> = [1, 2].into_iter().filter_map(|arity| syntax.function(name, arity)).collect();
    match fitting[..] {
        [function] if !["w", "turn"].contains(&function.parameters[0].as_str()) => Ok(function),
        [_, _] => Err(Error::script(format!("two functions could be the primitive `{name}`")).help("rename one")),
        _ if syntax.functions.iter().any(|function| function.name == name) => {
            Err(Error::script(format!("the function of the primitive `{name}` has the wrong parameters")).help(forms))
        }
        _ => {
            let error = Error::script(format!("the primitive `{name}` has no function")).help(forms);
            let visible = syntax.functions.iter().filter(|function| plain(&function.name) == function.name);
            match plotwright_core::text::closest(name, visible.map(|function| function.name.as_str())) {
                Some(near) => Err(error.did_you_mean(name, near)),
                None => Err(error),
            }
        }
    }
}
