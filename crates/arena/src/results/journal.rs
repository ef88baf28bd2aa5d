//! Reads and writes `games.jsonl`, an append-only journal with one finished game per line.

use std::fs::File;
use std::io;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use plotwright_core::{Error, Result};
use plotwright_files::folder_of;
use serde::Serialize;

use crate::Record;

pub const FILE: &str = "games.jsonl";
const SYNC_AFTER: Duration = Duration::from_millis(500);

/// A journal line: a record and its checksum.
#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    record: &'a Record,
    check: u32,
}

#[derive(Clone, Copy, Default)]
pub struct LinePlace {
    /// The line number, from 1.
    pub number: u64,
    pub offset: u64,
}

/// Calls `visit` with each non-blank line. A missing journal counts as empty.
pub fn lines(folder: &Path, mut visit: impl FnMut(LinePlace, &[u8]) -> Result<()>) -> Result<()> {
    let path = folder.join(FILE);
    let mut reader = match File::open(&path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => BufReader::with_capacity(1 << 16, file.map_err(Error::io("read", &path))?),
    };
    let mut line = Vec::new();
    let mut place = LinePlace::default();
    while reader.read_until(b'\n', &mut line).map_err(Error::io("read", &path))? > 0 {
        place.number += 1;
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        place.offset += (line.len() - text.len()) as u64;
        if !text.trim_ascii().is_empty() {
            visit(place, text)?;
        }
        place.offset += text.len() as u64;
        line.clear();
    }
    Ok(())
}

/// Reads the record at a byte offset that `lines` reported. Returns `None` if it can no longer be read.
pub fn record_at(folder: &Path, offset: u64) -> Option<Record> {
    let mut file = File::open(folder.join(FILE)).ok()?;
    file.seek(SeekFrom::Start(offset)).ok()?;
    serde_json::from_str(&BufReader::new(file).lines().next()?.ok()?).ok()
}

pub struct Writer {
    path: PathBuf,
    file: BufWriter<File>,
    /// When the oldest game that may not have reached the disk was written.
    unsynced_since: Option<Instant>,
}

impl Writer {
    /// Opens the journal for appending. The caller must hold the folder's lock.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let open = || {
            let mut file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            mend_last_line(&mut file)?;
            io::Result::Ok(BufWriter::with_capacity(1 << 16, file))
        };
        Ok(Self { file: open().map_err(Error::io("open", &path))?, path, unsynced_since: None })
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        self.unsynced_since.get_or_insert_with(Instant::now);
        let written = serde_json::to_writer(&mut self.file, &Line { record, check: record.checksum() })
            .map_err(io::Error::from)
            .and_then(|()| self.file.write_all(b"\n"));
        written.map_err(|cause| self.failed(cause))
    }

    /// Flushes to the operating system, so that games survive a crash. Also syncs to disk once `SYNC_AFTER` has passed.
    /// Call it often, since a power cut can lose the games since the last sync.
    pub fn flush(&mut self) -> Result<()> {
        if self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_AFTER) {
            return self.sync();
        }
        self.file.flush().map_err(|cause| self.failed(cause))
    }

    pub fn sync(&mut self) -> Result<()> {
        self.file.flush().map_err(|cause| self.failed(cause))?;
        if self.unsynced_since.take().is_some() {
            self.file.get_ref().sync_data().map_err(|cause| self.failed(cause))?;
            // Sync the folder too, so that its entries for new files are durable. Not every system supports that.
            let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::io("write", &self.path)(cause)
            .help("the games written so far are safe; mend that, and run again with the same `--out` to resume")
    }
}

/// Truncates a last line that a crash left incomplete, or adds the newline to a complete one. Seeks to the end.
fn mend_last_line(file: &mut File) -> io::Result<()> {
    const CHUNK: u64 = 1 << 16;
    let mut start = file.seek(SeekFrom::End(0))?;
    let mut chunk = Vec::new();
    while start > 0 {
        let from = file.seek(SeekFrom::Start(start.saturating_sub(CHUNK)))?;
        chunk.resize((start - from) as usize, 0);
        file.read_exact(&mut chunk)?;
        let line_break = chunk.iter().rposition(|&byte| byte == b'\n');
        start = from + line_break.map_or(0, |at| at as u64 + 1);
        if line_break.is_some() {
            break;
        }
    }
    file.seek(SeekFrom::Start(start))?;
    let is_whole = serde_json::from_reader::<_, Record>(BufReader::new(&*file)).is_ok();
    if !is_whole {
        file.set_len(start)?;
    }
    file.seek(SeekFrom::End(0))?;
    file.write_all(if is_whole { b"\n" } else { b"" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flush_syncs_games_that_have_waited_long_enough() {
        let folder = tempfile::tempdir().unwrap();
        let mut writer = Writer::open(folder.path()).unwrap();
        writer.append(&Record::new(1, 0, 0, Vec::new())).unwrap();
        writer.unsynced_since = writer.unsynced_since.map(|since| since - SYNC_AFTER);
        assert!(writer.unsynced_since.is_some());
        writer.flush().unwrap();
        assert!(writer.unsynced_since.is_none());
    }
}
