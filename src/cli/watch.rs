use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::casting::Casting;
use super::console;
use super::game_options::GivenOptions;
use super::options::{Dealing, Loading, Thinking, count};
use super::start::Start;
use crate::arena::controller::{Inbox, Programme};
use crate::arena::{MatchConfig, Member, Roster, RosterOptions};
use crate::game::Registry;
use crate::script::ScriptSource;
use crate::view::terminal;
use crate::{interrupt, limits, protocol};

const MOST_BOARDS: usize = 8;

/// Show games live, following edits to their scripts
#[derive(Args)]
#[command(
    after_help = "Keys: space pauses, . steps, + and - change the speed, n starts the next game, e shows why, q quits.

Examples:
  plotwright watch mine.rhai brawler
  plotwright watch human tactician
  plotwright watch expectimax
  plotwright watch human connoisseur --moves \"4 4\"
  plotwright watch champion --board board.txt --queue TIO"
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
    start: Start,
    #[command(flatten)]
    loading: Loading,
}

impl Watch {
    pub fn run(self, registry: &Registry, own: GivenOptions) -> Result<()> {
        let options = RosterOptions { think_ms: self.thinking.think, ..self.loading.options(registry)? };
        let roster = Roster::of(&self.strategies, &options)?;
        let casting = Casting {
            entrants: self.strategies,
            options,
            start: self.start,
            own,
            max_moves: Some(self.dealing.move_cap()),
            opening: self.dealing.opening,
        };
        let config = casting.config(&roster.rules)?;
        let has_screen = terminal::is_available();
        check_seats(&roster, &config, has_screen)?;
        console::listen_for_interrupt()?;

        let hint = hint_to_copy(&roster);
        let inbox = Inbox::default();
        let log = if has_screen { inbox.log() } else { console::log() };
        let programme = Programme {
            config,
            contestants: roster.live_contestants(&log)?,
            seed: self.dealing.seed_or(None),
            games: self.games.or((!has_screen).then_some(1)),
            inbox,
            recast: Some(casting.recast(log)),
        };
        if has_screen { on_screen(programme, hint) } else { without_screen(programme, hint) }
    }
}

fn check_seats(roster: &Roster, config: &MatchConfig, has_screen: bool) -> Result<()> {
    let seats = config.most_sides().unwrap_or(MOST_BOARDS);
    if !(1..=seats).contains(&roster.members.len()) {
        bail!("`watch` shows 1 to {seats} boards, not {}", roster.members.len());
    }
    match roster.members.iter().filter(|member| matches!(member, Member::Human)).count() {
        1 if !has_screen => bail!("`human` needs a terminal to play in"),
        2.. => bail!("there is one keyboard, so only one `human` can play"),
        _ => Ok(()),
    }
}

fn hint_to_copy(roster: &Roster) -> Option<String> {
    roster.members.iter().find_map(|member| {
        let Member::Script(script) = member else { return None };
        let ScriptSource::Bundled(bundled) = &script.spec.source else { return None };
        let name = &bundled.name;
        Some(format!("{name} is bundled. For a copy to edit as it plays: plotwright new mine.rhai --from {name}"))
    })
}

fn on_screen(programme: Programme, hint: Option<String>) -> Result<()> {
    let shown = terminal::run(move || {
        let mut watch = terminal::Watch::new(programme);
        if let Some(hint) = hint {
            watch.notice(hint);
        }
        watch
    });
    protocol::kill_all();
    Ok(shown?)
}

fn without_screen(programme: Programme, hint: Option<String>) -> Result<()> {
    if let Some(hint) = hint {
        console::notice(hint);
    }
    console::notice("there is no terminal to draw on, so only the end of each game is shown");
    let mut watch = terminal::Watch::new(programme);
    loop {
        let played = watch.play_out();
        console::print(played.last_position)?;
        if let Some(reason) = played.forfeit {
            bail!(reason);
        }
        if interrupt::is_requested() || !watch.next_game() {
            return Ok(());
        }
    }
}
