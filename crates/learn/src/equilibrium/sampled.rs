//! Solves a game whose tree is too large, by Monte Carlo CFR with external sampling (Lanctot and others, 2009).
//!
//! A *pass* tries every move of one seat, and samples those of chance and the other seats. An iteration is a pass for
//! each seat. It counts in proportion to its number, as in linear CFR (Brown and Sandholm, 2019).

use plotwright_core::text::{grouped, quoted_for_a_shell};
use plotwright_core::{Actor, CancelToken, Error, Recall, Result, Rng, cancel, limits};
use plotwright_language::without_prints;
use plotwright_model::{Floats, Form};
use plotwright_script::Strategy;

use super::sequence_form::{mean_by, normalise};
use super::size::Size;
use super::table::{Finder, Table};
use super::walk::{Game, Walk};
use crate::Progress;
use crate::training::Learner;
use crate::training::progress::CURVE_POINT_GROWTH;

/// A game is refused if most turns are still in new situations after this many, since the table would fill up before
/// anything was learned.
const TRIAL_TURNS: u64 = 400_000;
const TURNS_OF_A_TRIAL_ROUND: u64 = 10_000;
const POSITIONS_BETWEEN_CHECKS: u64 = 1 << 12;

pub struct SampledSolver<'a> {
    pub game: &'a Game,
    pub strategy: &'a Strategy,
    pub table: &'a Table,
    pub size: Size,
}

/// One thread's passes.
struct Sampler<'a> {
    solver: &'a SampledSolver<'a>,
    walk: Walk<'a>,
    finder: Finder<'a>,
    recalls: [Recall; limits::SEATS],
    /// The seat whose moves are all tried in this pass.
    seat: usize,
    weight: f64,
    positions_of_the_pass: u64,
    turns: u64,
}

/// The random numbers of a pass. Each move that is tried goes on from a copy, so that the moves are compared on the
/// same cards.
#[derive(Clone)]
struct Luck {
    chance: Rng,
    rivals: Rng,
}

impl SampledSolver<'_> {
    /// Makes a few passes on a table of its own, and fails if they show that the game is too large.
    pub fn try_out(&self) -> Result<()> {
        let table = self.table.empty_copy();
        let mut sampler = Sampler::new(self, &table);
        let mut rng = Rng::seeded(0);
        while sampler.turns < TRIAL_TURNS {
            let turns_before = sampler.turns;
            let count_before = table.count();
            for _ in 0..TURNS_OF_A_TRIAL_ROUND {
                sampler.iterate(1.0, &mut rng)?;
                if sampler.turns >= turns_before + TURNS_OF_A_TRIAL_ROUND {
                    break;
                }
            }
            if 2 * (table.count() - count_before) as u64 <= sampler.turns - turns_before {
                return Ok(());
            }
        }
        Err(self.too_large(&format!("after {} turns, most are still in new situations", grouped(sampler.turns))))
    }

    fn too_large(&self, evidence: &str) -> Error {
        let name = &self.game.rules.info().name;
        let error = Error::input(format!("{name} is too large to solve: it has {}, and {evidence}", self.size));
        if self.table.has_situation {
            return error.help("let `situation` tell less apart: use wider bands, and leave out what matters least");
        }
        let example = "fn situation(board) { [board.round, to_int(10 * board.strength), board.to_call] }";
        error
            .help(
                "write a `situation` that returns the few integers that matter, \
                    and that decide which moves are legal",
            )
            .note(format!(
                "in poker, for example:\n{example}\n`plotwright primitives {}` lists what it can read; \
                 see docs/equilibria.md",
                quoted_for_a_shell(name)
            ))
    }

    fn too_long(&self) -> Error {
        let limit = grouped(limits::SAMPLED_PASS_POSITIONS);
        let error = self.too_large(&format!("trying one seat's moves in a single game takes more than {limit}"));
        let fields = self.game.rules.set.fields();
        let shorter = match ["hands", "rounds"].into_iter().find(|field| fields.contains(&format!(" {field}:"))) {
            Some(field) => format!("`--rule {field}=1`"),
            None => "`--rule` or `--max-moves`".to_owned(),
        };
        let advice =
            format!("solve a shorter game, with {shorter}; a model with a `situation` then plays the long one too");
        if self.table.has_situation { error.help(advice) } else { error.note(advice) }
    }

    /// The mean regret of an iteration, summed over all situations. It bounds what a rival could gain that tells no
    /// more apart than the script does, provided that no situation forgets an earlier one.
    fn mean_regret(&self, iterations: f64) -> f64 {
        let entries = self.table.entries();
        let largest =
            entries.iter().map(|entry| entry.slots.iter().fold(0.0, |most, slot| slot.regret.get().max(most)));
        largest.sum::<f64>() / (iterations * (iterations + 1.0) / 2.0) / self.game.seats as f64
    }
}

impl<'a> Sampler<'a> {
    fn new(solver: &'a SampledSolver<'a>, table: &'a Table) -> Self {
        Self {
            solver,
            walk: Walk::new(solver.game),
            finder: Finder::new(table, solver.strategy),
            recalls: Default::default(),
            seat: 0,
            weight: 0.0,
            positions_of_the_pass: 0,
            turns: 0,
        }
    }

    fn iterate(&mut self, weight: f64, rng: &mut Rng) -> Result<()> {
        let mut stream = || Rng::seeded(rng.below(u64::MAX));
        let chance = stream();
        self.weight = weight;
        for seat in 0..self.walk.game.seats {
            self.seat = seat;
            self.positions_of_the_pass = 0;
            without_prints(|| self.value(Luck { chance: chance.clone(), rivals: stream() }))?;
        }
        Ok(())
    }

    /// What the walk's position is worth to the pass's seat.
    fn value(&mut self, mut luck: Luck) -> Result<f64> {
        if self.positions_of_the_pass.is_multiple_of(POSITIONS_BETWEEN_CHECKS) {
            cancel::check()?;
            self.finder.reader.iter().for_each(|reader| reader.start_decision());
        }
        self.positions_of_the_pass += 1;
        if self.positions_of_the_pass > limits::SAMPLED_PASS_POSITIONS
            || self.walk.path.len() > limits::SOLVED_GAME_MOVES
        {
            return Err(self.solver.too_long());
        }
        match self.walk.actor() {
            Actor::Nobody => Ok(self.walk.worths()?[self.seat]),
            Actor::Seat(seat) => self.value_of_turn(seat, luck),
            Actor::Chance => {
                let outcome = luck.chance.weighted(self.walk.odds()?.iter().copied());
                self.value_after(outcome, luck)
            }
        }
    }

    fn value_after(&mut self, index: usize, luck: Luck) -> Result<f64> {
        self.walk.play(index)?;
        let value = self.value(luck)?;
        self.walk.take_back();
        Ok(value)
    }

    fn value_of_turn(&mut self, seat: usize, mut luck: Luck) -> Result<f64> {
        self.turns += 1;
        let actions = self.walk.actions();
        let recall = self.recalls[seat];
        let view_key = self.finder.reader.is_none().then(|| self.walk.view_key(seat)).transpose()?;
        let knowledge = view_key.map(|view_key| recall.seeing(seat, view_key, &actions));
        let (entry, places) = self.finder.entry(&mut self.walk, seat, knowledge, &actions)?;
        let slots = places.iter().map(|&place| &entry.slots[place]);
        let mut odds = Vec::from_iter(slots.clone().map(|slot| slot.regret.get()));
        normalise(&mut odds);

        let value_after = |sampler: &mut Self, index: usize, luck: Luck| {
            sampler.recalls[seat] = knowledge.map_or(recall, |knowledge| knowledge.after(actions[index]));
            let value = sampler.value_after(index, luck);
            sampler.recalls[seat] = recall;
            value
        };
        if seat != self.seat {
            slots.zip(&odds).for_each(|(slot, odds)| slot.weight.add(self.weight * odds));
            let drawn = luck.rivals.weighted(odds.iter().copied());
            return value_after(self, drawn, luck);
        }
        let values =
            (0..actions.len()).map(|index| value_after(self, index, luck.clone())).collect::<Result<Vec<_>>>()?;
        let mean = mean_by(&odds, &values);
        slots.zip(values).for_each(|(slot, value)| slot.regret.add(self.weight * (value - mean)));
        Ok(mean)
    }
}

impl Learner for SampledSolver<'_> {
    fn work(&self, mut rng: Rng, progress: &Progress, halt: &CancelToken) -> Result<()> {
        let mut sampler = Sampler::new(self, self.table);
        let before = progress.games_before();
        while !progress.should_stop(halt)
            && let Some(own) = progress.begin_game()
        {
            let number = (before + own + 1) as f64;
            sampler.iterate(number, &mut rng)?;
            progress.count_game();
            progress.count_moves(std::mem::take(&mut sampler.turns));
            let step = |number: f64| (number.ln() / CURVE_POINT_GROWTH.ln()).floor();
            if step(number) > step(number - 1.0) {
                progress.note_point(self.mean_regret(number), 0.0);
            }
            if self.table.count() > limits::SITUATIONS {
                let limit = grouped(limits::SITUATIONS);
                return Err(self.too_large(&format!("training has met more than the limit of {limit} situations")));
            }
        }
        Ok(())
    }

    fn snapshot(&self) -> Result<(Form, Floats)> {
        self.table.snapshot()
    }
}
