//! Encodes a scripted game for learning algorithms: the size of its action space, and its views as observations.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use plotwright_compiler::is_true;
use plotwright_core::text::grouped;
use plotwright_core::{Error, Observation, ObservationPart, Result, StateLayout, cancel, limits};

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
    parts: Vec<ObservationPart>,
    /// Where the numbers of each part come from.
    sources: Vec<(Kind, Vec<Place>)>,
}

impl Encoding {
    pub fn of(program: &GameProgram) -> Self {
        let is_wide = vec![false; program.layout.cells()];
        let encoding = RefCell::new(Self { moves_seen: None, is_wide, list_cells: 0, parts: vec![], sources: vec![] });
        let watch = |state: &[u64], moves: &[i64]| encoding.borrow_mut().record(program.own_cells(state), moves);
        cancel::regardless(|| explore(program, watch, |_| false));
        let mut encoding = encoding.into_inner();
        encoding.add_parts("", &program.layout, vec![], vec![Place { list: None, cell: 0 }]);
        encoding
    }

    fn record(&mut self, state: &[u64], moves: &[i64]) {
        let Self { moves_seen, is_wide, list_cells, .. } = self;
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
    pub fn observe(&self, view: &[u64]) -> Observation {
        let mut values = Vec::new();
        self.write_numbers(view, &mut values);
        Observation { values, parts: self.parts.clone() }
    }

    /// Appends the numbers of the observation. An item that a list does not have is encoded as zeros.
    pub fn write_numbers(&self, view: &[u64], out: &mut Vec<f32>) {
        for (kind, places) in &self.sources {
            let cells = places.iter().map(|place| place.read(view));
            match kind {
                Kind::Bool => out.extend(cells.map(|cell| f32::from(is_true(cell)))),
                Kind::Int => out.extend(cells.map(|cell| cell as i64 as f32)),
                Kind::Bits => cells.for_each(|cell| out.extend((0..64).map(|bit| f32::from(cell >> bit & 1 == 1)))),
            }
        }
    }

    /// Adds the parts for the values that have this `layout`, and start at `places`. There are several if they lie
    /// inside arrays, and `shape` then holds the lengths of those arrays.
    fn add_parts(&mut self, name: &str, layout: &StateLayout, mut shape: Vec<usize>, places: Vec<Place>) {
        let is_wide = |place: &Place| place.list.is_none() && self.is_wide.get(place.cell) == Some(&true);
        match layout {
            StateLayout::Bool => self.add_part(name, shape, Kind::Bool, places),
            StateLayout::Int if places.iter().any(is_wide) => {
                shape.push(64);
                self.add_part(name, shape, Kind::Bits, places);
            }
            StateLayout::Int => self.add_part(name, shape, Kind::Int, places),
            StateLayout::Array(item, length) => {
                shape.push(*length);
                let size = item.cells();
                let items = |&place: &Place| (0..*length).map(move |index| place.moved_by(1 + index * size));
                self.add_parts(name, item, shape, places.iter().flat_map(items).collect());
            }
            StateLayout::List(item) => {
                let length = |place: &Place| Place { list: Some((place.cell, InList::Length)), cell: 0 };
                self.add_part(&format!("{name}.len"), shape.clone(), Kind::Int, places.iter().map(length).collect());
                let size = item.cells();
                let room = (self.list_cells / size / places.len().max(1)).next_power_of_two().max(FEWEST_LIST_ITEMS);
                shape.push(room);
                let items = |&Place { cell, .. }: &Place| {
                    (0..room)
                        .map(move |index| Place { list: Some((cell, InList::Item { index, room, size })), cell: 0 })
                };
                self.add_parts(name, item, shape, places.iter().flat_map(items).collect());
            }
            StateLayout::Map(fields) => {
                let mut offset = 0;
                for field in fields {
                    let path = if name.is_empty() { field.name.clone() } else { format!("{name}.{}", field.name) };
                    let moved = places.iter().map(|place| place.moved_by(offset)).collect();
                    self.add_parts(&path, &field.layout, shape.clone(), moved);
                    offset += field.layout.cells();
                }
            }
        }
    }

    fn add_part(&mut self, name: &str, shape: Vec<usize>, kind: Kind, places: Vec<Place>) {
        self.parts.push(ObservationPart { name: name.to_owned(), shape });
        self.sources.push((kind, places));
    }
}

enum Kind {
    Bool,
    Int,
    Bits,
}

/// Where a value lies in a view.
#[derive(Clone, Copy)]
struct Place {
    /// The cell of the list that holds it, if one does, and where in that list.
    list: Option<(usize, InList)>,
    /// Counted from the start of the view, or of the list's item.
    cell: usize,
}

#[derive(Clone, Copy)]
enum InList {
    Length,
    Item { index: usize, room: usize, size: usize },
}

impl Place {
    fn moved_by(self, cells: usize) -> Self {
        Self { cell: self.cell + cells, ..self }
    }

    #[inline]
    fn read(&self, view: &[u64]) -> u64 {
        let Some((list, part)) = self.list else { return view[self.cell] };
        let start = StateLayout::start_of_list(view, list);
        let InList::Item { index, room, size } = part else { return view[start] };
        // A list that outgrows its room shows its latest items.
        let length = view[start] as usize;
        let index = length.saturating_sub(room) + index;
        if index < length { view[start + 1 + index * size + self.cell] } else { 0 }
    }
}
