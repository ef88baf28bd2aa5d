//! Noticing that a script's files have changed.

use std::path::Path;
use std::time::Duration;

use plotwright_core::Result;
use plotwright_files::is_same_file;
use plotwright_language::{Content, ScriptSource, SeenFile};

use crate::{Strategy, StrategySpec};

/// Editors write a file in several steps, so it is loaded only after two reads, this far apart, agree.
const SETTLE: Duration = Duration::from_millis(10);
/// A failed load may have caught a slow editor halfway, so the files must stay unchanged this long before it is
/// reported.
const SETTLE_AFTER_FAILURE: Duration = Duration::from_millis(60);

/// Remembers the contents of a script's files, and loads the script again when they change.
pub struct Reloader {
    pub spec: StrategySpec,
    seen: Vec<SeenFile>,
}

impl Reloader {
    /// Does not load the script: call `load` or `check` for that.
    pub fn new(spec: StrategySpec) -> Self {
        let own = spec.source.path().map(|path| SeenFile { path: path.to_owned(), content: Content::Text(None) });
        Self { seen: own.into_iter().collect(), spec }
    }

    /// Loads the script as it is now.
    pub fn load(&mut self) -> Result<Strategy> {
        let analysis = self.spec.analyse()?;
        self.seen = analysis.seen;
        self.spec.build(analysis.checked?)
    }

    /// Like `load`, but if a file has only just been written, this goes through `check` to let the editor finish.
    pub fn load_when_settled(&mut self) -> Option<Result<Strategy>> {
        let is_fresh = |path: &Path| {
            let modified = path.metadata().and_then(|metadata| metadata.modified());
            modified.ok().and_then(|time| time.elapsed().ok()).is_none_or(|age| age < SETTLE_AFTER_FAILURE)
        };
        if self.paths().any(is_fresh) { self.check() } else { Some(self.load()) }
    }

    /// Whether the script loads this other file.
    pub fn depends_on(&self, other: &ScriptSource) -> bool {
        let Some(file) = other.path() else { return false };
        *other != self.spec.source && self.paths().any(|path| is_same_file(path, file))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.seen.iter().map(|seen| seen.path.as_path())
    }

    /// Loads the script again if any file's content has changed. Returns `None` if none has.
    pub fn check(&mut self) -> Option<Result<Strategy>> {
        let before = self.seen.clone();
        let mut now = read_again(&before);
        while now != before {
            if !stays(&mut now, SETTLE) {
                continue;
            }
            let loaded = self.load();
            if loaded.is_ok() {
                return Some(loaded);
            }
            if stays(&mut now, SETTLE_AFTER_FAILURE) {
                // A failed load may not have reached every file, so keep watching those that the last good load read.
                now.retain(|old| self.seen.iter().all(|new| new.path != old.path));
                self.seen.extend(now);
                return Some(loaded);
            }
        }
        self.seen = before;
        None
    }
}

/// Waits, reads the files again, and says whether they are as they were.
fn stays(files: &mut Vec<SeenFile>, wait: Duration) -> bool {
    std::thread::sleep(wait);
    let now = read_again(files);
    std::mem::replace(files, now) == *files
}

fn read_again(files: &[SeenFile]) -> Vec<SeenFile> {
    files.iter().map(SeenFile::reread).collect()
}
