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
use super::patience::{Patience, SLICE};

/// A bot thinks, and may grow, without limit until it is stopped, so it is stopped if its game stands still.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
const TIME_TO_QUIT: Duration = Duration::from_millis(100);

static RUNNING: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());

pub enum Order {
    Send(ToBot),
    /// Think about this position: by `catch_up` if the bot is still following the game, and otherwise afresh.
    Think {
        start: Start,
        catch_up: Option<Vec<ToBot>>,
        /// Under timed rules, for how long the game may rightly be silent.
        patience: Duration,
    },
}

pub struct Process {
    child: Arc<Mutex<Child>>,
    orders: Sender<Order>,
    answers: Receiver<Result<FromBot, String>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a run that must end at once, without unwinding.
pub fn kill_all() {
    for child in locked(&RUNNING).iter().filter_map(Weak::upgrade) {
        kill(&mut locked(&child));
    }
}

/// Kills whatever the bot started, too.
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
        let (orders, inbox) = mpsc::channel();
        let (outbox, answers) = mpsc::sync_channel(4);
        let process = Self { child, orders, answers };
        if let Some((input, output)) = pipes {
            threads::spawn_plain(move || drop(write(input, &inbox)))?;
            threads::spawn_plain(move || read(output, &outbox))?;
        }
        Ok(process)
    }

    /// If the bot has gone, the next `expect` says so.
    pub fn order(&self, order: Order) {
        let _ = self.orders.send(order);
    }

    /// The first message that `read` accepts. Others are ignored, as the protocol asks.
    pub fn expect<T>(&self, what: &str, read: impl Fn(FromBot) -> Option<T>) -> Result<T> {
        let mut patience = self.patience();
        while patience.spent().as_secs() < limits::TBP_PATIENCE_SECONDS {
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
        Err(Error::script(format!("the bot hung: no `{what}` within {} seconds", limits::TBP_PATIENCE_SECONDS)))
    }

    pub fn patience(&self) -> Patience {
        Patience::new(locked(&self.child).id())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.order(Order::Send(ToBot::Quit));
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

fn write(mut input: impl Write, orders: &Receiver<Order>) -> std::io::Result<()> {
    let mut send = |message: &ToBot| input.write_all((serde_json::to_string(message)? + "\n").as_bytes());
    let mut is_thinking = false;
    // What it was last set thinking about.
    let mut position: Option<Start> = None;
    // `None` while the game waits for the bot.
    let mut longest_silence: Option<Duration> = None;
    loop {
        match orders.recv_timeout(longest_silence.unwrap_or(LONGEST_WAIT)) {
            Ok(Order::Send(message)) => {
                // A bot that was stopped for a silence has no position to suggest a move in.
                if let (ToBot::Suggest, false, Some(start)) = (&message, is_thinking, &position) {
                    send(&ToBot::Start(start.clone()))?;
                    is_thinking = true;
                }
                longest_silence = matches!(message, ToBot::Play { .. }).then_some(LONGEST_WAIT);
                send(&message)?;
            }
            Ok(Order::Think { start, catch_up, patience }) => {
                position = Some(start.clone());
                let messages = match catch_up {
                    Some(pieces) if is_thinking => pieces,
                    None if is_thinking => vec![ToBot::Stop, ToBot::Start(start)],
                    _ => vec![ToBot::Start(start)],
                };
                messages.iter().try_for_each(&mut send)?;
                is_thinking = true;
                longest_silence = (!patience.is_zero()).then_some(patience + LONGEST_WAIT);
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
    use plotwright_games::tetris::rules::well::Well;
    use plotwright_testing::load_rules;

    use super::*;
    use crate::tbp::rules::versus_rules;

    #[test]
    fn a_bot_that_was_stopped_for_a_silence_is_started_again_before_it_is_asked() {
        let well = Well::new(versus_rules(&load_rules("tetrio").unwrap()).unwrap());
        let (reader, writer) = std::io::pipe().unwrap();
        let (orders, inbox) = mpsc::channel();
        std::thread::spawn(move || write(writer, &inbox));
        let mut heard = std::io::BufRead::lines(BufReader::new(reader))
            .map(|line| serde_json::from_str::<serde_json::Value>(&line.unwrap()).unwrap()["type"].clone());
        orders
            .send(Order::Think { start: Start::of(&well), catch_up: None, patience: Duration::from_millis(1) })
            .unwrap();
        assert_eq!(heard.by_ref().take(2).collect::<Vec<_>>(), ["start", "stop"]);
        orders.send(Order::Send(ToBot::Suggest)).unwrap();
        drop(orders);
        assert_eq!(heard.collect::<Vec<_>>(), ["start", "suggest"]);
    }
}
