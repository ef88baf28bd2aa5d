//! Improving a strategy by playing.

mod checkpoint;
mod cma;
mod space;
mod training;
mod tuning;

pub use checkpoint::Checkpoint;
pub use space::{Space, quoted};
pub use training::{Budget, Exam, ExamResult, ModelOutput, Plan, Status, TrainingNews, goal_of, ranking_of, train};
pub use tuning::{Gain, PARTS_OF_A_LEAD, Tuning};
