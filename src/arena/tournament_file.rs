//! Tournament files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Format;
use crate::script::Overrides;
use crate::text::Source;
use crate::text::ron::{Field, Node};
use crate::{Error, Result, Rules, limits};

const VERSION: u32 = 1;
const FIELDS: [&str; 9] = ["version", "rules", "format", "games", "rounds", "seed", "max_moves", "think", "entrants"];
const ENTRANT_FIELDS: [&str; 5] = ["script", "name", "weights", "search", "plot"];

/// What a file says; the command line's options take precedence.
#[derive(Default)]
pub struct TournamentFile {
    pub rules: Option<Rules>,
    pub format: Option<Format>,
    pub games: Option<u64>,
    pub rounds: Option<u64>,
    pub seed: Option<u64>,
    pub max_moves: Option<u64>,
    pub think: Option<u64>,
    pub entries: Vec<Entry>,
}

/// An entrant as the user names it, in a file or on the command line.
#[derive(Clone, Default)]
pub struct Entry {
    /// A bundled name, a path, a folder of scripts, or `tbp:COMMAND`.
    pub script: PathBuf,
    /// What paths are relative to.
    pub folder: PathBuf,
    pub name: Option<String>,
    pub overrides: Overrides,
    place: Option<(Source, std::ops::Range<usize>)>,
}

impl Entry {
    pub fn new(script: &Path) -> Self {
        Self { script: script.to_owned(), ..Self::default() }
    }

    /// Points an error at the entry, unless it has a place of its own.
    pub fn place(&self, error: Error) -> Error {
        self.place.iter().fold(error, |error, (source, span)| error.at(source, span.clone()))
    }

    fn read(node: Node<'_>, folder: &Path) -> Result<Self> {
        let mut entry = Self { folder: folder.to_owned(), place: Some(node.span()), ..Self::default() };
        let fields =
            if node.is_compound() { node.fields()? } else { vec![Field { name: "script".to_owned(), value: node }] };
        for field in fields.iter().filter(|field| !field.value.is_none()) {
            match field.name.as_str() {
                // A file written on Windows must work elsewhere, and a command keeps its own quoting.
                "script" => {
                    entry.script = field
                        .value
                        .word()
                        .map(|word| if word.starts_with("tbp:") { word } else { word.replace('\\', "/") })?
                        .into()
                }
                "name" => entry.name = Some(field.value.word()?).filter(|name| !name.trim().is_empty()),
                "weights" => entry.overrides.weights = numbers(field.value)?,
                "search" => entry.overrides.search = numbers(field.value)?,
                "plot" => entry.overrides.plot = Some(field.value.word()?),
                _ => return Err(field.unknown(ENTRANT_FIELDS)),
            }
        }
        if entry.script.as_os_str().is_empty() { Err(node.error("an entrant needs a `script`")) } else { Ok(entry) }
    }
}

fn numbers(node: Node<'_>) -> Result<BTreeMap<String, f64>> {
    node.fields()?.into_iter().map(|field| Ok((field.name.clone(), field.value.number(&field.name)?))).collect()
}

impl TournamentFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&Source::read(path)?, path.parent().unwrap_or(path))
    }

    pub fn parse(source: &Source, folder: &Path) -> Result<Self> {
        let (mut file, mut fields) = (Self::default(), Node::root(source).fields()?);
        // A newer file is told by its version, not by the first field that is new.
        fields.sort_by_key(|field| field.name != "version");
        for field @ Field { name, value } in fields.iter().filter(|field| !field.value.is_none()) {
            match name.as_str() {
                "version" => value.version(VERSION)?,
                "rules" => file.rules = Some(Rules::from_node(*value, folder)?),
                "format" => file.format = Some(value.choice(name, &Format::CHOICES)?),
                "games" => file.games = Some(value.whole(name, 1..=limits::GAMES)?),
                "rounds" => file.rounds = Some(value.whole(name, 1..=limits::ENTRANTS as u64)?),
                "seed" => file.seed = Some(value.whole(name, 0..=u64::MAX)?),
                "max_moves" => file.max_moves = Some(value.whole(name, 1..=u64::MAX)?),
                "think" => file.think = Some(value.whole(name, 1..=limits::THINK_MILLISECONDS)?),
                "entrants" => {
                    file.entries =
                        value.items()?.into_iter().map(|item| Entry::read(item, folder)).collect::<Result<_>>()?
                }
                _ => return Err(field.unknown(FIELDS)),
            }
        }
        match file.entries.is_empty() {
            true => Err(Error::input(format!("{} names no entrants", source.name()))
                .help("add a field such as `entrants: [\"brawler\", \"mine.rhai\"]`")),
            false => Ok(file),
        }
    }
}
