//! Encodes a scripted game for learning algorithms: the size of its action space, and its views as observations.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use plotwright_compiler::is_true;
use plotwright_core::text::grouped;
use plotwright_core::{Error, Observation, Result, StateLayout, cancel, limits};

use super::objective::explore;
use crate::game::program::{GameProgram, Rule};

/// An `f32` holds every integer up to this exactly.
const LARGEST_EXACT: u64 = 1 << 24;

pub struct Encoding {
    /// The smallest and largest move that any seat had while the game was explored.
    moves_seen: Option<RangeInclusive<i64>>,
    /// For each cell of a state, whether it ever held a number larger than `LARGEST_EXACT`. Such a number is most
    /// likely a set of bits, such as a bitboard.
    is_wide: Vec<bool>,
}

impl Encoding {
    pub fn of(program: &GameProgram) -> Self {
        let encoding = RefCell::new(Self { moves_seen: None, is_wide: vec![false; program.start.len()] });
        let watch = |state: &[u64], moves: &[i64]| encoding.borrow_mut().record(state, moves);
        cancel::regardless(|| explore(program, watch, |_| false));
        encoding.into_inner()
    }

    fn record(&mut self, state: &[u64], moves: &[i64]) {
        let Self { moves_seen, is_wide } = self;
        for (is_wide, &cell) in is_wide.iter_mut().zip(state) {
            *is_wide |= (cell as i64).unsigned_abs() > LARGEST_EXACT;
        }
        for &mv in moves {
            *moves_seen = Some(moves_seen.as_ref().map_or(mv..=mv, |seen| mv.min(*seen.start())..=mv.max(*seen.end())));
        }
    }

    /// What is added to a seat's move to make its action. It is 0, unless the game has negative moves, such as a pass.
    pub fn action_offset(&self) -> i64 {
        self.moves_seen.as_ref().map_or(0, |seen| seen.start().saturating_neg().clamp(0, limits::ACTIONS))
    }

    /// The game's `ACTIONS`, or else one more than the greatest move seen, with room for any negative moves.
    pub fn action_count(&self, program: &GameProgram) -> Result<usize> {
        let (least, greatest) = self.moves_seen.clone().map_or((0, -1), RangeInclusive::into_inner);
        let bound = program.declarations.actions.unwrap_or(greatest.saturating_add(1));
        let count = bound.saturating_sub(least.min(0));
        if greatest < bound && count <= limits::ACTIONS && least >= -limits::ACTIONS {
            return Ok(count as usize);
        }
        let message = format!("the game's moves go from {least} to {greatest}, so they cannot be numbered as actions");
        let limit = grouped(limits::ACTIONS);
        let help = format!("number them from 0, and keep them below `ACTIONS`, which is at most {limit}");
        Err(program.blame(Rule::Moves, Error::input(message).help(help)))
    }

    /// Encodes a view with one part for each key of the state. A wide integer becomes its 64 bits, lowest first.
    pub fn observe(&self, layout: &StateLayout, view: &[u64]) -> Observation {
        let mut observation = Observation::default();
        self.add_part(&mut observation, "", layout, vec![], vec![0], view);
        observation
    }

    /// Adds the values that have this `layout`, whose first cells are at `starts`. There are several if they lie inside
    /// arrays, and `shape` then holds the lengths of those arrays.
    fn add_part(
        &self,
        out: &mut Observation,
        name: &str,
        layout: &StateLayout,
        mut shape: Vec<usize>,
        starts: Vec<usize>,
        view: &[u64],
    ) {
        let items = |length: usize, cells: usize| -> Vec<usize> {
            starts.iter().flat_map(|start| (0..length).map(move |index| start + 1 + index * cells)).collect()
        };
        match layout {
            StateLayout::Bool => out.add(name, &shape, starts.iter().map(|&cell| is_true(view[cell]).into())),
            StateLayout::Int if starts.iter().any(|&cell| self.is_wide[cell]) => {
                shape.push(64);
                let bits = |&cell: &usize| (0..64).map(move |bit| (view[cell] >> bit & 1) as f32);
                out.add(name, &shape, starts.iter().flat_map(bits));
            }
            StateLayout::Int => out.add(name, &shape, starts.iter().map(|&cell| view[cell] as i64 as f32)),
            StateLayout::Array(item, length) => {
                shape.push(*length);
                self.add_part(out, name, item, shape, items(*length, item.cells()), view);
            }
            StateLayout::List => {
                out.add(&format!("{name}.len"), &shape, starts.iter().map(|&cell| view[cell] as f32));
                shape.push(limits::LIST_ITEMS);
                self.add_part(out, name, &StateLayout::Int, shape, items(limits::LIST_ITEMS, 1), view);
            }
            StateLayout::Map(fields) => {
                let mut offset = 0;
                for field in fields {
                    let path = if name.is_empty() { field.name.clone() } else { format!("{name}.{}", field.name) };
                    let starts = starts.iter().map(|start| start + offset).collect();
                    self.add_part(out, &path, &field.layout, shape.clone(), starts, view);
                    offset += field.layout.cells();
                }
            }
        }
    }
}
