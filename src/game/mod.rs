//! The model that every game implements. Search, scripts and tournaments see games only through it.
//!
//! - A [`RuleSet`] is a game under one set of rules, and its [`GameInfo`] is all that it declares.
//! - A [`Position`] is a value that can be copied and played on.
//! - A [`Tree`] is the fast way to look ahead from a position, a [`MoveBatch`] at a time.
//! - A [`Line`] is the way for a search that makes every seat's moves, one at a time.
//! - A [`Match`] referees a live game: it holds the luck, keeps the tapes and asks the seats.
//!
//! The traits are object-safe, so nothing above this folder is generic over a game.

mod batch;
mod clock;
mod drawing;
mod endings;
mod forked_line;
mod game_text;
mod info;
mod keys;
mod learning;
mod line;
mod live;
mod memo;
mod menu;
mod moves;
mod objective;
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
mod saved_position;
mod state_layout;
mod survey;
mod tape;
mod tree;

pub use batch::{
    INEXACT_FROM, LANE_BLOCK, LINE_TABLE_LEN, LineScoreTable, LineScores, Moment, MoveBatch, Onward, Weighted,
    chance_is_due, no_moves_of, reuse_batch,
};
pub use clock::Clock;
pub use drawing::{Cell, Colour, Grid, Look, Panel, Readout, Shape};
pub use endings::{Declared, Endings};
pub use forked_line::with_line;
pub use game_text::{GAME_ENDING, GameText, StoredGame, game_file_in, game_files_in, name_of_game};
pub use info::{GameHook, GameInfo, GameOption, HookKind, MoveOption, Statistic, Synonym};
pub use keys::{Key, KeyBinding};
pub use learning::{LearningGoal, SideBySide};
pub use line::Line;
pub use live::{Agents, Blow, End, Forfeit, Match, Outcome, SeatControl, Setup};
pub use memo::{Memo, Opinion};
pub use menu::{Menu, START_TYPING};
pub use moves::{Actor, Choice, Move, MoveOptions};
pub use objective::{Goal, Interests, Objective, Ranking, Teams};
pub use picture::{Picture, PictureArea, PictureCell};
pub use position::{Observation, Observations, Position, Turn, WrittenPosition, perft, view_of};
pub use primitive::{Primitive, PrimitiveKind, ValueType};
pub use question::{Answer, Question, check_answer_keys};
pub use referee::{Referee, Steering};
pub use registry::{BuiltInModel, NamedText, RegisteredGame, Registry, ScriptedGames};
pub use rng::{Rng, Stream, mix};
pub use rule_set::{Contest, Exporter, Foresight, GameScript, GivenPosition, MOVES_OPTION, RuleSet, Secrets, Square};
pub use rule_table::{RuleField, RuleTable, written_field};
pub use rules::Rules;
pub use state_layout::{State, StateField, StateLayout};
pub use survey::{Surveyed, find_endings};
pub use tape::{Tape, TapeReader};
pub use tree::{Chance, Horizon, Judge, Mean, NodeId, ROOT, Shortcuts, Tree, larger, reuse};
