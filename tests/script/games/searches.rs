use plotwright_arena::{MatchConfig, game_seed, play_game, silent};
use plotwright_core::{Actor, Moment, Move, Position, Rng, Rules, Turn};
use plotwright_script::Strategy;
use plotwright_testing::pig::Pig;
use plotwright_testing::{outside, read, rules};

use super::{DICE, NOUGHTS, REVERSI, WHIST, after, explain, game, strategy};

const AT_RANDOM: &str = "fn choose(turn, w) { pick(turn.moves) }";

/// Plain expectiminimax, with no pruning.
struct BruteForce<'a> {
    rules: &'a Rules,
    primitive: &'a str,
    seat: usize,
    depth: u32,
}

impl BruteForce<'_> {
    fn after(&self, position: &dyn Position, mv: Move, depth: u32) -> f64 {
        let mut next = position.fork();
        next.play(mv).unwrap();
        self.value(&*next, depth)
    }

    fn value(&self, position: &dyn Position, depth: u32) -> f64 {
        let each = |depth: u32| position.moves().into_iter().map(move |mv| self.after(position, mv, depth));
        match position.actor() {
            Actor::Nobody if position.seats() == 1 => position.payoff(0) as f64,
            Actor::Nobody => {
                let lead = position.payoff(self.seat) - position.payoff(1 - self.seat);
                lead.signum() as f64 * 1000.0 * (1.0 - 1e-9 * f64::from(depth))
            }
            _ if depth == self.depth => {
                let board = Turn { position, seat: self.seat }.board().unwrap();
                read(self.rules, &*board, self.primitive, Moment::After)[0][0]
            }
            Actor::Chance => each(depth).zip(position.odds().unwrap()).map(|(value, share)| value * share).sum(),
            Actor::Seat(seat) if seat == self.seat => each(depth + 1).fold(f64::MIN, f64::max),
            Actor::Seat(_) => each(depth + 1).fold(f64::MAX, f64::min),
        }
    }
}

#[test]
fn alpha_beta_and_expectimax_give_the_values_of_brute_force() {
    let alone = DICE.replace("SEATS = 2", "SEATS = 1").replace(" - state.totals[1 - seat]", " % 4");
    for (rules, primitive, depth) in [
        (rules("connect4 columns=5 rows=4"), "open_twos", 4),
        (game("reversi", REVERSI).with("size", "4").unwrap(), "mobility", 5),
        (game("dice", DICE), "lead", 4),
        (game("alone", &alone), "lead", 3),
    ] {
        let script =
            format!("const WEIGHTS = #{{ {primitive}: 1 }}; const SEARCH = #{{ depth: {depth}, loss: -1000 }};");
        let searcher = strategy(&rules, &script);
        for seed in 0..4 {
            let mut rng = Rng::seeded(seed);
            let mut position = after(&rules, "");
            while position.actor() != Actor::Nobody {
                if let Actor::Seat(seat) = position.actor() {
                    let ranked = explain(&searcher, &*position).moves;
                    let brute_force = BruteForce { rules: &rules, primitive, seat, depth };
                    for candidate in &ranked {
                        let expected = brute_force.after(&*position, candidate.mv, 1);
                        assert!((candidate.value - expected).abs() <= 1e-9, "{rules} {seed}");
                    }
                    assert!(ranked[0].value >= brute_force.value(&*position, 0) - 1e-9);
                }
                position.play(Move(rng.below(position.moves().len() as u64) as u32)).unwrap();
            }
        }
    }
}

/// The worst result for the seat, over every way that its rival can play.
fn worst_payoff(player: &Strategy, position: &dyn Position, seat: usize) -> i64 {
    let moves = match position.actor() {
        Actor::Seat(mover) if mover == seat => vec![explain(player, position).moves[0].mv],
        Actor::Seat(_) => position.moves(),
        _ => return position.payoff(seat),
    };
    let payoff_after = |mv: Move| {
        let mut next = position.fork();
        next.play(mv).unwrap();
        worst_payoff(player, &*next, seat)
    };
    moves.into_iter().map(payoff_after).min().unwrap()
}

#[test]
fn a_search_of_full_depth_never_loses_at_noughts() {
    let rules = game("noughts", NOUGHTS);
    for (depth, worst) in [(9, 0), (2, -1)] {
        let player = strategy(&rules, &format!("const SEARCH = #{{ depth: {depth} }};"));
        assert_eq!([0, 1].map(|seat| worst_payoff(&player, &*after(&rules, ""), seat)), [worst; 2]);
    }
}

#[test]
fn both_searches_win_at_once_block_and_see_a_trap() {
    let rules = rules("connect4");
    for search in ["depth: 4", "nodes: 3000", "method: \"mcts\", playouts: 3000"] {
        let player = strategy(&rules, &format!("const SEARCH = #{{ {search} }};"));
        for (moves, best) in [("7 1 7 1 7 1", &["7"][..]), ("6 1 6 1 6", &["6"]), ("3 3 4 4", &["2", "5"])] {
            let chosen = explain(&player, &*after(&rules, moves)).moves.remove(0).label;
            assert!(best.contains(&&*chosen), "{search} after {moves}: {chosen}");
        }
    }
}

#[test]
fn searches_beat_random_play_alike_on_any_threads() {
    for (rules, search) in [
        (rules("connect4"), "method: \"mcts\", playouts: 100"),
        (game("whist", WHIST), "playouts: 60"),
        (game("dice", DICE), "method: \"mcts\""),
        (outside(Pig { goal: 12 }), "method: \"mcts\", playouts: 60"),
        (outside(Pig { goal: 12 }), "method: \"alphabeta\", depth: 4"),
    ] {
        let sides = [format!("const SEARCH = #{{ {search} }};"), AT_RANDOM.to_owned()];
        let [mine, random] = sides.map(|text| silent(strategy(&rules, &text)));
        let mut games_by_half_points = [0; 3];
        for game in 0..120 {
            let mut seated = [&*mine, &*random];
            seated.rotate_left(game % 2);
            let config = MatchConfig::new(rules.clone(), None);
            let sides = play_game(&config, game_seed(0, game as u64 / 2), &seated).unwrap();
            games_by_half_points[usize::from(sides[game % 2].half_points_in(&sides))] += 1;
        }
        let [losses, _, wins] = games_by_half_points;
        assert!(wins > losses * 3 / 2, "{rules}, {search}: {wins} wins, {losses} losses");
    }
}
