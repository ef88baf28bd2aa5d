//! Files on disk: reading what people write, finding rules by path, writing safely, and watching for saves.

mod draft;
mod game;
mod lock;
mod read;
mod rules;
mod stamps;
pub mod stored;
mod watcher;

pub use draft::FileEdit;
pub use game::{read_game, unsaved_game};
pub use lock::Lock;
pub use read::{is_text_of, read_board, read_source};
pub use rules::{find_game, find_rules, game_file_in, game_files_in, rules_from_node};
pub use stamps::FileStamps;
pub use stored::{folder_of, is_free, is_same_file, portable, protect_input, replace};
pub use watcher::FileWatcher;
