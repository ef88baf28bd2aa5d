//! Matches the tensors of a file to those of a model, whichever library wrote them, and reads their numbers.

use std::io::Read;

use half::{bf16, f16};
use plotwright_core::{Error, Result};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use crate::header::made_for_another;
use crate::shape::Tensor;
use crate::{Shape, Situations};

/// The types that a file without quantization may use. A quantized file, which has a `unit`, must use `I16`.
const PLAIN_TYPES: [Dtype; 6] = [Dtype::F32, Dtype::F64, Dtype::F16, Dtype::BF16, Dtype::I32, Dtype::I64];

/// How the weights of a network's layers lie in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// One row for each input, which is the layout that the manual documents.
    InOut,
    /// One row for each unit, which is the layout of PyTorch's `Linear`.
    OutIn,
}

/// Checks that the file has the required tensors and no others, and detects the layout of its weights.
pub fn check(contents: &Metadata, shape: &Shape, has_unit: bool, name: &str) -> Result<Layout> {
    let tensors = &shape.tensors();
    let misfit = |problem: String| Error::stored(format!("the model {name} {problem}"));
    for stored in contents.offset_keys() {
        let holds_situations = shape.situations().is_some() && Situations::TENSORS.contains(&&*stored);
        if !holds_situations && tensors.iter().all(|tensor| tensor.name != stored) {
            let error = misfit(format!("has a tensor `{stored}`, for which its `MODEL` has no place"));
            if let Some(kind) = stored.rsplit('.').next().filter(|kind| ["levels", "binary"].contains(kind))
                && tensors.iter().any(|tensor| tensor.name == "policy.weight")
            {
                return Err(error.help(format!("name its input in the metadata's `{kind}`, as docs/learning.md shows")));
            }
            return Err(error.suggest(&stored, tensors.iter().map(|tensor| &tensor.name)));
        }
    }
    let layout = layout_of(contents, tensors).map_err(|problem| {
        misfit(problem).help(
            "write every layer as (inputs, units), which in PyTorch is `weight.T.contiguous()`, \
             and `output.weight` as one row",
        )
    })?;
    for tensor @ Tensor { name: tensor_name, lengths, default, .. } in tensors {
        match contents.info(tensor_name) {
            None if default.is_none() => {
                return Err(misfit(format!("has no tensor `{tensor_name}`")).help(format!("its shape is {lengths:?}")));
            }
            Some(TensorInfo { dtype, .. })
                if !(if has_unit { *dtype == Dtype::I16 } else { PLAIN_TYPES.contains(dtype) }) =>
            {
                let wanted = if has_unit { Dtype::I16 } else { Dtype::F32 };
                return Err(misfit(format!("has `{tensor_name}` as {dtype:?}, and it must be {wanted:?}"))
                    .help("in NumPy, write `.astype(np.float32)`; or `np.int16`, with a `unit` in the metadata"));
            }
            Some(TensorInfo { shape, .. }) if !fits(tensor, shape, layout) => {
                let difference = format!("a `{tensor_name}` of the shape {shape:?}, not {lengths:?}");
                let error = made_for_another(name, &difference);
                return Err(match &**tensor_name {
                    _ if shape.iter().rev().eq(lengths) => error.help("transpose that tensor"),
                    "policy.weight" if shape.first() != lengths.first() => error.help(format!(
                        "it needs a row for each of the {} actions that these rules have, used or not",
                        lengths[0]
                    )),
                    _ => error,
                });
            }
            _ => {}
        }
    }
    Ok(layout)
}

fn is_layer(tensor: &Tensor) -> bool {
    tensor.name.starts_with("layer") && tensor.lengths.len() == 2
}

/// Whether a stored shape matches the tensor. Axes of length 1 do not affect the data's order, so they are ignored.
fn fits(tensor: &Tensor, shape: &[usize], layout: Layout) -> bool {
    let mut wanted: Vec<usize> = tensor.lengths.iter().copied().filter(|&length| length != 1).collect();
    if layout == Layout::OutIn && is_layer(tensor) {
        wanted.reverse();
    }
    shape.iter().filter(|&&length| length != 1).eq(&wanted)
}

/// Detects the layout from the non-square layers, since a square one fits either way. Fails if it is mixed or unclear.
fn layout_of(contents: &Metadata, tensors: &[Tensor]) -> Result<Layout, String> {
    let shape_of = |tensor: &Tensor| contents.info(&tensor.name).map(|info| &info.shape[..]);
    let (square, oblong): (Vec<&Tensor>, Vec<&Tensor>) =
        tensors.iter().filter(|tensor| is_layer(tensor)).partition(|tensor| tensor.lengths[0] == tensor.lengths[1]);
    let transposed =
        oblong.iter().find(|tensor| shape_of(tensor).is_some_and(|shape| shape.iter().rev().eq(&tensor.lengths)));
    let plain = oblong.iter().find(|tensor| shape_of(tensor) == Some(&tensor.lengths));
    let has_a_torch_output =
        contents.info("output.weight").is_some_and(|info| matches!(info.shape[..], [1, inputs] if inputs > 1));
    match (transposed, plain, square.iter().find(|tensor| tensor.lengths[0] > 1)) {
        (Some(transposed), Some(plain), _) => {
            Err(format!("has `{}` as (units, inputs), and `{}` as (inputs, units)", transposed.name, plain.name))
        }
        (Some(_), None, _) => Ok(Layout::OutIn),
        (None, None, Some(square)) if has_a_torch_output => {
            Err(format!("seems to come from PyTorch, and `{}` is square, so it may be turned either way", square.name))
        }
        _ => Ok(Layout::InOut),
    }
}

/// Reads one tensor as `f32`, transposing it if need be. `file` must be positioned at the tensor's data.
pub fn read(file: &mut impl Read, tensor: &Tensor, stored: Stored, numbers: &mut [f32]) -> std::io::Result<()> {
    match stored.dtype {
        Dtype::F64 => convert(file, numbers, |bytes| f64::from_le_bytes(bytes) as f32),
        Dtype::F16 => convert(file, numbers, |bytes| f16::from_le_bytes(bytes).to_f32()),
        Dtype::BF16 => convert(file, numbers, |bytes| bf16::from_le_bytes(bytes).to_f32()),
        Dtype::I16 => convert(file, numbers, |bytes| f32::from(i16::from_le_bytes(bytes)) * stored.unit),
        Dtype::I32 => convert(file, numbers, |bytes| i32::from_le_bytes(bytes) as f32),
        Dtype::I64 => convert(file, numbers, |bytes| i64::from_le_bytes(bytes) as f32),
        _ => file.read_exact(bytemuck::cast_slice_mut(numbers)),
    }?;
    if let (Layout::OutIn, true, &[inputs, units]) = (stored.layout, is_layer(tensor), &tensor.lengths[..]) {
        let by_unit = numbers.to_vec();
        for (place, number) in numbers.iter_mut().enumerate() {
            *number = by_unit[place % units * inputs + place / units];
        }
    }
    Ok(())
}

/// How one tensor is encoded in a file.
#[derive(Clone, Copy)]
pub struct Stored {
    pub dtype: Dtype,
    pub unit: f32,
    pub layout: Layout,
}

fn convert<const BYTES: usize>(
    file: &mut impl Read,
    numbers: &mut [f32],
    number_of: impl Fn([u8; BYTES]) -> f32,
) -> std::io::Result<()> {
    let mut stored = vec![[0; BYTES]; numbers.len()];
    file.read_exact(stored.as_flattened_mut())?;
    for (number, bytes) in numbers.iter_mut().zip(stored) {
        *number = number_of(bytes);
    }
    Ok(())
}

/// Reads a tensor of integers. Returns `None` if it is of another type.
pub fn integers(dtype: Dtype, bytes: &[u8]) -> Option<Vec<i64>> {
    fn widened<const BYTES: usize, T: Into<i64>>(bytes: &[u8], read: fn([u8; BYTES]) -> T) -> Vec<i64> {
        bytes.as_chunks().0.iter().map(|&number| read(number).into()).collect()
    }
    match dtype {
        Dtype::I8 => Some(widened(bytes, i8::from_le_bytes)),
        Dtype::I16 => Some(widened(bytes, i16::from_le_bytes)),
        Dtype::I32 => Some(widened(bytes, i32::from_le_bytes)),
        Dtype::I64 => Some(widened(bytes, i64::from_le_bytes)),
        _ => None,
    }
}

/// The bytes of a tensor of integers, in the narrowest type that holds them all.
pub fn narrowest(integers: &[i64]) -> (Dtype, Vec<u8>) {
    let holds_all = |dtype: &Dtype| integers.iter().all(|number| matches!(number >> (dtype.bitsize() - 1), 0 | -1));
    let dtype = [Dtype::I8, Dtype::I16, Dtype::I32].into_iter().find(holds_all).unwrap_or(Dtype::I64);
    (dtype, integers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(dtype.bitsize() / 8)).collect())
}
