//! Every limit on input, in one place. `docs/limits.md` states them for users.

pub const FILE_BYTES: u64 = 1 << 20;
/// Of a .json file: room for `COLLECTION_ITEMS` floats, one to a line.
pub const DATA_BYTES: u64 = 8 << 20;
pub const SCRIPT_FILES: usize = 64;
/// Rhai counts lines and columns in 16 bits.
pub const SCRIPT_LINES: usize = 65_000;
pub const LINE_CHARS: usize = 65_000;
pub const EXPRESSION_DEPTH: usize = 500;
pub const EXPRESSION_TOKENS: usize = 10_000;
pub const CALL_DEPTH: usize = 100;
/// Rhai's parser looks through them all for each name that it meets.
pub const FUNCTIONS: usize = 5_000;
pub const VARIABLES: usize = 4_000;
pub const STRING_BYTES: usize = 1 << 20;
pub const COLLECTION_ITEMS: usize = 100_000;
pub const KEPT_VALUE_DEPTH: usize = 100;
pub const KEPT_VALUE_BYTES: usize = 16 << 20;
pub const WEIGHTS: usize = 2_000;
/// In `PRIMITIVES`, and as many in `PATTERNS`.
pub const OWN_PRIMITIVES: usize = 200;
/// Numbers that `finish` may return.
pub const STATS: usize = 100;
/// Names that `finish` may use over all games. Those later in the alphabet get no mean and no column.
pub const STATS_OF_A_RUN: usize = 1_000;
pub const STAT_NAME_CHARS: usize = 100;
pub const PLOTS: usize = 100;
/// Errors reported for one script, and as many warnings.
pub const DIAGNOSTICS: usize = 100;

/// A call that looks ahead has only the decision's limits on operations and time.
pub const CALL_OPERATIONS: u64 = 10_000_000;
pub const DECISION_OPERATIONS: u64 = 100_000_000;
/// Of a compiled helper, or hook that is given `turn`.
pub const COMPILED_CALL_OPERATIONS: i64 = 100_000_000;
pub const COMPILED_DECISION_OPERATIONS: i64 = 4_000_000_000;
pub const CALL_SECONDS: u64 = 3;
pub const DECISION_SECONDS: u64 = 30;
pub const SCRIPT_BYTES_HELD: i64 = 64 << 20;
/// Also bounds how deeply values nest, so that dropping one fits in `STACK_BYTES`.
pub const SCRIPT_BLOCKS_HELD: i64 = 300_000;
pub const PRINTS_PER_DECISION: usize = 1_000;
pub const PRINTS_PER_ENTRANT: usize = 2_000;
pub const MESSAGE_CHARS: usize = 1_000;
pub const STACK_BYTES: usize = 128 << 20;

/// Room for one table over seven cells.
pub const MODEL_NUMBERS: usize = 300_000_000;
/// As in the `safetensors` library.
pub const MODEL_HEADER_BYTES: u64 = 100_000_000;
pub const TUPLES: usize = 64;
pub const RANKS: usize = 64;
/// The numbers in all of a network's inputs.
pub const NETWORK_COLUMNS: usize = 500;
pub const NETWORK_LAYERS: usize = 4;
pub const LAYER_UNITS: usize = 512;
pub const TRAINING_MINUTES: f64 = 1_000_000.0;

/// Of a game that is a script.
pub const SEATS: usize = 8;
pub const STATE_NUMBERS: usize = 10_000;
/// In an array of a state that starts empty. It counts as this many numbers.
pub const LIST_ITEMS: usize = 256;
pub const STATE_DEPTH: usize = 8;
pub const LEGAL_MOVES: usize = 10_000;
/// The length of an action mask.
pub const ACTIONS: i64 = 1 << 20;
pub const GAME_OPTIONS: usize = 100;
pub const MOVE_NAME_CHARS: usize = 100;
pub const UNIT_CHARS: usize = 40;
/// Rows, and characters in each.
pub const DRAWING_SIDE: usize = 200;
/// A game is capped when a seat has made this many.
pub const MOVES_OF_A_SEAT: u64 = 100_000;
/// Chance that acts so many times in a row is taken never to stop.
pub const CHANCES_IN_A_ROW: u64 = 1_000_000;
pub const ROLLOUT_MOVES: u64 = 1_000_000;
pub const OPENING_MOVES: u64 = 1_000;

pub const SEARCH_DEPTH: u32 = 32;
/// For the searches that count every seat's moves.
pub const LINE_DEPTH: u32 = 200;
pub const SEARCH_WIDTH: u32 = 100_000;
pub const SEARCH_UNKNOWN: u32 = 8;
pub const SEARCH_THREADS: u64 = 64;
/// Well within `DECISION_SECONDS`.
pub const SEARCH_MILLISECONDS: u64 = 20_000;
/// Also the most that a beam scores without a budget, because it keeps them all.
pub const SEARCH_NODES: u64 = 10_000_000;
pub const DECISION_NODES: u64 = 500_000_000;

pub const ENTRANTS: usize = 1_000;
pub const LADDER_VERSIONS: usize = 2_000;
pub const DEFAULT_MOVES: u64 = 100_000;
pub const TUNED_WEIGHTS: usize = 500;
pub const TUNING_GAMES: u64 = 100_000;
pub const GAMES: u64 = 1_000_000_000;
pub const THREADS: usize = 1_024;
pub const THINK_MILLISECONDS: u64 = 60_000;
pub const TBP_PATIENCE_SECONDS: u64 = 5;
pub const TBP_MESSAGE_BYTES: usize = 1 << 20;

/// The decisions that `watch` and `serve` can go back to, and the memory that those may take.
pub const TIMELINE_MOMENTS: usize = 20_000;
pub const TIMELINE_BYTES: usize = 64 << 20;
/// Games before the last two are kept only while there are no more than this.
pub const MOMENTS_WITH_OLD_GAMES: usize = 1_000;

/// Of the server of `serve`.
pub const CONNECTIONS: usize = 64;
pub const PAGES: usize = 16;
pub const HEADER_BYTES: usize = 64 << 10;
pub const REQUEST_BYTES: usize = 1 << 20;
/// For its headers to arrive, and as long for its body.
pub const REQUEST_SECONDS: u64 = 10;
pub const WAITING_REQUESTS: usize = 256;
/// Room for a file of `FILE_BYTES`, however much of it JSON escapes.
pub const LSP_MESSAGE_BYTES: u64 = 16 << 20;
