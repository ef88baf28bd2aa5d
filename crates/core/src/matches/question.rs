//! Questions that a match may ask a seat besides its move. A script answers through a hook that the game declares.

use crate::{Error, Move, Result, Turn};

#[derive(Clone, Copy)]
pub struct Question {
    /// The name of a `HookKind::Question` hook.
    pub hook: &'static str,
    /// Converts the hook's return value into moves, or says what is wrong with it.
    pub read: fn(Turn<'_>, &dyn Answer) -> Result<Vec<Move>>,
}

/// A value that a script returned, as far as a game needs to look into it.
pub trait Answer {
    fn is_nothing(&self) -> bool;
    /// An integer or a finite float.
    fn number(&self) -> Option<f64>;
    /// The items of an array.
    fn items(&self) -> Option<Vec<Box<dyn Answer>>>;
    /// The keys of a map.
    fn keys(&self) -> Option<Vec<String>>;
    /// A map's value for `key`. If there is none, the result `is_nothing`.
    fn field(&self, key: &str) -> Box<dyn Answer>;
    /// Describes the value for an error message, as in `"abc"`, `NaN`, `nothing` or `an array`.
    fn describe(&self) -> String;
}

/// Refuses a returned map that has a key other than those `known`.
pub fn check_answer_keys<'a>(keys: impl IntoIterator<Item = &'a str>, known: &[&str]) -> Result<()> {
    match keys.into_iter().find(|key| !known.contains(key)) {
        Some(key) => Err(Error::script(format!("the returned map has an unknown key `{key}`")).suggest(key, known)),
        None => Ok(()),
    }
}
