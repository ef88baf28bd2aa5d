//! All that Tetris declares to scripts, commands and screens.

use std::sync::{Arc, LazyLock};

use super::evaluation::primitives::TABLE;
use super::evaluation::synonyms::SYNONYMS;
use super::modes::position::{RIVAL_FIELDS, TURN_FIELDS};
use super::modes::{attack, battle, input};
use crate::game::{GameHook, GameInfo, GameOption, HookKind, RivalCaveat, Statistic};

pub static INFO: LazyLock<Arc<GameInfo>> = LazyLock::new(|| {
    Arc::new(GameInfo {
        name: "tetris".to_owned(),
        primitives: TABLE.iter().map(|entry| entry.primitive.clone()).collect(),
        synonyms: SYNONYMS.to_vec(),
        turn_fields: TURN_FIELDS.map(str::to_owned).to_vec(),
        rival_fields: RIVAL_FIELDS.map(str::to_owned).to_vec(),
        rival_caveats: vec![RivalCaveat {
            primitive: "pieces_to_t",
            because: "whose coming pieces are hidden",
            note: "it is worked out as if the rival's queue were empty",
        }],
        hooks: vec![GameHook { name: attack::HOOK, kind: HookKind::Question }],
        move_options: vec![battle::PAUSE],
        position_options: vec![
            GameOption {
                name: "queue",
                value_name: Some("TIO"),
                help: "The current piece, then those known to follow",
            },
            GameOption { name: "hold", value_name: Some("T"), help: "The piece in the hold" },
        ],
        perft_options: vec![
            GameOption {
                name: "queue",
                value_name: Some("TIO"),
                help: "Count the ways to place these pieces, in order",
            },
            GameOption {
                name: "spins",
                value_name: None,
                help: "Count a T placement once for each kind of spin that can end in it",
            },
        ],
        exports: vec![GameOption {
            name: "fumen",
            value_name: None,
            help: "Print each side's game as a fumen, a page a piece",
        }],
        key_bindings: input::KEY_BINDINGS.to_vec(),
        statistics: vec![Statistic::Shares { detail: "clears", kinds: &["singles", "doubles", "triples", "tetrises"] }],
    })
});
