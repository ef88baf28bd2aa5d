//! Files that later runs and later releases must be able to read: written whole, and with a version.

use std::io::Write;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The folder that holds `path`; never empty.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A crash or a full disk leaves either the old file or the new one.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        std::fs::create_dir_all(folder_of(path))?;
        let mut file = tempfile::Builder::new().make_in(folder_of(path), |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_data()?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(Error::io("write", path))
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
        version => Err(Error::stored(format!(
            "{} has format version {version}, and this Plotwright reads up to {newest}",
            path.display()
        ))
        .help("install a newer Plotwright")),
    }
}
