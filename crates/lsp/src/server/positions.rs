//! Converts between byte offsets and the protocol's positions, whose columns count UTF-16 code units.

use lsp_types::{Position, Range};
use plotwright_core::text::Source;

pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn of(source: &'a Source) -> Self {
        let text = source.text();
        let later_starts = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text, starts: std::iter::once(0).chain(later_starts).collect() }
    }

    /// The byte offset of a position, clamped to the end of its line or of the text.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        let is_there = |c: char| {
            units += c.len_utf16();
            units > position.character as usize || c == '\n'
        };
        self.text[start..].find(is_there).map_or(self.text.len(), |column| start + column)
    }

    pub fn range(&self, span: &std::ops::Range<usize>) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, self.text[self.starts[line]..offset].encode_utf16().count() as u32)
    }
}
