//! The options that `watch` and `serve` share, and the loading of their entrants.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::controller::{Inbox, MatchSeries, StoredGame};
use plotwright_arena::{EntrantSpec, MatchConfig, Member, Roster, RosterOptions};
use plotwright_core::{Registry, limits};
use plotwright_language::{ModelChoice, ScriptSource};
use plotwright_script::Log;
use plotwright_ui::live::SuiteWriter;

use super::game_options::GivenOptions;
use super::options::{Loading, Playing, Start, Thinking, count};
use crate::workflows::options::Options;
use crate::workflows::play::reloader;

const MOST_BOARDS: usize = 8;

#[derive(Args)]
pub struct LiveOptions {
    /// Stop after this many games [default: none; in `watch` without a terminal, 1]
    #[arg(long, value_name = "N", value_parser = count(limits::GAMES))]
    pub games: Option<u64>,
    /// The suite that positions are added to [default: NAME.suite.ron, beside the script]
    #[arg(long, value_name = "FILE.ron")]
    suite: Option<PathBuf>,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    pub loading: Loading,
}

/// Entrants that have loaded, and fit their game.
pub struct LiveField {
    pub roster: Roster,
    pub entries: Vec<EntrantSpec>,
    pub options: Options,
    pub loading: RosterOptions,
    pub config: MatchConfig,
    pub stored: Option<Arc<StoredGame>>,
}

impl LiveOptions {
    pub fn suite(&self) -> SuiteWriter {
        SuiteWriter { file: self.suite.clone() }
    }

    pub fn options(&self, registry: &Registry, own: GivenOptions) -> Result<Options> {
        let playing = self.playing.options(&self.loading, registry)?;
        Ok(Options { think_ms: self.thinking.think, board: self.start.board.clone(), position: own, ..playing })
    }

    pub fn load(
        &self,
        entrants: Vec<PathBuf>,
        registry: &Registry,
        own: GivenOptions,
        model: ModelChoice,
    ) -> Result<LiveField> {
        let mut options = self.options(registry, own)?;
        options.max_moves.get_or_insert(limits::DEFAULT_MOVES);
        let loading = RosterOptions { model, ..options.loading() };
        let entries: Vec<EntrantSpec> = entrants.iter().map(|path| EntrantSpec::new(path)).collect();
        let roster = Roster::of(&entries, &loading)?;
        let config = options.config(&roster.rules)?;
        let field = LiveField { config, roster, entries, options, loading, stored: None };

        let seats = field.config.most_sides().unwrap_or(MOST_BOARDS);
        if !(1..=seats).contains(&field.roster.members.len()) {
            bail!("there is room for 1 to {seats} entrants, not {}", field.roster.members.len());
        }
        if field.people() > 1 {
            bail!("there is one keyboard, so only one `human` can play");
        }
        Ok(field)
    }
}

impl LiveField {
    pub fn people(&self) -> usize {
        self.roster.members.iter().filter(|member| matches!(member, Member::Human)).count()
    }

    /// A hint on how to copy a bundled strategy, if none of the entrants is a file that the user could edit.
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

    pub fn series(self, seed: u64, games: Option<u64>, inbox: Inbox, log: Log) -> plotwright_core::Result<MatchSeries> {
        let contestants = self.roster.live_contestants(&log)?;
        let reload_lineup = Some(reloader(self.entries, self.options, self.loading, log));
        Ok(MatchSeries { config: self.config, contestants, seed, games, inbox, reload_lineup, stored: self.stored })
    }
}
