//! `train`, and models in the other commands.

use serde_json::Value;

use crate::Desk;

pub const TABLES: &str = r#"
const GAME = "2048";
const MODEL = #{ file: "mine.safetensors", tuples: [[0, 1, 2], [4, 5, 6]] };
const WEIGHTS = #{ gained: 1 };
"#;

pub const NETWORK: &str = r###"
const GAME = "tetris";
const PRIMITIVES = #{ lean: "Left over right" };
const PATTERNS = #{ notch: ["#.", "##"] };
const MODEL = #{ file: "net.safetensors", inputs: ["heights", "holes", "lean", "notch", "lines"], hidden: [8] };
fn lean(board) { board.height(0) - board.height(9) }
"###;

pub const QUICKLY: &str = "--games 100 --seed 1 --threads 1 --test-games 4";

pub fn trained() -> Desk {
    let desk = Desk::new();
    desk.write("mine.rhai", TABLES).run(&format!("train mine.rhai {QUICKLY}"));
    desk
}

fn bytes(desk: &Desk, name: &str) -> Vec<u8> {
    std::fs::read(desk.path(name)).unwrap()
}

pub fn scores(desk: &Desk, line: &str) -> Vec<Value> {
    let played = desk.json(&format!("play {line} --games 4 --seed 1 --max-moves 60"));
    played["games"]
        .as_array()
        .unwrap()
        .iter()
        .map(|game| [game["score"].clone(), game["moves"].clone()].into())
        .collect()
}

#[test]
fn a_seed_repeats_the_file_and_another_run_goes_on_from_it() {
    for (script, file) in [(TABLES, "mine.safetensors"), (NETWORK, "net.safetensors")] {
        let desks = [Desk::new(), Desk::new()];
        for desk in &desks {
            desk.write("mine.rhai", script).run(&format!("train mine.rhai {QUICKLY} --max-moves 200"));
        }
        assert!(bytes(&desks[0], file) == bytes(&desks[1], file));
        let again = desks[0].json("train mine.rhai --games 50 --test-games 4 --max-moves 200");
        assert_eq!((&again["games"], &again["seed"]), (&150.into(), &1.into()));
        let played = desks[0].json("play mine.rhai --games 4 --seed 1 --max-moves 200");
        let total: f64 = played["games"].as_array().unwrap().iter().map(|game| game["score"].as_f64().unwrap()).sum();
        assert_eq!(again["test"]["mean"], total / 4.0);
    }
}

#[test]
fn learned_is_the_same_in_weights_hooks_and_lookahead_compiled_or_not() {
    let desk = Desk::new();
    desk.write("net.rhai", NETWORK).run(&format!("train net.rhai {QUICKLY} --rule height=8"));
    let plain = scores(&desk, "net.rhai --rule height=8");
    for hook in [
        "fn evaluate(board, w) { board.learned }",
        "fn evaluate(board, w) { 0 } fn reward(step, w) { step.board.learned + 0.0 * step.before.learned }",
        "fn choose(turn, w) { let best = turn.moves[0]; \
            for step in turn.board.moves() { if step.board.learned > best.board.learned { best = step; } } \
            turn.moves.find(|step| step.cells == best.cells) }",
    ] {
        desk.write("child.rhai", format!("const EXTENDS = \"net.rhai\";\n{hook}"));
        for options in ["", "--interpret", "--threads 1"] {
            assert_eq!(scores(&desk, &format!("child.rhai --rule height=8 {options}")), plain, "{hook} {options}");
        }
    }
    assert_ne!(scores(&desk, "net.rhai --rule height=8 --set learned=-1"), plain);
    assert!(desk.run("explain net.rhai --seed 1").contains("learned"));
}

#[test]
fn tune_weighs_it_and_takes_the_model_along() {
    let desk = trained();
    desk.run("tune mine.rhai --generations 1 --games 2 --population 4 --seed 1 --out far/better.rhai");
    std::fs::remove_file(desk.path("mine.safetensors")).unwrap();
    desk.run("check far/better.rhai");
}

#[test]
fn results_keep_each_model_once_and_never_mix_two() {
    let desk = trained();
    desk.write("deep.rhai", "const EXTENDS = \"mine.rhai\"; const SEARCH = #{ depth: 2 };");
    let cup = "tournament mine.rhai deep.rhai --games 2 --seed 1 --out cup";
    desk.run(cup);
    let first = bytes(&desk, "mine.safetensors");
    desk.run(&format!("train mine.rhai {QUICKLY}"));
    desk.fails(1, cup, "another version of the script, model or command of `mine`");
    let kept = desk.path("cup/models").read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
    assert!(kept.eq([first]));
}

#[test]
fn a_missing_damaged_or_mismatched_model_says_what_to_do_and_is_never_overwritten() {
    let desk = trained();
    let good = bytes(&desk, "mine.safetensors");
    let mut flipped = good.clone();
    *flipped.last_mut().unwrap() ^= 1;
    for (content, message) in [
        (&good[..good.len() - 1], "is damaged: it has"),
        (&flipped[..], "do not match its fingerprint"),
        (b"my notes", "does not begin as a safetensors file does"),
        (b"", "put back a good copy"),
    ] {
        desk.write("mine.safetensors", content);
        for command in ["play", "train"] {
            desk.fails(1, &format!("{command} mine.rhai"), message);
        }
        assert_eq!(bytes(&desk, "mine.safetensors"), content);
    }
    let mut newer = good.clone();
    newer[good.windows(10).position(|word| word == br#"version\":"#).unwrap() + 10] = b'3';
    desk.write("mine.safetensors", newer).fails(1, "train mine.rhai", "install a newer Plotwright");
    desk.write("mine.safetensors", &good).write("other.rhai", TABLES.replace("4, 5, 6", "4, 5, 9"));
    desk.fails(1, "train other.rhai", "was made for a `MODEL` with `tuples: [[0,1,2],[4,5,6]]`");
    desk.fails(1, "play mine.rhai --rule size=5", "was made for a board of size 4, not 5");
    desk.write("other.rhai", TABLES.replace("gained: 1", "")).fails(1, "train other.rhai", "has learned the goal");
    desk.fails(1, "train mine.rhai --set gained=2", "has learned the rewards `#{ gained: 1 }`, not `#{ gained: 2 }`");
    assert_eq!(bytes(&desk, "mine.safetensors"), good);
    std::fs::remove_file(desk.path("mine.safetensors")).unwrap();
    desk.fails(1, "play mine.rhai", "make it with `plotwright train mine.rhai`");
    desk.fails(1, "train dt10", "has no `MODEL` to train");
}

#[test]
fn tuples_may_fit_only_the_changed_rules() {
    let desk = Desk::new();
    desk.write("mine.rhai", TABLES.replace("4, 5, 6", "12, 18, 24"));
    desk.fails(1, "train mine.rhai", "cell 18 is off the 4×4 board");
    desk.run(&format!("train mine.rhai {QUICKLY} --rule size=5 --max-moves 50"));
    desk.run("play mine.rhai --rule size=5 --max-moves 50");
}

#[test]
fn a_built_in_model_is_trained_only_as_a_copy() {
    let desk = Desk::new();
    desk.fails(1, "train neural", "plotwright new mine.rhai --from neural");
    desk.run("new mine.rhai --from neural");
    assert_eq!(scores(&desk, "mine.rhai"), scores(&desk, "neural"));
    let before = bytes(&desk, "mine.safetensors");
    desk.run("train mine.rhai --games 2 --max-moves 50 --test-games 0");
    assert!(bytes(&desk, "mine.safetensors") != before);
    desk.fails(1, "play scholar_large", "make it with `plotwright train scholar_large`");
}

#[test]
fn a_model_that_train_did_not_write_is_left_alone() {
    let desk = crate::stored::desk_with("v1_learned");
    let before = bytes(&desk, "numpy_net.safetensors");
    desk.fails(1, "train numpy_net.rhai", "was not written by `train`, so it is left as it is");
    assert_eq!(bytes(&desk, "numpy_net.safetensors"), before);
}

#[test]
fn an_input_that_reads_learned_is_an_error() {
    let desk = Desk::new();
    desk.write("net.rhai", NETWORK).run(&format!("train net.rhai {QUICKLY} --rule height=6"));
    desk.write("net.rhai", NETWORK.replace("board.height(0)", "board.learned"));
    let before = bytes(&desk, "net.safetensors");
    for command in ["play net.rhai", "play net.rhai --interpret", "train net.rhai"] {
        desk.fails(1, command, "an input of `MODEL` reads `learned`");
    }
    assert!(bytes(&desk, "net.safetensors") == before);
}

#[test]
fn a_running_game_picks_up_each_save() {
    let desk = trained();
    let mut playing = desk.spawn("play mine.rhai --reload --games 100000000 --threads 1");
    for _ in 0..2 {
        desk.run(&format!("train mine.rhai {QUICKLY}"));
    }
    playing.wait_for("reloaded");
}

#[cfg(unix)]
#[test]
fn a_run_that_is_stopped_or_killed_is_gone_on_from_and_two_never_share_a_file() {
    use rustix::process::Signal;
    for signal in [Signal::INT, Signal::KILL] {
        let desk = Desk::new();
        let mut training = desk.write("mine.rhai", TABLES).spawn("train mine.rhai --minutes 60 --threads 1");
        training.wait_for("saved after");
        desk.fails(1, "train mine.rhai", "is in use by another run of `train`");
        training.signal(signal);
        training.0.wait().unwrap();
        assert!(desk.notices(&format!("train mine.rhai {QUICKLY}")).contains("going on from"));
    }
}

#[test]
fn other_rules_start_another_curve_and_a_child_needs_a_file_of_its_own() {
    let desk = trained();
    let more = "--games 1 --test-games 0";
    assert!(desk.json(&format!("train mine.rhai {more}"))["curve"].as_array().unwrap().len() > 3);
    assert_eq!(desk.json(&format!("train mine.rhai {more} --rule start_tiles=3"))["curve"], serde_json::json!([]));
    desk.write("child.rhai", "const EXTENDS = \"mine.rhai\"; const WEIGHTS = #{ empty: 1 };");
    let before = bytes(&desk, "mine.safetensors");
    desk.fails(1, &format!("train child.rhai {more}"), "give it a file of its own");
    assert_eq!(bytes(&desk, "mine.safetensors"), before);
}

#[test]
fn stages_get_tables_of_their_own_as_training_reaches_them() {
    let desk = trained();
    let unstaged = scores(&desk, "mine.rhai");
    // A model from before the script had stages plays as it did, and trains on.
    desk.write("mine.rhai", TABLES.replace("tuples:", "stages: [128, 192, 65536], tuples:"));
    assert_eq!(scores(&desk, "mine.rhai"), unstaged);
    desk.run("train mine.rhai --games 300 --threads 1 --test-games 1");
    let file = String::from_utf8_lossy(&bytes(&desk, "mine.safetensors")).into_owned();
    assert!(file.contains("stage2.tuple1") && !file.contains("stage3"));
    desk.write("mine.rhai", TABLES).fails(1, "play mine.rhai", "was made for a `MODEL` with `stages: [128,192]`");
    desk.write("mine.rhai", TABLES.replace("tuples:", "stages: [64, 64], tuples:"));
    desk.fails(1, "check mine.rhai", "each stage must start at a larger number");
}

#[test]
fn a_board_with_a_large_tile_is_played_as_its_downgraded_copy() {
    let desk = trained();
    desk.write("halving.rhai", "const EXTENDS = \"mine.rhai\"; const MODEL = #{ downgrade: 512 };");
    let values = |script: &str, board: &str| {
        let explained =
            desk.json(&format!("explain {script} --search depth=2 --board [{board},8,4,2,2,0,0,4,0,0,2,0,0]"));
        Vec::from_iter(
            explained["moves"].as_array().unwrap().iter().map(|mv| (mv["label"].clone(), mv["value"].clone())),
        )
    };
    assert_eq!(values("halving.rhai", "512,256,32,16"), values("mine.rhai", "256,128,32,16"));
    assert_ne!(values("mine.rhai", "512,256,32,16"), values("mine.rhai", "256,128,32,16"));
    let explained = desk.json("explain halving.rhai --board [512,256,32,16,8,4,2,2,0,0,4,0,0,2,0,0]");
    assert!(explained["moves"][0]["board"].to_string().contains("512"), "{explained}");
    desk.write("halving.rhai", "const EXTENDS = \"mine.rhai\"; const MODEL = #{ downgrade: 500 };");
    desk.fails(1, "check halving.rhai", "`downgrade` must be a tile");
}

#[test]
fn a_game_that_gives_nothing_to_learn_from_still_leaves_a_model() {
    let desk = Desk::new();
    desk.write(
        "mine.rhai",
        r#"const GAME = "connect4"; const MODEL = #{ file: "four", inputs: ["cells"], policy: true };"#,
    );
    let trained = desk.json("train mine.rhai --games 1 --test-games 0 --seed 436165799");
    assert_eq!([&trained["games"], &trained["moves"]], [1, 0]);
    assert!(desk.path("four.safetensors").is_file());
}
