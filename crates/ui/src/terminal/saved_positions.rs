//! Saves the position in view to a file that `--board` reads.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use plotwright_arena::controller::{MatchController, SeatPosition};
use plotwright_core::text::quoted_for_a_shell;
use plotwright_core::{Error, Result};

#[derive(Clone, Default)]
pub struct PositionSaver {
    /// The folder that positions are saved in. By default it is the current one.
    pub folder: PathBuf,
    /// The command-line options that select the current rules, for the `explain` command that `save` suggests.
    pub rule_options: String,
}

impl PositionSaver {
    /// Saves the position to a new file. Returns a message for the user, with a command that explains the position.
    pub fn save(&self, controller: &MatchController) -> Result<String> {
        let SeatPosition { side, position, .. } = controller.written_position()?;
        let path = write_new(&self.folder, &controller.rules().saved_position(&position))?;
        let file = quoted_for_a_shell(&path.to_string_lossy());
        let contestants = &controller.series().contestants;
        let script = contestants[side..].iter().chain(contestants).find_map(|contestant| contestant.live());
        let strategy =
            script.map_or_else(|| "STRATEGY".to_owned(), |script| quoted_for_a_shell(&script.spec().source.as_typed()));
        Ok(format!("saved {file}: plotwright explain {strategy} --board {file}{}", self.rule_options))
    }
}

/// Writes `text` to the first of `position-1.txt`, `position-2.txt`, ... that does not exist yet.
fn write_new(folder: &Path, text: &str) -> Result<PathBuf> {
    let mut number = 1;
    loop {
        let path = folder.join(format!("position-{number}.txt"));
        match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(cause) => return Err(Error::io("write", &path)(cause)),
            Ok(()) => return Ok(path),
        }
    }
}
