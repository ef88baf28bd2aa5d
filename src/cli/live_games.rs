//! The options that `watch` and `serve` share, and the games that they come to.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::controller::{Inbox, Programme};
use plotwright_arena::{MatchConfig, Member, Roster, RosterOptions};
use plotwright_core::{Registry, limits};
use plotwright_language::{ModelChoice, ScriptSource};
use plotwright_script::Log;

use super::casting::Casting;
use super::game_options::GivenOptions;
use super::options::{Dealing, Loading, Thinking, count};
use super::start::Start;

const MOST_BOARDS: usize = 8;

#[derive(Args)]
pub struct LiveOptions {
    /// Stop after this many games [default: none; in `watch` without a terminal, 1]
    #[arg(long, value_name = "N", value_parser = count(limits::GAMES))]
    pub games: Option<u64>,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    pub dealing: Dealing,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    pub loading: Loading,
}

/// Entrants that have loaded, and fit their game.
pub struct Company {
    pub roster: Roster,
    pub casting: Casting,
    config: MatchConfig,
}

impl LiveOptions {
    pub fn load(
        &self,
        entrants: Vec<PathBuf>,
        registry: &Registry,
        own: GivenOptions,
        model: ModelChoice,
    ) -> Result<Company> {
        let options = RosterOptions { think_ms: self.thinking.think, model, ..self.loading.options(registry)? };
        let roster = Roster::of(&entrants, &options)?;
        let max_moves = Some(self.dealing.move_cap());
        let casting =
            Casting { entrants, options, start: self.start.clone(), own, max_moves, opening: self.dealing.opening };
        let company = Company { config: casting.config(&roster.rules)?, roster, casting };

        let seats = company.config.most_sides().unwrap_or(MOST_BOARDS);
        if !(1..=seats).contains(&company.roster.members.len()) {
            bail!("there is room for 1 to {seats} entrants, not {}", company.roster.members.len());
        }
        if company.people() > 1 {
            bail!("there is one keyboard, so only one `human` can play");
        }
        Ok(company)
    }
}

impl Company {
    pub fn people(&self) -> usize {
        self.roster.members.iter().filter(|member| matches!(member, Member::Human)).count()
    }

    /// For someone who has no script of their own in the games.
    pub fn hint_to_copy(&self) -> Option<String> {
        if self.roster.members.iter().filter_map(Member::strategy).any(|strategy| strategy.path().is_some()) {
            return None;
        }
        self.roster.members.iter().find_map(|member| {
            let Member::Script(script) = member else { return None };
            let ScriptSource::Bundled(bundled) = &script.spec.source else { return None };
            let name = &bundled.name;
            Some(format!("{name} is bundled. For a copy to edit as it plays: plotwright new mine.rhai --from {name}"))
        })
    }

    pub fn programme(
        self,
        seed: u64,
        games: Option<u64>,
        inbox: Inbox,
        log: Log,
    ) -> plotwright_core::Result<Programme> {
        let contestants = self.roster.live_contestants(&log)?;
        Ok(Programme { config: self.config, contestants, seed, games, inbox, recast: Some(self.casting.recast(log)) })
    }
}
