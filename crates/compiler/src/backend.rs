//! Has Cranelift generate machine code, and owns that code.

use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::Configurable;
use cranelift_codegen::{ir as clif, settings};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module};

use crate::context::Context;
use crate::emitter::Emitter;
use crate::graph::Graph;

type Failure = Box<dyn std::error::Error>;
type NativeFunction = unsafe extern "C" fn(&mut Context<'_>, usize, usize) -> usize;

/// Machine code, which is freed with its last user.
pub struct Code {
    /// Takes the first lane and the end of the lanes. Returns the lane at which it bailed, or the end.
    pub entry: NativeFunction,
    functions: Vec<Graph>,
    /// Locked only because a module cannot otherwise be shared between threads.
    module: Mutex<Option<JITModule>>,
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: `entry` is the only pointer into the code, and it is dropped with `self`.
            unsafe { module.free_memory() }
        }
    }
}

static ISA: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(|| isa().map_err(|cause| cause.to_string()));
static IN_USE: Mutex<Vec<Weak<Code>>> = Mutex::new(Vec::new());

/// Generates machine code, or reuses live code with identical IR, so that editing only weights compiles nothing.
pub fn code(functions: Vec<Graph>) -> Result<Arc<Code>, Failure> {
    let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(same) = in_use().iter().filter_map(Weak::upgrade).find(|code| code.functions == functions) {
        return Ok(same);
    }
    let code = Arc::new(generate(functions)?);
    in_use().retain(|code| code.strong_count() > 0);
    in_use().push(Arc::downgrade(&code));
    Ok(code)
}

fn isa() -> Result<OwnedTargetIsa, Failure> {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed")?;
    flags.set("enable_probestack", "true")?;
    flags.set("probestack_strategy", "inline")?;
    flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" })?;
    Ok(cranelift_native::builder()?.finish(settings::Flags::new(flags))?)
}

fn generate(functions: Vec<Graph>) -> Result<Code, Failure> {
    let mut module = JITModule::new(JITBuilder::with_isa(ISA.clone()?, cranelift_module::default_libcall_names()));
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(types::I64); 3];
    signature.returns = vec![AbiParam::new(types::I64)];
    let ids: Vec<FuncId> = functions
        .iter()
        .map(|_| module.declare_anonymous_function(&signature).map_err(Failure::from))
        .collect::<Result<_, _>>()?;
    let mut context = module.make_context();
    let mut scratch = FunctionBuilderContext::new();
    for (index, function) in functions.iter().enumerate() {
        context.func.signature = signature.clone();
        let callees: Vec<clif::FuncRef> =
            ids.iter().map(|&id| module.declare_func_in_func(id, &mut context.func)).collect();
        // Each function is mapped separately, perhaps too far from the others for a 32-bit call.
        for &callee in &callees {
            context.func.dfg.ext_funcs[callee].colocated = false;
        }
        let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        Emitter::run(builder, function, callees, index == 0).finalize(module.target_config());
        module.define_function(ids[index], &mut context)?;
        module.clear_context(&mut context);
    }
    module.finalize_definitions()?;
    // SAFETY: the function was built with this signature, in the platform's C calling convention.
    let entry = unsafe { std::mem::transmute::<*const u8, NativeFunction>(module.get_finalized_function(ids[0])) };
    Ok(Code { entry, functions, module: Mutex::new(Some(module)) })
}
