//! Knows nothing but the rules: makes the move after which random play scores most.
//!
//! Try `--set rollouts=1000`.
const GAME = "2048";
const PARAMS = #{ rollouts: 100 };

fn choose(turn, w) {
    let totals = turn.moves.map(|step| total_after(step, w.rollouts.to_int()));
    let highest = totals.reduce(|most, total| max(most, total), 0);
    turn.moves[totals.index_of(highest)]
}

fn total_after(step, rollouts) {
    let total = 0;
    for i in 0..rollouts { total += play_out(step); }
    total
}

// The points of this move, and of random ones until the game is lost.
fn play_out(step) {
    let points = 0;
    loop {
        points += step.gained;
        let moves = step.board.sample().moves();
        if moves.is_empty() { return points; }
        step = pick(moves);
    }
}
