//! 2048 against the original game's answers, and the bitboard against the byte board.

use std::any::Any;
use std::sync::{Arc, LazyLock};

use plotwright_core::text::Source;
use plotwright_core::{
    Moment, Move, MoveBatch, Position, ROOT, ROW_TABLE_LEN, Rng, RowScores, SeatControl, Stream, Tree, Turn,
};
use plotwright_games::g2048::{
    Afterstate, Bitboard, ByteBoard, DIRECTIONS, G2048, Mechanics, Slide, SlideTree, TileBoard, TilePosition, rank_of,
};
use plotwright_testing::{Agents, Deciding, at_random, finish, read, rules, setup};
use proptest::prelude::*;
use serde_json::{Value, from_value};

fn mechanics(rules: &plotwright_core::Rules) -> Arc<Mechanics> {
    (&*rules.set as &dyn Any).downcast_ref::<G2048>().unwrap().mechanics.clone()
}

/// Parses a board whose rows are separated by slashes.
fn board(text: &str) -> ByteBoard {
    parse_board(&Source::new("board", &text.replace('/', "\n")), text.split('/').count()).unwrap()
}

fn from_ranks(ranks: &[u8], size: usize) -> ByteBoard {
    (0..size * size).fold(ByteBoard::empty(size), |board, cell| board.with(cell / size, cell % size, ranks[cell]))
}

fn tree_at<T: TileBoard>(rules: &plotwright_core::Rules, board: T) -> SlideTree<T> {
    *SlideTree::rooted_at(Afterstate { board, spawns_next: false }, &mechanics(rules), None)
}

#[test]
fn moves_match_the_original_game() {
    let data: Value = serde_json::from_str(include_str!("../../../../tests/data/2048_moves.json")).unwrap();
    let mechanics = mechanics(&rules("standard"));
    let mut packed_cases = 0;
    for case in data["cases"].as_array().unwrap() {
        let [before, after] = ["board", "after"].map(|name| {
            let rows: Vec<Vec<u64>> = from_value(case[name].clone()).unwrap();
            from_ranks(&Vec::from_iter(rows.concat().iter().map(|&tile| rank_of(tile).unwrap_or(0))), rows.len())
        });
        let direction = DIRECTIONS.iter().position(|&name| case["direction"] == name).unwrap();
        let expected = Slide { after, gained: case["gained"].as_u64().unwrap() };
        assert_eq!(before.slide(&mechanics, direction), expected, "{case}");
        assert_eq!(case["moved"], before != after);
        if let Some(bitboard) = Bitboard::new(&before, &mechanics) {
            let slid = ByteBoard::of(bitboard.slid(&mechanics, direction));
            assert_eq!(Slide { after: slid, gained: bitboard.gained(&mechanics, direction) }, expected, "{case}");
            packed_cases += 1;
        }
    }
    assert!(packed_cases > 20);
}

#[test]
fn rule_fields_change_the_merge() {
    let left = |name, row: &str| {
        let Slide { after, gained } =
            board(&format!("{row}/0 0 0 0/0 0 0 0/0 0 0 0")).slide(&mechanics(&rules(name)), 2);
        (after.grid().lines()[0].clone(), gained)
    };
    assert_eq!(left("standard", "2 2 2 0"), ("4 2 . .".to_owned(), 4));
    assert_eq!(left("classroom", "2 2 2 0"), ("2 4 . .".to_owned(), 4));
    assert_eq!(left("standard max_merge=2", "4 4 2 2"), ("4 4 4 .".to_owned(), 4));
}

#[test]
fn a_live_game_merges_past_what_the_packed_board_holds() {
    let start = board("16384 16384 32768 0/0 0 0 0/0 0 0 0/0 0 0 0");
    let mut position = TilePosition::at(mechanics(&rules("standard")), start);
    for _ in 0..2 {
        position.play(Move(2)).unwrap();
        position.sample(&mut Rng::seeded(1)).unwrap();
    }
    assert_eq!(position.details(0)["max_tile"], 65_536);
    assert!(position.payoff(0) >= 32_768 + 65_536);
}

#[test]
fn primitives_of_a_worked_example() {
    let rules = rules("standard size=3");
    let mut tree = tree_at(&rules, board("16 2 4/2 0 2/0 0 4"));
    let batch = tree.expand(ROOT).unwrap();
    let names = ["empty", "max_tile", "merges", "monotonicity", "smoothness", "max_in_corner", "size"];
    assert_eq!(
        names.map(|name| read(&rules, batch, name, Moment::Before)[0][0]),
        [3.0, 16.0, 1.0, -3.0, -9.0, 1.0, 3.0]
    );
    assert_eq!(read(&rules, batch, "direction", Moment::After).concat(), [1.0, 2.0, 3.0]);
    assert_eq!(read(&rules, batch, "gained", Moment::After).concat(), [0.0, 4.0, 4.0]);
    let index = |name| rules.info().primitives.iter().position(|primitive| primitive.name == name).unwrap();
    let cells = [("tile", 0, 2), ("rank", 0, 2), ("tile", 3, 0), ("tile", 0, -1)];
    assert_eq!(
        cells.map(|(name, a, b)| batch.cell(index(name), Moment::Before, 0, a, b)),
        [Some(4), Some(2), None, None]
    );
}

#[test]
fn random_play_reaches_the_reference_means() {
    let check = |moves: Vec<u64>, expected: f64| {
        let mean = moves.iter().sum::<u64>() as f64 / moves.len() as f64;
        // About four standard errors.
        assert!((mean / expected - 1.0).abs() < 0.025, "{mean} moves against {expected}");
    };
    let lengths = |name, agents: &mut dyn Agents| {
        let rules = rules(name);
        (0..3000)
            .map(|seed| finish(&mut *rules.set.start(&setup(seed, vec![SeatControl::Agent])).unwrap(), agents)[0].moves)
            .collect()
    };
    check(lengths("standard", &mut at_random(1)), 118.3);
    check(lengths("classroom", &mut at_random(1)), 59.57);
    let mut rng = Rng::new(1, Stream::SCRIPT, 0);
    let mut up_or_left = Deciding(|_: Turn<'_>| Some(Move(2 * rng.below(2) as u32)));
    check(lengths("classroom", &mut up_or_left), 59.64);
}

/// Scores that round differently in any other order of addition.
struct Lines(Option<&'static [f64; ROW_TABLE_LEN]>);

static TABLE: LazyLock<Vec<f64>> = LazyLock::new(|| (0..ROW_TABLE_LEN).map(|line| (line as f64).sqrt()).collect());

impl RowScores for Lines {
    fn table(&self) -> Option<&[f64; ROW_TABLE_LEN]> {
        self.0
    }

    fn sum(&mut self, lines: &[u64]) -> f64 {
        let number = |line: &u64| line.to_be_bytes().iter().fold(0.0, |line: f64, &rank| line * 16.0 + f64::from(rank));
        lines.iter().map(|line| number(line).sqrt()).sum()
    }
}

/// All that a search or a script can learn from a batch.
fn summary(rules: &plotwright_core::Rules, batch: &dyn MoveBatch) -> String {
    let mut values = Vec::new();
    for moment in [Moment::Before, Moment::After] {
        let plain = rules.info().primitives.iter();
        values.extend(plain.map(|primitive| read(rules, batch, &primitive.name, moment).concat()));
        let mut totals = vec![0.0; batch.stride()];
        batch.squares().unwrap().sum_rows(moment, &mut Lines(TABLE[..].try_into().ok()), &mut totals);
        values.push(totals[..batch.moves().len()].to_vec());
    }
    let grids = Vec::from_iter((0..batch.moves().len()).map(|lane| batch.grid(lane).unwrap().lines()));
    format!("{:?} {:?} {grids:?} {values:?}", batch.moves(), batch.lost())
}

fn two_levels(rules: &plotwright_core::Rules, tree: &mut dyn Tree) -> Vec<String> {
    let batch = tree.expand(ROOT).unwrap();
    let lanes = batch.moves().len();
    let mut seen = vec![summary(rules, batch)];
    let first = tree.keep_batch();
    for node in first..first + lanes {
        let mut chances = Vec::new();
        seen.push(summary(rules, &*tree.expand_chances(node, &mut chances).unwrap().share()));
        seen.push(format!("{chances:?}"));
    }
    seen
}

static VARIANTS: LazyLock<[plotwright_core::Rules; 4]> = LazyLock::new(|| {
    ["standard", "classroom", "standard max_merge=8 idle_moves=true", "standard spawns={2:3,8:1,512:1}"].map(rules)
});

proptest! {
    #![proptest_config(plotwright_testing::seeded(500))]

    #[test]
    fn the_packed_board_plays_as_the_general_one(
        variant in 0..4usize,
        ranks in prop::collection::vec(prop_oneof![12 => 0..4u8, 6 => 1..12u8, 1 => 13..17u8], 16),
    ) {
        let rules = &VARIANTS[variant];
        let byte_board = from_ranks(&ranks, 4);
        let expected = two_levels(rules, &mut tree_at(rules, byte_board));
        let mut tree = TilePosition::at(mechanics(rules), byte_board).tree(0, None).unwrap();
        assert_eq!(two_levels(rules, &mut *tree), expected);
    }

    #[test]
    fn a_board_is_packed_only_if_no_search_can_reach_65536(total in 65_300..65_600u64) {
        let ranks: Vec<u8> = (1..=16).map(|rank| rank * (total >> rank & 1) as u8).collect();
        let fits = (total & !1) + 4 * u64::from(plotwright_core::limits::SEARCH_DEPTH) < 65_536;
        assert_eq!(Bitboard::new(&from_ranks(&ranks, 4), &mechanics(&VARIANTS[0])).is_some(), fits);
    }

    #[test]
    fn a_board_reads_back_from_its_text(size in 2..=8usize, ranks in prop::collection::vec(0..=44u8, 64)) {
        let board = from_ranks(&ranks, size);
        assert_eq!(parse_board(&Source::new("board", &board.grid().lines().join("\r\n")), size).unwrap(), board);
    }

    #[test]
    fn any_text_is_a_board_or_an_error_with_a_place(text in "((([0-9]{1,22}|[.24]|.)[ ,;]){1,3}\n){0,3}") {
        if let Err(error) = parse_board(&Source::new("board", &text), 2) {
            assert!(error.to_string().contains("--> board"), "{error}");
        }
    }
}

fn parse_board(source: &Source, size: usize) -> plotwright_core::Result<ByteBoard> {
    plotwright_games::g2048::diagram::read(source, size, |_| {})
}

#[test]
fn a_board_is_read_however_it_is_printed() {
    let read = |text: &str| parse_board(&Source::new("board", text), 4);
    let plain = read("4 2 0 0\n8 0 0 0\n32 4 0 2\n128 16 2 0").unwrap();
    for text in [
        "[4, 2, 0, 0]\n[8, 0, 0, 0]\n[32, 4, 0, 2]\n[128, 16, 2, 0]",
        "[4,2,0,0,8,0,0,0,32,4,0,2,128,16,2,0]",
        "4 2 0 0 / 8 0 0 0 / 32 4 0 2 / 128 16 2 0",
        "[[  4   2   0   0]\n [  8   0   0   0]\n [ 32   4   0   2]\n [128  16   2   0]]",
        "array([[4., 2., 0., 0.],\n [8., 0., 0., 0.],\n [32., 4., 0., 2.],\n [1.28e+02, 16., 2., 0.]], dtype=float32)",
        "[[4,2,null,null],[8,null,null,null],[32,4,null,2],[128,16,2,null]]",
        "+--+--+--+--+\n| 4 | 2 | | |\n+--+--+--+--+\n| 8 | | | |\n| 32 | 4 | | 2 |\n| 128 | 16 | 2 | |\n+--+--+--+--+",
        "┌─┬─┐\n│4│2│ │ │\n│8│ │ │ │\n│32│4│ │2│\n│128│16│2│ │\n└─┴─┘",
        "# move 90\n4 2 - -\n8 - - -\n32 4 - 2\n128 16 2 -",
        "2100300052017410",
        "2100\n3000\n5201\n7410",
        "2 1 0 0\n3 0 0 0\n5 2 0 1\n7 4 1 0",
    ] {
        assert_eq!(read(text).unwrap_or_else(|error| panic!("{error}")), plain, "{text}");
    }
    for (text, said) in [
        ("2 4 0 0\n3 0 0 0\n0 0 0 0\n0 0 0 0", "if these are exponents"),
        ("0x0147102500030012", "looks like a bitboard"),
        ("[2, 2, 0]", "the board has 3 cells"),
    ] {
        assert!(read(text).unwrap_err().to_string().contains(said), "{text}");
    }
}
