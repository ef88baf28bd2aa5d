//! Budgets of nodes and of time.

use std::time::Duration;

use plotwright_search::{Query, Searcher};

use super::*;

#[test]
fn a_node_budget_is_kept_and_no_decision_depends_on_earlier_ones() {
    let mut veteran = Searcher::default();
    for (name, method) in [("guideline", Method::Beam), ("standard", Method::Expectimax)] {
        let settings = settings(method, &[("nodes", 3000.0)]);
        let mut deepest = 0;
        for_each_position(&rules(name), 5, |tree, scorer| {
            let found = Searcher::default().search(&mut alone(tree, scorer), &settings, RANKED).unwrap();
            // A search may overshoot its budget, because it always finishes the current batch.
            assert!(found.nodes < 3200, "{} nodes", found.nodes);
            assert_eq!(veteran.search(&mut alone(tree, scorer), &settings, RANKED).unwrap(), found);
            deepest = deepest.max(found.ranking[0].depth);
        });
        assert!(deepest >= 3);
    }
}

#[test]
fn a_search_with_no_time_left_still_gives_a_legal_move() {
    for (name, method) in
        [("guideline", Method::Beam), ("classic", Method::Expectimax), ("standard", Method::Expectimax)]
    {
        let mut settings = settings(method, &[("unknown", 2.0)]);
        settings.time = Some(Duration::ZERO);
        for_each_position(&rules(name), 5, |tree, scorer| {
            let found = Searcher::default().search(&mut alone(tree, scorer), &settings, RANKED).unwrap();
            assert!(tree.expand(ROOT).unwrap().moves().contains(&found.best.unwrap()));
            assert!(found.nodes < 700, "{} nodes", found.nodes);
        });
    }
}

#[test]
fn time_to_spare_changes_no_result() {
    for (name, method) in [("classic previews=2", Method::Beam), ("standard", Method::Expectimax)] {
        let keys = [("depth", 3.0), ("width", 20.0), ("unknown", 1.0), ("cutoff", 0.0)];
        let plain = settings(method, &keys);
        let mut timed = plain.clone();
        timed.time = Some(Duration::from_secs(86_400));
        for_each_position(&rules(name), 9, |tree, scorer| {
            let mut ranking =
                |settings| Searcher::default().search(&mut alone(tree, scorer), settings, RANKED).unwrap().ranking;
            assert_eq!(ranking(&timed), ranking(&plain));
        });
    }
}

#[test]
fn a_budget_looks_past_as_many_unknown_pieces_as_it_can() {
    let rules = rules("classic height=20");
    for (nodes, depth) in [(2_000.0, 2), (150_000.0, 3)] {
        let settings = settings(Method::Beam, &[("unknown", 5.0), ("nodes", nodes)]);
        for_each_position(&rules, 1000, |tree, scorer| {
            let found = Searcher::default().search(&mut alone(tree, scorer), &settings, RANKED).unwrap();
            assert_eq!((found.ranking[0].depth, found.nodes), (depth, nodes as u64));
        });
    }
}

#[test]
fn a_cap_is_never_passed_and_changes_no_search_that_fits_in_it() {
    for (name, method, keys) in [
        ("guideline", Method::Beam, &[("depth", 4.0), ("width", 6.0)][..]),
        ("guideline", Method::Beam, &[("nodes", 1500.0)]),
        ("classic previews=1", Method::Beam, &[("unknown", 1.0), ("width", 3.0)]),
        ("classic", Method::Expectimax, &[("unknown", 1.0)]),
        ("standard", Method::Expectimax, &[("depth", 3.0)]),
        ("standard", Method::Expectimax, &[("nodes", 1500.0)]),
    ] {
        let settings = settings(method, keys);
        for_each_position(&rules(name), 7, |tree, scorer| {
            let legal = tree.expand(ROOT).unwrap().moves().to_vec();
            let mut search =
                |cap| Searcher::default().search(&mut alone(tree, scorer), &settings, Query { cap, ..RANKED }).unwrap();
            let free = search(None);
            assert_eq!(search(Some(free.nodes)), free, "{name}");
            for cap in [free.nodes - 1, free.nodes / 3, 1] {
                let cut = search(Some(cap));
                assert!(cut.nodes <= cap.max(legal.len() as u64), "{name}: {} nodes under {cap}", cut.nodes);
                assert!(legal.contains(&cut.best.unwrap()) && (cut.was_cut || cut == free), "{name}");
            }
        });
    }
}
