//! Checks that searches give the same results on several threads as on one.

use plotwright_core::Error;
use plotwright_search::{Scorer, Scores, SearchResult, Searcher, Settings, Worker, run_jobs};

use super::*;

fn search_with<S: Scorer>(turn: Turn<'_>, scorers: &mut [S], settings: &Settings) -> Result<SearchResult> {
    let mut trees = Vec::from_iter(scorers.iter().map(|_| turn.position.tree(turn.seat, None).unwrap()));
    let worker =
        trees.iter_mut().zip(scorers).map(|(tree, scorer)| Worker { tree: &mut **tree, scorer, shortcuts: None });
    Searcher::default().search(&mut Vec::from_iter(worker), settings, RANKED)
}

fn linears(rules: &Rules, count: usize) -> Vec<Linear> {
    (0..count).map(|_| Linear::new(rules)).collect()
}

#[test]
fn threads_change_nothing_in_a_beam() {
    let cases: [(&str, &[(&str, f64)]); 5] = [
        ("guideline", &[("depth", 4.0), ("width", 400.0)]),
        ("guideline height=6", &[("depth", 3.0), ("width", 300.0), ("loss", -40.0)]),
        ("classic height=6 previews=4", &[("nodes", 30_000.0)]),
        ("classic previews=1", &[("unknown", 1.0), ("width", 60.0)]),
        ("guideline previews=1", &[("unknown", 2.0), ("nodes", 60_000.0), ("width", 2.0)]),
    ];
    for (name, keys) in cases {
        let rules = rules(name);
        let settings = settings(Method::Beam, keys);
        for_each_turn(&rules, 5, |turn| {
            let expected = search_with(turn, &mut linears(&rules, 1), &settings).unwrap();
            assert_eq!(search_with(turn, &mut linears(&rules, 3), &settings).unwrap(), expected, "{name}");
        });
    }
}

#[test]
fn expectimax_on_threads_does_not_depend_on_how_many_there_are() {
    let rules = rules("standard size=3");
    for keys in [[("depth", 4.0), ("cutoff", 0.01)], [("nodes", 30_000.0), ("cutoff", 0.001)]] {
        let settings = settings(Method::Expectimax, &[&keys[..], &[("threads", 3.0)]].concat());
        for_each_turn(&rules, 9, |turn| {
            let expected = search_with(turn, &mut linears(&rules, 1), &settings).unwrap();
            assert_eq!(search_with(turn, &mut linears(&rules, 3), &settings).unwrap(), expected);
        });
    }
}

#[test]
fn without_a_cutoff_expectimax_gives_the_same_values_on_threads() {
    let rules = rules("standard size=3");
    for_each_turn(&rules, 9, |turn| {
        let ranking = |threads: usize| {
            let keys = [("depth", 4.0), ("cutoff", 0.0), ("threads", threads as f64)];
            search_with(turn, &mut linears(&rules, threads), &settings(Method::Expectimax, &keys)).unwrap().ranking
        };
        assert_eq!(ranking(2), ranking(1));
    });
}

/// A scorer that fails on many boards, each time with a different message.
struct Fussy(Linear);

impl Scorer for Fussy {
    fn score(&mut self, batch: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>> {
        let scores = self.0.score(batch, depth, evaluate)?;
        let total: f64 = scores.values.iter().sum();
        if depth == 3 && total % 41.0 == 0.0 {
            return Err(Error::script(format!("{total}")));
        }
        Ok(scores)
    }
}

#[test]
fn threads_meet_the_error_that_one_would() {
    let rules = rules("guideline");
    assert!(errors_met(&rules, &settings(Method::Beam, &[("depth", 3.0), ("width", 400.0)])) > 5);
    let rules = plotwright_testing::rules("classic previews=1");
    assert!(errors_met(&rules, &settings(Method::Beam, &[("unknown", 1.0), ("nodes", 9000.0)])) > 0);
}

fn errors_met(rules: &Rules, settings: &Settings) -> usize {
    let mut errors = 0;
    for_each_turn(rules, 5, |turn| {
        let error = |count| {
            let mut scorers = Vec::from_iter(linears(rules, count).into_iter().map(Fussy));
            search_with(turn, &mut scorers, settings).err().map(|error| error.to_string())
        };
        assert_eq!(error(3), error(1));
        errors += usize::from(error(1).is_some());
    });
    errors
}

#[test]
fn shared_jobs_come_back_in_order_up_to_the_last() {
    assert_eq!(run_jobs([(); 4], 1000, |(), job| job, |_| false), Vec::from_iter(0..1000));
    assert_eq!(run_jobs([(); 4], 1000, |(), job| job, |&job| job >= 300), Vec::from_iter(0..=300));
}
