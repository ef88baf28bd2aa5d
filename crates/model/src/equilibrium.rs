//! A solved model: for each situation that training met, how often to play each move.

use std::ops::Range;
use std::sync::Arc;

use plotwright_core::{Action, Fit, situation_key};
use rustc_hash::FxHashMap;

use crate::shape::{Tensor, TensorList};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EquilibriumShape {
    /// Whether the script has a `situation` function. Without one, a situation is all that a seat knows.
    pub has_situation: bool,
    /// Empty in what a script declares, since `train` finds them.
    pub situations: Arc<Situations>,
}

/// The situations of a model, each with its legal actions. Every action has a *slot* in the model's tensors.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Situations {
    numbers: Lists,
    actions: Lists,
    by_key: FxHashMap<u64, usize>,
}

/// Lists of any lengths, laid end to end.
#[derive(Debug, Default, PartialEq, Eq)]
struct Lists {
    items: Vec<i64>,
    ends: Vec<usize>,
}

impl Lists {
    fn push(&mut self, list: impl IntoIterator<Item = i64>) {
        self.items.extend(list);
        self.ends.push(self.items.len());
    }

    fn span(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }

    fn get(&self, index: usize) -> &[i64] {
        &self.items[self.span(index)]
    }

    fn lengths(&self) -> Vec<i64> {
        (0..self.ends.len()).map(|index| self.span(index).len() as i64).collect()
    }

    fn of(items: Vec<i64>, lengths: &[i64]) -> Option<Self> {
        let mut end = 0_usize;
        let next_end = |&length: &i64| {
            end = end.checked_add(length.try_into().ok()?)?;
            Some(end)
        };
        let ends = lengths.iter().map(next_end).collect::<Option<_>>()?;
        (end == items.len()).then_some(Self { items, ends })
    }
}

impl Situations {
    /// The names of the integer tensors that hold the situations in a file.
    pub const TENSORS: [&str; 4] = ["situations.items", "situations.lengths", "actions.items", "actions.lengths"];

    pub fn add(&mut self, numbers: &[i64], actions: &[Action]) {
        self.by_key.insert(situation_key(numbers), self.count());
        self.numbers.push(numbers.iter().copied());
        self.actions.push(actions.iter().map(|action| action.0));
    }

    pub fn count(&self) -> usize {
        self.numbers.ends.len()
    }

    pub fn numbers(&self, situation: usize) -> &[i64] {
        self.numbers.get(situation)
    }

    pub fn actions(&self, situation: usize) -> Vec<Action> {
        self.actions.get(situation).iter().copied().map(Action).collect()
    }

    pub fn slots(&self, situation: usize) -> Range<usize> {
        self.actions.span(situation)
    }

    pub(crate) fn as_tensors(&self) -> [Vec<i64>; 4] {
        [self.numbers.items.clone(), self.numbers.lengths(), self.actions.items.clone(), self.actions.lengths()]
    }

    /// The inverse of `as_tensors`. Returns `None` if the lengths do not match the items.
    pub(crate) fn of_tensors([numbers, number_counts, actions, action_counts]: [Vec<i64>; 4]) -> Option<Self> {
        let numbers = Lists::of(numbers, &number_counts)?;
        let actions = Lists::of(actions, &action_counts)?;
        let by_key = (0..number_counts.len()).map(|index| (situation_key(numbers.get(index)), index)).collect();
        (number_counts.len() == action_counts.len()).then_some(Self { numbers, actions, by_key })
    }

    /// The probability of each of `legal`, in the situation with this key. `None` unless it was met, with those moves.
    pub fn odds(&self, probabilities: &[f32], key: u64, legal: &[Action]) -> Option<Vec<f64>> {
        self.odds_in(probabilities, *self.by_key.get(&key)?, legal)
    }

    /// Like `odds`, for a situation that was not met. It takes the nearest one that has the same moves and differs in
    /// just one number.
    pub fn nearest_odds(&self, probabilities: &[f32], numbers: &[i64], legal: &[Action]) -> (Option<Vec<f64>>, Fit) {
        let distance = |situation: usize| {
            let other = self.numbers(situation);
            let mut gaps = other.iter().zip(numbers).map(|(a, b)| a.abs_diff(*b)).filter(|&gap| gap > 0);
            let gap = gaps.next()?;
            let is_alike = other.len() == numbers.len() && gaps.next().is_none();
            (is_alike && places_in(&self.actions(situation), legal).is_some()).then_some((gap, situation))
        };
        match (0..self.count()).filter_map(distance).min() {
            Some((_, nearest)) => (self.odds_in(probabilities, nearest, legal), Fit::Nearest),
            None => (None, Fit::Unknown),
        }
    }

    fn odds_in(&self, probabilities: &[f32], situation: usize, legal: &[Action]) -> Option<Vec<f64>> {
        let own = &probabilities[self.slots(situation)];
        let total: f64 = own.iter().copied().map(f64::from).sum();
        let places = places_in(&self.actions(situation), legal)?;
        (total > 0.0).then(|| places.into_iter().map(|place| f64::from(own[place]) / total).collect())
    }
}

/// Where each of `legal` is among `known`. Returns `None` unless both have the same actions, in whatever order.
pub fn places_in(known: &[Action], legal: &[Action]) -> Option<Vec<usize>> {
    if known == legal {
        return Some((0..legal.len()).collect());
    }
    let is_covered = known.len() == legal.len() && known.iter().all(|action| legal.contains(action));
    is_covered.then(|| legal.iter().map(|action| known.iter().position(|own| own == action)).collect())?
}

impl EquilibriumShape {
    /// A model's numbers as its `tensors`.
    pub fn split<'a>(&self, numbers: &'a [f32]) -> [&'a [f32]; 3] {
        let tensors = self.tensors();
        std::array::from_fn(|index| &numbers[tensors[index].span()])
    }

    /// Only the first is needed to play. With the others, `train` goes on where it stopped.
    pub fn tensors(&self) -> Vec<Tensor> {
        let mut tensors = TensorList::default();
        let slots = self.situations.actions.items.len();
        tensors.add("probabilities", &[slots], None);
        tensors.add("regrets", &[slots], Some(0.0));
        tensors.add("weights", &[self.situations.count()], Some(0.0));
        tensors.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unmet_situation_takes_the_nearest_that_has_its_moves_and_differs_in_one_number() {
        let two = [1, 2].map(Action);
        let three = [0, 1, 2].map(Action);
        let mut situations = Situations::default();
        situations.add(&[1, 10], &two);
        situations.add(&[1, 14], &two);
        situations.add(&[1, 12], &three);
        situations.add(&[2, 12], &two);
        let probabilities = [1.0, 0.0, 0.25, 0.75, 1.0, 0.0, 0.0, 0.5, 0.5];
        assert_eq!(
            situations.odds(&probabilities, situation_key(&[1, 14]), &[2, 1].map(Action)).unwrap(),
            [0.75, 0.25]
        );
        assert_eq!(situations.odds(&probabilities, situation_key(&[1, 12]), &two), None);
        assert_eq!(situations.nearest_odds(&probabilities, &[1, 13], &two), (Some(vec![0.25, 0.75]), Fit::Nearest));
        assert_eq!(situations.nearest_odds(&probabilities, &[3, 13], &two), (None, Fit::Unknown));
        assert_eq!(Situations::of_tensors(situations.as_tensors()), Some(situations));
        assert_eq!(Situations::of_tensors([vec![1], vec![2], vec![1], vec![1]]), None);
    }
}
