//! Several of a game's functions, compiled into one for a search. That happens on first use, so that loading stays
//! quick.
//!
//! If fused code bails or cannot be made, the functions are called one by one, which gives the same result or the
//! error.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use plotwright_compiler::{ArrayCapacity, Compiled, Fusion, Returns, Shape, TURN_HEADER};
use plotwright_core::threads::lock;
use plotwright_core::{Actor, Result, ValueType, Weighted, stopwatch};

use super::GameProgram;
use super::functions::Rule;
use super::routine::Routine;

/// A strategy has a sum for each set of primitives that it weighs. This many are kept for one game.
const MOST_SUMS: usize = 256;

#[derive(Default)]
pub struct Fused {
    step: OnceLock<Option<Compiled>>,
    /// The code of each weighted sum, keyed by the primitives that it adds up.
    sums: Mutex<HashMap<Vec<usize>, Option<Arc<Compiled>>>>,
}

/// A strategy's evaluation, if that is only a weighted sum of the game's primitives.
#[derive(Default)]
pub struct WeightedSum {
    primitives: Vec<usize>,
    weights: Vec<f64>,
    code: Option<Arc<Compiled>>,
}

impl WeightedSum {
    /// `view` is the script's own cells.
    #[inline]
    pub fn of(&self, view: &[u64], seat: usize) -> Option<f64> {
        self.code.as_ref()?.run_sum(view, seat, &self.weights)
    }
}

impl GameProgram {
    /// Plays `mv`, and returns who is to move then, and the number of legal moves. Those are written to `turns`, from
    /// `TURN_HEADER` cells after `first` on. `turns` is resized if need be.
    #[inline(always)]
    pub fn step(
        &self,
        state: &[u64],
        mv: i64,
        next: &mut Vec<u64>,
        turns: &mut Vec<i64>,
        first: usize,
    ) -> Result<(Actor, usize)> {
        match turns.get_mut(first..).and_then(|turn| self.fused_step(state, mv, next, turn)) {
            Some(turn) => Ok(turn),
            None => self.step_in_parts(state, mv, next, turns, first),
        }
    }

    /// Like `step`, but only by the fused code. Returns `None` if `step` must be called.
    #[inline(always)]
    pub fn fused_step(&self, state: &[u64], mv: i64, next: &mut Vec<u64>, turn: &mut [i64]) -> Option<(Actor, usize)> {
        let code = self.fused.step.get()?.as_ref()?;
        let has_run = if self.last_list.is_none() && next.len() == self.fixed_cells {
            code.run_step(state, mv, next, turn)
        } else {
            self.step_to_another_size(code, state, mv, next, turn)
        };
        if has_run { self.read_turn(turn) } else { None }
    }

    #[inline(never)]
    fn step_to_another_size(
        &self,
        code: &Compiled,
        state: &[u64],
        mv: i64,
        next: &mut Vec<u64>,
        turn: &mut [i64],
    ) -> bool {
        self.write_state(&[], next, |cells| code.run_step(state, mv, cells, turn).then_some(()).ok_or(())).is_ok()
    }

    /// Makes the fused step now, so that a search by the clock does not lose its time to the compiler.
    pub fn prepare_step(&self) {
        self.fused.step.get_or_init(|| self.fuse_step());
    }

    pub fn steps_in_place(&self) -> bool {
        matches!(self.fused.step.get(), Some(Some(code)) if code.can_run_in_place)
    }

    /// Like `step`, but changes `state` itself. If it returns `None`, the state may be only partly changed.
    #[inline(always)]
    pub fn step_in_place(
        &self,
        state: &mut [u64],
        mv: i64,
        turns: &mut Vec<i64>,
        first: usize,
    ) -> Option<(Actor, usize)> {
        let code = self.fused.step.get()?.as_ref()?;
        if turns.len() < first + code.turn_cells {
            turns.resize(first + code.turn_cells, 0);
        }
        let turn = &mut turns[first..];
        if code.run_step_in_place(state, mv, turn) { self.read_turn(turn) } else { None }
    }

    #[inline(always)]
    fn read_turn(&self, turn: &[i64]) -> Option<(Actor, usize)> {
        let count = turn[1] as usize;
        Some((if count == 0 { Actor::Nobody } else { self.actor_numbered(turn[0]).ok()? }, count))
    }

    #[inline(never)]
    fn step_in_parts(
        &self,
        state: &[u64],
        mv: i64,
        next: &mut Vec<u64>,
        turns: &mut Vec<i64>,
        first: usize,
    ) -> Result<(Actor, usize)> {
        let code = self.fused.step.get_or_init(|| self.fuse_step());
        self.play(state, mv, next)?;
        turns.resize(first + TURN_HEADER, 0);
        let actor = self.turn(next, turns)?;
        let count = turns.len() - first - TURN_HEADER;
        // Leave room for the fused code to write the next turn.
        turns.resize(turns.len() + code.as_ref().map_or(0, |code| code.turn_cells), 0);
        Ok((actor, count))
    }

    fn fuse_step(&self) -> Option<Compiled> {
        let [play, moves, to_move] =
            [Rule::Play, Rule::Moves, Rule::ToMove].map(|rule| self.rules[rule as usize].as_ref());
        if self.header > 0 || [play, moves, to_move].into_iter().flatten().any(|routine| routine.code.is_none()) {
            return None;
        }
        self.fuse(play?, Fusion::Step { moves: &moves?.name, to_move: to_move.map(|routine| &*routine.name) })
    }

    /// Makes `sum`, which must be new or have been made by this game, add up these terms.
    pub fn prepare_sum(&self, sum: &mut WeightedSum, terms: &[Weighted], type_of: impl Fn(usize) -> ValueType) {
        sum.weights.clear();
        sum.weights.extend(terms.iter().map(|term| term.weight));
        let primitives = terms.iter().map(|term| term.primitive);
        if primitives.clone().eq(sum.primitives.iter().copied()) {
            return;
        }
        sum.primitives = primitives.collect();
        let mut sums = lock(&self.fused.sums);
        if sums.len() == MOST_SUMS {
            sums.clear();
        }
        let code = sums.entry(sum.primitives.clone()).or_insert_with(|| self.fuse_sum(&sum.primitives, type_of));
        sum.code.clone_from(code);
    }

    fn fuse_sum(&self, primitives: &[usize], type_of: impl Fn(usize) -> ValueType) -> Option<Arc<Compiled>> {
        let term = |&primitive: &usize| {
            let routine = self.measures.get(primitive)?;
            let returns = routine.returns.filter(|returns| matches!(returns, Returns::Measure | Returns::Number))?;
            // A boolean primitive that might return something else has to be checked at each call.
            let keeps_its_type = type_of(primitive) != ValueType::Bool || routine.code.as_ref()?.result == Shape::Bool;
            (keeps_its_type && routine.code.is_some()).then_some((&*routine.name, returns))
        };
        let terms: Vec<(&str, Returns)> = primitives.iter().map(term).collect::<Option<_>>()?;
        self.fuse(&self.measures[*primitives.first()?], Fusion::Sum(&terms)).map(Arc::new)
    }

    fn fuse(&self, first: &Routine, fusion: Fusion<'_>) -> Option<Compiled> {
        stopwatch::uncharged(|| {
            let lowered = first.lower_with(fusion, &self.interpreter.script, &self.layout, ArrayCapacity::Usual);
            Compiled::new(&first.name, lowered.ok()?).ok()
        })
    }
}
