//! Tests how often a simulated ladder wrongly calls an unchanged script better or worse.

use std::sync::Arc;

use plotwright_core::{Contest, End, Ranking, Rng, Stream, mix};

use super::state::LadderState;
use crate::{Human, Record, Side};

const RUNS: u64 = 200;
const GAMES_OF_A_PAIRING: u64 = 600;
const GAMES_BETWEEN_LOOKS: u64 = 40;
/// In order of entry, each with its strength in logits, and the games that are played before the next save.
const SAVES: [(&str, f64, u64); 5] =
    [("rival@1", 0.4, 0), ("mine@1", 0.0, 200), ("mine@2", 0.0, 600), ("rival@2", -1.5, 400), ("mine@3", 0.8, 800)];

/// The versions that were ever called better or worse. Each version has independent luck even on a shared seed. That is
/// the hardest case, and arises when a script's search is limited by time.
fn versions_called(contest: Contest, ranking: Ranking, run: u64) -> Vec<String> {
    let mut ladder = LadderState::new(contest, ranking);
    let mut called = Vec::new();
    let mut game = 0;
    for (entrant, (name, _, games)) in SAVES.into_iter().enumerate() {
        ladder.add(entrant, name, Some(Arc::new(Human)));
        let next_save = game + games;
        while game < next_save
            && let Some(fixture) = ladder.next_fixture(GAMES_OF_A_PAIRING)
        {
            for number in fixture.numbers.clone() {
                game += 1;
                let occasion = mix(run, if contest == Contest::Race { number } else { game });
                let side = |entrant: usize| {
                    let luck = Rng::new(mix(occasion, entrant as u64), Stream::SCHEDULE, 0).unit();
                    let score = (1e6 * (SAVES[entrant].1 - (-luck.ln()).ln())) as i64;
                    Side { entrant, score, end: End::Lost, ..Side::default() }
                };
                let mut sides = fixture.entrants.map(side).to_vec();
                Side::rank(&mut sides, Contest::Race);
                ladder.count(&Record::new(game, number, 0, sides));
            }
            if game.is_multiple_of(GAMES_BETWEEN_LOOKS) {
                let rungs = ladder.snapshot(GAMES_OF_A_PAIRING).rungs.into_iter();
                let is_called =
                    |rung: &super::LadderRow| rung.trend.as_ref().is_some_and(|trend| trend.is_better.is_some());
                called.extend(rungs.filter(is_called).map(|rung| rung.name));
            }
        }
    }
    called
}

#[test]
fn a_twin_is_called_better_or_worse_in_at_most_one_run_of_twenty_and_a_real_change_in_nearly_all() {
    for contest in [Contest::Payoff, Contest::Race] {
        for ranking in [Ranking::Wins, Ranking::Score] {
            let runs: Vec<Vec<String>> = (0..RUNS).map(|run| versions_called(contest, ranking, run)).collect();
            let share = |name: &str| {
                runs.iter().filter(|called| called.iter().any(|other| other == name)).count() as f64 / RUNS as f64
            };
            println!("{contest:?} by {ranking:?}: the twin {}, the change {}", share("mine@2"), share("mine@3"));
            assert!(share("mine@2") <= 0.05 && share("mine@3") >= 0.95);
        }
    }
}
