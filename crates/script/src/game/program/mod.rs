//! A game's script: checked, compiled, and called on flat states.

pub mod analysis;
mod answers;
mod declarations;
pub mod functions;
mod fused;
mod game_program;
mod goals;
mod joint;
mod lists;
mod options;
mod primitives;
mod remembered;
mod routine;
mod scenes;
mod states;
mod symmetries;

pub use analysis::{CheckedGame, Compiling, GameAnalysis, analyse_game};
pub use functions::Rule;
pub use fused::WeightedSum;
pub use game_program::GameProgram;
pub use options::DeclaredOption;
pub use primitives::Standard;
pub use scenes::WrittenScene;
pub use states::value_of_state;
