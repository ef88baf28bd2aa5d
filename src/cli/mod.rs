//! The command line. It parses options into the library's workflows, and prints what they return.

mod commands;
mod console;
mod game_options;
mod ladder_display;
mod live_games;
mod options;
mod stored_field;
mod workbench_jobs;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use plotwright_core::{Error, ErrorKind, Registry, cancel, threads};

use self::commands::{
    bench, bot, check, compare, explain, exploit, list, lsp, new, perft, play, primitives, replay, report, review,
    rules, serve, test, tournament, train, tune, watch,
};
use self::game_options::GameOptions;

const EXAMPLES: &str = "\
A STRATEGY is a .rhai script, a .py file with an Agent, or a bundled name (see `plotwright list`).

Examples:
  plotwright watch brawler tactician          see two strategies fight
  plotwright new mine.rhai --from brawler     start your own
  plotwright watch mine.rhai brawler          edit it while it plays
  plotwright serve mine.rhai brawler          the same in a browser, with sliders
  plotwright compare mine.rhai brawler        find out whether it is better
  plotwright tournament mine.rhai brawler --out cup
  plotwright review cup                       see where it went wrong";

/// Connects to the cluster at an address. The second argument is `--threads`.
type Connect = fn(&str, Option<usize>) -> crate::Result<Arc<dyn crate::Executor>>;

/// What `--cluster` calls. Only the Python package sets it, since a cluster is Dask's.
#[doc(hidden)]
pub static CONNECT_TO_CLUSTER: OnceLock<Connect> = OnceLock::new();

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
    Replay(replay::Replay),
    Review(review::Review),
    Test(test::Test),
    Tune(tune::Tune),
    Train(train::Train),
    New(new::New),
    Check(check::Check),
    Explain(explain::Explain),
    Exploit(exploit::Exploit),
    List(list::List),
    Primitives(primitives::Primitives),
    Rules(rules::ShowRules),
    Bot(bot::Bot),
    Lsp(lsp::Lsp),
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

/// Runs the command that the process was started with, as the `plotwright` program does, with the games and
/// strategies of `registry`.
///
/// Make a [`MeteredAllocator`](crate::MeteredAllocator) the program's allocator, so that scripts keep to their limit
/// on memory.
pub fn run_command_line(registry: &crate::Registry) -> ExitCode {
    run_arguments(registry, std::env::args_os().collect()).into()
}

/// Like [`run_command_line`], but with these arguments, of which the first is the program's name. Returns the exit
/// status.
#[doc(hidden)]
pub fn run_arguments(crate::Registry(registry): &crate::Registry, arguments: Vec<OsString>) -> u8 {
    let matches = parser(registry).get_matches_from(arguments);
    plotwright_language::silence_caught_panics();
    let outcome = cancel::under(&console::INTERRUPT, || threads::with_large_stack(|| Ok(run(&matches, registry))));
    plotwright_protocols::kill_all();
    let Err(error) = outcome.unwrap_or_else(|error| Err(error.into())) else { return 0 };
    console::clear_progress();
    if !error.is::<console::AlreadyTold>() {
        console::notice(format_args!("error: {error:#}"));
    }
    let is_usage = error.downcast_ref().is_some_and(|error: &Error| error.kind() == ErrorKind::Usage);
    if is_usage { 2 } else { 1 }
}

fn parser(registry: &Registry) -> clap::Command {
    Cli::command().mut_subcommands(|command| GameOptions::of_command(command.get_name()).add_to(command, registry))
}

fn run(matches: &ArgMatches, registry: &Registry) -> Result<()> {
    let (name, arguments) = matches.subcommand().unwrap_or(("", matches));
    let own = GameOptions::of_command(name).given(arguments, registry);
    match Cli::from_arg_matches(matches)?.command {
        Command::Play(command) => command.run(registry, own),
        Command::Watch(command) => command.run(registry, own),
        Command::Serve(command) => command.run(registry, own),
        Command::Tournament(command) => command.run(registry),
        Command::Compare(command) => command.run(registry),
        Command::Report(command) => command.run(registry),
        Command::Replay(command) => command.run(registry, own),
        Command::Review(command) => command.run(registry),
        Command::Test(command) => command.run(registry),
        Command::Tune(command) => command.run(registry),
        Command::Train(command) => command.run(registry),
        Command::New(command) => command.run(registry),
        Command::Check(command) => command.run(registry),
        Command::Explain(command) => command.run(registry, own),
        Command::Exploit(command) => command.run(registry),
        Command::List(command) => command.run(registry),
        Command::Primitives(command) => command.run(registry),
        Command::Rules(command) => command.run(registry),
        Command::Bot(command) => command.run(registry),
        Command::Lsp(command) => command.run(registry),
        Command::Perft(command) => command.run(registry, own),
        Command::Bench(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut parser(registry), "plotwright", &mut script);
            console::print(String::from_utf8_lossy(&script))
        }
    }
}
