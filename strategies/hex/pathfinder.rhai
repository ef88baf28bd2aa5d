//! Shortens its own path across the board and lengthens the rival's, two stones ahead. One to learn from.
const GAME = "hex";
const WEIGHTS = #{
    distance: -10,
    rival_distance: 10,
    bridges: 3,
};
const SEARCH = #{ depth: 2 };

// Many moves leave the paths as they were, and then the one nearest the middle is best.
fn reward(step, w) {
    let size = step.before.size;
    -0.1 * (abs(step.move % size - size / 2) + abs(step.move / size - size / 2))
}
