//! A program's primitives: its game's, and those that the program adds.

use std::ops::Deref;

use plotwright_core::{GameInfo, HookKind, Picture, Primitive, PrimitiveKind};

use crate::{Function, Syntax};

/// It derefs to the primitives, in the order in which weighted sums are added up.
#[derive(Debug)]
pub struct PrimitiveSet {
    primitives: Vec<Primitive>,
    sources: Vec<PrimitiveSource>,
    pictures: Vec<Picture>,
}

/// What computes a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimitiveSource {
    /// The game, which knows it by this index.
    Game(usize),
    /// The script's hook for lines, summed over a board's lines.
    Lines,
    /// The picture with this index.
    Picture(usize),
    /// The script's function of the same name, called for one board or step at a time. It has no column.
    Function { arity: usize },
    /// The script's `MODEL`.
    Learned,
    /// The script leaves out the hook that would compute it, so it is 0.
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
    /// `has_hook` says whether the script defines the hook of a name.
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

    /// It replaces any other of its name.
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

    /// The indexes of those that are functions of the script.
    pub fn functions(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&index| self.sources[index].is_function())
    }

    pub fn functions_of(&self, kind: PrimitiveKind) -> impl Iterator<Item = usize> {
        self.functions().filter(move |&index| self[index].kind == kind)
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions().any(|index| self[index].name == name)
    }

    /// The script's function for one of `functions`.
    pub fn function_in<'a>(&self, index: usize, syntax: &'a Syntax) -> Option<&'a Function> {
        let PrimitiveSource::Function { arity } = self.sources[index] else { return None };
        syntax.function(&self[index].name, arity)
    }

    #[inline]
    pub fn source(&self, index: usize) -> PrimitiveSource {
        self.sources[index]
    }

    pub fn default_weight(&self, index: usize) -> f64 {
        match self.sources[index] {
            PrimitiveSource::Game(_) | PrimitiveSource::Picture(_) | PrimitiveSource::Function { .. } => 0.0,
            PrimitiveSource::Lines | PrimitiveSource::Learned | PrimitiveSource::Undefined => 1.0,
        }
    }

    pub fn index_of(&self, kind: PrimitiveKind, name: &str) -> Option<usize> {
        self.iter().position(|primitive| primitive.kind == kind && primitive.name == name)
    }

    /// Of either kind.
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
