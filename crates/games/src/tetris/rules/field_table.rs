//! How each field of a Tetris rule set is read, written and explained.

use std::ops::RangeInclusive;

use plotwright_core::text::Source;
use plotwright_core::text::ron::{Field, Node};
use plotwright_core::{NamedText, Result, RuleField, RuleTable};

use super::board::CEILING;
use super::fields::{FullSpinKick, MAX_HEIGHT, MAX_PREVIEWS, Mode, PerfectClear, Randomizer, TetrisRules};
use super::kick_text;
use super::piece::Spin;

const MODES: [(&str, Mode); 4] =
    [("drops", Mode::Drops), ("ticks", Mode::Ticks), ("turns", Mode::Turns), ("timed", Mode::Timed)];
const RANDOMIZERS: [(&str, Randomizer); 2] = [("uniform", Randomizer::Uniform), ("bag", Randomizer::Bag)];
const ALL_SPINS: [(&str, Option<Spin>); 3] = [("off", None), ("mini", Some(Spin::Mini)), ("full", Some(Spin::Full))];
const FULL_SPIN_KICKS: [(&str, FullSpinKick); 3] =
    [("fifth", FullSpinKick::Fifth), ("falling_fifth", FullSpinKick::FallingFifth), ("none", FullSpinKick::None)];
const PERFECT_CLEARS: [(&str, PerfectClear); 3] =
    [("replaces", PerfectClear::Replaces), ("adds", PerfectClear::Adds), ("keeps_combo", PerfectClear::KeepsCombo)];
/// The longest delay that a rule may set, in frames: ten seconds.
const LONGEST_DELAY: u32 = 600;
const SLOWEST_PPS: f64 = 0.1;

impl TetrisRules {
    /// A copy with these fields changed. It is an error if they contradict each other.
    pub fn with(&self, fields: &[Field<'_>], named_sets: &[NamedText]) -> Result<Self> {
        let mut rules = self.changed(fields)?;
        let is_blank = *self == Self::default();
        if rules.mode != self.mode && !is_blank {
            rules = self.in_mode(rules.mode, named_sets)?.changed(fields)?;
        }
        if rules.hold
            && rules.previews == 0
            && let Some(culprit) = fields.iter().rfind(|field| ["hold", "previews"].contains(&field.name.as_str()))
        {
            return Err(culprit.error("`hold` needs `previews` of at least 1, to show what an empty hold brings in"));
        }
        Ok(rules)
    }

    /// Converts these rules to another mode. Fields new to that mode come from the first named set that has the mode.
    fn in_mode(&self, mode: Mode, named_sets: &[NamedText]) -> Result<Self> {
        let mut rules = Self::default();
        for set in named_sets {
            rules = Self::default().changed(&Node::root(&Source::new(&set.name, &set.text)).fields()?)?;
            if rules.mode == mode {
                break;
            }
        }
        // The `rise_` fields count frames in timed play and turns or ticks otherwise, so they cannot carry over.
        let changes_unit = self.is_timed() || rules.is_timed();
        for field in Self::FIELDS {
            let is_left_behind = field.name == "mode" || (changes_unit && field.name.starts_with("rise_"));
            if (field.applies)(self) && (field.applies)(&rules) && !is_left_behind {
                let value = Source::new(field.name, &(field.get)(self));
                (field.set)(&mut rules, field.name, Node::root(&value))?;
            }
        }
        Ok(rules)
    }
}

fn word_for<T: PartialEq>(choices: &[(&str, T)], value: T) -> String {
    choices.iter().find(|(_, choice)| *choice == value).map_or("", |(word, _)| word).to_owned()
}

fn attack_table(name: &str, node: Node<'_>) -> Result<Vec<u32>> {
    node.items()?.into_iter().map(|item| item.whole(name, 0..=100)).collect()
}

fn delay(name: &str, node: Node<'_>) -> Result<u32> {
    node.whole(name, 0..=LONGEST_DELAY)
}

/// Reads a list of delays, one for each number of lines cleared. A single number applies to every clear.
fn delay_table(name: &str, node: Node<'_>) -> Result<Vec<u32>> {
    if !node.is_compound() {
        let frames =
            delay(name, node).map_err(|error| error.help("write a list in brackets, as in `[36, 41, 41, 46]`"))?;
        return Ok(vec![frames]);
    }
    let items = node.items()?;
    if items.len() > 4 {
        return Err(node.error(format!("`{name}` has at most four entries, for clearing 1 to 4 lines")));
    }
    items.into_iter().map(|item| delay(name, item)).collect()
}

fn probability(name: &str, node: Node<'_>) -> Result<f64> {
    let value = node.number(name)?;
    if !(0.0..=1.0).contains(&value) {
        return Err(node.error(format!("`{name}` is a probability, from 0 to 1")));
    }
    Ok(value)
}

fn number_in(name: &str, node: Node<'_>, range: RangeInclusive<f64>) -> Result<f64> {
    let value = node.number(name)?;
    if !range.contains(&value) {
        return Err(node.error(format!("`{name}` must be from {} to {}", range.start(), range.end())));
    }
    Ok(value)
}

fn factor(name: &str, node: Node<'_>) -> Result<f64> {
    number_in(name, node, 0.0..=10.0)
}

fn pieces_a_second(name: &str, node: Node<'_>) -> Result<f64> {
    if node.is_none() || node.number(name)? == 0.0 {
        return Ok(0.0);
    }
    number_in(name, node, SLOWEST_PPS..=60.0).map_err(|error| error.help("0 stands for no limit"))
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
            "drops (straight down, alone), ticks (a clock and gravity), turns (a piece each at once)\n\
             or timed (each at its own pace, in frames of 1/60 s)"),
        field!(height, |_| true, whole 4..=MAX_HEIGHT, "Rows in the well, 4 to 24"),
        field!(randomizer, |_| true, choice RANDOMIZERS, "uniform, or bag (all seven in each seven)"),
        field!(previews, |_| true, whole 0..=MAX_PREVIEWS, "Pieces known beyond the current one, up to 14"),
        field!(hold, |_| true, flag, "Whether a piece may be kept for later; needs a preview"),

        field!(half_turns, Self::is_versus, flag, "Whether a piece may turn 180 degrees at once"),
        RuleField {
            name: "kicks",
            help: "srs, srs_plus, none, or a table with y up: (extends: srs, JLSTZ: {\"0->R\": [(-1, 0), (-1, 1)]})",
            applies: Self::has_spins,
            get: |rules| kick_text::written(&rules.kicks),
            set: |rules, name, node| kick_text::read(name, node).map(|kicks| rules.kicks = kicks),
        },
        field!(all_spins, Self::has_spins, choice ALL_SPINS,
            "off, mini or full: what I, L, J, S and Z earn by turning into a place that they cannot slide out of"),
        field!(stuck_t_spins, Self::has_spins, flag,
            "Whether a T that turns into such a place is a mini, even without three corners"),
        field!(full_spin_kick, Self::has_spins, choice FULL_SPIN_KICKS,
            "fifth, falling_fifth or none: the try of a quarter turn that makes a mini T-spin a full one"),

        field!(line_attack, Self::is_versus, attack_table, "Attack for clearing 1, 2, 3 and 4 lines"),
        field!(spin_attack, Self::has_spins, attack_table, "Attack for a full spin that clears 1, 2 and 3 lines"),
        field!(mini_attack, Self::has_spins, attack_table, "Attack for a mini spin that clears 1 and 2 lines"),
        field!(combo_attack, Self::has_spins, attack_table,
            "Extra attack for the 1st, 2nd, ... clear in a row; the last entry repeats"),
        field!(combo_multiplier, Self::is_timed, factor, "After c clears in a row, attack is multiplied by 1 + this * c"),
        field!(combo_floor, Self::is_timed, factor, "From c = 2, attack is at least ln(1 + this * c)"),
        field!(back_to_back_attack, Self::has_spins, whole 0..=100,
            "Extra attack for a tetris or spin clear when the clear before was one too"),
        field!(surge_from, Self::is_timed, whole 0..=100,
            "Breaking a chain of at least this many back-to-backs sends a line for each; 0 for no such rule"),
        field!(perfect_clear_attack, Self::has_spins, whole 0..=100,
            "Attack for emptying the board; 0 for no such rule"),
        field!(perfect_clear, Self::is_timed, choice PERFECT_CLEARS,
            "replaces, adds or keeps_combo: what that attack does to the clear's own"),
        field!(perfect_clear_chains, Self::is_timed, flag, "Whether any perfect clear counts for back-to-back"),
        field!(garbage_clear_attack, Self::is_timed, whole 0..=100,
            "Extra attack for a tetris or spin that clears a row of garbage"),
        field!(attack_growth, Self::is_timed, factor, "How much a multiplier of all attack grows a second, from 1"),
        field!(attack_growth_start, Self::is_timed, whole 0..=1_000_000_000, "The frame from which it grows"),

        field!(cancelling, Self::has_spins, flag, "Whether attack first cancels incoming garbage"),
        field!(opener_pieces, Self::is_timed, whole 0..=100,
            "For this many pieces, attack cancels double while at least as much is incoming as was sent"),
        field!(garbage_blocking, Self::is_timed, flag, "Whether a piece that clears lines holds garbage back"),
        field!(garbage_cap, Self::has_spins, whole 1..=CEILING, "The most garbage rows that rise after one piece"),
        field!(hole_change, Self::is_versus, probability, "The chance that a garbage row draws its hole again"),
        field!(hole_always_moves, Self::is_timed, flag, "Whether a hole that is drawn again is never where it was"),
        field!(show_incoming, Self::is_timed, flag, "Whether scripts see their rivals, and the garbage on its way"),

        field!(start_delay, Self::is_timed, delay, "Frames before the first piece"),
        field!(entry_delay, Self::is_timed, delay, "Frames before each later piece"),
        field!(input_delay, Self::is_timed, delay, "Frames for each shift or turn"),
        field!(soft_drop_delay, Self::is_timed, delay, "Frames for each row that a piece is lowered before an input"),
        field!(hold_delay, Self::is_timed, delay, "Frames for using the hold"),
        field!(drop_delay, Self::is_timed, whole 1..=LONGEST_DELAY, "Frames for the hard drop; at least 1"),
        field!(clear_delay, Self::is_timed, delay_table, "Frames for clearing 1, 2, 3 and 4 lines"),
        field!(perfect_clear_delay, Self::is_timed, delay_table, "The same for a perfect clear; [] for no such rule"),
        field!(garbage_delay, Self::is_timed, delay, "Frames for which an attack travels before it can rise"),
        field!(max_pps, Self::is_timed, pieces_a_second, "The most pieces a second; 0 for no limit"),

        field!(spawn_above, Self::is_timed, whole 0..=3, "Rows above the well's top one at which a piece spawns"),
        field!(spawn_lift, Self::is_timed, whole 0..=3, "Rows that a blocked piece may move up to spawn"),
        field!(clutch, Self::is_timed, flag, "Whether, after a clear, a blocked piece moves up until it fits"),
        field!(hold_saves, Self::is_timed, flag, "Whether a blocked piece may still be swapped with the hold"),
        field!(lock_out, Self::is_timed, flag, "Whether a piece that locks wholly above the well loses"),

        field!(level_ticks, Self::has_ticks, whole 1..=1_000_000_000, "Ticks to each level"),
        field!(max_level, Self::has_ticks, whole 0..=100, "The last level"),
        field!(gravity_ticks, Self::has_ticks, whole 1..=1_000, "Ticks for a piece to fall a row at level 0"),
        field!(gravity_step, Self::has_ticks, whole 0..=1_000, "Ticks fewer at each level"),

        field!(rise_start, Self::is_versus, whole 0..=1_000_000_000,
            "The tick, turn or frame from which garbage rises under everyone"),
        field!(rise_interval, Self::is_versus, whole 0..=1_000_000,
            "Ticks, turns or frames between the first such rows, shrinking from there; 0 for none"),
        field!(solid_rise, Self::is_timed, flag, "Whether those rows are solid, and never clear"),
    ];
}
