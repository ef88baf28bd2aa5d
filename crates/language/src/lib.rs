//! The scripting language, Rhai: its syntax tree, the sandboxed interpreter, the loader and the static checks.

mod check;
mod load;
pub mod python;
mod sandbox;
mod syntax;

pub use check::declarations::{Bounds, CONSTANTS, Declarations, SearchKeys, Slot, Term, item_name};
pub use check::diagnostics::{Diagnostic, Diagnostics, Severity};
pub use check::functions::is_in_library;
pub use check::game::names_no_game;
pub use check::hook::{EntryPoint, Hook};
pub use check::host::{
    BOARD_METHODS, NAME, STATE, STEP_FIELDS, turn_fields, unknown_field, unknown_primitive, unknown_weight,
};
pub use check::mentions::Mentions;
pub use check::model::equilibrium::{POLICY, SITUATION, check_game as check_has_equilibria};
pub use check::model::network::{InputKind, NetworkInput};
pub use check::model::{LEARNED, LEARNED_HELP, ModelDeclaration};
pub use check::primitives::{PrimitiveSet, PrimitiveSource};
pub use check::search_setup::{SearchSetup, search_keys};
pub use check::{functions, game, lints, names, reader};
pub use load::constants::{MODEL, PRIMITIVES};
pub use load::files::{Content, Files, SeenFile};
pub use load::link::placeholder_function;
pub use load::name_clashes::renamed;
pub use load::options::{LoadOptions, ModelChoice};
pub use load::runnable::{Insertion, Runnable};
pub use load::script::LoadedScript;
pub use load::slices::is_slice;
pub use load::source::{ScriptSource, normalised, scripts_in, strategies_in};
pub use load::{data, units};
pub use sandbox::allocator::{MeteredAllocator, held_bytes, with_allocated_bytes};
pub use sandbox::engine::{is_taken, silence_caught_panics};
pub use sandbox::meter::within_time;
pub use sandbox::prints::{has_prints, take_prints, without_prints};
pub use sandbox::random::RANDOM_FUNCTIONS;
pub use sandbox::values::{Native, check_kept_with, describe, excerpt, fail, not_a_score, number, score, to_json};
pub use sandbox::{engine, faults, maths, meter, prints, random};
pub use syntax::fingerprint::fingerprint;
pub use syntax::internals;
pub use syntax::internals::{is_plain_name, token_hash};
pub use syntax::lexemes::LexemeKind;
pub use syntax::names::{SUFFIX, plain, unresolved};
pub use syntax::outline::{Item, ItemKind, Outline};
pub use syntax::tree::{At, Expr, For, Function, Kind, Loop, MapEntry, Pattern, Switch, Syntax};
