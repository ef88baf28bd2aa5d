//! The `attack` hook, with which a script chooses where to send the garbage lines that it has banked.

use std::any::Any;

use plotwright_core::text::counted;
use plotwright_core::{Answer, Error, Move, Question, Result, Turn, check_answer_keys};

use super::TetrisPosition;

pub const HOOK: &str = "attack";
pub const QUESTION: Question = Question { hook: HOOK, read, write, default_answer, amount, describe };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    pub target: usize,
    pub lines: u32,
}

impl From<Attack> for Move {
    fn from(attack: Attack) -> Self {
        Self((attack.target as u32) << 16 | attack.lines)
    }
}

impl From<Move> for Attack {
    fn from(mv: Move) -> Self {
        Self { target: (mv.0 >> 16) as usize, lines: mv.0 & 0xffff }
    }
}

/// Reads what the hook returned. The seat may send no more than its bank, and only to living rivals.
fn read(turn: Turn<'_>, answer: &dyn Answer) -> Result<Vec<Move>> {
    let Some(position) = (turn.position as &dyn Any).downcast_ref::<TetrisPosition>() else { return Ok(Vec::new()) };
    let bank = position.wells[turn.seat].state.counters.bank;
    let rivals = &Vec::from_iter(position.rivals(turn.seat));
    let items = answer.items();
    let orders: Vec<&dyn Answer> = match &items {
        Some(items) => items.iter().map(Box::as_ref).collect(),
        None => vec![answer],
    };
    let mut left = u32::from(bank);
    let mut attacks = Vec::new();
    for order in orders.into_iter().filter(|order| !order.is_nothing()) {
        let attack = read_order(order, left, rivals)?;
        left -= attack.lines;
        if attack.lines > 0 {
            attacks.push(attack.into());
        }
    }
    Ok(attacks)
}

fn write(attacks: &[Move]) -> serde_json::Value {
    let order = |Attack { target, lines }| serde_json::json!({ "target": target, "lines": lines });
    attacks.iter().map(|&attack| order(attack.into())).collect()
}

/// A seat with no `attack` hook sends its whole bank at once.
fn default_answer(turn: Turn<'_>) -> Option<Vec<Move>> {
    let position = (turn.position as &dyn Any).downcast_ref::<TetrisPosition>()?;
    let lines = position.wells[turn.seat].state.counters.bank.into();
    let target = position.default_target(turn.seat)?;
    (lines > 0).then(|| vec![Attack { target, lines }.into()])
}

fn amount(attacks: &[Move]) -> u64 {
    attacks.iter().map(|&attack| u64::from(Attack::from(attack).lines)).sum()
}

fn describe(attacks: &[Move]) -> String {
    let order = |Attack { target, lines }| format!("{} to seat {target}", counted(lines.into(), "line"));
    let orders = Vec::from_iter(attacks.iter().map(|&attack| order(attack.into())));
    if orders.is_empty() { "waits".to_owned() } else { format!("sends {}", orders.join(" and ")) }
}

fn read_order(order: &dyn Answer, bank: u32, rivals: &[usize]) -> Result<Attack> {
    let Some(keys) = order.keys() else {
        let expected = "`attack` must return `()`, `#{ target, lines }` or an array of those";
        return Err(Error::script(format!("{expected}, and returned {}", order.describe())));
    };
    check_answer_keys(keys.iter().map(String::as_str), &["target", "lines"])?;
    let target = order.field("target");
    let Some(seat) = whole(&*target).map(|seat| seat as usize).filter(|seat| rivals.contains(seat)) else {
        let given = target.describe();
        let seats = Vec::from_iter(rivals.iter().map(usize::to_string)).join(", ");
        let error = Error::script(format!("`target` must be the `seat` of a living rival, not {given}"));
        return Err(error.note(format!("the living rivals are in these seats: {seats}")));
    };
    let lines = order.field("lines");
    if lines.is_nothing() {
        return Ok(Attack { target: seat, lines: bank });
    }
    match whole(&*lines) {
        Some(lines) if lines <= bank => Ok(Attack { target: seat, lines }),
        _ => {
            let given = lines.describe();
            Err(Error::script(format!("`lines` must be a whole number from 0 to the {bank} banked, not {given}")))
        }
    }
}

fn whole(value: &dyn Answer) -> Option<u32> {
    value.number().filter(|&number| number.fract() == 0.0 && number >= 0.0).map(|number| number as u32)
}
