//! The operators on floats whose built-in forms will not do.
//!
//! Rhai compares floats with a tolerance that it finds by dividing, so nothing would be above minus infinity. And its
//! `**` is the system's, which may differ in the last bit from one system to the next.

use rhai::{FuncRegistration, Module};

type Plainly = fn(f64, f64) -> bool;
type ByLead = fn(f64) -> bool;

/// Each operator, as it treats infinities, and as it treats the lead of its left side over its right.
const COMPARISONS: [(&str, Plainly, ByLead); 6] = [
    ("==", |a, b| a == b, |lead| lead.abs() <= f64::EPSILON),
    ("!=", |a, b| a != b, |lead| lead.abs() > f64::EPSILON),
    (">", |a, b| a > b, |lead| lead > f64::EPSILON),
    (">=", |a, b| a >= b, |lead| lead > -f64::EPSILON),
    ("<", |a, b| a < b, |lead| -lead > f64::EPSILON),
    ("<=", |a, b| a <= b, |lead| -lead > -f64::EPSILON),
];

pub fn module() -> Module {
    let mut module = Module::new();
    for (operator, plainly, by_lead) in COMPARISONS {
        add(&mut module, operator, move |a, b| {
            if a.is_infinite() || b.is_infinite() {
                return plainly(a, b);
            }
            let scale = if a * b == 0.0 { 1.0 } else { a.abs().max(b.abs()) };
            by_lead(if scale == 0.0 { 0.0 } else { (a - b) / scale })
        });
    }
    add(&mut module, "**", libm::pow);
    let assigning = || FuncRegistration::new("**=").with_purity(false);
    assigning().set_into_module(&mut module, |x: &mut f64, y: f64| *x = libm::pow(*x, y));
    assigning().set_into_module(&mut module, |x: &mut f64, y: i64| *x = libm::pow(*x, y as f64));
    module
}

/// For two floats, and for a float with an integer on either side.
fn add<T: Clone + Send + Sync + 'static>(
    module: &mut Module,
    operator: &str,
    apply: impl Fn(f64, f64) -> T + Copy + Send + Sync + 'static,
) {
    module.set_native_fn(operator, move |a: f64, b: f64| Ok(apply(a, b)));
    module.set_native_fn(operator, move |a: f64, b: i64| Ok(apply(a, b as f64)));
    module.set_native_fn(operator, move |a: i64, b: f64| Ok(apply(a as f64, b)));
}
