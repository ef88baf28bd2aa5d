mod error;
mod game;
mod games;
mod limits;
mod registry;
mod rules;
mod search;
#[cfg(test)]
mod testing;
mod text;
mod threads;
pub use error::{Error, ErrorKind, Result};
pub use rules::Rules;
