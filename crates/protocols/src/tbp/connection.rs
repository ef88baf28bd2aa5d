//! The frontend's connection to a bot. A thread does the writing, so that it can stop a bot that is left thinking.

use std::io::Write;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use plotwright_arena::Printer;
use plotwright_core::{Error, Result, threads};

use super::message::{FromBot, Start, ToBot};
use crate::process::command::Command;
use crate::process::{PATIENCE, Process};

/// A bot uses CPU and memory until it is stopped, so it is sent `stop` if its game makes no progress for this long.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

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

pub struct Connection {
    requests: Sender<Request>,
    pub process: Process,
}

impl Connection {
    pub fn open(command: &Command, print: &Printer) -> Result<Self> {
        let (process, input) = Process::start(command, print)?;
        let (requests, inbox) = mpsc::channel();
        threads::spawn_plain(move || drop(write(input, &inbox)))?;
        Ok(Self { requests, process })
    }

    /// Passes a request to the writer thread. If the bot has exited, the next `expect` reports that.
    pub fn request(&self, request: Request) {
        let _ = self.requests.send(request);
    }

    /// Waits for the first message that `read` accepts. Others are ignored, as the protocol requires.
    pub fn expect<T>(&mut self, what: &str, read: impl Fn(FromBot) -> Option<T>) -> Result<T> {
        let process = &mut self.process;
        let mut deadline = process.deadline(PATIENCE);
        let problem = loop {
            let line = process.read_line(&mut deadline).map_err(|it| process.blame_for(it, &format!("`{what}`")))?;
            match serde_json::from_str(&line) {
                Ok(FromBot::Error { reason }) => break format!("the bot reported an error: {reason}"),
                Ok(message) => match read(message) {
                    Some(answer) => return Ok(answer),
                    None => continue,
                },
                Err(cause) => {
                    break format!("instead of `{what}`, the bot gave a line that is not a message ({cause})");
                }
            }
        };
        Err(process.blame(Error::script(problem)))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.request(Request::Send(ToBot::Quit));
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
        let mut heard = std::io::BufRead::lines(std::io::BufReader::new(reader))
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
