//! The bundled games: rules and primitives, free of I/O.

mod bundled;
mod g2048;
pub mod tetris;

#[cfg(test)]
mod conformance;
#[cfg(test)]
mod rule_files;
#[cfg(test)]
pub mod testing;
mod vectors;
