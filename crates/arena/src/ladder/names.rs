//! Names a ladder's entrants, so that each file keeps its own line of versions from run to run.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};

use plotwright_files::{folder_of, stored};

use crate::Folder;
use crate::entrants::contestant::unused_name;
use crate::tournaments::versions::VersionName;

pub struct Names {
    folder: PathBuf,
    /// The latest version of each line that the folder holds, by the line's name.
    lines: BTreeMap<String, Line>,
    taken: HashSet<String>,
}

struct Line {
    source: Option<String>,
    fingerprint: String,
}

pub struct Applicant<'a> {
    pub name: &'a str,
    pub file: Option<&'a Path>,
    pub fingerprint: Option<String>,
}

impl Names {
    pub fn of(folder: &Folder) -> Self {
        let mut lines = BTreeMap::new();
        for entrant in &folder.manifest.entrants {
            let line = Line { source: entrant.source.clone(), fingerprint: entrant.fingerprint.clone() };
            lines.insert(VersionName::of(&entrant.name).script.to_owned(), line);
        }
        Self { folder: folder.path.clone(), lines, taken: HashSet::new() }
    }

    /// Of entrants with the same name, each gets the line that its file had, or else one that ends in its very text.
    pub fn assign(&mut self, applicants: &[Applicant<'_>]) -> Vec<String> {
        let mut names: Vec<Option<String>> = Vec::new();
        for applicant in applicants {
            let source = applicant.file.and_then(|file| source(&self.folder, file));
            names.push(self.claim(applicant.name, |line| source.is_some() && line.source == source));
        }
        for (name, applicant) in names.iter_mut().zip(applicants).filter(|(name, _)| name.is_none()) {
            *name = self.claim(applicant.name, |line| Some(&line.fingerprint) == applicant.fingerprint.as_ref());
        }
        let named = names.into_iter().zip(applicants);
        named.map(|(name, applicant)| name.unwrap_or_else(|| self.fresh(applicant.name))).collect()
    }

    fn claim(&mut self, wanted: &str, is_own: impl Fn(&Line) -> bool) -> Option<String> {
        let stem = stem(wanted);
        let alike = self.lines.range(stem.to_owned()..).take_while(|(name, _)| name.starts_with(stem));
        let mut free = alike.filter(|(name, _)| self::stem(name) == stem && !self.taken.contains(*name));
        let name = free.find(|(_, line)| is_own(line))?.0.clone();
        self.taken.insert(name.clone());
        Some(name)
    }

    /// It goes on from an old line only if that line's file is gone, as when it has been moved.
    fn fresh(&mut self, wanted: &str) -> String {
        let has_owner = |name: &str| {
            let source = self.lines.get(name).and_then(|line| line.source.as_ref());
            self.taken.contains(name) || source.is_some_and(|source| self.folder.join(source).exists())
        };
        let name = unused_name(if has_owner(wanted) { stem(wanted) } else { wanted }, has_owner);
        self.taken.insert(name.clone());
        name
    }
}

/// `mine` for `mine#2`.
fn stem(name: &str) -> &str {
    match name.rsplit_once('#') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => name,
    }
}

/// The way from a results folder to a script, which holds if both are moved, and from any working directory.
pub fn source(folder: &Path, file: &Path) -> Option<String> {
    let folder = folder.canonicalize().ok()?;
    let file = folder_of(file).canonicalize().ok()?.join(file.file_name()?);
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    Some(stored::portable(&up.chain(file.components().skip(shared)).collect::<PathBuf>()))
}
