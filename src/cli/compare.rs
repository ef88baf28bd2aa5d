use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, value_parser};
use plotwright_arena::{Roster, RosterOptions, SequentialTest};
use plotwright_core::{Registry, limits};
use plotwright_ui::text::comparison;

use super::console;
use super::console::Usage;
use super::options::{Dealing, Loading, Ranked, Thinking, finite};

const LARGEST_LEAD: f64 = 1_000.0;

/// Play two strategies until a sequential test says which is better
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright compare mine.rhai brawler
  plotwright compare new.rhai old.rhai --elo0 -5 --elo1 0     is it at least no worse?")]
pub struct Compare {
    /// The strategy in question
    a: PathBuf,
    /// The one to beat
    b: PathBuf,
    /// A's lead in Elo if it is no better; by score, in normalised Elo
    #[arg(long, value_name = "ELO", default_value = "0", value_parser = finite, allow_negative_numbers = true)]
    elo0: f64,
    /// A's lead in Elo if it is better; a smaller gap takes more games
    #[arg(long, value_name = "ELO", default_value = "10", value_parser = finite, allow_negative_numbers = true)]
    elo1: f64,
    /// Stop undecided after this many games
    #[arg(long, value_name = "N", default_value_t = 50_000)]
    #[arg(value_parser = value_parser!(u64).range(2..=limits::GAMES))]
    games: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ranked: Ranked,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    dealing: Dealing,
    #[command(flatten)]
    loading: Loading,
}

impl Compare {
    pub fn run(self, registry: &Registry) -> Result<()> {
        if self.elo0 >= self.elo1 || self.elo0 < -LARGEST_LEAD || self.elo1 > LARGEST_LEAD {
            bail!(Usage("`--elo0` must be below `--elo1`, and both between -1000 and 1000"));
        }
        let options = RosterOptions { think_ms: self.thinking.think, ..self.loading.options(registry)? };
        let roster = Roster::of(&[self.a, self.b], &options)?;
        let [a, b] = &roster.contestants(&console::log())?[..] else {
            bail!(Usage("`compare` takes two strategies, not folders of them"))
        };
        let config = self.dealing.config(roster.rules)?;
        let test = SequentialTest {
            config: &config,
            contestants: [&**a, &**b],
            seed: self.dealing.seed_or(None),
            max_pairs: self.games / 2,
            ranking: self.ranked.rank.unwrap_or(config.rules.set.objective().ranking),
            elo0: self.elo0,
            elo1: self.elo1,
        };
        let bar = console::games_bar(self.games);
        let result = test.run(&self.dealing.pool()?, |so_far| {
            bar.set_position(so_far.games());
            bar.set_message(comparison::progress(so_far, &test));
        })?;
        drop(bar);
        if let Some(notice) = result.notice(&config) {
            console::note(&notice);
        }
        if self.json {
            console::print_json(&comparison::json(&result, &test))
        } else {
            console::print(comparison::text(&result, &test))
        }
    }
}
