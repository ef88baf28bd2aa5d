//! A named text, cheap to share between the errors that quote it.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
}

/// A range of bytes in a text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub source: Source,
    pub span: Range<usize>,
}

/// A location in a text. Lines and columns count from 1, and columns count characters, not bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct LineAndColumn {
    pub line: usize,
    pub column: usize,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n").into() }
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
    pub fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        start..start + part.len()
    }

    pub fn line_and_column(&self, offset: usize) -> LineAndColumn {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        LineAndColumn { line: before.matches('\n').count() + 1, column: line.chars().count() + 1 }
    }
}
