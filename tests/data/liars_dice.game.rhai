//! Liar's Dice with a die each, as in OpenSpiel. A bid is 6 × (quantity - 1) + (face - 1), and sixes are wild. The
//! state keeps only the last bid, so a solver has to recall the rest.
const SEATS = 2;
const ACTIONS = 13;
const LIAR = 12;
const UNROLLED = -1;
const HIDDEN = -2;

fn start() { #{ dice: [UNROLLED, UNROLLED], bid: -1, seat: 0, is_called: false } }

fn to_move(state) { if UNROLLED in state.dice { CHANCE } else { state.seat } }

fn moves(state) {
    if state.is_called { return 0..0; }
    if UNROLLED in state.dice { 0..6 } else if state.bid < 0 { 0..LIAR } else { state.bid + 1..LIAR + 1 }
}

fn play(state, move) {
    let seat = state.dice.index_of(UNROLLED);
    if seat >= 0 {
        state.dice[seat] = move;
    } else if move == LIAR {
        state.is_called = true;
    } else {
        state.bid = move;
        state.seat = 1 - state.seat;
    }
    state
}

fn payoff(state, seat) {
    if !state.is_called { return 0; }
    let is_true = state.dice.filter(|die| die == state.bid % 6 || die == 5).len() > state.bid / 6;
    if is_true == (seat == state.seat) { -1 } else { 1 }
}

fn view(state, seat) {
    if state.dice[1 - seat] != UNROLLED && !state.is_called { state.dice[1 - seat] = HIDDEN; }
    state
}
