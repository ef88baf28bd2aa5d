//! The script host. Its folders are the stages that a script goes through, and each uses only those before it.
//!
//! | folder | job |
//! | --- | --- |
//! | `syntax` | a script as tokens and as a tree |
//! | `sandbox` | the interpreter, what it may call, and its limits |
//! | `load` | finds a script's files, links them into one, and runs its top level |
//! | `check` | reads what the script declares, and finds its mistakes |
//! | `compile` | turns functions into machine code |
//! | `analysis` | all of those at once: texts in, every diagnostic and symbol out |
//! | `rules` | the same for a game, and the calls to its functions |
//! | `run` | a strategy, and the agent that decides with it |
//! | `reload` | follows edits |
//! | `editing` | helps with a text that is being written |

mod analysis;
mod check;
mod compile;
mod editing;
mod load;
mod reload;
mod rules;
mod run;
mod sandbox;
mod syntax;
#[cfg(test)]
mod tests;

pub use analysis::{Analysis, Symbol};
pub use check::declarations::Bounds;
pub use check::diagnostics::{Diagnostic, Severity};
pub use check::game::names_no_game;
pub use check::host::turn_fields;
pub use check::primitives::PrimitiveSet;
pub use editing::project::{KnownGames, Project};
pub use editing::review::{Review, mend_for, review, span_in, way_to};
pub use editing::words::{Name, NameKind};
pub use editing::write_numbers::write_numbers;
pub use load::options::{LoadOptions, ModelChoice};
pub use load::source::{ScriptSource, scripts_in};
pub use reload::adjustments::Adjustments;
pub use reload::agent::LiveAgent;
pub use reload::event::{Event, Log};
pub use reload::file_watcher::FileWatcher;
pub use reload::follow::Follower;
pub use reload::live::LiveStrategy;
pub use rules::{CheckedGame, Compiling, DeclaredOption, GameAnalysis, GameProgram, Rule, analyse_game};
pub use run::agent::ScriptAgent;
pub use run::caps::Caps;
pub use run::decision::{Candidate, Decision, Explanation, LOST_GAME, Share, Stats, Trace, Wanted};
pub use run::memory::Memory;
pub use run::model_feed::ModelFeed;
pub use run::numbers::{Number, NumberKey};
pub use run::ponder::{Listener, Thought};
pub use run::spec::StrategySpec;
pub use run::strategy::{Overrides, Strategy};
pub use sandbox::allocator::{MeteredAllocator, weighed};
pub use sandbox::engine::silence_caught_panics;
pub use sandbox::meter::within_time;
pub use sandbox::prints::{has_prints, take_prints, without_prints};
pub use syntax::internals::{gist, is_plain_name};
