//! Pig, a dice game for two to eight.
//!
//! On your turn, roll a die as often as you dare, adding each roll to the pot. Stop, and you bank the pot. Roll a 1,
//! and you lose it. The first to bank the goal wins.

use std::fmt;
use std::ops::RangeInclusive;

use plotwright::{Goal, PrimitiveTable, Rng, RuleFields, TurnGame};

/// The rules.
#[derive(Clone)]
pub struct Pig {
    pub goal: u32,
}

#[derive(Clone, Hash)]
pub struct Table {
    /// For each seat.
    banked: Vec<u32>,
    seat: usize,
    pot: u32,
    /// The die is in the air, so chance acts.
    is_rolling: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Move {
    Roll,
    Stop,
}

impl Table {
    fn with_next_seat(&self) -> Self {
        Self { banked: self.banked.clone(), seat: (self.seat + 1) % self.banked.len(), pot: 0, is_rolling: false }
    }

    fn after_roll(&self, face: u32) -> Self {
        if face == 1 {
            return self.with_next_seat();
        }
        Self { pot: self.pot + face, is_rolling: false, ..self.clone() }
    }

    fn pot_of(&self, seat: usize) -> i64 {
        if seat == self.seat { self.pot.into() } else { 0 }
    }

    fn best_rival(&self, seat: usize) -> i64 {
        let rivals = (0..self.banked.len()).filter(|&rival| rival != seat);
        rivals.map(|rival| self.banked[rival].into()).max().unwrap_or(0)
    }
}

impl TurnGame for Pig {
    type State = Table;
    type Move = Move;

    fn name(&self) -> &str {
        "pig"
    }

    fn seats(&self) -> RangeInclusive<usize> {
        2..=8
    }

    fn fields(&self) -> RuleFields<Self> {
        RuleFields::new().whole("goal", "The first to bank this much wins.", 1..=1000, |pig: &mut Self| &mut pig.goal)
    }

    fn start(&self, seats: usize, _rng: &mut Rng) -> Table {
        Table { banked: vec![0; seats], seat: 0, pot: 0, is_rolling: false }
    }

    fn chances(&self, table: &Table) -> Vec<(f64, Table)> {
        if !table.is_rolling {
            return Vec::new();
        }
        (1..=6).map(|face| (1.0 / 6.0, table.after_roll(face))).collect()
    }

    fn seat_to_move(&self, table: &Table) -> usize {
        table.seat
    }

    fn moves(&self, table: &Table) -> Vec<Move> {
        if table.banked.iter().any(|&banked| banked >= self.goal) {
            return Vec::new();
        }
        if table.pot == 0 { vec![Move::Roll] } else { vec![Move::Roll, Move::Stop] }
    }

    fn play(&self, table: &Table, mv: &Move) -> Table {
        match mv {
            Move::Roll => Table { is_rolling: true, ..table.clone() },
            Move::Stop => {
                let mut next = table.with_next_seat();
                next.banked[table.seat] += table.pot;
                next
            }
        }
    }

    fn payoff(&self, table: &Table, seat: usize) -> i64 {
        table.banked[seat].into()
    }

    /// A payoff is the points banked, but only who has the most matters.
    fn goal(&self) -> Option<Goal> {
        Some(Goal::Win)
    }

    fn primitives(&self) -> PrimitiveTable<Table, Move> {
        let goal = i64::from(self.goal);
        PrimitiveTable::<Table, Move>::new()
            .board("pot", "What you stand to lose this turn", Table::pot_of)
            .board("needed", "What you have yet to bank", move |table, seat| goal - i64::from(table.banked[seat]))
            .board("rival_needs", "The same for the leading rival", move |table, seat| goal - table.best_rival(seat))
            .step("rolls", "Whether the move rolls the die", |_, mv, _| *mv == Move::Roll)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Roll { "roll" } else { "stop" })
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (seat, banked) in self.banked.iter().enumerate() {
            let mark = if seat == self.seat { '>' } else { ' ' };
            writeln!(f, "{mark} seat {seat} {banked:4}")?;
        }
        write!(f, "  pot    {:4}", self.pot)
    }
}
