//! Plays any legal move: the baseline that everything should beat.
const GAME = "tetris";

// `choose` skips the search. `pick` is seeded, so a game can be repeated.
fn choose(turn, w) {
    pick(turn.moves)
}
