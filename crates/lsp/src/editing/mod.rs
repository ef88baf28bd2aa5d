//! Analysis of a script while it is being edited, when it may not even parse.

pub mod completion;
pub mod cursor;
pub mod glossary;
pub mod inference;
pub mod project;
pub mod review;
pub mod symbols;
