//! Records which features a script uses. This is done at load time, since most scripts' ASTs are then freed.

use plotwright_core::Secrets;
use plotwright_language::python::stand_in::INHERITED;
use plotwright_language::{
    Declarations, EntryPoint, Expr, Function, Hook, Kind, LoadedScript, Mentions, POLICY, Syntax, is_taken, maths,
    placeholder_function,
};
use plotwright_search::{Method, Settings, Steering};

use super::loaded::Strategy;
use super::program::Routine;

/// The features that a script may use, judging by its text. The host skips the work for all the others.
pub struct Usage {
    pub reads_moves: bool,
    pub looks_ahead: bool,
    pub searches: bool,
    pub prints: bool,
    pub keeps_notes: bool,
    /// The model has an input that describes the last move, and not only the board.
    pub learns_from_steps: bool,
    pub reads_policy: bool,
    /// The script has a `plot` or a `choose` hook, or a solved model.
    pub acts_before_search: bool,
    /// The script has a `prior`, a `noisy` or a `playout` hook.
    pub steers: bool,
    /// The indices of the primitives that the script reads by name.
    pub primitives_named: Vec<usize>,
    pub reads_rivals: bool,
    /// The script has a map with the key `search`, as `plot` returns to change the search settings.
    pub sets_search_keys: bool,
    /// The script uses an operation whose result changed between revisions 1 and 2 of play.
    pub has_revised_arithmetic: bool,
}

impl Usage {
    pub fn of(script: &LoadedScript, mentions: &Mentions, declarations: &Declarations, routines: &[Routine]) -> Self {
        let syntax = &script.syntax;
        // A Python method cannot be read, so it is taken to use all that its hook may. One that scores may also read
        // attributes that change during the game, so its values are not cached, and only the seat's thread calls it.
        let is_line = |routine: &Routine| matches!(routine.entry, EntryPoint::Hook(Hook::Lines(_)));
        let is_scoring = |function: &Function| {
            let routine = routines.iter().find(|routine| routine.at == function.at);
            routine.is_none_or(|routine| routine.entry.is_pure() && !is_line(routine))
        };
        let mut methods = syntax.functions.iter().filter(|function| script.is_method(function));
        let scores_in_python = methods.any(|method| !is_helper_of_stand_in(method) && is_scoring(method));
        let has_python = routines.iter().any(|routine| routine.is_python && !routine.entry.is_pure());
        let may_call = |name: &str| mentions.calls.contains(name) || mentions.words.contains(name);
        let primitives = &declarations.primitives;
        let is_named = |&index: &usize| mentions.possible_primitives.contains(&*primitives[index].name);
        let is_search_map =
            |expr: &Expr| matches!(&expr.kind, Kind::Map(entries) if entries.iter().any(|entry| entry.key == "search"));
        let has_search_key = |function: &Function| function.body.any(&mut |expr| is_search_map(expr));
        let has_hook = |hook| routines.iter().any(|routine| routine.entry == EntryPoint::Hook(hook));
        let is_solved = declarations.equilibrium().is_some();
        Self {
            reads_rivals: mentions.words.contains("rivals"),
            sets_search_keys: syntax.functions.iter().any(has_search_key),
            has_revised_arithmetic: syntax.any(&mut |expr| was_revised(expr, syntax)),
            reads_moves: has_python || mentions.words.contains("moves"),
            looks_ahead: scores_in_python || may_call("moves"),
            searches: has_python || may_call("search"),
            prints: scores_in_python || may_call("print") || may_call("debug"),
            keeps_notes: mentions.variables.contains("this"),
            learns_from_steps: declarations.model.iter().flat_map(|model| &model.inputs).any(|input| input.is_step),
            acts_before_search: has_hook(Hook::Plot) || has_hook(Hook::Choose) || is_solved,
            reads_policy: is_solved && (has_python || mentions.has_computed_key || mentions.words.contains(POLICY)),
            steers: Steering::ALL.into_iter().any(|by| has_hook(Hook::Steer(by))),
            primitives_named: (0..primitives.len()).filter(is_named).collect(),
        }
    }

    /// Whether scoring a move has no side effects, and makes no further moves.
    #[inline]
    pub fn scores_purely(&self) -> bool {
        !self.looks_ahead && !self.prints
    }
}

fn is_helper_of_stand_in(function: &Function) -> bool {
    function.name.starts_with(INHERITED) || function.name == placeholder_function()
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

/// From this depth on, the transposition table of expectimax in revision 1 could reuse values of pruned searches.
const MIN_CHANGED_DEPTH: u32 = 4;

impl Strategy {
    /// Whether the script's searches, or those that its hooks start, may give another move under another seed.
    pub(crate) fn searches_at_random(&self) -> bool {
        let game = self.rules().properties();
        let is_uncertain = game.has_luck || game.secrets != Secrets::None;
        let is_random = |settings: &Settings| settings.method() == Method::Mcts || settings.time.is_some();
        is_uncertain || self.program().usage.sets_search_keys || self.searches().any(is_random)
    }

    pub(crate) fn may_keep_tree(&self) -> bool {
        self.searches().any(Settings::may_keep_tree)
            || (self.program().usage.sets_search_keys && self.may_walk_a_line())
    }

    /// Whether the strategy may run one of the searches that revision 3 of play changed: those that walk a `Line`.
    pub fn may_walk_a_line(&self) -> bool {
        let usage = &self.program().usage;
        let is_tetris_like = self.rules().properties().depth_limit.is_some();
        self.searches().any(Settings::walks_line) || ((usage.searches || usage.sets_search_keys) && !is_tetris_like)
    }

    /// Whether the strategy may play differently in revision 2 of play than in revision 1. When in doubt, it says true.
    /// `CHANGELOG.md` lists the changes.
    pub fn was_changed_by_revision_2(&self) -> bool {
        let usage = &self.program().usage;
        let counts_pieces = self.names_of_primitives_read().iter().any(|name| name == "pieces_to_t");
        let has_chance_nodes = self.rules().properties().depth_limit.is_none();
        let search_has_changed = |settings: &Settings| {
            let is_deep = settings.method() == Method::Expectimax && settings.depth() >= MIN_CHANGED_DEPTH;
            settings.walks_line() || (is_deep && has_chance_nodes)
        };
        (usage.reads_rivals && counts_pieces)
            || usage.has_revised_arithmetic
            || self.searches().any(search_has_changed)
            || ((usage.searches || usage.sets_search_keys) && has_chance_nodes)
    }
}
