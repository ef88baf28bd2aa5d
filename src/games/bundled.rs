//! The one file that names the bundled games, their rule sets and their strategies.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::g2048::G2048;
use super::tetris::Tetris;
use crate::Result;
use crate::game::{BuiltInModel, NamedText, RegisteredGame, Registry, Rules};
use crate::scripted::scripted_games;

macro_rules! embed {
    ($folder:literal, $extension:literal: $($name:ident),*) => {
        vec![$(NamedText::new(
            stringify!($name),
            include_str!(concat!("../../", $folder, "/", stringify!($name), $extension)),
        )),*]
    };
}

macro_rules! embed_model {
    ($folder:literal, $file:literal) => {
        BuiltInModel { file: $file, bytes: include_bytes!(concat!("../../", $folder, "/", $file)) }
    };
}

static BUNDLED: LazyLock<Registry> = LazyLock::new(|| {
    let tetris = RegisteredGame {
        blank: Arc::new(Tetris::default()),
        rule_sets: embed!("rules", ".ron": classic, battle, guideline, ppt, tetrio, jstris),
        rules_for_people: Some("battle"),
    };
    let g2048 = RegisteredGame {
        blank: Arc::new(G2048::default()),
        rule_sets: embed!("rules", ".ron": standard, classroom),
        rules_for_people: None,
    };
    let strategies = [
        embed!("strategies/tetris", ".rhai":
            dellacherie, el_tetris, bcts, dt10, dt20, random_drop, survivor, brawler, tactician, warlord, champion,
            perfectionist, bookworm, duelist, neural),
        embed!("strategies/2048", ".rhai":
            two_way, three_way, four_way, random_slide, corner, greedy, expectimax, monte_carlo, scholar, scholar_large),
        embed!("strategies/connect4", ".rhai": random_column, centrist, connoisseur),
        embed!("strategies/holdem", ".rhai": random_bet, caller, raiser, prudent, shark),
    ];
    let mut registry = Registry::empty().with_registered(tetris).with_registered(g2048);
    registry = registry.with_scripted_games(scripted_games(embed!("games", ".game.rhai": connect4, holdem)));
    for strategy in strategies.concat() {
        registry = registry.with_strategy(&strategy.name, &strategy.text);
    }
    registry
        .with_model(embed_model!("strategies/tetris", "neural.safetensors"))
        .with_model(embed_model!("strategies/2048", "scholar.safetensors"))
});

impl Registry {
    /// Tetris, 2048, Connect Four and hold'em, with their rule sets and strategies.
    pub fn bundled() -> Self {
        BUNDLED.clone()
    }
}

impl Rules {
    /// A bundled rule set by name, or a RON file or a `.game.rhai` file by path.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        Registry::bundled().rules(name_or_path)
    }
}
