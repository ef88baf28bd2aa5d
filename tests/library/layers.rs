//! Cargo keeps the layers apart. This holds what it cannot: that the shared crates have no special case for Tetris.

use std::path::{Path, PathBuf};

use crate::ROOT;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|ending| ending == "rs") && !path.ends_with("tests.rs")).collect()
}

#[test]
fn only_tetris_and_its_protocol_have_names_from_tetris() {
    for name in ["core", "search", "model", "language", "compiler", "script", "arena", "learn", "ui"] {
        for path in sources(&Path::new(ROOT).join("crates").join(name).join("src")) {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            // Comments and messages may use Tetris as an example.
            let code = lines.flat_map(|line| line.split("//").next().unwrap().split('"').step_by(2));
            for word in code.flat_map(|part| part.split(|c: char| !c.is_alphabetic())) {
                assert!(!["garbage", "attack", "bank", "fumen"].contains(&word), "{} has `{word}`", path.display());
            }
        }
    }
}
