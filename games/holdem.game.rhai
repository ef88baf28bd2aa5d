//! Heads-up limit Texas hold'em, as in the Annual Computer Poker Competition. The payoff is the chips won.
//!
//! A record may be written as people do, as in "AhKh raise call / Qh10h2c check", or be lines of an ACPC log.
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
    equity: "Your chance against a random hand at the showdown, with the cards to come, and a tie as half. \
            On the flop and the turn it is from about 560 sample deals, and so within about 0.02.",
    board_suited: "The most cards of one suit on the board",
    board_paired: "Whether the board has two cards of one rank",
    flush_draw: "Whether one more card would give you a flush, with a card still to come",
    straight_draw: "How many ranks would give you a straight, with a card still to come: 1 for a gutshot, \
                   2 for an open end",
    outs: "Unseen cards that would complete your flush draw or straight draw",
    round: "0 before the flop, 1 on the flop, 2 on the turn, 3 on the river",
    in_position: "Whether you have the small blind, and so act last after the flop",
    pot: "The chips that both have put in",
    to_call: "What a call would cost you",
    pot_odds: "The cost of a call, as a share of the pot after it: the chance of winning that it needs",
    can_raise: "Whether the round has room for another raise",
    raises: "The bets and raises of this round",
    betting: "This hand's moves so far, in binary: a leading 1, then 0 for each call or check and 1 for each raise",
    round_betting: "As `betting`, for this round alone",
    last_raiser: "Who raised last before this round: 1 for you, -1 for the rival, 0 for nobody",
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
        // The seat that raised last in this hand, and the one that did before this round.
        raiser: UNKNOWN, earlier_raiser: UNKNOWN, betting: 1,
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
    state.raiser = UNKNOWN;
    state.earlier_raiser = UNKNOWN;
    state.betting = 1;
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
    state.betting = 2 * state.betting + to_int(move == RAISE);
    if move == RAISE {
        state.raiser = seat;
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
    state.earlier_raiser = state.raiser;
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

// Each unseen card comes next in turn. The other cards are drawn by a generator that starts from the known ones, so
// that one hand always has one equity.
fn equity(state, seat) {
    if state.round == 0 || state.round == RIVER { return strength(state, seat); }
    let own = own_set(state, seat);
    let board = board_set(state);
    let unseen = (0..52).map(|card| card_set(card)).filter(|card| (card & (own | board)) == 0);
    let random = own | board;
    let halves = 0;
    let deals = 0;
    for next in unseen {
        for runout in 0..4 {
            let common = board | next;
            while common.count_ones() < 5 {
                random = stirred(random);
                common |= drawn(unseen, random);
            }
            let value = value_of(common | own);
            for deal in 0..3 {
                let rival = common;
                while rival.count_ones() < 7 {
                    random = stirred(random);
                    rival |= drawn(unseen, random);
                }
                halves += 1 + sign(value - value_of(rival));
                deals += 1;
            }
        }
    }
    halves / (2.0 * deals)
}

// A linear congruential generator, with Knuth's constants. Its high bits are the good ones.
fn stirred(random) { random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407) }

fn drawn(cards, random) { cards[(random.unsigned_shift_right(32) * cards.len()) >> 32] }

fn board_suited(state, seat) {
    let board = board_set(state);
    (0..4).map(|suit| ranks_in(board, suit).count_ones()).max()
}

fn board_paired(state, seat) { all_ranks(board_set(state)).count_ones() < BOARD_CARDS[state.round] }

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

fn betting(state, seat) { state.betting }

fn round_betting(state, seat) { (1 << state.moves_in_round) + state.betting % (1 << state.moves_in_round) }

fn last_raiser(state, seat) {
    if state.earlier_raiser == UNKNOWN { 0 } else if state.earlier_raiser == seat { 1 } else { -1 }
}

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

fn other_names(state, move) {
    if state.dealt < CARDS { return if move >> 2 == 8 { [`10${SUITS[move & 3]}`] } else { [] }; }
    let is_open = to_call(state, state.seat) == 0;
    if move == CALL { return if is_open { ["c", "check", "x"] } else { ["c"] }; }
    if move == RAISE { return if state.raises_in_round == 0 { ["r", "bet", "b"] } else { ["r"] }; }
    ["f"]
}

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

const ROUNDS = ["before the flop", "flop", "turn", "river"];
const CLASSES = [
    "a high card", "a pair", "two pairs", "three of a kind", "a straight", "a flush", "a full house", "four of a kind",
    "a straight flush",
];
const NO_LAST_HAND = #{ shape: "label", at: [3.5, 5.5], size: 0.8, colour: "grey", text: "no hand has ended yet" };

// The seat sits at the bottom of the table. Under it lies the last hand.
fn scene(view, seat) {
    let is_over = view.hand == OPTIONS.hands;
    let shapes = [
        #{ shape: "heading", text: `hand ${min(view.hand + 1, OPTIONS.hands)} of ${OPTIONS.hands}` },
        #{ shape: "table", size: [8, 5] },
        #{ shape: "table", at: [0, 5.15], size: [8, 1.75], colour: "#2a3244" },
        if view.hand > 0 { last_hand(view) } else { NO_LAST_HAND },
    ];
    for owner in 0..2 {
        let y = if owner == seat { 3.55 } else { 0.45 };
        let chips = `${if view.chips[owner] > 0 { "+" }}${view.chips[owner]} chips`;
        shapes.push(#{ shape: "label", at: [-0.2, y - 0.25], align: "left", seat: owner });
        shapes.push(#{ shape: "label", at: [-0.2, y + 0.25], align: "left", text: chips, size: 0.85 });
        if is_over { continue; }
        shapes.push(cards_at(view.cards.extract(2 * owner, 2), 4, y, 1));
        shapes.push(#{ shape: "counter", at: [6.1, y], seat: owner, value: view.bets[owner] });
        let dealer = #{ shape: "disc", at: [6.95, y], size: 0.7, colour: "white", text: "D" };
        if owner == small_blind(view) { shapes.push(dealer); }
    }
    if is_over { return shapes + [#{ shape: "label", at: [3.5, 2], text: "the game is over" }]; }
    shapes.push(cards_at(view.cards.extract(FIRST_OF_BOARD, BOARD_CARDS[view.round]), 2.5, 2, 1));
    shapes.push(#{ shape: "label", at: [-0.2, 2], align: "left", text: `pot ${pot(view, seat)}` });
    shapes += history(view).map(|text| #{ shape: "caption", text: text });
    if view.dealt < CARDS { return shapes; }
    let is_facing = to_call(view, view.seat) > 0;
    shapes + moves(view).map(|move| #{ shape: "button", move: move, text: word_for(move, is_facing, view.round) })
}

fn cards_at(cards, x, y, size) {
    cards.map(|card, place| {
        #{ shape: "card", at: [x + place * size, y], size: size, text: if card != UNKNOWN { CARD_NAMES[card] } }
    })
}

fn word_for(move, is_facing_bet, round) {
    if move == CALL && !is_facing_bet { return "check"; }
    if move == RAISE && !is_facing_bet && round > 0 { "bet" } else { ["fold", "call", "raise"][move] }
}

// A line for each round of this hand, read back from the bits of `betting`.
fn history(state) {
    let lines = ["", "", "", ""];
    let round = 0;
    let is_facing = true;
    for bit in range(62 - state.betting.leading_zeros(), -1, -1) {
        let is_first = lines[round] == "";
        let is_raise = state.betting[bit];
        lines[round] += if is_first { `${ROUNDS[round]}: ` } else { ", " };
        lines[round] += word_for(if is_raise { RAISE } else { CALL }, is_facing, round);
        is_facing = is_raise;
        if !is_raise && !is_first { round += 1; }
    }
    lines
}

fn last_hand(state) {
    let cards = state.last_cards;
    let winner = state.last_winner;
    let label = #{ shape: "label", at: [3.5, 5], size: 0.8, text: "the last hand was a split pot" };
    if winner != UNKNOWN {
        let hand = set_of(cards, 2 * winner, 2 * winner + 2) | set_of(cards, FIRST_OF_BOARD, CARDS);
        let how = if hand == 0 { "by a fold" } else { `with ${CLASSES[value_of(hand) >> 26]}` };
        label.seat = winner;
        label.text = `won ${state.last_pot} last hand, ${how}`;
    }
    if cards[0] == UNKNOWN { return label; }
    // Seat 0's cards, the board, and seat 1's. A dot of each seat's colour lies beside its own.
    let dots = [-0.22, 7.22].map(|x, owner| #{ shape: "disc", at: [x, 5.8], size: 0.4, seat: owner });
    [label, dots] + [[0, 2, 0.35], [FIRST_OF_BOARD, 5, 2.2], [2, 2, 6]].map(|part| {
        cards_at(cards.extract(part[0], part[1]), part[2], 5.8, 0.65)
    })
}

// ---- Records. Each hand is put in the order of the rules: nine cards, with `?` for an unknown one, and the moves.

const MOVE_WORDS = #{
    f: "fold", fold: "fold", folds: "fold", c: "call", "call": "call", calls: "call", x: "check", check: "check",
    checks: "check", r: "raise", raise: "raise", raises: "raise", b: "bet", bet: "bet", bets: "bet",
};
const IDLE_WORDS = ["", "preflop", "pre-flop", "flop", "turn", "river", "board", "vs", "v"];
const SPELLINGS = #{
    "10": "t", "♣": "c", "♦": "d", "♥": "h", "♠": "s", "♧": "c", "♢": "d", "♡": "h", "♤": "s", "\uFE0F": "",
};

fn read_moves(text) {
    let logged = text.split("\n").filter(|line| "STATE:" in line);
    let hands = if logged.is_empty() { hands_in(words_of(text)) } else { logged.map(|line, n| logged_hand(line, n)) };
    let names = [];
    for hand in hands {
        let cards = hand.holes + hand.board;
        if !hand.moves.is_empty() { cards.pad(CARDS, "?"); }
        names += cards + hand.moves;
    }
    names
}

// The names of a text's cards and moves, in order.
fn words_of(text) {
    text.make_lower();
    for written in SPELLINGS.keys() { text.replace(written, SPELLINGS[written]); }
    for mark in "/|:;,.[]()" { text.replace(mark, " "); }
    let words = [];
    for word in text.split().filter(|word| word !in IDLE_WORDS) {
        let rest = word;
        while rest != "" {
            let part = if rest in MOVE_WORDS { rest } else { rest.sub_string(0, 2) };
            let card = part.sub_string(0, 1).to_upper() + part.sub_string(1);
            if part != "??" && card !in CARD_NAMES && part !in MOVE_WORDS { part = rest.sub_string(0, 1); }
            if part in MOVE_WORDS {
                words.push(MOVE_WORDS[part]);
            } else if part == "??" || part == "?" {
                words.push("?");
            } else if card in CARD_NAMES {
                words.push(card);
            } else {
                throw `"${word}" is no card, such as Ah or 10d, and no move: fold, check, call, bet or raise`;
            }
            rest = rest.sub_string(part.len());
        }
    }
    words
}

// Follows the betting, to tell where a hand ends and whether a card comes at its time.
fn hands_in(words) {
    let hands = [];
    let state = start();
    for word in words {
        if hands.len() == state.hand { hands.push(#{ holes: [], board: [], moves: [] }); }
        let hand = hands[-1];
        let due = BOARD_CARDS[state.round];
        if word in MOVE_WORDS {
            if hand.holes.len() in [1, 3] { throw "a seat has two cards; write ?? for one that is not known"; }
            if hand.board.len() in [1, 2] { throw "the flop has three cards; write ?? for one that is not known"; }
            hand.board.pad(due, "?");
            hand.moves.push(word);
            state.dealt = CARDS;
            state = play(state, if word == "fold" { FOLD } else if word in ["call", "check"] { CALL } else { RAISE });
        } else if hand.moves.is_empty() && hand.holes.len() < FIRST_OF_BOARD {
            hand.holes.push(word);
        } else if hand.board.len() < (if hand.moves.is_empty() { 5 } else { due }) {
            hand.board.push(word);
        } else {
            throw `${word} comes too early: the betting before it is not over`;
        }
        hands[-1] = hand;
    }
    // Two cards alone are those of the seat that is to move at the end.
    let is_second = state.seat == 1;
    hands.map(|hand| {
        if is_second && hand.holes.len() == 2 { hand.holes = ["?", "?"] + hand.holes; }
        if !hand.moves.is_empty() { hand.holes.pad(FIRST_OF_BOARD, "?"); }
        hand
    })
}

// As in `STATE:0:rrc/rf:AhKh|7c7d/QhJh2c:-30|30:a|b`. The big blind's cards come first, and the seats take turns at it.
fn logged_hand(line, number) {
    let fields = line.split(":");
    let first = if "MATCHSTATE:" in line { 3 } else { 2 };
    if fields.len() < first + 2 || fields[first + 1].split("/")[0].split("|").len() != 2 {
        throw "a line of a log for two is like STATE:0:rrc/rf:AhKh|7c7d/QhJh2c";
    }
    if fields[first].to_chars().some(|letter| letter !in "fcr/") {
        throw `the moves of limit hold'em are f, c and r, and this has ${fields[first]}`;
    }
    let cards = fields[first + 1].split("/");
    let holes = cards.shift().split("|").map(|hole| if hole == "" { ["?", "?"] } else { words_of(hole) });
    let board = cards.reduce(|all, street| all + words_of(street), []);
    #{ holes: holes[1 - number % 2] + holes[number % 2], board: board, moves: words_of(fields[first]) }
}
