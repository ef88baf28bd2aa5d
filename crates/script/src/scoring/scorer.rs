//! Scores batches for the search: by the weights alone, by compiled hooks, or by the interpreter.

use std::ops::Range;
use std::sync::Arc;

use plotwright_compiler::{Compiled, HookCall, Input, Machine};
use plotwright_core::{Error, LeafFastPath, Line, MoveBatch, PrimitiveKind, Result, Weighted, situation_key};
use plotwright_language::{EntryPoint, Hook, PrimitiveSource, meter};
use plotwright_search::{Advice, Scorer, Scores, Steering};

use super::columns::Columns;
use super::learned::with_policy_reader;
use crate::Measurer;
use crate::bindings::subjects::SharedBatch;
use crate::strategy::program::{Program, Routine};
use crate::strategy::weights::{Boards, Weights};

const MOVES_BETWEEN_CLOCK_READS: usize = 1 << 13;

/// Scratch memory for scoring, reused between decisions.
pub struct Workspace {
    columns: Columns,
    pub machine: Machine,
    /// The evaluations and the rewards, indexed by `PrimitiveKind`. Used only when script code helps to compute them.
    results: [Vec<f64>; 2],
    /// The output of one script-defined primitive or steering hook, for each lane.
    readings: Vec<f64>,
}

pub struct ScriptScorer<'a> {
    program: &'a Program,
    weights: &'a Arc<Weights>,
    /// `evaluate` and `reward`, in the order of `results`.
    hooks: [Option<&'a Routine>; 2],
    /// In the order of `Steering::ALL`.
    steering: [Option<&'a Routine>; 3],
    /// Whether the script's own primitives count in a weighted sum.
    weighs_functions: bool,
    space: &'a mut Workspace,
    moves_since_clock_read: usize,
}

impl Workspace {
    pub fn new(program: &Program) -> Self {
        let columns = Columns::new(&program.declarations.primitives);
        Self { columns, machine: Machine::default(), results: Default::default(), readings: Vec::new() }
    }

    /// Creates a scorer, and resets the operation budget of compiled code for a new decision.
    #[inline]
    pub fn scorer<'a>(&'a mut self, weights: &'a Arc<Weights>) -> ScriptScorer<'a> {
        let program = &*weights.program;
        self.machine.start_decision();
        self.columns.machine.start_decision();
        let hooks = [program.hook(Hook::Evaluate), program.hook(Hook::Reward)];
        let steers = program.usage.steers;
        let steering = if steers { Steering::ALL.map(|by| program.hook(Hook::Steer(by))) } else { [None; 3] };
        ScriptScorer {
            program,
            weights,
            hooks,
            steering,
            weighs_functions: true,
            space: self,
            moves_since_clock_read: 0,
        }
    }

    #[inline(always)]
    fn read(&self, place: Place, lanes: usize) -> &[f64] {
        match place {
            Place::Column(start) => &self.columns.data[start..start + lanes],
            Place::Results(kind) => &self.results[kind as usize][..lanes],
        }
    }
}

/// The hook that replaces the weighted sum of this kind of primitive.
pub fn hook_for(kind: PrimitiveKind) -> Hook {
    match kind {
        PrimitiveKind::Board => Hook::Evaluate,
        PrimitiveKind::Step => Hook::Reward,
    }
}

impl Scorer for ScriptScorer<'_> {
    fn score(&mut self, batch: &dyn MoveBatch, depth: u32, evaluate: bool) -> Result<Scores<'_>> {
        self.score_parts(batch, depth, self.has_rewards(), evaluate)
    }

    fn score_board(&mut self, board: &dyn MoveBatch, depth: u32) -> Result<Scores<'_>> {
        self.score_parts(board, depth, false, true)
    }

    fn evaluation_terms(&self) -> Option<&[Weighted]> {
        if self.runs_script(PrimitiveKind::Board) { None } else { self.weights.game_terms(PrimitiveKind::Board) }
    }

    fn is_pure(&self) -> bool {
        self.program.usage.scores_purely()
    }

    #[inline]
    fn has_rewards(&self) -> bool {
        self.counts(PrimitiveKind::Step)
    }

    fn has_evaluation(&self) -> bool {
        self.counts(PrimitiveKind::Board)
    }

    fn steers(&self, by: Steering) -> bool {
        self.steering[by as usize].is_some()
    }

    fn steer(&mut self, by: Steering, batch: &dyn MoveBatch, depth: u32) -> Result<Scores<'_>> {
        let (lanes, moves_before) = (batch.moves().len(), self.moves_made_by_script());
        let Some(hook) = self.steering[by as usize] else { return self.score(batch, depth, true) };
        let Workspace { columns, machine, readings, .. } = &mut *self.space;
        columns.start_batch(lanes);
        let caller = Caller { weights: self.weights, columns, machine };
        caller.run(hook, PrimitiveKind::Step, &Lanes { batch, range: 0..lanes, depth }, readings)?;
        let values = &self.space.readings[..lanes];
        if by == Steering::Playout && values.iter().fold(false, |any, &weight| any | (weight < 0.0)) {
            let lowest = values.iter().copied().fold(0.0, f64::min);
            let error = Error::script(format!("`playout` returned {lowest}, and a weight cannot be below 0"));
            return Err(self.program.script.linked.place(error.help("to use a logit, return its `exp()`"), hook.at));
        }
        Ok(Scores { rewards: None, values, nodes: lanes as u64 + self.moves_made_by_script() - moves_before })
    }

    fn has_policy(&self) -> bool {
        self.weighs_functions && self.program.policy().is_some()
    }

    fn advise(&mut self, line: &mut dyn Line, mover: usize, advice: &mut Advice) -> Result<()> {
        let Some(network) = self.program.policy() else { return Ok(()) };
        with_policy_reader(self.program, |reader| reader.advise(network, (line, mover), self.weights, advice))?;
        let is_learned = |slot| self.program.declarations.primitives.source(slot) == PrimitiveSource::Learned;
        match self.weights.sum(PrimitiveKind::Board) {
            Input::Primitive(slot, _) if is_learned(slot) && !self.runs_script(PrimitiveKind::Board) => {}
            _ => advice.values.clear(),
        }
        Ok(())
    }

    fn check_time(&mut self) -> Result<()> {
        meter::check_time()
    }
}

impl<'a> ScriptScorer<'a> {
    /// Returns a scorer that uses only the weights, and calls no hook or script-defined primitive.
    pub fn without_functions(self) -> Self {
        Self { hooks: [None; 2], steering: [None; 3], weighs_functions: false, ..self }
    }

    #[inline(always)]
    fn score_parts(&mut self, batch: &dyn MoveBatch, depth: u32, reward: bool, evaluate: bool) -> Result<Scores<'_>> {
        let lanes = batch.moves().len();
        self.moves_since_clock_read += lanes;
        if self.moves_since_clock_read > MOVES_BETWEEN_CLOCK_READS {
            self.moves_since_clock_read = 0;
            meter::check_time()?;
        }
        self.space.columns.start_batch(lanes);
        let moves_before = self.moves_made_by_script();
        let all = Lanes { batch, range: 0..lanes, depth };
        let rewards = if reward { Some(self.compute(PrimitiveKind::Step, &all)?) } else { None };
        let values = if evaluate { Some(self.compute(PrimitiveKind::Board, &all)?) } else { None };
        let nodes = lanes as u64 + self.moves_made_by_script() - moves_before;
        let rewards = rewards.map(|place| self.space.read(place, lanes));
        let values = values.map_or(&[][..], |place| self.space.read(place, lanes));
        Ok(Scores { rewards, values, nodes })
    }

    /// Scores one move of a batch: its reward (`Step`), or the evaluation of its board (`Board`).
    pub fn score_lane(&mut self, kind: PrimitiveKind, batch: &dyn MoveBatch, lane: usize, depth: u32) -> Result<f64> {
        self.space.columns.start_batch(batch.moves().len());
        let place = self.compute(kind, &Lanes { batch, range: lane..lane + 1, depth })?;
        Ok(self.space.read(place, lane + 1)[lane])
    }

    /// Computes the columns of a primitive that is not a script function.
    #[inline]
    pub fn measure(&mut self, primitive: usize, boards: Boards<'_>, out: &mut [f64]) -> Result<()> {
        boards.measure(primitive, out, &mut self.space.columns.machine)
    }

    /// Runs a script-defined primitive on every lane of `batch`.
    pub fn own_primitive(&mut self, primitive: usize, batch: &dyn MoveBatch) -> Result<&[f64]> {
        let lanes = batch.moves().len();
        let Workspace { columns, machine, readings, .. } = &mut *self.space;
        columns.start_batch(lanes);
        readings.resize(lanes, 0.0);
        if let Some(function) = self.program.own_primitive(primitive) {
            let kind = self.program.declarations.primitives[primitive].kind;
            let caller = Caller { weights: self.weights, columns, machine };
            caller.run(function, kind, &Lanes { batch, range: 0..lanes, depth: 1 }, readings)?;
        }
        Ok(readings)
    }

    /// Runs `situation` on a batch of one board.
    pub fn situation_key(&mut self, board: &dyn MoveBatch) -> Result<u64> {
        let Some(function) = self.program.situation() else { return Ok(0) };
        let Workspace { columns, machine, readings, .. } = &mut *self.space;
        columns.start_batch(1);
        let caller = Caller { weights: self.weights, columns, machine };
        caller.run(function, PrimitiveKind::Board, &Lanes { batch: board, range: 0..1, depth: 0 }, readings)?;
        Ok(readings[0].to_bits())
    }

    /// Lets a search cache or tabulate evaluations. Returns `None` unless a move's score depends only on the board
    /// after it, and scoring has no side effects.
    #[inline]
    pub fn shortcuts(&self) -> Option<LeafFastPath<'a>> {
        let usage = &self.program.usage;
        if self.has_rewards() || !usage.scores_purely() || usage.learns_from_steps {
            return None;
        }
        let row_table = if self.runs_script(PrimitiveKind::Board) { None } else { self.weights.sole_line_table() };
        Some(LeafFastPath { evaluator_id: self.weights.evaluator_id, row_table })
    }

    #[inline]
    fn counts(&self, kind: PrimitiveKind) -> bool {
        self.runs_script(kind) || !self.weights.terms(kind).is_empty()
    }

    #[inline]
    fn runs_script(&self, kind: PrimitiveKind) -> bool {
        self.hooks[kind as usize].is_some() || (self.weighs_functions && !self.weights.function_terms(kind).is_empty())
    }

    #[inline]
    fn moves_made_by_script(&self) -> u64 {
        if self.program.usage.looks_ahead { meter::moves_made() } else { 0 }
    }

    #[inline(always)]
    fn compute(&mut self, kind: PrimitiveKind, lanes: &Lanes<'_>) -> Result<Place> {
        if let Some(hook) = self.hooks[kind as usize] {
            let Workspace { columns, machine, results, .. } = &mut *self.space;
            let caller = Caller { weights: self.weights, columns, machine };
            caller.run(hook, kind, lanes, &mut results[kind as usize])?;
            return Ok(Place::Results(kind));
        }
        let sum = self.weights.sum(kind);
        let mut is_finite = self.space.columns.compute(sum, lanes.batch, self.weights)?;
        let mut place = Place::Column(self.space.columns.start_of(sum));
        if self.runs_script(kind) {
            self.add_functions(kind, lanes)?;
            is_finite = false;
            place = Place::Results(kind);
        }
        if !is_finite && !all_finite(&self.space.read(place, lanes.range.end)[lanes.range.start..]) {
            return Err(Error::script("the weighted sum is not a finite number").help("use smaller weights"));
        }
        Ok(place)
    }

    /// Adds the script's own primitives to the sum of the columns.
    fn add_functions(&mut self, kind: PrimitiveKind, lanes: &Lanes<'_>) -> Result<()> {
        let Workspace { columns, machine, results, readings } = &mut *self.space;
        let sums = &mut results[kind as usize];
        sums.clear();
        sums.extend_from_slice(&columns.data[columns.start_of(self.weights.sum(kind))..][..lanes.range.end]);
        for term in self.weights.function_terms(kind) {
            let Some(function) = self.program.own_primitive(term.slot) else { continue };
            Caller { weights: self.weights, columns, machine }.run(function, kind, lanes, readings)?;
            for (sum, reading) in sums.iter_mut().zip(&*readings).skip(lanes.range.start) {
                *sum += term.weight * reading;
            }
        }
        Ok(())
    }
}

/// Where in the workspace a batch's scores were written.
#[derive(Clone, Copy)]
enum Place {
    Column(usize),
    Results(PrimitiveKind),
}

/// The part of a batch that is to be scored.
struct Lanes<'a> {
    batch: &'a dyn MoveBatch,
    range: Range<usize>,
    depth: u32,
}

/// Runs one of the script's functions for some lanes.
struct Caller<'a> {
    weights: &'a Arc<Weights>,
    columns: &'a mut Columns,
    machine: &'a mut Machine,
}

impl Caller<'_> {
    fn run(self, routine: &Routine, kind: PrimitiveKind, lanes: &Lanes<'_>, out: &mut Vec<f64>) -> Result<()> {
        let Self { weights, columns, machine } = self;
        let Lanes { batch, ref range, depth } = *lanes;
        if out.len() < range.end {
            out.resize(range.end, 0.0);
        }
        let mut run_from = |lane: usize, compiled: &Compiled, machine: &mut Machine, out: &mut [f64]| {
            for &input in &compiled.inputs {
                columns.compute(input, batch, weights)?;
            }
            let call = HookCall {
                columns: columns.all(),
                stride: columns.stride,
                weights: &weights.values,
                primitives: &Measurer(weights),
                plot: weights.plot,
                depth,
                batch: Some(batch),
            };
            machine.run(compiled, &call, lane, &mut out[..range.end])
        };
        let (mut code, mut is_roomier) = (routine.compiled.as_ref(), false);
        let mut shared = None;
        let mut lane = range.start;
        loop {
            if let Some(compiled) = code {
                lane = run_from(lane, compiled, machine, out)?;
            }
            if lane == range.end {
                return Ok(());
            }
            if !is_roomier && let Some(roomier) = weights.program.roomier(routine) {
                (code, is_roomier) = (Some(roomier), true);
                machine.bails -= 1;
                continue;
            }
            // Compiled code bails at any lane that it cannot finish. The interpreter then makes that one call, which
            // gives either the value or the exact error.
            let step = shared.get_or_insert_with(|| SharedBatch::new(batch.share(), depth, weights)).step(lane);
            let subject = step.board.as_subject(kind);
            out[lane] = if routine.entry == EntryPoint::Situation {
                f64::from_bits(situation_key(&weights.program.call_situation(routine, subject, weights)?))
            } else {
                weights.program.call_for_number(routine, subject, weights)?
            };
            lane += 1;
        }
    }
}

/// A branchless test: infinities and NaN have every exponent bit set, so adding 1 to the exponent carries into the
/// sign.
#[inline]
fn all_finite(values: &[f64]) -> bool {
    let carries = values.iter().fold(0, |any, value| any | (value.abs().to_bits() + (1 << 52)));
    carries >> 63 == 0
}
