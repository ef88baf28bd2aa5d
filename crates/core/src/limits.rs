//! Every limit on input, in one place. `docs/limits.md` states them for users.

pub const FILE_BYTES: u64 = 1 << 20;
/// The size of a .json file. It leaves room for `COLLECTION_ITEMS` floats, one to a line.
pub const DATA_BYTES: u64 = 8 << 20;
pub const SCRIPT_FILES: usize = 64;
/// Rhai counts lines and columns in 16 bits.
pub const SCRIPT_LINES: usize = 65_000;
pub const LINE_CHARS: usize = 65_000;
pub const EXPRESSION_DEPTH: usize = 500;
pub const EXPRESSION_TOKENS: usize = 10_000;
pub const CALL_DEPTH: usize = 100;
/// Rhai's parser scans every known name for each name that it meets, so large counts would make parsing slow.
pub const FUNCTIONS: usize = 5_000;
pub const VARIABLES: usize = 4_000;
pub const STRING_BYTES: usize = 1 << 20;
pub const COLLECTION_ITEMS: usize = 100_000;
pub const KEPT_VALUE_DEPTH: usize = 100;
pub const KEPT_VALUE_BYTES: usize = 16 << 20;
pub const WEIGHTS: usize = 2_000;
/// The entries of a script's `PRIMITIVES`. Its `PATTERNS` may have as many again.
pub const OWN_PRIMITIVES: usize = 200;
/// The number of statistics that one call of `finish` may return.
pub const STATS: usize = 100;
/// The distinct names that `finish` may return over a whole run. Any surplus is dropped from the alphabet's end.
pub const STATS_OF_A_RUN: usize = 1_000;
pub const STAT_NAME_CHARS: usize = 100;
pub const PLOTS: usize = 100;
/// The number of errors reported for one script. The same limit applies to warnings.
pub const DIAGNOSTICS: usize = 100;

/// The operations in one call of a hook. A call that looks ahead is limited only by the `DECISION_` limits.
pub const CALL_OPERATIONS: u64 = 10_000_000;
pub const DECISION_OPERATIONS: u64 = 100_000_000;
/// The operations in one compiled call of a helper function, or of a hook that takes `turn`.
pub const COMPILED_CALL_OPERATIONS: i64 = 100_000_000;
pub const COMPILED_DECISION_OPERATIONS: i64 = 4_000_000_000;
/// Each move or board that a compiled hook scores adds this many, so that a long search is no runaway loop.
pub const OPERATIONS_FOR_A_SCORE: i64 = 5_000;
pub const CALL_SECONDS: u64 = 3;
pub const DECISION_SECONDS: u64 = 30;
pub const SCRIPT_BYTES_HELD: i64 = 64 << 20;
/// The heap allocations that a script may hold. This also bounds nesting, so that dropping a value fits the stack.
pub const SCRIPT_BLOCKS_HELD: i64 = 300_000;
pub const PRINTS_PER_DECISION: usize = 1_000;
pub const PRINTS_PER_ENTRANT: usize = 2_000;
pub const MESSAGE_CHARS: usize = 1_000;
pub const STACK_BYTES: usize = 128 << 20;

/// The parameters of a model. This leaves room for one n-tuple table over seven cells.
pub const MODEL_NUMBERS: usize = 300_000_000;
/// The size of a model file's header. The `safetensors` library has the same limit.
pub const MODEL_HEADER_BYTES: u64 = 100_000_000;
pub const TUPLES: usize = 64;
pub const STAGES: usize = 15;
pub const RANKS: usize = 64;
/// The total count of numbers in a network's inputs.
pub const NETWORK_COLUMNS: usize = 500;
/// The count of numbers in a view that a policy network reads, and the actions that it chooses among.
pub const VIEW_COLUMNS: usize = 20_000;
pub const POLICY_ACTIONS: usize = 100_000;
/// The playouts for each move of a training game.
pub const TRAINING_PLAYOUTS: usize = 100_000;
pub const SYMMETRIES: usize = 64;
pub const NETWORK_LAYERS: usize = 4;
pub const LAYER_UNITS: usize = 512;
/// The situations of a solved model, and the numbers in each.
pub const SITUATIONS: usize = 3_000_000;
pub const SITUATION_NUMBERS: usize = 100;
/// A game with more positions than this is solved by sampling, and its exploitability is only bounded.
pub const WHOLE_TREE_POSITIONS: u64 = 20_000_000;
/// The positions that one pass of sampling may visit, and the moves of one game that is solved.
pub const SAMPLED_PASS_POSITIONS: u64 = 1_000_000;
pub const SOLVED_GAME_MOVES: usize = 10_000;
pub const TRAINING_MINUTES: f64 = 1_000_000.0;

/// The seats of a scripted game.
pub const SEATS: usize = 8;
pub const STATE_NUMBERS: usize = 10_000;
/// The cells that a state's growing arrays may take together, with one for each length.
pub const LIST_CELLS: usize = 60_000;
pub const REPETITIONS: i64 = 100;
/// The text that `from_text` is given.
pub const BOARD_TEXT_BYTES: usize = 100_000;
pub const STATE_DEPTH: usize = 8;
pub const LEGAL_MOVES: usize = 10_000;
/// The length of an action mask.
pub const ACTIONS: i64 = 1 << 20;
pub const GAME_OPTIONS: usize = 100;
pub const MOVE_NAME_CHARS: usize = 100;
pub const UNIT_CHARS: usize = 40;
/// The rows in a scripted game's drawing, and the characters in each row.
pub const DRAWING_SIDE: usize = 200;
/// The shapes of a scene, with one more for each cell of a board and each move of a piece.
pub const SCENE_SHAPES: usize = 20_000;
/// How many cells a shape may lie from the scene's origin, and how many it may span.
pub const SCENE_SIDE: i64 = 200;
pub const SCENE_TEXT_CHARS: usize = 200;
pub const GIF_FRAMES: u64 = 500;
/// A game ends as capped when one seat has made this many moves.
pub const MOVES_OF_A_SEAT: u64 = 100_000;
/// If chance acts this many times in a row, the game is assumed to be in an endless loop.
pub const CHANCES_IN_A_ROW: u64 = 1_000_000;
pub const ROLLOUT_MOVES: u64 = 1_000_000;
/// The lines of `--openings`.
pub const OPENINGS: usize = 100_000;
pub const OPENING_MOVES: u64 = 1_000;

pub const SEARCH_DEPTH: u32 = 32;
/// The depth of the searches that count every seat's moves, such as alpha-beta.
pub const LINE_DEPTH: u32 = 200;
pub const SEARCH_WIDTH: u32 = 100_000;
pub const SEARCH_UNKNOWN: u32 = 8;
pub const SEARCH_THREADS: u64 = 64;
/// The threads that alpha-beta and MCTS use, each of which hears from all the others.
pub const LINE_THREADS: usize = 16;
/// A search's time budget, which must stay well within `DECISION_SECONDS`.
pub const SEARCH_MILLISECONDS: u64 = 20_000;
/// A search's node budget. This also limits a beam that has no budget, because a beam stores every node it scores.
pub const SEARCH_NODES: u64 = 10_000_000;
pub const DECISION_NODES: u64 = 500_000_000;

pub const ENTRANTS: usize = 1_000;
pub const LADDER_VERSIONS: usize = 2_000;
pub const DEFAULT_MOVES: u64 = 100_000;
pub const TUNED_WEIGHTS: usize = 500;
pub const TUNING_GAMES: u64 = 100_000;
pub const MISTAKES_LISTED: u64 = 1_000;
pub const GAMES: u64 = 1_000_000_000;
pub const THREADS: usize = 1_024;
pub const THINK_MILLISECONDS: u64 = 60_000;
/// The size of a submitted bot's folder, which is copied for each of its processes.
pub const SUBMISSION_BYTES: u64 = 1 << 30;
pub const SUBMISSION_FILES: usize = 20_000;
/// How long an outside bot may be silent, beyond its time to think.
pub const BOT_PATIENCE_SECONDS: u64 = 5;
pub const BOT_MESSAGE_BYTES: usize = 1 << 20;

/// The number of past decisions that `watch` and `serve` can rewind to, and the memory that they may take.
pub const TIMELINE_MOMENTS: usize = 20_000;
pub const TIMELINE_BYTES: usize = 64 << 20;
/// Games older than the last two are kept only while the timeline has no more than this many decisions.
pub const MOMENTS_WITH_OLD_GAMES: usize = 1_000;

/// The connections that the web server of `serve` keeps open at once.
pub const CONNECTIONS: usize = 64;
pub const PAGES: usize = 16;
pub const HEADER_BYTES: usize = 64 << 10;
pub const REQUEST_BYTES: usize = 1 << 20;
/// The timeout for a request's headers. Its body then gets the same time again.
pub const REQUEST_SECONDS: u64 = 10;
pub const WAITING_REQUESTS: usize = 256;
/// The size of a language server message. It leaves room for a file of `FILE_BYTES` with every character escaped.
pub const LSP_MESSAGE_BYTES: u64 = 16 << 20;
