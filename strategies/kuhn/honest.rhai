//! Bets the king, calls with the queen too, and never bluffs.
const GAME = "kuhn";

fn choose(turn, w) {
    let lowest = if turn.board.facing_bet { 1 } else { 2 };
    if turn.board.card >= lowest { "bet" } else { "pass" }
}
