//! Scenes, and the pictures that `replay` writes.

use crate::Desk;

const SHAPES: &str = include_str!("../data/shapes.game.rhai");
const RULES: &str = "const SEATS = 1; fn start() { #{ left: 3 } } fn moves(state) { 0..min(state.left, 2) } \
                     fn play(state, move) { #{ left: state.left - 1 } } fn payoff(state, seat) { 0 }\n";

fn frames_of(desk: &Desk, name: &str) -> Vec<gif::Frame<'static>> {
    let decoder = gif::DecodeOptions::new().read_info(std::fs::File::open(desk.path(name)).unwrap()).unwrap();
    decoder.into_iter().map(Result::unwrap).collect()
}

#[test]
fn check_points_at_a_scene_that_is_malformed_too_large_or_has_an_illegal_move() {
    let desk = Desk::new();
    for (body, message) in [
        (r#"[#{ shape: "piece", at: [0, 0] }]"#, "lacks `text`"),
        (r#"[#{ shape: "cell", at: [0, 0], move: "0" }]"#, "`move` is \"0\""),
        ("7", "not an array of shapes"),
        ("[7]", "7 among its shapes"),
        (r#"[#{ shape: "disk", at: [0, 0] }]"#, "did you mean `disc`?"),
        (r#"[#{ shape: "disc", at: [0, 0], colur: "red" }]"#, "did you mean `colour`?"),
        (r#"[#{ shape: "disc" }]"#, "lacks `at`"),
        (r#"[#{ shape: "disc", at: 3 }]"#, "whose `at` is 3"),
        (r#"[#{ shape: "disc", at: [0, 1.0 / 0.0] }]"#, "within 200 of 0"),
        (r#"[#{ shape: "disc", at: [0, 0], seat: 1 }]"#, "a seat from 0 to 0"),
        (r#"[#{ shape: "disc", at: [0, 0], size: 0 }]"#, "above 0"),
        (r#"[#{ shape: "disc", at: [0, 0], colour: "url(x)" }]"#, "a colour's name"),
        (r#"[#{ shape: "die", at: [0, 0], value: 7 }]"#, "from 1 to 6"),
        (r#"[#{ shape: "grid", size: [200, 200] }]"#, "limit of 20,000"),
        (r#"let text = ""; text.pad(201, "a"); [#{ shape: "caption", text: text }]"#, "limit of 200 characters"),
        (r#"[#{ shape: "cell", at: [0, 0], move: 1 }]"#, "the move 1, which is not legal"),
        (
            r#"[#{ shape: "piece", at: [0, 0], text: "K", moves: [#{ move: 5, to: [1, 1] }] }]"#,
            "the move 5, which is not legal",
        ),
    ] {
        desk.write("mine.game.rhai", format!("{RULES}fn scene(view, seat) {{ {body} }}"));
        desk.fails(1, "check mine.game.rhai", message);
        desk.fails(1, "check mine.game.rhai", "mine.game.rhai:2:");
    }
}

#[test]
fn a_helper_that_is_called_scene_is_left_alone() {
    let helper = "fn scene(left, mark) { `${mark}${left}` } fn draw(state) { [scene(state.left, \"#\")] }";
    Desk::new().write("mine.game.rhai", [RULES, helper].concat()).run("check mine.game.rhai");
}

#[test]
fn a_scene_is_given_only_the_view() {
    let desk = Desk::new();
    let kuhn = include_str!("../../games/kuhn.game.rhai").replace(
        "fn scene(view, seat) {",
        "fn scene(view, seat) { if view.cards[1 - seat] >= 0 && !is_finished(view) { throw \"seen\"; }",
    );
    assert!(kuhn.contains("throw \"seen\""));
    desk.write("peek.game.rhai", &kuhn).run("check peek.game.rhai");
    desk.write("open.game.rhai", kuhn.replace("if !is_shown", "if false")).fails(1, "check open.game.rhai", "seen");
}

#[test]
fn text_stays_text_in_an_svg_and_the_terminal_draws_from_a_scene() {
    let desk = Desk::new();
    desk.write("shapes.game.rhai", SHAPES);
    desk.write(
        "one.rhai",
        r#"const GAME = "shapes"; fn choose(turn, w) { if turn.move_number > 1 { "9" } else { "4" } }"#,
    );
    desk.write("cup.ron", r#"(games: 1, entrants: [(script: "one.rhai", name: "<i>me"), "one.rhai"])"#);
    desk.run("tournament cup.ron --out cup");
    desk.run("replay cup 1 --svg end.svg");
    let svg = desk.read("end.svg");
    assert!(svg.contains("&lt;b&gt;&amp;amp;") && svg.contains("&lt;i&gt;me"), "{svg}");
    assert!(!svg.contains("<img") && !svg.contains("<i>") && svg.matches("</svg>").count() == 1, "{svg}");
    let text = desk.run("replay cup 1");
    let row = text.lines().find(|line| line.contains('♘')).unwrap();
    assert_eq!(row.split_whitespace().take(7).collect::<Vec<_>>(), [".", "X", "♘", "Th", "[5]", "42", "go"]);
}

#[test]
fn the_last_move_is_marked_where_the_scene_before_had_it() {
    let desk = Desk::new();
    desk.run("tournament random_piece random_piece --games 2 --max-moves 2 --seed 1 --out cup");
    let marks = |at: u32| {
        desk.run(&format!("replay cup 1 --at {at} --svg one.svg"));
        let svg = desk.read("one.svg");
        svg.split('<').filter(|tag| tag.contains("#37e0ff")).map(|tag| tag.matches('M').count()).sum::<usize>()
    };
    assert_eq!([marks(0), marks(1), marks(2)], [0, 2, 2]);
}

#[test]
fn any_game_is_written_as_a_gif_an_svg_and_a_page() {
    let desk = Desk::new();
    for (index, entrants) in ["dt10 bcts", "corner greedy", "caller raiser", "surveyor random_turn"].iter().enumerate()
    {
        desk.run(&format!("tournament {entrants} --games 2 --max-moves 3 --seed 1 --out {index}"));
        desk.run(&format!("replay {index} 1 --gif a.gif --svg a.svg --html a.html"));
        let frames = frames_of(&desk, "a.gif");
        assert!((4..=8).contains(&frames.len()), "{entrants}: {}", frames.len());
        assert!(frames[0].palette.as_ref().unwrap().len() > 3 * 16 && frames.last().unwrap().delay == 300);
        assert!(
            entrants.split(' ').all(|name| desk.read("a.svg").contains(name) && desk.read("a.html").contains(name))
        );
    }
    assert!(desk.run("replay 0 1 --at 2 --gif a.gif").contains("moves 2 to 3 of 3"));
    assert_eq!(frames_of(&desk, "a.gif").len(), 2);
    desk.write("mine.rhai", "").fails(1, "replay 0 1 --svg mine.rhai", "never overwritten");
    desk.fails(1, "replay 0 1 --gif 0/games.jsonl", "games.jsonl");
}

#[test]
fn a_game_that_a_release_stored_is_pictured() {
    let desk = Desk::new();
    desk.run(&format!("replay '{}/tests/stored/v1/battle' 1 --svg a.svg", crate::ROOT));
    assert!(["dt10: ", "tactician: ", "pieces 60"].iter().all(|text| desk.read("a.svg").contains(text)));
}
