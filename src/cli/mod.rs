//! The command line: one file a command.

mod bench;
mod bot;
mod catalogue;
mod check;
mod compare;
mod console;
mod explain;
mod live;
mod new;
mod options;
mod perft;
mod play;
mod replay;
mod report;
mod roster;
mod tournament;
mod tune;
mod tuned_script;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

const EXAMPLES: &str = "\
A STRATEGY is a path to a .rhai script, or a bundled name (see `plotwright list`).

Examples:
  plotwright watch brawler tactician          see two strategies fight
  plotwright new mine.rhai --from brawler     start your own
  plotwright watch mine.rhai brawler          edit it while it plays
  plotwright compare mine.rhai brawler        find out whether it is better";

#[derive(Parser)]
#[command(name = "plotwright", version, about, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    Watch(watch::Watch),
    Tournament(tournament::Tournament),
    Compare(compare::Compare),
    Report(report::Report),
    Replay(replay::Replay),
    Tune(tune::Tune),
    New(new::New),
    Check(check::Check),
    Explain(explain::Explain),
    List(catalogue::List),
    Primitives(catalogue::Primitives),
    Rules(catalogue::ShowRules),
    Bot(bot::Bot),
    Perft(perft::Perft),
    Bench(bench::Bench),
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  plotwright completions bash > ~/.local/share/bash-completion/completions/plotwright"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// A mistake in the use of a command that the parser cannot see. It exits with status 2, as the parser's do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(&'static str);

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    crate::script::silence_caught_panics();
    match crate::threads::with_large_stack(|| Ok(run(command))).unwrap_or_else(|error| Err(error.into())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::notice(format_args!("error: {error:#}"));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Play(command) => command.run(),
        Command::Watch(command) => command.run(),
        Command::Tournament(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Tune(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::List(command) => command.run(),
        Command::Primitives(command) => command.run(),
        Command::Rules(command) => command.run(),
        Command::Bot(command) => command.run(),
        Command::Perft(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "plotwright", &mut script);
            console::print(String::from_utf8_lossy(&script))
        }
    }
}
