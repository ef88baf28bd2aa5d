use plotwright_core::GivenPosition;
use plotwright_games::tetris::notation::fumen::Writer;
use plotwright_testing::rules;

use super::*;

fn error_at(board: Option<&str>, queue: Option<&str>, hold: Option<&str>) -> String {
    let mut given = GivenPosition { board: board.map(|text| Source::new("b.txt", text)), ..GivenPosition::default() };
    for (name, value) in [("queue", queue), ("hold", hold)] {
        given.options.extend(value.map(|value| (name.to_owned(), value.to_owned())));
    }
    rules("classic height=4").set.set_up(&given).err().unwrap().brief()
}

#[test]
fn mistakes_in_a_position_name_their_place() {
    let of_board = |text: &str| error_at(Some(text), None, None);
    assert_eq!(of_board("..........\n...é......"), "b.txt:2:4: `é` is not a cell");
    assert_eq!(of_board("\n  #.#\n"), "b.txt:2:3: a row has 10 cells, and this one has 3");
    assert_eq!(of_board("##ee##ee##"), "b.txt:1:3: `e` is not a cell");
    assert_eq!(of_board("# # . . #"), "b.txt:1:1: a row has 10 cells, and this one has 5");
    assert_eq!(of_board("v105@7eEfYk"), "b.txt:1:1: only fumens of versions 115 and 110 can be read");
    assert_eq!(of_board("v115@RhC8Ee\nv115@RhC8EeG8AeD8JeAgH"), "b.txt:1:1: this is not a valid fumen");
    assert_eq!(of_board(&"#.........\n".repeat(5)), "b.txt:1:1: the stack reaches row 5, and there is room for 4");
    assert_eq!(of_board("v115@!"), "b.txt:1:1: this is not a valid fumen");
    assert_eq!(error_at(None, Some("TIP"), None), "`P` in `TIP` is not a piece");
    assert_eq!(error_at(None, Some(""), None), "a queue has 1 to 15 pieces");
    assert_eq!(error_at(None, None, Some("T")), "these rules have no hold");
}

#[test]
fn a_fumen_keeps_its_colours() {
    let mut fumen = fumen::Fumen::default();
    fumen.add_page().field[1][..3].copy_from_slice(&[fumen::CellColor::T, fumen::CellColor::J, fumen::CellColor::I]);
    assert_eq!(colours(&fumen.encode()), colours("TJI....... .........."));
}

fn read(text: &str) -> Diagram {
    Diagram::read(&Source::new("board", text), 23).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_board_is_read_however_it_is_pasted() {
    for text in [
        "v115@RhC8EeG8AeD8JeAgH",
        "https://example.org/view?d=v115%40RhC8EeG8AeD8JeAgH&lang=en#top",
        "https://example.org/?m115@RhC8EeG8%3FAeD8JeAgH",
        "v110@deC3kbG3gbD3pbA4G",
        "# my setups\n# v115@vhAAgH\nv115@RhC8EeG8AeD8JeAgH\nv115@9gI8AeI8AeI8AeI8KeAgH",
        "v115@RhC8E\n  eG8AeD8\nJeAgH",
        "v115@RhC8EeG8AeD8JeAgH # opener\n4",
        "# a comment\n#another one\n4 # rows to clear\n__________\nXXX_____XX # the top\nXXXXX_XXXX\n// the end",
        "+----------+\n|###.....##|\n|#####.####|\n+----------+",
        "# # # . . . . . # #\n# # # # # . # # # #",
    ] {
        let diagram = read(text);
        assert!(diagram.colours == colours("###.....## #####.####") && diagram.notices.is_empty(), "{text}");
    }
}

#[test]
fn full_rows_are_cleared_with_a_notice() {
    let diagram = read("#.........\n##########\n.########.\nIIIIIIIIII");
    assert_eq!(diagram.colours, colours("#......... .########."));
    assert_eq!(diagram.notices, ["cleared 2 full rows from the board"]);
}

#[test]
fn a_quiz_gives_its_pieces() {
    for (comment, hold, queue) in
        [("#Q=[](I)OSZ", "", "IOSZ"), ("#Q=[T](L)J;then clear", "T", "LJ"), ("#Q=[S]()", "", "S"), ("TSD", "", "")]
    {
        for filled in [fumen::CellColor::Empty, fumen::CellColor::Grey] {
            let mut fumen = fumen::Fumen::default();
            let page = fumen.add_page();
            page.field[0][0] = filled;
            page.comment = Some(comment.to_owned());
            let diagram = read(&fumen.encode());
            assert_eq!(diagram.queue, parse_queue(queue).unwrap(), "{comment}");
            assert_eq!(diagram.hold, parse_queue(hold).unwrap().pop(), "{comment}");
        }
    }
}

proptest! {
    #![proptest_config(plotwright_testing::seeded(2000))]

    #[test]
    fn a_board_reads_back_from_text_and_from_fumen(board in any_board(23), ending in "\n|\r\n| \n\n") {
        let grid = drawing::grid(&board, 20);
        let text = grid.lines().join(&ending);
        let colours = read(&text).colours;
        assert_eq!(board_of(&colours), board);
        let mut writer = Writer::default();
        for page in [colours, colours, Default::default(), colours] {
            writer.add_page(&page);
        }
        let written = writer.finish();
        assert_eq!(read(&format!("https://example.org/?{written}")).colours, colours);
        let pages = fumen::Fumen::decode(&written).unwrap().pages;
        let filled = |page: &fumen::Page| page.field.map(|row| row.map(|cell| cell != fumen::CellColor::Empty));
        let expected: [[bool; 10]; 23] = std::array::from_fn(|y| colours[y].map(|letter| letter != 0));
        assert_eq!(pages.iter().map(filled).collect::<Vec<_>>(), [expected, expected, [[false; 10]; 23], expected]);
    }

    #[test]
    fn any_text_is_a_board_or_an_error_with_a_place(
        text in "(([.#TxI_ ]{9,11}|.{0,3})\n){0,40}|v115@(vh[A-C]|[a-zA-Z0-9+/?]{2}){0,30}[a-zA-Z0-9+/?]{0,20}",
    ) {
        if let Err(error) = Diagram::read(&Source::new("board", &text), 20) {
            assert!(error.to_string().contains("--> board:"), "{error}");
        }
    }
}
