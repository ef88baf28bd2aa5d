//! A game under one set of rules, and the table through which RON changes those rules.

use std::any::Any;
use std::fmt::Write;
use std::sync::Arc;

use super::{Control, Match, Primitive, Setup};
use crate::text::ron::{Field, Node};
use crate::text::{Source, closest};
use crate::{Error, Result};

/// What scripts need to know of a game, whatever its rules.
#[derive(Debug)]
pub struct GameInfo {
    pub name: &'static str,
    pub primitives: Vec<Primitive>,
    /// What `turn` holds besides `board`, `moves`, `move_number` and `score`.
    pub turn_facts: &'static [&'static str],
    pub rival_facts: &'static [&'static str],
    /// The board primitives that need what a rival keeps hidden.
    pub blind_for_rivals: &'static [&'static str],
    /// What the literature and other programs call a primitive, with its name here.
    pub synonyms: &'static [(&'static str, &'static str)],
}

impl GameInfo {
    /// The one of the `known` names that `name` is most likely meant for.
    pub fn meant_by<'a>(&self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let known: Vec<&str> = known.into_iter().collect();
        let synonym = closest(name, self.synonyms.iter().map(|pair| pair.0));
        let ours = self.synonyms.iter().find(|pair| Some(pair.0) == synonym).map(|pair| pair.1);
        let by_synonym = known.iter().copied().find(|&candidate| Some(candidate) == ours);
        let by_spelling = closest(name, known);
        if synonym == Some(name) { by_synonym.or(by_spelling) } else { by_spelling.or(by_synonym) }
    }
}

/// How sides are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contest {
    /// Each side plays the same seed alone, and the higher score wins.
    Race,
    /// Up to this many sides share a match, and the last one standing wins.
    Fight { seats: usize },
}

/// A position as a user describes it.
#[derive(Default)]
pub struct Example {
    pub board: Option<Source>,
    pub queue: Option<String>,
    pub hold: Option<String>,
    /// For whatever is left out.
    pub seed: u64,
    /// Hears what the user should know of how the board was read.
    pub on_notice: Option<fn(&str)>,
}

impl Example {
    pub fn tell(&self, notice: &str) {
        if let Some(on_notice) = self.on_notice {
            on_notice(notice);
        }
    }

    pub fn setup(&self) -> Setup {
        Setup { seed: self.seed, seats: vec![Control::Agent], max_moves: None, record: false }
    }
}

pub trait RuleSet: Any + Send + Sync {
    fn info(&self) -> Arc<GameInfo>;
    fn contest(&self) -> Contest;
    fn start(&self, setup: Setup) -> Box<dyn Match>;
    /// A match of one seat that stands at the position described.
    fn example(&self, example: &Example) -> Result<Box<dyn Match>>;

    /// A copy with these fields changed.
    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>>;
    /// Every field, as commented lines of RON.
    fn fields(&self) -> String;

    /// What `score` counts.
    fn score_name(&self) -> &'static str;
    /// How many cells the `line` hook is given, if the game has that hook.
    fn line_length(&self) -> Option<usize> {
        None
    }
    /// Whether `advance` is a tick of a clock rather than a turn.
    fn has_clock(&self) -> bool {
        false
    }
    /// Whether the `attack` hook is ever called.
    fn asks_for_attacks(&self) -> bool {
        false
    }
    /// How many of its own moves a player can see ahead, where no search can go past that.
    fn moves_known(&self) -> Option<u32> {
        None
    }
    /// What to try when games reach the move cap.
    fn shorter_games(&self) -> Option<&'static str> {
        None
    }
}

/// One field of a game's rules.
pub struct RuleField<R> {
    pub name: &'static str,
    pub help: &'static str,
    /// Whether the field means anything, given the others.
    pub applies: fn(&R) -> bool,
    pub get: fn(&R) -> String,
    pub set: fn(&mut R, &str, Node<'_>) -> Result<()>,
}

/// Rules that are plain data, described by a table of fields.
pub trait RuleTable: Clone + 'static {
    const FIELDS: &'static [RuleField<Self>];

    fn changed(&self, fields: &[Field<'_>]) -> Result<Self> {
        let mut rules = self.clone();
        let mut used = Vec::new();
        for field in fields {
            let applicable = Self::FIELDS.iter().filter(|known| (known.applies)(self));
            let known = Self::FIELDS.iter().find(|known| known.name == field.name);
            let known = known.ok_or_else(|| field.unknown(applicable.map(|known| known.name)))?;
            (known.set)(&mut rules, known.name, field.value)?;
            used.push((known, field));
        }
        match used.iter().find(|(known, _)| !(known.applies)(&rules)) {
            Some((known, field)) => Err(without_effect(field, known.help)),
            None => Ok(rules),
        }
    }

    fn written(&self) -> String {
        let mut text = String::new();
        for field in Self::FIELDS.iter().filter(|field| (field.applies)(self)) {
            let _ = writeln!(text, "    // {}\n    {}: {},", field.help, field.name, (field.get)(self));
        }
        text
    }
}

fn without_effect(field: &Field<'_>, meaning: &str) -> Error {
    field
        .error(format!("`{}` has no effect under these rules", field.name))
        .help("`plotwright rules NAME` lists the fields that a rule set has")
        .note(format!("`{}`: {meaning}", field.name))
}
