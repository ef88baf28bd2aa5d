//! Kuhn poker, the smallest game with bluffs: three cards, an ante of 1, and one bet of 1.
const SEATS = 2;
const GOAL = "score";
const UNIT = "chips";
const ACTIONS = 2;
const PRIMITIVES = #{
    card: "Your card: 0 for the jack, 1 for the queen, 2 for the king",
    facing_bet: "Whether the last move was a bet",
    turns: "How many moves the seats have made",
};

const PASS = 0;
const BET = 1;
const CARDS = ["J", "Q", "K"];
const UNDEALT = -1;
const HIDDEN = -2;

// ---- The rules

fn start() { #{ cards: [UNDEALT, UNDEALT], history: [] } }

fn to_move(state) { if UNDEALT in state.cards { CHANCE } else { state.history.len() % 2 } }

fn moves(state) {
    if UNDEALT in state.cards { deck(state) } else if is_finished(state) { [] } else { [PASS, BET] }
}

fn play(state, move) {
    let seat = state.cards.index_of(UNDEALT);
    if seat >= 0 { state.cards[seat] = move; } else { state.history.push(move); }
    state
}

// To pass in answer to a bet is to fold, and to bet is to call.
fn payoff(state, seat) {
    if !is_finished(state) { return 0; }
    if has_folded(state) { return if state.history.len() % 2 == seat { 1 } else { -1 }; }
    sign(state.cards[seat] - state.cards[1 - seat]) * (1 + state.history[-1])
}

fn view(state, seat) {
    let is_shown = state.cards[1 - seat] == UNDEALT || (is_finished(state) && !has_folded(state));
    if !is_shown { state.cards[1 - seat] = HIDDEN; }
    state
}

fn guess(view, seat) {
    if view.cards[1 - seat] == HIDDEN { view.cards[1 - seat] = pick(deck(view)); }
    view
}

fn deck(state) { (0..3).filter(|card| card !in state.cards) }

fn is_finished(state) { state.history.len() >= 2 && state.history != [PASS, BET] }

fn has_folded(state) { state.history[-2] == BET && state.history[-1] == PASS }

// ---- Notation

fn move_name(state, move) { if to_move(state) == CHANCE { CARDS[move] } else { ["pass", "bet"][move] } }

fn other_names(state, move) {
    if to_move(state) == CHANCE { return []; }
    if facing_bet(state, 0) { [["p", "fold"], ["b", "call"]][move] } else { [["p", "check"], ["b"]][move] }
}

fn draw(state) {
    let rows = (0..2).map(|seat| `seat ${seat}  ${if state.cards[seat] < 0 { "?" } else { CARDS[state.cards[seat]] }}`);
    rows + [state.history.reduce(|text, move| text + ["pass ", "bet "][move], "")]
}

fn scene(view, seat) {
    let shapes = [#{ shape: "table", size: [7, 4] }];
    for owner in 0..2 {
        let y = if owner == seat { 2.5 } else { 0.5 };
        let bets = view.history.filter(|move, turn| move == BET && turn % 2 == owner).len();
        let card = view.cards[owner];
        shapes.push(#{ shape: "label", at: [0, y], align: "left", seat: owner });
        if card != UNDEALT { shapes.push(#{ shape: "card", at: [4.2, y], text: if card >= 0 { CARDS[card] } }); }
        shapes.push(#{ shape: "counter", at: [5.6, y], seat: owner, value: 1 + bets });
    }
    let words = view.history.map(|move, turn| word_for(move, turn > 0 && view.history[turn - 1] == BET));
    shapes.push(#{ shape: "caption", text: words.reduce(|text, word| `${text}, ${word}`, "").sub_string(2) });
    if !is_finished(view) {
        let is_facing = facing_bet(view, seat);
        return shapes + [PASS, BET].map(|move| #{ shape: "button", move: move, text: word_for(move, is_facing) });
    }
    let winner = if payoff(view, 0) > 0 { 0 } else { 1 };
    let how = if has_folded(view) { "by a fold" } else { "with the higher card" };
    shapes + [#{ shape: "caption", seat: winner, text: `won ${payoff(view, winner)} ${how}` }]
}

fn word_for(move, is_facing_bet) { if is_facing_bet { ["fold", "call"][move] } else { ["check", "bet"][move] } }

// ---- What strategies can read

fn card(state, seat) { state.cards[seat] }

fn facing_bet(state, seat) { !state.history.is_empty() && state.history[-1] == BET }

fn turns(state, seat) { state.history.len() }
