//! A game's script, checked and compiled: its functions, called on flat states.

use std::cell::RefCell;

use plotwright_core::{Actor, Error, Result, Rng, StateLayout, limits};
use plotwright_language::fingerprint;
use rhai::Map;

use super::answers;
use super::declarations::GameDeclarations;
use super::functions::Rule;
use super::fused::Fused;
use super::routine::{Call, Interpreter, Routine, as_returned_by};
use super::states::value_of_state;

thread_local! {
    /// The output buffer of `moves`: a count, followed by the moves.
    static MOVES: RefCell<Vec<u64>> = RefCell::new(vec![0; 1 + limits::LEGAL_MOVES]);
}

pub struct GameProgram {
    pub layout: StateLayout,
    pub start: Vec<u64>,
    pub declarations: GameDeclarations,
    pub(super) interpreter: Interpreter,
    /// The rule functions that the game defines, in the order of `Rule::ALL`.
    pub(super) rules: [Option<Routine>; Rule::ALL.len()],
    /// The function of each declared primitive, in order.
    pub(super) measures: Vec<Routine>,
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
        let count = MOVES.with_borrow_mut(|found| {
            self.call(Rule::Moves, state, 0, found)?;
            let count = found[0] as usize;
            moves.extend_from_slice(bytemuck::cast_slice(&found[1..][..count]));
            Ok(count)
        })?;
        if count == 0 {
            return Ok(Actor::Nobody);
        }
        let mut seat = [0];
        self.call(Rule::ToMove, state, 0, &mut seat)?;
        self.actor_numbered(seat[0] as i64)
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
    pub fn play(&self, state: &[u64], mv: i64, next: &mut [u64]) -> Result<()> {
        self.call(Rule::Play, state, mv, next)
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

    /// Writes what `seat` can see of `state` to `view`. Does nothing if the game has no `view` function.
    #[inline]
    pub fn view(&self, state: &[u64], seat: usize, view: &mut [u64]) -> Result<()> {
        self.call(Rule::View, state, seat as i64, view)
    }

    /// Determinizes `view`: writes a random full state that fits it. Does nothing if the game has no `guess` function.
    pub fn guess(&self, view: &[u64], seat: usize, rng: &mut Rng, state: &mut [u64]) -> Result<()> {
        let Some(routine) = &self.rules[Rule::Guess as usize] else { return Ok(()) };
        let call = Call { rng: Some(rng), ..Call::new(view, seat as i64) };
        self.run_slow_path(routine, call, state)
    }

    pub fn move_name(&self, state: &[u64], mv: i64) -> Result<String> {
        let Some(routine) = &self.rules[Rule::MoveName as usize] else { return Ok(mv.to_string()) };
        let mut word = [0];
        let name = match &routine.code {
            Some(code) if routine.run(state, mv, &mut word) => code.text_of(word[0]),
            _ => self.interpret(routine, Call::new(state, mv), answers::name)?,
        };
        if name.trim().is_empty() || name.chars().count() > limits::MOVE_NAME_CHARS {
            let problem = format!("{name:?} for the move {mv}; a name has 1 to {} characters", limits::MOVE_NAME_CHARS);
            return Err(self.returned(Rule::MoveName, Error::script(problem)));
        }
        Ok(name)
    }

    /// Draws a state as text, with line breaks between the rows.
    pub fn draw(&self, state: &[u64]) -> Result<String> {
        match &self.rules[Rule::Draw as usize] {
            Some(routine) => self.interpret(routine, Call::new(state, 0), answers::drawing),
            None => Ok(self.printed(state)),
        }
    }

    /// Formats a state with one `key: value` on each line.
    pub fn printed(&self, state: &[u64]) -> String {
        let map: Map = value_of_state(&self.layout, state).try_cast().unwrap_or_default();
        let lines: Vec<String> = map.iter().map(|(key, value)| format!("{key}: {value}")).collect();
        lines.join("\n")
    }

    /// Computes a primitive, and writes one cell for each of its columns. Integers and lists are written as integers,
    /// and other types as the bits of a float.
    #[inline]
    pub fn measure(&self, primitive: usize, state: &[u64], seat: usize, out: &mut [u64]) -> Result<()> {
        self.run(&self.measures[primitive], state, seat as i64, out)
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
        if routine.run(state, argument, out) {
            return Ok(());
        }
        self.run_slow_path(routine, Call::new(state, argument), out)
    }

    fn returned(&self, rule: Rule, error: Error) -> Error {
        self.blame(rule, as_returned_by(rule.name(), error))
    }

    #[cold]
    fn seat_out_of_range(&self, seat: i64) -> Error {
        let error = Error::script(format!("{seat}, which is a seat out of range"));
        let seats = self.seats();
        let help = format!("`SEATS` is {seats}, so it must give a number from 0 to {}, or `CHANCE`", seats - 1);
        self.returned(Rule::ToMove, error.help(help))
    }
}
