//! Calls the methods of a Python class, and lets them read `board`, `step`, `turn` and `w` just as a script does.

use std::cell::RefCell;
use std::sync::Arc;

use plotwright_core::{Action, Error, Moment, PrimitiveKind, Result, State};
use plotwright_language::python::stand_in::{CALL_METHOD, INHERITED, in_python_terms};
use plotwright_language::python::{AgentClass, SeatInstance};
use plotwright_language::{NAME, Native, STATE, STEP_FIELDS, engine, fail, faults, meter};
use rhai::{Array, CallFnOptions, Dynamic, Engine, ImmutableString, Scope};

use super::subjects::{Board, Step, Turn};
use crate::strategy::weights::Weights;

thread_local! {
    /// The instance of the seat that is deciding on this thread. A search calls `evaluate` without knowing the seat.
    static SEATED: RefCell<Option<SeatInstance>> = const { RefCell::new(None) };
    /// The notes (`this`) of the running hook, for a Rhai parent's hook that the method calls through `super()`.
    static NOTES: RefCell<Dynamic> = const { RefCell::new(Dynamic::UNIT) };
}

/// While it lives, methods that are called on this thread get one seat's instance as `self`.
pub struct Seated(Option<SeatInstance>);

impl Seated {
    pub fn new(instance: &SeatInstance) -> Self {
        Self(SEATED.replace(Some(instance.clone())))
    }
}

impl Drop for Seated {
    fn drop(&mut self) {
        SEATED.set(self.0.take());
    }
}

pub fn register(engine: &mut Engine, class: &Arc<dyn AgentClass>) {
    let without_notes = class.clone();
    engine.register_fn(CALL_METHOD, move |method: ImmutableString, arguments: Array| {
        call_method(&*without_notes, &method, arguments)
    });
    let with_notes = class.clone();
    engine.register_fn(CALL_METHOD, move |notes: &mut rhai::Map, method: ImmutableString, arguments: Array| {
        let outer = NOTES.replace(std::mem::take(notes).into());
        let answer = call_method(&*with_notes, &method, arguments);
        *notes = NOTES.replace(outer).try_cast().unwrap_or_default();
        answer
    });
}

/// A method is not sandboxed, so only the limits of the whole decision apply to it.
fn call_method(class: &dyn AgentClass, method: &str, arguments: Array) -> Native<Dynamic> {
    let seat = SEATED.with_borrow(Clone::clone);
    let answer = engine::outside_interpreter(|| class.call(seat.as_ref(), method, arguments));
    meter::note_look_ahead();
    // Python can catch the exception that says that the budget of nodes is spent, so look again.
    meter::count_moves(0).and(answer).map_err(fail)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostKind {
    Board,
    Step,
    Turn,
    Rival,
    Weights,
}

/// A `board`, `step`, `turn`, rival or `w` that a Python method holds.
#[derive(Clone)]
pub struct HostValue {
    pub kind: HostKind,
    pub value: Dynamic,
    weights: Arc<Weights>,
}

impl HostValue {
    /// Gives the value back if it is of any other type.
    pub fn new(value: Dynamic) -> Result<Self, Dynamic> {
        let found = if let Some(step) = value.read_lock::<Step>() {
            Some((HostKind::Step, step.board.shared.weights.clone()))
        } else if let Some(board) = value.read_lock::<Board>() {
            Some((HostKind::Board, board.shared.weights.clone()))
        } else if let Some(turn) = value.read_lock::<Turn>() {
            let kind = if turn.owner == "turn" { HostKind::Turn } else { HostKind::Rival };
            let board = turn.field("board").and_then(Dynamic::read_lock::<Board>);
            board.map(|board| (kind, board.shared.weights.clone()))
        } else {
            value.read_lock::<Arc<Weights>>().map(|weights| (HostKind::Weights, weights.clone()))
        };
        match found {
            Some((kind, weights)) => Ok(Self { kind, value, weights }),
            None => Err(value),
        }
    }

    /// The `w` that this value was made under.
    pub fn weights(&self) -> Self {
        Self { kind: HostKind::Weights, value: Dynamic::from(self.weights.clone()), weights: self.weights.clone() }
    }

    /// A number that changes whenever a weight or the plot does.
    pub fn weights_id(&self) -> u64 {
        self.weights.evaluator_id.0
    }

    /// The names of the properties, and of the primitives that take arguments.
    pub fn names(&self) -> Vec<String> {
        let declarations = &self.weights.declarations;
        let primitives = |kind: PrimitiveKind| {
            declarations.primitives.iter().filter(move |it| it.kind == kind).map(|it| it.name.to_string())
        };
        match self.kind {
            HostKind::Board => primitives(PrimitiveKind::Board).collect(),
            HostKind::Step => primitives(PrimitiveKind::Step).chain(STEP_FIELDS.map(String::from)).collect(),
            HostKind::Turn => declarations.turn_fields().into_iter().map(String::from).collect(),
            HostKind::Rival => declarations.game.rival_fields.clone(),
            HostKind::Weights => declarations.names_in_w().map(String::from).collect(),
        }
    }

    /// Whether this name of a `w` is a parameter, and not the weight of a primitive.
    pub fn is_parameter(&self, name: &str) -> bool {
        let declarations = &self.weights.declarations;
        declarations.declared.get(name).is_none_or(|&slot| declarations.is_parameter(slot))
    }

    /// Reads a property. `None` if it is a primitive that takes arguments, such as `board.height(x)`.
    pub fn get(&self, name: &str) -> Result<Option<Dynamic>> {
        if let Some(field) = self.value.read_lock::<Turn>().and_then(|turn| turn.field(name).cloned()) {
            return Ok(Some(field));
        }
        let declarations = &self.weights.declarations;
        if let Some((board, kind)) = self.board()
            && let Some(index) = declarations.primitives.index_of(kind, name)
        {
            if declarations.primitives[index].value_type.arity().is_some() {
                return Ok(None);
            }
            if !declarations.primitives.source(index).is_function() {
                return board.read(index).map(Some);
            }
        }
        let is_property = match self.kind {
            HostKind::Step => STEP_FIELDS.contains(&name) || (name == NAME && declarations.game.state.is_some()),
            HostKind::Board => name == STATE && declarations.game.state.is_some(),
            kind => kind == HostKind::Weights && name == "plot",
        };
        // The indexer reads the rest, and its error names the likely fix.
        let (function, arguments) =
            if is_property { (format!("get${name}"), vec![]) } else { ("index$get$".to_owned(), vec![name.into()]) };
        self.call(&function, arguments).map(Some)
    }

    /// Calls a method, such as `moves`, `search` or `height`.
    pub fn call(&self, method: &str, mut arguments: Array) -> Result<Dynamic> {
        arguments.insert(0, self.value.clone());
        self.interpret(method, arguments, None)
    }

    /// Calls the Rhai parent's version of a hook on this value. `None` if there is no such version.
    pub fn call_inherited(&self, hook: &str) -> Result<Option<Dynamic>> {
        let name = format!("{INHERITED}{hook}");
        if !self.weights.program.script.runnable.ast.iter_functions().any(|function| function.name == name) {
            return Ok(None);
        }
        let mut notes = NOTES.take();
        let answer = self.interpret(&name, vec![self.value.clone(), self.weights().value], Some(&mut notes));
        NOTES.set(notes);
        answer.map(Some)
    }

    /// A step's name, or a board's drawing.
    pub fn text(&self) -> Result<String> {
        let Some((Board { shared, lane, moment }, kind)) = self.board() else { return Ok(String::new()) };
        match (kind, moment) {
            (PrimitiveKind::Step, _) => shared.batch.label(lane),
            (_, Moment::After) => Ok(shared.batch.grid(lane)?.lines().join("\n")),
            (_, Moment::Before) => Ok("the board before a move".to_owned()),
        }
    }

    /// The seat of a `turn`, and its view as a state to play on.
    pub fn state(&self) -> Result<(usize, State)> {
        let root = self.value.read_lock::<Turn>().and_then(|turn| turn.root.clone());
        let root = root.ok_or_else(|| Error::script("only `turn` has a state"))?;
        let turn = plotwright_core::Turn { position: &*root.position, seat: root.seat };
        Ok((root.seat, State::seen_at(turn, &self.weights.program.rules)))
    }

    /// The action of each of `turn.moves`, in the same order.
    pub fn actions(&self) -> Vec<Action> {
        let Some(root) = self.value.read_lock::<Turn>().and_then(|turn| turn.root.clone()) else { return Vec::new() };
        root.moves.batch.moves().iter().map(|&mv| root.position.action(mv)).collect()
    }

    fn board(&self) -> Option<(Board, PrimitiveKind)> {
        match self.kind {
            HostKind::Board => Some((self.value.read_lock::<Board>()?.clone(), PrimitiveKind::Board)),
            HostKind::Step => Some((self.value.read_lock::<Step>()?.board.clone(), PrimitiveKind::Step)),
            _ => None,
        }
    }

    fn interpret(&self, function: &str, arguments: Array, notes: Option<&mut Dynamic>) -> Result<Dynamic> {
        let program = &self.weights.program;
        let mut options = CallFnOptions::new().eval_ast(false).in_all_namespaces(true);
        options.this_ptr = notes;
        let ast = &program.script.runnable.ast;
        let call = || program.engine.call_fn_with_options(options, &mut Scope::new(), ast, function, arguments);
        engine::guarded(call, |result| match result {
            Ok(value) => Ok(Dynamic::flatten(value)),
            Err(fault) => Err(match program.script.runnable.locate(&fault) {
                Some(at) => program.script.fault_error(&fault, Some(at)),
                None => in_python_terms(faults::run_error(&fault)),
            }),
        })
    }
}
