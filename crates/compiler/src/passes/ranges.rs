//! Range analysis: finds the range of each integer, and the memory that each address can reach.
//!
//! It walks down the dominator tree, and learns from each branch taken and each check passed. A value that a loop
//! carries round is first assumed to keep its range, and the walk is repeated with a wider one until that is true.
//! Then every register with one possible value becomes a constant, which removes the checks that cannot fail.

use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::dominators::Dominators;
use crate::context::field;
use crate::graph::{Edge, Exit, Graph, Origin};
use crate::ir::{Binary, CELL_BYTES, Comparison, MOST_CELLS_COPIED_INLINE, Op, Reg, Source, Type, Unary};

/// After this many walks, a range that still grows is given up.
const PATIENT_WALKS: usize = 16;
/// A load from a constant array of up to this many cells gets the range of those cells.
const MOST_CELLS_SCANNED: usize = 1_024;
/// How far back among the conditions that hold a test is looked for.
const RECENT_FACTS: usize = 64;
/// How deep a condition is taken apart to learn from it.
const DEEPEST_CONDITION: u32 = 6;

/// What an address is an offset from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    /// The value is a number, or an address outside the frame.
    None,
    Slot(usize),
    Data,
    /// It may point into any slot that is marked in `Facts::is_shared`.
    Several,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fact {
    pub base: Base,
    /// The range of the value or, if it has a base, of its offset in bytes.
    pub bounds: Bounds,
}

/// What holds of each register wherever it is used.
pub struct Facts {
    regs: Vec<Fact>,
    /// For each slot, whether an address of `Base::Several` may point into it.
    pub is_shared: Vec<bool>,
    /// How often the head of a loop can be reached each time that the loop runs, if that is known.
    pub most_iterations: FxHashMap<usize, i64>,
}

struct Analysis<'a> {
    graph: &'a mut Graph,
    data: &'a [u64],
    origins: Vec<Vec<Origin>>,
    dominators: Dominators,
    sources: Vec<Option<Source>>,
    /// The register of each comparison and each test for overflow.
    tests: FxHashMap<Source, Reg>,
    facts: Facts,
    /// The ranges that conditions have replaced, to put back on leaving the blocks where those conditions hold.
    undo: Vec<(Reg, Bounds)>,
    /// What the edges walked so far give each block's parameters. `None` if no edge has reached it.
    incoming: Vec<Option<Vec<Fact>>>,
    /// What each loop's parameters are known to need, from earlier walks.
    carried: FxHashMap<Reg, Fact>,
    /// What came round to each loop's parameters in the latest walk.
    came_round: FxHashMap<Reg, Fact>,
    walks: usize,
    has_widened: bool,
}

impl Fact {
    const ANY: Self = Self::number(Bounds::ANY);

    const fn number(bounds: Bounds) -> Self {
        Self { base: Base::None, bounds }
    }
}

impl Facts {
    pub fn of(&self, graph: &Graph, reg: Reg) -> Fact {
        match graph.int_of(reg) {
            Some(value) => Fact::number(Bounds::exactly(value)),
            None => self.regs.get(reg.0).copied().unwrap_or(Fact::ANY),
        }
    }

    fn union(&mut self, a: Fact, b: Fact) -> Fact {
        if a.base == b.base {
            return Fact { base: a.base, bounds: a.bounds.union(b.bounds) };
        }
        for base in [a.base, b.base] {
            if let Base::Slot(slot) = base {
                self.is_shared[slot] = true;
            }
        }
        Fact { base: Base::Several, bounds: Bounds::ANY }
    }
}

/// The graph must be tidy, and have no variables.
pub fn narrow(graph: &mut Graph, data: &[u64]) -> Facts {
    let mut sources = vec![None; graph.regs.len()];
    let mut tests = FxHashMap::default();
    for op in graph.blocks.iter().flat_map(|block| &block.ops) {
        if let Op::Let(reg, source) = op {
            sources[reg.0] = Some(source.clone());
            if matches!(source, Source::Compare(Comparison::Less, ..) | Source::Overflows(..)) {
                tests.insert(source.clone(), *reg);
            }
        }
    }
    let origins = graph.predecessors();
    let mut analysis = Analysis {
        facts: Facts {
            regs: vec![Fact::ANY; graph.regs.len()],
            is_shared: vec![false; graph.slots.len()],
            most_iterations: FxHashMap::default(),
        },
        dominators: Dominators::of(&origins),
        graph,
        data,
        origins,
        sources,
        tests,
        undo: Vec::new(),
        incoming: Vec::new(),
        carried: FxHashMap::default(),
        came_round: FxHashMap::default(),
        walks: 0,
        has_widened: false,
    };
    // Without a loop, nothing is assumed, and the first walk is already right.
    let closes_loop = |(block, origins): (usize, &Vec<Origin>)| origins.iter().any(|origin| origin.block >= block);
    analysis.has_widened = analysis.origins.iter().enumerate().any(closes_loop);
    while std::mem::take(&mut analysis.has_widened) {
        analysis.walk(false);
    }
    // Widening overshoots. The last walk's assumptions held, so what came round in it is all that ever can.
    analysis.carried = std::mem::take(&mut analysis.came_round);
    analysis.walk(true);
    analysis.facts
}

impl Analysis<'_> {
    fn walk(&mut self, rewrites: bool) {
        self.walks += 1;
        self.came_round.clear();
        // The numbers of iterations are proven only by a walk whose assumptions all held, as the last but one's did.
        if !rewrites {
            self.facts.most_iterations.clear();
        }
        self.incoming = vec![None; self.origins.len()];
        self.incoming[0] = Some(Vec::new());
        // The blocks that dominate the current one, each with the length that `undo` had before it.
        let mut path: Vec<(usize, usize)> = Vec::new();
        for place in 0..self.origins.len() {
            let block = self.dominators.order[place];
            while let Some((_, mark)) = path.pop_if(|(above, _)| !self.dominators.dominates(*above, block)) {
                self.forget(mark);
            }
            path.push((block, self.undo.len()));
            if let Some(arguments) = self.incoming[block].take() {
                self.enter(block, arguments, rewrites);
                self.visit(block, rewrites);
            }
        }
        self.forget(0);
    }

    fn enter(&mut self, block: usize, arguments: Vec<Fact>, is_last_walk: bool) {
        let iterations = self.facts.most_iterations.get(&block).copied().filter(|_| is_last_walk);
        for (place, (parameter, argument)) in self.graph.blocks[block].parameters.iter().zip(arguments).enumerate() {
            let carried = self.carried.get(parameter).copied().unwrap_or(argument);
            let mut fact = self.facts.union(argument, carried);
            if let Some(iterations) = iterations
                && let Some((_, step)) = self.step_of(block, place)
            {
                let travelled = Bounds::exactly(0).union(Bounds::exactly(step * i128::from(iterations)));
                let reached = Bounds::of_binary(Binary::Add, argument.bounds, travelled);
                if reached.fits() {
                    fact.bounds = fact.bounds.within(reached).unwrap_or(fact.bounds);
                }
            }
            self.facts.regs[parameter.0] = fact;
        }
        // What holds on the only way into a loop holds on every way back too.
        let mut ways_in = self.origins[block].iter().filter(|origin| origin.block < block);
        if let (Some(&only), None) = (ways_in.next(), ways_in.next())
            && let Exit::Branch(condition, _) = self.graph.blocks[only.block].exit
        {
            self.assume(condition, only.edge == 0, DEEPEST_CONDITION);
        }
    }

    fn visit(&mut self, block: usize, rewrites: bool) {
        let mut ops = std::mem::take(&mut self.graph.blocks[block].ops);
        for op in &mut ops {
            let check = if let Op::BailIf(condition) = *op { Some(condition) } else { None };
            if let Op::Let(reg, source) = op {
                self.facts.regs[reg.0] = self.of_source(self.graph.regs[reg.0], source);
            }
            if rewrites {
                self.rewrite(op);
            }
            if let Some(condition) = check {
                self.assume(condition, false, DEEPEST_CONDITION);
            }
        }
        self.graph.blocks[block].ops = ops;

        let mut exit = self.graph.blocks[block].exit.clone();
        match &exit {
            Exit::Jump(edge) => self.follow(block, edge),
            Exit::Branch(condition, edges) => {
                for (edge, holds) in edges.iter().zip([true, false]) {
                    if self.bounds(*condition) != Bounds::exactly(!holds) {
                        let mark = self.undo.len();
                        self.assume(*condition, holds, DEEPEST_CONDITION);
                        self.follow(block, edge);
                        self.forget(mark);
                    }
                }
            }
            Exit::Bail | Exit::Finish => {}
        }
        if rewrites {
            exit.for_each_operand(|reg| self.replace_if_constant(reg));
        }
        self.graph.blocks[block].exit = exit;
    }

    fn follow(&mut self, from: usize, edge: &Edge) {
        let mut arguments = Vec::from_iter(edge.arguments.iter().map(|&argument| self.fact(argument)));
        if edge.to <= from {
            if let Some(most) = self.most_iterations(edge.to) {
                self.facts.most_iterations.insert(edge.to, most);
            }
            return self.close_loop(edge.to, &arguments);
        }
        for (argument, &earlier) in arguments.iter_mut().zip(self.incoming[edge.to].iter().flatten()) {
            *argument = self.facts.union(*argument, earlier);
        }
        self.incoming[edge.to] = Some(arguments);
    }

    /// If the only way back to a loop's head adds a constant to this parameter, returns the sum and the constant.
    fn step_of(&self, head: usize, place: usize) -> Option<(Reg, i128)> {
        let mut ways_back = self.origins[head].iter().filter(|origin| origin.block >= head);
        let back = ways_back.next().filter(|_| ways_back.next().is_none())?;
        let next = self.graph.blocks[back.block].exit.edges()[back.edge].arguments[place];
        let &Some(Source::Binary(op @ (Binary::Add | Binary::Subtract), counter, step)) = self.sources.get(next.0)?
        else {
            return None;
        };
        let step = i128::from(self.graph.int_of(step)?);
        let is_counter = step != 0 && counter == self.graph.blocks[head].parameters[place];
        is_counter.then_some((next, if op == Binary::Add { step } else { -step }))
    }

    /// Called on the way back to a loop's head. A counter can take only so many steps within its range.
    fn most_iterations(&self, head: usize) -> Option<i64> {
        let iterations = (0..self.graph.blocks[head].parameters.len()).filter_map(|place| {
            let (next, step) = self.step_of(head, place)?;
            let Bounds { low, high } = self.bounds(next);
            // A counter with a wider range might wrap round, and stay within it for ever.
            i32::try_from((high - low) / step.abs() + 2).ok().filter(|_| high - low + step.abs() <= i64::MAX.into())
        });
        iterations.min().map(i64::from)
    }

    /// Checks that what comes round to the head of a loop is within what was assumed there.
    fn close_loop(&mut self, head: usize, arguments: &[Fact]) {
        for (&parameter, &argument) in self.graph.blocks[head].parameters.iter().zip(arguments) {
            let earlier = self.came_round.get(&parameter).copied().unwrap_or(argument);
            self.came_round.insert(parameter, self.facts.union(argument, earlier));
            // Conditions within the loop have narrowed the parameter since, and the first of them saved its range.
            let before_conditions = self.undo.iter().find(|(reg, _)| *reg == parameter).map(|&(_, bounds)| bounds);
            let now = self.facts.regs[parameter.0];
            let assumed = Fact { bounds: before_conditions.unwrap_or(now.bounds), ..now };
            let needed = self.facts.union(assumed, argument);
            if needed == assumed {
                continue;
            }
            let widest = Bounds::of_type(self.graph.regs[parameter.0]);
            let wider = assumed.bounds.widened_for(needed.bounds).within(widest);
            let wider = Fact { bounds: wider.filter(|_| self.walks < PATIENT_WALKS).unwrap_or(widest), ..needed };
            let earlier = self.carried.get(&parameter).copied().unwrap_or(wider);
            self.carried.insert(parameter, self.facts.union(wider, earlier));
            self.has_widened = true;
        }
    }

    fn fact(&self, reg: Reg) -> Fact {
        self.facts.of(self.graph, reg)
    }

    fn bounds(&self, reg: Reg) -> Bounds {
        let fact = self.fact(reg);
        if fact.base == Base::None { fact.bounds } else { Bounds::ANY }
    }

    /// Whether this test has been made on the way here, with this outcome.
    fn has_found(&self, test: &Source, outcome: bool) -> bool {
        let was_assumed = |reg: &Reg| self.undo.iter().rev().take(RECENT_FACTS).any(|(known, _)| known == reg);
        self.tests.get(test).is_some_and(|reg| self.bounds(*reg) == Bounds::exactly(outcome) && was_assumed(reg))
    }

    fn of_source(&mut self, ty: Type, source: &Source) -> Fact {
        let widest = Bounds::of_type(ty);
        let bounds = match *source {
            _ if ty == Type::Float => Bounds::ANY,
            Source::Frame(slot) => return Fact { base: Base::Slot(slot), bounds: Bounds::exactly(0) },
            Source::Read(context, field::DATA) if self.sources[context.0] == Some(Source::Context) => {
                return Fact { base: Base::Data, bounds: Bounds::exactly(0) };
            }
            Source::Binary(Binary::Add, a, b) if self.fact(a).base != Base::None => {
                let offset = Bounds::of_binary(Binary::Add, self.fact(a).bounds, self.bounds(b));
                return Fact { bounds: if offset.fits() { offset } else { Bounds::ANY }, ..self.fact(a) };
            }
            Source::Select(condition, yes, no) => return self.of_select(condition, yes, no),
            Source::Bounded(a, most) => {
                let promised = Bounds::new(0, most.into());
                self.bounds(a).within(promised).unwrap_or(promised)
            }
            Source::RoundedUp(a, _) => Bounds::new(0, self.bounds(a).high.max(0)),
            Source::Load(address, cell) if ty == Type::Int => self.of_data(address, cell).unwrap_or(widest),
            Source::Unary(op, a) => Bounds::of_unary(op, self.bounds(a)),
            Source::Binary(op, a, b) => {
                let exact = Bounds::of_binary(op, self.bounds(a), self.bounds(b));
                let is_checked = !exact.fits() && self.has_found(&Source::Overflows(op, a, b), false);
                if is_checked { exact.within(Bounds::ANY).unwrap_or(widest) } else { exact }
            }
            Source::Overflows(op, a, b) if Bounds::of_binary(op, self.bounds(a), self.bounds(b)).fits() => {
                Bounds::exactly(0)
            }
            Source::Compare(op, a, b) if self.graph.regs[a.0] != Type::Float => {
                let is_valid_index =
                    || self.bounds(a).low >= 0 && self.has_found(&Source::Compare(Comparison::Less, a, b), true);
                if op == Comparison::Outside && is_valid_index() {
                    Bounds::exactly(0)
                } else {
                    Bounds::of_comparison(op, self.bounds(a), self.bounds(b))
                }
            }
            _ => widest,
        };
        Fact::number(if bounds.fits() { bounds } else { widest })
    }

    fn of_select(&mut self, condition: Reg, yes: Reg, no: Reg) -> Fact {
        let mut arm = |reg: Reg, holds: bool| {
            if self.bounds(condition) == Bounds::exactly(!holds) {
                return None;
            }
            let mark = self.undo.len();
            self.assume(condition, holds, DEEPEST_CONDITION);
            let fact = self.fact(reg);
            self.forget(mark);
            Some(fact)
        };
        match [arm(yes, true), arm(no, false)] {
            [Some(yes), Some(no)] => self.facts.union(yes, no),
            [yes, no] => yes.or(no).unwrap_or(Fact::ANY),
        }
    }

    /// The range of the constants that a load can reach.
    fn of_data(&self, address: Reg, cell: usize) -> Option<Bounds> {
        let Fact { base: Base::Data, bounds } = self.fact(address) else { return None };
        let cell_at = |bytes: i128| usize::try_from(bytes / i128::from(CELL_BYTES) + cell as i128).ok();
        let cells = self.data.get(cell_at(bounds.low)?..=cell_at(bounds.high)?)?;
        if cells.len() > MOST_CELLS_SCANNED {
            return None;
        }
        cells.iter().map(|bits| Bounds::exactly(bits.cast_signed())).reduce(Bounds::union)
    }

    /// Narrows the ranges by what follows from a condition's outcome, until `forget` is called.
    fn assume(&mut self, condition: Reg, holds: bool, depth: u32) {
        self.restrict(condition, Bounds::exactly(holds));
        let Some(depth) = depth.checked_sub(1) else { return };
        match self.sources.get(condition.0) {
            Some(&Some(Source::Unary(Unary::Not, opposite))) => self.assume(opposite, !holds, depth),
            Some(&Some(Source::Binary(op, a, b))) if op == if holds { Binary::And } else { Binary::Or } => {
                self.assume(a, holds, depth);
                self.assume(b, holds, depth);
            }
            Some(&Some(Source::Compare(op, a, b))) if self.graph.regs[a.0] != Type::Float => {
                if let Some([of_a, of_b]) = Bounds::given(op, holds, self.bounds(a), self.bounds(b)) {
                    self.restrict(a, of_a);
                    self.restrict(b, of_b);
                }
            }
            Some(&Some(Source::Overflows(op, a, b))) if !holds => {
                let safe = self.graph.int_of(b).map(|constant| Bounds::safe_for(op, constant));
                if let Some(of_a) = safe.and_then(|safe| safe.within(self.bounds(a))) {
                    self.restrict(a, of_a);
                }
            }
            _ => {}
        }
    }

    fn restrict(&mut self, reg: Reg, bounds: Bounds) {
        if self.graph.bits_of(reg).is_none() && self.fact(reg).base == Base::None {
            self.undo.push((reg, std::mem::replace(&mut self.facts.regs[reg.0].bounds, bounds)));
        }
    }

    fn forget(&mut self, mark: usize) {
        for (reg, bounds) in self.undo.drain(mark..).rev() {
            self.facts.regs[reg.0].bounds = bounds;
        }
    }

    fn rewrite(&mut self, op: &mut Op) {
        op.for_each_operand(|reg| self.replace_if_constant(reg));
        if let Op::Let(_, source) = op
            && let Source::RoundedUp(count, from) = *source
            && let Ok(most @ 0..=MOST_CELLS_COPIED_INLINE) = i64::try_from(self.bounds(count).high)
            && let Fact { base: Base::Slot(slot), bounds: offset } = self.fact(from)
            && offset.high / i128::from(CELL_BYTES) + i128::from(most) <= self.graph.slots[slot] as i128
        {
            *source = Source::Constant(most.cast_unsigned());
        }
        // A signed division needs a correction for negative numbers, which a shift or a mask does without.
        if let Op::Let(_, Source::Binary(op @ (Binary::Divide | Binary::Remainder), a, b)) = op
            && let Some(divisor @ 1..) = self.graph.int_of(*b)
            && divisor.count_ones() == 1
            && self.bounds(*a).low >= 0
        {
            let is_division = *op == Binary::Divide;
            *b = self.graph.int(if is_division { divisor.trailing_zeros().into() } else { divisor - 1 });
            *op = if is_division { Binary::ShiftRight } else { Binary::And };
        }
    }

    fn replace_if_constant(&mut self, reg: &mut Reg) {
        if let Some(value) = self.bounds(*reg).only_value() {
            *reg = self.graph.constant(self.graph.regs[reg.0], value.cast_unsigned());
        }
    }
}
