//! The `GameInfo` of Tetris: the primitives, hooks, options and statistics that scripts, commands and screens can use.

use std::sync::{Arc, LazyLock};

use plotwright_core::{GameHook, GameInfo, GameOption, HookKind, PictureArea, RIVAL_BOARD_OPTION, Statistic};

use super::evaluation::primitives::{SYNONYMS, TABLE};
use super::modes::{RIVAL_FIELDS, TURN_FIELDS, attack, battle, input};
use super::notation::drawing;
use super::rules::{FRAMES_A_SECOND, MAX_HEIGHT, Piece, WIDTH};

const GLOSSARY: [(&str, &str); 11] = [
    ("piece", "The piece to place, as a letter."),
    ("queue", "The pieces that are known to follow."),
    ("hold", "The piece in the hold, or `()`."),
    ("bag", "The pieces that the randomiser may deal after the queue."),
    ("level", "In `battle`, how far gravity has quickened."),
    ("frame", "Under timed rules, the frames so far."),
    ("bank", "In `battle`, the lines of attack that are yet to be sent."),
    ("incoming", "The lines of garbage that are on their way."),
    ("rivals", "The living rivals, starting from the next seat: all that their screens show."),
    (attack::HOOK, "In `battle`, called while lines are banked. Returns `()` to wait, or `#{ target, lines }`."),
    (battle::PAUSE.name, "Idle ticks between inputs in `battle`, as a handicap."),
];

fn option(name: &'static str, value_name: Option<&'static str>, help: &'static str) -> GameOption {
    GameOption { name, value_name, help }
}

pub static INFO: LazyLock<Arc<GameInfo>> = LazyLock::new(|| {
    Arc::new(GameInfo {
        name: "tetris".to_owned(),
        primitives: TABLE.iter().map(|entry| entry.primitive.clone()).collect(),
        state: None,
        has_wide_integers: false,
        shapes: Piece::ALL.map(drawing::shape).to_vec(),
        synonyms: SYNONYMS.to_vec(),
        picture_area: Some(PictureArea { columns: WIDTH, rows: MAX_HEIGHT as usize }),
        moves_parameter: Some("piece"),
        turn_fields: TURN_FIELDS.map(str::to_owned).to_vec(),
        rival_fields: RIVAL_FIELDS.map(str::to_owned).to_vec(),
        hooks: vec![GameHook { name: attack::HOOK, kind: HookKind::Question(attack::QUESTION) }],
        move_options: vec![battle::PAUSE],
        position_options: vec![
            option("queue", Some("TIO"), "The current piece, then those known to follow"),
            option("hold", Some("T"), "The piece in the hold"),
            option("incoming", Some("N"), "Garbage lines on their way, as one attack"),
            option("combo", Some("N"), "Pieces in a row that have just cleared lines"),
            option("back-to-back", None, "The last clear was a tetris or a spin"),
            option("solid", Some("N"), "Rows under the board that never clear"),
            option("bag", Some("SZL"), "The pieces that may be dealt after the queue"),
            option("bank", Some("N"), "Lines of attack that are saved up, in `battle`"),
        ],
        progress_options: vec![
            GameOption::SCORE,
            GameOption::MOVES_MADE,
            option("seat", Some("N"), "The seat's number, from 0"),
            option("level", Some("N"), "How far gravity has quickened, in `battle`"),
            option("frame", Some("N"), "The frames so far, under timed rules"),
            option("chain", Some("N"), "Tetrises and spins in a row"),
            option("opener", Some("'PIECES LINES'"), "The pieces placed and the lines sent in the opener phase"),
            option("falling", Some("'X Y TURNS'"), "Where the piece is in `battle`, if it has left its spawn"),
            option("hold-used", None, "The piece has come from the hold in `battle`, and cannot go back"),
        ],
        rival_options: vec![
            option(RIVAL_BOARD_OPTION, Some("FILE|TEXT"), "A rival's board"),
            option("rival-queue", Some("TIO"), "The rival's current piece, then those known to follow"),
            option("rival-hold", Some("T"), "The piece in the rival's hold"),
            option("rival-bank", Some("N"), "Lines of attack that the rival has saved up"),
            option("rival-incoming", Some("N"), "Garbage lines on their way to the rival"),
        ],
        perft_options: vec![
            option("queue", Some("TIO"), "Count the ways to place these pieces, in order"),
            option("spins", None, "Count a T placement once for each kind of spin that can end in it"),
        ],
        exports: vec![option("fumen", None, "Print each side's game as a fumen, a page a piece")],
        glossary: GLOSSARY.to_vec(),
        key_bindings: input::KEY_BINDINGS.to_vec(),
        statistics: vec![
            Statistic::Shares { detail: "clears", kinds: &["singles", "doubles", "triples", "tetrises"] },
            Statistic::Mean { detail: "spins", label: "spins" },
            Statistic::Mean { detail: "perfect_clears", label: "perfect clears" },
            Statistic::Most { detail: "longest_combo", label: "longest combo" },
            Statistic::PerMove { detail: "attack", label: "attack a piece" },
            Statistic::PerMinute {
                detail: "frames",
                in_a_minute: 60 * FRAMES_A_SECOND,
                of: "attack",
                label: "attack a minute",
            },
        ],
    })
});
