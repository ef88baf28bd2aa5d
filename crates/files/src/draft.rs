//! Edits a text file in memory, keeping its encoding, its line endings and every byte that is not replaced.

use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use plotwright_core::Result;
use plotwright_core::text::Source;

use crate::read::{decoded, read_bytes};

pub struct FileEdit {
    bytes: Vec<u8>,
    source: Source,
}

impl FileEdit {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_bytes(path)?;
        Ok(Self { source: decoded(&path.display().to_string(), &bytes), bytes })
    }

    /// A file that does not exist yet.
    pub fn empty(path: &Path) -> Self {
        Self { source: Source::new(&path.display().to_string(), ""), bytes: Vec::new() }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Replaces a span of the decoded text. Both ends must be before an ASCII character, or at the end of the text.
    pub fn replace(&mut self, span: Range<usize>, text: &str) {
        let units = self.units();
        let line_end = match units.iter().position(|&unit| unit == u16::from(b'\r')) {
            Some(at) if units.get(at + 1) == Some(&u16::from(b'\n')) => "\r\n",
            Some(_) => "\r",
            None => "\n",
        };
        let bytes = self.byte_offset(span.start, &units)..self.byte_offset(span.end, &units);
        let encoded = self.encoded(&text.replace('\n', line_end));
        self.bytes.splice(bytes, encoded);
        self.source = decoded(self.source.name(), &self.bytes);
    }

    /// The file's encoding, if that is UTF-16.
    fn wide_encoding(&self) -> Option<&'static Encoding> {
        let (encoding, _) = Encoding::for_bom(&self.bytes)?;
        [UTF_16LE, UTF_16BE].contains(&encoding).then_some(encoding)
    }

    fn units(&self) -> Vec<u16> {
        let Some(encoding) = self.wide_encoding() else { return self.bytes.iter().copied().map(u16::from).collect() };
        let unit = if encoding == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
        self.bytes.as_chunks().0.iter().copied().map(unit).collect()
    }

    fn encoded(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.wide_encoding() else { return text.into() };
        let bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        text.encode_utf16().flat_map(bytes).collect()
    }

    /// Maps an offset in the decoded text to one in the file by counting ASCII characters, which decoding preserves.
    fn byte_offset(&self, offset: usize, units: &[u16]) -> usize {
        let before = self.source.text()[..offset].bytes().filter(u8::is_ascii).count();
        let ends_a_line_again = |at: usize| at > 0 && units[at - 1..=at] == [b'\r', b'\n'].map(u16::from);
        let unit = (0..units.len()).filter(|&at| units[at] < 0x80 && !ends_a_line_again(at)).nth(before);
        let width = if self.wide_encoding().is_some() { 2 } else { 1 };
        unit.unwrap_or(units.len()) * width
    }
}
