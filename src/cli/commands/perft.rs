use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::RuleChange;
use plotwright_core::{Error, GameScript, GivenPosition, MOVES_OPTION, Registry, Rules, limits, perft};
use plotwright_files::find_rules;
use plotwright_ui::format::figure;
use serde_json::json;

use crate::cli::console;
use crate::cli::game_options::GivenOptions;
use crate::cli::options::{count, rule_change};
use crate::workflows::options::check_game_options;

fn nothing_to_count() -> Error {
    Error::usage("say what to count: `--rules` with `--depth`, or as `perft --help` shows")
}

/// Count the lines of play from a position, to check a game's moves
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright perft --rules standard --depth 4
  plotwright perft --rules connect4 --depth 8
  plotwright perft --queue IOLJS
  plotwright perft --queue T --board slot.txt --spins
  plotwright perft --queue IOLJ --rules tetrio")]
pub struct Perft {
    /// Count the lines of this many moves, those of chance included
    #[arg(long, value_name = "N", requires = "rules", value_parser = count(limits::LINE_DEPTH.into()))]
    depth: Option<u64>,
    /// A rule set's name, a RON file, or a game's .game.rhai file
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<PathBuf>,
    /// Change one field of the rules; may be repeated
    #[arg(long, value_name = "KEY=VALUE", requires = "rules", value_parser = rule_change)]
    rule: Vec<RuleChange>,
    /// A board file, top row first, or a board in the game's notation [default: a game's start]
    #[arg(long, value_name = "FILE|TEXT")]
    board: Option<PathBuf>,
    /// In a game that is a script, count from the position after these moves
    #[arg(long, value_name = "NAMES", requires = "depth", allow_hyphen_values = true)]
    moves: Option<String>,
    /// Compile nothing: the same count, more slowly
    #[arg(long)]
    interpret: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Perft {
    pub fn run(self, registry: &Registry, own: GivenOptions) -> Result<()> {
        if self.depth.is_some() && !own.is_empty() {
            bail!(Error::usage(
                "`--depth` counts moves under the rules, and a game's own options count otherwise: give one"
            ));
        }
        let rules = self.rules(registry, &own)?;
        if rules.set.script().is_none() && self.depth > Some(limits::SEARCH_DEPTH.into()) {
            bail!(Error::usage("`--depth` is at most 32, unless the game is a script"));
        }
        check_game_options(&own, &rules.info().perft_options, rules.info())?;
        let board =
            self.board.as_deref().map(|board| plotwright_files::read_board(board, "".as_ref(), &rules)).transpose()?;
        let mut options = own;
        if let Some(moves) = &self.moves {
            if rules.set.script().is_none() {
                bail!("{} has no `--{MOVES_OPTION}`", rules.info().name);
            }
            options.insert(MOVES_OPTION.to_owned(), moves.clone());
        }
        let given = GivenPosition { board, options, on_notice: Some(&console::note), ..GivenPosition::default() };
        for warning in rules.set.script().map(GameScript::take_warnings).unwrap_or_default() {
            console::notice(warning.as_warning());
        }

        let started = Instant::now();
        let count = match self.depth {
            Some(depth) => perft(&*rules.set_up(given)?, depth as u32),
            None => rules.set.notation().own_perft(&given).ok_or_else(nothing_to_count)?,
        };
        let seconds = started.elapsed().as_secs_f64();
        for text in plotwright_language::take_prints() {
            console::notice(text);
        }
        let count = count?;
        if self.json {
            return console::print_json(&json!({ "count": count, "seconds": seconds }));
        }
        let rate = figure(count as f64 / seconds.max(1e-9));
        console::notice(format_args!("{} s, {rate} leaves a second", figure(seconds)));
        console::print(format!("{count}\n"))
    }

    /// Without `--rules`, the options say which game is meant.
    fn rules(&self, registry: &Registry, own: &GivenOptions) -> Result<Rules> {
        if let Some(name) = &self.rules {
            let rules = RuleChange::apply_all(&self.rule, find_rules(registry, name)?)?;
            return Ok(if self.interpret { rules.interpreted()? } else { rules });
        }
        let game = registry
            .games()
            .iter()
            .find(|game| check_game_options(own, &game.info().perft_options, game.info()).is_ok())
            .ok_or_else(nothing_to_count)?;
        Ok(registry.rules_of(game, &game.rule_sets[0])?)
    }
}
