//! Live games as any screen has them: their pace, their log, and what the match controller last said.

mod games;
mod logbook;
mod metronome;
mod speed;

pub use games::{LiveGames, Reasoning};
pub use logbook::{LogEntry, Tone};
pub use metronome::{Metronome, Paced};
pub use speed::Speed;
