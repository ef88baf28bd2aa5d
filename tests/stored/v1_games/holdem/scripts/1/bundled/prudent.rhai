//! Raises good hands, calls with fair ones and gives up the rest, whoever it plays. One to learn from.
const GAME = "holdem";
const PARAMS = #{
    raise_above: 0.7,
    // A rival that bets is likely to hold better than a random hand, so the pot's odds are not quite enough.
    caution: 0.2,
};

fn choose(turn, w) {
    let board = turn.board;
    if board.strength > w.raise_above && board.can_raise { return "raise"; }
    if board.to_call == 0 || board.strength > board.pot_odds + w.caution { "call" } else { "fold" }
}
