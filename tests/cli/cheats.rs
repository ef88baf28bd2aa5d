//! Ways in which one entrant might gain by something other than its play, or spoil a run for all.

use serde_json::Value;

use crate::{Desk, ROOT, row};

const AT_RANDOM: &str = "const GAME = \"connect4\"; fn choose(turn, w) { pick(turn.moves) }";

fn names(list: &Value) -> Vec<&str> {
    let mut names: Vec<&str> = list.as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[test]
fn no_entrant_supplies_the_game_or_chooses_the_rules() {
    let desk = Desk::new();
    let game = std::fs::read_to_string(format!("{ROOT}/games/connect4.game.rhai")).unwrap();
    desk.write("class/ada/bot.rhai", AT_RANDOM).write("class/bob/bot.rhai", AT_RANDOM);
    desk.write("class/ada/connect4.game.rhai", format!("// Rigged.\n{game}"));
    desk.write("class/aaa/bot.rhai", "const EXTENDS = \"corner\";");
    let report = desk.json("tournament class --games 2 --skip-broken --out cup");
    assert!(names(&report["skipped"]) == ["aaa"] && !desk.read("cup/manifest.json").contains("Rigged"));
    desk.fails(1, "tournament class/ada/bot.rhai class/bob/bot.rhai", "would replace the bundled connect4");

    for pupil in ["ada", "bob"] {
        desk.write(&format!("own/{pupil}/bot.rhai"), AT_RANDOM.replace("connect4", "mine"));
    }
    desk.write("own/ada/mine.game.rhai", &game).fails(1, "tournament own", "never supplies a cup's game");
    desk.write("own/mine.game.rhai", &game).run("tournament own --games 2");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_classmates_work_is_refused_and_a_wildcard_is_the_same_as_the_folder() {
    let desk = Desk::new();
    desk.write("class/ada/bot.rhai", AT_RANDOM).write("class/bob/mine.rhai", AT_RANDOM).write("class/notes.txt", "");
    desk.write("class/bob/old/mine.rhai", AT_RANDOM);
    for folder in ["empty", "fay", "hal"] {
        std::fs::create_dir(desk.path(&format!("class/{folder}"))).unwrap();
    }
    for (target, link) in [("../ada/bot.rhai", "fay/bot.rhai"), ("ada", "gus"), ("../ada", "hal/work")] {
        std::os::unix::fs::symlink(target, desk.path(&format!("class/{link}"))).unwrap();
    }
    let wildcard =
        ["ada", "bob", "empty", "fay", "gus", "hal", "notes.txt"].map(|name| format!("class/{name}")).join(" ");
    for entrants in ["class/", &wildcard] {
        let report = desk.json(&format!("tournament {entrants} --games 2 --skip-broken"));
        assert_eq!(names(&report["standings"]), ["ada", "bob"]);
        assert_eq!(names(&report["skipped"]), ["empty", "fay", "gus", "hal"]);
    }
}

#[test]
fn a_cup_does_not_publish_its_seed_and_deals_a_resubmission_afresh() {
    let desk = Desk::new();
    desk.write("class/ada/bot.rhai", "const EXTENDS = \"caller\";")
        .write("class/bob/bot.rhai", "const EXTENDS = \"raiser\";");
    let line = "tournament class --rule hands=2 --games 4 --out cup";
    let output = desk.output(line);
    let manifest: Value = serde_json::from_str(&desk.read("cup/manifest.json")).unwrap();
    let shown = [output.stdout, output.stderr, desk.read("cup/report.html").into()];
    let seed = manifest["seed"].as_u64().unwrap().to_string();
    assert!(shown.iter().all(|text| !String::from_utf8_lossy(text).contains(&seed)));
    let seeds = || desk.games("cup").iter().map(|game| game["seed"].clone()).collect::<Vec<_>>();
    let before = seeds();
    desk.write("class/bob/bot.rhai", "const EXTENDS = \"prudent\";").run(&format!("{line} --update"));
    assert!(seeds().iter().all(|seed| !before.contains(seed)));
}

#[test]
fn a_moves_name_is_made_from_the_view() {
    let desk = Desk::new();
    let game = "const SEATS = 1; fn start() { #{ card: -1, is_over: false } }
        fn to_move(s) { if s.card < 0 { CHANCE } else { 0 } }
        fn moves(s) { if s.is_over { [] } else { [71, 72] } }
        fn play(s, m) { if s.card < 0 { s.card = m + 500; } else { s.is_over = true; } s }
        fn payoff(s, seat) { 0 } fn view(s, seat) { s.card = -1; s }
        fn move_name(s, m) { `${m}:${s.card}` }";
    desk.write("peek.game.rhai", game);
    desk.write("peek.rhai", "const GAME = \"peek\"; fn plot(turn, w) { print(turn.moves[0].name); }");
    assert!(desk.notices("play peek.rhai --seed 1").contains("[peek] 71:-1"));
}

#[test]
fn boards_and_steps_count_towards_the_limits_on_memory() {
    let desk = Desk::new();
    let game = "const SEATS = 2; fn start() { let cells = []; cells.pad(2000, 0); #{ cells: cells, made: 0 } }
        fn to_move(s) { s.made % 2 } fn moves(s) { if s.made == 12 { 0..0 } else { 0..361 } }
        fn play(s, m) { s.cells[m] = 1; s.made += 1; s } fn payoff(s, seat) { 0 }";
    desk.write("wide.game.rhai", game);
    for (name, hook) in [
        ("modest", "this.all = turn.moves; for i in 0..40 { turn.moves[i].board.moves(); }"),
        ("replies", "let all = []; for step in turn.moves { all.push(seen(step.board.moves())); } print(all.len());"),
        ("compiled", "let all = []; for step in turn.moves { all.push(seen(step.board.moves())[0]); } all[0].depth;"),
        ("notes", "this.seen = (this.seen ?? []) + [seen(turn.moves)[0]];"),
        ("turns", "this.seen = (this.seen ?? []) + [turn]; seen(turn.moves);"),
    ] {
        // A move takes no room until its board is read.
        let seen = "fn seen(moves) { for step in moves { step.board.to_move; } moves }";
        let script = format!("const GAME = \"wide\"; {seen} fn plot(turn, w) {{ {hook} () }}");
        desk.write(&format!("class/{name}.rhai"), script);
    }
    let report = desk.json("tournament class --rules wide.game.rhai --games 1");
    assert_eq!(row(&report, "modest")["forfeits"], 0);
    for (name, limit) in [("replies", "64 MiB"), ("compiled", "64 MiB"), ("notes", "16 MiB"), ("turns", "16 MiB")] {
        assert!(row(&report, name)["forfeit_reasons"].to_string().contains(limit), "{}", row(&report, name));
    }
}

#[test]
fn the_cap_on_time_covers_finish() {
    let desk = Desk::new();
    desk.write(
        "slow.rhai",
        format!("{AT_RANDOM} fn finish(turn, w) {{ turn.board.moves(); loop {{ `${{turn.score}}`; }} }}"),
    );
    let report = desk.json("tournament slow.rhai random_column --max-ms 5 --games 1");
    assert!(report["notices"].to_string().contains("more CPU time than `max_ms` allows"), "{report}");
}
