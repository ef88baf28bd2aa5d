use std::sync::{Arc, Mutex};
use std::time::Duration;

use plotwright::{
    Compare, Executor, Format, Job, JobQueue, JobResult, PackedLineup, Play, Registry, Result, Tournament, Tune, Worker,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{ROOT, at_random, games_of};

/// Plays each job from nothing but JSON and the lineup's files, as another process would, and in the wrong order.
#[derive(Clone)]
struct ThroughJson {
    worker: Arc<Worker>,
    /// The size of each file that the worker was sent.
    files_sent: Arc<Mutex<Vec<usize>>>,
}

struct Queue {
    executor: ThroughJson,
    lineup: PackedLineup,
    jobs: Vec<(u64, Job)>,
}

fn sent<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

impl ThroughJson {
    fn new() -> Self {
        let worker = Arc::new(Registry::bundled().worker(std::env::temp_dir()).unwrap());
        Self { worker, files_sent: Arc::default() }
    }

    fn files_sent(&self) -> Vec<usize> {
        self.files_sent.lock().unwrap().clone()
    }
}

impl Executor for ThroughJson {
    fn open(&self, lineup: PackedLineup) -> Result<Box<dyn JobQueue>> {
        Ok(Box::new(Queue { executor: self.clone(), lineup, jobs: Vec::new() }))
    }
}

impl JobQueue for Queue {
    fn slots(&self) -> usize {
        2
    }

    fn submit(&mut self, number: u64, job: Job) -> Result<()> {
        self.jobs.push((number, sent(&job)));
        Ok(())
    }

    fn wait(&mut self, _timeout: Duration) -> Result<Option<(u64, JobResult)>> {
        let (number, job) = self.jobs.remove(self.jobs.len().min(2) - 1);
        self.jobs.reverse();
        let ThroughJson { worker, files_sent } = &self.executor;
        for name in worker.missing(&job) {
            let contents = self.lineup.file(&name)?;
            files_sent.lock().unwrap().push(contents.len());
            worker.store(&name, &contents)?;
        }
        sent(&worker.run(&job)).map(|result| Some((number, result)))
    }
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
        let executor = ThroughJson::new();
        let here = tournament.run_in(desk.path().join(format!("here{number}"))).unwrap();
        let there = tournament.executor(executor.clone()).run_in(desk.path().join(format!("there{number}"))).unwrap();
        assert_eq!(games_of(&here), games_of(&there));
        assert!(!executor.files_sent().is_empty());
    }
}

#[test]
fn so_are_a_comparison_and_a_tuning() {
    let compare = Compare::new("greedy", "random_slide");
    let (here, there) = (compare.run().unwrap(), compare.executor(ThroughJson::new()).run().unwrap());
    assert_eq!((here.games(), here.elo()), (there.games(), there.elo()));

    let desk = tempfile::tempdir().unwrap();
    let tune = Tune::new("dellacherie").rule("height", "5").generations(2).population(4).games(2).max_moves(30);
    let executor = ThroughJson::new();
    let here = tune.clone().out(desk.path().join("here.rhai")).run().unwrap();
    let there = tune.executor(executor.clone()).out(desk.path().join("there.rhai")).run().unwrap();
    assert_eq!(here.weights, there.weights);
    assert_eq!(executor.files_sent().len(), 3, "one lineup for each generation, and one for the test");
}

#[test]
fn so_are_games_alone_from_a_given_position() {
    let untimed = |play: Play| {
        let played = play.run().unwrap();
        (played.json()["summary"].clone(), played.to_string().split("speed").next().unwrap().to_owned())
    };
    let tetris = Play::new("dellacherie").rule("height", "6").board("##.#######\n").position("queue", "SZ").seed(3);
    for play in [tetris.clone().games(40), tetris, Play::new("centrist").position("moves", "4 4")] {
        assert_eq!(untimed(play.clone()), untimed(play.executor(ThroughJson::new())));
    }
}

#[test]
fn a_model_is_sent_once_for_all_rounds_and_runs() {
    let executor = ThroughJson::new();
    let cup = Tournament::default().entrant("scholar").entrant("greedy").entrant("corner").entrant("scholar");
    for _ in 0..2 {
        cup.clone().format(Format::Swiss).games(2).max_moves(5).executor(executor.clone()).run().unwrap();
    }
    let sizes = executor.files_sent();
    assert!(sizes.len() > 4 && sizes.iter().filter(|&&size| size > 100_000).count() == 1, "{sizes:?}");
}

#[test]
fn prints_and_a_games_failure_come_back() {
    let desk = tempfile::tempdir().unwrap();
    let talker = desk.path().join("talker.rhai");
    std::fs::write(&talker, "const GAME = \"2048\"; fn plot(turn, w) { print(turn.move_number); }").unwrap();
    let heard = Arc::new(Mutex::new(Vec::new()));
    let hear = heard.clone();
    let play = Play::new(talker).max_moves(2).on_message(move |text| hear.lock().unwrap().push(text.to_owned()));
    play.executor(ThroughJson::new()).run().unwrap();
    assert_eq!(*heard.lock().unwrap(), ["[talker] 1", "[talker] 2"]);

    let game = "const SEATS = 1; const GOAL = \"score\"; fn start() { #{ n: 0 } } fn moves(s) { if s.n < 40000 { [0] } else { [] } }
        fn play(s, mv) { s.n += 1; if s.n == 30000 { throw \"worn out\"; } s } fn payoff(s, seat) { s.n }";
    std::fs::write(desk.path().join("count.game.rhai"), game).unwrap();
    std::fs::write(desk.path().join("counter.rhai"), "const GAME = \"count\"; const SEARCH = #{ depth: 1 };").unwrap();
    let play = Play::new(desk.path().join("counter.rhai"));
    let [here, there] = [play.clone(), play.executor(ThroughJson::new())].map(|play| play.run().err().unwrap());
    assert!(here.brief().contains("worn out"), "{here}");
    assert_eq!((here.kind(), here.brief()), (there.kind(), there.brief()));
}

#[test]
fn an_agent_in_rust_cannot_be_sent() {
    let cup = Tournament::default().entrant("greedy").entrant(at_random()).executor(ThroughJson::new());
    let error = cup.run().unwrap_err();
    assert!(error.to_string().contains("`dice` is written in Rust"), "{error}");
}

#[test]
fn a_worker_refuses_a_job_of_another_version() {
    let job = serde_json::from_str(r#"{ "version": "0.0.1", "files": [], "games": [] }"#).unwrap();
    let error = ThroughJson::new().worker.run(&job).unwrap_err();
    assert!(error.to_string().contains("the job is from 0.0.1"), "{error}");
}
