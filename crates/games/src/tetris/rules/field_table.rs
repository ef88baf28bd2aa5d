//! `TetrisRules`: the fields of a Tetris rule set, and how each is parsed, printed and explained.

use std::ops::RangeInclusive;

use plotwright_core::text::Source;
use plotwright_core::text::ron::{Field, Node};
use plotwright_core::{NamedText, Result, RuleField, RuleTable};

use super::fields::{FullSpinKick, PerfectClear};
use super::kicks::KickTable;
use super::{CEILING, MAX_HEIGHT, MAX_PREVIEWS, Mode, Randomizer, Spin, kick_text};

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

fn word_for<T: PartialEq>(choices: &[(&str, T)], value: &T) -> String {
    choices.iter().find(|(_, choice)| choice == value).map_or("", |(word, _)| word).to_owned()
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

/// Builds the `RuleField` of one field. `$read` parses its value from a rule file, and `$write` prints it.
macro_rules! field {
    ($name:ident, $applies:expr, $help:literal, choice $choices:expr) => {
        field!($name, $applies, $help, |name, node: Node<'_>| node.choice(name, &$choices), |v| word_for(&$choices, v))
    };
    ($name:ident, $applies:expr, $help:literal, whole $range:expr) => {
        field!($name, $applies, $help, |name, node: Node<'_>| node.whole(name, $range))
    };
    ($name:ident, $applies:expr, $help:literal, flag) => {
        field!($name, $applies, $help, |name, node: Node<'_>| node.flag(name))
    };
    ($name:ident, $applies:expr, $help:literal, $read:expr) => {
        field!($name, $applies, $help, $read, |value| format!("{value:?}"))
    };
    ($name:ident, $applies:expr, $help:literal, $read:expr, $write:expr) => {
        RuleField {
            name: stringify!($name),
            help: $help,
            applies: $applies,
            get: |rules| $write(&rules.$name),
            set: |rules, name, node| $read(name, node).map(|value| rules.$name = value),
        }
    };
}

/// Declares `TetrisRules` and its `RuleTable` from one list. Each entry has the form
/// `name: type = (how it is parsed), the rules that it applies under, help;`.
macro_rules! tetris_rules {
    ($($name:ident: $type:ty = ($($syntax:tt)*), $applies:expr, $help:literal;)*) => {
        /// The rules of a Tetris variant, as the files in `rules/` give them. Unused fields keep their defaults.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct TetrisRules {
            $(#[doc = $help] pub $name: $type,)*
        }

        impl RuleTable for TetrisRules {
            const FIELDS: &'static [RuleField<Self>] = &[$(field!($name, $applies, $help, $($syntax)*)),*];
        }
    };
}

tetris_rules! {
    mode: Mode = (choice MODES), |_| true,
        "drops (straight down, alone), ticks (a clock and gravity), turns (a piece each at once)\n\
         or timed (each at its own pace, in frames of 1/60 s)";
    height: u32 = (whole 4..=MAX_HEIGHT), |_| true, "Rows in the well, 4 to 24";
    randomizer: Randomizer = (choice RANDOMIZERS), |_| true, "uniform, or bag (all seven in each seven)";
    previews: u32 = (whole 0..=MAX_PREVIEWS), |_| true, "Pieces known beyond the current one, up to 14";
    hold: bool = (flag), |_| true, "Whether a piece may be kept for later; needs a preview";

    half_turns: bool = (flag), Self::is_versus, "Whether a piece may turn 180 degrees at once";
    kicks: KickTable = (kick_text::read, kick_text::written), Self::has_spins,
        "srs, srs_plus, none, or a table with y up: (extends: srs, JLSTZ: {\"0->R\": [(-1, 0), (-1, 1)]})";
    all_spins: Option<Spin> = (choice ALL_SPINS), Self::has_spins,
        "off, mini or full: what I, L, J, S and Z earn by turning into a place that they cannot slide out of";
    stuck_t_spins: bool = (flag), Self::has_spins,
        "Whether a T that turns into such a place is a mini, even without three corners";
    full_spin_kick: FullSpinKick = (choice FULL_SPIN_KICKS), Self::has_spins,
        "fifth, falling_fifth or none: the try of a quarter turn that makes a mini T-spin a full one";

    line_attack: Vec<u32> = (attack_table), Self::is_versus, "Attack for clearing 1, 2, 3 and 4 lines";
    spin_attack: Vec<u32> = (attack_table), Self::has_spins, "Attack for a full spin that clears 1, 2 and 3 lines";
    mini_attack: Vec<u32> = (attack_table), Self::has_spins, "Attack for a mini spin that clears 1 and 2 lines";
    combo_attack: Vec<u32> = (attack_table), Self::has_spins,
        "Extra attack for the 1st, 2nd, ... clear in a row; the last entry repeats";
    combo_multiplier: f64 = (factor), Self::is_timed, "After c clears in a row, attack is multiplied by 1 + this * c";
    combo_floor: f64 = (factor), Self::is_timed, "From c = 2, attack is at least ln(1 + this * c)";
    back_to_back_attack: u32 = (whole 0..=100), Self::has_spins,
        "Extra attack for a tetris or spin clear when the clear before was one too";
    surge_from: u32 = (whole 0..=100), Self::is_timed,
        "Breaking a chain of at least this many back-to-backs sends a line for each; 0 for no such rule";
    perfect_clear_attack: u32 = (whole 0..=100), Self::has_spins, "Attack for emptying the board; 0 for no such rule";
    perfect_clear: PerfectClear = (choice PERFECT_CLEARS), Self::is_timed,
        "replaces, adds or keeps_combo: what that attack does to the clear's own";
    perfect_clear_chains: bool = (flag), Self::is_timed, "Whether any perfect clear counts for back-to-back";
    garbage_clear_attack: u32 = (whole 0..=100), Self::is_timed,
        "Extra attack for a tetris or spin that clears a row of garbage";
    attack_growth: f64 = (factor), Self::is_timed, "How much a multiplier of all attack grows a second, from 1";
    attack_growth_start: u32 = (whole 0..=1_000_000_000), Self::is_timed, "The frame from which it grows";

    cancelling: bool = (flag), Self::has_spins, "Whether attack first cancels incoming garbage";
    opener_pieces: u32 = (whole 0..=100), Self::is_timed,
        "For this many pieces, attack cancels double while at least as much is incoming as was sent";
    garbage_blocking: bool = (flag), Self::is_timed, "Whether a piece that clears lines holds garbage back";
    garbage_cap: u32 = (whole 1..=CEILING), Self::has_spins, "The most garbage rows that rise after one piece";
    hole_change: f64 = (probability), Self::is_versus, "The chance that a garbage row draws its hole again";
    hole_always_moves: bool = (flag), Self::is_timed, "Whether a hole that is drawn again is never where it was";
    show_incoming: bool = (flag), Self::is_timed, "Whether scripts see their rivals, and the garbage on its way";

    start_delay: u32 = (delay), Self::is_timed, "Frames before the first piece";
    entry_delay: u32 = (delay), Self::is_timed, "Frames before each later piece";
    input_delay: u32 = (delay), Self::is_timed, "Frames for each shift or turn";
    soft_drop_delay: u32 = (delay), Self::is_timed, "Frames for each row that a piece is lowered before an input";
    hold_delay: u32 = (delay), Self::is_timed, "Frames for using the hold";
    drop_delay: u32 = (whole 1..=LONGEST_DELAY), Self::is_timed, "Frames for the hard drop; at least 1";
    clear_delay: Vec<u32> = (delay_table), Self::is_timed, "Frames for clearing 1, 2, 3 and 4 lines";
    perfect_clear_delay: Vec<u32> = (delay_table), Self::is_timed, "The same for a perfect clear; [] for no such rule";
    garbage_delay: u32 = (delay), Self::is_timed, "Frames for which an attack travels before it can rise";
    max_pps: f64 = (pieces_a_second), Self::is_timed, "The most pieces a second; 0 for no limit";

    spawn_above: u32 = (whole 0..=3), Self::is_timed, "Rows above the well's top one at which a piece spawns";
    spawn_lift: u32 = (whole 0..=3), Self::is_timed, "Rows that a blocked piece may move up to spawn";
    clutch: bool = (flag), Self::is_timed, "Whether, after a clear, a blocked piece moves up until it fits";
    hold_saves: bool = (flag), Self::is_timed, "Whether a blocked piece may still be swapped with the hold";
    lock_out: bool = (flag), Self::is_timed, "Whether a piece that locks wholly above the well loses";

    level_ticks: u32 = (whole 1..=1_000_000_000), Self::has_ticks, "Ticks to each level";
    max_level: u32 = (whole 0..=100), Self::has_ticks, "The last level";
    gravity_ticks: u32 = (whole 1..=1_000), Self::has_ticks, "Ticks for a piece to fall a row at level 0";
    gravity_step: u32 = (whole 0..=1_000), Self::has_ticks, "Ticks fewer at each level";

    rise_start: u32 = (whole 0..=1_000_000_000), Self::is_versus,
        "The tick, turn or frame from which garbage rises under everyone";
    rise_interval: u32 = (whole 0..=1_000_000), Self::is_versus,
        "Ticks, turns or frames between the first such rows, shrinking from there; 0 for none";
    solid_rise: bool = (flag), Self::is_timed, "Whether those rows are solid, and never clear";
}
