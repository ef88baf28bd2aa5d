//! Help with a script's text while it is being written, when it may not even parse.

mod glossary;
mod lexemes;
pub mod names;
mod outline;
pub mod project;
pub mod review;
mod situation;
mod values;
pub mod words;
pub mod write_numbers;
