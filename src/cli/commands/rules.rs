use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use plotwright_arena::RuleChange;
use plotwright_core::Registry;
use plotwright_files::find_rules;

use crate::cli::console;
use crate::cli::options::rule_change;

/// Print a rule set as RON, with every field explained
#[derive(Args)]
#[command(after_help = "Example:\n  plotwright rules battle > mine.ron")]
pub struct ShowRules {
    /// A rule set's name, a RON file, or a game's .game.rhai file
    name: PathBuf,
    /// Change one field; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = rule_change)]
    rule: Vec<RuleChange>,
}

impl ShowRules {
    pub fn run(self, registry: &Registry) -> Result<()> {
        console::print(RuleChange::apply_all(&self.rule, find_rules(registry, self.name)?)?.to_ron())
    }
}
