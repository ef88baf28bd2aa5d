//! An outside bot as an entrant. Each game gets a process of its own, and every move is checked.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::message::{self, FromBot, Move, Start, ToBot};
use super::patience::SLICE;
use super::process::{Order, Process};
use crate::arena::{Contestant, Player};
use crate::game::{Decision, ROOT, Turn};
use crate::games::tetris::{Placement, Well};
use crate::{Error, Result, Rules, interrupt, limits};

/// How long a bot that has no move yet is asked again, beyond its time to think.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct OutsideBot {
    pub name: String,
    command: String,
    program: PathBuf,
    arguments: Vec<String>,
    folder: PathBuf,
    think: Duration,
}

impl OutsideBot {
    pub const PREFIX: &str = "tbp:";

    /// `command` is split as a shell would split it, but no shell runs. It runs in `folder`.
    pub fn new(command: &str, folder: &Path, think_ms: u64, rules: &Rules) -> Result<Self> {
        if !super::versus_rules(rules)?.hold {
            let message = format!("an outside bot cannot play under `{rules}`: the protocol assumes a hold");
            return Err(Error::input(message).help("add `--rule hold=true`"));
        }
        // Where a backslash separates folders, it must not escape.
        let words = shlex::split(&if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() });
        let Some([program, arguments @ ..]) = words.as_deref() else {
            return Err(Error::input(format!("`{}{command}` is not a command", Self::PREFIX))
                .help("write `tbp:PROGRAM ARGUMENTS`, and close every quote"));
        };
        let folder = std::path::absolute(Path::new(".").join(folder)).map_err(Error::io("find", folder))?;
        let program = if program.contains('/') { folder.join(program) } else { program.into() };
        let name = program.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let think = Duration::from_millis(think_ms.min(limits::THINK_MILLISECONDS));
        // A program that cannot start is a slip of the user's, not a forfeit.
        Process::start(&program, arguments, &folder)?;
        Ok(Self { name, command: command.to_owned(), program, arguments: arguments.to_vec(), folder, think })
    }
}

impl Contestant for OutsideBot {
    fn name(&self) -> &str {
        &self.name
    }

    fn player(&self, _seed: u64, _seat: usize) -> Option<Box<dyn Player>> {
        Some(Box::new(Seated { bot: self.clone(), process: None, foreseen: None }))
    }

    fn fingerprint(&self) -> String {
        format!("{}{} (think {} ms)", Self::PREFIX, self.command, self.think.as_millis())
    }
}

struct Seated {
    bot: OutsideBot,
    process: Option<Process>,
    /// The well as the bot believes it to be.
    foreseen: Option<Well>,
}

impl Seated {
    fn connect(&self, well: &Well) -> Result<Process> {
        let process = Process::start(&self.bot.program, &self.bot.arguments, &self.bot.folder)?;
        process.expect("info", |message| matches!(message, FromBot::Info).then_some(()))?;
        process.order(Order::Send(ToBot::Rules { randomizer: message::randomizer_name(well.rules.randomizer).into() }));
        process.expect("ready", |message| matches!(message, FromBot::Ready).then_some(()))?;
        Ok(process)
    }
}

impl Player for Seated {
    fn decide(&mut self, turn: &mut dyn Turn) -> Result<Decision> {
        let mut well = turn
            .position()
            .downcast_ref::<Well>()
            .ok_or_else(|| Error::input("an outside bot plays only Tetris"))?
            .clone();
        let legal: Vec<Placement> = turn.tree().expand(ROOT).moves().iter().map(|&mv| mv.into()).collect();
        let process = self.process.take().map_or_else(|| self.connect(&well), Ok)?;
        // The protocol has no word for garbage, so a board that has risen is sent afresh.
        let followed = self
            .foreseen
            .take()
            .filter(|foreseen| foreseen.colours == well.colours && well.queue.starts_with(&foreseen.queue));
        let catch_up = followed.map(|foreseen| {
            well.queue[foreseen.queue.len()..].iter().map(|piece| ToBot::NewPiece { piece: piece.letter() }).collect()
        });
        process.order(Order::Think { start: Start::of(&well), catch_up });
        wait(self.bot.think)?;

        let mut patience = process.patience();
        let suggested = loop {
            process.order(Order::Send(ToBot::Suggest));
            match process.expect("suggestion", |message| {
                if let FromBot::Suggestion { moves } = message { Some(moves) } else { None }
            })? {
                moves if moves.is_empty() && patience.spent() < GRACE => wait(Duration::from_millis(1))?,
                moves => break moves,
            }
        };
        let as_legal = |suggestion: &serde_json::Value| {
            let mv: Move = serde::Deserialize::deserialize(suggestion).ok()?;
            let (location, spin) = mv.read().ok()?;
            // A bot may know other spins than these rules do; it gets the one that it names only if that is possible.
            let placement = legal
                .iter()
                .filter(|legal| legal.location.canonical() == location)
                .min_by_key(|legal| (legal.spin != spin, legal.spin))?;
            Some((*placement, mv, placement.spin == spin))
        };
        let Some((placement, mv, is_as_named)) = suggested.iter().find_map(as_legal) else {
            return Err(Error::script(suggested.first().map_or("the bot suggested no move".to_owned(), |first| {
                format!("the bot suggested no legal move; its first was {first}")
            })));
        };
        process.order(Order::Send(ToBot::Play { mv }));
        well.lock(placement);
        (self.process, self.foreseen) = (Some(process), Some(well).filter(|_| is_as_named));
        Ok(Decision { mv: placement.into(), pause: 0 })
    }
}

/// Sleeps in slices, so that it can be interrupted, and so that time spent suspended does not count.
fn wait(mut left: Duration) -> Result<()> {
    while !left.is_zero() {
        interrupt::check()?;
        let started = Instant::now();
        std::thread::sleep(left.min(SLICE));
        left = left.saturating_sub(started.elapsed().min(2 * SLICE));
    }
    Ok(())
}
