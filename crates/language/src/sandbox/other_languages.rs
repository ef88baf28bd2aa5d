//! Hints for error messages, for users who have written Python, JavaScript or C in a Rhai script.

const FUNCTION: &str = "a function starts with `fn`, as in `fn evaluate(board, w) { ... }`";
const CLOSURE: &str = "a closure is written `|x| x + 1`";
const LOGIC: &str = "write `&&` for and, `||` for or, and `!` for not";
const CHOICE: &str = "a choice between values is written `if a { b } else { c }`";
const NOTHING: &str = "write `()` for nothing";

/// A hint for an undefined name that would be valid in another language.
pub fn help_for_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "Math" | "math" | "np" | "numpy" => "the maths functions stand alone: `max(a, b)`, `sqrt(x)`, `abs(x)`, `PI()`",
        "random" => "there are `rand_float()`, `rand_int(low, high)` and `pick(array)`",
        "console" | "System" => "write `print(x)`",
        "True" | "False" | "TRUE" | "FALSE" => "write `true` and `false` in small letters",
        "None" | "undefined" | "NULL" => NOTHING,
        "Infinity" | "inf" | "INFINITY" => "infinity is `1.0 / 0.0`",
        "self" => "a script keeps its notes in `this`",
        "pass" => "an empty block is `{}`",
        _ => return None,
    })
}

/// A hint for a syntax error at the token `word`. Its line is split into `before` and `from`, which starts at `word`.
pub fn help_for_syntax(before: &str, word: &str, from: &str) -> Option<&'static str> {
    let before = before.trim();
    let mut words = before.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let first = words.clone().next().unwrap_or(word);
    let previous = words.next_back().filter(|last| before.ends_with(last)).unwrap_or_default();
    let opens_a_loop =
        before.rsplit_once("for").is_some_and(|(_, head)| head.trim_start().starts_with('(') && !head.contains('{'));
    let ends_parameters = from.split_once(')').is_some_and(|(_, after)| after.trim_start().starts_with("=>"));
    Some(match (previous, word) {
        (_, "and" | "or" | "not") | ("not", _) => LOGIC,
        ("def" | "function" | "func", _) => FUNCTION,
        ("elif" | "elsif" | "elseif", _) | (_, "elif" | "elsif" | "elseif") => "write `else if`",
        ("lambda", _) => CLOSURE,
        (_, "?") => CHOICE,
        (_, "for") if before.contains('[') => "build an array with `.map(|x| ..)` and `.filter(|x| ..)`, or a loop",
        ("f", _) if from.starts_with('"') => "text with values in it goes in backticks: `score ${x}`",
        (_, ":") if before.rfind('[') > before.rfind([']', '{']) => "a part of an array is `array[2..5]`",
        (_, "if") if from.contains(" else ") && !from.contains('{') => CHOICE,
        _ if opens_a_loop => "a loop is written `for i in 0..n { ... }`, or `for item in array { ... }`",
        (_, "var") | ("int" | "float" | "double" | "auto", _) => "declare a variable with `let`",
        (_, "null" | "nil") => NOTHING,
        (_, "#") => "a comment starts with `//`",
        (_, "is") => "compare with `==` and `!=`; nothing is `()`",
        (_, ":") if ["if", "else", "for", "while", "fn"].contains(&first) && from[1..].trim().is_empty() => {
            "a block goes between `{` and `}`, with no colon"
        }
        _ if from.starts_with('\'') || before.matches('\'').count() % 2 == 1 => {
            "text goes in double quotes, as in `\"left\"`; single quotes hold one character"
        }
        _ if from.starts_with("=>") || (word == "," && ends_parameters) => CLOSURE,
        (_, ",") if before.rsplit_once('(').is_some_and(|(head, _)| head.trim_end().ends_with(['[', '=', ','])) => {
            "there are no tuples: write an array, as in `[0, 2]`"
        }
        _ if from.starts_with("===") || from.starts_with("!==") => "compare with `==` and `!=`",
        _ if from.starts_with("++") || from.starts_with("--") => "write `x += 1` or `x -= 1`",
        _ => return None,
    })
}
