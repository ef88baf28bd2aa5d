//! An outside bot's process. Two threads do its reading and writing, so that it can never block a game.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::time::{Duration, Instant};

use plotwright_core::{Error, Result, cancel, limits, threads};

use super::message;
use super::message::{FromBot, Start, ToBot};
use super::wait_timer::{SLICE, WaitTimer};

/// A bot uses CPU and memory until it is stopped, so it is sent `stop` if its game makes no progress for this long.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
const TIME_TO_QUIT: Duration = Duration::from_millis(100);

static RUNNING: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());

pub enum Request {
    Send(ToBot),
    /// Sets the bot thinking. It is sent `catch_up` if that is given and it is still running, and otherwise `start`.
    Think {
        start: Start,
        catch_up: Option<Vec<ToBot>>,
        /// Under timed rules, the longest time that can normally pass before the game's next message.
        max_silence: Duration,
    },
}

pub struct Process {
    child: Arc<Mutex<Child>>,
    requests: Sender<Request>,
    answers: Receiver<Result<FromBot, String>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every outside bot, for a run that must exit at once without running destructors.
pub fn kill_all() {
    for child in locked(&RUNNING).iter().filter_map(Weak::upgrade) {
        kill(&mut locked(&child));
    }
}

/// Kills the bot and, on Unix, every process that it started.
fn kill(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
    let _ = child.wait();
}

impl Process {
    pub fn start(program: &Path, arguments: &[String], folder: &Path) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(Error::io("start", program))?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let child = Arc::new(Mutex::new(child));
        locked(&RUNNING).retain(|child| child.strong_count() > 0);
        locked(&RUNNING).push(Arc::downgrade(&child));
        let (requests, inbox) = mpsc::channel();
        let (outbox, answers) = mpsc::sync_channel(4);
        let process = Self { child, requests, answers };
        if let Some((input, output)) = pipes {
            threads::spawn_plain(move || drop(write(input, &inbox)))?;
            threads::spawn_plain(move || read(output, &outbox))?;
        }
        Ok(process)
    }

    /// Passes a request to the writer thread. If the bot has exited, the next `expect` reports that.
    pub fn request(&self, request: Request) {
        let _ = self.requests.send(request);
    }

    /// Waits for the first message that `read` accepts. Others are ignored, as the protocol requires.
    pub fn expect<T>(&self, what: &str, read: impl Fn(FromBot) -> Option<T>) -> Result<T> {
        let mut wait_timer = self.wait_timer();
        while wait_timer.spent().as_secs() < limits::BOT_PATIENCE_SECONDS {
            cancel::check()?;
            let problem = match self.answers.recv_timeout(SLICE) {
                Ok(Ok(FromBot::Error { reason })) => format!("the bot reported an error: {reason}"),
                Ok(Ok(message)) => match read(message) {
                    Some(answer) => return Ok(answer),
                    None => continue,
                },
                Ok(Err(cause)) => format!("instead of `{what}`, the bot gave {cause}"),
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => format!("the bot crashed or exited before `{what}`"),
            };
            return Err(Error::script(problem));
        }
        Err(Error::script(format!("the bot hung: no `{what}` within {} seconds", limits::BOT_PATIENCE_SECONDS)))
    }

    pub fn wait_timer(&self) -> WaitTimer {
        WaitTimer::new(locked(&self.child).id())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.request(Request::Send(ToBot::Quit));
        let deadline = Instant::now() + TIME_TO_QUIT;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            if self.answers.recv_timeout(left).is_err() {
                break;
            }
        }
        kill(&mut locked(&self.child));
    }
}

fn read(output: ChildStdout, answers: &SyncSender<Result<FromBot, String>>) {
    let parse =
        |line: String| serde_json::from_str(&line).map_err(|cause| format!("a line that is not a message ({cause})"));
    let mut output = BufReader::new(output);
    while let Ok(Some(line)) = message::read_line(&mut output) {
        if answers.send(line.and_then(parse)).is_err() {
            break;
        }
    }
}

fn write(mut input: impl Write, requests: &Receiver<Request>) -> std::io::Result<()> {
    let mut send = |message: &ToBot| input.write_all((serde_json::to_string(message)? + "\n").as_bytes());
    let mut is_thinking = false;
    // The position that the bot was last told to think about.
    let mut position: Option<Start> = None;
    // How long to wait for a request before stopping the bot, or `None` while the game is waiting for the bot.
    let mut longest_silence: Option<Duration> = None;
    loop {
        match requests.recv_timeout(longest_silence.unwrap_or(LONGEST_WAIT)) {
            Ok(Request::Send(message)) => {
                // A bot that was stopped by the timeout has no position, so restart it before asking for a move.
                if let (ToBot::Suggest, false, Some(start)) = (&message, is_thinking, &position) {
                    send(&ToBot::Start(start.clone()))?;
                    is_thinking = true;
                }
                longest_silence = matches!(message, ToBot::Play { .. }).then_some(LONGEST_WAIT);
                send(&message)?;
            }
            Ok(Request::Think { start, catch_up, max_silence }) => {
                position = Some(start.clone());
                let messages = match catch_up {
                    Some(pieces) if is_thinking => pieces,
                    None if is_thinking => vec![ToBot::Stop, ToBot::Start(start)],
                    _ => vec![ToBot::Start(start)],
                };
                messages.iter().try_for_each(&mut send)?;
                is_thinking = true;
                longest_silence = (!max_silence.is_zero()).then_some(max_silence + LONGEST_WAIT);
            }
            Err(RecvTimeoutError::Timeout) if is_thinking && longest_silence.is_some() => {
                send(&ToBot::Stop)?;
                is_thinking = false;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use plotwright_games::tetris::rules::Well;
    use plotwright_testing::load_rules;

    use super::*;
    use crate::tbp::versus_rules;

    #[test]
    fn a_bot_that_was_stopped_for_a_silence_is_started_again_before_it_is_asked() {
        let well = Well::new(versus_rules(&load_rules("tetrio").unwrap()).unwrap());
        let (reader, writer) = std::io::pipe().unwrap();
        let (requests, inbox) = mpsc::channel();
        std::thread::spawn(move || write(writer, &inbox));
        let mut heard = std::io::BufRead::lines(BufReader::new(reader))
            .map(|line| serde_json::from_str::<serde_json::Value>(&line.unwrap()).unwrap()["type"].clone());
        requests
            .send(Request::Think { start: Start::of(&well), catch_up: None, max_silence: Duration::from_millis(1) })
            .unwrap();
        assert_eq!(heard.by_ref().take(2).collect::<Vec<_>>(), ["start", "stop"]);
        requests.send(Request::Send(ToBot::Suggest)).unwrap();
        drop(requests);
        assert_eq!(heard.collect::<Vec<_>>(), ["start", "suggest"]);
    }
}
