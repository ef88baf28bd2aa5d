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
/// An observation has room for at least this many items of a list.
const FEWEST_LIST_ITEMS: usize = 256;

pub struct Encoding {
    /// The smallest and largest move that any seat had while the game was explored.
    moves_seen: Option<RangeInclusive<i64>>,
    /// For each cell of a state, whether it ever held a number larger than `LARGEST_EXACT`. Such a number is most
    /// likely a set of bits, such as a bitboard.
    is_wide: Vec<bool>,
    /// The most cells that the lists of any state took.
    list_cells: usize,
}

impl Encoding {
    pub fn of(program: &GameProgram) -> Self {
        let encoding =
            RefCell::new(Self { moves_seen: None, is_wide: vec![false; program.layout.cells()], list_cells: 0 });
        let watch = |state: &[u64], moves: &[i64]| encoding.borrow_mut().record(program.own_cells(state), moves);
        cancel::regardless(|| explore(program, watch, |_| false));
        encoding.into_inner()
    }

    fn record(&mut self, state: &[u64], moves: &[i64]) {
        let Self { moves_seen, is_wide, list_cells } = self;
        *list_cells = (*list_cells).max(state.len() - is_wide.len());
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
        self.add_part(&mut observation, "", layout, vec![], vec![Some(0)], view);
        observation
    }

    /// Adds the values that have this `layout`, whose first cells are at `starts`. There are several if they lie inside
    /// arrays, and `shape` then holds the lengths of those arrays. An item that a list does not have is `None`, and
    /// is encoded as zeros.
    fn add_part(
        &self,
        out: &mut Observation,
        name: &str,
        layout: &StateLayout,
        mut shape: Vec<usize>,
        starts: Vec<Option<usize>>,
        view: &[u64],
    ) {
        let cells = || starts.iter().map(|start| start.map_or(0, |cell| view[cell]));
        let is_wide = |&start: &Option<usize>| start.is_some_and(|cell| self.is_wide.get(cell) == Some(&true));
        match layout {
            StateLayout::Bool => out.add(name, &shape, cells().map(|cell| is_true(cell).into())),
            StateLayout::Int if starts.iter().any(is_wide) => {
                shape.push(64);
                out.add(name, &shape, cells().flat_map(|cell| (0..64).map(move |bit| (cell >> bit & 1) as f32)));
            }
            StateLayout::Int => out.add(name, &shape, cells().map(|cell| cell as i64 as f32)),
            StateLayout::Array(item, length) => {
                shape.push(*length);
                let size = item.cells();
                let items = |&start: &Option<usize>| (0..*length).map(move |index| Some(start? + 1 + index * size));
                self.add_part(out, name, item, shape, starts.iter().flat_map(items).collect(), view);
            }
            StateLayout::List(item) => {
                let lists = Vec::from_iter(starts.iter().flatten().map(|&cell| StateLayout::start_of_list(view, cell)));
                out.add(&format!("{name}.len"), &shape, lists.iter().map(|&list| view[list] as f32));
                let size = item.cells();
                let room = (self.list_cells / size / lists.len()).next_power_of_two().max(FEWEST_LIST_ITEMS);
                shape.push(room);
                // A list that outgrows its room shows its latest items.
                let items = |&list: &usize| {
                    let length = view[list] as usize;
                    (length.saturating_sub(room)..)
                        .take(room)
                        .map(move |index| (index < length).then_some(list + 1 + index * size))
                };
                self.add_part(out, name, item, shape, lists.iter().flat_map(items).collect(), view);
            }
            StateLayout::Map(fields) => {
                let mut offset = 0;
                for field in fields {
                    let path = if name.is_empty() { field.name.clone() } else { format!("{name}.{}", field.name) };
                    let starts = starts.iter().map(|start| start.map(|start| start + offset)).collect();
                    self.add_part(out, &path, &field.layout, shape.clone(), starts, view);
                    offset += field.layout.cells();
                }
            }
        }
    }
}
