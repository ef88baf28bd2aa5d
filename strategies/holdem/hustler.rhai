//! Plays as `stoic` does until its rival shows a weakness, and then leans away from the equilibrium to punish it.
const EXTENDS = "stoic";
const PARAMS = #{
    // How far it leans: 0 is the equilibrium, and 1 is the plot's own play.
    lean: 0,
    // The plot's own play raises above this equity, and also below `bluff_below` if the rival has not raised.
    raise_above: 0.5,
    bluff_below: 0,
    // How much each of the rival's raises lowers the equity that it reckons with.
    respect: 0,
    // What it must have seen of a rival to name its weakness.
    moves_to_judge: 12,
    rarely_folds: 0.05,
    mostly_raises: 0.7,
    seldom_raises: 0.25,
    often_folds: 0.3,
};
const PLOTS = #{
    balanced: #{},
    // A rival that only calls cannot be bluffed, and pays off every better hand.
    milk: #{ lean: 1 },
    // A rival that raises with anything tells nothing by it.
    stand: #{ lean: 1, raise_above: 0.52 },
    // A rival that folds often and raises seldom gives up small pots, and means it when it bets.
    press: #{ lean: 0.9, raise_above: 0.72, bluff_below: 0.72, respect: 2.5 },
};
const DEFAULT_PLOT = "balanced";

fn plot(turn, w) {
    let board = turn.board;
    if board.rival_moves < w.moves_to_judge { return "balanced"; }
    if board.rival_fold_rate < w.rarely_folds {
        if board.rival_raise_rate > w.mostly_raises { return "stand"; }
        if board.rival_raise_rate < w.rarely_folds { return "milk"; }
    }
    if board.rival_fold_rate > w.often_folds && board.rival_raise_rate < w.seldom_raises { "press" } else { "balanced" }
}

fn choose(turn, w) {
    let odds = turn.policy;
    for step in turn.moves { odds[step.name] *= 1 - w.lean; }
    odds[own_move(turn.board, w)] += w.lean;
    odds
}

fn own_move(board, w) {
    // A rival that has raised is taken to hold the best of several random hands.
    let equity = board.equity ** (1 + w.respect * board.rival_raises_in_hand);
    let is_bluff = board.rival_raises_in_hand == 0 && equity < w.bluff_below;
    if board.can_raise && (equity > w.raise_above || is_bluff) { return "raise"; }
    if board.to_call == 0 || equity > board.pot_odds { "call" } else { "fold" }
}
