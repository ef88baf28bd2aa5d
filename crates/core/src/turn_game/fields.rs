//! The configurable fields of a `TurnGame`'s rules.

use std::ops::RangeInclusive;

use crate::text::ron::{Field, Node};
use crate::{Result, written_field};

/// The fields of a [`TurnGame`](crate::TurnGame) that `--rule` and rule files can change. Each field has a name, one
/// line of help, and a function that points at its value, such as `|game| &mut game.goal`.
pub struct RuleFields<G> {
    entries: Vec<FieldAccess<G>>,
}

type Getter<G> = Box<dyn Fn(&G) -> String>;
/// Returns a copy of the game with the field changed.
type Setter<G> = Box<dyn Fn(&G, &str, Node<'_>) -> Result<G>>;

struct FieldAccess<G> {
    name: String,
    help: String,
    get: Getter<G>,
    set: Setter<G>,
}

impl<G> Default for RuleFields<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G> RuleFields<G> {
    /// Makes an empty list of fields.
    pub fn new() -> Self {
        Self { entries: Vec::new() }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    pub(crate) fn written(&self, game: &G) -> String {
        self.entries.iter().map(|entry| written_field(&entry.name, &entry.help, &(entry.get)(game))).collect()
    }

    pub(crate) fn changed(&self, game: &G, field: &Field<'_>, game_name: &str) -> Result<G> {
        if self.entries.is_empty() {
            return Err(field.error(format!("the rules of {game_name} have no fields")));
        }
        match self.entries.iter().find(|entry| entry.name == field.name) {
            Some(entry) => (entry.set)(game, &entry.name, field.value),
            None => Err(field.unknown(self.names())),
        }
    }
}

impl<G: Clone + 'static> RuleFields<G> {
    /// Adds a whole number within `range`.
    #[must_use]
    pub fn whole(self, name: &str, help: &str, range: RangeInclusive<u32>, value: fn(&mut G) -> &mut u32) -> Self {
        self.with(name, help, value, move |name, node| node.whole(name, range.clone()))
    }

    /// Adds a number within `range`.
    #[must_use]
    pub fn number(self, name: &str, help: &str, range: RangeInclusive<f64>, value: fn(&mut G) -> &mut f64) -> Self {
        self.with(name, help, value, move |name, node| {
            let number = node.number(name)?;
            if !range.contains(&number) {
                return Err(node.error(format!("`{name}` must be from {} to {}", range.start(), range.end())));
            }
            Ok(number)
        })
    }

    /// Adds a field that is `true` or `false`.
    #[must_use]
    pub fn flag(self, name: &str, help: &str, value: fn(&mut G) -> &mut bool) -> Self {
        self.with(name, help, value, |name, node| node.flag(name))
    }

    fn with<T: std::fmt::Debug + 'static>(
        mut self,
        name: &str,
        help: &str,
        value: fn(&mut G) -> &mut T,
        read: impl Fn(&str, Node<'_>) -> Result<T> + 'static,
    ) -> Self {
        let get: Getter<G> = Box::new(move |game| format!("{:?}", value(&mut game.clone())));
        let set: Setter<G> = Box::new(move |game, name, node| {
            let mut changed = game.clone();
            *value(&mut changed) = read(name, node)?;
            Ok(changed)
        });
        self.entries.push(FieldAccess { name: name.to_owned(), help: help.to_owned(), get, set });
        self
    }
}
