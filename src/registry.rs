//! The one file that names the bundled games, their rule sets and their strategies.

use std::sync::Arc;

use crate::game::RuleSet;
use crate::games::g2048::G2048;
use crate::games::tetris::Tetris;

pub struct BundledGame {
    pub name: &'static str,
    /// Rules with no field set, for the named sets to fill in.
    pub blank: fn() -> Arc<dyn RuleSet>,
    /// Names and RON; the first is the default.
    pub rule_sets: &'static [(&'static str, &'static str)],
    /// Names and scripts.
    pub strategies: &'static [(&'static str, &'static str)],
}

macro_rules! embed {
    ($folder:literal, $extension:literal: $($name:ident),*) => {
        &[$((stringify!($name), include_str!(concat!("../", $folder, "/", stringify!($name), $extension)))),*]
    };
}

pub static GAMES: &[BundledGame] = &[
    BundledGame {
        name: "tetris",
        blank: || Arc::new(Tetris::default()),
        rule_sets: embed!("rules", ".ron": classic, battle, guideline),
        strategies: embed!("strategies/tetris", ".rhai":
            dellacherie, el_tetris, bcts, dt10, dt20, random_drop, survivor, brawler, tactician, warlord, champion),
    },
    BundledGame {
        name: "2048",
        blank: || Arc::new(G2048::default()),
        rule_sets: embed!("rules", ".ron": standard, classroom),
        strategies: embed!("strategies/2048", ".rhai":
            two_way, three_way, four_way, random_slide, corner, greedy, expectimax),
    },
];

pub fn game(name: &str) -> Option<&'static BundledGame> {
    GAMES.iter().find(|game| game.name.eq_ignore_ascii_case(name))
}

/// The names and scripts of every game's strategies.
pub fn strategies() -> impl Iterator<Item = (&'static str, &'static str)> {
    GAMES.iter().flat_map(|game| game.strategies).copied()
}
