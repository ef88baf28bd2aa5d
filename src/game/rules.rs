//! A game with its rules: named, read from a file, or changed a field at a time.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::game_text::{GameText, StoredGame, game_file_in, name_of_game};
use super::info::GameInfo;
use super::registry::{NamedText, RegisteredGame, Registry};
use super::rule_set::RuleSet;
use crate::text::ron::{Field, Node};
use crate::text::{Source, closest, has_extension};
use crate::{Error, Result, interrupt};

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
        self.with_all(&[[field, value]])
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
        let own_file = self.game_text().filter(|text| text.path.is_some());
        let parent = own_file.map_or_else(|| self.base.to_string(), GameText::file_name);
        format!("(\n    version: {FORMAT_VERSION},\n    extends: {parent:?},\n{})\n", self.set.fields())
    }

    /// What `--rules` takes for the set that these began as.
    pub(crate) fn as_typed(&self) -> String {
        let file = self.game_text().and_then(|text| text.path.as_deref());
        file.map_or_else(|| self.base.to_string(), |path| path.to_string_lossy().into_owned())
    }

    pub(crate) fn info(&self) -> &Arc<GameInfo> {
        self.set.info()
    }

    /// Each change is a field and its value. They are made at once, so only the outcome need make sense.
    pub(crate) fn with_all(&self, changes: &[[&str; 2]]) -> Result<Self> {
        let written = |[field, value]: &[&str; 2]| Source::new("--rule", &format!("{}={}", field.trim(), value.trim()));
        let sources: Vec<Source> = changes.iter().map(written).collect();
        let mut fields = Vec::new();
        for (source, [field, _]) in sources.iter().zip(changes) {
            let name = field.trim();
            let value_start = (name.len() + 1).min(source.text().len());
            fields.push(Field { name: name.to_owned(), value: Node::part_of(source, &source.text()[value_start..]) });
        }
        self.changed(&fields)
    }

    /// If the game is a script.
    pub(crate) fn game_text(&self) -> Option<&GameText> {
        Some(self.set.script()?.text())
    }

    pub(crate) fn stored_game(&self) -> Option<StoredGame> {
        self.game_text().map(GameText::stored)
    }

    /// Whether the game's own script has made a mistake in play, or was interrupted.
    pub(crate) fn has_failed(&self) -> bool {
        self.set.script().is_some_and(|script| script.fault().is_some())
    }

    /// Whoever plays games asks this before counting each.
    pub(crate) fn check_no_fault(&self) -> Result<()> {
        match self.set.script().and_then(|script| script.fault()) {
            Some(fault) if !interrupt::is_requested() => Err(fault.clone()),
            _ => Ok(()),
        }
    }

    /// The same game, with nothing of it compiled.
    pub(crate) fn interpreted(self) -> Result<Self> {
        let Some(script) = self.set.script() else { return Ok(self) };
        match script.interpreted()? {
            Some(set) => Ok(Self { set, ..self }),
            None => Ok(self),
        }
    }

    /// With another text for a game that is a script.
    pub(crate) fn rewritten(&self, source: Source) -> Result<Self> {
        let Some(script) = self.set.script() else { return Ok(self.clone()) };
        Ok(Self { set: script.rewritten(source)?, ..self.clone() })
    }

    /// Why results under `other` cannot be pooled with those under these, if they cannot. It completes "it has ...".
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let [own, theirs] = [self, other].map(|rules| rules.set.objective());
        let has_other_aims = own.goal != theirs.goal || own.teams != theirs.teams;
        let of_aims = has_other_aims.then(|| format!("other rules: another goal or other teams for {}", self.base));
        self.difference_in_moves(other).or(of_aims)
    }

    /// The same, whatever the game is played for.
    pub(crate) fn difference_in_moves(&self, other: &Self) -> Option<String> {
        if self.base != other.base || self.set.fields() != other.set.fields() {
            return Some(format!("other rules: {self}, not {other}"));
        }
        let [own, theirs] = [self, other].map(|rules| rules.stored_game().map(StoredGame::without_aims));
        (own != theirs).then(|| format!("other rules: another version of {}", self.base))
    }

    fn changed(&self, fields: &[Field<'_>]) -> Result<Self> {
        Ok(Self { set: self.set.with(fields)?, ..self.clone() })
    }
}

impl Registry {
    /// A rule set by name, or a RON file or a `.game.rhai` file by path. A game that you added, and one that is a
    /// script, has one set, with the game's name.
    pub fn rules(&self, name_or_path: impl AsRef<Path>) -> Result<Rules> {
        self.find_rules(name_or_path.as_ref(), Path::new(""), 0)
    }

    pub(crate) fn named_rules(&self, name: &str) -> Result<Rules> {
        for game in self.games().iter().rev() {
            if let Some(set) = game.rule_sets.iter().find(|set| set.is_named(name)) {
                return self.rules_of(game, set);
            }
        }
        let known = self.games().iter().flat_map(|game| &game.rule_sets).chain(self.game_scripts());
        Err(Error::input(format!("there is no rule set named `{name}`")).suggest(name, known.map(|set| &set.name)))
    }

    pub(crate) fn rules_of_script(&self, text: GameText) -> Result<Rules> {
        Ok(Rules { base: text.name.as_str().into(), set: self.load_game(text)?, registry: self.clone() })
    }

    /// The script that a user means by a path or a name. `None` if it is neither a game's file nor a game.
    pub(crate) fn find_game_text(&self, name_or_path: &Path) -> Result<Option<GameText>> {
        if name_of_game(name_or_path).is_some() {
            return GameText::read(name_or_path).map(Some);
        }
        self.find_game_script(&name_or_path.to_string_lossy(), Path::new(""))
    }

    /// The game of this name that is a script: a file in `folder`, or else a bundled one.
    fn find_game_script(&self, name: &str, folder: &Path) -> Result<Option<GameText>> {
        match game_file_in(folder, name) {
            Some(path) => GameText::read(&path).map(Some),
            None => Ok(self.game_script(name)),
        }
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

    /// Reads what `Rules::to_ron` wrote, with the game that was stored beside it if that is a script. No file is read.
    pub(crate) fn rules_from_stored(&self, source: &Source, game: Option<&StoredGame>) -> Result<Rules> {
        let rules_named = |parent: &str| match game {
            Some(game) => self.rules_of_script(GameText::of_stored(game)),
            None => self.named_rules(parent),
        };
        interrupt::regardless(|| changes_to(Node::root(source), rules_named))
    }

    /// `depth` counts the files that have led here.
    fn find_rules(&self, name_or_path: &Path, folder: &Path, depth: usize) -> Result<Rules> {
        let is_name = name_or_path.extension().is_none() && name_or_path.components().count() <= 1;
        if is_name {
            let name = name_or_path.to_string_lossy();
            return self.named_rules(&name).or_else(|unknown| {
                let script = self.find_game_script(&name, folder)?;
                self.rules_of_script(script.ok_or(unknown)?)
            });
        }
        if has_extension(name_or_path, "rhai") {
            return self.rules_of_script(GameText::read(&folder.join(name_or_path))?);
        }
        if depth == MAX_FILES_EXTENDED {
            return Err(Error::input("these rule files extend each other in a circle"));
        }
        let path = folder.join(name_or_path);
        let source = Source::read(&path)?;
        self.rules_from_fields(Node::root(&source), path.parent().unwrap_or(folder), depth + 1)
    }

    fn rules_from_fields(&self, node: Node<'_>, folder: &Path, depth: usize) -> Result<Rules> {
        changes_to(node, |parent| self.find_rules(parent.as_ref(), folder, depth))
    }
}

/// The rules that `node` extends, which `find` gives, with its fields changed.
fn changes_to(node: Node<'_>, find: impl FnOnce(&str) -> Result<Rules>) -> Result<Rules> {
    let mut fields = node.fields()?;
    if let Some(version) = take_field(&mut fields, "version") {
        version.version(FORMAT_VERSION)?;
    }
    let Some(parent) = take_field(&mut fields, "extends") else {
        return Err(missing_parent(node, &fields));
    };
    find(&parent.word()?).map_err(|error| parent.place(error))?.changed(&fields)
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
        let usual = match self.set.script() {
            Some(script) => script.usual_fields(),
            None => self.registry.named_rules(&self.base).map(|base| base.set.fields()).unwrap_or_default(),
        };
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
