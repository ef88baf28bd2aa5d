//! Replacements for Rhai's comparison and power operators on floats.
//!
//! Rhai compares floats by their relative difference, which is NaN if either is infinite, so no number would be greater
//! than minus infinity. Its `**` uses the system's `pow`, whose last bit may differ between systems.

use rhai::{FuncRegistration, Module};

type ExactTest = fn(f64, f64) -> bool;
type RelativeTest = fn(f64) -> bool;

/// Each comparison operator, with an exact test for infinities and a test of the relative difference for the rest.
const COMPARISONS: [(&str, ExactTest, RelativeTest); 6] = [
    ("==", |a, b| a == b, |difference| difference.abs() <= f64::EPSILON),
    ("!=", |a, b| a != b, |difference| difference.abs() > f64::EPSILON),
    (">", |a, b| a > b, |difference| difference > f64::EPSILON),
    (">=", |a, b| a >= b, |difference| difference > -f64::EPSILON),
    ("<", |a, b| a < b, |difference| -difference > f64::EPSILON),
    ("<=", |a, b| a <= b, |difference| -difference > -f64::EPSILON),
];

pub fn module() -> Module {
    let mut module = Module::new();
    for (operator, exact, relative) in COMPARISONS {
        add(&mut module, operator, move |a, b| {
            if a.is_infinite() || b.is_infinite() {
                return exact(a, b);
            }
            let scale = if a * b == 0.0 { 1.0 } else { a.abs().max(b.abs()) };
            relative(if scale == 0.0 { 0.0 } else { (a - b) / scale })
        });
    }
    add(&mut module, "**", libm::pow);
    let assigning = || FuncRegistration::new("**=").with_purity(false);
    assigning().set_into_module(&mut module, |x: &mut f64, y: f64| *x = libm::pow(*x, y));
    assigning().set_into_module(&mut module, |x: &mut f64, y: i64| *x = libm::pow(*x, y as f64));
    module
}

/// Registers an operator for two floats, and for a float with an integer on either side.
fn add<T: Clone + Send + Sync + 'static>(
    module: &mut Module,
    operator: &str,
    apply: impl Fn(f64, f64) -> T + Copy + Send + Sync + 'static,
) {
    module.set_native_fn(operator, move |a: f64, b: f64| Ok(apply(a, b)));
    module.set_native_fn(operator, move |a: f64, b: i64| Ok(apply(a, b as f64)));
    module.set_native_fn(operator, move |a: i64, b: f64| Ok(apply(a as f64, b)));
}
