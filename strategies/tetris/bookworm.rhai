//! Opens with a T-spin double from a book, and then hands over to the search of `champion`.
//!
//! The pictures are forms of the TKI opening, top row first. A larger book can be a file: `load("book.json")`.
const EXTENDS = "champion";

const BOOK = [
    ["...JJJ....", "L..ZZJS...", "LTTTZZSSOO", "LLTIIIISOO"],
    ["....LLL...", "...ZLSS..J", "OOZZSSTTTJ", "OOZIIIITJJ"],
    [".......J..", "L..ZZ.SJJJ", "LTTTZZSSOO", "LLTIIIISOO"],
    ["..L.......", "LLLZ.SS..J", "OOZZSSTTTJ", "OOZIIIITJJ"],
];

fn choose(turn, w) {
    if turn.move_number == 1 && turn.board.max_height == 0 {
        this.page = BOOK.find(|page| !book_moves(turn.moves, page, 7).is_empty());
    }
    if turn.move_number > 7 || this.page == () { return; }
    // The search picks among these, or among all moves if there are none.
    book_moves(turn.moves, this.page, 8 - turn.move_number)
}

fn book_moves(moves, page, pieces) {
    moves.filter(|step| can_finish(step, page, pieces))
}

// Whether this move and those after it can place that many pieces of the page, as far as they are known.
fn can_finish(step, page, pieces) {
    let is_on_page = step.cells.all(|cell| cell[1] < page.len() && page[-1 - cell[1]][cell[0]] == step.piece);
    if !is_on_page || (step.piece == "T" && pieces > 1) { return false; }
    pieces == 1 || step.board.queue.is_empty() || step.board.moves().some(|next| can_finish(next, page, pieces - 1))
}
