//! Rhai's errors, reworded for people who do not know Rhai.

use plotwright_core::text::{Source, grouped};
use plotwright_core::{Error, limits};
use rhai::{EvalAltResult as Fault, ParseError, ParseErrorType, Position};

use super::other_languages;
use super::values::excerpt;
use crate::syntax::tokens::word_at;
use crate::{At, plain};

pub const ENDLESS_LOOP: &str = "look for a loop that never ends";
const WHERE_NOTHING_COMES_FROM: &str =
    "`()` is what a missing map key, or an `if` with no `else`, gives; `x ?? 0` supplies a default";

/// What the message of a `throw` starts with.
pub const THREW: &str = "the script threw: ";

pub fn syntax_error(error: &ParseError, source: &Source, at: At) -> Error {
    let text = source.text();
    let word = text.get(word_at(source, at)).unwrap_or_default();
    let before = text.get(..at).unwrap_or_default().trim_end();
    let line_before = text.get(..at).unwrap_or_default().rsplit('\n').next().unwrap_or_default();
    let line_from = text.get(at..).unwrap_or_default().lines().next().unwrap_or_default();
    let hint = other_languages::help_for_syntax(line_before, word, line_from);
    let message = match error.err_type() {
        ParseErrorType::ExprTooDeep => "this expression is nested too deeply, or has too many terms".to_owned(),
        ParseErrorType::TooManyFunctions => {
            format!("a script may have at most {} functions and closures", grouped(limits::FUNCTIONS))
        }
        other => lowercased(&other.to_string()),
    };
    let help = match (error.err_type(), word) {
        (_, "“" | "”" | "‘" | "’") => Some("use straight quotes (\"): a word processor has curled these"),
        (_, "−" | "–" | "—") => Some("use a plain minus sign (-): a word processor has changed this one"),
        (_, "\u{a0}") => Some("this is a no-break space; type an ordinary one"),
        (_, "eval") => Some("scripts may not use `eval`"),
        (ParseErrorType::Reserved(_), _) if line_from.trim_start_matches(word).trim_start().starts_with(':') => {
            Some("as a key of a map it needs quotes, as in `#{ \"call\": 1 }` and `odds[\"call\"]`")
        }
        _ if hint.is_some() => hint,
        (ParseErrorType::ExprExpected(wanted), _) if wanted.contains("literal") => {
            Some("a case must be written out, as in `3 =>`; for a constant, write `if x == LIMIT { ... } else { ... }`")
        }
        (ParseErrorType::WrongSwitchIntegerCase, _) => {
            Some("move each case that is a range below all those that are single numbers, and above `_`")
        }
        (ParseErrorType::WrongFnDefinition, _) => Some("is a `}` missing above?"),
        (_, ":") if matches!(before.split_whitespace().nth_back(1), Some("let" | "const")) => {
            Some("a variable has no declared type: write `= value` after its name")
        }
        (ParseErrorType::MissingToken(token, _), ":") if token == ";" => {
            Some("a map starts with `#{`, as in `#{ holes: -4 }`")
        }
        (ParseErrorType::MissingToken(token, _), _)
            if [";", ","].contains(&token.as_str()) && text[before.len()..].starts_with('\n') =>
        {
            // The token is missing from the end of the previous line, so point there and not where the parser stopped.
            let code = without_last_comments(before);
            let error = Error::script(message).at(source, code.len()..code.len());
            let comment = before[code.len()..].lines().next().unwrap_or_default();
            if comment.trim_end().ends_with(token.as_str()) {
                return error.help("`//` starts a comment; `/` divides, and of two integers gives an integer");
            }
            return error.help(add_here(token));
        }
        _ => None,
    };
    let error = Error::script(message).at(source, word_at(source, at.min(text.trim_end().len())));
    match help {
        Some(help) => error.help(help),
        None => error,
    }
}

fn without_last_comments(mut text: &str) -> &str {
    loop {
        let line_start = text.rfind('\n').map_or(0, |at| at + 1);
        let line = &text[line_start..];
        let is_outside_text = |&(at, _): &(usize, &str)| line[..at].matches('"').count().is_multiple_of(2);
        let Some((at, _)) = line.match_indices("//").find(is_outside_text) else { return text };
        text = text[..line_start + at].trim_end();
    }
}

fn add_here(token: &str) -> String {
    format!("add `{token}` here")
}

/// Whether inserting a `;` at the error's position would fix this syntax error.
pub fn is_missing_semicolon(error: &Error) -> bool {
    error.likely_fix() == Some(&add_here(";"))
}

/// The position of a run-time error, taken from the innermost call that has one.
pub fn position(fault: &Fault) -> Position {
    let Fault::ErrorInFunctionCall(_, _, inner, call) = fault else { return fault.position() };
    let inner = position(inner);
    if inner.is_none() { *call } else { inner }
}

pub fn run_error(fault: &Fault) -> Error {
    match fault {
        Fault::ErrorInFunctionCall(_, _, inner, _) => run_error(inner),
        Fault::ErrorRuntime(value, _) if value.is_unit() => Error::script("the script threw an error"),
        Fault::ErrorRuntime(value, _) | Fault::ErrorTerminated(value, _) => {
            value.clone().try_cast::<Error>().unwrap_or_else(|| Error::script(format!("{THREW}{}", excerpt(value))))
        }
        Fault::ErrorStackOverflow(_) => {
            Error::script(format!("calls are nested more deeply than the limit of {}", limits::CALL_DEPTH))
                .help("look for a function that calls itself for ever")
        }
        Fault::ErrorDataTooLarge(what, _) if what.contains("string") => {
            Error::script("the text in one value grew past the limit of 1 MiB")
        }
        Fault::ErrorDataTooLarge(..) => {
            Error::script(format!("an array or map grew past the limit of {} items", grouped(limits::COLLECTION_ITEMS)))
        }
        Fault::ErrorAssignmentToConstant(name, _) if name.is_empty() => {
            Error::script("this changes a constant").help("change a copy, made with `let`")
        }
        Fault::ErrorDataRace(name, _) => {
            // Rhai gives either the variable's name, or a phrase that describes its position in a call.
            let variable = if name.contains(' ') { "a variable".to_owned() } else { format!("`{}`", plain(name)) };
            Error::script(format!("a closure uses {variable} while a method of it is changing it"))
                .help("give the closure a copy, made beforehand with `let`")
        }
        Fault::ErrorVariableNotFound(name, _) => {
            let name = plain(name);
            let usual = "a name is declared with `const` or `let`, and a word goes in double quotes";
            Error::script(format!("unknown variable or constant `{name}`"))
                .help(other_languages::help_for_name(&name).unwrap_or(usual))
        }
        Fault::ErrorUnboundThis(_) => Error::script("`this` is not available here")
            .help("only hooks that are given `turn` keep notes; a helper shares them when called as `this.helper()`")
            .note("a closure does not see them: copy what it needs with `let` beforehand"),
        Fault::ErrorFunctionNotFound(signature, _) => wrong_types(&friendly_types(&plain(signature))),
        Fault::ErrorDotExpr(cause, _) if cause.ends_with("'()'") => {
            Error::script("this reads a property of `()`").help(WHERE_NOTHING_COMES_FROM)
        }
        Fault::ErrorDotExpr(cause, _) if cause.contains("'length'") => {
            Error::script("an array or a text has no `length`").did_you_mean("length", "len()")
        }
        Fault::ErrorMismatchDataType(_, given, _) if given.contains("Range<") || given.contains("RangeInclusive<") => {
            Error::script("a range cannot stand here").help("`(2..5).to_array()` lists its numbers")
        }
        other => {
            let text = other.to_string();
            let without_position = text.rsplit_once(" (line ").map_or(text.as_str(), |(message, _)| message);
            Error::script(lowercased(&friendly_types(&plain(without_position))))
        }
    }
}

fn wrong_types(signature: &str) -> Error {
    let error = Error::script(format!("`{signature}` does not work on values of these types"));
    let name = signature.split(' ').next().unwrap_or_default();
    if signature.contains("(()") || signature.contains(", ()") {
        return error.help(WHERE_NOTHING_COMES_FROM);
    }
    match name {
        ".." | "..=" | "range" | "rand_int" if signature.contains("float") => {
            error.help("make the float an integer with `.to_int()`; everything in `w` is a float")
        }
        "==" | "!=" if signature.contains("step, step") => error.help("compare what they do, such as their `.cells`"),
        "&" | "|" | "^" if signature.contains("bool") => {
            error.help(format!("a comparison is worked out before `{name}`: write `(a {name} b) != 0`"))
        }
        "append" => error.help("`push` adds one item, and `append` all those of another array"),
        "search" if signature.contains("step") => error.help("give it an array of moves, as in `[step]`"),
        _ => error,
    }
}

fn friendly_types(text: &str) -> String {
    text.replace("&str | ImmutableString | String", "string").replace("i64", "integer").replace("f64", "float")
}

fn lowercased(message: &str) -> String {
    let mut chars = message.chars();
    chars.next().map(|first| first.to_lowercase().chain(chars).collect()).unwrap_or_default()
}
