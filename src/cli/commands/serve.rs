use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use plotwright_arena::Human;
use plotwright_core::{Registry, threads};
use plotwright_language::ModelChoice;
use plotwright_ui::web::{Server, Workbench};
use tempfile::NamedTempFile;

use crate::cli::console;
use crate::cli::game_options::GivenOptions;
use crate::cli::live_games::LiveOptions;
use crate::cli::options::count;
use crate::cli::stored_field;
use crate::cli::workbench_jobs::WorkbenchJobs;
use crate::workflows::stored_move::StoredMove;

const USUAL_ENTRANTS: [&str; 2] = ["tactician", "brawler"];

/// Open a workbench in the browser: live games, their reasons, and a slider for each weight
#[derive(Args)]
#[command(
    after_help = "The first line of output is the page's address. Only this machine can reach it. Ctrl-C ends it.

Examples:
  plotwright serve mine.rhai brawler
  plotwright serve human connoisseur
  plotwright serve mine.rhai --from cup --game 17 --move 40
  plotwright serve mine.rhai --rule height=10 --no-open --port 8000"
)]
pub struct Serve {
    /// Up to eight scripts, bundled names, `human` or bots [default: tactician brawler; with --rules, human]
    #[arg(value_name = "STRATEGY")]
    strategies: Vec<PathBuf>,
    /// The port on 127.0.0.1 [default: one that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Keep the ladder's games in this results folder [default: they are not kept]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Open a game of this results folder, to go through it and play on from any move
    #[arg(long, value_name = "DIR", requires = "game", conflicts_with_all = ["rules", "rule", "max_moves", "opening"])]
    from: Option<PathBuf>,
    /// The stored game's number
    #[arg(long, value_name = "N", requires = "from")]
    game: Option<u64>,
    /// The move to show, from 1 [default: the first]
    #[arg(long = "move", value_name = "N", requires = "from", value_parser = count(u64::MAX))]
    move_number: Option<u64>,
    /// Whose move, from 0 [default: the first strategy's seat, or that of a script of your own]
    #[arg(long, value_name = "N", requires = "from")]
    seat: Option<usize>,
    #[command(flatten)]
    live: LiveOptions,
}

impl Serve {
    pub fn run(self, registry: &Registry, own: GivenOptions) -> Result<()> {
        let field = match (self.from.clone(), self.game) {
            (Some(folder), Some(game)) => {
                let stored = StoredMove { folder, game, move_number: self.move_number.unwrap_or(1) };
                stored_field::load(&self.strategies, &stored, self.seat, self.live.options(registry, own)?)?
            }
            // A missing model file is allowed, since the model can be trained from the page.
            _ => self.live.load(self.entrants(), registry, own, ModelChoice::IfTrained)?,
        };
        let server = Server::bind(self.port.unwrap_or(0))?;
        let address = server.address();
        console::print(format_args!("{address}\n"))?;

        let seed = field.options.seed_or(None);
        let background = Arc::new(WorkbenchJobs::new(&field.entries, &field.options, seed, self.out));
        let hint = field.hint_to_copy();
        let load = |inbox, log| field.series(seed, self.live.games, inbox, log);
        let workbench = Arc::new(Workbench::start(load, background.clone(), self.live.suite(), hint)?);
        console::notice("the workbench is at the address above; Ctrl-C ends it");
        let _signpost = if self.no_open { None } else { open_browser(&address).inspect_err(no_browser).ok() };

        let served = server.run(workbench.clone());
        workbench.close();
        background.clean_up();
        plotwright_protocols::kill_all();
        Ok(served?)
    }

    fn entrants(&self) -> Vec<PathBuf> {
        if !self.strategies.is_empty() {
            return self.strategies.clone();
        }
        let usual: &[&str] = if self.live.loading.rules.is_some() { &[Human::NAME] } else { &USUAL_ENTRANTS };
        usual.iter().map(PathBuf::from).collect()
    }
}

/// Other users can read a browser's command line, and the address holds the token. So the browser is given a file that
/// only this user can read, and that leads on to the page. It lasts until the result is dropped.
fn open_browser(address: &str) -> io::Result<NamedTempFile> {
    let mut signpost = tempfile::Builder::new().prefix("plotwright-").suffix(".html").tempfile()?;
    let redirect = format!("<meta http-equiv=\"refresh\" content=\"0; url={address}\">");
    writeln!(signpost, "<!doctype html>{redirect}<title>Plotwright</title><a href=\"{address}\">The workbench</a>")?;
    let path = signpost.path().to_string_lossy().into_owned();
    // On its own thread, because opening a text-mode browser blocks until that quits.
    threads::spawn_plain(move || drop(webbrowser::open(&path).inspect_err(no_browser))).map_err(io::Error::other)?;
    Ok(signpost)
}

fn no_browser(cause: &io::Error) {
    console::note(&format!("no browser opened ({cause}), so open the address yourself"));
}
