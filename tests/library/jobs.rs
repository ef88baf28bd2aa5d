use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use plotwright::{Compare, Error, Executor, Format, Job, JobResult, Lineup, Registry, Result, Tournament, Tune};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{ROOT, at_random, games_of};

/// Plays each job from nothing but JSON, as another process would.
#[derive(Clone, Default)]
struct ThroughJson {
    jobs: Arc<AtomicU64>,
    /// For a workflow with only one lineup, which then need not be loaded again for each job.
    kept: Option<Arc<OnceLock<Lineup>>>,
}

fn sent<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

impl Executor for ThroughJson {
    fn run(&self, lineup: &Lineup, job: &Job) -> Result<JobResult> {
        self.jobs.fetch_add(1, Ordering::Relaxed);
        let unpack = || Registry::bundled().unpack(&sent(&lineup.pack().unwrap())).unwrap();
        let lineup = self.kept.as_ref().map_or_else(unpack, |kept| kept.get_or_init(unpack).clone());
        Ok(sent(&lineup.run(&sent(job))?))
    }
}

fn of_one_lineup() -> ThroughJson {
    ThroughJson { kept: Some(Arc::default()), ..ThroughJson::default() }
}

#[test]
fn a_tournament_is_the_same_when_its_jobs_are_serialised() {
    let desk = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        std::fs::create_dir_all(desk.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(desk.path().join(name), text).unwrap();
        desk.path().join(name)
    };
    file("lib/sums.rhai", "fn twice(x) { 2 * x }");
    let importer = file(
        "mine.rhai",
        r#"import "lib/sums" as sums; const GAME = "2048"; fn evaluate(board, w) { sums::twice(board.empty) }"#,
    );
    file("noughts.game.rhai", &std::fs::read_to_string(format!("{ROOT}/examples/games/noughts.game.rhai")).unwrap());
    let [plain, shallow] = [("a.rhai", ""), ("b.rhai", "const SEARCH = #{ depth: 1 };")]
        .map(|(name, search)| file(name, &format!("const GAME = \"noughts\"; {search}")));
    let start = || Tournament::default().games(4).max_moves(60);
    let tournaments = [
        start().entrant(importer).entrant("scholar").entrant("random_slide").rule("size", "4"),
        start().entrant("brawler").entrant("survivor").entrant("dellacherie").set("holes", -9.0).format(Format::Swiss),
        start().entrant(plain).entrant(shallow).opening(2).format(Format::Knockout),
    ];
    for (number, tournament) in tournaments.into_iter().enumerate() {
        let executor = of_one_lineup();
        let here = tournament.run_in(desk.path().join(format!("here{number}"))).unwrap();
        let there = tournament.executor(executor.clone()).run_in(desk.path().join(format!("there{number}"))).unwrap();
        assert_eq!(games_of(&here), games_of(&there));
        assert!(executor.jobs.load(Ordering::Relaxed) > 0);
    }
}

#[test]
fn so_are_a_comparison_and_a_tuning() {
    let compare = Compare::new("greedy", "random_slide");
    let (here, there) = (compare.run().unwrap(), compare.executor(of_one_lineup()).run().unwrap());
    assert_eq!((here.games(), here.elo()), (there.games(), there.elo()));

    let desk = tempfile::tempdir().unwrap();
    let tune = Tune::new("dellacherie").rule("height", "5").generations(2).population(4).games(2).max_moves(30);
    let executor = ThroughJson::default();
    let here = tune.clone().out(desk.path().join("here.rhai")).run().unwrap();
    let there = tune.executor(executor.clone()).out(desk.path().join("there.rhai")).run().unwrap();
    assert_eq!(here.weights, there.weights);
    assert!(executor.jobs.load(Ordering::Relaxed) > 0);
}

#[test]
fn an_executors_error_ends_the_run() {
    struct Packer;
    impl Executor for Packer {
        fn run(&self, lineup: &Lineup, _job: &Job) -> Result<JobResult> {
            lineup.pack().and(Err(Error::input("it was packed")))
        }
    }
    let error = Tournament::default().entrant("greedy").entrant(at_random()).executor(Packer).run().unwrap_err();
    assert!(error.to_string().contains("`dice` is not a Rhai script"), "{error}");
}
