//! Leduc hold'em: two jacks, two queens and two kings.
//! Each seat antes 1 and gets a card, and after a round of betting one card is shared. A raise is 2 in the first round
//! and 4 in the second, with at most two in each. A pair wins, or else the higher card.
const SEATS = 2;
const GOAL = "score";
const UNIT = "chips";
const ACTIONS = 3;
const PRIMITIVES = #{
    rank: "Your card: 0 for a jack, 1 for a queen, 2 for a king",
    shared_rank: "The same for the shared card, or -1 before it is dealt",
    has_pair: "Whether your card pairs the shared one",
    pot: "The chips that both seats have put in",
    to_call: "The chips that a call would cost you",
    raises: "How many raises this round has had",
};

const FOLD = 0;
const CALL = 1;
const RAISE = 2;
const MOVES = ["fold", "call", "raise"];
const CARDS = ["Js", "Jh", "Qs", "Qh", "Ks", "Kh"];
// The place of the shared card in `cards`, after those of the two seats.
const SHARED = 2;
const UNDEALT = -1;
const HIDDEN = -2;

// ---- The rules

// `rounds` has the moves of each round of betting.
fn start() { #{ cards: [UNDEALT, UNDEALT, UNDEALT], stakes: [1, 1], round: 0, rounds: [[], []] } }

fn to_move(state) { if is_dealing(state) { CHANCE } else { betting(state).len() % 2 } }

fn moves(state) {
    if is_dealing(state) { return deck(state); }
    if has_folded(state) || is_called(state) { return []; }
    let list = if state.stakes[0] == state.stakes[1] { [CALL] } else { [FOLD, CALL] };
    if raises(state, 0) < 2 { list.push(RAISE); }
    list
}

fn play(state, move) {
    let seat = to_move(state);
    if seat == CHANCE {
        state.cards[state.cards.index_of(UNDEALT)] = move;
        return state;
    }
    state.rounds[state.round].push(move);
    if move != FOLD { state.stakes[seat] = state.stakes[1 - seat]; }
    if move == RAISE { state.stakes[seat] += 2 + 2 * state.round; }
    if is_called(state) { state.round = 1; }
    state
}

fn payoff(state, seat) {
    if has_folded(state) { return sign(state.stakes[seat] - state.stakes[1 - seat]) * state.stakes.min(); }
    if is_called(state) { sign(strength(state, seat) - strength(state, 1 - seat)) * state.stakes[seat] } else { 0 }
}

fn view(state, seat) {
    if state.cards[1 - seat] != UNDEALT && !is_called(state) { state.cards[1 - seat] = HIDDEN; }
    state
}

fn guess(view, seat) {
    if view.cards[1 - seat] == HIDDEN { view.cards[1 - seat] = pick(deck(view)); }
    view
}

fn deck(state) { (0..6).filter(|card| card !in state.cards) }

fn betting(state) { state.rounds[state.round] }

fn is_dealing(state) { state.cards[1 + state.round] == UNDEALT }

fn has_folded(state) { FOLD in betting(state) }

fn is_called(state) { betting(state).len() >= 2 && betting(state)[-1] == CALL }

fn strength(state, seat) { if has_pair(state, seat) { 3 } else { rank(state, seat) } }

// ---- Notation

fn move_name(state, move) { if is_dealing(state) { CARDS[move] } else { MOVES[move] } }

fn other_names(state, move) {
    if is_dealing(state) { return []; }
    if state.stakes[0] == state.stakes[1] { [[], ["c", "check"], ["r", "bet"]][move] } else { [["f", "c", "r"][move]] }
}

fn draw(state) {
    let cards = state.cards.map(|card| if card >= 0 { CARDS[card] } else if card == HIDDEN { "??" } else { "--" });
    let rows = (0..2).map(|seat| `seat ${seat}  ${cards[seat]}  in for ${state.stakes[seat]}`);
    rows.push(`shared  ${cards[SHARED]}`);
    rows + state.rounds.map(|round| round.reduce(|text, move| `${text}${MOVES[move]} `, ""))
}

fn scene(view, seat) {
    let shapes = [#{ shape: "table", size: [7, 5] }];
    for (card, owner) in view.cards {
        let y = if owner == SHARED { 2 } else if owner == seat { 3.55 } else { 0.45 };
        if card != UNDEALT { shapes.push(#{ shape: "card", at: [4.2, y], text: if card >= 0 { CARDS[card] } }); }
        if owner == SHARED { continue; }
        shapes.push(#{ shape: "label", at: [0, y], align: "left", seat: owner });
        shapes.push(#{ shape: "counter", at: [5.6, y], seat: owner, value: view.stakes[owner] });
    }
    shapes.push(#{ shape: "label", at: [0, 2], align: "left", text: `pot ${pot(view, seat)}` });
    for round in view.rounds {
        let words = round.map(|move, turn| word_for(move, turn > 0 && round[turn - 1] == RAISE));
        shapes.push(#{ shape: "caption", text: words.reduce(|text, word| `${text}, ${word}`, "").sub_string(2) });
    }
    if is_dealing(view) { return shapes; }
    let is_facing = view.stakes[0] != view.stakes[1];
    shapes += moves(view).map(|move| #{ shape: "button", move: move, text: word_for(move, is_facing) });
    if moves(view).is_empty() { shapes.push(outcome(view)); }
    shapes
}

fn word_for(move, is_facing_bet) { if is_facing_bet { MOVES[move] } else { ["fold", "check", "bet"][move] } }

fn outcome(state) {
    if payoff(state, 0) == 0 { return #{ shape: "caption", text: "a split pot" }; }
    let winner = if payoff(state, 0) > 0 { 0 } else { 1 };
    let hand = if has_pair(state, winner) { "a pair" } else { "the higher card" };
    let how = if has_folded(state) { "by a fold" } else { `with ${hand}` };
    #{ shape: "caption", seat: winner, text: `won ${payoff(state, winner)} ${how}` }
}

// ---- What strategies can read

fn rank(state, seat) { if state.cards[seat] < 0 { -1 } else { state.cards[seat] / 2 } }

fn shared_rank(state, seat) { rank(state, SHARED) }

fn has_pair(state, seat) { rank(state, SHARED) >= 0 && rank(state, seat) == rank(state, SHARED) }

fn pot(state, seat) { state.stakes.sum() }

fn to_call(state, seat) { max(0, state.stakes[1 - seat] - state.stakes[seat]) }

fn raises(state, seat) { betting(state).filter(|move| move == RAISE).len() }
