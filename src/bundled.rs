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

/// `connect4` before it had `in_a_row`, and `holdem` before it had `equity`, each without and with its `GOAL`.
const EARLIER_TEXTS: [u64; 4] =
    [0x62a4_89b3_6183_9a25, 0xf85e_9627_ecb1_b6db, 0x8ad2_5ac9_a206_b69d, 0x335d_a3b8_b199_4f34];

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
        embed!("strategies/connect4", ".rhai": random_column, centrist, connoisseur, prodigy),
        embed!("strategies/holdem", ".rhai": random_bet, caller, raiser, prudent, shark, stoic, hustler),
        embed!("strategies/chess", ".rhai": random_piece, woodpusher, strategist),
        embed!("strategies/reversi", ".rhai": random_disc, mobiliser, outflanker),
        embed!("strategies/hex", ".rhai": random_stone, pathfinder, bridger),
        embed!("strategies/kuhn", ".rhai": random_kuhn, honest),
        embed!("strategies/leduc", ".rhai": random_leduc, sensible),
        embed!("strategies/dilemma", ".rhai":
            cooperator, defector, alternator, tit_for_tat, suspicious_tit_for_tat, tit_for_two_tats,
            generous_tit_for_tat, grudger, pavlov, random_choice),
        embed!("strategies/tron", ".rhai": random_turn, surveyor),
    ];
    let mut registry = Registry::empty().with_registered(tetris).with_registered(g2048);
    let games = embed!("games", ".game.rhai": connect4, holdem, chess, reversi, hex, kuhn, leduc, dilemma, tron);
    registry = registry.with_scripted_games(scripted_games(games, &EARLIER_TEXTS));
    for strategy in strategies.concat() {
        registry = registry.with_strategy(&strategy.name, &strategy.text);
    }
    registry
        .with_model(embed_model!("strategies/tetris", "neural.safetensors"))
        .with_model(embed_model!("strategies/2048", "scholar.safetensors"))
        .with_model(embed_model!("strategies/connect4", "prodigy.safetensors"))
        .with_model(embed_model!("strategies/holdem", "stoic.safetensors"))
});

pub fn registry() -> Registry {
    BUNDLED.clone()
}
