use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use plotwright::{
    CancelToken, Compare, Entrant, ErrorKind, Explain, Format, Play, Progress, Rules, Stage, Standings, Tournament,
    Train, Tune, Verdict,
};

use crate::{AtRandom, at_random, games_of};

/// A token, and a listener that cancels it at the first report.
fn cancelled_at_first_report() -> (CancelToken, impl Fn(&Progress) + Send + Sync + 'static) {
    let token = CancelToken::new();
    let kept = token.clone();
    (token, move |_: &Progress| kept.cancel())
}

fn race() -> Tournament {
    Tournament::default().entrant("greedy").entrant("random_slide")
}

#[test]
fn a_cancelled_tournament_keeps_its_games_and_resumes_to_the_same_end() {
    let desk = tempfile::tempdir().unwrap();
    let token = CancelToken::new();
    let (kept, seated) = (token.clone(), AtomicU64::new(0));
    let quitter = Entrant::agent("dice", "1", move || {
        if seated.fetch_add(1, Ordering::Relaxed) == 10 {
            kept.cancel();
        }
        AtRandom
    });
    let cup = |agent: Entrant| Tournament::default().entrant("greedy").entrant(agent).games(40).threads(1);
    let cut_short = cup(quitter).cancel_with(&token).run_in(desk.path().join("cup")).unwrap();
    assert!(!cut_short.standings().is_finished() && cut_short.standings().games() > 0);
    assert!(desk.path().join("cup/report.html").is_file() || !cfg!(feature = "pages"));

    let [resumed, whole] = ["cup", "whole"].map(|name| cup(at_random()).run_in(desk.path().join(name)).unwrap());
    assert_eq!(games_of(&resumed), games_of(&whole));
}

#[test]
fn endless_work_stops_at_its_own_token_and_at_no_other() {
    let (token, listener) = cancelled_at_first_report();
    assert_eq!(Play::new("dt20").cancel_with(&token).on_progress(listener).run().unwrap().games(), 1);
    assert!(race().games(4).run().unwrap().is_finished());

    let (token, listener) = cancelled_at_first_report();
    let twins = Compare::new("dt20", "dt20").cancel_with(&token).on_progress(listener);
    assert_eq!(twins.run().unwrap().verdict(), Verdict::Undecided);

    let desk = tempfile::tempdir().unwrap();
    let (token, listener) = cancelled_at_first_report();
    let tune = Tune::new("dt20").out(desk.path().join("tuned.rhai")).cancel_with(&token).on_progress(listener);
    assert_eq!(tune.run().unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn training_is_saved_when_cancelled_and_goes_on_from_there() {
    let desk = tempfile::tempdir().unwrap();
    let script = desk.path().join("tiles.rhai");
    std::fs::write(
        &script,
        r#"const GAME = "2048"; const MODEL = #{ file: "tiles.safetensors", tuples: [[0, 1, 2]] };"#,
    )
    .unwrap();
    let (token, listener) = cancelled_at_first_report();
    let endless = Train::new(&script).minutes(60.0).cancel_with(&token).on_progress(listener);
    assert_eq!(endless.run().unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(desk.path().join("tiles.safetensors").is_file());
    let trained = Train::new(&script).games(20).test_games(10).run().unwrap();
    assert!(trained.games >= 20 && trained.test_mean > 100.0, "{trained}");
}

#[test]
fn progress_counts_up_to_the_total() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let kept = reports.clone();
    race().games(30).on_progress(move |progress| kept.lock().unwrap().push(progress.clone())).run().unwrap();
    let reports = reports.lock().unwrap();
    assert!(reports.is_sorted_by_key(|progress| progress.done));
    let last = reports.last().unwrap();
    assert_eq!((last.stage, last.done, last.total), (Stage::Playing, 30, Some(30)));
}

#[test]
fn a_run_in_memory_ranks_as_a_folder_does() {
    for format in [Format::RoundRobin, Format::Swiss, Format::Knockout] {
        let folder = tempfile::tempdir().unwrap();
        let cup = race().entrant("corner").entrant("two_way").format(format).games(6).max_moves(150);
        let table = |standings: &Standings| {
            Vec::from_iter(standings.rows().iter().map(|row| (row.name.clone(), row.elo, row.games())))
        };
        assert_eq!(table(&cup.run().unwrap()), table(cup.run_in(folder.path()).unwrap().standings()));
    }
}

#[test]
fn a_stored_move_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    race().games(2).run_in(folder.path()).unwrap();
    assert!(!Explain::new("greedy").stored(folder.path(), 1, 5).run().unwrap().moves().is_empty());
    assert!(Explain::new("greedy").stored(folder.path(), 1, 0).run().is_err());
}

#[test]
fn a_wrong_option_is_an_error_and_never_a_panic() {
    let refused = [
        race().games(0).run().err(),
        race().games(u64::MAX).run().err(),
        race().rounds(0).format(Format::Swiss).run().err(),
        race().format(Format::Live).run().err(),
        race().shard(0, 0).run().err(),
        race().budget(0).run().err(),
        race().max_moves(0).run().err(),
        race().max_ms(f64::NAN).run().err(),
        race().set("gained", f64::NAN).run().err(),
        race().search("depth", "deep").run().err(),
        race().entrant("nobody").run().err(),
        race().entrant("human").run().err(),
        Tournament::default().run().err(),
        Play::new("greedy").games(0).run().err(),
        Play::new("greedy").position("queue", "T").run().err(),
        Play::new(at_random()).run().err(),
        Compare::new("greedy", "corner").elo(f64::NAN, 1.0).run().err(),
        Explain::new(at_random()).run().err(),
        Tune::new("dellacherie").population(1).run().err(),
        Train::new("scholar").minutes(f64::INFINITY).run().err(),
    ];
    assert!(Play::new(at_random()).run().err().unwrap().to_string().contains("rules"));
    assert_eq!(Rules::load("2048").unwrap().to_string(), "standard");
    for (number, error) in refused.iter().enumerate() {
        assert!(error.is_some(), "case {number} was not refused");
    }
}

proptest::proptest! {
    #![proptest_config(plotwright_testing::seeded(500))]

    #[test]
    fn any_rule_is_applied_or_refused(
        name in "classic|battle|guideline|standard",
        field in "height|previews|size|spawns|mode|line_attack|\\PC{0,5}",
        value in "[-0-9\\[\\](){}\":,. a-zé]{0,12}",
    ) {
        if let Ok(rules) = plotwright::Rules::load(name).unwrap().with(&field, &value) {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("mine.ron"), rules.to_ron()).unwrap();
            let fields = |text: String| text.lines().filter(|line| line.starts_with("    ")).collect::<String>();
            let reread = Rules::load(folder.path().join("mine.ron")).unwrap();
            assert_eq!(fields(reread.to_ron()), fields(rules.to_ron()));
        }
    }
}
