//! A position, and a choice between two of its moves, as text.

use plotwright_core::text::printable;
use plotwright_core::{Candidate, Cell, Grid, MOVES_OPTION, Result, Turn, WrittenPosition};

use crate::format::{move_value, side_by_side, table};

/// The options that only repeat what a heading says, or that people do not need in order to read a position.
const UNSHOWN_OPTIONS: [&str; 7] = [MOVES_OPTION, "seat", "moves-made", "score", "opener", "falling", "frame"];
const SEATS_IN_A_ROW: usize = 4;

/// The board of the seat to move, beside those of its rivals, each with its pieces and counters.
pub fn lines(turn: Turn<'_>, written: Option<&WrittenPosition>) -> Result<Vec<String>> {
    let Turn { position, seat } = turn;
    let seats = [vec![seat], position.rivals_with_boards(seat)].concat();
    let grids: Vec<Grid> = seats.iter().map(|&seat| position.board_seen_by(seat)).collect::<Result<_>>()?;
    let all_written = Vec::from_iter(written.into_iter().flat_map(|own| [own].into_iter().chain(&own.rivals)));
    let mut blocks = Vec::new();
    for (index, board) in cropped(&Vec::from_iter(&grids)).into_iter().enumerate() {
        let options = all_written.get(index).into_iter().flat_map(|written| &written.options);
        let options = options.filter(|(name, _)| !UNSHOWN_OPTIONS.contains(&name.as_str()));
        let mut block = side_by_side(&[board, options.map(|(name, value)| format!("{name} {value}")).collect()]);
        if seats.len() > 1 {
            block.insert(0, format!("seat {}{}", seats[index], if index == 0 { ", to move" } else { "" }));
        }
        blocks.push(block);
    }
    Ok(blocks.chunks(SEATS_IN_A_ROW).flat_map(side_by_side).map(|line| printable(&line)).collect())
}

/// Each move under a title and its name: as a piece of `@` where it lands, or else as the board after it.
pub fn moves_side_by_side(turn: Turn<'_>, moves: &[(&str, &Candidate)]) -> Result<Vec<String>> {
    let mut grids = Vec::new();
    for (_, candidate) in moves {
        let mut plan = turn.position.draw_plan(turn.seat, candidate.mv)?.grid;
        let mut has_piece = false;
        for cell in plan.0.iter_mut().flatten().filter(|cell| matches!(cell, Cell::Outline(_))) {
            *cell = Cell::Text('@');
            has_piece = true;
        }
        grids.push(match (has_piece, candidate.readings.is_empty()) {
            (true, _) => plan,
            (false, false) => candidate.grid.clone(),
            // What follows the move is hidden, so its board is the position's own.
            (false, true) => Grid::default(),
        });
    }
    let block = |((title, candidate), board): (&(&str, &Candidate), Vec<String>)| {
        [vec![format!("{title}: {}", printable(&candidate.label))], board].concat()
    };
    Ok(side_by_side(&Vec::from_iter(moves.iter().zip(cropped(&Vec::from_iter(&grids))).map(block))))
}

/// A table of the terms that make up the values of two moves.
pub fn shares_of_both([(first_title, first), (second_title, second)]: [(&str, &Candidate); 2]) -> Vec<String> {
    let mut names: Vec<&str> = Vec::new();
    for share in first.shares.iter().chain(&second.shares) {
        if share.amount != 0.0 && !names.contains(&share.name.as_str()) {
            names.push(&share.name);
        }
    }
    let row = |name: &str| {
        let share = |candidate: &Candidate| candidate.shares.iter().find(|it| it.name == name).map(|it| it.amount);
        let amounts = [first, second].map(|candidate| share(candidate).map_or("-".to_owned(), move_value));
        [&[name.to_owned()][..], &amounts].concat()
    };
    let total = vec!["value".to_owned(), move_value(first.value), move_value(second.value)];
    let rows = names.into_iter().map(row).chain([total]);
    let mut lines = Vec::from_iter(table(&["", first_title, second_title], rows, &[0]).lines().map(str::to_owned));
    if first.depth != second.depth {
        lines.push(format!("(searched {} and {} moves deep)", first.depth, second.depth));
    }
    lines
}

/// The grids as text, without the empty rows that all of them have at the top, but for one.
pub fn cropped(grids: &[&Grid]) -> Vec<Vec<String>> {
    let rows = grids.iter().map(|grid| grid.0.len() - grid.headroom() + 1).max().unwrap_or(0);
    let crop = |grid: &&Grid| grid.lines().split_off(grid.0.len().saturating_sub(rows));
    grids.iter().map(crop).collect()
}

/// Indents lines, and ends each with a line break.
pub fn indented(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("    {}", line.as_ref()).trim_end().to_owned() + "\n").collect()
}
