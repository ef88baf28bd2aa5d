//! Models from elsewhere, and models that no longer fit their scripts.

use serde_json::{Map, json};

use crate::train::{NETWORK, QUICKLY, TABLES, scores, trained};
use crate::{Desk, number};

const SCRIPT: &str = r#"const GAME = "tetris";
const MODEL = #{ file: "net", inputs: ["holes", "total_height", "bumpiness"], hidden: [2] };"#;

/// A safetensors file of 64-bit floats, with so many bytes of notes in its header.
fn file(first_layer: (&[usize], &[f64]), notes: usize) -> Vec<u8> {
    let shape = json!({ "inputs": ["holes", "total_height", "bumpiness"], "hidden": [2] });
    let model = json!({ "version": 1, "game": "tetris", "model": shape });
    let mut header = Map::new();
    header.insert("__metadata__".into(), json!({ "plotwright": model.to_string(), "notes": "x".repeat(notes) }));
    let mut data = Vec::new();
    for (name, (shape, numbers)) in [
        ("layer0.weight", first_layer),
        ("layer0.bias", (&[2], &[0.0, 0.0])),
        ("output.weight", (&[1, 2], &[-1.0, -0.5])),
        ("output.bias", (&[1], &[0.0])),
    ] {
        let start = data.len();
        data.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        header.insert(name.into(), json!({ "dtype": "F64", "shape": shape, "data_offsets": [start, data.len()] }));
    }
    let header = json!(header).to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}

#[test]
fn weights_load_either_way_round_as_doubles_and_after_a_long_header() {
    let desk = Desk::new();
    desk.write("net.rhai", SCRIPT);
    let ours: (&[usize], &[f64]) = (&[3, 2], &[4.0, 0.0, 0.0, 1.0, 0.0, 0.5]);
    let pytorch: (&[usize], &[f64]) = (&[2, 3], &[4.0, 0.0, 0.0, 0.0, 1.0, 0.5]);
    for bytes in [file(ours, 0), file(pytorch, 0), file(pytorch, 2 << 20)] {
        for mv in desk.write("net.safetensors", bytes).json("explain net.rhai --queue S")["moves"].as_array().unwrap() {
            let [holes, height, bumpiness] =
                ["holes", "total_height", "bumpiness"].map(|name| number(&mv["primitives"][name]));
            assert_eq!(number(&mv["value"]), -4.0 * holes - 0.5 * (height + 0.5 * bumpiness));
        }
    }
    desk.write("net.safetensors", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n");
    desk.fails(1, "play net.rhai", "git lfs pull");
}

#[test]
fn reading_the_constant_does_not_turn_the_model_off() {
    let desk = trained();
    desk.write("nosy.rhai", format!("{TABLES} fn plot(turn, w) {{ let file = MODEL.file; }}"));
    assert_eq!(scores(&desk, "nosy.rhai"), scores(&desk, "mine.rhai"));
}

#[test]
fn an_edit_to_an_input_or_a_reward_is_told_but_a_comment_is_not() {
    let desk = Desk::new();
    let rewarded = format!("{TABLES} fn reward(step, w) {{ step.gained + 1 }}");
    for (script, [old, new], named) in
        [(NETWORK, ["height(9)", "height(8)"], "`lean`"), (&rewarded, ["+ 1", "+ 2"], "`reward`")]
    {
        desk.write("mine.rhai", script).run(&format!("train mine.rhai {QUICKLY} --max-moves 20"));
        let play = "play mine.rhai --max-moves 5";
        assert!(
            !desk.write("mine.rhai", script.replace(old, &format!("{old} /* Why. */"))).notices(play).contains(named)
        );
        assert!(desk.write("mine.rhai", script.replace(old, new)).notices(play).contains(named));
        let training = desk.output("train mine.rhai --games 1 --max-moves 20 --test-games 0");
        assert!(String::from_utf8_lossy(&training.stderr).contains(named));
    }
}

#[cfg(unix)]
#[test]
fn a_second_train_is_refused_through_a_link_too() {
    let desk = trained();
    std::os::unix::fs::symlink("mine.safetensors", desk.path("link.safetensors")).unwrap();
    desk.write("other.rhai", TABLES.replace("mine.", "link."));
    let mut first = desk.spawn("train mine.rhai --minutes 5 --threads 1 --seed 1");
    first.wait_for("training");
    desk.fails(1, "train other.rhai --games 1", "another");
}

#[test]
fn in_a_game_of_turns_the_curve_is_of_the_script_as_it_plays() {
    let desk = Desk::new();
    let model = "const MODEL = #{ file: \"net\", inputs: [\"centre\", \"discs\"], hidden: [4] };";
    desk.write("net.rhai", format!("const GAME = \"connect4\"; const SEARCH = #{{ depth: 3 }}; {model}"));
    let trained = desk.json("train net.rhai --games 600 --seed 1 --threads 1 --test-games 200");
    // The model alone, one move ahead, would lose nearly every game to the search of the untrained script.
    let last = trained["curve"].as_array().unwrap().last().unwrap();
    assert!(
        (number(&last["mean"]) - number(&trained["test"]["mean"])).abs() < 0.3 * number(&trained["test"]["mean"]),
        "{trained}"
    );
}
