//! A game with its rules: named, read from a file, or changed a field at a time.

use std::fmt;
use std::sync::Arc;

use super::contents::{NamedText, RegisteredGame, Registry};
use super::game_text::{GameText, StoredGame};
use crate::text::ron::{Field, Node};
use crate::text::{Source, closest};
use crate::{Error, GameInfo, Properties, Result, RuleSet, cancel};

const FORMAT_VERSION: u32 = 1;

/// A game and the rules that it is played under. Cheap to clone.
#[derive(Clone)]
pub struct Rules {
    /// The named set that these began as.
    base: Arc<str>,
    pub set: Arc<dyn RuleSet>,
    /// Where they came from, which is where a script that plays under them looks names up.
    pub registry: Registry,
}

impl Rules {
    /// A copy with one field changed. `value` is RON, as in `10`, `true` or `[0, 1, 2, 4]`.
    pub fn with(&self, field: &str, value: &str) -> Result<Self> {
        self.with_all(&[[field, value]])
    }

    /// The game's name, as scripts write it in `GAME`.
    pub fn game(&self) -> &str {
        &self.info().name
    }

    /// These rules as a file that [`Rules::load`] reads, with every field explained.
    pub fn to_ron(&self) -> String {
        let own_file = self.game_text().filter(|text| text.path.is_some());
        let parent = own_file.map_or_else(|| self.base.to_string(), GameText::file_name);
        format!("(\n    version: {FORMAT_VERSION},\n    extends: {parent:?},\n{})\n", self.set.fields())
    }

    /// What `--rules` takes for the set that these began as.
    pub fn as_typed(&self) -> String {
        let file = self.game_text().and_then(|text| text.path.as_deref());
        file.map_or_else(|| self.base.to_string(), |path| path.to_string_lossy().into_owned())
    }

    #[inline]
    pub fn properties(&self) -> &Properties {
        self.set.properties()
    }

    pub fn info(&self) -> &Arc<GameInfo> {
        self.set.info()
    }

    /// Each change is a field and its value. They are made at once, so only the outcome need make sense.
    pub fn with_all(&self, changes: &[[&str; 2]]) -> Result<Self> {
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
    pub fn game_text(&self) -> Option<&GameText> {
        Some(self.set.script()?.text())
    }

    pub fn stored_game(&self) -> Option<StoredGame> {
        self.game_text().map(GameText::stored)
    }

    /// The same game, with nothing of it compiled.
    pub fn interpreted(self) -> Result<Self> {
        let Some(script) = self.set.script() else { return Ok(self) };
        match script.interpreted()? {
            Some(set) => Ok(Self { set, ..self }),
            None => Ok(self),
        }
    }

    /// With another text for a game that is a script.
    pub fn rewritten(&self, source: Source) -> Result<Self> {
        let Some(script) = self.set.script() else { return Ok(self.clone()) };
        Ok(Self { set: script.rewritten(source)?, ..self.clone() })
    }

    /// Why results under `other` cannot be pooled with those under these, if they cannot. It completes "it has ...".
    pub fn difference(&self, other: &Self) -> Option<String> {
        let [own, theirs] = [self, other].map(|rules| &rules.properties().objective);
        let has_other_aims = own.goal != theirs.goal || own.teams != theirs.teams;
        let of_aims = has_other_aims.then(|| format!("other rules: another goal or other teams for {}", self.base));
        self.difference_in_moves(other).or(of_aims)
    }

    /// The same, whatever the game is played for.
    pub fn difference_in_moves(&self, other: &Self) -> Option<String> {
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
    pub fn named_rules(&self, name: &str) -> Result<Rules> {
        for game in self.games().iter().rev() {
            if let Some(set) = game.rule_sets.iter().find(|set| set.is_named(name)) {
                return self.rules_of(game, set);
            }
        }
        let known = self.games().iter().flat_map(|game| &game.rule_sets).chain(self.game_scripts());
        Err(Error::input(format!("there is no rule set named `{name}`")).suggest(name, known.map(|set| &set.name)))
    }

    pub fn rules_of_script(&self, text: GameText) -> Result<Rules> {
        Ok(Rules { base: text.name.as_str().into(), set: self.load_game(text)?, registry: self.clone() })
    }

    pub fn rules_of(&self, game: &RegisteredGame, set: &NamedText) -> Result<Rules> {
        let blank = Rules { base: set.name.clone(), set: game.blank.clone(), registry: self.clone() };
        blank.changed(&Node::root(&Source::new(&set.name, &set.text)).fields()?)
    }

    /// Reads what `Rules::to_ron` wrote, with the game that was stored beside it if that is a script. No file is read.
    pub fn rules_from_stored(&self, source: &Source, game: Option<&StoredGame>) -> Result<Rules> {
        let rules_named = |parent: &str| match game {
            Some(game) => self.rules_of_script(GameText::of_stored(game)),
            None => self.named_rules(parent),
        };
        cancel::regardless(|| extended_rules(Node::root(source), rules_named))
    }
}

/// The rules that `node` extends, which `find` gives, with its fields changed.
pub fn extended_rules(node: Node<'_>, find: impl FnOnce(&str) -> Result<Rules>) -> Result<Rules> {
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
