//! Empties the well whenever the known pieces can, and otherwise plays as `champion`.
const EXTENDS = "champion";
const PARAMS = #{ rows: 4, pieces: 5 }; // the tallest clear to look for, and the longest

fn choose(turn, w) {
    for rows in max(turn.board.max_height, 1)..=w.rows.to_int() {
        let cells_left = 10 * rows - turn.board.total_height + turn.board.holes;
        if cells_left % 4 != 0 || cells_left / 4 > w.pieces { continue; }
        let first = turn.moves.find(|step| leads_to_clear(step, rows));
        if first != () { return first; }
    }
}

// Whether the known pieces can go on from this move to fill the lowest `rows` rows exactly.
fn leads_to_clear(step, rows) {
    if step.perfect_clear { return true; }
    let board = step.board;
    let rows = rows - step.lines;
    if board.max_height > rows || board.queue.is_empty() || !has_room_in_fours(board, rows) { return false; }
    board.moves().some(|next| leads_to_clear(next, rows))
}

// No piece can cross between two columns that have no empty cells side by side.
fn has_room_in_fours(board, rows) {
    let all = (1 << rows) - 1;
    let room = 0;
    for x in 0..9 {
        let empty = all ^ board.column(x);
        room += empty.count_ones();
        if (empty & (all ^ board.column(x + 1))) == 0 && room % 4 != 0 { return false; }
    }
    true
}
