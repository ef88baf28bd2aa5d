//! Results go to standard output; progress, notices and prints go to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::script::Log;

/// Whatever bars are showing, so that a notice can go above them.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A reader that has gone, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = io::stdout().lock();
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print(format!("{value}\n"))
}

pub fn notice(text: impl Display) {
    let line = format!("{text}\n");
    let _ = BARS.suspend(|| io::stderr().write_all(line.as_bytes()));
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

/// Set by the first Ctrl-C or termination signal, so that work stops in good order. The second ends the process.
pub fn interrupt() -> Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    let shared = flag.clone();
    let on_signal = move || {
        if shared.swap(true, Ordering::Relaxed) {
            crate::tbp::kill_all();
            std::process::exit(130);
        }
    };
    ctrlc::set_handler(on_signal).context("cannot listen for Ctrl-C")?;
    Ok(flag)
}
