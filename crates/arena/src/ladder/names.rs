//! Names a ladder's entrants, so that each file continues its own lineage of versions from run to run.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use plotwright_files::stored::relative_to;

use crate::entrants::contestant::unused_name;
use crate::tournaments::versions::VersionName;
use crate::{Folder, StoredEntrant};

pub struct Names {
    folder: PathBuf,
    /// The latest version in each lineage that the results folder holds, by the lineage's name.
    lineages: BTreeMap<String, StoredEntrant>,
    taken: HashSet<String>,
}

pub struct Applicant<'a> {
    pub name: &'a str,
    pub file: Option<&'a Path>,
    pub fingerprint: Option<String>,
}

impl Names {
    pub fn of(folder: &Folder) -> Self {
        let by_script = |entrant: &StoredEntrant| (VersionName::of(&entrant.name).script.to_owned(), entrant.clone());
        let lineages = folder.manifest.entrants.iter().map(by_script).collect();
        Self { folder: folder.path.clone(), lineages, taken: HashSet::new() }
    }

    /// Gives each applicant a unique name. It continues a lineage of the same name that has its file or, failing that,
    /// its fingerprint. Otherwise it gets a fresh name.
    pub fn assign(&mut self, applicants: &[Applicant<'_>]) -> Vec<String> {
        let mut names: Vec<Option<String>> = Vec::new();
        for applicant in applicants {
            let source = applicant.file.and_then(|file| relative_to(&self.folder, file));
            names.push(self.claim(applicant.name, |lineage| source.is_some() && lineage.source == source));
        }
        for (name, applicant) in names.iter_mut().zip(applicants).filter(|(name, _)| name.is_none()) {
            *name = self.claim(applicant.name, |lineage| Some(&lineage.fingerprint) == applicant.fingerprint.as_ref());
        }
        let named = names.into_iter().zip(applicants);
        named.map(|(name, applicant)| name.unwrap_or_else(|| self.fresh(applicant.name))).collect()
    }

    fn claim(&mut self, wanted: &str, is_own: impl Fn(&StoredEntrant) -> bool) -> Option<String> {
        let stem = stem(wanted);
        let alike = self.lineages.range(stem.to_owned()..).take_while(|(name, _)| name.starts_with(stem));
        let mut free = alike.filter(|(name, _)| self::stem(name) == stem && !self.taken.contains(*name));
        let name = free.find(|(_, lineage)| is_own(lineage))?.0.clone();
        self.taken.insert(name.clone());
        Some(name)
    }

    /// Picks an unclaimed name. An old lineage is reused only if its file no longer exists, as when it has been moved.
    fn fresh(&mut self, wanted: &str) -> String {
        let has_owner = |name: &str| {
            let source = self.lineages.get(name).and_then(|lineage| lineage.source.as_ref());
            self.taken.contains(name) || source.is_some_and(|source| self.folder.join(source).exists())
        };
        let name = unused_name(if has_owner(wanted) { stem(wanted) } else { wanted }, has_owner);
        self.taken.insert(name.clone());
        name
    }
}

/// Strips a numeric suffix: `mine#2` becomes `mine`.
fn stem(name: &str) -> &str {
    match name.rsplit_once('#') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => name,
    }
}
