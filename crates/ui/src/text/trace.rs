//! The CSV file of `play --trace`: one row per decision, in game order even when games are played in parallel.

use std::fs::File;
use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use plotwright_arena::TracedDecision;
use plotwright_core::{Error, Result};
use tempfile::{NamedTempFile, TempPath};

use super::csv::{as_text, cell};

const FIRST_COLUMNS: [&str; 6] = ["game", "move_number", "plot", "move", "value", "score"];
/// A game buffers this many bytes of rows. If earlier games are still running, it then spills to a temporary file.
const BYTES_IN_MEMORY: usize = 32 << 10;

pub struct TraceFile {
    path: PathBuf,
    primitives: Vec<String>,
    output: Mutex<Output>,
}

struct Output {
    file: File,
    /// The number of the game whose rows go into the file next. Games are numbered from 1.
    due: u64,
}

/// The rows of one game that are not in the file yet.
pub struct GameTrace<'a> {
    file: &'a TraceFile,
    game: u64,
    /// The latest decision. Its row cannot be written until the score after the move is known.
    latest: Option<TracedDecision>,
    rows: Vec<u8>,
    /// Rows spilled to a temporary file. The file is kept closed, because thousands of games may be waiting to write.
    spilled_rows: Option<TempPath>,
}

impl TraceFile {
    pub fn create(path: &Path, primitives: Vec<String>) -> Result<Self> {
        let mut file = File::create(path).map_err(Error::io("write", path))?;
        let titles = FIRST_COLUMNS.into_iter().chain(primitives.iter().map(String::as_str));
        write_row(&mut file, titles.map(as_text)).map_err(Error::io("write", path))?;
        Ok(Self { path: path.to_owned(), primitives, output: Mutex::new(Output { file, due: 1 }) })
    }

    pub fn game(&self, game: u64) -> GameTrace<'_> {
        GameTrace { file: self, game, latest: None, rows: Vec::new(), spilled_rows: None }
    }

    fn output(&self) -> MutexGuard<'_, Output> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl GameTrace<'_> {
    pub fn add(&mut self, decision: TracedDecision) -> Result<()> {
        self.close_row(decision.score_before)?;
        self.latest = Some(decision);
        if self.rows.len() > BYTES_IN_MEMORY {
            self.flush()?;
        }
        Ok(())
    }

    /// Writes the game's remaining rows. It must be called for the games in the order of their numbers.
    pub fn end(mut self, score: i64) -> Result<()> {
        self.close_row(score)?;
        self.flush()?;
        self.file.output().due += 1;
        Ok(())
    }

    fn close_row(&mut self, score: i64) -> Result<()> {
        let Some(decision) = self.latest.take() else { return Ok(()) };
        let first_cells = [
            self.game.to_string(),
            decision.move_number.to_string(),
            as_text(&decision.plot),
            as_text(&decision.move_name),
            decision.trace.value.map(|value| value.to_string()).unwrap_or_default(),
            score.to_string(),
        ];
        let reading_of = |name: &String| decision.trace.readings.iter().find(|reading| reading.name == *name);
        let readings = self.file.primitives.iter().map(reading_of);
        let cells = readings.map(|reading| reading.map(|reading| cell(&reading.value)).unwrap_or_default());
        write_row(&mut self.rows, first_cells.into_iter().chain(cells)).map_err(Error::io("write", &self.file.path))
    }

    fn flush(&mut self) -> Result<()> {
        let file = self.file;
        let mut output = file.output();
        if output.due == self.game {
            return self.write_out(&mut output.file).map_err(Error::io("write", &file.path));
        }
        drop(output);
        self.spill().map_err(Error::io("write to", &std::env::temp_dir()))
    }

    fn write_out(&mut self, file: &mut File) -> io::Result<()> {
        if let Some(earlier) = self.spilled_rows.take() {
            io::copy(&mut File::open(&earlier)?, file)?;
        }
        file.write_all(&std::mem::take(&mut self.rows))
    }

    fn spill(&mut self) -> io::Result<()> {
        let path = match self.spilled_rows.take() {
            Some(path) => path,
            None => NamedTempFile::new()?.into_temp_path(),
        };
        File::options().append(true).open(&path)?.write_all(&std::mem::take(&mut self.rows))?;
        self.spilled_rows = Some(path);
        Ok(())
    }
}

fn write_row(to: impl Write, cells: impl Iterator<Item = String>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(to);
    writer.write_record(cells)?;
    writer.flush()
}
