//! A game's script: checked, compiled, and called on flat states.

mod aims;
pub mod analysis;
mod answers;
mod declarations;
pub mod functions;
mod measures;
mod options;
pub mod program;
mod routine;
mod states;

pub use analysis::{CheckedGame, Compiling, GameAnalysis, analyse_game};
pub use functions::Rule;
pub use options::DeclaredOption;
pub use program::GameProgram;
pub use states::value_of_state;
