//! Moves as stored on tapes (replay records): as timed inputs and attacks in `battle`, and otherwise as placements.

use plotwright_core::{Tape, TapeReader};

use super::{Attack, Input};
use crate::tetris::rules::{CEILING, Mode, Placement, TetrisRules, WIDTH};

/// An event is stored as `code + CODES * ticks waited`. An attack is followed by its target and its number of lines.
const CODES: u32 = 12;
const ATTACK: u32 = 8;
const FORFEIT: u32 = 9;
const FORFEIT_IN_ATTACK: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TapeEvent {
    Input(Input),
    Attack(Attack),
    Forfeit,
    ForfeitInAttack,
}

impl TapeEvent {
    /// Appends the event to a tape. `waited` is the number of ticks since the previous event.
    pub fn write(self, tape: &mut Tape, waited: u64) {
        let code = match self {
            Self::Input(input) => input as u32,
            Self::Attack(_) => ATTACK,
            Self::Forfeit => FORFEIT,
            Self::ForfeitInAttack => FORFEIT_IN_ATTACK,
        };
        tape.write((waited as u32).saturating_mul(CODES).saturating_add(code));
        if let Self::Attack(Attack { target, lines }) = self {
            tape.write(target as u32);
            tape.write(lines);
        }
    }
}

#[derive(Clone)]
pub struct EventReader {
    numbers: TapeReader,
    /// The next event, which happens at `next_tick`, or `None` once the tape has ended.
    next: Option<TapeEvent>,
    next_tick: u64,
}

impl EventReader {
    pub fn new(text: &str) -> Self {
        let mut reader = Self { numbers: TapeReader::new(text), next: None, next_tick: 0 };
        reader.next = reader.read();
        reader
    }

    pub fn input(&mut self, tick: u64) -> Result<Option<Input>, Forfeit> {
        let input = match self.due(tick) {
            Some(TapeEvent::Input(input)) => Ok(Some(input)),
            Some(TapeEvent::Forfeit) => Err(Forfeit),
            _ => return Ok(None),
        };
        self.next = self.read();
        input
    }

    pub fn attacks(&mut self, tick: u64) -> Result<Vec<Attack>, Forfeit> {
        let mut attacks = Vec::new();
        while let Some(TapeEvent::Attack(attack)) = self.due(tick) {
            attacks.push(attack);
            self.next = self.read();
        }
        if self.due(tick) == Some(TapeEvent::ForfeitInAttack) {
            return Err(Forfeit);
        }
        Ok(attacks)
    }

    fn due(&self, tick: u64) -> Option<TapeEvent> {
        if self.next_tick == tick { self.next } else { None }
    }

    fn read(&mut self) -> Option<TapeEvent> {
        let number = self.numbers.next()?;
        self.next_tick += u64::from(number / CODES);
        Some(match number % CODES {
            ATTACK => TapeEvent::Attack(Attack { target: self.numbers.next()? as usize, lines: self.numbers.next()? }),
            FORFEIT => TapeEvent::Forfeit,
            FORFEIT_IN_ATTACK => TapeEvent::ForfeitInAttack,
            code => TapeEvent::Input(*Input::ALL.get(code as usize)?),
        })
    }
}

/// The seat gives up the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forfeit;

/// Encodes a placement as a number, for tapes and actions. A straight drop's row is implied, so it is left out.
#[inline]
pub fn placement_code(mode: Mode, Placement { location, spin, held }: Placement) -> u32 {
    let mut number = if mode == Mode::Drops { 0 } else { location.y as u32 };
    number = 3 * number + spin as u32;
    number = 2 * number + u32::from(held);
    number = 4 * number + u32::from(location.rotation);
    WIDTH as u32 * number + location.x as u32
}

/// An exclusive upper bound on `placement_code` under these rules.
pub fn placement_code_count(rules: &TetrisRules) -> usize {
    let straight_drops = WIDTH * 4 * if rules.hold { 2 } else { 1 };
    if rules.mode == Mode::Drops { straight_drops } else { WIDTH * 4 * 2 * 3 * CEILING as usize }
}
