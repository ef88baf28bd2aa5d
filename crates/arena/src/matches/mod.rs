//! One game, played or replayed, and many at once on threads.

pub mod bookmark;
pub mod pool;
pub mod record;
pub mod rehearsal;
pub mod runner;
pub mod seat;
mod seating;
pub mod seeds;
