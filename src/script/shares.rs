//! Splits what `reward` or `evaluate` gave for one move into the parts that went into it.
//!
//! A hook may use a weight in any way, or not at all. So it is called again with weights changed, and a
//! weight gets a share only where the result moves in proportion to it.

use std::sync::Arc;

use super::bindings::SharedBatch;
use super::declarations::Slot;
use super::engine;
use super::scorer::{Workspace, hook_for};
use super::weights::Weights;
use crate::Result;
use crate::game::Kind;

#[derive(Clone)]
pub struct Share {
    pub name: String,
    /// A primitive's reading and its weight, if the amount is their product.
    pub factors: Option<(f64, f64)>,
    pub amount: f64,
}

/// One move of a batch.
pub struct Subject<'a> {
    pub batch: &'a Arc<SharedBatch>,
    pub lane: usize,
    pub depth: u32,
}

/// A weighted primitive.
#[derive(Clone, Copy)]
struct Term {
    slot: Slot,
    reading: f64,
    weight: f64,
}

pub struct Splitter<'a> {
    pub workspace: &'a mut Workspace,
    pub weights: &'a Arc<Weights>,
}

impl Splitter<'_> {
    /// The shares add up to the move's reward, or to the value of its board.
    pub fn split(&mut self, kind: Kind, subject: &Subject<'_>) -> Result<Vec<Share>> {
        let own_terms = self.terms(kind, subject)?;
        if !self.weights.program.has(hook_for(kind)) {
            return Ok(own_terms.iter().map(|&term| self.product(term)).collect());
        }
        let total = self.call(kind, subject, self.weights)?;
        let mut probe = Probe { splitter: self, kind, subject, total };
        let mut shares = probe.shares(own_terms)?;
        let amount = total - shares.iter().map(|share| share.amount).sum::<f64>();
        shares.push(Share { name: format!("{} hook", hook_for(kind).name()), factors: None, amount });
        Ok(shares)
    }

    fn terms(&self, kind: Kind, subject: &Subject<'_>) -> Result<Vec<Term>> {
        let board = subject.batch.step(subject.lane, subject.depth).board;
        let term = |&(slot, weight): &(Slot, f64)| Ok(Term { slot, reading: board.number(slot, 0)?, weight });
        self.weights.terms(kind).iter().map(term).collect()
    }

    fn product(&self, Term { slot, reading, weight }: Term) -> Share {
        let name = self.weights.declarations().info.primitives[slot].name.to_owned();
        Share { name, factors: Some((reading, weight)), amount: reading * weight }
    }

    /// What the hook prints here was printed in the search already.
    fn call(&mut self, kind: Kind, subject: &Subject<'_>, weights: &Arc<Weights>) -> Result<f64> {
        let Subject { batch, lane, depth } = *subject;
        engine::without_prints(|| self.workspace.scorer(weights).call_for_lane(kind, &*batch.steps, lane, depth))
    }
}

struct Probe<'a, 's> {
    splitter: &'a mut Splitter<'s>,
    kind: Kind,
    subject: &'a Subject<'a>,
    total: f64,
}

impl Probe<'_, '_> {
    fn shares(&mut self, own_terms: Vec<Term>) -> Result<Vec<Share>> {
        let mut used: Vec<Term> = Vec::new();
        let mut shares: Vec<Share> = Vec::new();
        // A reward may weigh the board too.
        let board_terms =
            if self.kind == Kind::Step { self.splitter.terms(Kind::Board, self.subject)? } else { vec![] };
        for terms in [own_terms, board_terms] {
            let sum: f64 = terms.iter().map(|term| term.reading * term.weight).sum();
            match self.effect(&terms) {
                Some(effect) if self.is_same(effect, 0.0) => {}
                Some(effect) if self.is_same(effect, sum) => {
                    shares.extend(terms.iter().map(|&term| self.splitter.product(term)));
                    used.extend(terms);
                }
                _ => {
                    for term in terms {
                        let Some(share) = self.share_of(term) else { continue };
                        shares.push(share);
                        used.push(term);
                    }
                }
            }
        }
        // Weights that multiply each other have no shares of their own.
        let sum: f64 = shares.iter().map(|share| share.amount).sum();
        let add_up = self.effect(&used).is_some_and(|effect| self.is_same(effect, sum));
        Ok(if add_up { shares } else { Vec::new() })
    }

    fn share_of(&mut self, term: Term) -> Option<Share> {
        let effect = self.effect(&[term]).filter(|&effect| !self.is_same(effect, 0.0))?;
        let product = self.splitter.product(term);
        if self.is_same(effect, product.amount) {
            return Some(product);
        }
        Some(Share { factors: None, amount: effect, ..product })
    }

    /// How much of the total is owed to these weights, if it is in proportion to them.
    fn effect(&mut self, terms: &[Term]) -> Option<f64> {
        if terms.is_empty() {
            return Some(0.0);
        }
        let lost = self.total - self.with_scaled(terms, 0.0)?;
        let gained = self.with_scaled(terms, 2.0)? - self.total;
        self.is_same(lost, gained).then_some(lost)
    }

    fn with_scaled(&mut self, terms: &[Term], factor: f64) -> Option<f64> {
        let changes: Vec<(Slot, f64)> = terms.iter().map(|term| (term.slot, factor * term.weight)).collect();
        let weights = self.splitter.weights.with(&changes);
        self.splitter.call(self.kind, self.subject, &weights).ok()
    }

    fn is_same(&self, a: f64, b: f64) -> bool {
        (a - b).abs() <= 1e-11 * (self.total.abs() + a.abs() + b.abs())
    }
}

/// Adds shares to those of the same name, as along a line of moves.
pub fn merge(shares: &mut Vec<Share>, more: Vec<Share>) {
    for share in more {
        let Some(known) = shares.iter_mut().find(|known| known.name == share.name) else {
            shares.push(share);
            continue;
        };
        known.amount += share.amount;
        known.factors = known.factors.zip(share.factors).map(|((reading, weight), (more, _))| (reading + more, weight));
    }
}
