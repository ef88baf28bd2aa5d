//! Compares beam search and expectimax with brute force, on positions from real games.

mod budgets;
mod leads;
mod threads;
mod unknown;

use plotwright_core::{Move, MoveBatch, PrimitiveKind, ROOT, Result, Rules, SeatControl, Setup, Tree, Turn};
use plotwright_search::{Method, Query, Scorer, Scores, SearchResult, Searcher, SettingValue, Settings, Worker};
use plotwright_testing::{Agents, Deciding, Pile, at_random, finish, outside, rules, setup, weighted};

/// Each game uses the weights of the primitives that it has. Whole numbers keep sums of rewards exact.
const WEIGHTS: &[(&str, f64)] = &[
    ("holes", -7.0),
    ("bumpiness", -2.0),
    ("landing_height", -2.0),
    ("lines", 9.0),
    ("empty", 11.0),
    ("smoothness", 2.0),
    ("gained", 1.0),
    ("remainder", 3.0),
    ("added", -1.0),
];

const RANKED: Query<'_> = Query {
    kept: None,
    among: &[],
    wants_ranking: true,
    wants_value: false,
    pays_for_ranking: false,
    seed: 0,
    leads: &[],
    lines_wanted: 0,
    cap: None,
    halt: None,
};

struct Linear {
    rules: Rules,
    rewards: Vec<f64>,
    values: Vec<f64>,
}

impl Scorer for Linear {
    fn score(&mut self, batch: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>> {
        [self.values, self.rewards] =
            [PrimitiveKind::Board, PrimitiveKind::Step].map(|kind| weighted(&self.rules, batch, WEIGHTS, kind));
        for reward in &mut self.rewards {
            *reward *= f64::from(depth);
        }
        Ok(Scores {
            rewards: Some(&self.rewards),
            values: if evaluate { &self.values } else { &[] },
            nodes: batch.moves().len() as u64,
        })
    }
}

impl Linear {
    fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), rewards: Vec::new(), values: Vec::new() }
    }
}

fn alone<'a>(tree: &'a mut dyn Tree, scorer: &'a mut dyn Scorer) -> [Worker<'a>; 1] {
    [Worker { tree, scorer, shortcuts: None }]
}

fn settings(method: Method, keys: &[(&str, f64)]) -> Settings {
    let mut settings = Settings::new(rules("standard").properties());
    settings.set("method", &SettingValue::Word(format!("{method:?}").to_lowercase())).unwrap();
    for &(key, value) in keys {
        settings.set(key, &SettingValue::Number(value)).unwrap();
    }
    settings
}

/// Calls `check` at every `every`th position of a random game, to its end.
fn for_each_turn(rules: &Rules, every: usize, mut check: impl FnMut(Turn<'_>)) {
    for seed in 0..3 {
        let mut random = at_random(seed);
        let mut positions = 0..;
        let decide = |turn: Turn<'_>| {
            if positions.next()? % every == 0 {
                check(turn);
            }
            random.decide(turn).choice().map(|choice| choice.mv)
        };
        let mut game =
            rules.set.start(&Setup { max_moves: Some(200), ..setup(seed, vec![SeatControl::Agent]) }).unwrap();
        finish(&mut *game, &mut Deciding(decide));
    }
}

fn for_each_position(rules: &Rules, every: usize, mut check: impl FnMut(&mut dyn Tree, &mut Linear)) {
    let mut scorer = Linear::new(rules);
    for_each_turn(rules, every, |turn| check(&mut *turn.position.tree(turn.seat, None).unwrap(), &mut scorer));
}

/// The brute-force value of each move in the tree's last batch.
fn worths(
    tree: &mut dyn Tree,
    batch: &dyn MoveBatch,
    scorer: &mut Linear,
    settings: &Settings,
    depth: u32,
) -> Vec<f64> {
    let first = tree.keep_batch();
    let scores = scorer.score(batch, depth, true).unwrap();
    let rewards = scores.rewards.unwrap().to_vec();
    let values = scores.values.to_vec();
    let mut after = |lane: usize| {
        if batch.lost().contains(&lane) {
            return settings.loss.max(settings.floor);
        } else if depth == settings.depth() {
            return values[lane];
        }
        let mut chances = Vec::new();
        let mut start = 0;
        let mut total = 0.0;
        let replies = tree.expand_chances(first + lane, &mut chances).unwrap().share();
        let replies = worths(tree, &*replies, scorer, settings, depth + 1);
        for chance in chances {
            let best = replies[start..chance.end].iter().copied().reduce(f64::max).unwrap_or(settings.loss);
            total += chance.probability * best.max(settings.floor);
            start = chance.end;
        }
        total
    };
    let worths = (0..rewards.len()).map(|lane| rewards[lane] + after(lane)).collect();
    tree.truncate(first);
    worths
}

fn brute_force(tree: &mut dyn Tree, scorer: &mut Linear, settings: &Settings) -> Vec<(Move, f64)> {
    let batch = tree.expand(ROOT).unwrap().share();
    batch.moves().iter().copied().zip(worths(tree, &*batch, scorer, settings, 1)).collect()
}

fn best_first(mut moves: Vec<(Move, f64)>) -> Vec<(Move, f64)> {
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    moves
}

fn ranked(searcher: &mut Searcher, tree: &mut dyn Tree, scorer: &mut Linear, settings: &Settings) -> Vec<(Move, f64)> {
    let found = searcher.search(&mut alone(tree, scorer), settings, RANKED).unwrap();
    assert_eq!(
        searcher.search(&mut alone(tree, scorer), settings, Query::default()).unwrap(),
        SearchResult { ranking: Vec::new(), ..found }
    );
    assert_eq!(found.best, Some(found.ranking[0].line[0]));
    found.ranking.iter().map(|ranked| (ranked.line[0], ranked.value)).collect()
}

#[test]
fn a_beam_wide_enough_finds_the_best_line() {
    let mut searcher = Searcher::default();
    for (name, depth) in [("classic height=6 previews=2", 3.0), ("battle height=8", 2.0), ("guideline height=6", 2.0)] {
        for loss in [-1e15, -40.0] {
            let settings = settings(Method::Beam, &[("depth", depth), ("width", 100_000.0), ("loss", loss)]);
            for_each_position(&rules(name), 1, |tree, scorer| {
                let expected = best_first(brute_force(tree, scorer, &settings));
                let found = ranked(&mut searcher, tree, scorer, &settings);
                assert_eq!((found[0].1, found.len()), (expected[0].1, expected.len()), "{name}");
                assert!(expected.contains(&found[0]));
            });
        }
    }
}

#[test]
fn at_depth_one_ties_go_to_the_first_move() {
    for name in ["classic", "guideline height=6", "standard", "classroom"] {
        for_each_position(&rules(name), 1, |tree, scorer| {
            for method in [Method::Beam, Method::Expectimax] {
                let expected = best_first(brute_force(tree, scorer, &settings(method, &[])));
                assert_eq!(ranked(&mut Searcher::default(), tree, scorer, &settings(method, &[])), expected);
            }
        });
    }
}

#[test]
fn a_beam_of_width_one_follows_the_greedy_move() {
    for_each_position(&rules("classic previews=3"), 1, |tree, scorer| {
        let mut best = |keys| {
            Searcher::default()
                .search(&mut alone(tree, scorer), &settings(Method::Beam, keys), Query::default())
                .unwrap()
                .best
        };
        assert_eq!(best(&[("depth", 9.0), ("width", 1.0)]), best(&[]));
    });
}

#[test]
fn expectimax_gives_every_move_its_exact_worth() {
    let mut searcher = Searcher::default();
    let small = ["standard size=2", "classroom size=2"].map(|name| (rules(name), 5.0, 1));
    let large = ["standard", "classroom size=3"].map(|name| (rules(name), 3.0, 13));
    let others = [(outside(Pile), 4.0, 1), (rules("classic height=6 previews=1"), 2.0, 1)];
    for (rules, depth, every) in small.into_iter().chain(large).chain(others) {
        for extra in [&[][..], &[("loss", -50.0), ("floor", 5.0)]] {
            let settings = settings(Method::Expectimax, &[&[("depth", depth), ("cutoff", 0.0)], extra].concat());
            for_each_position(&rules, every, |tree, scorer| {
                let expected = best_first(brute_force(tree, scorer, &settings));
                assert_eq!(ranked(&mut searcher, tree, scorer, &settings), expected, "{rules}");
            });
        }
    }
}

#[test]
fn a_cutoff_ends_unlikely_lines_after_their_reply() {
    for_each_position(&rules("standard"), 7, |tree, scorer| {
        let expected = best_first(brute_force(tree, scorer, &settings(Method::Expectimax, &[("depth", 2.0)])));
        let cut_short = settings(Method::Expectimax, &[("depth", 6.0), ("cutoff", 0.95)]);
        assert_eq!(ranked(&mut Searcher::default(), tree, scorer, &cut_short), expected);
    });
}

#[test]
fn bad_settings_say_what_is_allowed() {
    let complaint =
        |key, value| settings(Method::Beam, &[]).set(key, &SettingValue::Number(value)).unwrap_err().to_string();
    assert!(complaint("depth", 1.5).contains("a whole number from 1 to 32"));
    assert!(complaint("cutoff", f64::NAN).contains("from 0 to 1"));
    assert!(complaint("loss", f64::NAN).contains("finite"));
    assert!(complaint("unknown", 9.0).contains("from 0 to 8"));
    assert!(complaint("threads", 0.0).contains("from 1 to 64"));
    assert!(complaint("milliseconds", 0.5).contains("a whole number from 0 to 20,000"));
    assert!(complaint("widht", 1.0).contains("did you mean `width`?"));
}

#[test]
fn a_search_among_some_moves_values_them_as_a_search_of_all_does() {
    for (name, method) in [("classic previews=1", Method::Beam), ("standard", Method::Expectimax)] {
        let settings = settings(method, &[("depth", 2.0), ("width", 1000.0), ("cutoff", 0.0)]);
        for_each_position(&rules(name), 2, |tree, scorer| {
            let all = Searcher::default().search(&mut alone(tree, scorer), &settings, RANKED).unwrap();
            // When two root moves transpose into the same position, a beam continues only one of them.
            for ranked in all.ranking.iter().take(if method == Method::Beam { 1 } else { 4 }) {
                let among = Query { among: &ranked.line[..1], ..RANKED };
                let narrowed = Searcher::default().search(&mut alone(tree, scorer), &settings, among).unwrap();
                assert_eq!((narrowed.best, narrowed.value), (Some(ranked.line[0]), ranked.value));
                assert_eq!(narrowed.ranking.len(), 1);
            }
            let worst = &all.ranking[all.ranking.len() - 1].line[..1];
            let narrowed =
                Searcher::default().search(&mut alone(tree, scorer), &settings, Query { among: worst, ..RANKED });
            assert_eq!(narrowed.unwrap().best, Some(worst[0]));
        });
    }
}

#[test]
fn the_best_score_is_the_first_of_equals_at_any_length() {
    let mut rng = plotwright_core::Rng::new(1, plotwright_core::Stream::SCRIPT, 0);
    for lanes in (1..40).cycle().take(2000) {
        let [rewards, values] = [(); 2].map(|()| Vec::from_iter((0..lanes).map(|_| rng.below(4) as f64 - 9.0)));
        for rewards in [None, Some(&rewards[..])] {
            let scores = Scores { rewards, values: &values, nodes: 0 };
            let worth = |lane: usize| scores.reward(lane) + values[lane];
            let lane = (0..lanes).rev().max_by(|&a, &b| worth(a).total_cmp(&worth(b))).unwrap();
            assert_eq!((scores.best().lane, scores.best().worth), (lane, worth(lane)));
        }
    }
}
