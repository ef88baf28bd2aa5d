//! Helpers for Rhai values: converting them to numbers, describing them in messages, and limiting their size.

use std::fmt;
use std::fmt::Write;

use plotwright_core::{Error, Result, limits};
use rhai::{Dynamic, EvalAltResult, FnPtr, Position};

use super::meter;

/// The result type of a Rust function that scripts call.
pub type Native<T> = Result<T, Box<EvalAltResult>>;

/// Wraps a Plotwright error as a Rhai error, so that it can pass through the interpreter.
pub fn fail(error: Error) -> Box<EvalAltResult> {
    if error.is_fatal() {
        // A fatal error must be uncatchable: a bug in the game could reveal hidden state, and play must not go on.
        meter::abort_call(error.clone());
        return EvalAltResult::ErrorTerminated(Dynamic::from(error), Position::NONE).into();
    }
    EvalAltResult::ErrorRuntime(Dynamic::from(error), Position::NONE).into()
}

/// Converts an integer or a finite float to `f64`.
pub fn number(value: &Dynamic) -> Option<f64> {
    let number = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64));
    number.ok().filter(|number| number.is_finite())
}

/// Converts a finite number to `f64`, and a boolean to 0 or 1.
pub fn score(value: &Dynamic) -> Option<f64> {
    number(value).or_else(|| value.as_bool().ok().map(f64::from))
}

/// Converts plain data to JSON. A value of any other type becomes its text.
pub fn to_json(value: Dynamic) -> serde_json::Value {
    if let Ok(whole) = value.as_int() {
        return whole.into();
    }
    if let Ok(number) = value.as_float() {
        return number.into();
    }
    if let Ok(flag) = value.as_bool() {
        return flag.into();
    }
    if value.is_map() {
        return value.cast::<rhai::Map>().into_iter().map(|(key, item)| (key.to_string(), to_json(item))).collect();
    }
    match value.try_cast_result::<rhai::Array>() {
        Ok(items) => items.into_iter().map(to_json).collect(),
        Err(word) => word.to_string().into(),
    }
}

pub fn not_a_score(function: &str, value: &Dynamic) -> Error {
    let error = Error::script(format!("`{function}` must return a finite number, and returned {}", describe(value)));
    if value.is_unit() {
        return error.help("end it with the value, and give each `if` there an `else`");
    }
    error
}

/// Describes a value for an error message, as in `"abc"`, `NaN`, `nothing` or `an array`.
pub fn describe(value: &Dynamic) -> String {
    if value.is_unit() {
        "nothing".to_owned()
    } else if value.is_array() {
        "an array".to_owned()
    } else if value.is_map() {
        "a map".to_owned()
    } else if value.is_variant() {
        let type_name = value.type_name().rsplit("::").next().unwrap_or_default();
        format!("a {}", type_name.trim_end_matches('>').to_lowercase())
    } else if value.is_fnptr() {
        "a function".to_owned()
    } else {
        format!("{value:?}")
    }
}

/// Formats only the start of a value. The whole text could be huge, since a map can share one long string many times.
pub fn excerpt(value: &Dynamic) -> String {
    struct Excerpt(String);
    impl Write for Excerpt {
        fn write_str(&mut self, part: &str) -> fmt::Result {
            self.0.extend(part.chars().take(limits::MESSAGE_CHARS));
            if self.0.len() > 4 * limits::MESSAGE_CHARS { Err(fmt::Error) } else { Ok(()) }
        }
    }
    let mut excerpt = Excerpt(String::new());
    let _ = write!(excerpt, "{value}");
    excerpt.0
}

/// Checks the size and depth of a value that outlives its call, such as a constant or the script's notes in `this`.
pub fn check_kept(value: &Dynamic, what: &str) -> Result<()> {
    check_kept_with(value, what, &mut |_| 0)
}

/// Like `check_kept`, but `bytes_behind` gives the extra memory that a host value, such as a board, keeps alive.
pub fn check_kept_with(value: &Dynamic, what: &str, bytes_behind: &mut dyn FnMut(&Dynamic) -> usize) -> Result<()> {
    let mut check = SizeCheck { bytes_left: limits::KEPT_VALUE_BYTES, bytes_behind };
    check.visit(value, 0).map_err(|problem| Error::script(format!("{what} {problem}")))
}

struct SizeCheck<'a> {
    bytes_left: usize,
    bytes_behind: &'a mut dyn FnMut(&Dynamic) -> usize,
}

impl SizeCheck<'_> {
    fn visit(&mut self, value: &Dynamic, depth: usize) -> Result<(), String> {
        if depth > limits::KEPT_VALUE_DEPTH {
            return Err(format!("is nested more deeply than the limit of {}", limits::KEPT_VALUE_DEPTH));
        }
        if value.is_shared() || value.read_lock::<FnPtr>().is_some_and(|pointer| pointer.is_curried()) {
            return Err("cannot hold a closure that captures variables".to_owned());
        }
        if let Ok(items) = value.as_array_ref() {
            self.take(64)?;
            return items.iter().try_for_each(|item| self.visit(item, depth + 1));
        }
        if let Ok(map) = value.as_map_ref() {
            self.take(512 + map.keys().map(|key| 48 + key.len()).sum::<usize>())?;
            return map.values().try_for_each(|item| self.visit(item, depth + 1));
        }
        if value.is_variant() {
            let bytes = 64 + (self.bytes_behind)(value);
            return self.take(bytes);
        }
        self.take(16 + value.as_immutable_string_ref().map_or(0, |text| text.len()))
    }

    fn take(&mut self, bytes: usize) -> Result<(), String> {
        let too_large = || format!("is larger than the limit of {} MiB", limits::KEPT_VALUE_BYTES >> 20);
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}
