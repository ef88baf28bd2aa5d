//! Results go to standard output; progress, notices and prints go to standard error.

use std::fmt::Display;
use std::io;
use std::io::Write;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use plotwright_core::text::terminal_safe;
use plotwright_core::threads;
use plotwright_script::Log;
use serde::Serialize;

use crate::{CancelToken, Progress, Stage};

const TIME_TO_STOP: Duration = Duration::from_millis(1500);
const TIME_FOR_LAST_WORDS: Duration = Duration::from_millis(50);

/// All the progress bars on screen. Notices go through it, so that they print above the bars.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// The bar of the workflow that is running, and the stage that it shows.
static PROGRESS: Mutex<Option<(Stage, ProgressBar)>> = Mutex::new(None);

/// Every command runs under this token, and Ctrl-C cancels it.
pub static INTERRUPT: LazyLock<CancelToken> = LazyLock::new(CancelToken::new);

static NEEDS_TIME_TO_STOP: Mutex<()> = Mutex::new(());

/// The error of a command that has failed, and has already said why.
#[derive(Debug)]
pub struct AlreadyTold;

impl Display for AlreadyTold {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the command failed")
    }
}

pub fn print(text: impl Display) -> Result<()> {
    write_out(|out| out.write_all(terminal_safe(&text.to_string()).as_bytes()))
}

/// Streams the JSON, which may be large. It needs no `terminal_safe`, since JSON escapes control characters itself.
pub fn print_json(json: &impl Serialize) -> Result<()> {
    write_out(|out| serde_json::to_writer(&mut *out, json).map_err(io::Error::from).and_then(|()| writeln!(out)))
}

/// A closed pipe, as after `plotwright ... | head`, is not an error.
fn write_out(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    clear_progress();
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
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

/// A progress bar. It is shown only on a terminal, and is cleared when it is dropped.
pub fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    BARS.add(ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear))
}

pub fn show_progress(progress: &Progress) {
    let mut shown = PROGRESS.lock().unwrap_or_else(PoisonError::into_inner);
    shown.take_if(|(stage, _)| *stage != progress.stage);
    let template = match progress.stage {
        Stage::Playing => "{bar:30} {human_pos}/{human_len} games  {elapsed}  {wide_msg}",
        Stage::Checking => "{bar:30} {human_pos}/{human_len} cases  {elapsed}",
        Stage::Tuning => "{bar:30} {msg}  {elapsed}",
        Stage::Training => "{bar:30} {percent}%  {elapsed}",
        Stage::Testing => "measuring on unseen seeds: {human_pos} games  {elapsed}",
    };
    let (_, bar) = shown.get_or_insert_with(|| (progress.stage, bar(progress.total.unwrap_or(0), template)));
    bar.set_position(progress.done);
    bar.set_message(progress.detail.clone());
}

pub fn clear_progress() {
    PROGRESS.lock().unwrap_or_else(PoisonError::into_inner).take();
}

/// Makes Ctrl-C, or a termination signal, cancel `INTERRUPT`, so that the work stops cleanly. A second signal ends the
/// process at once.
pub fn listen_for_interrupt() -> Result<()> {
    let on_signal = || {
        let is_second = INTERRUPT.is_cancelled();
        INTERRUPT.cancel();
        if is_second || threads::spawn_plain(exit_if_still_running).is_err() {
            exit_now();
        }
    };
    ctrlc::set_handler(on_signal).context("cannot listen for Ctrl-C")
}

/// Turns off the timeout after Ctrl-C for as long as the guard lives, so that a large model can be saved.
pub fn allow_time_to_stop() -> MutexGuard<'static, ()> {
    NEEDS_TIME_TO_STOP.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process if it is still running 1.5 seconds after Ctrl-C. Finished games are on disk by then, so this cuts
/// short only a long report, or a call that cannot be cancelled.
fn exit_if_still_running() {
    std::thread::sleep(TIME_TO_STOP);
    if NEEDS_TIME_TO_STOP.try_lock().is_err() {
        return;
    }
    // Another thread prints the notice, in case standard error is a full pipe.
    let _ = threads::spawn_plain(|| notice("interrupted; `plotwright report DIR` shows the games that were stored"));
    std::thread::sleep(TIME_FOR_LAST_WORDS);
    exit_now();
}

fn exit_now() -> ! {
    plotwright_protocols::kill_all();
    std::process::exit(130)
}
