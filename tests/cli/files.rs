//! Files as people save and type them.

use crate::Desk;

const SCRIPT: &str = "// Crème brûlée\nconst GAME = \"Tetris\";\nconst RULES = \"CLASSIC\";\n\n\
    const WEIGHTS = #{ holes: -4, max_height: -1 };\n";
const RULES: &str = "// Crème\n(\n    extends: \"Classic\",\n    height: 6,\n    randomizer: Bag,\n)\n";
const TOURNAMENT: &str = "// Crème\n(\n    rules: \"my rules.ron\",\n    seed: 1,\n    games: Some(3),\n    format: \
    RoundRobin,\n    entrants: [\"\\u{e9} dir\\\\a b.rhai\", (script: \"DT10\", weights: {\"holes\": -1})],\n)\n";
const BOARD: &str = "\nt.........\n##.#######  \n\n";

fn saved(text: &str, way: &str) -> Vec<u8> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    match way {
        "bom" => format!("\u{feff}{text}").into(),
        "crlf" => text.replace('\n', "\r\n").into(),
        "utf-16le" => utf16(u16::to_le_bytes),
        "utf-16be" => utf16(u16::to_be_bytes),
        "latin-1" => text.chars().map(|c| c as u8).collect(),
        "no last line break" => text.trim_end().into(),
        _ => text.into(),
    }
}

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let results = |way: &str| {
        let desk = Desk::new();
        for (name, text) in
            [("é dir/a b.rhai", SCRIPT), ("my rules.ron", RULES), ("cup.RON", TOURNAMENT), ("board.txt", BOARD)]
        {
            desk.write(name, saved(text, way));
        }
        desk.run("tournament cup.RON --out cup");
        (desk.games("cup"), desk.run("explain 'é dir/a b.rhai' --board board.txt --queue i"))
    };
    let clean = results("clean");
    for way in ["bom", "crlf", "utf-16le", "utf-16be", "latin-1", "no last line break"] {
        assert!(results(way) == clean, "{way}");
    }
}

#[test]
fn a_mistake_in_a_tournament_file_is_named_with_its_line() {
    let desk = Desk::new();
    let cases = [
        "(gamse: 3, entrants: [\"greedy\"])",
        "(games: 0, entrants: [\"greedy\"])",
        "(format: swis, entrants: [\"greedy\"])",
        "(rules: (extends: \"classic\", hieght: 3), entrants: [\"dt10\"])",
        "(entrants: [(scirpt: \"greedy\")])",
        "(entrants: [\"greedy\", \"cornr\"])",
        "(entrants: [\"greedy\", (script: \"corner\", plot: \"dig\")])",
        "(entrants: [\"greedy\" \"corner\"])",
        "(format: melee, entrants: [\"brawler\", \"tactician\"])",
        "(novelty: 1, version: 2)",
    ];
    let said =
        cases.map(|text| String::from_utf8(desk.write("cup.ron", text).output("tournament cup.ron").stderr).unwrap());
    insta::assert_snapshot!(said.join("\n"));
    assert!(!desk.path("results").exists());
}
