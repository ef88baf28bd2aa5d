//! Tests of what pondering needs from a search: that it follows earlier lines, and that it stops when halted.

use std::sync::atomic::AtomicBool;

use plotwright_search::{Query, Searcher, Settings};

use super::*;

#[test]
fn a_narrow_beam_that_is_led_finds_what_the_wide_one_did() {
    let wide = settings(Method::Beam, &[("depth", 4.0), ("width", 100.0)]);
    let narrow = settings(Method::Beam, &[("depth", 4.0), ("width", 1.0)]);
    let mut times_it_helped = 0;
    for_each_position(&rules("ppt"), 5, |tree, scorer| {
        let mut search = |settings: &Settings, query: Query<'_>| {
            Searcher::default().search(&mut alone(tree, scorer), settings, query).unwrap()
        };
        let earlier = search(&wide, Query { lines_wanted: 5, ..Query::default() });
        if earlier.lines.is_empty() {
            return;
        }
        assert_eq!(earlier.lines[0].first().copied(), earlier.best);
        let led = search(&narrow, Query { leads: &earlier.lines, ..Query::default() });
        assert!(led.value >= earlier.value);
        times_it_helped += u32::from(led.value > search(&narrow, Query::default()).value);
    });
    assert!(times_it_helped > 3);
}

#[test]
fn a_lead_that_is_no_longer_legal_changes_nothing() {
    let settings = settings(Method::Beam, &[("depth", 3.0)]);
    let mut stale: Vec<Vec<Move>> = Vec::new();
    let mut times_checked = 0;
    for_each_position(&rules("ppt"), 5, |tree, scorer| {
        let legal = tree.expand(ROOT).unwrap().moves().to_vec();
        stale.retain(|lead| !legal.contains(&lead[0]));
        let query = Query { lines_wanted: 5, ..Query::default() };
        let plain = Searcher::default().search(&mut alone(tree, scorer), &settings, query).unwrap();
        let led = Searcher::default().search(&mut alone(tree, scorer), &settings, Query { leads: &stale, ..query });
        assert_eq!(led.unwrap(), plain);
        times_checked += stale.len();
        stale = plain.lines;
    });
    assert!(times_checked > 10);
}

#[test]
fn a_halted_search_fails_and_leaves_the_next_one_whole() {
    for (name, method) in [("ppt", Method::Beam), ("standard", Method::Expectimax)] {
        let settings = settings(method, &[("nodes", 2000.0)]);
        let mut searcher = Searcher::default();
        for_each_position(&rules(name), 9, |tree, scorer| {
            let plain = Searcher::default().search(&mut alone(tree, scorer), &settings, RANKED).unwrap();
            for is_halted in [true, false] {
                let query = Query { halt: Some(&AtomicBool::new(is_halted)), ..RANKED };
                let found = searcher.search(&mut alone(tree, scorer), &settings, query);
                assert_eq!(found.ok().as_ref(), (!is_halted).then_some(&plain));
            }
        });
    }
}
