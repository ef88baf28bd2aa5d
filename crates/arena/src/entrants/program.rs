//! Entrants that are not scripts: outside bots, and agents written in Rust.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use plotwright_core::text::printable;
use plotwright_core::{Player, Result, Rules, limits};
use plotwright_script::{Event, Log};

use super::contestant::Contestant;
use super::program_files::{files_of_submission, with_needed_files};
use super::scripted::with_print_cap;

/// Takes each line that a program writes to its standard error.
pub type Printer = Arc<dyn Fn(&str) + Send + Sync>;

/// A protocol for talking to an outside program. The user enters such a program as a prefix followed by its command.
pub trait Protocol: Sync {
    /// The prefix, including its colon, such as `tbp:`.
    fn prefix(&self) -> &'static str;
    /// The rule set to play under when nothing else names one. `None` if the protocol is for any game.
    fn usual_rules(&self) -> Option<&'static str>;
    /// Prepares to run `command`. Fails if it cannot be started.
    fn program(&self, command: &str, site: Site<'_>, rules: &Rules) -> Result<Arc<dyn Program>>;
}

/// Where and how a bot runs. See the fields of [`Launch`].
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub folder: &'a Path,
    pub home: Option<&'a Path>,
    pub think_ms: Option<u64>,
}

/// Finds the protocol that an entrant's text starts with, and the command that follows its prefix.
pub fn protocol_of<'a>(protocols: &[&'static dyn Protocol], text: &'a str) -> Option<(&'static dyn Protocol, &'a str)> {
    protocols.iter().find_map(|&protocol| Some((protocol, text.strip_prefix(protocol.prefix())?)))
}

pub trait Program: Send + Sync {
    /// Its name in tables, unless the user gives another.
    fn name(&self) -> &str;
    /// See `Contestant::fingerprint`.
    fn fingerprint(&self) -> String;
    fn player(&self, seed: u64, seat: usize, print: &Printer) -> Box<dyn Player>;
    /// Ends any process that is waiting for its next game.
    fn stop_idle_processes(&self) {}
    /// How another machine could start it. `None` if it is not an outside bot.
    fn launch(&self) -> Option<&Launch> {
        None
    }
}

/// An outside bot as the user entered it.
pub struct Launch {
    /// The protocol's prefix and the command.
    pub entry: String,
    /// The working directory, as an absolute path.
    pub folder: PathBuf,
    /// The submission that `folder` is in, as an absolute path. Each process then runs in a fresh copy of it.
    pub home: Option<PathBuf>,
    pub think_ms: Option<u64>,
    /// The files that the command names, relative to `folder`.
    pub files: Vec<PathBuf>,
}

impl Launch {
    /// The files that the bot may read: all of a submission, or else those that its command and its code name.
    pub fn needed_files(&self) -> Result<Vec<PathBuf>> {
        match &self.home {
            Some(home) => files_of_submission(home),
            None => Ok(with_needed_files(&Vec::from_iter(self.files.iter().map(|file| self.folder.join(file))))),
        }
    }
}

/// A program, under the name that the roster gave it.
#[derive(Clone)]
pub struct OutsideBot {
    pub name: String,
    pub program: Arc<dyn Program>,
}

impl OutsideBot {
    pub fn contestant(&self, log: &Log) -> Arc<dyn Contestant> {
        let log = with_print_cap(log.clone(), limits::PRINTS_PER_ENTRANT);
        let (name, printed) = (self.name.clone(), log.clone());
        let print = move |line: &str| printed(Event::Printed { name: name.clone(), text: printable(line) });
        Arc::new(Logged { bot: self.clone(), log, print: Arc::new(print) })
    }
}

struct Logged {
    bot: OutsideBot,
    log: Log,
    print: Printer,
}

impl Contestant for Logged {
    fn name(&self) -> &str {
        &self.bot.name
    }

    fn player(&self, seed: u64, seat: usize) -> Option<Box<dyn Player>> {
        Some(self.bot.program.player(seed, seat, &self.print))
    }

    fn fingerprint(&self) -> String {
        self.bot.program.fingerprint()
    }

    fn program(&self) -> Option<&dyn Program> {
        Some(&*self.bot.program)
    }

    fn relay(&self, event: Event) {
        (self.log)(event);
    }
}
