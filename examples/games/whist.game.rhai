//! Whist for three: follow suit if you can, and the highest card of the suit that was led takes the trick.
//!
//! Each seat is dealt six of twenty-four cards, and sees only its own. The payoff is the tricks taken.
const SEATS = 3;
const GOAL = "score";
const UNIT = "tricks";
const PRIMITIVES = #{
    tricks: "The tricks that you have taken",
    high_cards: "The ranks in your hand, added up from 0 for a nine",
};

// A card is `suit * 6 + rank`.
const RANKS = "9TJQKA";
const SUITS = "cdhs";
const HAND = 6;
const HIDDEN = -1;

// The arrays that start empty may grow and shrink.
fn start() {
    #{ hands: [[], [], []], dealt: 0, trick: [], gone: [], seat: 0, tricks: [0, 0, 0], lacks: [0, 0, 0] }
}

fn is_dealing(state) { state.dealt < SEATS * HAND }

fn suit_of(card) { card / 6 }

fn to_move(state) { if is_dealing(state) { CHANCE } else { state.seat } }

fn moves(state) {
    if is_dealing(state) { return unseen(state); }
    let hand = state.hands[state.seat];
    if state.trick.is_empty() { return hand; }
    let following = hand.filter(|card| suit_of(card) == suit_of(state.trick[0]));
    if following.is_empty() { hand } else { following }
}

fn unseen(state) {
    let seen = state.hands[0] + state.hands[1] + state.hands[2] + state.trick + state.gone;
    let cards = [];
    for card in 0..24 {
        if card !in seen { cards.push(card); }
    }
    cards
}

fn play(state, move) {
    if is_dealing(state) {
        state.hands[state.dealt % SEATS].push(move);
        state.hands[state.dealt % SEATS].sort();
        state.dealt += 1;
        return state;
    }
    let place = state.hands[state.seat].index_of(move);
    state.hands[state.seat].remove(place);
    state.trick.push(move);
    // All can see when a seat has run out of a suit.
    let led = suit_of(state.trick[0]);
    if suit_of(move) != led { state.lacks[state.seat] |= 1 << led; }
    state.seat = (state.seat + 1) % SEATS;
    if state.trick.len() == SEATS { state.take_trick(); }
    state
}

// The seat to move is the one that led.
fn take_trick() {
    let best = 0;
    for (card, place) in this.trick {
        if suit_of(card) == suit_of(this.trick[0]) && card > this.trick[best] { best = place; }
    }
    this.seat = (this.seat + best) % SEATS;
    this.tricks[this.seat] += 1;
    this.gone.append(this.trick);
    this.trick.clear();
}

fn payoff(state, seat) { state.tricks[seat] }

fn view(state, seat) {
    for owner in 0..SEATS {
        if owner != seat { state.hands[owner] = state.hands[owner].map(|card| HIDDEN); }
    }
    state
}

// Deals the unseen cards, again and again until no seat has a suit that it is known to lack.
fn guess(view, seat) {
    loop {
        let state = view;
        let pack = unseen(view);
        let fits = true;
        for owner in 0..SEATS {
            if owner == seat { continue; }
            let hand = [];
            for place in 0..view.hands[owner].len() {
                let allowed = pack.filter(|card| !view.lacks[owner][suit_of(card)]);
                if allowed.is_empty() { fits = false; break; }
                let card = pick(allowed);
                let taken = pack.index_of(card);
                pack.remove(taken);
                hand.push(card);
            }
            hand.sort();
            state.hands[owner] = hand;
        }
        if fits { return state; }
    }
}

fn tricks(state, seat) { state.tricks[seat] }

fn high_cards(state, seat) { state.hands[seat].reduce(|sum, card| sum + card % 6, 0) }

fn move_name(state, move) { if move == HIDDEN { "--" } else { `${RANKS[move % 6]}${SUITS[suit_of(move)]}` } }

fn draw(state) {
    let named = |cards| cards.reduce(|text, card| `${text} ${move_name(state, card)}`, "");
    let rows = [];
    for (hand, owner) in state.hands { rows.push(`seat ${owner}${named.call(hand)}`); }
    rows.push(`trick ${named.call(state.trick)}`);
    rows.push(`last  ${named.call(state.gone.extract(-SEATS))}`);
    rows
}

// The seat's own hand is at the bottom. Each seat's card of this trick lies to the right of its hand.
fn scene(view, seat) {
    let legal = if view.seat == seat && !is_dealing(view) { moves(view) } else { [] };
    let shapes = [#{ shape: "table", at: [-0.2, -0.3], size: [8.2, 6.5] }];
    for row in 0..SEATS {
        let owner = (seat + 1 + row) % SEATS;
        let y = 2.05 * row + 0.7;
        let text = `took ${view.tricks[owner]}`;
        shapes.push(#{ shape: "label", at: [-0.45, y - 1], align: "left", seat: owner, text: text });
        for (card, x) in view.hands[owner] {
            let text = if card != HIDDEN { move_name(view, card) };
            shapes.push(#{ shape: "card", at: [x, y], text: text, move: if card in legal { card } });
        }
        let place = (owner - view.seat + view.trick.len() + SEATS) % SEATS;
        if place >= view.trick.len() { continue; }
        shapes.push(#{ shape: "card", at: [6.7, y], text: move_name(view, view.trick[place]) });
    }
    let last = view.gone.extract(-SEATS).reduce(|text, card| `${text} ${move_name(view, card)}`, "");
    shapes + [#{ shape: "caption", text: if last != "" { `last trick:${last}` } }]
}
