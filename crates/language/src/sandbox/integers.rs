//! The functions on integers that bitboards and hashes need, which Rhai's library lacks.

use plotwright_core::Error;
use rhai::Module;

use super::values::fail;

pub fn module() -> Module {
    let mut module = Module::new();
    module.set_native_fn("to_int", |flag: bool| Ok(i64::from(flag)));
    module.set_native_fn("wrapping_add", |a: i64, b: i64| Ok(a.wrapping_add(b)));
    module.set_native_fn("wrapping_sub", |a: i64, b: i64| Ok(a.wrapping_sub(b)));
    module.set_native_fn("wrapping_mul", |a: i64, b: i64| Ok(a.wrapping_mul(b)));
    module.set_native_fn("unsigned_shift_right", |bits: i64, places: i64| match places {
        0..64 => Ok((bits.cast_unsigned() >> places).cast_signed()),
        64.. => Ok(0),
        _ => Err(fail(Error::script(format!("`unsigned_shift_right` cannot shift by {places} places")))),
    });
    module
}
