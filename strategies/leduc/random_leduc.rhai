//! Makes any legal move.
const GAME = "leduc";

fn choose(turn, w) {
    let odds = #{};
    for step in turn.moves { odds[step.name] = 1; }
    odds
}
