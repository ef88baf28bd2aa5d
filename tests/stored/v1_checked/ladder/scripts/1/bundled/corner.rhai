//! Keeps to the top left corner: the first legal move of left, up, right and down.
const GAME = "2048";

const PREFERENCE = #{ left: 3, up: 2, right: 1, down: 0 };

// The search only offers legal moves, so ranking the directions is enough.
fn reward(step, w) {
    PREFERENCE[step.direction]
}
