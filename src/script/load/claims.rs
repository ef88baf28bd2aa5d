//! Names that the host came to read only after the first release. A script that reads or calls one for its own ends
//! keeps it.

use super::units::Unit;
use crate::script::syntax::names::{SUFFIX, suffixed};
use crate::script::syntax::tree::{Expr, Kind, Syntax};

pub const PRIMITIVES: &str = "PRIMITIVES";
pub const PATTERNS: &str = "PATTERNS";
pub const MODEL: &str = "MODEL";
pub const LATER_CONSTANTS: [&str; 3] = [PRIMITIVES, PATTERNS, MODEL];
pub const FINISH: &str = "finish";

/// The later names that a script uses itself.
#[derive(Clone)]
pub struct Claims(Vec<&'static str>);

impl Claims {
    pub fn of(syntax: &Syntax, units: &[Unit]) -> Self {
        let mut names: Vec<&str> = LATER_CONSTANTS.into_iter().filter(|name| is_read(name, syntax, units)).collect();
        if is_called(FINISH, syntax) {
            names.push(FINISH);
        }
        Self(names)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(&name)
    }
}

/// An imported file's constant of the same name is another one.
fn is_read(constant: &str, syntax: &Syntax, units: &[Unit]) -> bool {
    let mut flat_names = vec![constant.to_owned(), format!("{constant}{SUFFIX}")];
    flat_names.extend((0..units.len()).filter(|&file| !units[file].is_module).map(|file| suffixed(constant, file)));
    syntax.any(&mut |expr| matches!(&expr.kind, Kind::Variable(name) if flat_names.contains(name)))
}

fn is_called(function: &str, syntax: &Syntax) -> bool {
    let is_variable = syntax.any(&mut |expr| matches!(&expr.kind, Kind::Let(name, _) if name == function));
    syntax.any(&mut |expr| match &expr.kind {
        Kind::Call(name, arguments) if name == "Fn" => {
            matches!(&arguments[..], [Expr { kind: Kind::Text(text), .. }] if text == function)
        }
        Kind::Call(name, _) | Kind::Method(name, _) => name == function,
        Kind::Variable(name) => name == function && !is_variable,
        _ => false,
    })
}
