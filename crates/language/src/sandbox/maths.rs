//! The maths functions, which the interpreter and compiled code share so that their results are identical.
//!
//! They come from the `libm` crate, because the system's versions may differ in the last bit, and the same seed would
//! then give different games on different machines.

use rhai::Module;

pub type Unary = (&'static str, extern "C" fn(f64) -> f64);
pub type Binary = (&'static str, extern "C" fn(f64, f64) -> f64);

macro_rules! table {
    ($($name:literal: |$($x:ident),*| $value:expr),* $(,)?) => {
        &[$(($name, {
            extern "C" fn function($($x: f64),*) -> f64 {
                $value
            }
            function
        })),*]
    };
}

/// The functions of one argument. Each takes an integer or a float, and returns a float.
pub static UNARY: &[Unary] = table! {
    "sqrt": |x| x.sqrt(), "exp": |x| libm::exp(x), "ln": |x| libm::log(x),
    "log": |x| libm::log10(x), "log2": |x| libm::log2(x), "log10": |x| libm::log10(x),
    "sin": |x| libm::sin(x), "cos": |x| libm::cos(x), "tan": |x| libm::tan(x),
    "asin": |x| libm::asin(x), "acos": |x| libm::acos(x), "atan": |x| libm::atan(x),
    "sinh": |x| libm::sinh(x), "cosh": |x| libm::cosh(x), "tanh": |x| libm::tanh(x),
    "floor": |x| x.floor(), "ceiling": |x| x.ceil(), "ceil": |x| x.ceil(), "round": |x| x.round(),
    "int": |x| x.trunc(), "fraction": |x| x.fract(), "to_float": |x| x,
};

/// The functions of two arguments. Only compiled code uses this `%`, since Rhai has its own.
pub static BINARY: &[Binary] = table! {
    "pow": |x, y| libm::pow(x, y), "log": |x, base| libm::log(x) / libm::log(base),
    "atan": |x, y| libm::atan2(x, y), "hypot": |x, y| libm::hypot(x, y), "%": |x, y| x % y,
};

/// Whether this maths function is approximate, so that its last bit depends on the implementation.
pub fn is_rounded(name: &str) -> bool {
    let exact = ["sqrt", "floor", "ceiling", "ceil", "round", "int", "fraction", "to_float", "%"];
    let mut names = UNARY.iter().map(|known| known.0).chain(BINARY.iter().map(|known| known.0));
    names.any(|known| known == name) && !exact.contains(&name)
}

/// The address of the function with this name and arity, for compiled code to call.
pub fn address(name: &str, arity: usize) -> Option<usize> {
    match arity {
        1 => UNARY.iter().find(|known| known.0 == name).map(|known| known.1 as usize),
        2 => BINARY.iter().find(|known| known.0 == name).map(|known| known.1 as usize),
        _ => None,
    }
}

pub fn is_function_address(address: usize) -> bool {
    UNARY.iter().any(|known| known.1 as usize == address) || BINARY.iter().any(|known| known.1 as usize == address)
}

/// Calls the maths function at this address. Returns `None` if there is none with this many arguments.
pub fn call_at(address: usize, arguments: &[f64]) -> Option<f64> {
    match *arguments {
        [x] => UNARY.iter().find(|known| known.1 as usize == address).map(|known| known.1(x)),
        [x, y] => BINARY.iter().find(|known| known.1 as usize == address).map(|known| known.1(x, y)),
        _ => None,
    }
}

pub fn module() -> Module {
    let mut module = Module::new();
    for &(name, function) in UNARY {
        module.set_native_fn(name, move |x: f64| Ok(function(x)));
        module.set_native_fn(name, move |x: i64| Ok(function(x as f64)));
    }
    for &(name, function) in BINARY.iter().filter(|(name, _)| *name != "%") {
        module.set_native_fn(name, move |x: f64, y: f64| Ok(function(x, y)));
        module.set_native_fn(name, move |x: f64, y: i64| Ok(function(x, y as f64)));
        module.set_native_fn(name, move |x: i64, y: f64| Ok(function(x as f64, y)));
        module.set_native_fn(name, move |x: i64, y: i64| Ok(function(x as f64, y as f64)));
    }
    module.set_native_fn("to_int", |x: i64| Ok(x));
    module.set_native_fn("count_ones", |x: i64| Ok(i64::from(x.count_ones())));
    module.set_native_fn("leading_zeros", |x: i64| Ok(i64::from(x.leading_zeros())));
    module.set_native_fn("trailing_zeros", |x: i64| Ok(i64::from(x.trailing_zeros())));
    module
}
