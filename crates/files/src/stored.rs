//! Files that later runs and later releases must be able to read. They are written atomically, and have a version.

use std::fs::File;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use plotwright_core::text::has_extension;
use plotwright_core::{Error, ErrorKind, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::read_source;

const LINKS_FOLLOWED: usize = 40;

/// The folder that holds `path`. For a bare file name this is `.`, and not an empty path.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether both paths lead to the same existing file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The path with `/` between its parts, on any system.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The path of a file relative to a folder, which stays valid if both are moved together.
pub fn relative_to(folder: &Path, file: &Path) -> Option<String> {
    let folder = folder.canonicalize().ok()?;
    let file = folder_of(file).canonicalize().ok()?.join(file.file_name()?);
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    Some(portable(&up.chain(file.components().skip(shared)).collect::<PathBuf>()))
}

/// Whether the file is safe to overwrite, because it is missing or holds one of the texts in `ours`.
pub fn is_free(path: &Path, ours: &[impl AsRef<str>]) -> bool {
    !path.exists() || read_source(path).is_ok_and(|source| ours.iter().any(|text| text.as_ref() == source.text()))
}

/// Refuses an output path that is an existing script, data file or rule file, so that a typo cannot overwrite one.
pub fn protect_input(path: &Path) -> Result<()> {
    if let Some(extension) = ["rhai", "py", "ipynb", "ron", "json"].into_iter().find(|kept| has_extension(path, kept))
        && path.exists()
    {
        let message = format!("{} is a .{extension} file, which is never overwritten", path.display());
        return Err(Error::input(message).help("give another name"));
    }
    Ok(())
}

/// Writes a file atomically: a crash leaves the old file or the new. A symbolic link is kept, and its target written.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let old = path.metadata().ok();
        // A special file, such as /dev/stdout, must be written to and not replaced.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return std::fs::write(path, bytes);
        }
        let target = link_target(path)?;
        std::fs::create_dir_all(folder_of(&target))?;
        let prefix = temporary_prefix(&target);
        let mut file =
            tempfile::Builder::new().prefix(&prefix).make_in(folder_of(&target), |path| File::create_new(path))?;
        file.write_all(bytes)?;
        if let Some(old) = old {
            // Some file systems have no permissions to keep.
            let _ = file.as_file().set_permissions(old.permissions());
        }
        file.as_file().sync_data()?;
        // On Windows, `tempfile`'s `persist` cannot replace a file that a reader has open, but `fs::rename` can.
        let mut temporary = file.into_temp_path();
        std::fs::rename(&temporary, target)?;
        temporary.disable_cleanup(true);
        Ok(())
    };
    write().map_err(Error::io("write", path))
}

/// Removes the temporary files of a process that was killed during `replace`. Nobody else may be writing the file.
pub fn remove_leftovers(path: &Path) {
    let Ok(target) = link_target(path) else { return };
    let prefix = temporary_prefix(&target);
    for entry in folder_of(&target).read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&prefix) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// The prefix holds a hash of the target's name, because the name itself may already have the maximum length.
fn temporary_prefix(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default();
    format!(".tmp-{:016x}-", twox_hash::XxHash3_64::oneshot(name.as_encoded_bytes()))
}

/// Follows symbolic links. Unlike `canonicalize`, this works when the final target does not exist yet.
pub fn link_target(path: &Path) -> std::io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..LINKS_FOLLOWED {
        if !target.is_symlink() {
            return Ok(target);
        }
        target = folder_of(&target).join(target.read_link()?);
    }
    Err(std::io::Error::other("its symbolic links go round in a circle"))
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    replace(path, (serde_json::to_string_pretty(value).map_err(Error::io("write", path))? + "\n").as_bytes())
}

/// Reads JSON whose `version` is at most `newest`. `None` if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<Option<T>> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    let bytes = match std::fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        bytes => bytes.map_err(Error::io("read", path))?,
    };
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let damaged = |cause: serde_json::Error| Error::stored(format!("{} is damaged: {cause}", path.display()));
    match serde_json::from_str::<Versioned>(&text).map_err(damaged)?.version {
        version if version <= newest => serde_json::from_str(&text).map(Some).map_err(damaged),
        version => Err(Error::too_new(ErrorKind::Stored, path.display(), version.into(), newest.into())),
    }
}
