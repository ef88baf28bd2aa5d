//! Monte Carlo tree search that knows about bridges.
//! Two stones with two empty cells between them cannot be cut apart, as long as their owner answers a stone in one of
//! those cells by taking the other.
const GAME = "hex";
const PARAMS = #{
    saving: 3.0,
    near: 1.0,
    central: 0.3,
};
const SEARCH = #{ method: "mcts", playouts: 10_000, exploration: 0.35 };

// Random games in which bridges hold say far more about a position than wholly random ones.
fn playout(step, w) { if step.move == step.before.bridge_to_save { 10_000 } else { 1 } }

// The search looks first at saving a bridge, at the cells around the last stone, and at the middle of the board.
fn prior(step, w) {
    let board = step.before;
    let middle = board.size * board.size / 2;
    let logit = -w.central * steps_between(step.move, middle, board.size);
    if board.last >= 0 && steps_between(step.move, board.last, board.size) <= 2 { logit += w.near; }
    if step.move == board.bridge_to_save { logit += w.saving; }
    logit
}

fn steps_between(from, to, size) {
    let columns = to % size - from % size;
    let rows = to / size - from / size;
    (abs(columns) + abs(rows) + abs(columns + rows)) / 2
}
