//! The one file that names the bundled games, their rule sets and their strategies.

use std::sync::LazyLock;

use plotwright_core::{BuiltInModel, NamedText, Registry};
use plotwright_games::g2048::rule_set::G2048;
use plotwright_games::tetris::rule_set::Tetris;
use plotwright_script::scripted_games;

macro_rules! embed {
    ($folder:literal, $extension:literal: $($name:ident),*) => {
        vec![$(NamedText::new(
            stringify!($name),
            include_str!(concat!("../", $folder, "/", stringify!($name), $extension)),
        )),*]
    };
}

macro_rules! embed_model {
    ($folder:literal, $file:literal) => {
        BuiltInModel { file: $file, bytes: include_bytes!(concat!("../", $folder, "/", $file)) }
    };
}

static BUNDLED: LazyLock<Registry> = LazyLock::new(|| {
    let tetris = Tetris::game(embed!("rules", ".ron": classic, battle, guideline, ppt, tetrio, jstris));
    let g2048 = G2048::game(embed!("rules", ".ron": standard, classroom));
    let strategies = [
        embed!("strategies/tetris", ".rhai":
            dellacherie, el_tetris, bcts, dt10, dt20, random_drop, survivor, brawler, tactician, warlord, champion,
            perfectionist, bookworm, duelist, neural),
        embed!("strategies/2048", ".rhai":
            two_way, three_way, four_way, random_slide, corner, greedy, expectimax, monte_carlo, scholar,
            scholar_large),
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

pub fn registry() -> Registry {
    BUNDLED.clone()
}
