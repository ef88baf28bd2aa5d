//! A game's script, checked and compiled: its functions, called on flat states.

use std::cell::RefCell;

use plotwright_core::scene::Rgb;
use plotwright_core::{Actor, Error, Result, Rng, StateLayout, limits, mix};
use plotwright_language::fingerprint;
use rhai::{Dynamic, Map};
use twox_hash::XxHash3_64;

use super::declarations::GameDeclarations;
use super::functions::Rule;
use super::fused::Fused;
use super::primitives::Standard;
use super::routine::{Call, Interpreter, Routine, as_returned_by};
use super::scenes::{self, WrittenScene};
use super::states::{cells_of_state, value_of_state};
use super::{answers, joint};

thread_local! {
    /// The output buffer of `moves`: a count, followed by the moves.
    static MOVES: RefCell<Vec<u64>> = RefCell::new(vec![0; 1 + limits::LEGAL_MOVES]);
    /// Where a state with lists is written, since its size is not known beforehand.
    static NEW_STATE: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

pub struct GameProgram {
    pub layout: StateLayout,
    /// The cells before the script's own in every state. There are none unless the game has `joint` moves.
    pub header: usize,
    /// What `layout.cells()` and `layout.last_list()` give.
    pub(super) fixed_cells: usize,
    pub(super) last_list: Option<(usize, usize)>,
    pub start: Vec<u64>,
    pub declarations: GameDeclarations,
    pub(super) interpreter: Interpreter,
    /// The rule functions that the game defines, in the order of `Rule::ALL`.
    pub(super) rules: [Option<Routine>; Rule::ALL.len()],
    /// The function of each declared primitive, in order.
    pub(super) measures: Vec<Routine>,
    /// The primitives that follow those.
    pub(super) standard: Vec<Standard>,
    pub(super) fused: Fused,
}

impl GameProgram {
    pub fn seats(&self) -> usize {
        self.declarations.seats
    }

    /// Whether the script defines a constant of this name.
    pub fn has_constant(&self, name: &str) -> bool {
        self.interpreter.script.constants.contains_key(name)
    }

    pub fn fingerprint_of(&self, function: &str) -> String {
        fingerprint(&self.interpreter.script.syntax, function, |_| None)
    }

    #[inline]
    pub fn has(&self, rule: Rule) -> bool {
        self.rules[rule as usize].is_some()
    }

    /// The functions that a search may call often, and whether each is compiled.
    pub fn engines(&self) -> impl Iterator<Item = (&str, bool)> {
        let often = self.rules.iter().flatten().filter(|routine| routine.returns.is_some());
        often.chain(&self.measures).map(|routine| (routine.name.as_str(), routine.code.is_some()))
    }

    /// Appends the legal moves to `moves`, and returns who is to move.
    #[inline]
    pub fn turn(&self, state: &[u64], moves: &mut Vec<i64>) -> Result<Actor> {
        if self.header > 0 {
            return self.turn_with_joint_moves(state, moves);
        }
        if self.list_moves(Rule::Moves, state, 0, moves)? == 0 {
            return Ok(Actor::Nobody);
        }
        self.actor_numbered(self.to_move(state)?)
    }

    /// Appends the moves that `rule` gives, and returns their number.
    #[inline]
    pub(super) fn list_moves(&self, rule: Rule, state: &[u64], seat: i64, moves: &mut Vec<i64>) -> Result<usize> {
        MOVES.with_borrow_mut(|found| {
            self.call(rule, state, seat, found)?;
            let count = found[0] as usize;
            moves.extend_from_slice(bytemuck::cast_slice(&found[1..][..count]));
            Ok(count)
        })
    }

    #[inline]
    pub(super) fn to_move(&self, state: &[u64]) -> Result<i64> {
        let mut actor = [self.declarations.everyone.unwrap_or(0).cast_unsigned()];
        self.call(Rule::ToMove, state, 0, &mut actor)?;
        Ok(actor[0].cast_signed())
    }

    /// The cells that hold the script's own state.
    #[inline(always)]
    pub fn own_cells<'a>(&self, state: &'a [u64]) -> &'a [u64] {
        &state[self.header..]
    }

    /// A hash of all that the script's state holds.
    #[inline]
    pub fn hash(&self, state: &[u64]) -> u64 {
        XxHash3_64::oneshot(bytemuck::cast_slice(self.own_cells(state)))
    }

    /// A hash that is equal for positions that the game counts as the same.
    #[inline]
    pub fn key(&self, state: &[u64], actor: Actor) -> Result<u64> {
        let Some(routine) = &self.rules[Rule::Key as usize] else { return Ok(self.hash(state)) };
        let mut key = [0];
        self.run(routine, state, 0, &mut key)?;
        // A joint move is the same position, whichever seat is asked first.
        let mover = if let (Actor::Seat(seat), 0) = (actor, self.header) { seat + 1 } else { 0 };
        Ok(mix(key[0], mover as u64))
    }

    /// Flattens a state in which no seat has yet chosen a move.
    pub fn flattened(&self, state: &Dynamic) -> Result<Vec<u64>> {
        let header = if self.header > 0 { joint::blank_header(self.seats()) } else { Vec::new() };
        Ok([header, cells_of_state(state, &self.layout)?].concat())
    }

    pub fn value_of(&self, state: &[u64]) -> Dynamic {
        value_of_state(&self.layout, self.own_cells(state))
    }

    /// Reads what `to_move` returned.
    #[inline]
    pub(super) fn actor_numbered(&self, number: i64) -> Result<Actor> {
        match number {
            seat if (seat as u64) < self.seats() as u64 => Ok(Actor::Seat(seat as usize)),
            chance if chance == self.declarations.chance && self.declarations.has_luck => Ok(Actor::Chance),
            other => Err(self.seat_out_of_range(other)),
        }
    }

    #[inline]
    pub fn play(&self, state: &[u64], mv: i64, next: &mut Vec<u64>) -> Result<()> {
        if self.header > 0 {
            return self.play_with_joint_moves(state, mv, next);
        }
        self.make_state(Rule::Play, Call::new(state, mv), &[], next)
    }

    /// Calls a function that returns a state. If the game does not define it, the state stays as it is.
    #[inline]
    pub(super) fn make_state(&self, rule: Rule, call: Call<'_>, header: &[u64], out: &mut Vec<u64>) -> Result<()> {
        let Some(routine) = &self.rules[rule as usize] else {
            out.clear();
            out.extend(header.iter().chain(call.state));
            return Ok(());
        };
        self.write_state(header, out, |cells| {
            let has_run = call.rng.is_none() && routine.run(call.state, call.argument, cells);
            if has_run { Ok(()) } else { self.run_slow_path(routine, call, cells) }
        })
    }

    /// Makes `out` the header, followed by the state that `write` puts in the cells that it is given.
    #[inline(always)]
    pub(super) fn write_state<E>(
        &self,
        header: &[u64],
        out: &mut Vec<u64>,
        write: impl FnOnce(&mut [u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some((last_list, item_cells)) = self.last_list else {
            out.resize(header.len() + self.fixed_cells, 0);
            out[..header.len()].copy_from_slice(header);
            return write(&mut out[header.len()..]);
        };
        NEW_STATE.with_borrow_mut(|cells| {
            cells.resize(cells.len().max(self.fixed_cells + limits::LIST_CELLS), 0);
            write(cells)?;
            let start = StateLayout::start_of_list(cells, last_list);
            out.clear();
            out.extend_from_slice(header);
            out.extend_from_slice(&cells[..start + 1 + cells[start] as usize * item_cells]);
            Ok(())
        })
    }

    #[inline]
    pub fn payoff(&self, state: &[u64], seat: usize) -> Result<i64> {
        let mut payoff = [0];
        self.call(Rule::Payoff, state, seat as i64, &mut payoff)?;
        Ok(payoff[0] as i64)
    }

    /// The payoff of every seat.
    pub fn payoffs(&self, state: &[u64]) -> Result<Vec<i64>> {
        (0..self.seats()).map(|seat| self.payoff(state, seat)).collect()
    }

    /// Appends the probability of each of a chance node's `moves` to `out`.
    pub fn odds(&self, state: &[u64], moves: &[i64], out: &mut Vec<f64>) -> Result<()> {
        let first = out.len();
        for &mv in moves {
            let mut weight = [1f64.to_bits()];
            self.call(Rule::Odds, state, mv, &mut weight)?;
            let weight = f64::from_bits(weight[0]);
            if weight < 0.0 {
                let error = Error::script(format!("{weight} for the move {mv}, which is below 0"));
                return Err(self.returned(Rule::Odds, error));
            }
            out.push(weight);
        }
        let total: f64 = out[first..].iter().sum();
        if total == 0.0 || !total.is_finite() {
            let error = Error::script(format!("weights that add up to {total}"));
            let help = "`1 / 6` is 0 in integers; whole weights such as 1 will do";
            return Err(self.returned(Rule::Odds, error.help(help)));
        }
        for weight in &mut out[first..] {
            *weight /= total;
        }
        Ok(())
    }

    /// Writes what `seat` can see of `state` to `view`. That leaves out what others have chosen for a joint move.
    #[inline]
    pub fn view(&self, state: &[u64], seat: usize, view: &mut Vec<u64>) -> Result<()> {
        self.make_state(Rule::View, Call::new(self.own_cells(state), seat as i64), &state[..self.header], view)?;
        self.ask_first(view, seat);
        Ok(())
    }

    /// Determinizes `view`: writes a random full state that fits it.
    pub fn guess(&self, view: &[u64], seat: usize, rng: &mut Rng, state: &mut Vec<u64>) -> Result<()> {
        let call = Call { rng: Some(rng), ..Call::new(self.own_cells(view), seat as i64) };
        self.make_state(Rule::Guess, call, &view[..self.header], state)
    }

    pub fn move_name(&self, state: &[u64], mv: i64) -> Result<String> {
        let Some(routine) = &self.rules[Rule::MoveName as usize] else { return Ok(mv.to_string()) };
        let mut word = [0];
        let name = match &routine.code {
            Some(code) if routine.run(self.own_cells(state), mv, &mut word) => code.text_of(word[0]),
            _ => self.interpret(routine, Call::new(self.own_cells(state), mv), answers::name)?,
        };
        if name.trim().is_empty() || name.chars().count() > limits::MOVE_NAME_CHARS {
            let problem = format!("{name:?} for the move {mv}; a name has 1 to {} characters", limits::MOVE_NAME_CHARS);
            return Err(self.returned(Rule::MoveName, Error::script(problem)));
        }
        Ok(name)
    }

    /// The other names by which a record may give this move.
    pub fn other_names(&self, state: &[u64], mv: i64) -> Result<Vec<String>> {
        let Some(routine) = &self.rules[Rule::OtherNames as usize] else { return Ok(Vec::new()) };
        self.interpret(routine, Call::new(self.own_cells(state), mv), answers::names)
    }

    /// The state that a FEN or the like stands for. `None` if the game has no `from_text`.
    pub fn state_of_text(&self, text: &str) -> Option<Result<Vec<u64>>> {
        let routine = self.rules[Rule::FromText as usize].as_ref()?;
        Some(self.interpreter.call(routine, vec![text.into()], None, |state| self.flattened(state)))
    }

    /// The names of the moves in a record that is written in the game's own way. `None` if it has no `read_moves`.
    pub fn moves_of_text(&self, text: &str) -> Option<Result<Vec<String>>> {
        let routine = self.rules[Rule::ReadMoves as usize].as_ref()?;
        Some(self.interpreter.call(routine, vec![text.into()], None, answers::names))
    }

    pub fn to_text(&self, state: &[u64]) -> Result<Option<String>> {
        let write = |routine| self.interpret(routine, Call::new(self.own_cells(state), 0), answers::drawing);
        self.rules[Rule::ToText as usize].as_ref().map(write).transpose()
    }

    /// Draws what a seat sees as text, with line breaks between the rows.
    pub fn draw(&self, view: &[u64], seat: usize) -> Result<String> {
        match &self.rules[Rule::Draw as usize] {
            Some(routine) => self.interpret(routine, Call::new(self.own_cells(view), 0), answers::drawing),
            None if self.has(Rule::Scene) => Ok(self.scene(view, seat)?.scene.text(&self.seat_names())),
            None => Ok(self.printed(view)),
        }
    }

    /// The scene is empty if the game has no `scene`.
    pub fn scene(&self, view: &[u64], seat: usize) -> Result<WrittenScene> {
        let Some(routine) = &self.rules[Rule::Scene as usize] else { return Ok(WrittenScene::default()) };
        let call = Call::new(self.own_cells(view), seat as i64);
        self.interpret(routine, call, |value| scenes::read(value, &self.seat_colours()))
    }

    pub fn seat_colours(&self) -> Vec<Rgb> {
        Rgb::of_seats(self.seats(), &self.declarations.seat_names)
    }

    fn seat_names(&self) -> Vec<String> {
        let name = |seat| self.declarations.seat_names.get(seat).cloned().unwrap_or_else(|| format!("seat {seat}"));
        (0..self.seats()).map(name).collect()
    }

    /// Formats a state with one `key: value` on each line.
    pub fn printed(&self, state: &[u64]) -> String {
        let map: Map = self.value_of(state).try_cast().unwrap_or_default();
        let lines: Vec<String> = map.iter().map(|(key, value)| format!("{key}: {value}")).collect();
        lines.join("\n")
    }

    /// Returns `None` for a primitive that the game declares.
    #[inline]
    pub fn standard(&self, primitive: usize) -> Option<Standard> {
        self.standard.get(primitive.checked_sub(self.measures.len())?).copied()
    }

    /// Computes a declared primitive, and writes one cell for each of its columns. Integers and lists are written as
    /// integers, and other types as the bits of a float.
    #[inline]
    pub fn measure(&self, primitive: usize, state: &[u64], seat: usize, out: &mut [u64]) -> Result<()> {
        let routine = &self.measures[primitive];
        let Some(remembered) = &routine.remembered else { return self.run(routine, state, seat as i64, out) };
        let compute = || self.run(routine, state, seat as i64, out).map(|()| out[0]);
        out[0] = remembered.value(self.own_cells(state), seat, compute)?;
        Ok(())
    }

    /// Like `measure`, but only by compiled code. Returns false if `measure` must be called, or for a standard
    /// primitive.
    #[inline(always)]
    pub fn measure_compiled(&self, primitive: usize, state: &[u64], seat: usize, out: &mut [u64]) -> bool {
        let runs =
            |routine: &Routine| routine.remembered.is_none() && routine.run(self.own_cells(state), seat as i64, out);
        self.measures.get(primitive).is_some_and(runs)
    }

    /// Points an error at the definition of one of the game's functions.
    pub fn blame(&self, rule: Rule, error: Error) -> Error {
        match &self.rules[rule as usize] {
            Some(routine) => self.interpreter.at(routine, error),
            None => self.interpreter.script.linked.attribute(error),
        }
    }

    /// Points an error at the definition of a primitive.
    pub fn blame_primitive(&self, primitive: usize, error: Error) -> Error {
        self.interpreter.at(&self.measures[primitive], error)
    }

    /// Calls a rule function. If the game does not define it, `out` keeps its default value.
    #[inline]
    fn call(&self, rule: Rule, state: &[u64], argument: i64, out: &mut [u64]) -> Result<()> {
        match &self.rules[rule as usize] {
            Some(routine) => self.run(routine, state, argument, out),
            None => Ok(()),
        }
    }

    #[inline]
    fn run(&self, routine: &Routine, state: &[u64], argument: i64, out: &mut [u64]) -> Result<()> {
        let state = self.own_cells(state);
        if routine.run(state, argument, out) {
            return Ok(());
        }
        self.run_slow_path(routine, Call::new(state, argument), out)
    }

    pub(super) fn returned(&self, rule: Rule, error: Error) -> Error {
        self.blame(rule, as_returned_by(rule.name(), error))
    }

    #[cold]
    fn seat_out_of_range(&self, seat: i64) -> Error {
        let error = Error::script(format!("{seat}, which is a seat out of range"));
        let seats = self.seats();
        let others = if self.header > 0 { "`CHANCE` or `EVERYONE`" } else { "or `CHANCE`" };
        let help = format!("`SEATS` is {seats}, so it must give a number from 0 to {}, {others}", seats - 1);
        self.returned(Rule::ToMove, error.help(help))
    }
}
