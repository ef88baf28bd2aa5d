//! Heads-up limit Texas hold'em, as in the Annual Computer Poker Competition. The payoff is the chips won.
//!
//! Each hand opens with all nine of its cards, hidden until their time, so both games of a pair get the same ones.
const SEATS = 2;
const GOAL = "score";
const UNIT = "chips";
const OPTIONS = #{
    hands: 100, // How many hands make a game, from 1 to 5,000.
};
const PRIMITIVES = #{
    hand_class: "What your cards and the board make: 0 high card, 1 pair, 2 two pairs, 3 three of a kind, 4 straight, \
                5 flush, 6 full house, 7 four of a kind, 8 straight flush",
    strength: "The share of the rival's possible hands that yours beats on this board, with a tie as half. \
              Before the flop, its chance against a random hand at the showdown.",
    flush_draw: "Whether one more card would give you a flush, with a card still to come",
    straight_draw: "How many ranks would give you a straight, with a card still to come: 1 for a gutshot, \
                   2 for an open end",
    outs: "Unseen cards that would complete either draw",
    round: "0 before the flop, 1 on the flop, 2 on the turn, 3 on the river",
    in_position: "Whether you have the small blind, and so act last after the flop",
    pot: "The chips that both have put in",
    to_call: "What a call would cost you",
    pot_odds: "That, as a share of the pot after it: the chance of winning that a call needs",
    can_raise: "Whether the round has room for another raise",
    raises: "The bets and raises of this round",
    rival_raises_in_hand: "The rival's bets and raises in this hand",
    chips: "What you have won in the hands that are over",
    hands_played: "How many hands are over",
    rival_moves: "How many moves the rival has made in the game",
    rival_fold_rate: "The share of the bets that it faced at which the rival folded",
    rival_call_rate: "The share of the rival's moves that were calls or checks",
    rival_raise_rate: "The share of the rival's moves that were bets or raises",
};

if OPTIONS.hands < 1 || OPTIONS.hands > 5000 { throw "`hands` must be from 1 to 5,000"; }

const FOLD = 0;
const CALL = 1;
const RAISE = 2;
const RIVER = 3;
// By round.
const BET = [2, 2, 4, 4];
const MOST_RAISES = [3, 4, 4, 4];
const BOARD_CARDS = [0, 3, 4, 5];

// A card is four times its rank, from 0 for a two, plus its suit.
const RANKS = "23456789TJQKA";
const SUITS = "cdhs";
const UNKNOWN = -1;
// `cards` holds seat 0's two, seat 1's two, and then the board.
const FIRST_OF_BOARD = 4;
const CARDS = 9;

// ---- The rules

fn start() {
    new_hand(#{
        hand: 0, cards: [], dealt: 0, round: 0, seat: 0, bets: [0, 0], moves_in_round: 0, raises_in_round: 0,
        raises_in_hand: [0, 0],
        chips: [0, 0],
        // What each seat has done in the game so far.
        folds: [0, 0], calls: [0, 0], raises: [0, 0], bets_faced: [0, 0],
        // For the screen. The cards of the last hand are kept only if they were shown down.
        last_move: UNKNOWN, last_pot: 0, last_winner: UNKNOWN, last_cards: no_cards(),
    })
}

fn no_cards() { [UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN] }

fn small_blind(state) { state.hand % 2 }

fn new_hand(state) {
    state.cards = no_cards();
    state.dealt = 0;
    state.round = 0;
    state.seat = small_blind(state);
    state.bets = if state.seat == 0 { [1, 2] } else { [2, 1] };
    state.moves_in_round = 0;
    state.raises_in_round = 0;
    state.raises_in_hand = [0, 0];
    state.last_move = UNKNOWN;
    state
}

fn to_move(state) { if state.dealt < CARDS { CHANCE } else { state.seat } }

fn moves(state) {
    let legal = [];
    if state.hand == OPTIONS.hands { return legal; }
    if state.dealt < CARDS {
        let gone = set_of(state.cards, 0, CARDS);
        for card in 0..52 {
            if (gone & card_set(card)) == 0 { legal.push(card); }
        }
        return legal;
    }
    if to_call(state, state.seat) > 0 { legal.push(FOLD); }
    legal.push(CALL);
    if can_raise(state, state.seat) { legal.push(RAISE); }
    legal
}

fn play(state, move) {
    if state.dealt < CARDS {
        state.cards[state.dealt] = move;
        state.dealt += 1;
        return state;
    }
    let seat = state.seat;
    let rival = 1 - seat;
    if to_call(state, seat) > 0 { state.bets_faced[seat] += 1; }
    if move == FOLD {
        state.folds[seat] += 1;
        state.last_cards = no_cards();
        return end_hand(state, rival);
    }
    state.bets[seat] = state.bets[rival];
    state.seat = rival;
    state.last_move = move;
    state.moves_in_round += 1;
    if move == RAISE {
        state.bets[seat] += BET[state.round];
        state.raises[seat] += 1;
        state.raises_in_hand[seat] += 1;
        state.raises_in_round += 1;
        return state;
    }
    state.calls[seat] += 1;
    if state.moves_in_round == 1 { return state; }
    if state.round == RIVER { return show_down(state); }
    state.round += 1;
    state.seat = 1 - small_blind(state);
    state.moves_in_round = 0;
    state.raises_in_round = 0;
    state
}

fn show_down(state) {
    let lead = value_of(own_set(state, 0) | board_set(state)) - value_of(own_set(state, 1) | board_set(state));
    state.last_cards = state.cards;
    end_hand(state, if lead > 0 { 0 } else if lead < 0 { 1 } else { UNKNOWN })
}

fn end_hand(state, winner) {
    state.last_winner = winner;
    state.last_pot = 0;
    if winner != UNKNOWN {
        state.last_pot = state.bets[1 - winner];
        state.chips[winner] += state.last_pot;
        state.chips[1 - winner] -= state.last_pot;
    }
    state.hand += 1;
    new_hand(state)
}

fn payoff(state, seat) { state.chips[seat] }

fn view(state, seat) {
    state.cards[2 * (1 - seat)] = UNKNOWN;
    state.cards[2 * (1 - seat) + 1] = UNKNOWN;
    for place in FIRST_OF_BOARD + BOARD_CARDS[state.round]..CARDS { state.cards[place] = UNKNOWN; }
    state
}

fn guess(view, seat) {
    let gone = set_of(view.cards, 0, CARDS);
    for place in 0..view.dealt {
        while view.cards[place] == UNKNOWN {
            let card = rand_int(0, 51);
            if (gone & card_set(card)) == 0 {
                view.cards[place] = card;
                gone |= card_set(card);
            }
        }
    }
    view
}

// ---- What hands are worth. A set of cards is one integer, with 16 bits for each suit and a bit for each rank.

fn card_set(card) { 1 << (16 * (card & 3) + (card >> 2)) }

fn set_of(cards, first, end) {
    let set = 0;
    for place in first..end {
        if cards[place] != UNKNOWN { set |= card_set(cards[place]); }
    }
    set
}

fn own_set(state, seat) { set_of(state.cards, 2 * seat, 2 * seat + 2) }

fn board_set(state) { set_of(state.cards, FIRST_OF_BOARD, FIRST_OF_BOARD + BOARD_CARDS[state.round]) }

fn ranks_in(set, suit) { (set >> (16 * suit)) & 0x1fff }

fn all_ranks(set) { (set | (set >> 16) | (set >> 32) | (set >> 48)) & 0x1fff }

// The best five cards, as a number that is higher for a better hand.
fn value_of(set) {
    for suit in 0..4 {
        let suited = ranks_in(set, suit);
        if suited.count_ones() >= 5 {
            let run = highest_straight(suited);
            return if run > 0 { value(8, run, 0) } else { value(5, highest(suited, 5), 0) };
        }
    }
    let c = ranks_in(set, 0);
    let d = ranks_in(set, 1);
    let h = ranks_in(set, 2);
    let s = ranks_in(set, 3);
    let any = c | d | h | s;
    let twice = (c & d) | (h & s) | ((c | d) & (h | s));
    let thrice = highest((c & d & (h | s)) | (h & s & (c | d)), 1);
    let four = c & d & h & s;
    if four != 0 { return value(7, four, highest(any ^ four, 1)); }
    if thrice != 0 && twice != thrice { return value(6, thrice, highest(twice ^ thrice, 1)); }
    let run = highest_straight(any);
    if run > 0 { return value(4, run, 0); }
    if thrice != 0 { return value(3, thrice, highest(any ^ thrice, 2)); }
    let pairs = highest(twice, 2);
    value(pairs.count_ones(), pairs, highest(any ^ pairs, 5 - 2 * pairs.count_ones()))
}

fn value(class, ranks, kickers) { (class << 26) | (ranks << 13) | kickers }

fn highest(ranks, count) {
    while ranks.count_ones() > count { ranks &= ranks - 1; }
    ranks
}

// From 1 for the straight that ends in a five, whose ace is low; 0 if there is none.
fn highest_straight(ranks) {
    let line = (ranks << 1) | (ranks >> 12);
    64 - (line & (line >> 1) & (line >> 2) & (line >> 3) & (line >> 4)).leading_zeros()
}

// ---- What strategies can read

// Thousandths of the pot that two cards take from a random hand, each from a million deals. Where the row's rank is
// above the column's, they are of one suit.
const BEFORE_THE_FLOP = [
    [503, 322, 332, 343, 341, 345, 367, 391, 417, 444, 473, 505, 549],
    [360, 538, 352, 363, 361, 366, 375, 400, 426, 452, 483, 515, 559],
    [368, 387, 570, 382, 380, 386, 395, 407, 435, 462, 491, 523, 567],
    [379, 397, 415, 605, 399, 404, 413, 427, 444, 472, 501, 533, 577],
    [376, 395, 413, 431, 633, 423, 432, 445, 461, 478, 511, 542, 577],
    [382, 400, 419, 437, 454, 662, 450, 463, 479, 496, 518, 551, 589],
    [403, 409, 427, 446, 462, 479, 692, 482, 497, 516, 536, 561, 599],
    [424, 432, 439, 457, 475, 491, 508, 720, 515, 532, 554, 578, 607],
    [449, 457, 466, 472, 490, 506, 524, 541, 750, 551, 572, 598, 627],
    [473, 481, 492, 500, 506, 523, 540, 556, 575, 775, 581, 606, 636],
    [502, 510, 518, 527, 536, 543, 559, 577, 595, 602, 799, 615, 644],
    [532, 541, 548, 558, 567, 576, 583, 600, 619, 626, 635, 824, 652],
    [574, 583, 591, 599, 599, 610, 619, 627, 646, 655, 662, 671, 852],
];

fn hand_class(state, seat) { value_of(own_set(state, seat) | board_set(state)) >> 26 }

fn strength(state, seat) {
    let first = state.cards[2 * seat];
    let second = state.cards[2 * seat + 1];
    if second == UNKNOWN { return 0.5; }
    if state.round == 0 {
        let high = max(first, second) >> 2;
        let low = min(first, second) >> 2;
        let is_suited = (first & 3) == (second & 3);
        let share = if is_suited { BEFORE_THE_FLOP[high][low] } else { BEFORE_THE_FLOP[low][high] };
        return share / 1000.0;
    }
    let board = board_set(state);
    let seen = own_set(state, seat) | board;
    let own = value_of(seen);
    let halves = 0;
    let hands = 0;
    for one in 0..52 {
        if (seen & card_set(one)) != 0 { continue; }
        for other in 0..one {
            if (seen & card_set(other)) != 0 { continue; }
            let rival = value_of(board | card_set(one) | card_set(other));
            halves += if own > rival { 2 } else if own == rival { 1 } else { 0 };
            hands += 1;
        }
    }
    halves / (2.0 * hands)
}

// A draw counts only while it can still come, and would be a better hand.
fn can_draw_to(class, state, seat) { state.round > 0 && state.round < RIVER && hand_class(state, seat) < class }

fn flush_draw(state, seat) {
    if !can_draw_to(5, state, seat) { return false; }
    let own = own_set(state, seat);
    [0, 1, 2, 3].some(|suit| ranks_in(own, suit) != 0 && ranks_in(own | board_set(state), suit).count_ones() == 4)
}

fn straight_draw(state, seat) {
    if !can_draw_to(4, state, seat) { return 0; }
    let common = all_ranks(board_set(state));
    let own = all_ranks(own_set(state, seat)) | common;
    let ranks = 0;
    for rank in 0..13 {
        if highest_straight(own | (1 << rank)) > highest_straight(common | (1 << rank)) { ranks += 1; }
    }
    ranks
}

// One card of each rank that makes a straight is among the nine that make a flush.
fn outs(state, seat) {
    if flush_draw(state, seat) { 9 + 3 * straight_draw(state, seat) } else { 4 * straight_draw(state, seat) }
}

fn round(state, seat) { state.round }

fn in_position(state, seat) { seat == small_blind(state) }

fn pot(state, seat) { state.bets[0] + state.bets[1] }

fn to_call(state, seat) { max(state.bets[1 - seat] - state.bets[seat], 0) }

fn pot_odds(state, seat) { share(to_call(state, seat), pot(state, seat) + to_call(state, seat)) }

fn can_raise(state, seat) { state.raises_in_round < MOST_RAISES[state.round] }

fn raises(state, seat) { state.raises_in_round }

fn rival_raises_in_hand(state, seat) { state.raises_in_hand[1 - seat] }

fn chips(state, seat) { state.chips[seat] }

fn hands_played(state, seat) { state.hand }

fn rival_moves(state, seat) { state.folds[1 - seat] + state.calls[1 - seat] + state.raises[1 - seat] }

fn rival_fold_rate(state, seat) { share(state.folds[1 - seat], state.bets_faced[1 - seat]) }

fn rival_call_rate(state, seat) { share(state.calls[1 - seat], rival_moves(state, seat)) }

fn rival_raise_rate(state, seat) { share(state.raises[1 - seat], rival_moves(state, seat)) }

fn share(part, whole) { part.to_float() / max(whole, 1) }

// ---- For people

const CARD_NAMES = card_names();

fn card_names() {
    let names = [];
    for rank in RANKS {
        for suit in SUITS { names.push(`${rank}${suit}`); }
    }
    names
}

fn move_name(state, move) { if state.dealt < CARDS { CARD_NAMES[move] } else { ["fold", "call", "raise"][move] } }

fn named(cards, first, count) {
    let names = cards.extract(first, count).map(|card| if card == UNKNOWN { "--" } else { CARD_NAMES[card] });
    names.reduce(|text, name| `${text} ${name}`, "")
}

fn draw(state) {
    let rows = [];
    if state.hand < OPTIONS.hands {
        rows.push(`hand ${state.hand + 1} of ${OPTIONS.hands}, pot ${pot(state, 0)}`);
        rows.push("board " + named(state.cards, FIRST_OF_BOARD, 5));
        for seat in 0..2 {
            let mark = if seat == state.seat { " <" } else { "" };
            rows.push(`seat ${seat}${named(state.cards, 2 * seat, 2)}  bet ${state.bets[seat]}${mark}`);
        }
        let last_move = ["fold", "call", "raise"][state.last_move];
        rows.push(if state.last_move == UNKNOWN { "" } else { `last move: ${last_move}` });
    } else {
        rows += ["the game is over", "", "", "", ""];
    }
    rows.push("-------------------------");
    if state.hand == 0 { return rows + ["", "", ""]; }
    rows.push(if state.last_winner == UNKNOWN { "last hand: a split pot" } else {
        `last hand: seat ${state.last_winner} won ${state.last_pot}`
    });
    if state.last_cards[0] == UNKNOWN { return rows + ["by a fold", ""]; }
    rows.push("board " + named(state.last_cards, FIRST_OF_BOARD, 5));
    rows.push(`shown ${named(state.last_cards, 0, 2)} v${named(state.last_cards, 2, 2)}`);
    rows
}
