//! Finds the Python files in a folder that may hold an agent, without running any of them.

use std::path::{Path, PathBuf};

use plotwright_core::Result;
use plotwright_core::text::has_extension;
use plotwright_files::read_source;

use crate::load::source::visible_files_in;

/// Lists the files that define a class, and that mention `plotwright` or import a neighbour that is listed.
pub fn agent_files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut candidates = Vec::new();
    for path in visible_files_in(folder)?.into_iter().filter(|path| has_extension(path, "py")) {
        // A file that cannot be read is listed, so that loading it says why.
        let text = read_source(&path).map_or_else(|_| "class plotwright".to_owned(), |source| source.text().to_owned());
        if text.lines().any(|line| line.trim_start().starts_with("class ")) {
            candidates.push((path, text));
        }
    }
    let mut found = Vec::new();
    let mut modules = vec!["plotwright".to_owned()];
    while let Some(module) = modules.pop() {
        for (path, _) in candidates.extract_if(.., |(_, text)| imports(text, &module)) {
            modules.push(path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

fn imports(text: &str, module: &str) -> bool {
    let names_it = |line: &str| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == module);
    text.lines().any(|line| (line.contains("import") || line.starts_with("class ")) && names_it(line))
}
