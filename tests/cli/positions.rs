//! A position carries all that a script can read: rivals, banks, incoming lines, the bag and the plot.

use serde_json::json;

use crate::Desk;

const WATCHFUL: &str = r#"const EXTENDS = "dellacherie"; const RULES = "battle";
    const PLOTS = #{ calm: #{}, wary: #{} }; const DEFAULT_PLOT = "calm";
    fn plot(turn, w) { if turn.rivals.some(|rival| rival.bank >= 6) { "wary" } }
    fn attack(turn, w) {
        for rival in turn.rivals { if rival.board.max_height > 1 { return #{ target: rival.seat, lines: 2 }; } }
    }"#;

#[test]
fn conditions_and_attacks_can_be_tried_from_options() {
    let desk = Desk::new();
    desk.write("mine.rhai", WATCHFUL).write("tall.txt", "#.........\n#.........\n");
    let explain = |options: &str| desk.json(&format!("explain mine.rhai {options}"));
    assert_eq!(explain("--rival-bank 5")["plot"], "calm");
    assert_eq!(explain("--rival-bank 6")["plot"], "wary");
    assert_eq!(explain("--previous-plot wary")["plot"], "wary");
    assert_eq!(explain("--bank 3")["attack"], json!([]));
    assert_eq!(explain("--bank 3 --rival-board tall.txt")["attack"], json!([{ "target": 1, "lines": 2 }]));
    assert!(explain("").get("attack").is_none());
    assert!(desk.run("explain dt10 --rules battle --bank 3").contains("no `attack` hook, it sends 3 lines to seat 1"));

    desk.fails(1, "explain dt10 --rival-bank 3", "played alone");
    desk.fails(1, "explain champion --bank 3", "add `--rules battle`");
    desk.fails(1, "explain mine.rhai --rival-queue Q", "rival 1: `Q` in `Q` is not a piece");
    desk.fails(1, "explain mine.rhai --previous-plot weary", "did you mean `wary`?");
    desk.fails(1, "explain champion --bag TT", "each once");
}

#[test]
fn a_saved_position_gives_a_script_what_it_read_in_the_game() {
    let desk = Desk::new();
    let rivals = "turn.rivals.map(|it| [it.seat, it.bank, it.incoming, it.score, it.queue, it.hold, it.board.holes])";
    let own = "turn.seat, turn.move_number, turn.score, turn.bag, turn.level, turn.frame, turn.bank, turn.incoming";
    let hook = format!("fn plot(turn, w) {{ print([w.plot, {own}, {rivals}]); if turn.move_number == 4 {{ \"b\" }} }}");
    desk.write("mine.rhai", format!("const EXTENDS = \"dt10\"; const PLOTS = #{{ a: #{{}}, b: #{{}} }}; {hook}"));
    for rules in ["battle", "guideline", "tetrio"] {
        let options = "--format melee --games 1 --max-moves 40 --seed 1";
        desk.run(&format!("tournament dt20 mine.rhai dellacherie --rules {rules} {options} --out {rules}"));
        let printed = |line: &str| desk.notices(line).lines().find(|line| line.starts_with('[')).unwrap().to_owned();
        let stored = printed(&format!("explain mine.rhai --from {rules} --game 1 --move 33 --save here.txt"));
        assert_eq!(printed(&format!("explain mine.rhai --rules {rules} --board here.txt")), stored);
        assert!(stored.starts_with("[\"b\", 1, 33,"), "{stored}");
    }
}

#[test]
fn games_start_with_each_side_on_its_own_board_and_deal_from_the_given_bag() {
    let desk = Desk::new();
    desk.write(
        "mine.rhai",
        "const EXTENDS = \"dt10\"; fn plot(turn, w) { print([turn.bank, turn.board.max_height]); }",
    );
    desk.write("both.txt", "# Plotwright position, version 2\n# bank: 2\n# score: 70\n\n# rival: 1\n#.........\n");
    let said = desk.notices("watch mine.rhai mine.rhai --rules battle --board both.txt --max-moves 1 --seed 1");
    assert!(said.contains("[mine] [2, 0]") && said.contains("[mine#2] [0, 1]"), "{said}");

    desk.write("next.rhai", "const EXTENDS = \"dt10\"; fn plot(turn, w) { print(turn.queue); }");
    let said = desk.notices("play next.rhai --rules guideline --rule previews=1 --queue T --bag S --max-moves 1");
    assert!(said.contains("[\"S\"]"), "{said}");
}

#[test]
fn a_mistake_in_a_rivals_board_is_named_with_its_line() {
    let desk = Desk::new();
    desk.write("both.txt", "# Plotwright position, version 2\n..........\n# rival: 1\n# bank: 1\n###\n");
    desk.fails(1, "explain brawler --board both.txt", "both.txt:5:1");
    desk.write("both.txt", "# Plotwright position, version 2\n# seat: 1\n# rival: 1\n# seat: 1\n");
    desk.fails(1, "explain brawler --board both.txt", "seat 1 is taken");
}

#[test]
fn a_move_on_the_blanks_of_a_view_shows_no_primitives() {
    let desk = Desk::new();
    let game = std::fs::read_to_string(format!("{}/games/kuhn.game.rhai", crate::ROOT)).unwrap();
    desk.write("blind.game.rhai", game.replace("fn guess(", "fn unused_guess("));
    desk.write("mine.rhai", "const GAME = \"blind\";");
    let moves = desk.json("explain mine.rhai")["moves"].take();
    assert!(moves.as_array().unwrap().iter().all(|candidate| candidate["primitives"] == json!({})), "{moves}");
}
