//! The iterated prisoner's dilemma, with Axelrod's payoffs.
//! In each round both seats choose at once. Two who cooperate get 3 each, and two who defect 1 each. One who defects
//! against a cooperator gets 5, and leaves the other nothing.
const SEATS = 2;
const GOAL = "score";
const UNIT = "points";
const ACTIONS = 2;
const OPTIONS = #{
    rounds: 200, // From 1 to 10,000.
    noise: 0.0, // The probability that a move turns into its opposite, from 0 to 1.
};
const PRIMITIVES = #{
    played: "How many rounds have been played",
    rounds_left: "How many rounds are still to be played",
    defected: "Whether you defected in the last round",
    rival_defected: "Whether the rival defected in the last round",
    defections: "How often you have defected",
    rival_defections: "How often the rival has defected",
    rival_streak: "How many rounds in a row the rival has defected, up to now",
    points: "Your points so far",
    rival_points: "The rival's points so far",
};

if OPTIONS.rounds !in 1..=10_000 { throw "`rounds` must be from 1 to 10,000"; }
if OPTIONS.noise < 0 || OPTIONS.noise > 1 { throw "`noise` is a probability, from 0 to 1"; }

const COOPERATE = 0;
const DEFECT = 1;
// By your move, and then the rival's.
const POINTS = [[3, 0], [5, 1]];
// Chance's move has a bit for each seat, which is set if that seat's move slips.
const SLIPS = ["no slip", "seat 0 slips", "seat 1 slips", "both slip"];

// ---- The rules

// `history` has each seat's moves as they came out. `intended` has the two that chance is about to act on, if any.
fn start() { #{ history: [[], []], intended: [], points: [0, 0], defections: [0, 0] } }

fn to_move(state) { if state.intended.is_empty() { EVERYONE } else { CHANCE } }

fn moves(state, seat) {
    if seat == CHANCE { return (0..4).filter(|slips| odds(state, slips) > 0); }
    if rounds_left(state, seat) > 0 { [COOPERATE, DEFECT] } else { [] }
}

fn play_all(state, moves) {
    state.intended = [moves[0], moves[1]];
    if OPTIONS.noise > 0 { state } else { play(state, 0) }
}

fn odds(state, slips) { OPTIONS.noise ** slips.count_ones() * (1.0 - OPTIONS.noise) ** (2 - slips.count_ones()) }

fn play(state, slips) {
    let made = (0..2).map(|seat| state.intended[seat] ^ slips[seat].to_int());
    for seat in 0..2 {
        state.history[seat].push(made[seat]);
        state.points[seat] += POINTS[made[seat]][made[1 - seat]];
        state.defections[seat] += made[seat];
    }
    state.intended.clear();
    state
}

fn payoff(state, seat) { state.points[seat] }

// ---- Notation

fn move_name(state, move) { if to_move(state) == CHANCE { SLIPS[move] } else { ["cooperate", "defect"][move] } }

fn other_names(state, move) { if to_move(state) == CHANCE { [] } else { [["C", "D"][move]] } }

fn draw(state) {
    let first = max(0, played(state, 0) - 30);
    let rows = state.history.map(|made| made.extract(first).reduce(|text, move| text + "CD"[move], ""));
    [`round ${played(state, 0)} of ${OPTIONS.rounds}`, `seat 0  ${rows[0]}`, `seat 1  ${rows[1]}`]
}

// The last ten rounds. To cooperate is a disc in the seat's colour, and to defect a black one.
fn scene(view, seat) {
    let rounds = played(view, seat);
    let first = max(0, rounds - 10);
    let shapes = [#{ shape: "table", at: [-0.25, -0.25], size: [10.5, 4.3] }];
    for (made, owner) in view.history {
        let y = 2 * owner + 0.8;
        let text = `(${view.points[owner]} points)`;
        shapes.push(#{ shape: "label", at: [-0.4, y - 0.85], align: "left", seat: owner, text: text });
        for (move, x) in made.extract(first) {
            let colour = if move == DEFECT { "black" };
            shapes.push(#{ shape: "disc", at: [x, y], seat: owner, text: "CD"[move], colour: colour });
        }
        if rounds > 0 { shapes.push(#{ shape: "mark", at: [rounds - first - 1, y] }); }
    }
    let text = if rounds < OPTIONS.rounds { `round ${rounds + 1} of ${OPTIONS.rounds}` } else { "the game is over" };
    shapes + [#{ shape: "caption", text: text }]
}

// ---- What strategies can read

fn played(state, seat) { state.history[0].len() }

fn rounds_left(state, seat) { OPTIONS.rounds - played(state, seat) }

fn defected(state, seat) { played(state, seat) > 0 && state.history[seat][-1] == DEFECT }

fn rival_defected(state, seat) { defected(state, 1 - seat) }

fn defections(state, seat) { state.defections[seat] }

fn rival_defections(state, seat) { defections(state, 1 - seat) }

fn rival_streak(state, seat) {
    let streak = 0;
    while streak < played(state, seat) && state.history[1 - seat][-1 - streak] == DEFECT { streak += 1; }
    streak
}

fn points(state, seat) { state.points[seat] }

fn rival_points(state, seat) { points(state, 1 - seat) }
