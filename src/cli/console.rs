//! Results go to standard output; progress, notices and prints go to standard error.

use std::fmt::Display;
use std::io;
use std::io::Write;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use plotwright_core::text::terminal_safe;
use plotwright_core::{interrupt, threads};
use plotwright_script::Log;

const TIME_TO_STOP: Duration = Duration::from_millis(1500);
const TIME_FOR_LAST_WORDS: Duration = Duration::from_millis(50);

/// Whatever bars are showing, so that a notice can go above them.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

static NEEDS_TIME_TO_STOP: Mutex<()> = Mutex::new(());

/// A mistake in the use of a command that the parser cannot see. It exits with status 2, as the parser's do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub &'static str);

pub fn print(text: impl Display) -> Result<()> {
    write_out(terminal_safe(&text.to_string()))
}

/// JSON has escapes of its own. It is written as it is made, so it may be large.
pub fn print_json(json: &impl Display) -> Result<()> {
    write_out(format_args!("{json}\n"))
}

/// A reader that has gone, such as `head`, is no error.
fn write_out(text: impl Display) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn notice(text: impl Display) {
    let line = terminal_safe(&format!("{text}\n"));
    let _ = BARS.suspend(|| io::stderr().write_all(line.as_bytes()));
}

pub fn note(text: &str) {
    notice(format_args!("note: {text}"));
}

pub fn log() -> Log {
    Arc::new(notice)
}

/// Shown only on a terminal, and cleared when it is dropped.
pub fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    BARS.add(ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear))
}

pub fn games_bar(games: u64) -> ProgressBar {
    bar(games, "{bar:30} {human_pos}/{human_len} games  {elapsed}  {wide_msg}")
}

/// From now on Ctrl-C, or a termination signal, asks work to stop in good order. A second one ends the process.
pub fn listen_for_interrupt() -> Result<()> {
    let on_signal = || {
        if interrupt::request() || threads::spawn_plain(exit_if_still_running).is_err() {
            exit_now();
        }
    };
    ctrlc::set_handler(on_signal).context("cannot listen for Ctrl-C")
}

/// While the guard lives, only a second Ctrl-C cuts the work short.
pub fn allow_time_to_stop() -> MutexGuard<'static, ()> {
    NEEDS_TIME_TO_STOP.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Finished games are on disk by then. What is cut short is a long report, or a call that cannot be stopped.
fn exit_if_still_running() {
    std::thread::sleep(TIME_TO_STOP);
    if NEEDS_TIME_TO_STOP.try_lock().is_err() {
        return;
    }
    // Standard error may be blocked.
    let _ = threads::spawn_plain(|| notice("interrupted; `plotwright report DIR` shows the games that were stored"));
    std::thread::sleep(TIME_FOR_LAST_WORDS);
    exit_now();
}

fn exit_now() -> ! {
    plotwright_protocols::kill_all();
    std::process::exit(130)
}
