//! The model that every game implements. Search, scripts and tournaments see games only through it.
//!
//! - A [`RuleSet`] is a game under one set of rules, and its [`GameInfo`] is all that it declares.
//! - A [`Position`] is a value that can be copied and played on.
//! - A [`Tree`] is the fast way to look ahead from a position, a [`MoveBatch`] at a time.
//! - A [`Match`] referees a live game: it holds the luck, keeps the tapes and asks the seats.
//!
//! The traits are object-safe, so nothing above this folder is generic over a game.

mod batch;
mod clock;
mod drawing;
mod info;
mod keys;
mod learning;
mod live;
mod memo;
mod moves;
pub mod outside;
mod picture;
mod position;
mod primitive;
mod question;
mod referee;
mod registry;
mod rng;
mod rule_set;
mod rule_table;
mod rules;
mod tape;
mod tree;

pub use batch::{
    LANE_BLOCK, LINE_TABLE_LEN, LineScoreTable, LineScores, Moment, MoveBatch, Onward, Weighted, chance_is_due,
    no_moves_of, reuse_batch,
};
pub use clock::Clock;
pub use drawing::{Cell, Colour, Grid, Panel, Readout};
pub use info::{GameHook, GameInfo, GameOption, HookKind, MoveOption, RivalCaveat, Statistic, Synonym};
pub use keys::{Key, KeyBinding};
pub use learning::{Goal, SideBySide};
pub use live::{Agents, End, Forfeit, Match, Outcome, SeatControl, Setup};
pub use memo::{Memo, Opinion};
pub use moves::{Choice, Move, MoveOptions};
pub use picture::{Picture, PictureArea, PictureCell};
pub use position::{Actor, Observation, Observations, Position, Turn, perft, view_of};
pub use primitive::{Primitive, PrimitiveKind, ValueType};
pub use question::{Answer, Question, check_answer_keys};
pub use referee::{Referee, Steering};
pub use registry::{BuiltInModel, NamedText, RegisteredGame, Registry};
pub use rng::{Rng, Stream, mix};
pub use rule_set::{Contest, Exporter, Foresight, GivenPosition, RuleSet, Square};
pub use rule_table::{RuleField, RuleTable};
pub use rules::Rules;
pub use tape::{Tape, TapeReader};
pub use tree::{Chance, Horizon, Judge, Mean, NodeId, ROOT, Shortcuts, Tree, larger, reuse};
