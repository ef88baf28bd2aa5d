//! A game with its rules: named, read from a file, or changed a field at a time.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::game::RuleSet;
use crate::game::custom::{Adapter, Game};
use crate::text::Source;
use crate::text::ron::{Field, Node};
use crate::{Error, Result, registry};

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
    base: &'static str,
    pub(crate) set: Arc<dyn RuleSet>,
}

impl Rules {
    /// A bundled rule set by name, or a RON file by path.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        Self::find(name_or_path.as_ref(), Path::new(""), 0)
    }

    /// The rules of a game defined outside this crate.
    pub fn custom(game: impl Game) -> Self {
        Self { base: game.name(), set: Arc::new(Adapter::new(game)) }
    }

    /// A copy with one field changed. `value` is RON, as in `10`, `bag` or `[0, 1, 2, 4]`.
    pub fn with(&self, field: &str, value: &str) -> Result<Self> {
        let (name, value) = (field.trim(), value.trim());
        let source = Source::new("--rule", &format!("{name}={value}"));
        let value = Node::part_of(&source, &source.text()[(name.len() + 1).min(source.text().len())..]);
        self.changed(&[Field { name: name.to_owned(), value }])
    }

    /// The game's name, as scripts write it in `GAME`.
    pub fn game(&self) -> &'static str {
        self.set.info().name
    }

    /// These rules as a file that [`Rules::load`] reads, with every field explained.
    pub fn to_ron(&self) -> String {
        format!("(\n    version: {FORMAT_VERSION},\n    extends: {:?},\n{})\n", self.base, self.set.fields())
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
        let all = || registry::GAMES.iter().flat_map(|game| game.rule_sets.iter().map(move |set| (game, set)));
        let Some((game, &(base, text))) = all().find(|(_, set)| set.0.eq_ignore_ascii_case(name)) else {
            return Err(
                Error::input(format!("there is no rule set named `{name}`")).suggest(name, all().map(|(_, set)| set.0))
            );
        };
        Self { base, set: (game.blank)() }.changed(&Node::root(&Source::new(base, text)).fields()?)
    }

    /// Reads a name, a path relative to `folder`, or fields written in place.
    pub(crate) fn from_node(node: Node<'_>, folder: &Path) -> Result<Self> {
        match node.is_compound() {
            true => Self::from_fields(node, folder, 0),
            false => Self::find(node.word()?.as_ref(), folder, 0).map_err(|error| node.place(error)),
        }
    }

    /// Reads what `to_ron` wrote.
    pub(crate) fn from_ron(source: &Source) -> Result<Self> {
        Self::from_fields(Node::root(source), Path::new(""), 0)
    }

    fn find(name_or_path: &Path, folder: &Path, depth: usize) -> Result<Self> {
        if name_or_path.extension().is_none() && name_or_path.components().count() <= 1 {
            return Self::named(&name_or_path.to_string_lossy());
        }
        if depth == MAX_FILES_EXTENDED {
            return Err(Error::input("these rule files extend each other in a circle"));
        }
        let path = folder.join(name_or_path);
        Self::from_fields(Node::root(&Source::read(&path)?), path.parent().unwrap_or(folder), depth + 1)
    }

    fn from_fields(node: Node<'_>, folder: &Path, depth: usize) -> Result<Self> {
        let mut fields = node.fields()?;
        let mut take = |name: &str| fields.extract_if(.., |field| field.name == name).next();
        take("version").map(|field| field.value.version(FORMAT_VERSION)).transpose()?;
        let Some(Field { value: parent, .. }) = take("extends") else {
            let slip = fields.iter().find(|field| crate::text::closest(&field.name, ["extends"]).is_some());
            let missing = || {
                node.error("rules must say which set they start from")
                    .help("add a field such as `extends: \"classic\"`")
            };
            return Err(slip.map_or_else(missing, |field| field.unknown(["extends"])));
        };
        Self::find(parent.word()?.as_ref(), folder, depth).map_err(|error| parent.place(error))?.changed(&fields)
    }

    fn changed(&self, fields: &[Field<'_>]) -> Result<Self> {
        Ok(Self { base: self.base, set: self.set.with(fields)? })
    }
}

/// The named set, and the fields that differ from it: `classic (height: 10)`.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (own, base) = (self.set.fields(), Self::named(self.base).map(|base| base.set.fields()).unwrap_or_default());
        let changed =
            own.lines().filter(|line| !line.trim().starts_with("//") && !base.lines().any(|known| known == *line));
        match changed.map(|line| line.trim().trim_end_matches(',')).collect::<Vec<_>>().join(", ") {
            changes if changes.is_empty() => f.write_str(self.base),
            changes => write!(f, "{} ({changes})", self.base),
        }
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
