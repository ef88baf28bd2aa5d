//! An outside bot as an entrant. Each game gets a process of its own, and every move is checked.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use plotwright_arena::{Launch, Printer, Program, Protocol, Site};
use plotwright_core::{Decision, Error, Player, Result, Rules, Turn, Wanted, cancel, limits};
use plotwright_games::tetris::modes::TetrisPosition;
use plotwright_games::tetris::rules::{Placement, Well};
use serde::Deserialize;
use serde_json::Value;

use super::connection::{Connection, Request};
use super::message::{FromBot, Move, Start, ToBot};
use super::{USUAL_RULES, is_timed, message, versus_rules};
use crate::process::Process;
use crate::process::command::Command;
use crate::process::wait_timer::SLICE;

const PREFIX: &str = "tbp:";
/// How long, beyond its thinking time, a bot that suggests no move keeps being asked again.
const GRACE: Duration = Duration::from_secs(1);
const DEFAULT_MS_PER_MOVE: u64 = 100;
/// About one frame of real time at 60 frames a second.
const DEFAULT_MS_PER_FRAME: u64 = 16;
/// An upper bound on the frames that one piece takes under the usual rules, not counting the `max_pps` limit.
const LONGEST_PIECE: u32 = 120;

pub struct Tbp;

impl Protocol for Tbp {
    fn prefix(&self) -> &'static str {
        PREFIX
    }

    fn usual_rules(&self) -> Option<&'static str> {
        Some(USUAL_RULES)
    }

    fn program(&self, text: &str, site: Site<'_>, rules: &Rules) -> Result<Arc<dyn Program>> {
        if !versus_rules(rules)?.hold {
            let message = format!("an outside bot cannot play under `{rules}`: the protocol assumes a hold");
            return Err(Error::input(message).help("add `--rule hold=true`"));
        }
        let command = Arc::new(Command::parse(PREFIX, text, site)?);
        let name = command.program.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_timed = is_timed(rules);
        let think_ms = site.think_ms.unwrap_or(if is_timed { DEFAULT_MS_PER_FRAME } else { DEFAULT_MS_PER_MOVE });
        let think = Duration::from_millis(think_ms.min(limits::THINK_MILLISECONDS));
        Process::check_that_it_starts(&command)?;
        Ok(Arc::new(TbpBot { name, command, think, is_timed }))
    }
}

#[derive(Clone)]
struct TbpBot {
    name: String,
    command: Arc<Command>,
    /// The bot's thinking time for each move, or for each frame under timed rules.
    think: Duration,
    is_timed: bool,
}

impl Program for TbpBot {
    fn name(&self) -> &str {
        &self.name
    }

    fn fingerprint(&self) -> String {
        format!("{} (think {} ms)", self.command.launch.entry, self.think.as_millis())
    }

    fn player(&self, _seed: u64, _seat: usize, print: &Printer) -> Box<dyn Player> {
        let (bot, print) = (self.clone(), print.clone());
        Box::new(BotPlayer { bot, print, connection: None, predicted: None, last_update: None, pending_error: None })
    }

    fn launch(&self) -> Option<&Launch> {
        Some(&self.command.launch)
    }
}

struct BotPlayer {
    bot: TbpBot,
    print: Printer,
    connection: Option<Connection>,
    /// The well as the bot believes it to be.
    predicted: Option<Well>,
    /// The frame, and the real time, at which the bot was last told about the game.
    last_update: Option<(u64, Instant)>,
    /// An error from `forecast`, which cannot return one. The next `decide` reports it.
    pending_error: Option<Error>,
}

impl BotPlayer {
    fn connect(&self, well: &Well) -> Result<Connection> {
        let mut connection = Connection::open(&self.bot.command, &self.print)?;
        connection.expect("info", |message| matches!(message, FromBot::Info).then_some(()))?;
        let randomizer = message::randomizer_name(well.rules.randomizer).into();
        connection.request(Request::Send(ToBot::Rules { randomizer }));
        connection.expect("ready", |message| matches!(message, FromBot::Ready).then_some(()))?;
        Ok(connection)
    }

    /// The `new_piece` messages that bring the bot up to date, or `None` if it must be restarted with the whole
    /// position. The protocol has no message for garbage, so any unexpected change to the board needs a restart.
    fn catch_up(&mut self, well: &Well) -> Option<Vec<ToBot>> {
        let predicted = self.predicted.take()?;
        if predicted.colours != well.colours {
            return None;
        }
        let dealt = well.queue.strip_prefix(&predicted.queue[..])?;
        Some(dealt.iter().map(|piece| ToBot::NewPiece { piece: piece.letter() }).collect())
    }

    /// Sets the bot thinking about the position.
    fn show(&mut self, well: &Well) -> Result<Connection> {
        let connection = self.connection.take().map_or_else(|| self.connect(well), Ok)?;
        // The next message is due within this time, even if the game is slowed to real time for a spectator.
        let longest_piece = LONGEST_PIECE.saturating_add(well.rules.fewest_frames_a_piece());
        let frames = if self.bot.is_timed { longest_piece.saturating_add(well.rules.start_delay) } else { 0 };
        let max_silence = self.bot.think.max(Duration::from_millis(DEFAULT_MS_PER_FRAME)).saturating_mul(frames);
        connection.request(Request::Think { start: Start::of(well), catch_up: self.catch_up(well), max_silence });
        Ok(connection)
    }

    /// Sleeps until the bot has had its thinking time for every frame since the last update.
    fn keep_pace(&mut self, frame: u64) -> Result<()> {
        if let Some((last_frame, last_time)) = self.last_update {
            let due = self.bot.think.saturating_mul(u32::try_from(frame - last_frame).unwrap_or(u32::MAX));
            wait(due.saturating_sub(last_time.elapsed()))?;
        }
        self.last_update = Some((frame, Instant::now()));
        Ok(())
    }

    fn tell_ahead(&mut self, turn: Turn<'_>) -> Result<()> {
        let position = wells(turn)?;
        let well = &position.wells[turn.seat];
        if self.connection.is_none() {
            self.connection = Some(self.connect(well)?);
        }
        self.keep_pace(position.frame)?;
        self.connection = Some(self.show(well)?);
        self.predicted = Some(well.clone());
        Ok(())
    }
}

fn wells(turn: Turn<'_>) -> Result<&TetrisPosition> {
    (turn.position as &dyn Any).downcast_ref().ok_or_else(|| Error::input("an outside bot plays only Tetris"))
}

impl Player for BotPlayer {
    fn thinks_ahead(&self) -> bool {
        self.bot.is_timed
    }

    fn forecast(&mut self, turn: Turn<'_>) {
        if self.pending_error.is_none() {
            self.pending_error = self.tell_ahead(turn).err();
        }
    }

    fn decide(&mut self, turn: Turn<'_>, _wanted: Wanted) -> Result<Decision> {
        if let Some(pending_error) = self.pending_error.take() {
            return Err(pending_error);
        }
        let position = wells(turn)?;
        let mut well = position.wells[turn.seat].clone();
        let mut connection = self.show(&well)?;
        if self.bot.is_timed {
            self.keep_pace(position.frame)?;
        } else {
            wait(self.bot.think)?;
        }

        let accepted = first_legal(&suggestions(&mut connection)?, &position.placements());
        let accepted = accepted.map_err(|error| connection.process.blame(error))?;
        connection.request(Request::Send(ToBot::Play { mv: accepted.suggestion }));
        self.connection = Some(connection);
        if accepted.has_named_spin {
            well.lock(accepted.placement);
            self.predicted = Some(well);
        }
        Ok(plotwright_core::Move::from(accepted.placement).into())
    }
}

fn suggestions(connection: &mut Connection) -> Result<Vec<Value>> {
    let read = |message: FromBot| if let FromBot::Suggestion { moves } = message { Some(moves) } else { None };
    let mut wait_timer = connection.process.wait_timer();
    loop {
        connection.request(Request::Send(ToBot::Suggest));
        let moves = connection.expect("suggestion", read)?;
        if !moves.is_empty() || wait_timer.spent() >= GRACE {
            return Ok(moves);
        }
        wait(Duration::from_millis(1))?;
    }
}

struct Accepted {
    suggestion: Move,
    placement: Placement,
    has_named_spin: bool,
}

fn first_legal(suggestions: &[Value], legal: &[Placement]) -> Result<Accepted> {
    let accepted = suggestions.iter().find_map(|suggestion| accept(suggestion, legal));
    accepted.ok_or_else(|| match suggestions.first() {
        Some(first) => Error::script(format!("the bot suggested no legal move; its first was {first}")),
        None => Error::script("the bot suggested no move"),
    })
}

/// Matches a suggestion to a legal placement. The bot's spin rules may differ from ours, so if the spin that it names
/// is impossible there, it gets the weakest one that is possible.
fn accept(suggestion: &Value, legal: &[Placement]) -> Option<Accepted> {
    let suggestion = Move::deserialize(suggestion).ok()?;
    let named = suggestion.read().ok()?;
    let in_place = legal.iter().filter(|legal| legal.location.canonical() == named.location);
    let placement = *in_place.min_by_key(|legal| (legal.spin != named.spin, legal.spin))?;
    Some(Accepted { suggestion, placement, has_named_spin: placement.spin == named.spin })
}

/// Sleeps in slices, so that it can be interrupted, and so that time spent suspended does not count.
fn wait(mut left: Duration) -> Result<()> {
    while !left.is_zero() {
        cancel::check()?;
        let started = Instant::now();
        std::thread::sleep(left.min(SLICE));
        left = left.saturating_sub(started.elapsed().min(2 * SLICE));
    }
    Ok(())
}
