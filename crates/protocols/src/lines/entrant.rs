//! An outside bot as an entrant. Every answer is checked, and a process that has ended a game well plays the next.

use std::hash::Hasher;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plotwright_arena::{Launch, Printer, Program, Protocol, RUN_PREFIX, Site, with_needed_files};
use plotwright_core::{
    Cost, Decision, Error, GameInfo, Move, Player, Question, Result, Rules, Turn, Wanted, WrittenView, limits,
};
use twox_hash::XxHash3_64;

use super::message::{self, Answer, ONLY_ANSWERS, Start, ToBot, quoted};
use super::seeds::seed_for_bot;
use crate::process::command::{Command, is_code};
use crate::process::pipes::Input;
use crate::process::{PATIENCE, Process, Silence, locked};

const DEFAULT_MILLISECONDS: u64 = 100;

pub struct Lines;

impl Protocol for Lines {
    fn prefix(&self) -> &'static str {
        RUN_PREFIX
    }

    fn usual_rules(&self) -> Option<&'static str> {
        None
    }

    fn program(&self, text: &str, site: Site<'_>, rules: &Rules) -> Result<Arc<dyn Program>> {
        let typed = Command::parse(RUN_PREFIX, text, site)?;
        let files = typed.code_files();
        let main = files.iter().find(|file| is_code(file)).unwrap_or(&typed.program);
        let name = main.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let milliseconds = site.think_ms.unwrap_or(DEFAULT_MILLISECONDS).min(limits::THINK_MILLISECONDS);
        let fingerprint =
            format!("{RUN_PREFIX}{text} (think {milliseconds} ms, files {:016x})", hash_of_files(&typed)?);
        let command = typed.made_runnable()?;
        Process::check_that_it_starts(&command)?;
        let (start, game, idle) = (Start::of(rules)?, rules.info().clone(), Mutex::default());
        Ok(Arc::new(LinesProgram(Arc::new(Bot { name, fingerprint, milliseconds, start, game, idle, command }))))
    }
}

/// Hashes all of a submission. For any other bot it hashes the program, the source files that the command names, and
/// the files that those name, apart from logs.
fn hash_of_files(command: &Command) -> Result<u64> {
    let files = if command.launch.home.is_some() {
        command.launch.needed_files()?
    } else {
        let (sources, executables): (Vec<_>, Vec<_>) = command.code_files().into_iter().partition(|file| is_code(file));
        with_needed_files(&sources)
            .into_iter()
            .filter(|path| is_code(path) || !is_log(path))
            .chain(executables)
            .collect()
    };
    let mut hasher = XxHash3_64::new();
    for path in &files {
        hasher.write(&std::fs::read(path).map_err(Error::io("read", path))?);
    }
    Ok(hasher.finish())
}

/// Whether a file's name says that the bot writes it.
fn is_log(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.split(|c: char| !c.is_alphabetic()).any(|word| ["log", "debug", "out", "output", "trace"].contains(&word))
}

struct LinesProgram(Arc<Bot>);

struct Bot {
    name: String,
    fingerprint: String,
    milliseconds: u64,
    start: Start,
    game: Arc<GameInfo>,
    /// The processes that are waiting for their next game.
    idle: Mutex<Vec<Connection>>,
    command: Command,
}

impl Program for LinesProgram {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn fingerprint(&self) -> String {
        self.0.fingerprint.clone()
    }

    fn player(&self, seed: u64, seat: usize, print: &Printer) -> Box<dyn Player> {
        let (bot, print) = (self.0.clone(), print.clone());
        Box::new(BotPlayer { connection: None, bot, print, seed: seed_for_bot(seed, seat), asks: Vec::new() })
    }

    fn stop_idle_processes(&self) {
        let idle = std::mem::take(&mut *locked(&self.0.idle));
        idle.iter().for_each(|connection| connection.process.standard_error.hold_back());
        // Every input is closed first, so that the processes can all end at once.
        drop(Vec::from_iter(idle.into_iter().map(|connection| connection.process)));
    }

    fn launch(&self) -> Option<&Launch> {
        Some(&self.0.command.launch)
    }
}

/// The input comes first, so that it is closed before the process is waited for.
struct Connection {
    input: Input,
    process: Process,
}

impl Connection {
    fn open(command: &Command, print: &Printer) -> Result<Self> {
        let (process, input) = Process::start(command, print)?;
        Ok(Self { input: Input::new(input).map_err(Error::io("start", &command.program))?, process })
    }

    /// Sends some messages, and waits for the answer to the last.
    fn exchange(&mut self, messages: &[u8], allowed: Duration) -> Result<String, Silence> {
        let mut deadline = self.process.deadline(allowed);
        match deadline.send(&mut self.input, messages) {
            // Whether a bot ends before this write or after it is a matter of timing, so its output decides.
            Ok(()) | Err(Silence::Exited) => self.process.read_line(&mut deadline),
            Err(silence) => Err(silence),
        }
    }
}

struct BotPlayer {
    /// `None` until the seat's first turn.
    connection: Option<Connection>,
    bot: Arc<Bot>,
    print: Printer,
    seed: u32,
    /// The questions that the bot has asked to be asked.
    asks: Vec<String>,
}

impl BotPlayer {
    /// Sends a message and reads the answer with `read`. If either fails, the bot is killed.
    fn ask<T>(
        &mut self,
        turn: Turn<'_>,
        message: &ToBot<&message::Decision>,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let allowed = Duration::from_millis(self.bot.milliseconds) + PATIENCE;
        let mut bytes = Vec::with_capacity(1_024);
        let (connection, line) = if let Some(mut connection) = self.connection.take() {
            if let Ok(Some(line)) = connection.process.poll_line(Duration::ZERO) {
                let message = format!("the bot wrote more lines than it had turns, such as `{}`", quoted(&line));
                return Err(connection.process.blame(Error::script(message).note(ONLY_ANSWERS)));
            }
            message.write_to(&mut bytes);
            let line = connection.exchange(&bytes, allowed);
            (connection, line)
        } else {
            let start =
                Start { seat: turn.seat, seats: turn.position.seats(), seed: self.seed, ..self.bot.start.clone() };
            ToBot::Start(start).write_to(&mut bytes);
            message.write_to(&mut bytes);
            self.begin_game(&bytes, allowed)?
        };
        let line = line.map_err(|silence| connection.process.blame_for(silence, "its answer"))?;
        let answer = read(&line).map_err(|error| connection.process.blame(error))?;
        self.connection = Some(connection);
        Ok(answer)
    }

    /// Sends a game's first messages to an idle process or else to a new one. A bot may exit after each game, so an
    /// idle process that has ended, or that has written something since its last turn, is replaced without a forfeit.
    fn begin_game(&self, messages: &[u8], allowed: Duration) -> Result<(Connection, Result<String, Silence>)> {
        let idle = locked(&self.bot.idle).pop();
        if let Some(mut connection) = idle
            && connection.process.poll_line(Duration::ZERO) == Ok(None)
        {
            connection.process.standard_error.forget();
            let line = connection.exchange(messages, allowed);
            if line != Err(Silence::Exited) {
                return Ok((connection, line));
            }
        }
        let mut connection = Connection::open(&self.bot.command, &self.print)?;
        let line = connection.exchange(messages, allowed);
        Ok((connection, line))
    }

    fn decision(&self, turn: Turn<'_>, legal: &[Move]) -> Result<message::Decision> {
        Ok(message::Decision { written: WrittenView::of(turn, legal)?, milliseconds: self.bot.milliseconds })
    }
}

impl Player for BotPlayer {
    fn decide(&mut self, turn: Turn<'_>, _wanted: Wanted) -> Result<Decision> {
        let (legal, game) = (turn.position.moves(), self.bot.game.clone());
        let decision = self.decision(turn, &legal)?;
        let read = |line: &str| Answer::read(line, &decision.written, &legal, &game);
        let Answer { choice, asks } = self.ask(turn, &ToBot::Turn(&decision), read)?;
        if let Some(asks) = asks {
            self.asks = asks;
        }
        Ok(Decision { choice, cost: Cost::default(), explanation: None, trace: None, appraisal: None })
    }

    fn answer(&mut self, turn: Turn<'_>, question: &Question) -> Result<Option<Vec<Move>>> {
        if !self.asks.iter().any(|name| name == question.hook) {
            return Ok(None);
        }
        let decision = &self.decision(turn, &turn.position.moves())?;
        self.ask(turn, &ToBot::Question { question: question.hook.to_owned(), decision }, |line| {
            let not_json = |_| {
                Error::script(format!("the bot answered `{}` to `{}`, which is not JSON", quoted(line), question.hook))
                    .help("`null` gives the default; docs/bots.md lists the other answers")
            };
            let answer: serde_json::Value = serde_json::from_str(line).map_err(not_json)?;
            (!answer.is_null()).then(|| (question.read)(turn, &answer)).transpose()
        })
    }

    fn note_end(&mut self, Turn { position, .. }: Turn<'_>) {
        let Some(mut connection) = self.connection.take() else { return };
        let mut bytes = Vec::new();
        ToBot::End { payoffs: (0..position.seats()).map(|seat| position.payoff(seat)).collect() }.write_to(&mut bytes);
        if connection.process.deadline(PATIENCE).send(&mut connection.input, &bytes).is_ok() {
            locked(&self.bot.idle).push(connection);
        }
    }
}
