//! Games that are played many at once, against the same games played one by one.

use plotwright::{Match, Rng, Table};
use plotwright_arena::{Lineup, MatchConfig, Pool, SeatedGame, Side, Update, game_seed, silent};
use plotwright_script::Strategy;
use plotwright_testing::rules;

use crate::any_of;

const WEIGHTS: &str = "const EXTENDS = \"dellacherie\";";
const HOOKS: &str = "const GAME = \"tetris\";
    fn reward(step, w) { if step.lines > 1 { 9 * step.lines } else { 0 } - step.landing_height }
    fn evaluate(board, w) { -4 * board.holes - board.row_transitions / 2 - max(board.wells, 2) }";
const FAILS_LATER: &str =
    "const GAME = \"tetris\"; fn evaluate(board, w) { -board.holes - 1 / (5 - board.max_height) }";
const TILES: &str = "const EXTENDS = \"greedy\";";

fn without_times(mut games: Vec<Vec<Side>>) -> Vec<Vec<Side>> {
    games.iter_mut().flatten().for_each(|side| side.microseconds = 0);
    games
}

#[test]
fn no_result_depends_on_the_games_beside_it_or_on_the_threads() {
    for (name, scripts, sides) in [
        ("classic height=7", &[WEIGHTS, HOOKS, FAILS_LATER][..], 1),
        ("classic height=20 previews=1", &[WEIGHTS, HOOKS], 1),
        ("guideline", &[WEIGHTS, HOOKS, FAILS_LATER], 2),
        ("battle", &[WEIGHTS, HOOKS], 2),
        ("standard", &[TILES], 1),
        ("standard size=5", &[TILES], 1),
    ] {
        let rules = rules(name);
        let load = |text: &&str| {
            let strategy = Strategy::from_text("mine", &format!("{text} const SEARCH = #{{ depth: 1 }};"), &rules);
            silent(strategy.unwrap_or_else(|error| panic!("{error}")))
        };
        let config = MatchConfig::new(rules.clone(), Some(150)).recorded();
        let lineup = Lineup { config, contestants: scripts.iter().map(load).collect() };
        let games = Vec::from_iter((0..40).map(|game| SeatedGame {
            seed: game_seed(1, game as u64),
            entrants: (game..game + sides).map(|entrant| entrant / 2 % scripts.len()).collect(),
        }));
        let alone = without_times(games.iter().map(|game| lineup.play(game).unwrap()).collect());
        let faults = alone.iter().flatten().filter(|side| side.fault.is_some()).count();
        assert_eq!(faults > 0, scripts.contains(&FAILS_LATER), "{name}");
        assert!(without_times(lineup.play_all(&games).unwrap()) == alone, "{name}");

        let mut on_threads = Vec::new();
        let tasks = games.chunks(3).map(|games| ((), games.to_vec()));
        let keep = |update: Update<(_, Vec<Vec<Side>>)>| {
            if let Update::Done((_, played)) = update {
                on_threads.extend(played);
            }
            Ok(true)
        };
        Pool::new(Some(3)).play(&lineup, tasks, keep).unwrap();
        assert!(without_times(on_threads) == alone, "{name} on three threads");
    }
}

#[test]
fn matches_stepped_together_go_as_they_would_alone() {
    let rules = plotwright::Rules::load("guideline").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shallow.rhai");
    std::fs::write(&path, format!("{WEIGHTS} const SEARCH = #{{ depth: 1 }};")).unwrap();
    let table = Table::new(&rules, [None, Some(path.to_str().unwrap().into())]).unwrap();
    let [mut together, mut alone] = [(); 2].map(|()| Vec::from_iter((0..40).map(|game| table.start(1, game).unwrap())));
    let mut rng = Rng::seeded(1);
    while alone.iter().any(|game| !game.is_over()) {
        let mut actions = Vec::new();
        for game in alone.iter_mut().filter(|game| !game.is_over()) {
            actions.push(any_of(&game.turn().unwrap().1.legal_actions(), &mut rng));
            game.apply(actions[actions.len() - 1]).unwrap();
        }
        Match::apply_all(together.iter_mut().filter(|game| !game.is_over()).zip(actions)).unwrap();
        for (together, alone) in together.iter().zip(&alone) {
            let [ours, truth] = [together, alone].map(|game| (game.ends(), game.view(1).unwrap().to_string()));
            assert_eq!(ours, truth);
        }
    }
}
