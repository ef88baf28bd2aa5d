//! Rules that are plain data, and the table of fields through which RON changes them.

use crate::Result;
use crate::text::ron::{Field, Node};

/// One field of a game's rules.
pub struct RuleField<R> {
    pub name: &'static str,
    pub help: &'static str,
    /// Whether the field has any effect, given the values of the other fields.
    pub applies: fn(&R) -> bool,
    pub get: fn(&R) -> String,
    pub set: fn(&mut R, &str, Node<'_>) -> Result<()>,
}

pub trait RuleTable: Clone + 'static {
    const FIELDS: &'static [RuleField<Self>];

    fn changed(&self, fields: &[Field<'_>]) -> Result<Self> {
        let mut rules = self.clone();
        let mut used = Vec::new();
        for field in fields {
            let Some(known) = Self::FIELDS.iter().find(|known| known.name == field.name) else {
                let applicable = Self::FIELDS.iter().filter(|known| (known.applies)(self));
                return Err(field.unknown(applicable.map(|known| known.name)));
            };
            (known.set)(&mut rules, known.name, field.value)?;
            used.push(known);
        }
        // A field can apply or not depending on the others, so check only after all have been set.
        for (field, known) in fields.iter().zip(used) {
            if !(known.applies)(&rules) {
                return Err(field
                    .error(format!("`{}` has no effect under these rules", field.name))
                    .help("`plotwright rules NAME` lists the fields that a rule set has")
                    .note(format!("`{}`: {}", field.name, known.help)));
            }
        }
        Ok(rules)
    }

    fn written(&self) -> String {
        let applicable = Self::FIELDS.iter().filter(|field| (field.applies)(self));
        applicable.map(|field| written_field(field.name, field.help, &(field.get)(self))).collect()
    }
}

/// Formats one field for `RuleSet::fields`: its help as a comment, then `name: value,`.
pub fn written_field(name: &str, help: &str, value: &str) -> String {
    let comment: String = help.lines().map(|line| format!("    // {line}\n")).collect();
    format!("{comment}    {name}: {value},\n")
}
