//! The tape (replay record) of a battle: each input and attack, with the number of ticks since the previous one.

use plotwright_core::{Tape, TapeReader};

use super::attack::Attack;
use super::input::Input;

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

#[derive(Clone, Default)]
pub struct EventWriter {
    last_tick: u64,
}

impl EventWriter {
    pub fn write(&mut self, tape: &mut Tape, tick: u64, event: TapeEvent) {
        let code = match event {
            TapeEvent::Input(input) => input as u32,
            TapeEvent::Attack(_) => ATTACK,
            TapeEvent::Forfeit => FORFEIT,
            TapeEvent::ForfeitInAttack => FORFEIT_IN_ATTACK,
        };
        let waited = tick - self.last_tick;
        self.last_tick = tick;
        tape.write((waited as u32).saturating_mul(CODES).saturating_add(code));
        if let TapeEvent::Attack(Attack { target, lines }) = event {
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
