//! A battle's tape: each input and attack, with the ticks since the one before.

use super::route::Input;
use crate::game::{Attack, Tape, TapeReader};

/// An event is written as `code + CODES * ticks waited`; an attack adds its target and its lines.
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

#[derive(Default)]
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
        let waited = tick - std::mem::replace(&mut self.last_tick, tick);
        tape.write((waited as u32).saturating_mul(CODES).saturating_add(code));
        if let TapeEvent::Attack(Attack { target, lines }) = event {
            tape.write(target as u32);
            tape.write(lines);
        }
    }
}

pub struct EventReader {
    numbers: TapeReader,
    next: Option<(u64, TapeEvent)>,
}

impl EventReader {
    pub fn new(text: &str) -> Self {
        let mut numbers = TapeReader::new(text);
        Self { next: read(&mut numbers, 0), numbers }
    }

    /// The input at `tick`, or `Err` if the seat forfeited there.
    pub fn input(&mut self, tick: u64) -> Result<Option<Input>, ()> {
        match self.take(tick, |event| matches!(event, TapeEvent::Input(_) | TapeEvent::Forfeit)) {
            Some(TapeEvent::Input(input)) => Ok(Some(input)),
            Some(_) => Err(()),
            None => Ok(None),
        }
    }

    /// The attacks at `tick`, or `Err` if the seat forfeited there.
    pub fn attacks(&mut self, tick: u64) -> Result<Vec<Attack>, ()> {
        std::iter::from_fn(|| {
            self.take(tick, |event| matches!(event, TapeEvent::Attack(_) | TapeEvent::ForfeitInAttack))
        })
        .map(|event| if let TapeEvent::Attack(attack) = event { Ok(attack) } else { Err(()) })
        .collect()
    }

    fn take(&mut self, tick: u64, wanted: fn(TapeEvent) -> bool) -> Option<TapeEvent> {
        let (_, event) = self.next.filter(|&(due, event)| due == tick && wanted(event))?;
        self.next = read(&mut self.numbers, tick);
        Some(event)
    }
}

fn read(numbers: &mut TapeReader, last_tick: u64) -> Option<(u64, TapeEvent)> {
    let number = numbers.next()?;
    let event = match number % CODES {
        ATTACK => TapeEvent::Attack(Attack { target: numbers.next()? as usize, lines: numbers.next()? }),
        FORFEIT => TapeEvent::Forfeit,
        FORFEIT_IN_ATTACK => TapeEvent::ForfeitInAttack,
        code => TapeEvent::Input(*Input::ALL.get(code as usize)?),
    };
    Some((last_tick + u64::from(number / CODES), event))
}
