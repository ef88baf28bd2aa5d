//! The fields of a Tetris rule set.

use super::movegen::Moveset;
use super::piece::Spin;
use crate::Result;
use crate::game::{RuleField, RuleTable};
use crate::text::Source;
use crate::text::ron::Node;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Straight drops, alone.
    #[default]
    Drops,
    /// A clock, gravity and banked attacks.
    Ticks,
    /// A piece each at once, with spins and cancelling.
    Turns,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Randomizer {
    #[default]
    Uniform,
    Bag,
}

/// Plain data; the named rule sets in `rules/` give the values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TetrisRules {
    pub mode: Mode,
    pub height: u32,
    pub randomizer: Randomizer,
    pub previews: u32,
    pub hold: bool,
    pub half_turns: bool,
    pub all_spins: Option<Spin>,
    pub line_attack: Vec<u32>,
    pub spin_attack: Vec<u32>,
    pub mini_attack: Vec<u32>,
    pub combo_attack: Vec<u32>,
    pub back_to_back_attack: u32,
    pub perfect_clear_attack: u32,
    pub cancelling: bool,
    pub garbage_cap: u32,
    pub hole_change: f64,
    pub level_ticks: u32,
    pub max_level: u32,
    pub gravity_ticks: u32,
    pub gravity_step: u32,
    pub rise_start: u32,
    pub rise_interval: u32,
}

const MODES: [(&str, Mode); 3] = [("drops", Mode::Drops), ("ticks", Mode::Ticks), ("turns", Mode::Turns)];
const RANDOMIZERS: [(&str, Randomizer); 2] = [("uniform", Randomizer::Uniform), ("bag", Randomizer::Bag)];
const ALL_SPINS: [(&str, Option<Spin>); 3] = [("off", None), ("mini", Some(Spin::Mini)), ("full", Some(Spin::Full))];
pub const MAX_HEIGHT: u32 = 24;
pub const MAX_PREVIEWS: u32 = 14;
/// The current piece, and the previews.
pub const LONGEST_QUEUE: usize = MAX_PREVIEWS as usize + 1;

impl TetrisRules {
    pub fn moveset(&self) -> Moveset {
        let t_spins = self.mode == Mode::Turns;
        let other_spins = if t_spins { self.all_spins.unwrap_or(Spin::None) } else { Spin::None };
        Moveset { half_turns: self.half_turns, t_spins, other_spins }
    }

    pub fn score_name(&self) -> &'static str {
        if self.mode == Mode::Turns { "attack" } else { "lines" }
    }

    /// These rules in another mode, whose own fields start as in the named set that has that mode.
    pub fn in_mode(&self, mode: Mode) -> Result<Self> {
        let usual = match mode {
            Mode::Drops => Source::new("classic", include_str!("../../../../rules/classic.ron")),
            Mode::Ticks => Source::new("battle", include_str!("../../../../rules/battle.ron")),
            Mode::Turns => Source::new("guideline", include_str!("../../../../rules/guideline.ron")),
        };
        let mut fields = Node::root(&usual).fields()?;
        fields.retain(|field| Self::FIELDS.iter().any(|known| known.name == field.name && !(known.applies)(self)));
        Self { mode, ..self.clone() }.changed(&fields)
    }

    fn is_versus(&self) -> bool {
        self.mode != Mode::Drops
    }

    fn has_ticks(&self) -> bool {
        self.mode == Mode::Ticks
    }

    fn has_turns(&self) -> bool {
        self.mode == Mode::Turns
    }
}

/// A table's last entry stands for all beyond it.
pub fn entry(table: &[u32], index: u32) -> u32 {
    table.get(index as usize).or(table.last()).copied().unwrap_or(0)
}

fn word_for<T: PartialEq>(choices: &[(&str, T)], value: T) -> String {
    choices.iter().find(|(_, choice)| *choice == value).map_or("", |(word, _)| word).to_owned()
}

fn attack_table(name: &str, node: Node<'_>) -> Result<Vec<u32>> {
    node.items()?.into_iter().map(|item| item.whole(name, 0..=100)).collect()
}

fn probability(name: &str, node: Node<'_>) -> Result<f64> {
    let value = node.number(name)?;
    if !(0.0..=1.0).contains(&value) {
        return Err(node.error(format!("`{name}` is a probability, from 0 to 1")));
    }
    Ok(value)
}

macro_rules! field {
    ($name:ident, $applies:expr, choice $choices:expr, $help:literal) => {
        RuleField {
            name: stringify!($name),
            help: $help,
            applies: $applies,
            get: |rules| word_for(&$choices, rules.$name),
            set: |rules, name, node| node.choice(name, &$choices).map(|value| rules.$name = value),
        }
    };
    ($name:ident, $applies:expr, whole $range:expr, $help:literal) => {
        field!($name, $applies, |name, node: Node<'_>| node.whole(name, $range), $help)
    };
    ($name:ident, $applies:expr, flag, $help:literal) => {
        field!($name, $applies, |name, node: Node<'_>| node.flag(name), $help)
    };
    ($name:ident, $applies:expr, $read:expr, $help:literal) => {
        RuleField {
            name: stringify!($name),
            help: $help,
            applies: $applies,
            get: |rules| format!("{:?}", rules.$name),
            set: |rules, name, node| $read(name, node).map(|value| rules.$name = value),
        }
    };
}

#[rustfmt::skip]
impl RuleTable for TetrisRules {
    const FIELDS: &'static [RuleField<Self>] = &[
        field!(mode, |_| true, choice MODES,
            "drops (straight down, alone), ticks (a clock and gravity) or turns (a piece each at once)"),
        field!(height, |_| true, whole 4..=MAX_HEIGHT, "Rows in the well, 4 to 24"),
        field!(randomizer, |_| true, choice RANDOMIZERS, "uniform, or bag (all seven in each seven)"),
        field!(previews, |_| true, whole 0..=MAX_PREVIEWS, "Pieces known beyond the current one, up to 14"),
        field!(hold, |_| true, flag, "Whether a piece may be kept for later; needs a preview"),
        field!(half_turns, Self::is_versus, flag, "Whether a piece may turn 180 degrees at once"),
        field!(all_spins, Self::has_turns, choice ALL_SPINS,
            "off, mini or full: what I, L, J, S and Z earn by turning into a place that they cannot slide out of"),
        field!(line_attack, Self::is_versus, attack_table, "Attack for clearing 1, 2, 3 and 4 lines"),
        field!(spin_attack, Self::has_turns, attack_table, "Attack for a full spin that clears 1, 2 and 3 lines"),
        field!(mini_attack, Self::has_turns, attack_table, "Attack for a mini spin that clears 1 and 2 lines"),
        field!(combo_attack, Self::has_turns, attack_table,
            "Extra attack for the 1st, 2nd, ... clear in a row; the last entry repeats"),
        field!(back_to_back_attack, Self::has_turns, whole 0..=100,
            "Extra attack for a tetris or spin clear when the clear before was one too"),
        field!(perfect_clear_attack, Self::has_turns, whole 0..=100,
            "Attack for emptying the board, in place of all else; 0 for no such rule"),
        field!(cancelling, Self::has_turns, flag, "Whether attack first cancels incoming garbage"),
        field!(garbage_cap, Self::has_turns, whole 1..=24, "The most garbage rows that rise after one piece"),
        field!(hole_change, Self::is_versus, probability, "The chance that a garbage row draws its hole again"),
        field!(level_ticks, Self::has_ticks, whole 1..=1_000_000_000, "Ticks to each level"),
        field!(max_level, Self::has_ticks, whole 0..=100, "The last level"),
        field!(gravity_ticks, Self::has_ticks, whole 1..=1_000, "Ticks for a piece to fall a row at level 0"),
        field!(gravity_step, Self::has_ticks, whole 0..=1_000, "Ticks fewer at each level"),
        field!(rise_start, Self::is_versus, whole 0..=1_000_000_000,
            "The tick or turn from which garbage rises under everyone"),
        field!(rise_interval, Self::is_versus, whole 0..=1_000_000,
            "Ticks or turns between the first such rows, shrinking from there; 0 for none"),
    ];
}
