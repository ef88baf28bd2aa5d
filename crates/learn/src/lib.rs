//! Improving a strategy by playing.

mod checkpoint;
mod cma;
mod space;
mod training;
mod tuning;

pub use checkpoint::Checkpoint;
pub use space::{Space, quoted};
pub use training::exam::{Exam, ExamResult};
pub use training::learner::Plan;
pub use training::lineage::{goal_of, ranking_of};
pub use training::output::ModelOutput;
pub use training::progress::{Budget, Progress, SaveStatus};
pub use training::run::{TrainingNews, train};
pub use tuning::{Gain, PARTS_OF_A_LEAD, Tuning};
