//! Plays close to an equilibrium: it bluffs and calls just often enough, whoever it plays.
//!
//! Its model was made by this command, from a copy of the script:
//!   plotwright train stoic.rhai --rule hands=1 --games 3000000 --threads 1 --seed 1
const GAME = "holdem";
const MODEL = #{ file: "stoic.safetensors", goal: "equilibrium" };
// The model makes the moves. This short search only gives them values for `explain` to show.
const SEARCH = #{ playouts: 1000, rollout: 10 };

// All that it tells apart: the betting, and what its cards are worth.
fn situation(board) {
    let betting = [board.round, board.round_betting, board.last_raiser, pot_size(board)];
    if board.round == 0 { return betting + [to_int(200 * board.equity)]; }
    betting + [equity_band(board), is_drawing(board), to_int(board.board_paired || board.board_suited >= 3)]
}

// The pot before this round's bets, in sizes that grow with it.
fn pot_size(board) {
    if board.round == 0 { return 0; }
    let bet = if board.round == 1 { 2 } else { 4 };
    let pot = board.pot - 2 * bet * board.raises + board.to_call;
    [4, 8, 12, 16, 24, 32].filter(|size| pot > size).len()
}

// The bands are narrower for good hands, since those meet in the large pots.
fn equity_band(board) { to_int(8 * board.equity + 10 * board.equity ** 5) }

// A draw and a weak pair may have the same equity, but only the draw knows by the river whether it has won.
fn is_drawing(board) { to_int(board.outs >= 8) }
