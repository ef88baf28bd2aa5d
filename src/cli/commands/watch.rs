use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::controller::{Inbox, MatchSeries};
use plotwright_core::{Registry, cancel};
use plotwright_language::ModelChoice;
use plotwright_ui::live::SuiteWriter;
use plotwright_ui::terminal;

use crate::cli::console;
use crate::cli::game_options::GivenOptions;
use crate::cli::live_games::LiveOptions;

/// Show games live, following edits to their scripts
#[derive(Args)]
#[command(
    after_help = "Keys: space pauses, `,` and `.` step back and on, + and - change the speed, n starts the next game,
e shows why, w saves the position, t adds it to a suite with its move to avoid, T with its move to keep, q quits.

Examples:
  plotwright watch mine.rhai brawler
  plotwright watch human tactician
  plotwright watch expectimax
  plotwright watch human connoisseur --moves \"4 4\"
  plotwright watch champion --board board.txt --queue TIO"
)]
pub struct Watch {
    /// Up to eight scripts, bundled names, `human`, `run:COMMAND` or `tbp:COMMAND`
    #[arg(required = true, value_name = "STRATEGY")]
    strategies: Vec<PathBuf>,
    #[command(flatten)]
    live: LiveOptions,
}

impl Watch {
    pub fn run(self, registry: &Registry, own: GivenOptions) -> Result<()> {
        let field = self.live.load(self.strategies, registry, own, ModelChoice::Declared)?;
        let has_screen = terminal::is_available();
        if field.people() > 0 && !has_screen {
            bail!("`human` needs a terminal to play in, or `plotwright serve`");
        }

        let hint = field.hint_to_copy();
        let rule_options = self.live.loading.rule_options(&field.roster.rules);
        let inbox = Inbox::default();
        let log = if has_screen { inbox.log() } else { console::log() };
        let games = self.live.games.or((!has_screen).then_some(1));
        let seed = field.options.seed_or(None);
        let series = field.series(seed, games, inbox, log)?;
        if has_screen { on_screen(series, hint, rule_options, self.live.suite()) } else { without_screen(series, hint) }
    }
}

fn on_screen(series: MatchSeries, hint: Option<String>, rule_options: String, suite: SuiteWriter) -> Result<()> {
    let mut watch = terminal::Watch::new(series)?;
    watch.saver.rule_options = rule_options;
    watch.suite = suite;
    hint.into_iter().for_each(|hint| watch.notice(hint));
    let shown = terminal::run(watch);
    plotwright_protocols::kill_all();
    Ok(shown?)
}

fn without_screen(series: MatchSeries, hint: Option<String>) -> Result<()> {
    if let Some(hint) = hint {
        console::notice(hint);
    }
    console::notice("there is no terminal to draw on, so only the end of each game is shown");
    let mut watch = terminal::Watch::new(series)?;
    loop {
        let played = watch.play_out();
        console::print(played.last_position)?;
        if let Some(reason) = played.forfeit {
            bail!(reason);
        }
        if cancel::is_cancelled() || !watch.next_game() {
            return Ok(());
        }
    }
}
