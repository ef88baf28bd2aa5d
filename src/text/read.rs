//! Reading a file that a person saved.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::source::Source;
use crate::{Error, Result, limits};

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(Error::io("read", path))?;
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Err(Error::input(format!("{} is larger than the limit of 1 MiB", path.display())));
        }
        Ok(Self::new(&path.display().to_string(), &encoding_rs::UTF_8.decode(&bytes).0))
    }
}
