//! The primitives (features of a board or a move) that a strategy can use: its game's, and those that it defines.

use std::ops::Deref;

use plotwright_core::{GameInfo, HookKind, Picture, Primitive, PrimitiveKind};

use crate::{Function, Syntax};

/// A strategy's primitives. It derefs to a slice of them, in the order in which weighted sums add them up.
#[derive(Debug, Default)]
pub struct PrimitiveSet {
    primitives: Vec<Primitive>,
    sources: Vec<PrimitiveSource>,
    pictures: Vec<Picture>,
}

/// Says what computes a primitive's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimitiveSource {
    /// The game computes it. The number is its index among the game's primitives.
    Game(usize),
    /// The sum of a script's `Hook::Lines` function over the rows and columns of the board.
    Lines,
    /// The number of places where the picture with this index matches.
    Picture(usize),
    /// The script function of the same name, which is called for one board or step at a time rather than in batches.
    Function { arity: usize },
    /// The output of the script's `MODEL`.
    Learned,
    /// The value is always 0, because the hook or definition that would compute it is missing or invalid.
    Undefined,
}

impl PrimitiveSource {
    pub fn in_game(self) -> Option<usize> {
        if let Self::Game(index) = self { Some(index) } else { None }
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Function { .. })
    }
}

impl PrimitiveSet {
    /// Makes the set of the game's primitives. `has_hook` says whether the script defines the hook with a given name.
    pub fn new(game: &GameInfo, has_hook: impl Fn(&str) -> bool) -> Self {
        let sources = (0..game.primitives.len()).map(PrimitiveSource::Game).collect();
        let mut set = Self { primitives: game.primitives.clone(), sources, pictures: Vec::new() };
        for hook in &game.hooks {
            if let HookKind::Lines { total, place } = &hook.kind {
                let source = if has_hook(hook.name) { PrimitiveSource::Lines } else { PrimitiveSource::Undefined };
                set.primitives.insert(*place, total.clone());
                set.sources.insert(*place, source);
            }
        }
        set
    }

    /// Adds a primitive at the end, and removes any other with the same name.
    pub fn add(&mut self, primitive: Primitive, source: PrimitiveSource) {
        while let Some(replaced) = self.iter().position(|known| known.name == primitive.name) {
            self.primitives.remove(replaced);
            self.sources.remove(replaced);
        }
        self.primitives.push(primitive);
        self.sources.push(source);
    }

    pub fn add_picture(&mut self, primitive: Primitive, picture: Picture) {
        self.add(primitive, PrimitiveSource::Picture(self.pictures.len()));
        self.pictures.push(picture);
    }

    pub fn picture(&self, index: usize) -> &Picture {
        &self.pictures[index]
    }

    /// The indexes of the primitives that are script functions.
    pub fn functions(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&index| self.sources[index].is_function())
    }

    pub fn functions_of(&self, kind: PrimitiveKind) -> impl Iterator<Item = usize> {
        self.functions().filter(move |&index| self[index].kind == kind)
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions().any(|index| self[index].name == name)
    }

    /// The script function that computes the primitive at `index`, if there is one.
    pub fn function_in<'a>(&self, index: usize, syntax: &'a Syntax) -> Option<&'a Function> {
        let PrimitiveSource::Function { arity } = self.sources[index] else { return None };
        syntax.function(&self[index].name, arity)
    }

    #[inline]
    pub fn source(&self, index: usize) -> PrimitiveSource {
        self.sources[index]
    }

    /// The weight of each primitive in a script that gives it none.
    pub fn default_weights(&self) -> Vec<f64> {
        let counts_by_default =
            |source| matches!(source, PrimitiveSource::Lines | PrimitiveSource::Learned | PrimitiveSource::Undefined);
        self.sources.iter().map(|&source| f64::from(counts_by_default(source))).collect()
    }

    pub fn index_of(&self, kind: PrimitiveKind, name: &str) -> Option<usize> {
        self.iter().position(|primitive| primitive.kind == kind && primitive.name == name)
    }

    /// Finds a board or step primitive by name.
    pub fn named(&self, name: &str) -> Option<&Primitive> {
        self.iter().find(|primitive| primitive.name == name)
    }

    pub fn weighable_index(&self, name: &str) -> Option<usize> {
        self.iter().position(|primitive| primitive.name == name && primitive.value_type.takes_weight())
    }

    pub fn weighable_names(&self) -> Vec<&str> {
        self.iter().filter(|primitive| primitive.value_type.takes_weight()).map(|primitive| &*primitive.name).collect()
    }
}

impl Deref for PrimitiveSet {
    type Target = [Primitive];

    fn deref(&self) -> &[Primitive] {
        &self.primitives
    }
}
