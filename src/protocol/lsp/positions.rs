//! Between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use lsp_types::{Position, Range};

use crate::text::Source;

/// A position past the end of its line, or of the text, stands for that end.
pub fn offset_of(source: &Source, position: Position) -> usize {
    let text = source.text();
    let Some(line) = text.split('\n').nth(position.line as usize) else { return text.len() };
    let mut units = 0;
    let is_past = |&(_, c): &(usize, char)| {
        units += c.len_utf16();
        units > position.character as usize
    };
    source.span_of(line).start + line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at)
}

pub fn range_of(source: &Source, span: &std::ops::Range<usize>) -> Range {
    Range::new(position_of(source, span.start), position_of(source, span.end))
}

fn position_of(source: &Source, offset: usize) -> Position {
    let before = &source.text()[..source.text().floor_char_boundary(offset)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    Position::new(before.matches('\n').count() as u32, line.encode_utf16().count() as u32)
}
