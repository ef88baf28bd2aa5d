//! Models as safetensors files. `docs/learning.md` gives the layout.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use plotwright_core::{Error, Result, limits};
use plotwright_files::stored;
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorView};

use crate::header::{Header, damaged};
use crate::stored_tensors::Stored;
use crate::{Floats, Form, Model, Precision, Shape, Situations, stored_tensors};

pub const EXTENSION: &str = "safetensors";
/// A safetensors file begins with the length of its JSON header, in this many bytes.
const LENGTH_BYTES: u64 = 8;

// Numbers are copied between files and memory without swapping bytes.
const _: () = assert!(cfg!(target_endian = "little"));

/// Reads a model of the given shape from a file.
pub fn read_file(path: &Path, shape: &Shape) -> Result<Model> {
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return Err(Error::stored(format!("the model {} is not a file", path.display())));
    }
    read(File::open(path).map_err(Error::io("read", path))?, shape, &path.to_string_lossy())
}

/// Reads a model. A file that was made for another shape is refused before its tensors are read.
pub fn read(mut file: impl Read + Seek, shape: &Shape, name: &str) -> Result<Model> {
    let contents = read_contents(&mut file, name)?;
    let (header, mut shape) = Header::read(contents.metadata().as_ref(), shape, name)?;
    let failure = || Error::io("read", Path::new(name));
    let data_start = file.stream_position().map_err(failure())?;
    if let Form::Equilibrium(solved) = &mut shape.form {
        solved.situations = read_situations(&mut file, &contents, data_start, name)?.into();
    }
    let layout = stored_tensors::check(&contents, &shape, header.unit.is_some(), name)?;

    let mut numbers = Floats::zeros(shape.numbers())?;
    for tensor in &shape.tensors() {
        let numbers = &mut numbers[tensor.span()];
        let Some(info) = contents.info(&tensor.name) else {
            numbers.fill(tensor.default.unwrap_or(0.0));
            continue;
        };
        file.seek(SeekFrom::Start(data_start + info.data_offsets.0 as u64)).map_err(failure())?;
        let stored = Stored { dtype: info.dtype, unit: header.unit.unwrap_or(1.0), layout };
        stored_tensors::read(&mut file, tensor, stored, numbers).map_err(failure())?;
    }

    let precision = header.unit.map_or(Precision::Floats, Precision::Quantized);
    let model = Model::new(shape, numbers, precision, header.training);
    let model = model.map_err(|error| damaged(name, error.message()))?;
    if header.fingerprint.is_some_and(|fingerprint| fingerprint != model.fingerprint) {
        return Err(damaged(name, "its numbers do not match its fingerprint"));
    }
    Ok(model)
}

fn read_situations(
    file: &mut (impl Read + Seek),
    contents: &Metadata,
    data_start: u64,
    name: &str,
) -> Result<Situations> {
    let mut tensors: [Vec<i64>; 4] = Default::default();
    for (tensor, integers) in Situations::TENSORS.into_iter().zip(&mut tensors) {
        let info = contents.info(tensor).ok_or_else(|| damaged(name, format_args!("it has no tensor `{tensor}`")))?;
        if info.shape.iter().product::<usize>() > limits::MODEL_NUMBERS {
            return Err(damaged(name, format_args!("`{tensor}` is too large for a model")));
        }
        let (start, end) = info.data_offsets;
        let mut bytes = vec![0; end - start];
        let read = file.seek(SeekFrom::Start(data_start + start as u64)).and_then(|_| file.read_exact(&mut bytes));
        read.map_err(Error::io("read", Path::new(name)))?;
        *integers = stored_tensors::integers(info.dtype, &bytes)
            .ok_or_else(|| damaged(name, format_args!("`{tensor}` must hold signed integers")))?;
    }
    Situations::of_tensors(tensors).ok_or_else(|| damaged(name, "its `lengths` do not add up to its `items`"))
}

/// Reads the safetensors header, and leaves the file positioned at the start of the tensor data.
fn read_contents(file: &mut (impl Read + Seek), name: &str) -> Result<Metadata> {
    let failure = || Error::io("read", Path::new(name));
    let size = file.seek(SeekFrom::End(0)).map_err(failure())?;
    file.rewind().map_err(failure())?;
    let mut start = [0xff; LENGTH_BYTES as usize];
    if size >= LENGTH_BYTES {
        file.read_exact(&mut start).map_err(failure())?;
    }
    let length = u64::from_le_bytes(start);
    if length > size && length > limits::MODEL_HEADER_BYTES {
        return Err(
            other_kind(&start, name).unwrap_or_else(|| damaged(name, "it does not begin as a safetensors file does"))
        );
    }
    if length > limits::MODEL_HEADER_BYTES {
        let limit = limits::MODEL_HEADER_BYTES / 1_000_000;
        return Err(Error::stored(format!("the model {name} has a header past the limit of {limit} MB"))
            .help("write less in its metadata"));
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

/// Recognises, by their first bytes, the kinds of file that people often mistake for a model, and says what to do.
fn other_kind(start: &[u8], name: &str) -> Option<Error> {
    let (kind, help) = if start.starts_with(b"version ") {
        (
            "a Git LFS pointer, and not the model that it stands for",
            "run `git lfs pull` in its repository, or download the file itself",
        )
    } else if start.starts_with(b"PK\x03\x04") || start.starts_with(b"\x93NUMPY") {
        ("a file of PyTorch's or NumPy's own", "write it with the `safetensors` package, as docs/learning.md shows")
    } else {
        return None;
    };
    Some(Error::stored(format!("{name} is {kind}")).help(help))
}

/// Writes the model atomically.
pub fn write_file(model: &Model, path: &Path) -> Result<()> {
    stored::replace(path, &file_bytes(model)?)
}

pub fn file_bytes(model: &Model) -> Result<Vec<u8>> {
    let path = Path::new("a model");
    let integers: Vec<i16>;
    let (dtype, bytes): (Dtype, &[u8]) = match model.precision {
        Precision::Floats => (Dtype::F32, bytemuck::cast_slice(&model.numbers)),
        Precision::Quantized(unit) => {
            integers = model.numbers.iter().map(|number| (number / unit).round_ties_even() as i16).collect();
            (Dtype::I16, bytemuck::cast_slice(&integers))
        }
    };
    let width = dtype.bitsize() / 8;
    let mut views = Vec::new();
    for tensor in model.shape.tensors() {
        let data = &bytes[width * tensor.start..width * tensor.end()];
        views.push((tensor.name, TensorView::new(dtype, tensor.lengths, data).map_err(Error::io("write", path))?));
    }
    let situations = model.shape.situations().into_iter().flat_map(Situations::as_tensors);
    let situations = Vec::from_iter(situations.map(|tensor| (tensor.len(), stored_tensors::narrowest(&tensor))));
    for (name, (length, (dtype, data))) in Situations::TENSORS.into_iter().zip(&situations) {
        views.push((name.to_owned(), TensorView::new(*dtype, vec![*length], data).map_err(Error::io("write", path))?));
    }
    let metadata = Header::metadata_of(model).map_err(Error::io("write", path))?;
    safetensors::serialize(views, Some(metadata)).map_err(Error::io("write", path))
}
