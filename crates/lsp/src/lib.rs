//! The language server, which gives editors diagnostics, completion, hover help and go-to-definition for scripts.

mod editing;
mod server;
#[cfg(test)]
mod tests;

pub use server::serve;
