//! The command line: one file a command.

mod bench;
mod bot;
mod casting;
mod check;
mod check_game;
mod compare;
mod console;
mod cup;
mod explain;
mod game_options;
mod list;
mod live_games;
mod live_ladder;
mod lsp;
mod new;
mod new_game;
mod options;
mod perft;
mod play;
mod primitives;
mod replay;
mod report;
mod rules;
mod serve;
mod serve_chores;
mod start;
mod tournament;
mod train;
mod tune;
mod tuned_script;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use plotwright_core::{Registry, threads};

use self::console::Usage;
use self::explain::Explain;
use self::perft::Perft;
use self::replay::Replay;
use self::start::Start;

const EXAMPLES: &str = "\
A STRATEGY is a path to a .rhai script, or a bundled name (see `plotwright list`).

Examples:
  plotwright watch brawler tactician          see two strategies fight
  plotwright new mine.rhai --from brawler     start your own
  plotwright watch mine.rhai brawler          edit it while it plays
  plotwright serve mine.rhai brawler          the same in a browser, with sliders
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
    Serve(serve::Serve),
    Tournament(tournament::Tournament),
    Compare(compare::Compare),
    Report(report::Report),
    Replay(Replay),
    Tune(tune::Tune),
    Train(train::Train),
    New(new::New),
    Check(check::Check),
    Explain(Explain),
    List(list::List),
    Primitives(primitives::Primitives),
    Rules(rules::ShowRules),
    Bot(bot::Bot),
    Lsp(lsp::Lsp),
    Perft(Perft),
    Bench(bench::Bench),
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  plotwright completions bash > ~/.local/share/bash-completion/completions/plotwright"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with, as the `plotwright` program does, with the games and
/// strategies of `registry`.
///
/// Make a [`MeteredAllocator`](crate::MeteredAllocator) the program's allocator, so that scripts keep to their limit
/// on memory.
pub fn run_command_line(crate::Registry(registry): &crate::Registry) -> ExitCode {
    let matches = parser(registry).get_matches();
    plotwright_language::silence_caught_panics();
    let outcome = threads::with_large_stack(|| Ok(run(&matches, registry)));
    let Err(error) = outcome.unwrap_or_else(|error| Err(error.into())) else { return ExitCode::SUCCESS };
    console::notice(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

fn parser(registry: &Registry) -> clap::Command {
    Cli::command().mut_subcommands(|command| match command.get_name() {
        "play" | "watch" | "serve" => Start::GAME_OPTIONS.add_to(command, registry),
        "explain" => Explain::GAME_OPTIONS.add_to(command, registry),
        "perft" => Perft::GAME_OPTIONS.add_to(command, registry),
        "replay" => Replay::GAME_OPTIONS.add_to(command, registry),
        _ => command,
    })
}

fn run(matches: &ArgMatches, registry: &Registry) -> Result<()> {
    let arguments = matches.subcommand().map_or(matches, |(_, arguments)| arguments);
    match Cli::from_arg_matches(matches)?.command {
        Command::Play(command) => command.run(registry, Start::GAME_OPTIONS.given(arguments, registry)),
        Command::Watch(command) => command.run(registry, Start::GAME_OPTIONS.given(arguments, registry)),
        Command::Serve(command) => command.run(registry, Start::GAME_OPTIONS.given(arguments, registry)),
        Command::Tournament(command) => command.run(registry),
        Command::Compare(command) => command.run(registry),
        Command::Report(command) => command.run(registry),
        Command::Replay(command) => command.run(registry, Replay::GAME_OPTIONS.given(arguments, registry)),
        Command::Tune(command) => command.run(registry),
        Command::Train(command) => command.run(registry),
        Command::New(command) => command.run(registry),
        Command::Check(command) => command.run(registry),
        Command::Explain(command) => command.run(registry, Explain::GAME_OPTIONS.given(arguments, registry)),
        Command::List(command) => command.run(registry),
        Command::Primitives(command) => command.run(registry),
        Command::Rules(command) => command.run(registry),
        Command::Bot(command) => command.run(registry),
        Command::Lsp(command) => command.run(registry),
        Command::Perft(command) => command.run(registry, Perft::GAME_OPTIONS.given(arguments, registry)),
        Command::Bench(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut parser(registry), "plotwright", &mut script);
            console::print(String::from_utf8_lossy(&script))
        }
    }
}
