//! The situations that a solver has met, each with its regrets and its average strategy. All threads share them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use plotwright_core::threads::lock;
use plotwright_core::{Action, Actor, Error, Knowledge, Result, situation_key};
use plotwright_model::{EquilibriumShape, Floats, Form, Situations, places_in};
use plotwright_script::{SituationReader, Strategy};
use rustc_hash::FxHashMap;

use super::sequence_form::normalise;
use super::walk::{Game, Walk};

pub struct Table {
    pub has_situation: bool,
    entries: Mutex<Entries>,
}

#[derive(Default)]
struct Entries {
    /// In the order in which they were met.
    all: Vec<Arc<Entry>>,
    by_key: FxHashMap<u64, usize>,
}

pub struct Entry {
    numbers: Box<[i64]>,
    actions: Box<[Action]>,
    /// The path to the position where it was first met, if that was in this run and the script has a `situation`.
    example: Option<Box<[u32]>>,
    /// One for each action.
    pub slots: Box<[Slot]>,
}

#[derive(Default)]
pub struct Slot {
    /// How much more the move would have gained than the strategies that were played.
    pub regret: Shared,
    /// The move's share of the average strategy, before it is normalised.
    pub weight: Shared,
}

/// A float that threads update without a lock. Now and then one update overwrites another, which does no harm.
#[derive(Default)]
pub struct Shared(AtomicU64);

impl Shared {
    #[inline]
    pub fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Ordering::Relaxed))
    }

    #[inline]
    pub fn set(&self, value: f64) {
        self.0.store(value.to_bits(), Ordering::Relaxed);
    }

    #[inline]
    pub fn add(&self, amount: f64) {
        self.set(self.get() + amount);
    }
}

impl Entries {
    fn add(&mut self, numbers: &[i64], actions: &[Action], example: Option<&[u32]>) -> &Arc<Entry> {
        let index = *self.by_key.entry(situation_key(numbers)).or_insert(self.all.len());
        if index == self.all.len() {
            let slots = actions.iter().map(|_| Slot::default()).collect();
            let example = example.map(Box::from);
            self.all.push(Arc::new(Entry { numbers: numbers.into(), actions: actions.into(), example, slots }));
        }
        &self.all[index]
    }
}

impl Table {
    /// `earlier` has the tensors of the model that `shape` is from, if training goes on from one.
    pub fn new(shape: &EquilibriumShape, earlier: Option<&[f32]>) -> Self {
        let mut entries = Entries::default();
        let situations = &shape.situations;
        if let Some(numbers) = earlier {
            let [probabilities, regrets, weights] = shape.split(numbers);
            for (index, &weight) in weights.iter().enumerate() {
                let entry = entries.add(situations.numbers(index), &situations.actions(index), None);
                for (slot, stored) in entry.slots.iter().zip(situations.slots(index)) {
                    slot.regret.set(regrets[stored].into());
                    slot.weight.set(f64::from(weight) * f64::from(probabilities[stored]));
                }
            }
        }
        Self { has_situation: shape.has_situation, entries: Mutex::new(entries) }
    }

    pub fn empty_copy(&self) -> Self {
        Self { has_situation: self.has_situation, entries: Mutex::default() }
    }

    pub fn count(&self) -> usize {
        lock(&self.entries).all.len()
    }

    pub fn entries(&self) -> Vec<Arc<Entry>> {
        lock(&self.entries).all.clone()
    }

    /// The model as it stands. It leaves out the situations of which nothing has been learned.
    pub fn snapshot(&self) -> Result<(Form, Floats)> {
        let mut situations = Situations::default();
        let [mut probabilities, mut regrets, mut weights] = [const { Vec::new() }; 3];
        for entry in self.entries() {
            let own_regrets = Vec::from_iter(entry.slots.iter().map(|slot| slot.regret.get()));
            let own_weights = Vec::from_iter(entry.slots.iter().map(|slot| slot.weight.get()));
            let weight: f64 = own_weights.iter().sum();
            if weight == 0.0 && own_regrets.iter().all(|&regret| regret == 0.0) {
                continue;
            }
            let mut odds = if weight > 0.0 { own_weights } else { own_regrets.clone() };
            normalise(&mut odds);
            situations.add(&entry.numbers, &entry.actions);
            probabilities.extend(odds);
            regrets.extend(own_regrets);
            weights.push(weight);
        }
        let all = [probabilities, regrets, weights].concat();
        let mut numbers = Floats::zeros(all.len())?;
        numbers.iter_mut().zip(all).for_each(|(number, exact)| *number = exact as f32);
        let shape = EquilibriumShape { has_situation: self.has_situation, situations: situations.into() };
        Ok((Form::Equilibrium(shape), numbers))
    }
}

/// Finds the entries of positions for one thread. It remembers them, and so seldom locks the table.
pub struct Finder<'a> {
    table: &'a Table,
    pub reader: Option<SituationReader>,
    known: FxHashMap<u64, Arc<Entry>>,
}

impl<'a> Finder<'a> {
    pub fn new(table: &'a Table, strategy: &Strategy) -> Self {
        Self { table, reader: SituationReader::new(strategy), known: FxHashMap::default() }
    }

    /// The entry of the walk's position, and the place of each of `actions` among its slots. `knowledge` is needed only
    /// if the script has no `situation`.
    pub fn entry(
        &mut self,
        walk: &mut Walk<'_>,
        seat: usize,
        knowledge: Option<Knowledge>,
        actions: &[Action],
    ) -> Result<(Arc<Entry>, Vec<usize>)> {
        let all_known = knowledge.map_or([0; 2], Knowledge::as_situation);
        let key = match &mut self.reader {
            Some(reader) => reader.key(walk.board(seat)?)?,
            None => situation_key(&all_known),
        };
        let entry = match self.known.get(&key) {
            Some(entry) => entry.clone(),
            None => {
                let own = self.reader.as_ref().map(|reader| reader.numbers(walk.board(seat)?)).transpose()?;
                let mut entries = lock(&self.table.entries);
                let example = own.is_some().then_some(&walk.path[..]);
                let entry = entries.add(own.as_deref().unwrap_or(&all_known), actions, example).clone();
                self.known.insert(key, entry.clone());
                entry
            }
        };
        match places_in(&entry.actions, actions) {
            Some(places) => Ok((entry, places)),
            None => Err(self.joined_error(&entry, walk)?),
        }
    }

    fn joined_error(&self, entry: &Entry, walk: &Walk<'_>) -> Result<Error> {
        let message = format!("`situation` gives {:?} for positions that have different moves", entry.numbers);
        let first = match &entry.example {
            Some(path) => described(walk.game, path)?,
            None => format!("in an earlier run of `train` it had {} moves", entry.actions.len()),
        };
        let error = Error::script(message)
            .help("add to it what decides which moves are legal")
            .note(first)
            .note(described(walk.game, &walk.path)?);
        Ok(self.reader.iter().fold(error, |error, reader| reader.blame(error)))
    }
}

fn described(game: &Game, path: &[u32]) -> Result<String> {
    let position = game.position_after(path)?;
    let seat = if let Actor::Seat(seat) = position.actor() { seat } else { 0 };
    let place = if path.is_empty() { "at the start".to_owned() } else { format!("after `{}`", game.record_of(path)?) };
    let names = position.move_names()?.join(", ");
    Ok(format!("{place}, {} has the moves {names}", game.rules.properties().seat_name(seat)))
}
