//! Records which features a script uses. This is done at load time, since most scripts' ASTs are then freed.

use plotwright_language::{Declarations, EntryPoint, Expr, Hook, Kind, Mentions, Syntax, is_taken, maths};

/// The features that a script may use, judging by its text. The host skips the work for all the others.
pub struct Habits {
    pub reads_moves: bool,
    pub looks_ahead: bool,
    pub searches: bool,
    pub prints: bool,
    pub keeps_notes: bool,
    /// The model has an input that describes the last move, and not only the board.
    pub learns_from_steps: bool,
    /// The script has a `plot` or a `choose` hook.
    pub acts_before_search: bool,
    /// The indices of the primitives that the script reads by name.
    pub primitives_named: Vec<usize>,
    pub reads_rivals: bool,
    /// The script has a map with the key `search`, as `plot` returns to change the search settings.
    pub sets_search_keys: bool,
    /// The script uses an operation whose result changed between revisions 1 and 2 of play.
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
        // Squaring is exempt: it is one multiplication, which every maths library rounds the same way.
        Kind::Call(name, operands) if name == "**" => !matches!(operands[..], [_, Expr { kind: Kind::Int(2), .. }]),
        // This makes an infinity, and comparisons with infinities changed.
        Kind::Call(name, operands) if name == "/" => matches!(operands[..], [_, Expr { kind: Kind::Float(0.0), .. }]),
        Kind::Call(name, _) | Kind::Method(name, _) => maths::is_rounded(name),
        Kind::Assign(operator, ..) => operator.is_some_and(|operator| operator.starts_with("**")),
        Kind::Variable(name) => is_taken(name) && syntax.functions.iter().any(|function| function.name == *name),
        _ => false,
    }
}
