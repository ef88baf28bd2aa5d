//! The bundled games: rules and primitives, free of I/O.

pub mod g2048;
pub mod tetris;
