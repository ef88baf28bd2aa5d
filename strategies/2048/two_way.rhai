//! Slides left or up, at random.
const GAME = "2048";
const RULES = "classroom";

// `three_way` and `four_way` extend this script, and replace only this function.
fn directions() {
    ["left", "up"]
}

fn choose(turn, w) {
    // Under `standard` rules a slide that changes nothing is illegal, so choose among the legal.
    let wanted = directions();
    let moves = [];
    for step in turn.moves {
        if step.direction in wanted { moves.push(step); }
    }
    pick(if moves.is_empty() { turn.moves } else { moves })
}
