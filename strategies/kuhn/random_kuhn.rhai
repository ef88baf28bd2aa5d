//! Passes or bets, with even odds.
const GAME = "kuhn";

fn choose(turn, w) {
    let odds = #{};
    for step in turn.moves { odds[step.name] = 1; }
    odds
}
