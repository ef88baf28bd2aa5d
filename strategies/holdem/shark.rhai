//! Watches how its rival plays, and changes its plot to take the most from that.
const GAME = "holdem";
const PARAMS = #{
    // The chance of winning at which it raises: before the flop, and after it.
    open_above: 0.45,
    bet_above: 0.58,
    // It also bets the hands below this, which could win no other way.
    bluff_below: 0.15,
    // How much each of the rival's raises tells of its hand.
    respect: 0.55,
    // What it asks beyond the pot's odds before it calls, on each round.
    caution: [0.04, 0.0, 0.0, -0.04],
    // What it must have seen of a rival to name it.
    moves_to_judge: 14,
    rarely_folds: 0.08,
    mostly_raises: 0.55,
    seldom_raises: 0.3,
};
const PLOTS = #{
    // Until it knows better: sound play, with a few bluffs.
    probe: #{},
    // A rival that never folds cannot be bluffed, and pays off every better hand.
    milk: #{ open_above: 0.5, bet_above: 0.5, bluff_below: 0 },
    // A rival that raises with anything tells nothing by it.
    stand: #{ open_above: 0.5, bet_above: 0.52, bluff_below: 0, respect: 0, caution: [0, 0, 0, 0] },
    // A rival that folds often and raises seldom gives up small pots, and means it when it bets.
    press: #{ open_above: 0, bet_above: 0.62, bluff_below: 0.45, respect: 1.6 },
};
const DEFAULT_PLOT = "probe";

fn plot(turn, w) {
    let board = turn.board;
    if board.rival_moves < w.moves_to_judge { return "probe"; }
    if board.rival_raise_rate > w.mostly_raises { return "stand"; }
    if board.rival_fold_rate < w.rarely_folds { return "milk"; }
    if board.rival_raise_rate < w.seldom_raises { "press" } else { "probe" }
}

fn choose(turn, w) {
    let board = turn.board;
    let chance = chance_to_win(board, w);
    let is_raised = board.rival_raises_in_hand > 0;
    let enough = if board.round > 0 { w.bet_above } else if is_raised { max(w.open_above, 0.5) } else { w.open_above };
    let is_bluff = board.round > 0 && !is_raised && (chance < w.bluff_below || (board.outs >= 8 && w.bluff_below > 0));
    if board.can_raise && (chance > enough || is_bluff) { return "raise"; }
    if board.to_call == 0 || chance > board.pot_odds + w.caution[board.round] { "call" } else { "fold" }
}

fn chance_to_win(board, w) {
    // A rival that has raised is taken to hold the best of several random hands.
    let rivals = 1 + w.respect * board.rival_raises_in_hand;
    if board.round == 0 { return board.strength / (board.strength + (1 - board.strength) * sqrt(rivals)); }
    // The cards to come may spoil a lead, or make a hand: each of them is one of the outs once in 46 times.
    let cards_to_come = 3 - board.round;
    let ahead = board.strength ** rivals;
    ahead * (1 - 0.06 * cards_to_come) + (1 - ahead) * cards_to_come * (board.outs + 3) / 46
}
