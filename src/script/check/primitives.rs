//! A program's primitives: its game's, and those that the program adds.

use std::ops::Deref;

use crate::game::{GameInfo, HookKind, Primitive, PrimitiveKind};

/// It derefs to the primitives, in the order in which weighted sums are added up.
#[derive(Debug)]
pub struct PrimitiveSet {
    primitives: Vec<Primitive>,
    sources: Vec<PrimitiveSource>,
}

/// What computes a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimitiveSource {
    /// The game, which knows it by this index.
    Game(usize),
    /// The script's hook for lines, summed over a board's lines.
    Lines,
    /// The script leaves out the hook that would compute it, so it is 0.
    Undefined,
}

impl PrimitiveSource {
    pub fn in_game(self) -> Option<usize> {
        if let Self::Game(index) = self { Some(index) } else { None }
    }
}

impl PrimitiveSet {
    /// `has_hook` says whether the script defines the hook of a name.
    pub fn new(game: &GameInfo, has_hook: impl Fn(&str) -> bool) -> Self {
        let sources = (0..game.primitives.len()).map(PrimitiveSource::Game).collect();
        let mut set = Self { primitives: game.primitives.clone(), sources };
        for hook in &game.hooks {
            if let HookKind::Lines { total, place } = &hook.kind {
                let source = if has_hook(hook.name) { PrimitiveSource::Lines } else { PrimitiveSource::Undefined };
                set.primitives.insert(*place, total.clone());
                set.sources.insert(*place, source);
            }
        }
        set
    }

    #[inline]
    pub fn source(&self, index: usize) -> PrimitiveSource {
        self.sources[index]
    }

    pub fn default_weight(&self, index: usize) -> f64 {
        match self.sources[index] {
            PrimitiveSource::Game(_) => 0.0,
            PrimitiveSource::Lines | PrimitiveSource::Undefined => 1.0,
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
