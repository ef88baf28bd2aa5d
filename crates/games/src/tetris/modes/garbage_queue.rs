//! The garbage queue: the attacks that are on their way to one seat, oldest first.

use std::collections::VecDeque;

#[derive(Clone, Default)]
pub struct GarbageQueue {
    attacks: VecDeque<Incoming>,
    /// Whether part of the oldest attack has already risen, in which case its hole column has been chosen.
    is_rising: bool,
}

#[derive(Clone)]
struct Incoming {
    lines: u16,
    arrives: u64,
}

impl GarbageQueue {
    /// A queue that holds one attack, which is ready to rise.
    pub fn arrived(lines: u16) -> Self {
        let mut queue = Self::default();
        queue.add(lines, 0);
        queue
    }

    pub fn lines(&self) -> u16 {
        self.attacks.iter().map(|attack| attack.lines).sum()
    }

    /// Queues an attack that can rise from time `arrives`. It is dropped if the total would overflow a `u16`.
    pub fn add(&mut self, lines: u16, arrives: u64) {
        if lines > 0 && self.lines().checked_add(lines).is_some() {
            self.attacks.push_back(Incoming { lines, arrives });
        }
    }

    /// Removes this many lines, oldest first, including lines that have not arrived yet.
    pub fn cancel(&mut self, lines: u32) {
        for _ in 0..lines {
            self.remove_row();
        }
    }

    /// Removes one line that has arrived by `now`, if any. Returns whether it is the first of its attack to rise.
    pub fn take_row(&mut self, now: u64) -> Option<bool> {
        self.attacks.front().filter(|oldest| oldest.arrives <= now)?;
        let starts_attack = !std::mem::replace(&mut self.is_rising, true);
        self.remove_row();
        Some(starts_attack)
    }

    fn remove_row(&mut self) {
        let Some(oldest) = self.attacks.front_mut() else { return };
        oldest.lines -= 1;
        if oldest.lines == 0 {
            self.attacks.pop_front();
            self.is_rising = false;
        }
    }
}
