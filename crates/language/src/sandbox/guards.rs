//! The functions in which `load::receivers` wraps the receiver of a method.

use rhai::{Dynamic, Module};

pub const READ_ONLY: &str = "read_only__pw";
pub const COPY: &str = "copy__pw";

pub fn module() -> Module {
    let mut module = Module::new();
    module.set_native_fn(READ_ONLY, |value: Dynamic| Ok(value.flatten().into_read_only()));
    module.set_native_fn(COPY, |value: Dynamic| Ok(value.flatten()));
    module
}
