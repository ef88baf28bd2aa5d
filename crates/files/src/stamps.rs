//! Waits until any of some files has been saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use plotwright_core::cancel;

use crate::FileWatcher;

/// Editors write a file in several steps, so a save is over only once the file has stayed as it is for this long.
const SETTLE: Duration = Duration::from_millis(40);

/// Each file's length and time of change, or `None` if it does not exist.
#[derive(PartialEq)]
pub struct FileStamps(BTreeMap<PathBuf, Option<(u64, SystemTime)>>);

impl FileStamps {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        Self(files.into_iter().map(|path| (path.clone(), stamp(path))).collect())
    }

    /// Stamps those of the files that have no stamp yet.
    pub fn add(&mut self, files: &BTreeSet<PathBuf>) {
        for path in files {
            self.0.entry(path.clone()).or_insert_with(|| stamp(path));
        }
    }

    /// Returns false if the work is cancelled first.
    pub fn wait_for_a_change(mut self) -> bool {
        let mut watcher = FileWatcher::new();
        watcher.watch(self.0.keys().map(PathBuf::as_path));
        while !self.renew() {
            if cancel::is_cancelled() {
                return false;
            }
            watcher.wait();
        }
        loop {
            std::thread::sleep(SETTLE);
            if !self.renew() || cancel::is_cancelled() {
                return !cancel::is_cancelled();
            }
        }
    }

    /// Stamps the files again, and says whether any has changed.
    fn renew(&mut self) -> bool {
        let now = Self::of(self.0.keys());
        std::mem::replace(self, now) != *self
    }
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
