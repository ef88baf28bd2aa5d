//! A hash of the code of one function. Model files store it, so it must stay the same in every release.

use std::collections::BTreeSet;

use super::names::plain;
use super::tree::{Expr, Kind, Pattern, Syntax};

/// Hashes the functions with this name, and every function and constant that they use, directly or indirectly. Comments
/// and layout are ignored. If `value_of` gives a value for a property, such as a weight, that is hashed too.
pub fn fingerprint(syntax: &Syntax, function: &str, value_of: impl Fn(&str) -> Option<f64>) -> String {
    // `OPTIONS` is left out of the hash, so that a model can be used when the game's options change.
    let mut seen = BTreeSet::from([function.to_owned(), "OPTIONS".to_owned()]);
    let mut waiting = vec![function.to_owned()];
    let mut text = String::new();
    while let Some(name) = waiting.pop() {
        let functions = syntax.functions.iter().filter(|function| plain(&function.name) == name);
        let is_constant =
            |statement: &&Expr| matches!(&statement.kind, Kind::Let(defined, _) if plain(defined) == name);
        for root in functions.map(|function| &function.body).chain(syntax.top_level.iter().filter(is_constant)) {
            root.walk(&mut |expr| {
                text += &format!("{} {};", plain(&label(&expr.kind)), expr.children().len());
                let named = match &expr.kind {
                    Kind::Property(_, key) => {
                        text.extend(value_of(key).map(|value| value.to_string()));
                        key
                    }
                    Kind::Variable(named) | Kind::Call(named, _) | Kind::Method(named, _) => named,
                    _ => return,
                };
                if seen.insert(plain(named)) {
                    waiting.push(plain(named));
                }
            });
        }
    }
    format!("{:016x}", twox_hash::XxHash3_64::oneshot(text.as_bytes()))
}

/// The text that is hashed for one node of the syntax tree, without its children.
fn label(kind: &Kind) -> String {
    match kind {
        Kind::Bool(flag) => flag.to_string(),
        Kind::Int(number) => number.to_string(),
        Kind::Float(number) => format!("float {number}"),
        Kind::Char(character) => format!("'{character}'"),
        Kind::Text(text) => format!("\"{text}\""),
        Kind::Variable(name) => name.clone(),
        Kind::Call(name, _) | Kind::Method(name, _) => format!("{name}()"),
        Kind::Property(_, name) => format!(".{name}"),
        Kind::Let(name, _) => format!("let {name}"),
        Kind::Assign(operator, ..) => format!("{}=", operator.unwrap_or_default()),
        Kind::Map(entries) => entries.iter().map(|entry| format!("{}:", entry.key)).collect(),
        Kind::Closure(parameters, _) => format!("|{}|", parameters.join(",")),
        Kind::For(each) => format!("for {}", each.variable),
        Kind::Loop(repeat) => format!("loop {}", repeat.after_body.map_or(0, |is_while| 1 + u8::from(is_while))),
        Kind::Switch(switch) => switch.cases.iter().map(|(pattern, arm)| format!("{}=>{arm}", case(pattern))).collect(),
        Kind::Unit => "()".to_owned(),
        Kind::Array(_) => "[]".to_owned(),
        Kind::Index(..) => "[i]".to_owned(),
        Kind::And(_) => "&&".to_owned(),
        Kind::Or(_) => "||".to_owned(),
        Kind::Coalesce(_) => "??".to_owned(),
        Kind::If(_) => "if".to_owned(),
        Kind::Break(_) => "break".to_owned(),
        Kind::Continue => "continue".to_owned(),
        Kind::Return(_) => "return".to_owned(),
        Kind::Throw(_) => "throw".to_owned(),
        Kind::Block(_) | Kind::Try(..) | Kind::Other(..) => "{}".to_owned(),
    }
}

fn case(pattern: &Pattern) -> String {
    match pattern {
        Pattern::Literal(literal) => label(literal),
        Pattern::Range { start, end, inclusive } => format!("{start}..{end} {inclusive}"),
        Pattern::Anything => "_".to_owned(),
    }
}
