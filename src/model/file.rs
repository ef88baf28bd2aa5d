//! Models as safetensors files. `docs/learning.md` gives the layout.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo, TensorView};

use super::header::{Header, damaged, made_for_another};
use super::loaded::{Model, Precision};
use super::memory::Floats;
use super::shape::{Shape, Tensor};
use crate::{Error, Result, limits, stored};

pub const EXTENSION: &str = "safetensors";
/// The file begins with the length of its table of contents.
const LENGTH_BYTES: u64 = 8;

// Numbers go between files and memory as they are.
const _: () = assert!(cfg!(target_endian = "little"));

pub fn read_file(path: &Path, shape: &Shape) -> Result<Model> {
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return Err(Error::stored(format!("the model {} is not a file", path.display())));
    }
    read(File::open(path).map_err(Error::io("read", path))?, shape, &path.to_string_lossy())
}

/// A file that is not for this shape is refused before its numbers are read.
pub fn read(mut file: impl Read + Seek, shape: &Shape, name: &str) -> Result<Model> {
    let contents = read_contents(&mut file, name)?;
    let header = Header::read(contents.metadata().as_ref(), shape, name)?;
    let tensors = shape.tensors();
    check_tensors(&contents, &tensors, header.unit.is_some(), name)?;

    let failure = || Error::io("read", Path::new(name));
    let data_start = file.stream_position().map_err(failure())?;
    let mut numbers = Floats::zeros(shape.numbers())?;
    for tensor in &tensors {
        let numbers = &mut numbers[tensor.span()];
        let Some(info) = contents.info(&tensor.name) else {
            numbers.fill(tensor.default.unwrap_or(0.0));
            continue;
        };
        file.seek(SeekFrom::Start(data_start + info.data_offsets.0 as u64)).map_err(failure())?;
        read_numbers(&mut file, header.unit, numbers).map_err(failure())?;
    }

    let precision = header.unit.map_or(Precision::Floats, Precision::Units);
    let model = Model::new(shape.clone(), numbers, precision, header.training);
    let model = model.map_err(|error| damaged(name, error.message()))?;
    if header.fingerprint.is_some_and(|fingerprint| fingerprint != model.fingerprint) {
        return Err(damaged(name, "its numbers do not match its fingerprint"));
    }
    Ok(model)
}

/// Leaves the file at the start of its numbers.
fn read_contents(file: &mut (impl Read + Seek), name: &str) -> Result<Metadata> {
    let failure = || Error::io("read", Path::new(name));
    let size = file.seek(SeekFrom::End(0)).map_err(failure())?;
    file.rewind().map_err(failure())?;
    let mut length = [0xff; LENGTH_BYTES as usize];
    if size >= LENGTH_BYTES {
        file.read_exact(&mut length).map_err(failure())?;
    }
    let length = u64::from_le_bytes(length);
    if length > limits::MODEL_HEADER_BYTES {
        return Err(damaged(name, "it does not begin as a safetensors file does"));
    }
    let mut text = Vec::new();
    file.take(length).read_to_end(&mut text).map_err(failure())?;
    let contents: Metadata = serde_json::from_slice(&text).map_err(|cause| damaged(name, cause))?;
    let whole_size = (LENGTH_BYTES + length).saturating_add(contents.data_len() as u64);
    if size != whole_size {
        return Err(damaged(name, format_args!("it has {size} bytes, and should have {whole_size}")));
    }
    Ok(contents)
}

fn check_tensors(contents: &Metadata, tensors: &[Tensor], has_unit: bool, name: &str) -> Result<()> {
    let misfit = |problem: String| Error::stored(format!("the model {name} {problem}"));
    for stored in contents.offset_keys() {
        if tensors.iter().all(|tensor| tensor.name != stored) {
            let error = misfit(format!("has a tensor `{stored}`, for which its `MODEL` has no place"));
            return Err(error.suggest(&stored, tensors.iter().map(|tensor| &tensor.name)));
        }
    }
    let wanted = if has_unit { Dtype::I16 } else { Dtype::F32 };
    for Tensor { name: tensor, lengths, default, .. } in tensors {
        match contents.info(tensor) {
            None if default.is_none() => {
                return Err(misfit(format!("has no tensor `{tensor}`")).help(format!("its shape is {lengths:?}")));
            }
            Some(TensorInfo { dtype, .. }) if *dtype != wanted => {
                return Err(misfit(format!("has `{tensor}` as {dtype:?}, and it must be {wanted:?}"))
                    .help("in NumPy, write `.astype(np.float32)`; or `np.int16`, with a `unit` in the metadata"));
            }
            Some(TensorInfo { shape, .. }) if shape != lengths => {
                return Err(made_for_another(name, &format!("a `{tensor}` of the shape {shape:?}, not {lengths:?}")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn read_numbers(file: &mut impl Read, unit: Option<f32>, numbers: &mut [f32]) -> std::io::Result<()> {
    let Some(unit) = unit else { return file.read_exact(bytemuck::cast_slice_mut(numbers)) };
    let mut wholes = vec![0_i16; numbers.len()];
    file.read_exact(bytemuck::cast_slice_mut(&mut wholes))?;
    for (number, whole) in numbers.iter_mut().zip(wholes) {
        *number = f32::from(whole) * unit;
    }
    Ok(())
}

/// Whole or not at all.
pub fn write_file(model: &Model, path: &Path) -> Result<()> {
    let wholes: Vec<i16>;
    let (dtype, bytes): (Dtype, &[u8]) = match model.precision {
        Precision::Floats => (Dtype::F32, bytemuck::cast_slice(&model.numbers)),
        Precision::Units(unit) => {
            wholes = model.numbers.iter().map(|number| (number / unit).round_ties_even() as i16).collect();
            (Dtype::I16, bytemuck::cast_slice(&wholes))
        }
    };
    let width = dtype.bitsize() / 8;
    let mut views = Vec::new();
    for tensor in model.shape.tensors() {
        let data = &bytes[width * tensor.start..width * tensor.end()];
        views.push((tensor.name, TensorView::new(dtype, tensor.lengths, data).map_err(Error::io("write", path))?));
    }
    let metadata = Header::metadata_of(model).map_err(Error::io("write", path))?;
    let file = safetensors::serialize(views, Some(metadata)).map_err(Error::io("write", path))?;
    stored::replace(path, &file)
}
