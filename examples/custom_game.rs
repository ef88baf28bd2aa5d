//! A third game, defined through the public API alone and played by scripts: Shut the Box.
//!
//! Nine tiles stand open. Two dice are thrown, and the player shuts any tiles that add up to the
//! throw. The game ends when none do, and the score is the sum of the tiles shut.

use std::fmt;

use plotwright::{Game, Primitives, Result, Rng, Rules, Standings, Strategy, Tournament};

struct ShutTheBox;

/// Some of the tiles 1 to 9, as bits.
#[derive(Clone, Copy, Hash)]
struct Tiles(u16);

#[derive(Clone, Hash)]
struct Board {
    open: Tiles,
    /// 0 until the dice are thrown.
    throw: i64,
}

impl Tiles {
    const ALL: Self = Self(0x1ff);

    fn numbers(self) -> impl Iterator<Item = i64> {
        (1..=9).filter(move |number| self.0 >> (number - 1) & 1 == 1)
    }

    fn adding_up_to(self, total: i64) -> impl Iterator<Item = Self> {
        (1..=self.0)
            .filter(move |bits| bits & !self.0 == 0)
            .map(Self)
            .filter(move |tiles| tiles.numbers().sum::<i64>() == total)
    }
}

/// Each total of two dice, with its probability.
fn throws() -> impl Iterator<Item = (f64, i64)> {
    (2..=12i64).map(|total| ((6 - (total - 7).abs()) as f64 / 36.0, total))
}

impl Game for ShutTheBox {
    type Board = Board;
    type Move = Tiles;

    fn name(&self) -> &'static str {
        "shut_the_box"
    }

    fn start(&self, _rng: &mut Rng) -> Board {
        Board { open: Tiles::ALL, throw: 0 }
    }

    fn chances(&self, board: &Board) -> Vec<(f64, Board)> {
        throws().map(|(probability, throw)| (probability, Board { throw, ..*board })).collect()
    }

    fn moves(&self, board: &Board) -> Vec<Tiles> {
        board.open.adding_up_to(board.throw).collect()
    }

    fn play(&self, board: &Board, shut: &Tiles) -> Board {
        Board { open: Tiles(board.open.0 & !shut.0), throw: 0 }
    }

    fn score(&self, board: &Board) -> i64 {
        45 - board.open.numbers().sum::<i64>()
    }

    fn primitives(&self) -> Primitives<Self> {
        let safety = |board: &Board| {
            throws().filter(|throw| board.open.adding_up_to(throw.1).next().is_some()).map(|throw| throw.0).sum::<f64>()
        };
        Primitives::<Self>::default()
            .board("open_tiles", "How many tiles are open", |board| board.open.numbers().count() as i64)
            .board("safety", "The chance that the next throw can be played", safety)
            .step("highest", "The highest tile that the move shuts", |_, shut, _| shut.numbers().max().unwrap_or(0))
    }
}

impl fmt::Display for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.numbers().try_for_each(|number| write!(f, "{number}"))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "open {}, throw {}", self.open, self.throw)
    }
}

const SCRIPTS: [(&str, &str); 3] = [
    ("random", r#"const GAME = "shut_the_box"; fn choose(turn, w) { pick(turn.moves) }"#),
    ("small_first", r#"const GAME = "shut_the_box"; const WEIGHTS = #{ open_tiles: -1 };"#),
    (
        "careful",
        r#"const GAME = "shut_the_box";
           const WEIGHTS = #{ safety: 10, highest: 0.2 };
           fn evaluate(board, w) { if board.open_tiles == 0 { 100 } else { board.weighted(w) } }"#,
    ),
];

fn hold_tournament() -> Result<Standings> {
    let rules = Rules::custom(ShutTheBox);
    let mut tournament = Tournament::new(&rules).games(500).seed(1);
    for (name, script) in SCRIPTS {
        tournament = tournament.entrant(Strategy::from_text(name, script, &rules)?);
    }
    tournament.run()
}

fn main() -> Result<()> {
    println!("{}", hold_tournament()?);
    Ok(())
}

#[test]
fn care_beats_luck_and_luck_beats_folly() {
    let standings = hold_tournament().unwrap();
    assert_eq!(standings.rows().iter().map(|row| &row.name).collect::<Vec<_>>(), ["careful", "random", "small_first"]);
    assert!(standings.rows().iter().all(|row| row.forfeits == 0));
}
