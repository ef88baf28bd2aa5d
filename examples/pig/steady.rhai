//! Rolls until the pot holds 20, or enough to win.
const GAME = "pig";
const PARAMS = #{ limit: 20 };

fn reward(step, w) {
    let board = step.before;
    if step.rolls { min(w.limit, board.needed) - board.pot - 0.5 } else { 0 }
}
