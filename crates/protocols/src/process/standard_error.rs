//! Passes a bot's standard error to the log, and keeps its last lines for the reason of a forfeit.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::ChildStderr;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plotwright_arena::Printer;
use plotwright_core::{Result, limits, threads};

use super::locked;

const LINES_KEPT: usize = 3;
const CHARS_KEPT_OF_A_LINE: usize = 200;
/// The pipe normally closes as the bot dies, but a process that has left the bot's group may hold it open.
const TIME_TO_DRAIN: Duration = Duration::from_secs(1);

pub struct StandardError {
    last_lines: Arc<Mutex<VecDeque<String>>>,
    print: Printer,
    /// The lines that the bot writes as it ends, once `hold_back` has been called.
    held: Arc<Mutex<Option<Vec<String>>>>,
    /// Disconnects once the pipe has been read to its end.
    end: Receiver<()>,
}

impl StandardError {
    pub fn follow(pipe: ChildStderr, folder: &Path, print: Printer) -> Result<Self> {
        let held = Arc::new(Mutex::new(None::<Vec<String>>));
        let (holding, printing) = (held.clone(), print.clone());
        // The bot's folder differs between copies and machines, so paths are given from there.
        let prefix = folder.join("").display().to_string();
        let (while_open, end) = mpsc::channel();
        let last_lines = Arc::new(Mutex::new(VecDeque::new()));
        let kept = last_lines.clone();
        threads::spawn_plain(move || {
            let _while_open = while_open;
            let mut pipe = BufReader::new(pipe);
            let mut bytes = Vec::new();
            // A longer line is passed on in pieces.
            while let Ok(1..) = (&mut pipe).take(limits::MESSAGE_CHARS as u64).read_until(b'\n', &mut bytes) {
                let line = String::from_utf8_lossy(&bytes).replace(&prefix, "");
                match &mut *locked(&holding) {
                    Some(held) if held.len() < limits::PRINTS_PER_ENTRANT => held.push(line.trim_end().to_owned()),
                    Some(_) => {}
                    None => printing(line.trim_end()),
                }
                keep(&mut locked(&kept), line.trim());
                bytes.clear();
            }
        })?;
        Ok(Self { last_lines, print, held, end })
    }

    /// Keeps further lines from the log until `release`. Call it before the bot's input is closed.
    pub fn hold_back(&self) {
        locked(&self.held).get_or_insert_default();
    }

    /// Passes on the lines that were held back. A bot that reads with Python's `input` ends in a traceback when its
    /// input closes. That is no fault of the bot's, so it is left out.
    pub fn release(&self) {
        let mut lines = locked(&self.held).take().unwrap_or_default();
        if lines.last().is_some_and(|line| line.starts_with("EOFError")) {
            lines.truncate(lines.iter().rposition(|line| line.starts_with("Traceback")).unwrap_or(0));
        }
        lines.iter().for_each(|line| (self.print)(line));
    }

    /// Forgets the lines so far, which belong to another game.
    pub fn forget(&self) {
        locked(&self.last_lines).clear();
    }

    /// Waits for the rest of what a bot that has ended wrote.
    pub fn drain(&self) {
        let _ = self.end.recv_timeout(TIME_TO_DRAIN);
    }

    /// The last few lines, as one.
    pub fn tail(&self) -> String {
        locked(&self.last_lines).make_contiguous().join(" | ")
    }
}

fn keep(lines: &mut VecDeque<String>, line: &str) {
    // A line with no word in it, such as the carets under a line of code, would only crowd out the cause.
    if !line.contains(char::is_alphanumeric) {
        return;
    }
    if lines.len() == LINES_KEPT {
        lines.pop_front();
    }
    lines.push_back(line.chars().take(CHARS_KEPT_OF_A_LINE).collect());
}
