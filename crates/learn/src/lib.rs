//! Improves a strategy by playing games: tunes its weights with CMA-ES, or trains its model by reinforcement learning.

mod checkpoint;
mod cma;
mod space;
mod training;
mod tuning;

pub use checkpoint::Checkpoint;
pub use space::{Space, quoted};
pub use training::Plan;
pub use training::evaluation::EvaluationResult;
pub use training::output::ModelOutput;
pub use training::progress::{Budget, Progress, SaveStatus};
pub use training::resume::{goal_of, ranking_of};
pub use training::run::{TrainingEvent, train};
pub use tuning::{Gain, LEAD_SCALE, Tuning};
