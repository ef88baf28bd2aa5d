//! Compiled games against the interpreter, which defines what a game means.

use plotwright_core::{
    Actor, Line, Moment, Move, Position, Primitive, PrimitiveKind, ROOT, Rng, Rules, ValueType, Weighted, view_of,
};
use plotwright_script::ScriptedRules;
use plotwright_testing::{read, rules};

use super::{after, examples, game};

fn games() -> Vec<Rules> {
    let bundled = [
        "connect4",
        "connect4 columns=11 rows=7 in_a_row=3",
        "holdem hands=2",
        "hex size=4 swap=true",
        "kuhn",
        "leduc",
        "dilemma rounds=5 noise=0.2",
        "tron riders=3 size=6",
    ];
    [examples(), bundled.map(rules).into()].concat()
}

/// Describes a position, calling every function of the game to do so.
fn all_about(rules: &Rules, position: &dyn Position) -> String {
    let names: Vec<String> = position.moves().into_iter().map(|mv| position.move_name(mv).unwrap()).collect();
    let mut text = format!("{:?} {names:?} {:?}", position.actor(), position.draw(0).unwrap());
    match position.actor() {
        Actor::Chance => text += &format!("{:?}", position.odds().unwrap()),
        Actor::Nobody => text += &format!("{}", position.payoff(0)),
        Actor::Seat(seat) => {
            let mut tree = view_of(position, seat).unwrap().tree(seat, None).unwrap();
            let batch = tree.expand(ROOT).unwrap().share();
            // The interpreter is slow at a poker hand's strength, so that is measured on few boards.
            let is_quick = |name: &str| name != "strength" || position.moves_made(seat) == 1;
            for primitive in rules.info().primitives.iter().filter(|primitive| is_quick(&primitive.name)) {
                text += &format!("{:?}", read(rules, &*batch, &primitive.name, Moment::After));
            }
            text += &format!("guessed {}", tree.key(ROOT));
            if position.moves_made(seat) == 0 {
                text += &along_a_line(rules, tree.line().unwrap().unwrap(), seat);
            }
        }
    }
    text
}

/// Follows a line as a search does. Compiled, that takes the fused step and the fused sum.
fn along_a_line(rules: &Rules, line: &mut dyn Line, seat: usize) -> String {
    let is_weighed = |primitive: &Primitive| {
        primitive.kind == PrimitiveKind::Board
            && !matches!(primitive.value_type, ValueType::List(_))
            && primitive.name != "strength"
    };
    let primitives = &rules.info().primitives;
    let weighed = (0..primitives.len()).filter(|&primitive| is_weighed(&primitives[primitive]));
    let terms = Vec::from_iter(weighed.map(|primitive| Weighted { primitive, weight: 0.1 - primitive as f64 }));
    let mut rng = Rng::seeded(1);
    let mut text = String::new();
    line.prepare_sum(&terms);
    line.restart(&mut rng).unwrap();
    for _ in 0..12 {
        if line.move_count() == 0 {
            break;
        }
        let index = rng.below(line.move_count() as u64) as usize;
        let foreseen = line.sum_after(index, seat);
        line.play(index).unwrap();
        let board = line.board(seat).unwrap();
        let value_of = |term: &Weighted| read(rules, board, &primitives[term.primitive].name, Moment::After)[0][0];
        let sum = terms.iter().fold(0.0, |sum, term| sum + value_of(term) * term.weight);
        assert_eq!(line.sum(seat).unwrap_or(sum), sum);
        assert_eq!(foreseen.unwrap_or(sum), sum);
        let moves = line.move_codes().to_vec();
        text += &format!("{:?} {moves:?} {} {sum}", line.actor(), line.key().unwrap());
    }
    line.restart(&mut rng).unwrap();
    let made = line.play_out(&mut rng, 9).unwrap();
    format!("{text} rolled out {made} to {} {:?}", line.key().unwrap(), rng.below(1 << 30))
}

#[test]
fn a_search_of_a_bundled_game_takes_its_sums_from_fused_code() {
    let rules = rules("connect4");
    let mut tree = view_of(&*after(&rules, "4 1"), 0).unwrap().tree(0, None).unwrap();
    let line = tree.line().unwrap().unwrap();
    let primitive = rules.info().primitives.iter().position(|primitive| primitive.name == "centre").unwrap();
    line.prepare_sum(&[Weighted { primitive, weight: 1.5 }]);
    line.restart(&mut Rng::seeded(0)).unwrap();
    line.play(3).unwrap();
    assert_eq!([line.sum(0), line.sum(1)], [Some(3.0), Some(-3.0)]);
    assert_eq!(line.sum_after(3, 0), Some(1.5));
}

pub fn assert_both_engines_agree(compiled: &Rules) {
    let both = [compiled.clone(), compiled.clone().interpreted().unwrap()];
    for seed in 0..3 {
        let mut rng = Rng::seeded(seed);
        let mut positions = both.each_ref().map(|rules| after(rules, ""));
        loop {
            assert_eq!(all_about(&both[0], &*positions[0]), all_about(&both[1], &*positions[1]));
            let count = positions[0].moves().len() as u64;
            if count == 0 {
                break;
            }
            let mv = Move(rng.below(count) as u32);
            for position in &mut positions {
                position.play(mv).unwrap();
            }
        }
    }
}

#[test]
fn both_engines_play_the_same_games() {
    games().iter().for_each(assert_both_engines_agree);
}

#[test]
fn all_but_their_names_for_moves_are_compiled() {
    for rules in games() {
        for (name, is_compiled) in ScriptedRules::of(&rules).unwrap().engines() {
            assert!(is_compiled || name == "move_name", "{name} of {rules}");
        }
    }
}

/// Counts to 6, and runs `rare` in the middle of changing the state at the fourth move.
fn counting(rare: &str) -> Rules {
    let text = format!(
        "const SEATS = 1; const OPTIONS = #{{ at: 99 }};
        fn start() {{ #{{ count: 0, sum: 0 }} }}
        fn moves(s) {{ if s.count < 6 {{ [1, 2, 3] }} else {{ [] }} }}
        fn play(s, m) {{ s.count += 1; if s.count == OPTIONS.at {{ {rare} }} s.sum = s.sum * 4 + m; s }}
        fn payoff(s, seat) {{ s.sum }}"
    );
    game("counting", &text).with("at", "4").unwrap()
}

#[test]
fn a_rollout_survives_fused_code_that_bails_halfway_through_a_move() {
    // The first outgrows the usual room for an array. The second could spend so much that it cannot be prepaid.
    let many_short_loops = "let i = 0; while i < 2000 { i += 1 + s.sum % 2 * 0; \
        for j in 0..300 { if j + s.count > 4 { break; } s.sum += j * j * j * j * j * j * j * j * j * j; } }";
    for rare in ["let a = []; for i in 0..300 { a.push(i); } s.sum += a[-1];", many_short_loops] {
        assert_both_engines_agree(&counting(rare));
    }
}

#[test]
fn fused_code_stops_at_the_limit_on_operations() {
    for endless in ["loop { s.sum ^= 1; }", "for i in 0..60000 { for j in 0..60000 { s.sum ^= i + j; } }"] {
        let text = format!(
            "const SEATS = 1;
            fn start() {{ #{{ count: 0, sum: 0 }} }}
            fn moves(s) {{ if s.count < 30 {{ [0, 1] }} else {{ [] }} }}
            fn play(s, m) {{ s.count += 1; s.sum += m; if s.sum == 30 {{ {endless} }} s }}
            fn payoff(s, seat) {{ s.sum }}"
        );
        let mut tree = view_of(&*after(&game("endless", &text), ""), 0).unwrap().tree(0, None).unwrap();
        let line = tree.line().unwrap().unwrap();
        line.restart(&mut Rng::seeded(0)).unwrap();
        let error = (0..30).try_for_each(|_| line.play(1)).unwrap_err().to_string();
        assert!(error.contains("operations") || error.contains("seconds"), "{error}");
    }
}
