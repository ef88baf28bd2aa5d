//! Checks the plots and weights that the `plot` hook names in what it returns.

use crate::Result;
use crate::script::declarations::{Declarations, Reader};
use crate::script::hook::Hook;
use crate::script::syntax::Kind;

pub fn check(reader: &Reader<'_>, declarations: &Declarations) -> Result<()> {
    let Some(function) = reader.syntax.function(Hook::Plot.name(), 2) else { return Ok(()) };
    let (mut results, mut everything) = (vec![&function.body], vec![&function.body]);
    while let Some(expr) = everything.pop() {
        match &expr.kind {
            Kind::Closure(..) => continue,
            Kind::Return(value) => results.extend(value.as_deref()),
            _ => {}
        }
        everything.extend(expr.children());
    }
    while let Some(result) = results.pop() {
        match &result.kind {
            Kind::Block(statements) => results.extend(statements.last()),
            Kind::If(parts) => results.extend(&parts[1..]),
            Kind::Switch(switch) => results.extend(switch.arms.iter().map(|[_, body]| body)),
            Kind::Text(name) if !name.is_empty() => {
                _ = declarations.plot_index(name).map_err(|error| reader.linked.place(error, result.at))?
            }
            Kind::Map(entries) => {
                for entry in entries {
                    match (entry.key.as_str(), &entry.value.kind) {
                        ("plot", _) => results.push(&entry.value),
                        ("set", Kind::Map(weights)) => {
                            for weight in weights {
                                declarations
                                    .slot(&weight.key)
                                    .map_err(|error| reader.linked.place(error, weight.at))?;
                            }
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}
