//! Parses tournament files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plotwright_core::text::grouped;
use plotwright_core::text::ron::{Field, Node};
use plotwright_core::{Error, Ranking, Registry, Result, Rules, limits};
use plotwright_files::{read_source, rules_from_node};
use plotwright_script::Caps;
use plotwright_search::SettingValue;

use super::schedule::Format;
use crate::{EntrantSpec, Variation};

const VERSION: u32 = 1;
const FIELDS: [&str; 19] = [
    "version",
    "title",
    "rules",
    "format",
    "rank",
    "games",
    "rounds",
    "seed",
    "max_moves",
    "opening",
    "openings",
    "think",
    "budget",
    "max_ms",
    "allow_bundled",
    "allow_programs",
    "skip_broken",
    "update",
    "entrants",
];
const ENTRANT_FIELDS: [&str; 6] = ["script", "name", "weights", "search", "plot", "vary"];

/// The settings in a tournament file. Command-line options override them.
#[derive(Clone, Default)]
pub struct TournamentFile {
    pub title: Option<String>,
    pub rules: Option<Rules>,
    pub format: Option<Format>,
    pub rank: Option<Ranking>,
    pub games: Option<u64>,
    pub rounds: Option<u64>,
    pub seed: Option<u64>,
    pub max_moves: Option<u64>,
    pub opening: Option<u32>,
    pub openings: Option<PathBuf>,
    pub think: Option<u64>,
    pub caps: Caps,
    pub allow_bundled: Option<bool>,
    pub allow_programs: bool,
    pub skip_broken: bool,
    pub update: bool,
    pub entries: Vec<EntrantSpec>,
}

impl TournamentFile {
    pub fn read(path: &Path, registry: &Registry) -> Result<Self> {
        let source = &read_source(path)?;
        let folder = path.parent().unwrap_or(path);
        let mut file = Self::default();
        let mut fields = Node::root(source).fields()?;
        // Check `version` first, so that a newer file gets a version error and not an unknown-field error.
        fields.sort_by_key(|field| field.name != "version");
        for field @ Field { name, value } in fields.iter().filter(|field| !field.value.is_none()) {
            match name.as_str() {
                "version" => value.version(VERSION)?,
                "rules" => file.rules = Some(rules_from_node(registry, *value, folder)?),
                "format" => file.format = Some(value.choice(name, &Format::CHOICES)?),
                "rank" => file.rank = Some(value.choice(name, &Ranking::NAMED)?),
                "games" => file.games = Some(value.whole(name, 1..=limits::GAMES)?),
                "rounds" => file.rounds = Some(value.whole(name, 1..=limits::ENTRANTS as u64)?),
                "seed" => file.seed = Some(value.whole(name, 0..=u64::MAX)?),
                "max_moves" => file.max_moves = Some(value.whole(name, 1..=u64::MAX)?),
                "opening" => file.opening = Some(value.whole(name, 0..=limits::OPENING_MOVES as u32)?),
                "openings" => file.openings = Some(folder.join(value.word()?)),
                "think" => file.think = Some(value.whole(name, 1..=limits::THINK_MILLISECONDS)?),
                "title" => file.title = Some(value.word()?),
                "budget" => file.caps.budget = Some(value.whole(name, 1..=limits::SEARCH_NODES)?),
                "max_ms" => {
                    let max_ms = checked_max_ms(value.number(name)?).map_err(|reason| value.error(reason))?;
                    file.caps.max_ms = Some(max_ms);
                }
                "allow_bundled" => file.allow_bundled = Some(value.flag(name)?),
                "allow_programs" => file.allow_programs = value.flag(name)?,
                "skip_broken" => file.skip_broken = value.flag(name)?,
                "update" => file.update = value.flag(name)?,
                "entrants" => {
                    file.entries = value.items()?.into_iter().map(|item| entry(item, folder)).collect::<Result<_>>()?;
                }
                _ => return Err(field.unknown(FIELDS)),
            }
        }
        if file.entries.is_empty() {
            return Err(Error::input(format!("{} names no entrants", source.name()))
                .help("add a field such as `entrants: [\"brawler\", \"mine.rhai\"]`"));
        }
        Ok(file)
    }
}

pub fn checked_max_ms(milliseconds: f64) -> Result<f64, String> {
    let most = 1_000 * limits::DECISION_SECONDS;
    if milliseconds > 0.0 && milliseconds <= most as f64 {
        return Ok(milliseconds);
    }
    Err(format!("`max_ms` must be above 0, and at most {}", grouped(most)))
}

fn entry(node: Node<'_>, folder: &Path) -> Result<EntrantSpec> {
    let mut entry = EntrantSpec { folder: folder.to_owned(), place: Some(node.span()), ..EntrantSpec::default() };
    let fields =
        if node.is_compound() { node.fields()? } else { vec![Field { name: "script".to_owned(), value: node }] };
    for field in fields.iter().filter(|field| !field.value.is_none()) {
        match field.name.as_str() {
            "script" => entry.script = field.value.word()?.into(),
            "name" => entry.name = Some(field.value.word()?).filter(|name| !name.trim().is_empty()),
            "weights" => entry.overrides.weights = map_of(field.value, |field| field.value.number(&field.name))?,
            "search" => entry.overrides.search = map_of(field.value, search_setting)?,
            "plot" => entry.overrides.plot = Some(field.value.word()?),
            "vary" => entry.variations = field.value.fields()?.iter().map(variation).collect::<Result<_>>()?,
            _ => return Err(field.unknown(ENTRANT_FIELDS)),
        }
    }
    if entry.script.as_os_str().is_empty() {
        return Err(node.error("an entrant needs a `script`"));
    }
    Ok(entry)
}

fn search_setting(field: &Field<'_>) -> Result<SettingValue> {
    if SettingValue::is_word_for(&field.name) {
        return field.value.word().map(SettingValue::Word);
    }
    field.value.number(&field.name).map(SettingValue::Number)
}

fn variation(Field { name, value }: &Field<'_>) -> Result<Variation> {
    let setting = |value| search_setting(&Field { name: name.clone(), value });
    Ok(Variation { key: name.clone(), values: value.items()?.into_iter().map(setting).collect::<Result<_>>()? })
}

fn map_of<T>(node: Node<'_>, read: impl Fn(&Field<'_>) -> Result<T>) -> Result<BTreeMap<String, T>> {
    node.fields()?.iter().map(|field| Ok((field.name.clone(), read(field)?))).collect()
}
