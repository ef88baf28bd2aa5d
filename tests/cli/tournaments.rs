//! Results folders, formats, shards, reports, `compare` and the live ladder.

use std::time::Duration;

use serde_json::json;

use crate::{Desk, ROOT, number, row};

const FIGHT: &str =
    "tournament brawler tactician dellacherie random_drop --rule rise_start=300 --rule rise_interval=20 --seed 3";
const RACE: &str = "tournament greedy corner random_slide --rule size=3 --seed 3";

#[test]
fn a_run_killed_at_random_moments_resumes_to_the_same_games() {
    for run in
        [format!("{FIGHT} --games 30"), format!("{RACE} --games 1000"), format!("{FIGHT} --games 40 --format swiss")]
    {
        let desk = Desk::new();
        desk.run(&format!("{run} --out unbroken --threads 1"));
        for milliseconds in [0, 7, 130, 61, 94] {
            let mut running = desk.spawn(&format!("{run} --out broken"));
            if milliseconds > 10 {
                running.wait_for("results go to");
            }
            std::thread::sleep(Duration::from_millis(milliseconds));
        }
        desk.run(&format!("{run} --out broken --threads 3"));
        assert!(desk.games("broken") == desk.games("unbroken"), "{run}");
    }
}

#[test]
fn a_journal_cut_anywhere_or_damaged_is_made_whole() {
    for run in [format!("{RACE} --games 4"), format!("{FIGHT} --games 2 --format knockout")] {
        let desk = Desk::new();
        desk.run(&format!("{run} --out cup"));
        let journal = desk.read("cup/games.jsonl");
        let whole = desk.games("cup");
        for length in [
            0,
            5,
            journal.find('\n').unwrap(),
            journal.len() / 3,
            journal.len() * 2 / 3,
            journal.len() - 2,
            journal.len() - 1,
        ] {
            desk.write("cup/games.jsonl", &journal[..length]).run(&format!("{run} --out cup"));
            assert_eq!(desk.games("cup"), whole, "{length}");
        }
        let report = desk
            .write("cup/games.jsonl", journal.replacen("{\"game\":2,", "\0\0", 1))
            .json(&format!("{run} --out cup"));
        assert!(
            report["games"] == whole.len()
                && report["notices"][0].as_str().unwrap().contains("games.jsonl:2: skipped 1 damaged line")
        );
    }
}

#[test]
fn more_games_extend_a_run_and_merged_shards_equal_it() {
    for run in [FIGHT, RACE] {
        let desk = Desk::new();
        desk.run(&format!("{run} --games 3 --out whole"));
        desk.run(&format!("{} --games 6 --out whole", run.replace(" --seed 3", "")));
        let shards =
            ["1", "2", "3"].map(|shard| desk.run(&format!("{run} --games 6 --shard {shard}/3 --out {shard}"))).len();
        let mut merged: Vec<_> = (1..=shards).flat_map(|shard| desk.games(&shard.to_string())).collect();
        merged.sort_by_key(|game| game["game"].as_u64());
        assert_eq!(merged, desk.games("whole"));
        let report = |folders: &str| {
            let mut report = desk.json(&format!("report {folders}"));
            for row in report["standings"].as_array_mut().unwrap().iter_mut() {
                row["ms_per_move"] = json!(0);
            }
            report
        };
        assert_eq!(report("3 1 2 1"), report("whole"));
        let missing =
            if run == RACE { "6 of 18 games missing: 4-6, 13-15" } else { "12 of 36 games missing: 2, 5, 8," };
        assert!(report("1 3")["notices"][0].as_str().unwrap().starts_with(missing));
    }
}

#[test]
fn a_folder_of_another_run_or_in_use_is_refused_and_left_alone() {
    let desk = Desk::new();
    let run = "tournament mine.rhai corner --games 2 --out cup";
    desk.write("mine.rhai", "const EXTENDS = \"base\";").write("base.rhai", "const EXTENDS = \"greedy\";").run(run);
    let before = (desk.read("cup/games.jsonl"), desk.read("cup/manifest.json"));
    desk.fails(1, &format!("{run} --rule size=3"), "other rules");
    desk.fails(1, &format!("{run} --seed 1000000000"), "another seed");
    desk.fails(1, &format!("{run} --set empty=9"), "other weights");
    desk.fails(1, &format!("{run} greedy"), "other entrants");
    desk.fails(1, "report cup --csv cup/games.jsonl", "never overwritten");
    desk.write("base.rhai", "const EXTENDS = \"corner\";").fails(1, run, "another version of the script");
    assert_eq!(before, (desk.read("cup/games.jsonl"), desk.read("cup/manifest.json")));
    desk.run("check cup/scripts/1/mine.rhai");
    desk.write("site/report.html", "mine").fails(1, "tournament greedy corner --out site", "no manifest");

    let endless = "tournament greedy corner --games 1000000 --seed 1 --threads 1 --out busy";
    let mut first = desk.spawn(endless);
    first.wait_for("results go to");
    desk.fails(1, endless, "in use by another process");
}

#[test]
fn every_example_file_runs() {
    for (name, games) in
        [("battle", 12), ("classroom", 6), ("gauntlet", 10), ("swiss", 18), ("knockout", 10), ("melee", 2)]
    {
        let desk = Desk::new();
        let report = desk.json(&format!("tournament '{ROOT}/examples/{name}.ron' --games 2 --max-moves 150"));
        assert_eq!(report["games"], games, "{name}");
        assert!(
            report["standings"]
                .as_array()
                .unwrap()
                .iter()
                .all(|row| row["forfeits"] == 0 && number(&row["elo_error"]) > 0.0)
        );
        assert!(desk.read(&format!("results/{name}-1/report.html")).contains("id=\"playbacks\""));
        assert!(desk.run(&format!("replay results/{name}-1 2")).contains("game 2"));
    }
}

#[test]
fn battles_are_seldom_drawn_and_a_stored_one_can_be_explained_and_exported() {
    let desk = Desk::new();
    let report = desk.json("tournament brawler tactician --games 100 --seed 1 --out cup");
    assert!(number(&row(&report, "brawler")["draws"]) < 2.0);
    assert!(desk.run("explain brawler --from cup --game 3 --move 20").contains("reward hook"));
    desk.fails(1, "explain brawler --from cup --game 3 --move 99999", "made");
    let pages = fumen::Fumen::decode(desk.run("replay cup 3 --fumen").lines().next().unwrap()).unwrap().pages;
    assert_eq!(pages.len() as f64, number(&desk.games("cup")[2]["sides"][0]["moves"]) + 1.0);
}

#[test]
fn names_and_messages_stay_text() {
    let desk = Desk::new();
    desk.write("rude.rhai", "const GAME = 2048; fn choose(turn, w) { throw \"</script><img src=x>\\x1b[2J\"; }");
    desk.write(
        "cup.ron",
        r#"(games: 2, entrants: [(script: "rude.rhai", name: "=1+1"), (script: "greedy",
        name: "</script><img src=x>\u{1b}[2J")])"#,
    );
    assert!(!desk.run("tournament cup.ron --out cup").contains('\x1b'));
    assert!(!desk.read("cup/report.html").contains("<img"));
    desk.run("report cup --csv games.csv");
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_path(desk.path("games.csv")).unwrap().records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][3]), (2, "'=1+1"));
}

#[test]
fn compare_decides_alike_on_any_thread_count() {
    let desk = Desk::new();
    let [one, three] = [1, 3].map(|threads| {
        desk.json(&format!("compare dt10 dellacherie --rule height=6 --seed 1 --elo1 30 --threads {threads}"))
    });
    assert_eq!((&one["verdict"], &one["pairs"], &one["llr"]), (&json!("h1"), &three["pairs"], &three["llr"]));
    assert!(
        one["sentence"].as_str().unwrap().starts_with("dt10 is better than dellacherie, by")
            && number(&one["score_difference"]["mean"]) > 0.0
    );
    assert_eq!(desk.json("compare random_slide greedy --seed 1 --elo1 50")["verdict"], "h0");
    assert_eq!(desk.json("compare corner greedy --seed 1 --games 4")["verdict"], "undecided");
    desk.write("twin.rhai", "const EXTENDS = \"brawler\";");
    assert_eq!(desk.json("compare twin.rhai brawler --seed 1 --games 6")["verdict"], "identical");
}

#[test]
fn a_solo_game_counts_once_in_every_format() {
    let desk = Desk::new();
    let errors = ["round_robin", "swiss", "knockout"].map(|format| {
        let report =
            desk.json(&format!("tournament greedy corner random_slide four_way --format {format} --games 10 --seed 1"));
        row(&report, "greedy")["score_stderr"].clone()
    });
    assert!(errors[0] == errors[1] && errors[0] == errors[2], "{errors:?}");
}

#[test]
fn no_error_bar_is_zero() {
    let desk = Desk::new();
    let said = desk.run("compare dellacherie random_drop --max-moves 200 --seed 2");
    assert!(said.contains("Elo at least +") && !said.contains("± 0,"), "{said}");
    assert!(!desk.run("tournament greedy corner --games 1 --seed 1 --out one").contains("± 0"));
}

#[test]
fn a_battles_fumen_holds_only_locked_cells() {
    let desk = Desk::new();
    desk.run("tournament brawler tactician --games 1 --seed 1 --max-moves 2 --out cup");
    let pages = fumen::Fumen::decode(desk.run("replay cup 1 --fumen").lines().next().unwrap()).unwrap().pages;
    let filled =
        |page: &fumen::Page| page.field.iter().flatten().filter(|&&cell| cell != fumen::CellColor::Empty).count();
    assert_eq!(pages.iter().map(filled).take(2).collect::<Vec<_>>(), [0, 4]);
}

#[cfg(unix)]
#[test]
fn a_report_is_written_through_a_link() {
    let desk = Desk::new();
    desk.write("site/old.html", "old").run("tournament greedy corner --games 1 --out cup");
    for (link, target) in [("a.html", "site/old.html"), ("b.html", "site/new.html")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
        desk.run(&format!("report cup --html {link}"));
        assert!(desk.path(link).is_symlink() && desk.read(target).contains("<html"));
    }
}

#[cfg(unix)]
#[test]
fn a_slurm_task_that_is_run_again_plays_the_shard_that_it_had() {
    let desk = Desk::new();
    desk.write("cup.ron", r#"(games: 8, seed: 1, entrants: ["greedy", "corner"])"#);
    let task = |id: &str, last: &str| {
        let mut command = std::process::Command::new("sh");
        command.args([&format!("{ROOT}/examples/slurm.sh"), "cup.ron", "out"]).current_dir(desk.path(""));
        command.envs([("PLOTWRIGHT", crate::BINARY), ("SLURM_ARRAY_TASK_ID", id), ("SLURM_ARRAY_TASK_MAX", last)]);
        assert!(command.output().unwrap().status.success());
    };
    task("1", "4");
    task("3", "3");
    assert_eq!(desk.games("out/shard-3").iter().map(|game| &game["game"]).collect::<Vec<_>>(), [3, 7]);
}
