//! Splits what `reward` or `evaluate` gave for one move into the parts that went into it.
//!
//! A hook may use a weight in any way, or not at all. So it is called again with weights changed, and a
//! weight gets a share only where the result moves in proportion to it.

use std::sync::Arc;

use plotwright_core::{Factors, PrimitiveKind, Result, Share};
use plotwright_language::{Slot, Term, item_name, meter, without_prints};

use crate::Workspace;
use crate::bindings::subjects::Step;
use crate::scoring::scorer::hook_for;
use crate::strategy::weights::Weights;

/// At most this many parameters are probed, since each costs several calls of the hook for every move.
const MAX_PARAMETERS: usize = 64;
/// A parameter is also scaled by these factors. A threshold can look linear near its own value, but not this far off.
const FAR_FACTORS: [f64; 2] = [-3.0, 16.0];

/// One term of a move's score: a weight, and the value that it multiplies.
#[derive(Clone, Copy)]
struct WeightedTerm {
    slot: Slot,
    factors: Factors,
}

impl WeightedTerm {
    fn amount(self) -> f64 {
        self.factors.reading * self.factors.weight
    }
}

pub struct ShareSplitter<'a> {
    workspace: &'a mut Workspace,
    pub weights: &'a Arc<Weights>,
    /// The scalar `PARAMS` that may still act as weights. One is removed when its effect proves to be nonlinear.
    parameters: Vec<(&'a str, Slot)>,
}

impl<'a> ShareSplitter<'a> {
    pub fn new(workspace: &'a mut Workspace, weights: &'a Arc<Weights>) -> Self {
        let declarations = &weights.declarations;
        let all = declarations.declared.iter().map(|(name, &slot)| (name.as_str(), slot));
        let is_single = |slot: Slot| declarations.is_parameter(slot) && !declarations.is_item(slot);
        let in_use = all.filter(|&(_, slot)| is_single(slot) && weights.values[slot] != 0.0);
        Self { workspace, weights, parameters: in_use.take(MAX_PARAMETERS).collect() }
    }

    /// Splits a move's reward (`Step`) or the evaluation of its board (`Board`) into shares that add up to it.
    pub fn split(&mut self, kind: PrimitiveKind, step: &Step) -> Result<Vec<Share>> {
        let products = self.products(kind, step)?;
        let hook = hook_for(kind);
        if self.weights.program.hook(hook).is_none() {
            return Ok(products.into_iter().map(|product| self.share(product)).collect());
        }
        let whole = self.call(kind, step, self.weights)?;
        let mut shares = Probe { splitter: self, kind, step, whole }.shares(products)?;
        let amount = whole - total(&shares);
        shares.push(Share { name: format!("{} hook", hook.name()), factors: None, amount });
        Ok(shares)
    }

    fn products(&self, kind: PrimitiveKind, step: &Step) -> Result<Vec<WeightedTerm>> {
        let product = |&Term { slot, weight }: &Term| {
            let reading = step.number(slot)?;
            Ok(WeightedTerm { slot, factors: Factors { reading, weight } })
        };
        self.weights.terms(kind).iter().chain(self.weights.function_terms(kind)).map(product).collect()
    }

    fn share(&self, product: WeightedTerm) -> Share {
        let name = self.weights.declarations.primitives[product.slot].name.to_string();
        Share { name, factors: Some(product.factors), amount: product.amount() }
    }

    /// Calls the hook with these weights. Prints are suppressed, because the search has already shown them.
    fn call(&mut self, kind: PrimitiveKind, step: &Step, weights: &Arc<Weights>) -> Result<f64> {
        let mut scorer = self.workspace.scorer(weights);
        without_prints(|| scorer.score_lane(kind, &*step.board.shared.batch, step.board.lane, step.board.shared.depth))
    }
}

struct Probe<'a, 's> {
    splitter: &'a mut ShareSplitter<'s>,
    kind: PrimitiveKind,
    step: &'a Step,
    /// The hook's result with the weights unchanged.
    whole: f64,
}

impl Probe<'_, '_> {
    fn shares(&mut self, own: Vec<WeightedTerm>) -> Result<Vec<Share>> {
        let mut groups = vec![own];
        if self.kind == PrimitiveKind::Step {
            // A reward may weigh the board too.
            groups.push(self.splitter.products(PrimitiveKind::Board, self.step)?);
        }
        let mut used: Vec<WeightedTerm> = Vec::new();
        let mut shares: Vec<Share> = Vec::new();
        for group in groups {
            let effect = self.effect(&group);
            if effect.is_some_and(|effect| self.is_same(effect, 0.0)) {
                continue;
            }
            let sum: f64 = group.iter().map(|product| product.amount()).sum();
            let is_plain_sum = effect.is_some_and(|effect| self.is_same(effect, sum));
            for product in group {
                let share = if is_plain_sum { Some(self.splitter.share(product)) } else { self.share_of(product) };
                if let Some(share) = share {
                    shares.push(share);
                    used.push(product);
                }
            }
        }
        // If the shares do not add up, the weights interact (say, by multiplying each other) and cannot be separated.
        if !self.add_up(&used, &shares) {
            used.clear();
            shares.clear();
        }
        let of_primitives = shares.len();
        for (name, slots) in &self.splitter.weights.declarations.arrays {
            let items: Vec<WeightedTerm> = slots.clone().map(|slot| self.bare_weight(slot)).collect();
            for item in self.items_with_effect(&items) {
                let name = item_name(name, item.slot - slots.start);
                shares.push(Share { name, factors: Some(item.factors), amount: item.amount() });
                used.push(item);
            }
        }
        if shares.len() > of_primitives && !self.add_up(&used, &shares) {
            shares.truncate(of_primitives);
            used.truncate(of_primitives);
        }
        let of_tables = shares.len();
        for (name, slot) in self.splitter.parameters.clone() {
            if let Some(product) = self.as_weight(slot) {
                shares.push(Share { name: name.to_owned(), factors: Some(product.factors), amount: product.amount() });
                used.push(product);
            }
        }
        if shares.len() > of_tables && !self.add_up(&used, &shares) {
            shares.truncate(of_tables);
        }
        Ok(shares)
    }

    /// Finds a parameter's term. Returns `None` if it has no effect on this move, or if its effect is not linear. In
    /// the second case it is not probed again.
    fn as_weight(&mut self, slot: Slot) -> Option<WeightedTerm> {
        meter::renew_operations();
        let bare = self.bare_weight(slot);
        let effect = self.effect(&[bare]);
        if effect.is_some_and(|effect| self.is_same(effect, 0.0)) {
            return None;
        }
        let Some(effect) = effect.filter(|&effect| self.is_linear_at_far_factors(bare, effect)) else {
            self.splitter.parameters.retain(|&(_, other)| other != slot);
            return None;
        };
        Some(WeightedTerm { slot, factors: Factors { reading: effect / bare.factors.weight, ..bare.factors } })
    }

    fn is_linear_at_far_factors(&mut self, product: WeightedTerm, effect: f64) -> bool {
        FAR_FACTORS.into_iter().all(|factor| {
            let expected = self.whole + (factor - 1.0) * effect;
            self.with_scaled(&[product], factor).is_some_and(|found| self.is_same(found, expected))
        })
    }

    fn add_up(&mut self, used: &[WeightedTerm], shares: &[Share]) -> bool {
        self.effect(used).is_some_and(|effect| self.is_same(effect, total(shares)))
    }

    /// A term with only its weight filled in. Probing finds the value that the weight multiplies.
    fn bare_weight(&self, slot: Slot) -> WeightedTerm {
        WeightedTerm { slot, factors: Factors { reading: 0.0, weight: self.splitter.weights.values[slot] } }
    }

    /// Finds the items of a weight array that affect the result linearly. A move reads few, so this bisects the array.
    fn items_with_effect(&mut self, items: &[WeightedTerm]) -> Vec<WeightedTerm> {
        let effect = self.effect(items);
        if effect.is_some_and(|effect| self.is_same(effect, 0.0)) {
            return Vec::new();
        }
        if let [WeightedTerm { slot, factors }] = *items {
            let found =
                |effect: f64| WeightedTerm { slot, factors: Factors { reading: effect / factors.weight, ..factors } };
            return effect.map(found).into_iter().collect();
        }
        let (first, second) = items.split_at(items.len() / 2);
        [self.items_with_effect(first), self.items_with_effect(second)].concat()
    }

    fn share_of(&mut self, product: WeightedTerm) -> Option<Share> {
        let effect = self.effect(&[product]).filter(|&effect| !self.is_same(effect, 0.0))?;
        let share = self.splitter.share(product);
        if self.is_same(effect, share.amount) {
            return Some(share);
        }
        Some(Share { factors: None, amount: effect, ..share })
    }

    /// How much these weights add to the result, found by zeroing and doubling them. `None` if that is not linear.
    fn effect(&mut self, products: &[WeightedTerm]) -> Option<f64> {
        if products.is_empty() {
            return Some(0.0);
        }
        let lost = self.whole - self.with_scaled(products, 0.0)?;
        let gained = self.with_scaled(products, 2.0)? - self.whole;
        self.is_same(lost, gained).then_some(lost)
    }

    fn with_scaled(&mut self, products: &[WeightedTerm], factor: f64) -> Option<f64> {
        let scaled = |product: &WeightedTerm| Term { slot: product.slot, weight: factor * product.factors.weight };
        let changes: Vec<Term> = products.iter().map(scaled).collect();
        let weights = Arc::new(self.splitter.weights.with(&changes));
        self.splitter.call(self.kind, self.step, &weights).ok()
    }

    fn is_same(&self, a: f64, b: f64) -> bool {
        (a - b).abs() <= 1e-11 * (self.whole.abs() + a.abs() + b.abs())
    }
}

pub fn total(shares: &[Share]) -> f64 {
    shares.iter().map(|share| share.amount).sum()
}

/// Adds each of `more` to the share of the same name, to total the moves of a variation.
pub fn merge(shares: &mut Vec<Share>, more: Vec<Share>) {
    for share in more {
        let Some(known) = shares.iter_mut().find(|known| known.name == share.name) else {
            shares.push(share);
            continue;
        };
        known.amount += share.amount;
        let both = known.factors.zip(share.factors);
        known.factors = both.map(|(so_far, added)| Factors { reading: so_far.reading + added.reading, ..so_far });
    }
}
