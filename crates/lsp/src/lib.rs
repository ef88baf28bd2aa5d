//! The language server, and the help with a script's text that it gives to editors.

mod editing;
mod server;
#[cfg(test)]
mod tests;

pub use server::serve;
