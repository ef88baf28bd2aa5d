//! Counts material, likes the centre, and looks three moves ahead. One to learn from.
const GAME = "chess";
const WEIGHTS = #{
    material: 100,
    centre: 10,
    mobility: 3,
    passed_pawns: 3,
};
const SEARCH = #{ depth: 3 };

// A search that stopped in the middle of an exchange would count a piece that is about to be lost.
fn noisy(step, w) { step.board.pieces < step.before.pieces }

// Trying the moves that win the most first lets alpha-beta skip more of the others.
fn prior(step, w) { step.board.material - step.before.material }
