//! Analysing a game: its text goes in, and every diagnostic, every symbol and its program come out.

use plotwright_compiler::ArrayCapacity;
use plotwright_core::text::Source;
use plotwright_core::{GameText, Primitive, Registry, Result, StateLayout};
use plotwright_language::{Diagnostic, Diagnostics, Files, LoadOptions, LoadedScript, Mentions, ScriptSource, units};

use super::declarations::{CHANCE, EVERYONE, Reader};
use super::functions::Rule;
use super::fused::Fused;
use super::options::DeclaredOption;
use super::routine::{Interpreter, Routine};
use super::states::layout_of;
use super::{GameProgram, declarations, joint, lists, options, primitives};
use crate::analysis;
use crate::analysis::Symbol;

pub struct GameAnalysis {
    /// Errors and warnings, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
    pub symbols: Vec<Symbol>,
    /// The checked game, or its first error.
    pub checked: Result<CheckedGame>,
}

/// How much of the compiler is run on a game's functions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compiling {
    None,
    /// Lower to IR only. That finds whatever would stop a function compiling, in a fraction of the time.
    OnlyChecked,
    Full,
}

pub struct CheckedGame {
    pub program: GameProgram,
    /// The game's declared primitives, indexed as in `GameProgram::measure`, followed by the `Standard` ones.
    pub primitives: Vec<Primitive>,
    /// The lines that the script printed while it loaded.
    pub prints: Vec<String>,
}

/// If any option is changed from its default, `options` must list all of the game's options. This recurses as deeply as
/// the script nests, so call it on a thread with a large stack.
pub fn analyse_game(text: &GameText, options: Option<&[DeclaredOption]>, compiling: Compiling) -> GameAnalysis {
    let source = &text.source;
    let given = Source::new("what every game is given", &format!("const {CHANCE} = -1; const {EVERYONE} = -2;"));
    let changes = options.map(|options| options::as_script(options, source));
    let mut files = Files::new(&ScriptSource::Text(source.clone()), &LoadOptions::new(&Registry::empty()));
    let gather = |files: &mut Files| units::gather_game(text, &given, changes.as_ref(), files);
    let mut symbols = Vec::new();
    let check = |script: LoadedScript, _: &mut Files, found: &mut Diagnostics| {
        let is_rule = |name: &str, arity: usize| {
            Rule::ALL.iter().any(|rule| rule.name() == name && rule.parameters().len() == arity)
        };
        symbols = analysis::symbols::list(&script, is_rule);
        symbols.retain(|symbol| symbol.place.source.name() == source.name());
        build(script, compiling, text.is_stored, found)
    };
    let (checked, diagnostics) = analysis::examine(&mut files, gather, check);
    let checked = analysis::verdict(checked, &diagnostics, "game");
    GameAnalysis { diagnostics, symbols, checked }
}

fn build(
    mut script: LoadedScript,
    compiling: Compiling,
    is_stored: bool,
    diagnostics: &mut Diagnostics,
) -> Option<CheckedGame> {
    let mentions = Mentions::of(&script.syntax);
    let declarations = Reader { script: &script, mentions: &mentions, diagnostics, is_stored }.read();
    if diagnostics.has_errors() {
        return None;
    }
    script.drop_tokens();
    let prints = std::mem::take(&mut script.prints);
    let routine = |rule: Rule| {
        let mut routine = Routine::new(rule.function_in(&script, &mentions)?, rule.returns());
        routine.may_draw = rule == Rule::Guess;
        routine.joint_moves = (rule == Rule::PlayAll).then_some(declarations.seats);
        Some(routine)
    };
    let rules = Rule::ALL.map(routine);
    let interpreter = Interpreter::new(script);

    let start = rules[Rule::Start as usize].as_ref()?;
    let first_state = interpreter.call(start, Vec::new(), None, |state| Ok((layout_of(state)?, state.flatten_clone())));
    let (layout, first_state) = diagnostics.report(first_state)?;
    declarations::check_keys(&interpreter.script, &layout, &mentions, diagnostics);
    let mut program = GameProgram {
        header: declarations.everyone.map_or(0, |_| joint::blank_header(declarations.seats).len()),
        fixed_cells: layout.cells(),
        last_list: layout.last_list(),
        layout,
        start: Vec::new(),
        declarations,
        interpreter,
        rules,
        measures: Vec::new(),
        standard: Vec::new(),
        fused: Fused::default(),
    };
    diagnostics.report(lists::settle(&mut program, &first_state))?;

    for (rule, routine) in Rule::ALL.into_iter().zip(&mut program.rules) {
        if let Some(routine) = routine.as_mut().filter(|routine| routine.returns.is_some())
            && let Err(notice) = compile(routine, &program.interpreter.script, &program.layout, compiling)
            // `move_name` gets no warning: it usually builds strings, which do not compile, and its speed is
            // unimportant.
            && rule != Rule::MoveName
        {
            diagnostics.warning(notice);
        }
    }
    let primitives = diagnostics.report(primitives::add_primitives(&mut program))?;
    for routine in &mut program.measures {
        if let Err(notice) = compile(routine, &program.interpreter.script, &program.layout, compiling) {
            diagnostics.warning(notice);
        }
    }
    Some(CheckedGame { program, primitives, prints })
}

/// An error here is only a notice that the function will be interpreted.
fn compile(routine: &mut Routine, script: &LoadedScript, layout: &StateLayout, compiling: Compiling) -> Result<()> {
    match compiling {
        Compiling::None => Ok(()),
        Compiling::OnlyChecked => routine.lower(script, layout, ArrayCapacity::Usual).map(drop),
        Compiling::Full => routine.compile(script, layout),
    }
}
