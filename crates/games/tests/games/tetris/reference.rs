//! The board primitives once more, straight from their definitions.

use std::collections::HashSet;

use super::*;

const ROWS: i32 = 32;

pub struct Cells {
    filled: HashSet<(i32, i32)>,
    heights: [i32; WIDTH],
}

fn count<T>(items: impl IntoIterator<Item = T>) -> i32 {
    items.into_iter().count() as i32
}

fn everywhere() -> impl Iterator<Item = (i32, i32)> {
    (0..10).flat_map(|x| (0..ROWS).map(move |y| (x, y)))
}

impl Cells {
    pub fn new(board: &Board) -> Self {
        let filled: HashSet<_> = everywhere().filter(|&(x, y)| board.filled(x as usize, y as u32)).collect();
        let height = |x| filled.iter().filter(|cell| cell.0 == x as i32).map(|cell| cell.1 + 1).max().unwrap_or(0);
        Self { heights: std::array::from_fn(height), filled }
    }

    /// `None` for the primitives that read more than the cells.
    pub fn primitive(&self, name: &str, rows: i32) -> Option<i32> {
        let h = self.heights;
        let lowest = *h.iter().min()?;
        let highest = *h.iter().max()?;
        let rises = || h.windows(2).map(|pair| pair[1] - pair[0]);
        let well = h.iter().position(|&height| height == lowest)?;
        let stack = [&h[..well], &h[well + 1..]].concat();
        let stack_gaps = || stack.windows(2).map(|pair| (pair[1] - pair[0]).abs());
        let well_cells = || everywhere().filter(|&(x, y)| self.is_well(x, y));
        Some(match name {
            "holes" => count(self.holes()),
            "row_transitions" => {
                (0..rows).map(|y| count((0..=10).filter(|&x| self.solid(x - 1, y) != self.solid(x, y)))).sum()
            }
            "column_transitions" => count(everywhere().filter(|&(x, y)| self.solid(x, y - 1) != self.solid(x, y))),
            "wells" => well_cells().map(|(x, y)| self.depth(x, y)).sum(),
            "well_runs" => well_cells()
                .filter(|&(x, y)| !(y + 1..ROWS).take_while(|&y| !self.solid(x, y)).any(|y| self.is_well(x, y)))
                .map(|(x, y)| (1..=self.depth(x, y)).sum::<i32>())
                .sum(),
            "hole_depth" => count(self.filled.iter().filter(|&&(x, y)| (0..y).any(|y| !self.solid(x, y)))),
            "rows_with_holes" => count(self.holes().map(|hole| hole.1).collect::<HashSet<_>>()),
            "pattern_diversity" => count((-2..=2).filter(|&wanted| rises().any(|rise| rise == wanted))),
            "max_height" => highest,
            "min_height" => lowest,
            "bumpiness" => rises().map(i32::abs).sum(),
            "total_height" => h.iter().sum(),
            "free_rows" => (rows - highest).max(0),
            "sealed_holes" => count(self.holes()) - self.open_holes(),
            "open_holes" => self.open_holes(),
            "covered_cells" => (0..10)
                .filter_map(|x| self.holes().filter(|hole| hole.0 == x).last())
                .map(|(x, y)| count((y..ROWS).filter(|&y| self.solid(x, y))))
                .sum(),
            "edge_drop" => h[1..9].iter().max()? - h[0].min(h[9]),
            "flats" => count(rises().filter(|&rise| rise == 0)),
            "steps_up" => count(rises().filter(|&rise| rise == 1)),
            "steps_down" => count(rises().filter(|&rise| rise == -1)),
            "double_steps" => count(rises().filter(|rise| rise.abs() == 2)),
            "cliffs" => count(rises().filter(|rise| rise.abs() >= 3)),
            "fitting_pieces" => count(Piece::ALL.into_iter().filter(|&piece| self.lowest_flush(piece).is_some())),
            "flush_heights" => {
                let none = self.heights.iter().max().unwrap() + 1;
                Piece::ALL.into_iter().map(|piece| self.lowest_flush(piece).unwrap_or(none)).sum()
            }
            "well_column" => well as i32,
            "well_depth" => count((lowest..ROWS).take_while(|&y| self.lacking(y) == 1)),
            "stack_bumpiness" => stack_gaps().sum(),
            "stack_bumpiness_squared" => stack_gaps().map(|gap| gap * gap).sum(),
            "t_slots" => count(self.t_slots().map(|slot| slot.0).collect::<HashSet<_>>()),
            "t_slot_lines" => self.t_slots().map(|(_, y)| self.completed(y - 1, &[1, 3])).max().unwrap_or(0),
            "t_notches" => count((1..9).filter(|&x| {
                let supported = [x - 2, x + 2].iter().any(|&moment| self.height(moment) > self.height(x - 1));
                self.height(x - 1) == self.height(x + 1) && self.height(x) < self.height(x - 1) && supported
            })),
            "t_twist_lines" => self.t_twists().map(|y| self.completed(y, &[1, 2, 1])).max().unwrap_or(0),
            _ => return None,
        })
    }

    fn solid(&self, x: i32, y: i32) -> bool {
        !(0..10).contains(&x) || y < 0 || (y < self.height(x) && self.filled.contains(&(x, y)))
    }

    fn height(&self, x: i32) -> i32 {
        self.heights.get(x as usize).copied().unwrap_or(0)
    }

    fn holes(&self) -> impl Iterator<Item = (i32, i32)> {
        everywhere().filter(|&(x, y)| y < self.height(x) && !self.solid(x, y))
    }

    fn is_well(&self, x: i32, y: i32) -> bool {
        !self.solid(x, y) && self.solid(x - 1, y) && self.solid(x + 1, y)
    }

    fn depth(&self, x: i32, y: i32) -> i32 {
        count((0..=y).rev().take_while(|&y| !self.solid(x, y)))
    }

    fn lacking(&self, y: i32) -> i32 {
        count((0..10).filter(|&x| !self.solid(x, y)))
    }

    /// Counts the rows, from `y` up, that the given numbers of extra cells would complete.
    fn completed(&self, y: i32, cells: &[i32]) -> i32 {
        count((y..).zip(cells).filter(|&(y, &cells)| self.lacking(y) == cells))
    }

    fn open_holes(&self) -> i32 {
        let mut air = HashSet::new();
        let mut frontier = vec![(0, ROWS - 1)];
        while let Some((x, y)) = frontier.pop() {
            if y < ROWS && !self.solid(x, y) && air.insert((x, y)) {
                frontier.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
            }
        }
        count(self.holes().filter(|hole| air.contains(hole)))
    }

    /// The bottom row of the lowest drop that leaves no hole.
    fn lowest_flush(&self, piece: Piece) -> Option<i32> {
        let drops = (0..4).flat_map(|rotation| (0..10).map(move |x| (piece.form(rotation).cells, x)));
        let bottom = |(cells, x): ([(i8, i8); 4], i32)| {
            let underside = cells.iter().filter(|&&(dx, dy)| !cells.contains(&(dx, dy - 1)));
            let rows: HashSet<_> = underside.map(|&(dx, dy)| self.height(x + dx as i32) - dy as i32).collect();
            let is_flush = rows.len() == 1 && cells.iter().all(|&(dx, _)| (0..10).contains(&(x + dx as i32)));
            if is_flush { cells.iter().map(|&(dx, _)| self.height(x + dx as i32)).min() } else { None }
        };
        drops.filter_map(bottom).min()
    }

    /// The centres of T-slots.
    fn t_slots(&self) -> impl Iterator<Item = (i32, i32)> {
        everywhere().filter(|&(x, y)| {
            let roofed = |moment: i32| {
                !self.solid(x + moment, y) && self.solid(x + moment, y + 1) && self.height(x - moment) <= y
            };
            let floor = self.height(x) < y && self.solid(x - 1, y - 1) && self.solid(x + 1, y - 1);
            (1..9).contains(&x) && floor && (roofed(-1) || roofed(1))
        })
    }

    /// The lowest rows of the shafts into which an upright T twists.
    fn t_twists(&self) -> impl Iterator<Item = i32> {
        let is_twist = |x: i32, y: i32, moment: i32| {
            let shaft = (y..y + 4).all(|y| !self.solid(x, y)) && self.solid(x, y + 4);
            let notch = self.solid(x + moment, y) && !self.solid(x + moment, y + 1) && self.height(x + moment) == y + 3;
            let approach = (0..10).contains(&(x + 2 * moment)) && self.height(x + 2 * moment) <= y + 3;
            shaft && notch && approach && self.solid(x - moment, y) && self.solid(x - moment, y + 2)
        };
        everywhere().filter(move |&(x, y)| is_twist(x, y, 1) || is_twist(x, y, -1)).map(|(_, y)| y)
    }
}
