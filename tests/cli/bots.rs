//! The line protocol, with our own bot and small mock ones. `python/tests/test_bots.py` plays the starter bots.

use serde_json::{Value, json};

use crate::{BINARY, Desk, ROOT, row};

/// The start of a mock bot's loop. At each turn it sets `first` to the first legal move, and counts `turns`.
const AT_EACH_TURN: &str = r#"turns=0
while read -r line; do
    case $line in *'"type":"turn"'*) ;; *'"type":"start"'*) turns=0; continue;; *) continue;; esac
    turns=$((turns + 1)); first=${line##*'"moves":["'}; first=${first%%'"'*}"#;

fn mock(action: &str) -> String {
    format!("{AT_EACH_TURN}\n{action}\ndone\n")
}

/// Each game's seed, and each side's moves and result.
fn play_of(desk: &Desk, folder: &str) -> Vec<Value> {
    let side = |side: &Value| json!([side["tape"], side["score"], side["end"], side["fault"]]);
    let game = |game: &Value| json!([game["seed"], Vec::from_iter(game["sides"].as_array().unwrap().iter().map(side))]);
    desk.games(folder).iter().map(game).collect()
}

#[track_caller]
fn assert_plays_the_same(desk: &Desk, script: &str, rivals: &str, options: &str) {
    let bot = format!("\"run:'{BINARY}' bot {script} --protocol lines --seed 7\"");
    let [inside, outside] = [script, &bot].map(|entrant| {
        let _ = std::fs::remove_dir_all(desk.path("out"));
        desk.run(&format!("tournament {entrant} {rivals} --games 4 --seed 7 --out out {options}"));
        play_of(desk, "out")
    });
    assert_eq!(inside, outside, "{script} {options}");
    assert!(!json!(inside).to_string().contains("forfeit"));
}

#[test]
fn a_script_of_tetris_plays_the_same_through_the_protocol() {
    let desk = Desk::new();
    let sniper = "const EXTENDS = \"tactician\"; const SEARCH = #{ pause: 2 };
        fn attack(turn, w) { if turn.bank > 1 { #{ target: turn.rivals[-1].seat, lines: 1 } } }";
    desk.write("sniper.rhai", sniper);
    desk.write("quick.rhai", "const EXTENDS = \"duelist\"; const SEARCH = #{ nodes: 300 };");
    assert_plays_the_same(&desk, "warlord", "brawler", "--max-moves 150");
    assert_plays_the_same(&desk, "sniper.rhai", "brawler tactician", "--format melee --max-moves 150");
    assert_plays_the_same(&desk, "dellacherie", "random_drop", "--rule height=7 --rule previews=1");
    for rules in ["guideline", "ppt", "tetrio", "jstris --rule rise_start=200"] {
        assert_plays_the_same(&desk, "quick.rhai", "quick.rhai", &format!("--rules {rules} --max-moves 60"));
    }
}

#[test]
fn so_does_a_script_of_any_other_game_with_its_random_numbers() {
    let desk = Desk::new();
    assert_plays_the_same(&desk, "random_slide", "greedy", "--rule size=3 --rule 'spawns={2: 0.5, 8: 0.5}'");
    assert_plays_the_same(&desk, "corner", "greedy", "--max-moves 100");
    assert_plays_the_same(&desk, "centrist", "random_column", "--rule columns=6 --opening 2");
    assert_plays_the_same(&desk, "shark", "random_bet", "--rule hands=3");
    let whist = std::fs::read_to_string(format!("{ROOT}/examples/games/whist.game.rhai")).unwrap();
    desk.write("whist.game.rhai", whist);
    desk.write("player.rhai", "const GAME = \"whist\"; const SEARCH = #{ nodes: 200 };");
    assert_plays_the_same(&desk, "player.rhai", "player.rhai", "");
}

#[test]
fn our_bot_needs_only_the_fields_that_a_person_would_type() {
    let desk = Desk::new();
    let answer = |lines: &[Value]| {
        let input: String = lines.iter().map(|line| format!("{line}\r\n")).collect();
        let mut command = assert_cmd::Command::from_std(desk.command("bot greedy --protocol lines"));
        let output = command.write_stdin(input).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let start =
        json!({ "type": "start", "version": 1, "game": "2048", "options": { "size": 2 }, "seat": 0, "seats": 1 });
    let turn = |board| json!({ "type": "turn", "view": { "board": board, "score": 0 }, "moves": ["left", "right"] });
    let said = answer(&[start.clone(), json!({ "type": "novelty" }), turn(json!([[2, 2], [4, 8]]))]);
    assert!(said.starts_with(r#"{"move":"left","#), "{said}");
    assert!(answer(&[start.clone(), turn(json!([[2, 3], [4, 8]]))]).contains("3 is no tile"));
    assert!(answer(&[start, turn(json!([[2, 4], [8, 16]]))]).contains("other moves"));
    assert!(answer(&[turn(json!([]))]).contains("before `start`"));
}

#[test]
fn a_bot_is_sent_its_view_and_nothing_more() {
    let desk = Desk::new();
    desk.write("spy.sh", format!("tee -a heard | {{ {} }}", mock("echo call")));
    desk.run("tournament run:spy.sh caller --rule hands=1 --games 2 --seed 1 --threads 1 --think 7 --out cup");
    let heard: Vec<Value> = desk.read("heard").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut start = heard[0].clone();
    assert_ne!(start["seed"].take(), desk.games("cup")[0]["seed"]);
    let expected = json!({
        "type": "start", "version": 1, "game": "holdem", "rules": "holdem", "options": { "hands": 1 },
        "seat": 0, "seats": 2, "seed": null,
    });
    assert_eq!(start, expected);
    let mut seat = 0;
    for message in &heard {
        match message["type"].as_str().unwrap() {
            "start" => seat = message["seat"].as_u64().unwrap() as usize,
            "turn" => {
                let is_hidden = [0, 1, 2, 3].map(|place| message["view"]["cards"][place] == -1);
                assert_eq!(is_hidden, [seat == 1, seat == 1, seat == 0, seat == 0]);
                assert_eq!(message["milliseconds"], 7);
            }
            _ => assert_eq!(message["payoffs"][seat], desk.games("cup")[seat]["sides"][seat]["score"]),
        }
    }
    assert_eq!(heard.iter().filter(|message| message["type"] == "end").count(), 2);
}

#[test]
fn a_bad_bot_forfeits_with_its_reason_and_leaves_no_process() {
    let desk = Desk::new();
    let bots = [
        ("crashes", mock("exit 3"), "crashed or exited before its answer (exit status: 3)"),
        ("hangs", mock("wait"), "hung: it did not give its answer within 5.001 seconds"),
        ("cheats", mock("echo 8"), "answered `8`, which is not a legal move"),
        ("chatters", mock("printf '%s\\n%s\\n' $first $first"), "more lines than it had turns"),
        ("floods", "tr '\\0' x < /dev/zero".to_owned(), "flooded its output"),
        ("garbles", mock("printf '\\377\\033[2J\\n'"), "answered `\u{fffd}\\u{1b}[2J`"),
    ];
    for (name, script, _) in &bots {
        desk.write(
            &format!("{name}.sh"),
            format!("sleep 1000 >&2 & echo $$ $! >> pids; echo my last words >&2\n{script}"),
        );
    }
    let entrants = bots.each_ref().map(|(name, ..)| format!("run:{name}.sh")).join(" ");
    let output = desk.output(&format!("tournament centrist {entrants} --format gauntlet --games 1 --think 1 --json"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    for (name, _, reason) in &bots {
        let given = row(&report, name)["forfeit_reasons"][0].as_str().unwrap();
        assert!(given.contains(reason) && given.ends_with("standard error ends: my last words"), "{name}: {given}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("[{name}] my last words")));
    }
    desk.assert_have_ended(&desk.read("pids"));
}

#[test]
fn a_failure_costs_one_game_and_a_good_process_plays_the_next() {
    let desk = Desk::new();
    let fails_once = "if [ $turns = 2 ] && [ ! -e failed ]; then touch failed; exit 1; fi; echo $first";
    desk.write("shaky.sh", format!("echo $$ >> shaky\n{}trap '' TERM; sleep 1000", mock(fails_once)));
    let brief = mock("echo $first").replace("*) continue;;", "*) exit;;");
    desk.write("brief.sh", format!("\u{feff}echo $$ >> brief\n{brief}").replace('\n', "\r\n"));
    let report = desk.json("tournament run:shaky.sh run:brief.sh --rules connect4 --games 6 --threads 1");
    assert_eq!([&row(&report, "shaky")["forfeits"], &row(&report, "brief")["forfeits"]], [1, 0]);
    // Each may also have been started once, to see that it can be.
    assert!(desk.read("shaky").lines().count() <= 3 && desk.read("brief").lines().count() >= 6);
    desk.assert_have_ended(&(desk.read("shaky") + &desk.read("brief")));
}

#[test]
fn a_bot_plays_in_every_command_and_may_answer_in_several_ways() {
    let desk = Desk::new();
    let answers = [r#"echo " $first\r""#, r#"echo "\"$first\"""#, r#"echo "{\"move\": $first, \"mood\": 1}""#];
    let scores = answers.map(|answer| {
        desk.write("first.sh", mock(answer));
        desk.json("play run:first.sh --rules connect4 --games 2")["games"].clone()
    });
    assert!(scores.iter().all(|games| games[0]["moves"] == 10), "{scores:?}");
    assert_eq!(desk.json("compare centrist run:first.sh --opening 2 --seed 1")["verdict"], "h1");
    desk.run("watch run:first.sh centrist");
    desk.write("my bot.sh", mock("echo $first")).run("check 'run:my bot.sh'");
    desk.run("tune centrist --against run:first.sh --generations 1 --population 4 --games 2 --search depth=1");
    desk.fails(1, "tournament run:first.sh run:first.sh", "give `--rules`");
    desk.fails(1, "play run:./absent --rules connect4", "cannot start");
    desk.fails(1, "explain run:first.sh", "needs a script");
}

#[test]
fn check_says_what_is_wrong_with_a_bot() {
    let desk = Desk::new();
    desk.write("good.sh", mock("echo $first")).write("bad.sh", mock("echo lfet"));
    assert!(desk.run("check run:good.sh").contains("ok, 57 decisions in 3 short games under connect4"));
    assert_eq!(desk.json("check run:good.sh --rules battle")["scripts"][0]["ok"], true);
    desk.fails(1, "check run:bad.sh --rules standard", "did you mean `left`?");
    desk.fails(1, "check run:bad.sh --rules standard", "at move 1 of game 1");
}

#[test]
fn a_results_folder_notices_that_a_bots_code_has_changed() {
    let desk = Desk::new();
    desk.write("bot.sh", ". ./helper.sh # book.txt")
        .write("book.txt", "")
        .write("helper.sh", mock("echo $first; echo played >> log.txt"));
    let cup = "tournament \"run:sh bot.sh log.txt\" centrist --seed 1 --out cup";
    desk.run(&format!("{cup} --games 2"));
    assert!(desk.notices(&format!("{cup} --games 4")).contains("resuming after 2 games"));
    desk.write("book.txt", "1");
    desk.fails(1, cup, "another version of the script, model or command of `bot`");
}

#[test]
fn a_folder_runs_only_what_looks_like_a_bot_and_only_if_it_is_allowed() {
    let desk = Desk::new();
    desk.write("bots/a.rhai", "const EXTENDS = \"centrist\";")
        .write("bots/b.rhai", "const EXTENDS = \"random_column\";");
    desk.write("bots/it's mine.sh", format!("touch ran\n{}", mock("echo $first")));
    desk.write("bots/clean_up.sh", "touch cleaned");
    let report = desk.json("tournament bots --games 2");
    assert_eq!(report["skipped"][0]["name"], "it's mine");
    assert!(
        desk.notices("check bots").contains("runs only with `--allow-programs`") && !desk.path("bots/ran").exists()
    );
    assert_eq!(row(&desk.json("tournament bots --games 2 --allow-programs"), "it's mine")["forfeits"], 0);
    assert!(desk.path("bots/ran").exists() && !desk.path("bots/cleaned").exists());
}

#[test]
fn a_bot_that_is_handed_in_twice_is_flagged() {
    let desk = Desk::new();
    let bot = mock("echo $first");
    desk.write("class/ada/bot.sh", &bot).write("class/bob/my bot.sh", bot.replace('\n', " \r\n"));
    desk.write("class/cy/bot.sh", mock("echo $first; true"));
    let report = desk.json("tournament class --rules connect4 --games 2 --allow-programs");
    assert_eq!(report["copies"], json!([{ "name": "bob", "of": "ada", "is_of_bundled": false }]));
    let twice = desk.json("tournament run:class/ada/bot.sh run:class/ada/bot.sh --rules connect4 --games 2");
    assert!(twice["copies"][0].is_null());
}

#[test]
fn a_cluster_needs_the_wheel() {
    for command in ["play greedy", "tournament greedy corner", "compare greedy corner", "tune greedy"] {
        Desk::new().fails(1, &format!("{command} --cluster local"), "needs the Python package's wheel");
    }
}

#[test]
fn a_submission_runs_in_a_copy_and_any_of_its_files_is_part_of_the_entry() {
    let desk = Desk::new();
    let reads_its_book = format!("mkdir mine || exit\nread column < data/book$((3 + 4))\n{}", mock("echo $column"));
    desk.write("class/ada/run.sh", reads_its_book).write("class/ada/data/book7", "1\n");
    desk.write("class/bob/bot.rhai", "const EXTENDS = \"centrist\";");
    let cup = "tournament class --games 4 --seed 1 --max-moves 3 --allow-programs --out cup --update";
    assert_eq!(row(&desk.json(cup), "ada")["forfeits"], 0);
    assert!(!desk.path("class/ada/mine").exists());
    desk.write("class/ada/data/book7", "9\n");
    assert_eq!(row(&desk.json(cup), "ada")["forfeits"], 4);
    let alone = desk.json("tournament class/ada centrist --games 2 --allow-programs");
    assert_eq!(row(&alone, "ada")["forfeits"], 2);
}

#[test]
fn check_finds_the_entries_of_a_class_as_a_cup_does() {
    let desk = Desk::new();
    desk.write("class/ada/src/run.sh", mock("echo $first")).write("class/cy/essay.txt", "No time.");
    desk.write("class/bob/bot.rhai", "const EXTENDS = \"centrist\";");
    let report: Value = serde_json::from_slice(&desk.output("check class --allow-programs --json").stdout).unwrap();
    let verdict = |entry: &Value| json!([entry["script"], entry["ok"]]);
    let verdicts = json!(Vec::from_iter(report["scripts"].as_array().unwrap().iter().map(verdict)));
    assert_eq!(verdicts, json!([["class/ada/src/run.sh", true], ["class/bob/bot.rhai", true], ["class/cy", false]]));
}
