//! Lists each kind of name that a project knows, with its help text and the place where it is defined.

use plotwright_core::text::Place;
use plotwright_core::{LearningGoal, Primitive, PrimitiveKind, ValueType};
use plotwright_language::{
    Hook, Item, ItemKind, LEARNED, LEARNED_HELP, LexemeKind, Outline, POLICY, PrimitiveSet, SITUATION, turn_fields,
};
use plotwright_script::Rule;

use super::glossary;
use super::glossary::help_for;
use super::project::Project;

#[derive(Clone, Debug)]
pub struct Name {
    pub label: String,
    pub kind: NameKind,
    /// The text shown beside the label: a signature, a type or a short value.
    pub detail: String,
    pub help: String,
    pub definition: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Constant,
    Variable,
    Function,
    /// A function that the host calls.
    Hook,
    Field,
    Module,
    /// A string value, such as the name of a game or a plot.
    Word,
}

impl Name {
    pub(super) fn new(label: &str, kind: NameKind, help: &str) -> Self {
        Self { label: label.to_owned(), kind, detail: label.to_owned(), help: help.to_owned(), definition: None }
    }

    pub(super) fn of_terms(terms: &[(&str, &str)], kind: NameKind) -> Vec<Self> {
        let name = |&(term, help): &(&str, &str)| match term.split_once('(') {
            Some((label, _)) => Self { detail: term.to_owned(), ..Self::new(label, NameKind::Function, help) },
            None => Self::new(term, kind, help),
        };
        terms.iter().map(name).collect()
    }

    pub(super) fn of_item(outline: &Outline, item: &Item) -> Self {
        let label = outline.text(item.name);
        let (kind, detail) = match item.kind {
            ItemKind::Function => (NameKind::Function, outline.signature(item)),
            ItemKind::Import => (NameKind::Module, outline.text(item.words.start + 1).to_owned()),
            ItemKind::Constant | ItemKind::Variable => {
                (NameKind::Constant, with_value(outline, label, outline.value(item)))
            }
        };
        let help = outline.comment_on(item.words.start);
        Self { label: label.to_owned(), kind, detail, help, definition: Some(outline.place(item.name)) }
    }

    pub(super) fn of_file(label: &str, kind: NameKind, file: &Outline) -> Self {
        let definition = Some(Place { source: file.source.clone(), span: 0..0 });
        Self { definition, ..Self::new(label, kind, &file.summary()) }
    }
}

impl Project {
    /// The constants and functions of these files, in the order of the files.
    pub(super) fn items_of<'a>(&self, files: impl IntoIterator<Item = &'a Outline>) -> Vec<Name> {
        let host = [self.host_constants(), self.hooks()].concat();
        let mut names = Vec::new();
        for outline in files {
            for item in outline.items.iter().filter(|item| item.kind != ItemKind::Import) {
                let mut name = Name::of_item(outline, item);
                if let Some(known) = host.iter().find(|known| known.label == name.label) {
                    name.help = format!("{} {}", name.help, known.help).trim().to_owned();
                }
                names.push(name);
            }
        }
        names
    }

    pub(super) fn host_constants(&self) -> Vec<Name> {
        Name::of_terms(if self.is_game { glossary::GAME_CONSTANTS } else { glossary::CONSTANTS }, NameKind::Constant)
    }

    pub(super) fn hooks(&self) -> Vec<Name> {
        let hook = |name: &str, detail: String, terms| Name {
            detail,
            ..Name::new(name, NameKind::Hook, self.help_on(terms, name))
        };
        if self.is_game {
            return Rule::ALL.map(|rule| hook(rule.name(), rule.signature(), glossary::RULES)).into();
        }
        let usual = Hook::all_of(&self.game).into_iter().map(|own| hook(own.name(), own.signature(), glossary::HOOKS));
        usual.chain(self.is_solved().then(|| hook(SITUATION, format!("{SITUATION}(board)"), glossary::HOOKS))).collect()
    }

    /// Whether the script's `MODEL`, or a parent's, is an equilibrium.
    pub(super) fn is_solved(&self) -> bool {
        let goal = self.chain.iter().find_map(|file| Some(file.content(file.value_at(&["MODEL", "goal"])?.start)));
        goal == Some(LearningGoal::Equilibrium.name())
    }

    /// The keys of the map at `path` (a constant's name followed by keys), in this file and its parents.
    pub(super) fn keys_at(&self, path: &[&str]) -> Vec<Name> {
        let mut names = Vec::new();
        for outline in &self.chain {
            for entry in outline.entries_at(path).into_iter().filter(|entry| entry.value.start > entry.start) {
                names.push(Name {
                    detail: with_value(outline, &entry.key, entry.value),
                    definition: Some(outline.place(entry.start)),
                    ..Name::new(&entry.key, NameKind::Field, &outline.comment_on(entry.start))
                });
            }
        }
        names
    }

    /// All the primitives. The script's own come first, because they override the game's.
    pub(super) fn primitives(&self) -> Vec<(Primitive, Name)> {
        let mut own = Vec::new();
        for outline in &self.chain {
            for entry in outline.entries_at(&["PRIMITIVES"]) {
                let function =
                    self.chain.iter().find_map(|file| Some((file, file.item(ItemKind::Function, &entry.key)?)));
                let takes_step = function.is_some_and(|(file, item)| file.text(item.name + 2) == "step");
                let kind = if takes_step { PrimitiveKind::Step } else { PrimitiveKind::Board };
                let place = function.map_or(outline.place(entry.start), |(file, item)| file.place(item.name));
                own.push(described(own_primitive(&entry.key, kind, outline.content(entry.value.start)), Some(place)));
            }
        }
        for key in self.keys_at(&["PATTERNS"]) {
            let help = format!("{} The number of places where its picture matches.", key.help);
            own.push(described(own_primitive(&key.label, PrimitiveKind::Board, help.trim()), key.definition));
        }
        if let Some(key) = self.keys_at(&["MODEL"]).into_iter().next() {
            own.push(described(own_primitive(LEARNED, PrimitiveKind::Board, LEARNED_HELP), key.definition));
        }
        for primitive in PrimitiveSet::new(&self.game, |_| true).iter() {
            let in_game = |file: &Outline| Some(file.place(file.item(ItemKind::Function, &primitive.name)?.name));
            own.push(described(primitive.clone(), self.game_file.as_ref().and_then(in_game)));
        }
        own
    }

    pub(super) fn primitives_where(&self, is_wanted: impl Fn(&Primitive) -> bool) -> Vec<Name> {
        self.primitives().into_iter().filter(|(primitive, _)| is_wanted(primitive)).map(|(_, name)| name).collect()
    }

    /// The weights and parameters that the script can read from `w`.
    pub(super) fn weights(&self) -> Vec<Name> {
        let mut names = [self.keys_at(&["WEIGHTS"]), self.keys_at(&["PARAMS"])].concat();
        for plot in self.keys_at(&["PLOTS"]) {
            names.extend(self.keys_at(&["PLOTS", &plot.label]).into_iter().filter(|key| key.label != "search"));
        }
        names.retain(|name| !name.label.contains('['));
        let primitives = self.primitives();
        for name in names.iter_mut().filter(|name| name.help.is_empty()) {
            if let Some((primitive, _)) = primitives.iter().find(|(primitive, _)| primitive.name == name.label) {
                name.help = format!("The weight of `{}`: {}", primitive.usage(), primitive.help);
            }
        }
        names
    }

    pub(super) fn fields(&self, is_of_rival: bool) -> Vec<Name> {
        let of_rival = self.game.rival_fields.iter().map(String::as_str).collect();
        let own = || turn_fields(&self.game).into_iter().chain(self.is_solved().then_some(POLICY)).collect();
        let fields: Vec<&str> = if is_of_rival { of_rival } else { own() };
        let name = |field| Name::new(field, NameKind::Field, self.help_on(glossary::FIELDS, field));
        fields.into_iter().map(name).collect()
    }

    pub(super) fn search_keys(&self) -> Vec<Name> {
        let own = self.game.move_options.iter();
        let own = own.map(|option| Name::new(option.name, NameKind::Field, self.help_on(&[], option.name)));
        Name::of_terms(glossary::SEARCH, NameKind::Field).into_iter().chain(own).collect()
    }

    /// The keys of the game's state: those in the map literal of `start`, then those from the last successful load.
    pub(super) fn state_keys(&self) -> Vec<Name> {
        let mut names = Vec::new();
        let game = if self.is_game { Some(self.own()) } else { self.game_file.as_ref() };
        if let Some(outline) = game
            && let Some(start) = outline.item(ItemKind::Function, Rule::Start.name())
            && let Some(map) = last_outer_map(outline, start)
        {
            for entry in outline.entries(map..start.words.end) {
                let name = Name::new(&entry.key, NameKind::Field, &outline.comment_on(entry.start));
                names.push(Name { definition: Some(outline.place(entry.start)), ..name });
            }
        }
        let known = self.game.state.iter().flat_map(|state| state.keys());
        names.extend(known.map(|key| Name::new(key, NameKind::Field, "")));
        names
    }

    /// The script's notes: one name for each place where this file or a parent writes `this.KEY`.
    pub(super) fn notes(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for outline in &self.chain {
            let is_note = |&word: &usize| outline.text_before(word, 2) == "this" && outline.text_before(word, 1) == ".";
            for word in (0..outline.len()).filter(is_note).filter(|&word| outline.is(word, LexemeKind::Name)) {
                let name = Name::new(outline.text(word), NameKind::Field, "A note that lasts for one game.");
                names.push(Name { definition: Some(outline.place(word)), ..name });
            }
        }
        names
    }

    fn help_on(&self, terms: glossary::Terms, name: &str) -> &'static str {
        help_for(&self.game.glossary, name).or(help_for(terms, name)).unwrap_or_default()
    }
}

fn own_primitive(name: &str, kind: PrimitiveKind, help: &str) -> Primitive {
    Primitive { name: name.to_owned().into(), kind, value_type: ValueType::Float, help: help.to_owned().into() }
}

fn described(primitive: Primitive, definition: Option<Place>) -> (Primitive, Name) {
    let kind = if primitive.value_type.arity().is_some() { NameKind::Function } else { NameKind::Field };
    let detail = format!("{}: {}", primitive.usage(), primitive.value_type.name());
    let name = Name { detail, definition, ..Name::new(&primitive.name, kind, &primitive.help) };
    (primitive, name)
}

/// Formats `name = value` if the value has at most two tokens, as `-4` has, and otherwise just the name.
fn with_value(outline: &Outline, name: &str, value: std::ops::Range<usize>) -> String {
    if !(1..=2).contains(&value.len()) {
        return name.to_owned();
    }
    format!("{name} = {}", value.map(|word| outline.text(word)).collect::<String>())
}

/// Finds the start of a function's last map literal that is not nested in another.
fn last_outer_map(outline: &Outline, function: &Item) -> Option<usize> {
    let mut last = None;
    let mut word = function.name;
    while word < function.words.end {
        if outline.text(word) == "#{" {
            last = Some(word);
            word = outline.end_of_part(word + 1..function.words.end, "}");
        }
        word += 1;
    }
    last
}
