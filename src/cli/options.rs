//! The options that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::{Args, value_parser};
use plotwright_arena::{RuleChange, Variation};
use plotwright_core::text::quoted_for_a_shell;
use plotwright_core::{Error, Ranking, Registry, Rules, limits};
use plotwright_files::find_rules;
use plotwright_script::{Caps, Overrides};
use plotwright_search::SettingValue;

use super::console;
use crate::workflows::options::Options;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Rules and scripts")]
pub struct Loading {
    /// A rule set's name, a RON file, or a game's .game.rhai file [default: the first strategy's]
    #[arg(long, value_name = "NAME|FILE")]
    pub rules: Option<PathBuf>,
    /// Change one field of the rules; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = rule_change)]
    rule: Vec<RuleChange>,
    /// Change a weight in every plot, or PLOT.WEIGHT in one; may be repeated
    #[arg(long, value_name = "WEIGHT=VALUE", value_parser = numeric_pair)]
    set: Vec<(String, f64)>,
    /// Change a key of SEARCH, such as method, depth, width or nodes; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = search_setting)]
    search: Vec<(String, SettingValue)>,
    /// Cut every script's search, and its own looking ahead, to this many nodes a move
    #[arg(long, value_name = "N", value_parser = count(limits::SEARCH_NODES))]
    budget: Option<u64>,
    /// Stay in this plot
    #[arg(long, value_name = "NAME")]
    plot: Option<String>,
    /// Compile nothing: the same games, more slowly
    #[arg(long)]
    interpret: bool,
    /// Run the Python agents and the bots that are found in a folder of entrants; they are not sandboxed
    #[arg(long)]
    allow_programs: bool,
    /// Let scripts import and extend files anywhere under this folder
    #[arg(long, value_name = "DIR")]
    pub script_root: Option<PathBuf>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Games")]
pub struct Playing {
    /// The same seed gives the same games [default: drawn, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// End a game after this many moves [default: 100,000; none in `play`]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_moves: Option<u64>,
    /// In a game that payoffs decide, start each pair of games with this many random moves
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=limits::OPENING_MOVES as i64))]
    opening: Option<u32>,
    /// Games played at once; it changes no result but that of `train` [default: all cores]
    #[arg(long, value_name = "N", value_parser = count(limits::THREADS as u64))]
    threads: Option<u64>,
}

#[derive(Args, Clone)]
pub struct Start {
    /// Start every game from this board: a file, top row first, or a board in the game's notation
    #[arg(long, value_name = "FILE|TEXT", help_heading = "Games")]
    pub board: Option<PathBuf>,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Thinking {
    /// Milliseconds for an outside bot's move [default: 100], or for a frame of a `tbp:` bot's timed game [default: 16]
    #[arg(long, value_name = "MS", value_parser = count(limits::THINK_MILLISECONDS))]
    pub think: Option<u64>,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Ranked {
    /// Go by who finished ahead (wins), or by mean score (score) [default: by the game's GOAL, or as a folder was made]
    #[arg(long, value_name = "wins|score", value_parser = ranking)]
    pub rank: Option<Ranking>,
}

#[derive(Args, Clone)]
pub struct Cluster {
    /// Play the games on a Dask cluster: its scheduler's address or file, or `local` to start one here
    #[arg(long, value_name = "ADDRESS", help_heading = "Games")]
    cluster: Option<String>,
}

impl Cluster {
    /// Adds the cluster to the options, once it has answered.
    pub fn added_to(&self, options: Options) -> Result<Options> {
        let Some(address) = &self.cluster else { return Ok(options) };
        let connect = super::CONNECT_TO_CLUSTER.get().ok_or_else(|| {
            Error::input("`--cluster` needs the Python package's wheel, and this `plotwright` was built without it")
                .help("`pip install \"plotwright[cluster]\"` gives a `plotwright` that has it; see docs/clusters.md")
        })?;
        Ok(Options { executor: Some(connect(address, options.threads)?), ..options })
    }
}

/// The options of every command that sets entrants against each other.
#[derive(Args)]
pub struct Contesting {
    #[command(flatten)]
    ranked: Ranked,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    playing: Playing,
    /// Starting positions, one a line, which the pairs of games take in turn
    #[arg(long, value_name = "FILE", help_heading = "Games")]
    openings: Option<PathBuf>,
    #[command(flatten)]
    cluster: Cluster,
    #[command(flatten)]
    loading: Loading,
}

impl Contesting {
    pub fn options(&self, registry: &Registry) -> Result<Options> {
        let Self { ranked, thinking, playing, openings, cluster, loading } = self;
        let (rank, think_ms, openings) = (ranked.rank, thinking.think, openings.clone());
        cluster.added_to(Options { rank, think_ms, openings, ..playing.options(loading, registry)? })
    }
}

impl Loading {
    /// The options for a workflow, whose messages and progress then go to the console.
    pub fn options(&self, registry: &Registry) -> plotwright_core::Result<Options> {
        Ok(Options {
            registry: Some(registry.clone()),
            rules: self.rules.as_ref().map(|name| find_rules(registry, name)).transpose()?,
            rule_changes: self.rule.clone(),
            overrides: Overrides {
                weights: self.set.iter().cloned().collect(),
                search: self.search.iter().cloned().collect(),
                plot: self.plot.clone(),
                caps: Caps { budget: self.budget, max_ms: None },
                handicap: None,
            },
            allow_programs: self.allow_programs,
            interpret: self.interpret,
            script_root: self.script_root.clone(),
            on_message: Some(Arc::new(|text: &str| console::notice(text))),
            on_progress: Some(Arc::new(console::show_progress)),
            ..Options::default()
        })
    }

    /// The options that give another command the same rules, as in ` --rules classic --rule height=10`.
    pub fn rule_options(&self, rules: &Rules) -> String {
        let named = self.rules.as_ref().map_or_else(|| rules.as_typed(), |path| path.to_string_lossy().into_owned());
        let mut options = format!(" --rules {}", quoted_for_a_shell(&named));
        for RuleChange { field, value } in &self.rule {
            options += &format!(" --rule {}", quoted_for_a_shell(&format!("{field}={value}")));
        }
        options
    }
}

impl Playing {
    /// The options of a command that plays games. This also starts to listen for Ctrl-C.
    pub fn options(&self, loading: &Loading, registry: &Registry) -> Result<Options> {
        let Self { seed, max_moves, opening, threads } = *self;
        let threads = threads.map(|threads| threads as usize);
        let options = Options { seed, draws_seed: true, max_moves, opening, threads, ..loading.options(registry)? };
        console::listen_for_interrupt()?;
        Ok(options)
    }
}

pub fn count(most: u64) -> RangedU64ValueParser<u64> {
    value_parser!(u64).range(1..=most)
}

fn ranking(text: &str) -> Result<Ranking, &'static str> {
    // A game's `GOAL` says "win", so either spelling will do.
    let is_meant =
        |name: &str| name.trim_end_matches('s').eq_ignore_ascii_case(text.trim().trim_end_matches(['s', 'S']));
    Ranking::NAMED.iter().find(|(name, _)| is_meant(name)).map(|&(_, ranking)| ranking).ok_or("choose from wins, score")
}

pub fn rule_change(text: &str) -> Result<RuleChange, String> {
    let (field, value) = pair(text)?;
    Ok(RuleChange { field, value })
}

fn search_setting(text: &str) -> Result<(String, SettingValue), String> {
    let (key, value) = pair(text)?;
    if SettingValue::is_word_for(&key) {
        return Ok((key, SettingValue::Word(value.trim_matches('"').to_owned())));
    }
    let number = finite(&value).map_err(|_| format!("`{key}` must be a number, with no unit"))?;
    Ok((key, SettingValue::Number(number)))
}

pub fn variation(text: &str) -> Result<Variation, String> {
    let (key, list) = pair(text).map_err(|_| "write it as a name, `=` and a list, as in width=1,2,4")?;
    let values = list.trim_matches(['[', ']']).split(',').map(str::trim).filter(|value| !value.is_empty());
    let values = values.map(|value| Ok(search_setting(&format!("{key}={value}"))?.1)).collect::<Result<_, String>>()?;
    Ok(Variation { key, values })
}

fn pair(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it as a name, `=` and a value")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

fn numeric_pair(text: &str) -> Result<(String, f64), String> {
    let (key, value) = pair(text)?;
    Ok((key, finite(&value)?))
}

pub fn finite(text: &str) -> Result<f64, String> {
    let number = text.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| "the value must be a number, such as -2.5".to_owned())
}
