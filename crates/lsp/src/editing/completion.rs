//! Finds the names that are valid at the cursor. Completion lists them, and hover and go-to-definition pick one.

use std::collections::HashSet;
use std::ops::Range;

use plotwright_core::text::{Place, Source};
use plotwright_core::{Primitive, PrimitiveKind, ValueType, name_of_game};
use plotwright_files::{folder_of, game_files_in};
use plotwright_language::{Item, ItemKind, Outline, ScriptSource, scripts_in};
use plotwright_search::Method;

use super::cursor::{Cursor, Expected};
use super::glossary;
use super::glossary::help_for;
use super::inference::{Inference, Value};
use super::project::Project;
use super::symbols::{Name, NameKind};

pub struct Completions {
    /// The span of text that a completion replaces.
    pub span: Range<usize>,
    pub names: Vec<Name>,
    /// Whether the cursor is at the top level, so that a completion must insert `fn` or `const` before the name.
    pub need_keywords: bool,
    /// Whether the cursor follows `.` or `::`, or is inside quotes, so that completions may pop up unasked.
    pub follows_trigger: bool,
}

impl Project {
    pub fn completions(&self, offset: usize) -> Completions {
        let cursor = Cursor::at(self.own(), offset);
        let mut names = self.names_in(&cursor);
        // Do not offer the half-typed word itself as a completion.
        names.retain(|name| !self.is_defined_at(name, &cursor.span));
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.label.clone()));
        let need_keywords = matches!(cursor.expected, Expected::Item);
        let follows_trigger = matches!(
            cursor.expected,
            Expected::Member | Expected::NameIn(_) | Expected::Text(_) | Expected::ImportedFile
        );
        Completions { span: cursor.span, names, need_keywords, follows_trigger }
    }

    /// The name at this offset, and its span. On a definition, the result points to the one that it overrides, if any.
    pub fn name_at(&self, offset: usize) -> Option<(Name, Range<usize>)> {
        let cursor = Cursor::at(self.own(), offset);
        let typed = &self.own().source.text()[cursor.span.clone()];
        let mut names = self.names_in(&cursor);
        if matches!(cursor.expected, Expected::FunctionName | Expected::ConstantName | Expected::Member) {
            names.extend(self.items_of(&self.chain));
        }
        names.retain(|name| name.label == typed);
        let mut name = names.first()?.clone();
        let elsewhere = names.into_iter().filter(|other| !self.is_defined_at(other, &cursor.span));
        name.definition = elsewhere.filter_map(|other| other.definition).next().or(name.definition);
        Some((name, cursor.span))
    }

    /// The file's own constants, functions and imports, each with the span of its whole definition.
    pub fn headings(&self) -> Vec<(Name, Range<usize>)> {
        let own = self.own();
        let span = |item: &Item| own.span(item.words.start).start..own.span(item.words.end - 1).end;
        own.items.iter().map(|item| (Name::of_item(own, item), span(item))).collect()
    }

    fn is_defined_at(&self, name: &Name, span: &Range<usize>) -> bool {
        let is_here = |place: &Place| place.span.start <= span.start && span.end <= place.span.end;
        name.definition.as_ref().is_some_and(|place| place.source == self.own().source && is_here(place))
    }

    /// The names that are valid at the cursor. If two have the same label, the first shadows the second.
    fn names_in(&self, cursor: &Cursor<'_>) -> Vec<Name> {
        let inference = Inference { project: self, function: cursor.function };
        let inherited =
            |kind: NameKind| self.items_of(&self.chain[1..]).into_iter().filter(move |name| name.kind == kind);
        match &cursor.expected {
            Expected::Nothing => Vec::new(),
            Expected::Item => {
                let is_missing =
                    |name: &Name| self.own().items.iter().all(|item| self.own().text(item.name) != name.label);
                self.hooks().into_iter().chain(self.host_constants()).filter(is_missing).collect()
            }
            Expected::FunctionName => self.hooks().into_iter().chain(inherited(NameKind::Function)).collect(),
            Expected::ConstantName => self.host_constants().into_iter().chain(inherited(NameKind::Constant)).collect(),
            Expected::Member => self.members(inference.of(cursor.word.wrapping_sub(2))),
            Expected::NameIn("parent") => self.items_of(&self.chain[1..]),
            Expected::NameIn("global") => self.items_of(&self.chain),
            Expected::NameIn(alias) => self.items_of(self.imports.get(*alias)),
            Expected::Key(path) => self.keys(path, self.is_in_plot_hook(cursor)),
            Expected::Text(path) => self.texts(path, cursor, &inference),
            Expected::ImportedFile => self.imported_files(cursor),
            Expected::Value => self.variables(cursor, &inference),
        }
    }

    fn is_in_plot_hook(&self, cursor: &Cursor<'_>) -> bool {
        !self.is_game && cursor.function.is_some_and(|function| self.own().text(function.name) == "plot")
    }

    fn variables(&self, cursor: &Cursor<'_>, inference: &Inference<'_>) -> Vec<Name> {
        let own = self.own();
        let mut names = Vec::new();
        for local in inference.locals(cursor.word) {
            let label = own.text(local.name);
            let help = if self.is_game { None } else { help_for(glossary::PARAMETERS, label) };
            let name = Name::new(label, NameKind::Variable, help.unwrap_or_default());
            names.push(Name { definition: Some(own.place(local.name)), ..name });
        }
        names.extend(self.items_of(&self.chain));
        for item in own.items.iter().filter(|item| item.kind == ItemKind::Import) {
            let alias = own.text(item.name);
            names.extend(self.imports.get(alias).map(|file| Name::of_file(alias, NameKind::Module, file)));
        }
        names.extend(self.chain.get(1).map(|parent| Name::of_file("parent", NameKind::Module, parent)));
        if self.is_game {
            names.extend(Name::of_terms(glossary::CHANCE, NameKind::Constant));
        }
        names.extend(Name::of_terms(glossary::FUNCTIONS, NameKind::Function));
        names
    }

    fn members(&self, value: Value) -> Vec<Name> {
        let terms = |terms| Name::of_terms(terms, NameKind::Field);
        let of_kind = |kind: PrimitiveKind| self.primitives_where(|primitive| primitive.kind == kind);
        let if_scripted = |own| if self.game.state.is_some() { terms(own) } else { Vec::new() };
        match value {
            Value::Board => {
                [of_kind(PrimitiveKind::Board), if_scripted(glossary::BOARD_OF_A_SCRIPT), terms(glossary::BOARD)]
                    .concat()
            }
            Value::Step => {
                [of_kind(PrimitiveKind::Step), if_scripted(glossary::STEP_OF_A_SCRIPT), terms(glossary::STEP)].concat()
            }
            Value::Turn => [self.fields(false), terms(glossary::TURN_METHODS)].concat(),
            Value::Rival => self.fields(true),
            Value::Weights => [self.weights(), terms(glossary::WEIGHTS)].concat(),
            Value::State => self.state_keys(),
            Value::Notes => self.notes(),
            Value::Ranked => terms(glossary::RANKED),
            Value::Constant(path) => {
                let keys = self.keys_at(&path.iter().map(String::as_str).collect::<Vec<&str>>());
                if keys.is_empty() { terms(glossary::ARRAY) } else { keys }
            }
            Value::ArrayOf(_) | Value::Unknown => terms(glossary::ARRAY),
        }
    }

    fn keys(&self, path: &[&str], is_in_plot_hook: bool) -> Vec<Name> {
        let terms = |terms| Name::of_terms(terms, NameKind::Field);
        let weighable = || self.primitives_where(|primitive| primitive.value_type.takes_weight());
        let is_function = |name: &Name| name.kind == NameKind::Function;
        let as_key = |name| Name { kind: NameKind::Field, ..name };
        let known = match path {
            ["PRIMITIVES"] => self.items_of(&self.chain).into_iter().filter(is_function).map(as_key).collect(),
            [""] if self.is_game => self.state_keys(),
            _ if self.is_game => Vec::new(),
            ["WEIGHTS"] => weighable(),
            ["SEARCH" | "search"] | ["PLOTS", _, "search"] | ["", "search"] => self.search_keys(),
            ["PLOTS", _] => [self.weights(), weighable(), terms(glossary::PLOT)].concat(),
            ["", "set"] => [self.weights(), weighable()].concat(),
            ["TUNE"] => [self.weights(), self.search_keys()].concat(),
            ["MODEL"] => terms(glossary::MODEL),
            ["PATTERNS", _] => terms(glossary::PICTURE),
            [""] if is_in_plot_hook => terms(glossary::PLOT_ANSWER),
            _ => Vec::new(),
        };
        // Add the keys that this file and its parents define, so that go-to-definition can reach a parent's key.
        [known, self.keys_at(path)].concat()
    }

    fn texts(&self, path: &[&str], cursor: &Cursor<'_>, inference: &Inference<'_>) -> Vec<Name> {
        let own = self.own();
        let plots = || self.keys_at(&["PLOTS"]).into_iter().map(|key| Name { kind: NameKind::Word, ..key }).collect();
        if matches!(own.text_before(cursor.word, 1), "==" | "!=") {
            let member = own.text_before(cursor.word, 2);
            let is_plot = member == "plot" && inference.of(cursor.word.wrapping_sub(4)) == Value::Weights;
            return if is_plot { plots() } else { self.words_of_primitive(member) };
        }
        match path {
            ["GAME"] => self.games(own.content(cursor.word)),
            ["RULES"] => self.rule_sets(),
            ["EXTENDS"] => self.parents(own.content(cursor.word)),
            ["DEFAULT_PLOT"] => plots(),
            [""] | ["", "plot"] if self.is_in_plot_hook(cursor) => plots(),
            [.., "method"] => words(Method::NAMED.map(|(name, _)| name)),
            ["MODEL", "goal"] => Name::of_terms(glossary::GOALS, NameKind::Word),
            ["MODEL", "inputs"] => self.primitives_where(|primitive| primitive.kind == PrimitiveKind::Board),
            _ => Vec::new(),
        }
    }

    fn words_of_primitive(&self, name: &str) -> Vec<Name> {
        match self.primitives().into_iter().find(|(primitive, _)| primitive.name == name) {
            Some((Primitive { value_type: ValueType::Word(known), .. }, _)) => {
                words(known.iter().filter(|word| !word.is_empty()))
            }
            _ => Vec::new(),
        }
    }

    fn games(&self, typed: &str) -> Vec<Name> {
        let mut names = Vec::from_iter(self.game_file.as_ref().map(|file| Name::of_file(typed, NameKind::Word, file)));
        let files = self.origin.path().map(|path| game_files_in(folder_of(path))).unwrap_or_default();
        names.extend(words(files.iter().filter_map(|file| name_of_game(file))));
        names.extend(words(self.registry.game_names()));
        names
    }

    fn rule_sets(&self) -> Vec<Name> {
        let is_meant = |name: &str| self.game.name.is_empty() || self.game.name == name;
        let games = self.registry.games().iter().filter(|game| is_meant(&game.info().name));
        words(games.flat_map(|game| &game.rule_sets).map(|set| &set.name))
    }

    fn parents(&self, typed: &str) -> Vec<Name> {
        let mut names = Vec::from_iter(self.chain.get(1).map(|parent| Name::of_file(typed, NameKind::Word, parent)));
        names.extend(self.neighbours());
        for bundled in self.registry.strategies() {
            let summary = Outline::new(Source::new(&bundled.name, &bundled.text)).summary();
            names.push(Name::new(&bundled.name, NameKind::Word, &summary));
        }
        names
    }

    fn imported_files(&self, cursor: &Cursor<'_>) -> Vec<Name> {
        let file = self.imports.get(self.own().text(cursor.word + 2));
        let named = file.map(|file| Name::of_file(self.own().content(cursor.word), NameKind::Word, file));
        named.into_iter().chain(self.neighbours()).collect()
    }

    /// The names of the other scripts in this file's folder.
    fn neighbours(&self) -> Vec<Name> {
        let paths = self.origin.path().and_then(|path| scripts_in(folder_of(path)).ok()).unwrap_or_default();
        let others = paths.into_iter().map(ScriptSource::File).filter(|other| *other != self.origin);
        words(others.map(|other| other.name()))
    }
}

fn words(all: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Name> {
    all.into_iter().map(|word| Name::new(word.as_ref(), NameKind::Word, "")).collect()
}
