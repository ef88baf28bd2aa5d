//! Waits for the operating system's notifications that files may have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{EventKind, RecursiveMode, Watcher};

use crate::folder_of;

/// The polling interval. Polling is needed because Docker, WSL and network mounts send no events.
const POLL: Duration = Duration::from_secs(1);
const BETWEEN_WAKES: Duration = Duration::from_millis(20);

/// Wakes a thread when files may have changed. A wake-up is only a hint, so the caller must compare contents.
pub struct FileWatcher {
    /// This is `None` if the system could not provide a watcher. Polling still works then.
    watcher: Option<notify::RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    /// Set when something is removed or renamed. If that was a watched folder, its watch must be set up again.
    may_have_lost_folder: Arc<AtomicBool>,
    events: mpsc::Receiver<()>,
    last_wake: Instant,
}

impl FileWatcher {
    #[expect(clippy::new_without_default, reason = "it starts a thread, which a default value should not")]
    pub fn new() -> Self {
        let (sender, events) = mpsc::sync_channel(1);
        let may_have_lost_folder = Arc::new(AtomicBool::new(false));
        let flag = may_have_lost_folder.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            match event.map_or(EventKind::Any, |event| event.kind) {
                // Ignore reads, or our own reading of the files would wake us again.
                EventKind::Access(_) => return,
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => flag.store(true, Ordering::Relaxed),
                _ => {}
            }
            let _ = sender.try_send(());
        });
        let watcher = watcher.ok();
        Self { watcher, folders: BTreeSet::new(), may_have_lost_folder, events, last_wake: Instant::now() }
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
        // Limit the rate of wake-ups, since a file in the same folder, such as a journal, may change constantly.
        std::thread::sleep(BETWEEN_WAKES.saturating_sub(self.last_wake.elapsed()));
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
        let mut watcher = FileWatcher::new();
        let patience = Duration::from_secs(60);
        for _ in 0..3 {
            std::fs::create_dir(&folder).unwrap();
            watcher.watch([script.as_path()].into_iter());
            while watcher.events.recv_timeout(3 * BETWEEN_WAKES).is_ok() {}
            watcher.watch([script.as_path()].into_iter());
            std::fs::write(&script, "saved").unwrap();
            assert_eq!(watcher.events.recv_timeout(patience), Ok(()));
            std::fs::remove_dir_all(&folder).unwrap();
            while !watcher.may_have_lost_folder.load(Ordering::Relaxed) {
                watcher.events.recv_timeout(patience).unwrap();
            }
        }
    }
}
