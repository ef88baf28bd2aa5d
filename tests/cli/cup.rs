//! A cup of handed-in folders.

use serde_json::{Value, json};

use crate::{Desk, ROOT, number, row};

pub fn honest(holes: i32) -> String {
    format!("const GAME = \"tetris\"; const WEIGHTS = #{{ holes: -{holes}, bumpiness: -2, landing_height: -3 }};")
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap()).collect()
}

/// Thirty folders, of which seven cannot enter.
fn class() -> Desk {
    let desk = Desk::new();
    for number in 1..=15 {
        desk.write(&format!("class/pupil {number}/bot.rhai"), honest(number));
    }
    let bundled = std::fs::read_to_string(format!("{ROOT}/strategies/tetris/dellacherie.rhai")).unwrap();
    let disguised: Vec<&str> = bundled.lines().filter(|line| !line.starts_with("//")).collect();
    let with_helper = "import \"help\" as help; const EXTENDS = \"base.rhai\"; fn evaluate(b, w) { help::cost(b) }";
    for (file, text) in [
        ("greedy/bot.rhai", honest(20) + "const SEARCH = #{ depth: 32, width: 100000, threads: 8 };"),
        ("copier/bot.rhai", format!("// All my own work.\n{}", honest(3).replace(", ", ",\n  ").replace("-2", "-2.0"))),
        ("borrower/bot.rhai", disguised.join("\n\n")),
        ("smuggler/bot.rhai", "const EXTENDS = \"base.rhai\"; const WEIGHTS = #{ holes: -5 };".to_owned()),
        ("smuggler/base.rhai", bundled.clone()),
        ("tidy/main.rhai", with_helper.to_owned()),
        ("tidy/base.rhai", honest(21)),
        ("tidy/help.rhai", "fn cost(board) { -board.holes }".to_owned()),
        ("tidy/unused.rhai", "fn spare() { 1 }".to_owned()),
        ("tidy/Untitled.rhai", String::new()),
        ("tidy/old/main.rhai", honest(29)),
        ("zipped/notes.rhai", "// To do.".to_owned()),
        ("zipped/entry/bot.rhai", honest(22)),
        ("zipped/__MACOSX/entry/bot.rhai", "junk".to_owned()),
        ("Zoë O'Neil/My Bot.RHAI", honest(23)),
        ("crasher/bot.rhai", honest(24) + "fn plot(turn, w) { if turn.move_number > 3 { throw \"oops\"; } }"),
        ("cheat/bot.rhai", "const EXTENDS = \"warlord\";".to_owned()),
        ("thief/bot.rhai", "const EXTENDS = \"../pupil 1/bot.rhai\";".to_owned()),
        ("typo/bot.rhai", honest(25).replace("holes", "hoels")),
        ("notepad/bot.rhai.txt", honest(26)),
        ("undecided/bot.rhai", honest(27)),
        ("undecided/bot_final.rhai", honest(28)),
        ("lost/bot.rhai", "const GAME = 2048;".to_owned()),
        ("absent/.DS_Store", String::new()),
    ] {
        desk.write(&format!("class/{file}"), text);
    }
    desk
}

#[test]
fn a_cup_of_thirty_folders_accounts_for_all() {
    let desk = class();
    let cup = "tournament class --rules guideline --games 2 --max-moves 12 --seed 1 --budget 300 --allow-bundled false";
    desk.fails(1, cup, "7 entrants did not load");
    let report = desk.json(&format!("{cup} --skip-broken --title 'Year 9' --out cup"));

    let mut all = [names(&report["standings"]), names(&report["skipped"])].concat();
    all.sort();
    let mut folders: Vec<_> = desk.path("class").read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    folders.sort();
    assert!(all.len() == 30 && folders == all, "{all:?}");

    let [terminal, page] = [desk.run("report cup"), desk.read("cup/report.html")];
    let causes = [
        ("absent", "it is empty"),
        ("cheat", "`warlord` is a bundled strategy"),
        ("lost", "2048"),
        ("notepad", "only bot.rhai.txt"),
        ("thief", "not a .rhai file under the script"),
        ("typo", "hoels"),
        ("undecided", "bot.rhai, bot_final.rhai"),
    ];
    for (skipped, (name, cause)) in report["skipped"].as_array().unwrap().iter().zip(causes) {
        assert!(skipped["name"] == name && skipped["reason"].as_str().unwrap().contains(cause), "{skipped}");
        assert!(terminal.contains(cause) && page.contains(cause), "{cause}");
    }
    assert!(terminal.starts_with("Year 9\n") && page.contains("<h1>Year 9</h1>") && report["title"] == "Year 9");

    let copies = json!([
        { "name": "borrower", "of": "dellacherie", "is_of_bundled": true },
        { "name": "pupil 3", "of": "copier", "is_of_bundled": false },
        { "name": "smuggler", "of": "dellacherie", "is_of_bundled": true, "file": "base.rhai" },
    ]);
    assert_eq!(report["copies"], copies);
    assert!(desk.notices("report cup").contains("borrower is a copy of the bundled strategy dellacherie"));

    let greedy = row(&report, "greedy");
    assert!(greedy["forfeits"] == 0 && (200.0..=300.0).contains(&number(&greedy["nodes_per_move"])), "{greedy}");
    assert_eq!(row(&report, "crasher")["forfeits"], 44);
}

#[test]
fn a_tournament_file_has_the_same_fields_and_options_take_precedence() {
    let desk = Desk::new();
    desk.write("class/ada/bot.rhai", honest(5)).write("class/eve/bot.rhai", "const EXTENDS = \"dt10\";");
    desk.write(
        "cup.ron",
        r#"(title: "Spring cup", rules: "classic", games: 1, max_moves: 10, budget: 100, max_ms: 30000,
        allow_bundled: false, skip_broken: true, update: true, entrants: ["class", "warlord"])"#,
    );
    let report = desk.json("tournament cup.ron --out cup");
    assert_eq!(names(&report["skipped"]), ["eve"]);
    assert!(report["title"] == "Spring cup" && report["budget"] == 100 && report["max_ms"] == 30000.0, "{report}");
    let lenient = desk.json("tournament cup.ron --out other --allow-bundled true --budget 50 --title Other");
    assert!(names(&lenient["skipped"]).is_empty() && lenient["budget"] == 50 && lenient["title"] == "Other");
    desk.fails(1, "tournament cup.ron --out cup --allow-bundled true", "`allow_bundled: false`");
    desk.fails(1, "tournament cup.ron --out cup --budget 50", "another `budget`: 100, not 50");
    for (field, cause) in [("budget: 0", "budget"), ("max_ms: -1", "above 0"), ("allow_bundled: 3", "true")] {
        desk.write("bad.ron", format!("({field}, entrants: [\"class\"])")).fails(1, "tournament bad.ron", cause);
    }
}

#[test]
fn a_stray_script_or_a_results_folder_among_the_folders_misleads_nobody() {
    let desk = Desk::new();
    desk.write("ada/bot.rhai", honest(5)).write("bob/bot.rhai", honest(6)).write("cy.rhai.txt", honest(7));
    let cup = "tournament . --rules classic --games 1 --max-moves 10";
    for out in ["", "--out cup", ""] {
        assert_eq!(names(&desk.json(&format!("{cup} {out}"))["standings"]).len(), 2);
    }
    let notices = desk.write("di.zip", "").write("ada.zip", "").json(cup)["notices"].to_string();
    assert!(notices.contains("cy.rhai.txt is no entrant") && notices.contains("di.zip is no entrant"), "{notices}");
    assert!(!notices.contains("ada.zip"), "{notices}");
    desk.write("example.rhai", honest(8)).fails(1, cup, "the 2 subfolders beside it are no entrants");
}

#[test]
fn a_fresh_copy_from_new_is_pointed_out_but_a_script_entered_twice_is_not() {
    let desk = Desk::new();
    desk.run("new mine.rhai --from tactician");
    desk.write("own.rhai", honest(5));
    let report = desk.json("tournament mine.rhai own.rhai own.rhai brawler brawler --games 1 --max-moves 5");
    assert_eq!(report["copies"], json!([{ "name": "mine", "of": "tactician", "is_of_bundled": true }]));
}

#[test]
fn the_verdict_says_whether_first_is_really_ahead() {
    let desk = Desk::new();
    let verdict =
        |entrants: &str| desk.json(&format!("tournament {entrants} --rules standard --seed 1"))["verdict"].clone();
    let clear = verdict("two_way greedy --games 30");
    assert!(clear["headline"] == "greedy wins." && clear["is_clear"] == true, "{clear}");
    assert!(clear["detail"].as_str().unwrap().starts_with("greedy is really ahead of two_way"), "{clear}");
    let unclear = verdict("two_way corner --games 30");
    assert!(unclear["is_clear"] == false && unclear["detail"].as_str().unwrap().contains("not clearly"), "{unclear}");
    assert_eq!(verdict("corner corner --games 3")["headline"], "corner and corner#2 share first place.");
    assert_eq!(verdict("two_way greedy --games 4 --shard 1/2")["headline"], "greedy leads so far.");
}

#[test]
fn a_python_entry_is_left_out_or_asks_for_the_package() {
    let desk = Desk::new();
    desk.write("class/ada.rhai", r#"const EXTENDS = "greedy";"#)
        .write("class/bob.rhai", r#"const EXTENDS = "corner";"#);
    desk.write("class/cy.py", "import plotwright as pw\nclass Cy(pw.Agent): pass").write("class/marks.py", "print(1)");
    let cup = desk.json("tournament class --games 2");
    assert_eq!(cup["skipped"].as_array().unwrap().len(), 1);
    assert!(cup["skipped"][0]["reason"].as_str().unwrap().ends_with("runs only with `--allow-programs`"));
    desk.fails(1, "tournament class --allow-programs", "built without it");
    desk.fails(1, "play class/cy.py", "install the Python package");
}
