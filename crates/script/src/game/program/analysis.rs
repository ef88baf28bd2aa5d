//! Analysing a game: its text goes in, and every diagnostic, every symbol and its program come out.

use plotwright_compiler::ArrayCapacity;
use plotwright_core::text::Source;
use plotwright_core::{GameText, Primitive, Registry, Result, StateLayout};
use plotwright_language::{Diagnostic, Diagnostics, Files, LoadOptions, LoadedScript, Mentions, ScriptSource, units};

use super::declarations::{CHANCE, Reader};
use super::functions::Rule;
use super::fused::Fused;
use super::options::DeclaredOption;
use super::routine::{Interpreter, Routine};
use super::states::{layout_of, write_state};
use super::{GameProgram, declarations, options, primitives};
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
    /// The game's declared primitives, indexed as in `GameProgram::measure`, followed by the step primitive `move`.
    pub primitives: Vec<Primitive>,
    /// The lines that the script printed while it loaded.
    pub prints: Vec<String>,
}

/// If any option is changed from its default, `options` must list all of the game's options. This recurses as deeply as
/// the script nests, so call it on a thread with a large stack.
pub fn analyse_game(text: &GameText, options: Option<&[DeclaredOption]>, compiling: Compiling) -> GameAnalysis {
    let source = &text.source;
    let given = Source::new("what every game is given", &format!("const {CHANCE} = -1;"));
    let changes = options.map(|options| options::as_script(options, source));
    let mut files = Files::new(&ScriptSource::Text(source.clone()), &LoadOptions::new(&Registry::empty()));
    let gather = |files: &mut Files| units::gather_game(source, &given, changes.as_ref(), files);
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
    let routine = |rule: Rule| Some(Routine::new(rule.function_in(&script)?, rule.returns(), rule == Rule::Guess));
    let mut rules = Rule::ALL.map(routine);
    let interpreter = Interpreter::new(script);
    let script = &interpreter.script;

    let first_state = interpreter.call(rules[Rule::Start as usize].as_ref()?, Vec::new(), None, |state| {
        let layout = layout_of(state)?;
        let mut cells = vec![0; layout.cells()];
        write_state(state, &layout, &mut cells)?;
        Ok((layout, cells))
    });
    let (layout, start) = diagnostics.report(first_state)?;
    declarations::check_keys(script, &layout, &mentions, diagnostics);

    for (rule, routine) in Rule::ALL.into_iter().zip(&mut rules) {
        if let Some(routine) = routine.as_mut().filter(|routine| routine.returns.is_some())
            && let Err(notice) = compile(routine, script, &layout, compiling)
            // `move_name` gets no warning: it usually builds strings, which do not compile, and its speed is
            // unimportant.
            && rule != Rule::MoveName
        {
            diagnostics.warning(notice);
        }
    }
    let mut program =
        GameProgram { layout, start, declarations, interpreter, rules, measures: Vec::new(), fused: Fused::default() };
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
