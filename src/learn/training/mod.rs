//! Training a script's model by playing.

mod exam;
mod learner;
mod lineage;
mod network;
mod output;
mod progress;
mod run;
mod tables;
#[cfg(test)]
mod tests;

pub use exam::{Exam, ExamResult};
pub use learner::Plan;
pub use lineage::{goal_of, ranking_of};
pub use output::ModelOutput;
pub use progress::{Budget, Status};
pub use run::{TrainingNews, train};
