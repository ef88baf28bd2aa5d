use super::*;
use crate::game::Example;
use crate::games::testing::rules;
use crate::games::tetris::notation::{self, parse_board};

fn complaint(board: Option<&str>, queue: Option<&str>, hold: Option<&str>) -> String {
    let (queue, hold) = (queue.map(str::to_owned), hold.map(str::to_owned));
    let example = Example { board: board.map(|text| Source::new("b.txt", text)), queue, hold, seed: 0 };
    rules("classic height=4").set.example(&example).err().unwrap().brief()
}

#[test]
fn mistakes_in_a_position_name_their_place() {
    let of_board = |text: &str| complaint(Some(text), None, None);
    assert_eq!(of_board("..........\n...é......"), "b.txt:2:4: `é` is not a cell");
    assert_eq!(of_board("\n  #.#\n"), "b.txt:2:3: a row has 10 cells, and this one has 3");
    assert_eq!(of_board("##########"), "b.txt:1:1: row 1 from the bottom is full, and would have been cleared");
    assert_eq!(of_board(&"#.........\n".repeat(5)), "b.txt:1:1: the stack reaches row 5, and there is room for 4");
    assert_eq!(of_board("v115@!"), "b.txt:1:1: this is not a valid fumen");
    assert_eq!(complaint(None, Some("TIP"), None), "`P` in `TIP` is not a piece");
    assert_eq!(complaint(None, Some(""), None), "a queue has 1 to 15 pieces");
    assert_eq!(complaint(None, None, Some("T")), "these rules have no hold");
}

#[test]
fn a_fumen_keeps_its_colours() {
    let mut fumen = fumen::Fumen::default();
    fumen.add_page().field[1][..3].copy_from_slice(&[fumen::CellColor::T, fumen::CellColor::J, fumen::CellColor::I]);
    assert_eq!(colours(&fumen.encode()), colours("TJI....... .........."));
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn a_board_reads_back_from_text_and_from_fumen(board in any_board(23), ending in "\n|\r\n| \n\n") {
        let grid = notation::grid(&board, 20);
        let address = format!("https://example.org/?{}", notation::fumen(std::slice::from_ref(&grid)));
        for text in [grid.lines().join(&ending), address] {
            assert_eq!(notation::board(&parse_board(&Source::new("board", &text), 23).unwrap()), board);
        }
    }

    #[test]
    fn any_text_is_a_board_or_an_error_with_a_place(
        text in "(([.#TxI_ ]{9,11}|.{0,3})\n){0,40}|v115@(vh[A-C]|[a-zA-Z0-9+/?]{2}){0,30}[a-zA-Z0-9+/?]{0,20}",
    ) {
        if let Err(error) = parse_board(&Source::new("board", &text), 20) {
            assert!(error.to_string().contains("--> board:"), "{error}");
        }
    }
}
