//! What a script does, as far as its text shows. It is noted at load, since most scripts then let their syntax go.

use plotwright_language::{Declarations, EntryPoint, Expr, Hook, Kind, Mentions, Syntax, is_taken, maths};

/// What a script may do, as far as its text tells. It pays for nothing else.
pub struct Habits {
    pub reads_moves: bool,
    pub looks_ahead: bool,
    pub searches: bool,
    pub prints: bool,
    pub keeps_notes: bool,
    /// Its model sees the move that made a board.
    pub learns_from_steps: bool,
    /// It has a `plot` or a `choose`.
    pub acts_before_search: bool,
    /// The primitives that it reads by name.
    pub primitives_named: Vec<usize>,
    pub reads_rivals: bool,
    /// As `plot` may, with `#{ search: .. }`.
    pub sets_search_keys: bool,
    /// It computes something that came out otherwise in the first revision of play.
    pub has_revised_arithmetic: bool,
}

impl Habits {
    pub fn of(syntax: &Syntax, mentions: &Mentions, declarations: &Declarations, entries: &[EntryPoint]) -> Self {
        let may_call = |name: &str| mentions.calls.contains(name) || mentions.words.contains(name);
        let primitives = &declarations.primitives;
        let is_named = |&index: &usize| mentions.possible_primitives.contains(&*primitives[index].name);
        let has_search_key =
            |expr: &Expr| matches!(&expr.kind, Kind::Map(entries) if entries.iter().any(|entry| entry.key == "search"));
        Self {
            reads_rivals: mentions.words.contains("rivals"),
            sets_search_keys: syntax
                .functions
                .iter()
                .any(|function| function.body.any(&mut |expr| has_search_key(expr))),
            has_revised_arithmetic: syntax.any(&mut |expr| was_revised(expr, syntax)),
            reads_moves: mentions.words.contains("moves"),
            looks_ahead: may_call("moves"),
            searches: may_call("search"),
            prints: may_call("print") || may_call("debug"),
            keeps_notes: mentions.variables.contains("this"),
            learns_from_steps: declarations.model.iter().flat_map(|model| &model.inputs).any(|input| input.is_step),
            acts_before_search: entries
                .iter()
                .any(|entry| matches!(entry, EntryPoint::Hook(Hook::Plot | Hook::Choose))),
            primitives_named: (0..primitives.len()).filter(is_named).collect(),
        }
    }
}

fn was_revised(expr: &Expr, syntax: &Syntax) -> bool {
    match &expr.kind {
        // A square is one multiplication, which every library rounds alike.
        Kind::Call(name, operands) if name == "**" => !matches!(operands[..], [_, Expr { kind: Kind::Int(2), .. }]),
        // It makes an infinity.
        Kind::Call(name, operands) if name == "/" => matches!(operands[..], [_, Expr { kind: Kind::Float(0.0), .. }]),
        Kind::Call(name, _) | Kind::Method(name, _) => maths::is_rounded(name),
        Kind::Assign(operator, ..) => operator.is_some_and(|operator| operator.starts_with("**")),
        Kind::Variable(name) => is_taken(name) && syntax.functions.iter().any(|function| function.name == *name),
        _ => false,
    }
}
