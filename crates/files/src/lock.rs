//! Keeps two processes from writing the same results.

use std::fs::{File, TryLockError};
use std::path::Path;

use plotwright_core::{Error, Result};

use crate::folder_of;
use crate::stored::link_target;

/// An exclusive file lock. The operating system releases it however the process ends.
pub struct Lock {
    _file: File,
    /// A warning for the user, if the file system does not support locks and the work goes on without one.
    pub warning: Option<String>,
}

impl Lock {
    /// Locks the file at `path`, creating it if need be. Returns `None` if another process holds the lock.
    pub fn take(path: &Path) -> Result<Option<Self>> {
        let folder = folder_of(path);
        std::fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let file = File::options().append(true).create(true).open(path).map_err(Error::io("create", path))?;
        let attempt = file.try_lock();
        Ok(Self::after(attempt, file, path))
    }

    /// Locks a hidden companion of a file that gets replaced, and so cannot be locked itself. Symbolic links share it.
    pub fn take_for_file(path: &Path) -> Result<Option<Self>> {
        let target = link_target(path).map_err(Error::io("write", path))?;
        Self::take(&target.with_file_name(format!(".{}.lock", target.file_name().unwrap_or_default().display())))
    }

    fn after(attempt: Result<(), TryLockError>, file: File, path: &Path) -> Option<Self> {
        let warning = match attempt {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => return None,
            Err(TryLockError::Error(cause)) => Some(format!(
                "warning: cannot lock {}: {cause}. Going on without a lock, so start no second run with this `--out`.",
                path.display()
            )),
        };
        Some(Self { _file: file, warning })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_locks_gets_the_cause_and_goes_on() {
        let cause = std::io::Error::new(std::io::ErrorKind::Unsupported, "Function not implemented");
        let lock = Lock::after(Err(TryLockError::Error(cause)), tempfile::tempfile().unwrap(), Path::new("cup/.lock"));
        assert!(lock.unwrap().warning.unwrap().contains("cup/.lock: Function not implemented. Going on"));
    }
}
