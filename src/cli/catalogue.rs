//! `list`, `primitives` and `rules`: what is bundled.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::console;
use super::options::{Loading, pair};
use crate::script::{LoadOptions, ScriptSource, StrategySpec};
use crate::view::{self, primitives};
use crate::{Error, Rules, registry};

/// List the bundled strategies and rule sets
#[derive(Args)]
#[command(after_help = "Example:\n  plotwright list")]
pub struct List {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// List what a game's scripts can read
#[derive(Args)]
#[command(after_help = "Example:\n  plotwright primitives tetris")]
pub struct Primitives {
    /// tetris or 2048
    game: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Print a rule set as RON, with every field explained
#[derive(Args)]
#[command(after_help = "Example:\n  plotwright rules battle > mine.ron")]
pub struct ShowRules {
    /// A rule set's name, or a RON file
    name: PathBuf,
    /// Change one field; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    rule: Vec<(String, String)>,
}

/// A bundled file's first line, which is a comment on the whole.
fn headline(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim_start_matches(['/', '!', ' '])
}

impl List {
    pub fn run(self) -> Result<()> {
        let (mut strategies, mut rule_sets) = (Vec::new(), Vec::new());
        for game in registry::GAMES {
            for &(name, text) in game.strategies {
                let rules =
                    StrategySpec::new(ScriptSource::Bundled(name), LoadOptions::default()).load()?.rules().to_string();
                strategies.push([name, game.name, &rules, headline(text)].map(str::to_owned).to_vec());
            }
            rule_sets.extend(
                game.rule_sets
                    .iter()
                    .map(|&(name, text)| [name, game.name, headline(text)].map(str::to_owned).to_vec()),
            );
        }
        if self.json {
            let objects = |rows: Vec<Vec<String>>, keys: &[&str]| -> Value {
                rows.into_iter().map(|row| keys.iter().copied().zip(row).collect::<Value>()).collect()
            };
            return console::print_json(
                &json!({ "strategies": objects(strategies, &["name", "game", "rules", "about"]), "rules": objects(rule_sets, &["name", "game", "about"]) }),
            );
        }
        let strategies = view::table(&["strategy", "game", "rules", ""], strategies, &[0, 1, 2, 3]);
        console::print(format!("{strategies}\n{}", view::table(&["rules", "game", ""], rule_sets, &[0, 1, 2])))
    }
}

impl Primitives {
    pub fn run(self) -> Result<()> {
        let unknown = || {
            Error::input(format!("unknown game `{}`", self.game))
                .suggest(&self.game, registry::GAMES.iter().map(|game| game.name))
        };
        let info = (registry::game(&self.game).ok_or_else(unknown)?.blank)().info();
        if self.json { console::print_json(&primitives::json(&info)) } else { console::print(primitives::text(&info)) }
    }
}

impl ShowRules {
    pub fn run(self) -> Result<()> {
        let mut loading = Loading::default();
        loading.rule = self.rule;
        console::print(loading.changed(Rules::load(self.name)?)?.to_ron())
    }
}
