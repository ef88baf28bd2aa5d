//! Reading a file that a person saved.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::has_extension;
use super::source::Source;
use crate::{Error, Result, limits};

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(decoded(&path.display().to_string(), &read_bytes(path)?))
    }
}

pub(super) fn decoded(name: &str, bytes: &[u8]) -> Source {
    Source::new(name, &encoding_rs::UTF_8.decode(bytes).0)
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let limit = if has_extension(path, "json") { limits::DATA_BYTES } else { limits::FILE_BYTES };
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(Error::io("read", path))?;
    if bytes.len() as u64 > limit {
        return Err(Error::input(format!("{} is larger than the limit of {} MiB", path.display(), limit >> 20)));
    }
    Ok(bytes)
}
