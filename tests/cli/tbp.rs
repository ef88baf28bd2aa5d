//! The Tetris Bot Protocol, with our own bot and small mock ones.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::{BINARY, Desk, number, row};

/// The bot's answers, and what it complained of.
fn converse(input: &str) -> (Vec<Value>, String) {
    converse_with(&Desk::new(), "bot champion --search nodes=500", input)
}

fn converse_with(desk: &Desk, command: &str, input: &str) -> (Vec<Value>, String) {
    let output = assert_cmd::Command::from_std(desk.command(command)).write_stdin(input).output().unwrap();
    assert!(output.status.success());
    let answers =
        String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    (answers, String::from_utf8(output.stderr).unwrap())
}

/// Four rows that lack only their last column.
fn start(queue: &[&str]) -> Value {
    let board: Vec<Vec<Value>> =
        (0..40).map(|y| (0..10).map(|x| if y < 4 && x < 9 { json!("G") } else { Value::Null }).collect()).collect();
    json!({
        "type": "start", "hold": null, "queue": queue, "combo": 0, "back_to_back": false, "board": board, "novelty": 1
    })
}

#[test]
fn the_bot_follows_a_game_and_survives_bad_messages() {
    let suggest = json!({ "type": "suggest", "novelty": 1 });
    let location = json!({ "type": "I", "orientation": "west", "x": 9, "y": 1 });
    let tetris = json!({ "type": "play", "move": { "location": location, "spin": "none" } });
    let messages = [
        json!({ "type": "rules" }),
        suggest.clone(),
        json!({ "type": "novelty" }),
        start(&["O", "I"]),
        suggest.clone(),
        tetris.clone(),
        tetris,
    ];
    let lines: String = messages.iter().map(|message| format!("{message}\r\n\n")).collect();
    let (answers, said) = converse(&format!(
        "{lines}not json\n{}\n{}\n{suggest}",
        "x".repeat(3 << 20),
        json!({ "type": "new_piece", "piece": "O" })
    ));
    assert_eq!(
        answers.iter().map(|answer| answer["type"].as_str().unwrap()).collect::<Vec<_>>(),
        ["info", "ready", "suggestion", "suggestion", "suggestion"]
    );
    assert_eq!(answers[3]["moves"][0]["location"], json!({ "type": "I", "orientation": "east", "x": 9, "y": 2 }));
    assert!(
        answers[4]["moves"]
            .as_array()
            .unwrap()
            .iter()
            .all(|mv| mv["location"]["type"] == "O" && mv["location"]["y"] == 0)
    );
    assert!(
        said.lines().count() == 4
            && said.contains("message 2: `suggest` came before `start`")
            && said.contains("limit of 1 MiB"),
        "{said}"
    );
}

#[test]
fn a_script_plays_the_same_through_the_protocol() {
    // `dt20` reads nothing that the protocol leaves out, such as incoming garbage.
    let desk = Desk::new();
    let options = "--rules guideline --rule garbage_cap=2 --games 2 --seed 1 --max-moves 60 --think 1";
    desk.run(&format!("tournament \"tbp:'{BINARY}' bot dt20\" dt10 {options} --out outside"));
    desk.run(&format!("tournament dt20 dt10 {options} --out inside"));
    assert_eq!(tapes(&desk, "outside"), tapes(&desk, "inside"));
    let report = desk.json(&format!("tournament \"tbp:'{BINARY}' bot dt20\" champion --search nodes=1000 {options}"));
    assert!(row(&report, "plotwright")["forfeits"] == 0 && number(&row(&report, "champion")["mean_score"]) > 10.0);
}

#[test]
fn a_bad_bot_forfeits_with_its_reason_and_leaves_no_process() {
    let desk = Desk::new();
    let greeting = r#"echo '{"type":"info"}'; read line; echo '{"type":"ready"}'"#;
    let floating = concat!(
        r#"{"type":"suggestion","moves":["#,
        r#"{"location":{"type":"T","orientation":"north","x":4,"y":9},"spin":"none"},7]}"#
    );
    let bots = [
        ("crashes", format!("{greeting}; exit 3"), "crashed or exited"),
        ("hangs", format!("{greeting}; sleep 1000 & echo $! >> pids; wait"), "hung"),
        (
            "cheats",
            format!("{greeting}; while read line; do case $line in *suggest*) echo '{floating}';; esac; done"),
            "no legal move",
        ),
        ("babbles", "echo hello; sleep 1000".to_owned(), "not a message"),
        (
            "refuses",
            r#"echo '{"type":"info"}'; echo '{"type":"error","reason":"unsupported_rules"}'; cat"#.to_owned(),
            "unsupported_rules",
        ),
    ];
    let entrant = |(name, script, _): &(&str, String, &str)| {
        desk.write(&format!("bots/{name}.sh"), script);
        format!("(script: \"tbp:sh {name}.sh\", name: \"{name}\"),")
    };
    let entrants: String = bots.iter().map(entrant).collect();
    desk.write(
        "bots/cup.ron",
        format!("(rules: guideline, format: gauntlet, games: 1, think: 1, entrants: [\"dt20\", {entrants}])"),
    );
    let report = desk.json("tournament bots/cup.ron");
    for (name, _, reason) in &bots {
        assert!(row(&report, name)["forfeit_reasons"][0].as_str().unwrap().contains(reason), "{}", row(&report, name));
    }
    desk.assert_have_ended(&desk.read("bots/pids"));
    desk.fails(1, "tournament champion tbp:./absent", "cannot start");
    desk.fails(1, "tournament champion tbp:sh --rule hold=false", "the protocol assumes a hold");
    desk.fails(1, "tournament brawler tbp:sh", "--rules guideline");
    desk.write("sly.rhai", "const EXTENDS = \"tbp:sh\";").fails(1, "check sly.rhai", "there is no file");
}

#[test]
fn under_timed_rules_the_bot_thinks_ahead_and_plots_once_for_each_move() {
    let desk = Desk::new();
    let script = "const EXTENDS = \"dt20\"; const RULES = \"ppt\";
        fn plot(turn, w) { this.n = (this.n ?? 0) + 1; print([this.n, turn.frame, turn.bag]); }";
    desk.write("mine.rhai", script);
    let suggest = json!({ "type": "suggest" });
    let mut first = start(&["O", "T"]);
    first["randomizer"] = json!({ "type": "seven_bag", "bag_state": ["S", "Z"] });
    let new_piece = json!({ "type": "new_piece", "piece": "Z" });
    let messages = [first, suggest.clone(), suggest.clone(), play("O", "north", 0, 4), new_piece, suggest];
    let (answers, said) = converse_with(&desk, "bot mine.rhai", &lines(&messages));
    assert!(answers.len() == 4 && answers[1] == answers[2]);
    assert!(said.starts_with(r#"[mine] [1, 180, ["S", "Z"]]"#), "{said}");
    assert!(said.trim().ends_with(r#"[mine] [2, 196, ["S"]]"#), "{said}");
}

#[test]
fn under_timed_rules_a_save_changes_the_answer_in_the_same_position() {
    let desk = Desk::new();
    let script = |index: usize| format!("const EXTENDS = \"duelist\"; fn choose(turn, w) {{ turn.moves[{index}] }}");
    desk.write("mine.rhai", script(0));
    let mut bot = desk.spawn("bot mine.rhai");
    let mut input = bot.0.stdin.take().unwrap();
    let mut answers = BufReader::new(bot.0.stdout.take().unwrap()).lines().skip(1);
    writeln!(input, "{}", start(&["O"])).unwrap();
    let mut column = || {
        writeln!(input, "{}", json!({ "type": "suggest" })).unwrap();
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        number(&answer["moves"][0]["location"]["x"])
    };
    assert_eq!(column(), 0.0);
    desk.write("mine.rhai", script(5));
    bot.wait_for("reloaded");
    assert_eq!(column(), 5.0);
}

#[test]
fn a_script_plays_the_same_through_the_protocol_under_timed_rules() {
    let desk = Desk::new();
    let options = "--rules ppt --rule start_delay=0 --games 2 --seed 1 --max-moves 40 --think 1";
    desk.run(&format!("tournament \"tbp:'{BINARY}' bot dt20 --rules ppt\" champion {options} --out outside"));
    desk.run(&format!("tournament dt20 champion {options} --out inside"));
    assert_eq!(tapes(&desk, "outside"), tapes(&desk, "inside"));
}

fn tapes(desk: &Desk, folder: &str) -> Vec<[Value; 2]> {
    desk.games(folder).iter().map(|game| [0, 1].map(|seat| game["sides"][seat]["tape"].clone())).collect()
}

fn play(piece: &str, orientation: &str, x: i32, y: i32) -> Value {
    let location = json!({ "type": piece, "orientation": orientation, "x": x, "y": y });
    json!({ "type": "play", "move": { "location": location, "spin": "none" } })
}

fn lines(messages: &[Value]) -> String {
    messages.iter().map(|message| format!("{message}\n")).collect()
}

#[test]
fn the_move_number_and_score_go_on_after_garbage() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const EXTENDS = \"dt20\"; fn plot(turn, w) { print([turn.move_number, turn.score]); }");
    let suggest = json!({ "type": "suggest" });
    let mut first = start(&["O", "I", "T"]);
    first["board"][4][5] = json!("G");
    let opening = [first, play("O", "north", 0, 4), play("I", "west", 9, 1), json!({ "type": "stop" })];
    let (_, said) = converse_with(&desk, "bot mine.rhai", &(lines(&opening) + &lines(&[start(&["T"]), suggest])));
    assert_eq!(said, "[mine] [3, 4]\n");
}

#[test]
fn the_bot_plays_a_held_piece_with_an_empty_queue() {
    let mut held = start(&[]);
    held["hold"] = json!("T");
    let suggest = json!({ "type": "suggest" });
    let (answers, _) = converse(&lines(&[held.clone(), suggest.clone()]));
    let own = json!({ "type": "play", "move": answers[1]["moves"][0] });
    let (answers, said) = converse(&lines(&[held, own, json!({ "type": "new_piece", "piece": "O" }), suggest]));
    assert!(said.is_empty() && answers[1]["moves"][0]["location"]["type"] == "O", "{said}");
}

#[test]
fn the_bot_keeps_in_step_whatever_the_frontend_does_with_a_full_row() {
    // The rows at which three O pieces land, side by side: on solid garbage, on a row that goes with the first, and on
    // none.
    for rows in [[1, 1, 1], [1, 0, 0], [0, 0, 0]] {
        let mut full = start(&["O", "O", "O"]);
        full["board"] = (0..40).map(|y| json!(vec![if y == 0 { json!("G") } else { Value::Null }; 10])).collect();
        let messages =
            [full, play("O", "north", 0, rows[0]), play("O", "north", 2, rows[1]), json!({ "type": "suggest" })];
        let (answers, said) = converse(&lines(&messages));
        let lowest = answers[1]["moves"].as_array().unwrap().iter().map(|mv| mv["location"]["y"].as_i64()).min();
        assert!(said.is_empty() && lowest == Some(Some(rows[2].into())), "{rows:?}: {said}");
    }
}

#[test]
fn the_bot_expects_a_bag_only_if_it_is_told_of_one() {
    let desk = Desk::new();
    desk.write("mine.rhai", "const EXTENDS = \"dt20\"; fn plot(turn, w) { print(turn.bag.len()); }");
    let pieces_to_expect = |rules: Value, state: Value| {
        let mut start = start(&["O", "I"]);
        start["randomizer"] = state;
        let messages = [json!({ "type": "rules", "randomizer": rules }), start, json!({ "type": "suggest" })];
        converse_with(&desk, "bot mine.rhai", &lines(&messages)).1.trim().to_owned()
    };
    for told in [json!("uniform"), json!("novelty"), Value::Null] {
        assert_eq!(pieces_to_expect(told, Value::Null), "[mine] 7");
    }
    assert_eq!(pieces_to_expect(json!("seven_bag"), Value::Null), "[mine] 5");
    assert_eq!(pieces_to_expect(json!("seven_bag"), json!({ "type": "seven_bag", "bag": ["S", "T"] })), "[mine] 2");
}

#[test]
fn an_outside_bot_in_another_game_is_told_that_the_protocol_is_for_tetris() {
    Desk::new().fails(1, "tournament corner tbp:sh", "is for Tetris, and this game is 2048");
}
