//! Noticing that a script's files have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{EventKind, RecursiveMode, Watcher};

use super::files::Seen;
use super::{ScriptSource, Strategy, StrategySpec};
use crate::Result;
use crate::stored::folder_of;
use crate::text::Source;

/// Editors write in several steps, so files must look the same twice, this far apart.
const SETTLE: Duration = Duration::from_millis(10);
/// A failed load may only have caught a slow editor halfway, so it waits longer before it is reported.
const SETTLE_AFTER_FAILURE: Duration = Duration::from_millis(60);
/// Docker, WSL and network mounts send no events.
const POLL: Duration = Duration::from_secs(1);

/// Knows what a script's files held, and loads it again when that changes.
pub struct Follower {
    pub spec: StrategySpec,
    seen: Seen,
}

impl Follower {
    pub fn new(spec: StrategySpec, seen: Seen) -> Self {
        Self { spec, seen }
    }

    /// It has yet to `load` the script.
    pub fn unread(spec: StrategySpec) -> Self {
        let own = if let ScriptSource::File(path) = &spec.origin { Some((path.clone(), None)) } else { None };
        Self { seen: own.into_iter().collect(), spec }
    }

    /// The first load. Only a file that has just been written is given time to settle.
    pub fn load(&mut self) -> Option<Result<Strategy>> {
        let is_fresh = |path: &Path| {
            let modified = path.metadata().and_then(|metadata| metadata.modified());
            modified.ok().and_then(|time| time.elapsed().ok()).is_none_or(|age| age < SETTLE_AFTER_FAILURE)
        };
        if self.paths().any(is_fresh) {
            return self.check();
        }
        let (loaded, seen) = self.spec.load_and_list();
        self.seen = seen;
        Some(loaded)
    }

    /// Whether the script loads this other file.
    pub fn depends_on(&self, other: &ScriptSource) -> bool {
        let ScriptSource::File(file) = other else { return false };
        *other != self.spec.origin
            && self
                .paths()
                .any(|path| path.canonicalize().is_ok_and(|path| file.canonicalize().is_ok_and(|file| file == path)))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.seen.iter().map(|(path, _)| path.as_path())
    }

    /// The outcome of loading again, if any file's content has changed.
    pub fn check(&mut self) -> Option<Result<Strategy>> {
        let mut now = self.read();
        while now != self.seen {
            if !self.stays(&mut now, SETTLE) {
                continue;
            }
            let (loaded, mut seen) = self.spec.load_and_list();
            if loaded.is_err() {
                if !self.stays(&mut now, SETTLE_AFTER_FAILURE) {
                    continue;
                }
                // A load that stopped early did not reach every file that the last good one needs.
                now.retain(|old| !seen.iter().any(|new| new.0 == old.0));
                seen.extend(now);
            }
            self.seen = seen;
            return Some(loaded);
        }
        None
    }

    fn stays(&self, contents: &mut Seen, wait: Duration) -> bool {
        std::thread::sleep(wait);
        std::mem::replace(contents, self.read()) == *contents
    }

    fn read(&self) -> Seen {
        self.paths().map(|path| (path.to_owned(), Source::read(path).ok())).collect()
    }
}

/// Wakes a thread when files may have changed. Events are only hints: contents decide.
pub struct FileWatcher {
    /// `None` where the system has no watches to give; polling still works.
    watcher: Option<notify::RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    /// Something was removed or renamed. If that was a watched folder, its watch went with it.
    may_have_lost_folder: Arc<AtomicBool>,
    events: mpsc::Receiver<()>,
    last_wake: Instant,
}

impl FileWatcher {
    pub fn new() -> Self {
        let (sender, events) = mpsc::sync_channel(1);
        let may_have_lost_folder = Arc::new(AtomicBool::new(false));
        let flag = may_have_lost_folder.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            match event.map_or(EventKind::Any, |event| event.kind) {
                // Our own reads are events too.
                EventKind::Access(_) => return,
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => flag.store(true, Ordering::Relaxed),
                _ => {}
            }
            let _ = sender.try_send(());
        });
        Self {
            watcher: watcher.ok(),
            folders: BTreeSet::new(),
            may_have_lost_folder,
            events,
            last_wake: Instant::now(),
        }
    }

    /// Watches the folders of these files, and of what they link to, because editors save by renaming.
    pub fn watch<'a>(&mut self, files: impl Iterator<Item = &'a Path>) {
        let Some(watcher) = &mut self.watcher else { return };
        if self.may_have_lost_folder.swap(false, Ordering::Relaxed) {
            for folder in std::mem::take(&mut self.folders) {
                let _ = watcher.unwatch(&folder);
            }
        }
        for file in files.flat_map(|file| [Some(file.to_owned()), file.canonicalize().ok()]).flatten() {
            let folder = folder_of(&file);
            if !self.folders.contains(folder) && watcher.watch(folder, RecursiveMode::NonRecursive).is_ok() {
                self.folders.insert(folder.to_owned());
            }
        }
    }

    pub fn wait(&mut self) {
        // A busy neighbour, such as a journal, must not keep this thread reading files.
        std::thread::sleep((2 * SETTLE).saturating_sub(self.last_wake.elapsed()));
        if self.events.recv_timeout(POLL) == Err(RecvTimeoutError::Disconnected) {
            std::thread::sleep(POLL);
        }
        self.last_wake = Instant::now();
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_is_made_again_is_watched_again() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("bots");
        let script = folder.join("mine.rhai");
        let mut hints = FileWatcher::new();
        let patience = Duration::from_secs(60);
        for _ in 0..3 {
            std::fs::create_dir(&folder).unwrap();
            hints.watch([script.as_path()].into_iter());
            while hints.events.recv_timeout(SETTLE_AFTER_FAILURE).is_ok() {}
            hints.watch([script.as_path()].into_iter());
            std::fs::write(&script, "saved").unwrap();
            assert_eq!(hints.events.recv_timeout(patience), Ok(()));
            std::fs::remove_dir_all(&folder).unwrap();
            while !hints.may_have_lost_folder.load(Ordering::Relaxed) {
                hints.events.recv_timeout(patience).unwrap();
            }
        }
    }
}
