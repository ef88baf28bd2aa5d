//! Lowers `sum`, `min` and `max` of an array, and `sort` with a callback, as `sandbox::arrays` defines them.

use plotwright_language::{Expr, Kind};

use super::calls::Call;
use super::closures::{CALLBACK, Callback};
use super::effects::changed_variable;
use super::loops::Counting;
use super::state::{Flow, Lowerer, Value, unsupported};
use crate::Shape;
use crate::ir::{Binary, CELL_BYTES, Comparison, Op, Reg, Type};

/// The slot of a running total.
const TOTAL: usize = 2;

impl<'a> Lowerer<'a, '_> {
    /// `name` is `sum`, `min` or `max`.
    pub(super) fn fold(&mut self, site: &Expr, name: &str, array: &Value) -> Flow {
        let count = self.length(array);
        let first = if name == "sum" {
            self.literal(Shape::Int, 0)
        } else {
            self.code.bail_if_with(Comparison::Equal, count, 0);
            let zero = self.code.int(0);
            self.item(array, zero).and_then(|item| self.present(&item))?
        };
        let total = self.key(site, TOTAL);
        self.set(total, &first)?;
        let counting = Counting { key: self.key(site, 0), count, may_leave: false, accumulator: None };
        self.count_up(&counting, |this, index, _| {
            let item = this.item(array, index).and_then(|item| this.present(&item))?;
            let so_far = this.get(total)?;
            let next = match name {
                "sum" if item.shape == Shape::Bool => {
                    let count = this.bool_to_int(&item);
                    this.operator("+", &so_far, &count)?
                }
                _ if !item.shape.is_number() => return unsupported(format!("`{name}` of {}", item.shape.name())),
                "sum" => this.operator("+", &so_far, &item)?,
                _ => this.min_or_max(name == "max", &so_far, &item)?,
            };
            this.set(total, &next)
        })?;
        self.get(total)
    }

    /// Returns `None` if this call is not a sort with a callback.
    pub(super) fn sort_with_callback(&mut self, site: &'a Expr, name: &str, arguments: &'a [Expr]) -> Option<Flow> {
        let ("sort" | "sort_by", [receiver, compare]) = (name, arguments) else { return None };
        let callback = self.callback(compare).filter(|callback| callback.parameters() == 2)?;
        let root = receiver.root_variable()?;
        let is_unfit = |part: &Expr| {
            matches!(&part.kind, Kind::Variable(name) if name == root)
                || changed_variable(part, &self.script.syntax).is_some()
        };
        let changes_a_copy = matches!(site.kind, Kind::Call(..)) && !matches!(receiver.kind, Kind::Variable(_));
        (!compare.any(&mut |part| is_unfit(part)) && !changes_a_copy).then(|| self.sort(site, receiver, callback))
    }

    /// A binary insertion sort of the indexes, which needs the callback inlined only once.
    fn sort(&mut self, site: &'a Expr, receiver: &'a Expr, callback: Callback<'a>) -> Flow {
        let place = self.collection_place(receiver)?;
        let Shape::Array(item, ..) = &place.shape else {
            return unsupported(format!("`sort` on {}", place.shape.name()));
        };
        let array = self.contents(&place)?;
        let unsorted = self.owned(Value { is_borrowed: true, ..array.clone() })?;
        let length = self.length(&array);
        let order = self.new_array(array.shape.with_items(Shape::Int), length)?;

        let counter = self.begin_loop(length);
        let found = self.place_in_order(site, callback, [&unsorted, &order], counter.index);
        if let Some(place) = self.catch(found)? {
            let from = self.item_address(order.parts[0], &Shape::Int, place);
            let to = self.code.plus(from, CELL_BYTES);
            let later = self.code.binary(Binary::Subtract, counter.index, place);
            self.code.ops.extend([Op::Copy(to, from, later), Op::Store(from, 0, counter.index)]);
            self.charge_for_items(later, 1);
        }
        self.end_loop(&counter);

        let counter = self.begin_loop(length);
        let index = self.item(&order, counter.index)?.parts[0];
        let moved =
            self.item(&unsorted, index).and_then(|moved| self.set_item(array.parts[0], item, counter.index, &moved));
        self.catch(moved)?;
        self.end_loop(&counter);
        Ok(Value::unit())
    }

    /// Where the item at `index` belongs among the earlier ones, which are already in `order`.
    fn place_in_order(
        &mut self,
        site: &Expr,
        callback: Callback<'a>,
        [items, order]: [&Value; 2],
        index: Reg,
    ) -> Flow<Reg> {
        let [low, high] = [(); 2].map(|()| self.code.var(Type::Int));
        let [head, end] = [(); 2].map(|()| self.code.label());
        let zero = self.code.int(0);
        let upkeep = self.begin_upkeep();
        self.code.ops.extend([Op::Set(low, zero), Op::Set(high, index), Op::Label(head)]);
        let [from, to] = [low, high].map(|end| self.code.get(end));
        let is_open = self.code.compare(Comparison::Less, from, to);
        self.code.only_if(is_open, end);
        let both = self.code.binary(Binary::Add, from, to);
        let middle = self.code.binary_with(Binary::ShiftRight, both, 1);
        let compared = self.comes_first(site, callback, [items, order], [index, middle]);
        if let Some(comes_first) = self.catch(compared)? {
            let after_middle = self.code.plus(middle, 1);
            let narrowed =
                [self.code.select(comes_first, from, after_middle), self.code.select(comes_first, middle, to)];
            self.code.ops.extend([Op::Set(low, narrowed[0]), Op::Set(high, narrowed[1])]);
        }
        let next = self.code.label();
        self.end_iteration(next, &upkeep)?;
        self.code.ops.extend([Op::Jump(head), Op::Label(end)]);
        Ok(self.code.get(low))
    }

    fn comes_first(
        &mut self,
        site: &Expr,
        callback: Callback<'a>,
        [items, order]: [&Value; 2],
        [index, middle]: [Reg; 2],
    ) -> Flow<Reg> {
        let other = self.item(order, middle)?.parts[0];
        let pair = vec![self.item(items, index)?, self.item(items, other)?];
        let answer = self.run_callback(callback, Call::plain(self.key(site, CALLBACK), pair))?.value;
        if answer.shape == Shape::Bool {
            return Ok(answer.parts[0]);
        }
        let sign = self.as_float(&answer)?;
        Ok(self.code.compare_with(Comparison::Less, sign, 0))
    }
}
