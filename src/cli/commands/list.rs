use anyhow::Result;
use clap::Args;
use plotwright_core::Registry;
use plotwright_language::{LoadOptions, ModelChoice, ScriptSource};
use plotwright_script::StrategySpec;
use plotwright_ui::format::table;
use serde::Serialize;
use serde_json::json;

use crate::cli::console;

/// List the bundled strategies and rule sets
#[derive(Args)]
#[command(after_help = "Example:\n  plotwright list")]
pub struct List {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ListedStrategy {
    name: String,
    game: String,
    rules: String,
    about: String,
}

#[derive(Serialize)]
struct ListedRules {
    name: String,
    game: String,
    about: String,
}

impl List {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let strategies = strategies(registry)?;
        let rule_sets = rule_sets(registry);
        if self.json {
            return console::print_json(&json!({ "strategies": strategies, "rules": rule_sets }));
        }
        let rows = strategies.into_iter().map(|listed| vec![listed.name, listed.game, listed.rules, listed.about]);
        let strategies = table(&["strategy", "game", "rules", ""], rows, &[0, 1, 2, 3]);
        let rows = rule_sets.into_iter().map(|listed| vec![listed.name, listed.game, listed.about]);
        console::print(format!("{strategies}\n{}", table(&["rules", "game", ""], rows, &[0, 1, 2])))
    }
}

fn strategies(registry: &Registry) -> Result<Vec<ListedStrategy>> {
    let mut listed = Vec::new();
    for script in registry.strategies() {
        let options = LoadOptions { model: ModelChoice::Unread, ..LoadOptions::new(registry) };
        let strategy = StrategySpec::new(ScriptSource::Bundled(script.clone()), options).load()?;
        listed.push(ListedStrategy {
            name: script.name.to_string(),
            game: strategy.rules().info().name.clone(),
            rules: strategy.rules().to_string(),
            about: headline(&script.text),
        });
    }
    Ok(listed)
}

fn rule_sets(registry: &Registry) -> Vec<ListedRules> {
    let entry = |name: &str, game: &str, text: &str| ListedRules {
        name: name.into(),
        game: game.into(),
        about: headline(text),
    };
    let mut listed = Vec::new();
    for game in registry.games() {
        listed.extend(game.rule_sets.iter().map(|set| entry(&set.name, &game.info().name, &set.text)));
    }
    listed.extend(registry.game_scripts().map(|game| entry(&game.name, &game.name, &game.text)));
    listed
}

/// A file's first line, if that is a comment.
fn headline(text: &str) -> String {
    let comment = text.trim_start().lines().next().and_then(|line| line.strip_prefix("//"));
    comment.unwrap_or_default().trim_start_matches(['/', '!', ' ']).to_owned()
}
