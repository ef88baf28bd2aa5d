//! An outside bot's process, for every protocol: starting it, waiting for its lines, blaming it, and ending it.

pub mod command;
pub mod pipes;
mod standard_error;
pub mod wait_timer;

use std::io::{self, BufRead, Read};
use std::process::{Child, ChildStdin, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use plotwright_arena::Printer;
use plotwright_core::{Error, ErrorKind, Result, cancel, limits};
use tempfile::TempDir;

use self::command::Command;
use self::pipes::{Arrival, Input, Output};
use self::standard_error::StandardError;
use self::wait_timer::{SLICE, WaitTimer};

pub const PATIENCE: Duration = Duration::from_secs(limits::BOT_PATIENCE_SECONDS);
const TIME_TO_QUIT: Duration = Duration::from_millis(100);
const TOO_LONG: &str = "a message is longer than the limit of 1 MiB";

/// A bot's process, until it has been killed.
type SharedChild = Mutex<Option<Child>>;

static RUNNING: Mutex<Vec<Weak<SharedChild>>> = Mutex::new(Vec::new());

pub struct Process {
    child: Arc<SharedChild>,
    id: u32,
    output: Output,
    /// Output that has been read, but not yet taken as lines.
    unread: Vec<u8>,
    pub standard_error: StandardError,
    _copy: Option<TempDir>,
}

/// Why a bot gave no line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Silence {
    Exited,
    /// It was silent for this long.
    Hung(Duration),
    /// Its line has no end.
    Flooded,
    Cancelled,
}

/// The time that a bot has left for one answer.
pub struct Deadline {
    timer: WaitTimer,
    allowed: Duration,
}

impl Deadline {
    /// Call this at least once for each `SLICE` of waiting.
    fn check(&mut self) -> Result<(), Silence> {
        if cancel::is_cancelled() {
            return Err(Silence::Cancelled);
        }
        if self.timer.spent() >= self.allowed { Err(Silence::Hung(self.allowed)) } else { Ok(()) }
    }

    /// Writes all of `bytes` to a bot.
    pub fn send(&mut self, input: &mut Input, mut bytes: &[u8]) -> Result<(), Silence> {
        while !bytes.is_empty() {
            self.check()?;
            bytes = &bytes[input.write(bytes, SLICE).map_err(|_| Silence::Exited)?..];
        }
        Ok(())
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every outside bot, for a run that exits without running every destructor.
pub fn kill_all() {
    for child in locked(&RUNNING).iter().filter_map(Weak::upgrade) {
        kill(&child);
    }
}

/// Kills the bot and, on Unix, every process that it started. Returns how it ended, unless it was killed before.
fn kill(child: &SharedChild) -> Option<ExitStatus> {
    let mut child = locked(child).take()?;
    #[cfg(unix)]
    let _ =
        rustix::process::kill_process_group(rustix::process::Pid::from_child(&child), rustix::process::Signal::KILL);
    let _ = child.kill();
    child.wait().ok()
}

impl Process {
    /// Starts a bot. Its standard error goes to `print`, and its standard input is for the caller to write to.
    pub fn start(bot: &Command, print: &Printer) -> Result<(Self, ChildStdin)> {
        let Command { program, arguments, .. } = bot;
        let (folder, copy) = bot.working_folder()?;
        let mut command = std::process::Command::new(program);
        command.args(arguments).current_dir(&folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(Error::io("start", program))?;
        let (id, pipes) = (child.id(), (child.stdin.take(), child.stdout.take(), child.stderr.take()));
        let child = Arc::new(Mutex::new(Some(child)));
        locked(&RUNNING).retain(|child| child.strong_count() > 0);
        locked(&RUNNING).push(Arc::downgrade(&child));
        let connect = || {
            let (Some(input), Some(output), Some(errors)) = pipes else {
                return Err(Error::new(ErrorKind::Io, "the bot has no pipes"));
            };
            let output = Output::new(output).map_err(Error::io("start", program))?;
            let standard_error = StandardError::follow(errors, &folder, print.clone())?;
            Ok((Self { child: child.clone(), id, output, unread: Vec::new(), standard_error, _copy: copy }, input))
        };
        connect().inspect_err(|_| {
            kill(&child);
        })
    }

    /// Starts the bot and ends it again, so that a bad command is reported as the user's error and not as a forfeit.
    pub fn check_that_it_starts(command: &Command) -> Result<()> {
        let (process, _input) = Self::start(command, &(Arc::new(|_: &str| {}) as Printer))?;
        kill(&process.child);
        Ok(())
    }

    pub fn wait_timer(&self) -> WaitTimer {
        WaitTimer::new(self.id)
    }

    pub fn deadline(&self, allowed: Duration) -> Deadline {
        Deadline { timer: self.wait_timer(), allowed }
    }

    /// Waits for the next line that is not blank.
    pub fn read_line(&mut self, deadline: &mut Deadline) -> Result<String, Silence> {
        loop {
            deadline.check()?;
            if let Some(line) = self.poll_line(SLICE)? {
                return Ok(line);
            }
        }
    }

    /// Takes the next line that is not blank, if it is there after one wait of up to `timeout`.
    pub fn poll_line(&mut self, timeout: Duration) -> Result<Option<String>, Silence> {
        if let Some(line) = self.take_line() {
            return Ok(Some(line));
        }
        match self.output.read(&mut self.unread, timeout) {
            Arrival::Nothing => return Ok(None),
            Arrival::Bytes => {}
            Arrival::End if self.unread.is_empty() => return Err(Silence::Exited),
            Arrival::End => self.unread.push(b'\n'),
        }
        match self.take_line() {
            None if self.unread.len() > limits::BOT_MESSAGE_BYTES => Err(Silence::Flooded),
            line => Ok(line),
        }
    }

    fn take_line(&mut self) -> Option<String> {
        let start = self.unread.iter().position(|byte| !byte.is_ascii_whitespace()).unwrap_or(self.unread.len());
        self.unread.drain(..start);
        let end = self.unread.iter().position(|&byte| byte == b'\n')?;
        Some(decoded(self.unread.drain(..=end).as_slice()))
    }

    /// Kills the bot, and returns the error with which it forfeits for not giving `wanted`.
    pub fn blame_for(&self, silence: Silence, wanted: &str) -> Error {
        let status = kill(&self.child).map_or(String::new(), |status| format!(" ({status})"));
        self.blame(match silence {
            Silence::Cancelled => return cancel::error(),
            Silence::Exited => Error::script(format!("the bot crashed or exited before {wanted}{status}")),
            Silence::Flooded => Error::script(format!("the bot flooded its output: {TOO_LONG}")),
            Silence::Hung(time) => {
                Error::script(format!("the bot hung: it did not give {wanted} within {} seconds", time.as_secs_f32()))
                    .help("look for an endless loop; also end each answer with a new line, and flush the output")
            }
        })
    }

    /// Kills the bot, and adds the end of its standard error to the error with which it forfeits.
    pub fn blame(&self, error: Error) -> Error {
        if error.is_fatal() {
            return error;
        }
        kill(&self.child);
        self.standard_error.drain();
        let tail = self.standard_error.tail();
        let ending = if tail.is_empty() { tail } else { format!("; its standard error ends: {tail}") };
        error.before(&ending).in_script().in_play()
    }
}

/// Close the bot's input, or tell it to quit, before this is dropped. It then has a moment to end by itself.
impl Drop for Process {
    fn drop(&mut self) {
        self.standard_error.hold_back();
        let deadline = Instant::now() + TIME_TO_QUIT;
        while locked(&self.child).is_some()
            && let Some(left) = deadline.checked_duration_since(Instant::now())
            && !matches!(self.output.read(&mut self.unread, left), Arrival::End)
        {
            self.unread.clear();
        }
        kill(&self.child);
        self.standard_error.drain();
        self.standard_error.release();
    }
}

fn decoded(line: &[u8]) -> String {
    encoding_rs::UTF_8.decode(line).0.trim().to_owned()
}

/// For the bot's end of a protocol: reads the next line that is not blank, or `None` at the end of the input. A line
/// that is too long is skipped, and gives an error.
pub fn read_message(input: &mut impl BufRead) -> io::Result<Option<Result<String, String>>> {
    loop {
        let mut line = Vec::new();
        if input.take(limits::BOT_MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.len() > limits::BOT_MESSAGE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            return Ok(Some(Err(TOO_LONG.to_owned())));
        }
        if !line.trim_ascii().is_empty() {
            return Ok(Some(Ok(decoded(&line))));
        }
    }
}
