//! Answers a defection with one, but forgives some, which ends the feuds that noise starts.
const GAME = "dilemma";
const PARAMS = #{ forgiveness: 0.33 };

fn choose(turn, w) {
    if turn.board.rival_defected && rand_float() >= w.forgiveness { "defect" } else { "cooperate" }
}
