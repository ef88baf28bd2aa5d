//! Reading a file that a person saved.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use plotwright_core::text::{Source, has_extension};
use plotwright_core::{Error, Result, Rules, limits};

use crate::is_same_file;

pub fn read_source(path: &Path) -> Result<Source> {
    Ok(decoded(&path.display().to_string(), &read_bytes(path)?))
}

/// Reads a board that a user names, which is either a file in `folder` or the board's own text.
pub fn read_board(board: &Path, folder: &Path, rules: &Rules) -> Result<Source> {
    let path = folder.join(board);
    if let Some(text) = board.to_str()
        && (rules.set.notation().is_pasted_board(text) || text.starts_with('[') || text.contains('\n'))
        && !path.is_file()
    {
        return Ok(Source::new("--board", text));
    }
    read_source(&path)
}

/// Whether `source` is a version of the file at this path. The file need not exist.
pub fn is_text_of(source: &Source, path: &Path) -> bool {
    let own = Path::new(source.name());
    own == path || is_same_file(own, path)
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
