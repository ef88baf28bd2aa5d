//! Help with a script's text while it is being written, when it may not even parse.

pub mod glossary;
pub mod names;
pub mod project;
pub mod review;
pub mod situation;
pub mod values;
pub mod words;
