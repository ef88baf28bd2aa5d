//! A named text, cheap to share between the errors that quote it.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::{Error, Result, limits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n").into() }
    }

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

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name without its folders, which differ from machine to machine.
    pub fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where `part`, a slice of this text, lies in it.
    pub fn span_of(&self, part: &str) -> std::ops::Range<usize> {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        start..start + part.len()
    }

    /// Both count from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}
