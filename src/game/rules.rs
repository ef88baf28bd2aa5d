//! A game with its rules: named, read from a file, or changed a field at a time.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::info::GameInfo;
use super::registry::{NamedText, RegisteredGame, Registry};
use super::rule_set::RuleSet;
use crate::text::ron::{Field, Node};
use crate::text::{Source, closest};
use crate::{Error, Result};

const FORMAT_VERSION: u32 = 1;
const MAX_FILES_EXTENDED: usize = 16;

/// A game and the rules that it is played under. Cheap to clone.
///
/// ```
/// let low_board = plotwright::Rules::load("classic")?.with("height", "10")?;
/// assert_eq!(low_board.game(), "tetris");
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone)]
pub struct Rules {
    /// The named set that these began as.
    base: Arc<str>,
    pub(crate) set: Arc<dyn RuleSet>,
    /// Where they came from, which is where a script that plays under them looks names up.
    pub(crate) registry: Registry,
}

impl Rules {
    /// A copy with one field changed. `value` is RON, as in `10`, `true` or `[0, 1, 2, 4]`.
    pub fn with(&self, field: &str, value: &str) -> Result<Self> {
        let name = field.trim();
        let source = Source::new("--rule", &format!("{name}={}", value.trim()));
        let value_start = (name.len() + 1).min(source.text().len());
        let value = Node::part_of(&source, &source.text()[value_start..]);
        self.changed(&[Field { name: name.to_owned(), value }])
    }

    /// The game's name, as scripts write it in `GAME`.
    pub fn game(&self) -> &'static str {
        // Games arrive at run time, so each name is kept for good, once.
        static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name = self.info().name.as_str();
        if let Some(known) = names.get(name) {
            return known;
        }
        let kept: &'static str = name.to_owned().leak();
        names.insert(kept);
        kept
    }

    /// These rules as a file that [`Rules::load`] reads, with every field explained.
    pub fn to_ron(&self) -> String {
        format!("(\n    version: {FORMAT_VERSION},\n    extends: {:?},\n{})\n", self.base, self.set.fields())
    }

    pub(crate) fn info(&self) -> &Arc<GameInfo> {
        self.set.info()
    }

    fn changed(&self, fields: &[Field<'_>]) -> Result<Self> {
        Ok(Self { set: self.set.with(fields)?, ..self.clone() })
    }
}

impl Registry {
    /// A rule set by name, or a RON file by path. A game that you added has one set, with the game's name.
    pub fn rules(&self, name_or_path: impl AsRef<Path>) -> Result<Rules> {
        self.find_rules(name_or_path.as_ref(), Path::new(""), 0)
    }

    pub(crate) fn named_rules(&self, name: &str) -> Result<Rules> {
        for game in self.games().iter().rev() {
            if let Some(set) = game.rule_sets.iter().find(|set| set.is_named(name)) {
                return self.rules_of(game, set);
            }
        }
        let known = self.games().iter().flat_map(|game| &game.rule_sets).map(|set| &set.name);
        Err(Error::input(format!("there is no rule set named `{name}`")).suggest(name, known))
    }

    pub(crate) fn rules_of(&self, game: &RegisteredGame, set: &NamedText) -> Result<Rules> {
        let blank = Rules { base: set.name.clone(), set: game.blank.clone(), registry: self.clone() };
        blank.changed(&Node::root(&Source::new(&set.name, &set.text)).fields()?)
    }

    /// Reads a name, a path relative to `folder`, or fields written in place.
    pub(crate) fn rules_from_node(&self, node: Node<'_>, folder: &Path) -> Result<Rules> {
        if node.is_compound() {
            return self.rules_from_fields(node, folder, 0);
        }
        self.find_rules(node.word()?.as_ref(), folder, 0).map_err(|error| node.place(error))
    }

    /// Reads what `Rules::to_ron` wrote.
    pub(crate) fn rules_from_ron(&self, source: &Source) -> Result<Rules> {
        self.rules_from_fields(Node::root(source), Path::new(""), 0)
    }

    /// `depth` counts the files that have led here.
    fn find_rules(&self, name_or_path: &Path, folder: &Path, depth: usize) -> Result<Rules> {
        let is_name = name_or_path.extension().is_none() && name_or_path.components().count() <= 1;
        if is_name {
            return self.named_rules(&name_or_path.to_string_lossy());
        }
        if depth == MAX_FILES_EXTENDED {
            return Err(Error::input("these rule files extend each other in a circle"));
        }
        let path = folder.join(name_or_path);
        let source = Source::read(&path)?;
        self.rules_from_fields(Node::root(&source), path.parent().unwrap_or(folder), depth + 1)
    }

    fn rules_from_fields(&self, node: Node<'_>, folder: &Path, depth: usize) -> Result<Rules> {
        let mut fields = node.fields()?;
        if let Some(version) = take_field(&mut fields, "version") {
            version.version(FORMAT_VERSION)?;
        }
        let Some(parent) = take_field(&mut fields, "extends") else {
            return Err(missing_parent(node, &fields));
        };
        let inherited = self.find_rules(parent.word()?.as_ref(), folder, depth);
        inherited.map_err(|error| parent.place(error))?.changed(&fields)
    }
}

fn take_field<'a>(fields: &mut Vec<Field<'a>>, name: &str) -> Option<Node<'a>> {
    let index = fields.iter().position(|field| field.name == name)?;
    Some(fields.remove(index).value)
}

fn missing_parent(node: Node<'_>, fields: &[Field<'_>]) -> Error {
    match fields.iter().find(|field| closest(&field.name, ["extends"]).is_some()) {
        Some(slip) => slip.unknown(["extends"]),
        None => {
            node.error("rules must say which set they start from").help("add a field such as `extends: \"classic\"`")
        }
    }
}

/// The named set, and the fields that differ from it: `classic (height: 10)`.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usual = self.registry.named_rules(&self.base).map(|base| base.set.fields()).unwrap_or_default();
        let own = self.set.fields();
        let mut changes: Vec<&str> = Vec::new();
        for line in own.lines() {
            let is_comment = line.trim().starts_with("//");
            if !is_comment && !usual.lines().any(|known| known == line) {
                changes.push(line.trim().trim_end_matches(','));
            }
        }
        if changes.is_empty() {
            return f.write_str(&self.base);
        }
        write!(f, "{} ({})", self.base, changes.join(", "))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
