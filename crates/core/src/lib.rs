//! The model that every game implements. Search, scripts and tournaments see games only through it.

mod agent;
pub mod cancel;
mod error;
mod game;
pub mod limits;
mod lookahead;
mod matches;
mod objective;
mod panel;
mod registry;
mod rng;
pub mod scene;
pub mod stopwatch;
pub mod text;
pub mod threads;
mod turn_game;

pub use agent::appraisal::{Appraisal, PreviousValue, Valuation};
pub use agent::decision::{
    Candidate, Cost, Decision, Explanation, Factors, Fit, PrimitiveValue, Share, Situation, Stats, Trace, Wanted,
};
pub use agent::player::{Agent, AgentPlayer, Memory, Player, PonderListener, PonderUpdate};
pub use agent::policy::{Chooser, Pick, Policy};
pub use agent::state::{Observation, ObservationPart, State};
pub use cancel::CancelToken;
pub use error::{Error, ErrorKind, Result};
pub use game::given_position::{GivenPosition, MOVES_OPTION, RIVAL_BOARD_OPTION, RIVAL_PREFIX, WrittenPosition};
pub use game::info::{GameHook, GameInfo, GameOption, HookKind, MoveOption, Statistic, Synonym};
pub use game::learning::{BatchedGames, LearningGoal, Symmetry, downgrade};
pub use game::moves::{Action, Actor, Choice, Move, MoveOptions};
pub use game::picture::{Picture, PictureArea, PictureCell};
pub use game::position::{Position, Turn, TurnFields, TurnValue, moves_meant, perft, view_of};
pub use game::primitive::{Primitive, PrimitiveKind, ValueType};
pub use game::properties::{Clock, Contest, DepthLimit, Properties, Secrets, Square};
pub use game::recall::{HASH_FACTOR, Knowledge, Recall, hash_step, situation_key};
pub use game::rule_set::{Exporter, GameScript, Notation, RuleSet, Variant};
pub use game::state_layout::{ScriptState, StateField, StateLayout};
pub use game::written_view::{Viewer, WrittenView};
pub use lookahead::batch::{
    INEXACT_FROM, JointMoves, LANE_BLOCK, MOST_POSITIONS_IN_A_BATCH, Moment, MoveBatch, PictureBoards, ROW_TABLE_LEN,
    RowScoreTable, RowScores, ScriptBoards, SpareBatch, SquareBoards, Successor, TurnBoard, Weighted, chance_is_due,
    no_moves_of, reuse_batch,
};
pub use lookahead::forked_line::{line_of, referee_line};
pub use lookahead::line::Line;
pub use lookahead::memo::{EvaluatorId, ValueCache};
pub use lookahead::tree::{BoardEvaluator, Chance, Horizon, LeafFastPath, Mean, NodeId, ROOT, Tree, larger, reuse};
pub use matches::interface::{
    Answer, Answered, AttackEvent, End, Match, Outcome, Question, Reply, SeatControl, Setup, Status, check_answer_keys,
};
pub use matches::menu::{Key, KeyBinding, Menu, START_TYPING};
pub use matches::move_list::{ListedMove, MoveKind};
pub use matches::referee::{InputMode, Referee};
pub use matches::tape::{Tape, TapeReader};
pub use objective::endings::{Declared, Endings};
pub use objective::goal::{Goal, Interests, Objective, Ranking, Teams};
pub use objective::survey::{SurveyGame, find_endings};
pub use panel::{Cell, Colour, Grid, Look, Panel, PieceShape, Readout, SeatColour};
pub use registry::contents::{BuiltInModel, NamedText, RegisteredGame, Registry, ScriptedGames};
pub use registry::game_text::{GAME_ENDING, GameText, StoredGame, module_key, name_of_game};
pub use registry::rule_table::{RuleField, RuleTable, written_field};
pub use registry::rules::{PackedRules, Rules, extended_rules};
pub use rng::{Rng, Stream, mix};
pub use turn_game::fields::RuleFields;
pub use turn_game::interface::TurnGame;
pub use turn_game::primitives::{PrimitiveTable, Reading};
