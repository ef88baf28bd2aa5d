use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::console;
use super::options::{Dealing, Loading, Thinking, count};
use super::roster::{Member, Roster};
use crate::arena::MatchConfig;
use crate::game::Contest;
use crate::script::ScriptSource;
use crate::view::terminal;
use crate::view::watch::{self, Logbook, Programme};
use crate::{interrupt, limits};

const MOST_BOARDS: usize = 8;

/// Show games live, following edits to their scripts
#[derive(Args)]
#[command(
    after_help = "Keys: space pauses, . steps, + and - change the speed, n starts the next game, e shows why, q quits.

Examples:
  plotwright watch mine.rhai brawler
  plotwright watch human tactician
  plotwright watch expectimax"
)]
pub struct Watch {
    /// Up to eight scripts, bundled names, `human` or `tbp:COMMAND`
    #[arg(required = true, value_name = "STRATEGY")]
    strategies: Vec<PathBuf>,
    /// Stop after this many games [default: none; 1 without a terminal]
    #[arg(long, value_name = "N", value_parser = count(limits::GAMES))]
    games: Option<u64>,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    dealing: Dealing,
    #[command(flatten)]
    loading: Loading,
}

impl Watch {
    pub fn run(self) -> Result<()> {
        let (roster, has_screen) =
            (Roster::of(&self.strategies, &self.loading, self.thinking)?, terminal::is_available());
        let seats = if let Contest::Fight { seats } = roster.rules.set.contest() { seats } else { MOST_BOARDS };
        if !(1..=seats).contains(&roster.members.len()) {
            bail!("`watch` shows 1 to {seats} boards, not {}", roster.members.len());
        }
        match roster.members.iter().filter(|member| matches!(member, Member::Human)).count() {
            1 if !has_screen => bail!("`human` needs a terminal to play in"),
            2.. => bail!("there is one keyboard, so only one `human` can play"),
            _ => {}
        }
        console::listen_for_interrupt()?;
        let logbook = Logbook::default();
        let bundled = |member: &Member| {
            if let Member::Script(spec, _) = member
                && let ScriptSource::Bundled(name) = spec.origin
            {
                Some(name)
            } else {
                None
            }
        };
        let hint = roster.members.iter().find_map(bundled).map(|name| {
            format!("{name} is bundled. For a copy to edit as it plays: plotwright new mine.rhai --from {name}")
        });
        hint.into_iter().for_each(|hint| if has_screen { logbook.notice(hint) } else { console::notice(hint) });
        let programme = Programme {
            config: MatchConfig {
                rules: roster.rules.clone(),
                max_moves: Some(self.dealing.move_cap()),
                record: false,
            },
            contestants: roster.contestants(&if has_screen { logbook.log() } else { console::log() }, true)?,
            seed: self.dealing.seed_or(None),
            games: self.games.or((!has_screen).then_some(1)),
            logbook,
        };
        if has_screen {
            let shown = terminal::run(move || watch::Watch::new(programme));
            crate::tbp::kill_all();
            return Ok(shown?);
        }
        console::notice("there is no terminal to draw on, so only the end of each game is shown");
        let mut show = watch::Watch::new(programme);
        let goes_on = || !interrupt::is_requested();
        loop {
            let (text, fault) = show.play_out(goes_on);
            console::print(text)?;
            fault.map_or(Ok(()), Err)?;
            if !goes_on() || !show.next_game() {
                return Ok(());
            }
        }
    }
}
