//! Compares the `unknown` setting with expected values that are computed without `Tree::deal`.

use plotwright_core::{Actor, Moment, Position, Successor};
use plotwright_search::{Query, Searcher};
use plotwright_testing::read;

use super::*;

const LOSS: f64 = -1000.0;

fn scored(batch: &dyn MoveBatch, scorer: &mut Linear, depth: u32) -> Vec<[f64; 2]> {
    if batch.moves().is_empty() {
        return Vec::new();
    }
    let scores = scorer.score(batch, depth, true).unwrap();
    (0..scores.values.len()).map(|lane| [scores.reward(lane), scores.values[lane]]).collect()
}

fn played(position: &dyn Position, mv: Move) -> Box<dyn Position> {
    let mut next = position.fork();
    next.play(mv).unwrap();
    next
}

/// Computes the expected value by playing the game itself, with chance dealing each piece.
fn by_playing(position: &dyn Position, scorer: &mut Linear, depth: u32, last: u32) -> f64 {
    let after = |mv: Move| played(position, mv);
    if position.actor() == Actor::Chance {
        let deals = position.moves().into_iter().zip(position.odds().unwrap());
        return deals.map(|(mv, odds)| odds * by_playing(&*after(mv), scorer, depth, last)).sum();
    }
    if position.actor() == Actor::Nobody {
        return LOSS;
    }
    let batch = position.tree(0, None).unwrap().expand(ROOT).unwrap().share();
    let worths = scored(&*batch, scorer, depth).into_iter().enumerate().map(|(lane, [reward, value])| {
        if batch.lost().contains(&lane) {
            return reward + LOSS;
        }
        reward + if depth == last { value } else { by_playing(&*after(batch.moves()[lane]), scorer, depth + 1, last) }
    });
    worths.reduce(f64::max).unwrap_or(LOSS)
}

/// Computes it as a script would: with `moves()` while pieces are known, then `moves(piece)` for each in the bag.
fn by_looking_ahead(batch: &dyn MoveBatch, scorer: &mut Linear, depth: u32, last: u32) -> f64 {
    let mut best: Option<f64> = None;
    for (lane, [reward, mut value]) in scored(batch, scorer, depth).into_iter().enumerate() {
        if depth < last {
            let bag = read(&scorer.rules, batch, "bag", Moment::After);
            let mut follow = |how: Successor<'_>| {
                let mut next = None;
                batch.successors(Moment::After, lane, how, &mut next).ok()?;
                Some(by_looking_ahead(&*next?, scorer, depth + 1, last))
            };
            value = follow(Successor::Moves).unwrap_or_else(|| {
                let pieces = &bag[lane][1..=bag[lane][0] as usize];
                let name = |piece: f64| &"IOTLJSZ"[piece as usize..=piece as usize];
                pieces.iter().map(|&piece| follow(Successor::MovesOf(name(piece))).unwrap()).sum::<f64>()
                    / pieces.len() as f64
            });
        }
        best = Some(best.map_or(reward + value, |best| best.max(reward + value)));
    }
    best.unwrap_or(LOSS)
}

fn assert_worth(turn: Turn<'_>, scorer: &mut Linear, unknown: u32, expected: f64) {
    for method in [Method::Beam, Method::Expectimax] {
        let settings = settings(method, &[("unknown", unknown.into()), ("width", 100_000.0), ("loss", LOSS)]);
        let mut tree = turn.position.tree(turn.seat, None).unwrap();
        let found = ranked(&mut Searcher::default(), &mut *tree, scorer, &settings)[0].1;
        assert!((found - expected).abs() < 1e-9, "{method:?} gives {found}, not {expected}, under {}", scorer.rules);
    }
}

#[test]
fn it_is_the_mean_over_what_the_game_deals() {
    for randomizer in ["Uniform", "Bag"] {
        for (name, unknown, every) in
            [("classic height=6", 1, 1), ("classic height=4", 2, 3), ("guideline height=5 hold=false", 1, 1)]
        {
            let rules = rules(&format!("{name} previews=0 randomizer={randomizer}"));
            let mut scorer = Linear::new(&rules);
            for_each_turn(&rules, every, |turn| {
                let expected = by_playing(turn.position, &mut scorer, 1, 1 + unknown);
                assert_worth(turn, &mut scorer, unknown, expected);
            });
        }
    }
}

#[test]
fn it_begins_where_the_previews_end() {
    for randomizer in ["Uniform", "Bag"] {
        let rules = rules(&format!("classic height=5 previews=1 randomizer={randomizer}"));
        let mut scorer = Linear::new(&rules);
        for_each_turn(&rules, 2, |turn| {
            let expected =
                by_looking_ahead(turn.position.tree(0, None).unwrap().expand(ROOT).unwrap(), &mut scorer, 1, 3);
            assert_worth(turn, &mut scorer, 1, expected);
        });
    }
}

#[test]
fn a_dealt_piece_may_be_swapped_with_the_hold() {
    let rules = rules("classic height=4 previews=1 hold=true randomizer=Bag");
    let mut scorer = Linear::new(&rules);
    let mut checked = 0;
    for_each_turn(&rules, 2, |turn| {
        let batch = turn.position.tree(0, None).unwrap().expand(ROOT).unwrap().share();
        let has_held = read(&rules, &*batch, "hold", Moment::Before)[0][0] < 7.0;
        if !has_held || batch.moves().len() > 12 {
            return;
        }
        let expected = by_playing(turn.position, &mut scorer, 1, 3);
        assert_worth(turn, &mut scorer, 1, expected);
        checked += 1;
    });
    assert!(checked > 0);
}

#[test]
fn every_line_is_as_long_whether_or_not_it_fills_the_hold() {
    for_each_position(&rules("guideline previews=2"), 1, |tree, scorer| {
        let settings = settings(Method::Beam, &[("unknown", 1.0)]);
        let found = Searcher::default().search(&mut alone(tree, scorer), &settings, RANKED).unwrap();
        assert!(found.ranking[0].is_lost || found.ranking[0].depth == 4);
    });
}

#[test]
fn a_width_of_one_keeps_the_greedy_move_and_a_short_depth_turns_it_off() {
    for_each_position(&rules("classic previews=1"), 1, |tree, scorer| {
        let mut search = |keys| {
            Searcher::default()
                .search(&mut alone(tree, scorer), &settings(Method::Beam, keys), Query::default())
                .unwrap()
        };
        assert_eq!(search(&[("unknown", 2.0), ("width", 1.0)]).best, search(&[]).best);
        assert_eq!(search(&[("unknown", 2.0), ("depth", 1.0)]), search(&[]));
    });
}
