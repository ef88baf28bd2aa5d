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
    base: Arc<str>,
    pub set: Arc<dyn RuleSet>,
    /// The registry that the rules came from. Scripts that play under the rules look up names in it.
    pub registry: Registry,
}

/// Rules as plain data, for a process that has none of their files.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct PackedRules {
    ron: String,
    game: Option<StoredGame>,
}

impl PackedRules {
    pub fn unpack(&self, registry: &Registry) -> Result<Rules> {
        registry.rules_from_stored(&Source::new("the rules", &self.ron), self.game.as_ref())
    }
}

impl Rules {
    pub fn pack(&self) -> PackedRules {
        PackedRules { ron: self.to_ron(), game: self.stored_game() }
    }

    /// The name of the rule set that these rules were derived from.
    pub fn base(&self) -> &str {
        &self.base
    }

    /// A copy with one field changed. `value` is RON, as in `10`, `true` or `[0, 1, 2, 4]`.
    pub fn with(&self, field: &str, value: &str) -> Result<Self> {
        self.with_all(&[[field, value]])
    }

    /// The game's name, as scripts write it in `GAME`.
    pub fn game(&self) -> &str {
        &self.info().name
    }

    /// Writes the rules as a RON rule file, with a comment that explains each field.
    pub fn to_ron(&self) -> String {
        let own_file = self.game_text().filter(|text| text.path.is_some());
        let parent = own_file.map_or_else(|| self.base.to_string(), GameText::file_name);
        format!("(\n    version: {FORMAT_VERSION},\n    extends: {parent:?},\n{})\n", self.set.fields())
    }

    /// The name or path that `--rules` would take to select the base rule set.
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

    /// Applies several `[field, value]` changes at once, so that only the final combination must be valid.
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

    /// The game's source code, if the game is a script.
    pub fn game_text(&self) -> Option<&GameText> {
        Some(self.set.script()?.text())
    }

    pub fn stored_game(&self) -> Option<StoredGame> {
        self.game_text().map(GameText::stored)
    }

    /// The same rules, run by the interpreter instead of compiled code.
    pub fn interpreted(self) -> Result<Self> {
        let Some(script) = self.set.script() else { return Ok(self) };
        let Some(set) = script.interpreted()? else { return Ok(self) };
        Ok(Self { set, ..self })
    }

    /// The same rules with a new version of the game's script. A game written in Rust is returned unchanged.
    pub fn rewritten(&self, text: GameText) -> Result<Self> {
        let Some(script) = self.set.script() else { return Ok(self.clone()) };
        Ok(Self { set: script.rewritten(text)?, ..self.clone() })
    }

    /// If results under `other` cannot be pooled with results under these rules, says why, to complete "it has ...".
    pub fn difference(&self, other: &Self) -> Option<String> {
        let [own, theirs] = [self, other].map(|rules| &rules.properties().objective);
        let differs = own.goal != theirs.goal || own.teams != theirs.teams;
        let of_objective = differs.then(|| format!("other rules: another goal or other teams for {}", self.base));
        self.difference_in_moves(other).or(of_objective)
    }

    /// Like `difference`, but ignores the goal and the teams.
    pub fn difference_in_moves(&self, other: &Self) -> Option<String> {
        if self.base != other.base || self.set.fields() != other.set.fields() {
            return Some(format!("other rules: {self}, not {other}"));
        }
        let [own, theirs] = [self, other].map(|rules| rules.stored_game().map(StoredGame::without_objective));
        (own != theirs).then(|| format!("other rules: another version of {}", self.base))
    }

    /// The fields that differ from the base rule set, each as `name: value` in RON.
    pub fn changes(&self) -> Vec<String> {
        let usual = match self.set.script() {
            Some(script) => script.usual_fields(),
            None => self.registry.named_rules(&self.base).map(|base| base.set.fields()).unwrap_or_default(),
        };
        let is_change = |line: &&str| !line.trim().starts_with("//") && !usual.lines().any(|known| known == *line);
        self.set.fields().lines().filter(is_change).map(|line| line.trim().trim_end_matches(',').to_owned()).collect()
    }

    fn changed(&self, fields: &[Field<'_>]) -> Result<Self> {
        Ok(Self { set: self.set.with(fields)?, ..self.clone() })
    }
}

impl Registry {
    /// Finds a rule set by its name. The name of a game stands for its first rule set.
    pub fn named_rules(&self, name: &str) -> Result<Rules> {
        for game in self.games().iter().rev() {
            if let Some(set) = game.rule_sets.iter().find(|set| set.is_named(name)) {
                return self.rules_of(game, set);
            }
        }
        if let Ok(game) = self.game(name) {
            return self.rules_of(game, &game.rule_sets[0]);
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
            Some(game) => self.rules_of_script(self.text_of_stored(game)),
            None => self.named_rules(parent),
        };
        cancel::regardless(|| extended_rules(Node::root(source), rules_named))
    }
}

/// Reads a rule file's fields: loads the rules named in `extends` with `find`, and applies the other fields to them.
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
        Some(misspelled) => misspelled.unknown(["extends"]),
        None => {
            node.error("rules must say which set they start from").help("add a field such as `extends: \"classic\"`")
        }
    }
}

/// Shows the base rule set and the fields that differ from it, as in `classic (height: 10)`.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changes = self.changes();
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
