//! Raises with a pair or a king, calls with a queen, and folds a jack to a raise once the shared card has missed it.
const GAME = "leduc";

fn choose(turn, w) {
    let board = turn.board;
    if (board.has_pair || board.rank == 2) && board.raises < if board.has_pair { 2 } else { 1 } { return "raise"; }
    let is_beaten = board.rank == 0 && board.shared_rank > 0;
    if is_beaten && board.to_call > 0 { "fold" } else { "call" }
}
