//! Plays any legal move: the baseline that everything should beat.
const GAME = "2048";

fn choose(turn, w) {
    pick(turn.moves)
}
