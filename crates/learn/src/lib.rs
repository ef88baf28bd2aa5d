//! Improves a strategy by playing games: tunes its weights with CMA-ES, trains its model by reinforcement learning,
//! or solves its game.

mod checkpoint;
mod cma;
mod equilibrium;
mod handicap;
mod space;
mod training;
mod tuning;

pub use checkpoint::Checkpoint;
pub use equilibrium::exploit::{Exploitation, Leak, Method, exploit};
pub use space::{Space, quoted, tuned_search};
pub use training::Plan;
pub use training::evaluation::EvaluationResult;
pub use training::output::ModelOutput;
pub use training::progress::{Budget, Progress, SaveStatus};
pub use training::resume::{goal_of, ranking_of};
pub use training::run::{TrainingEvent, train};
pub use tuning::{Gain, GenerationReport, LEAD_SCALE, Tuning};
