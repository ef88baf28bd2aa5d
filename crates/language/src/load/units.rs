//! Finds and parses every file of a script: the main file, its parents and their imports.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use plotwright_core::text::{Source, grouped};
use plotwright_core::{Error, GameText, Result, limits, module_key};
use rhai::Dynamic;

use super::files::Files;
use super::source::ScriptSource;
use crate::python::Imported;
use crate::python::stand_in::{StandIn, place_in_class};
use crate::syntax::tokens::{Offsets, Token, function_head, word_at};
use crate::{At, engine, faults, internals};

/// One parsed file of a script, with the information that the linker needs.
pub struct Unit {
    pub origin: ScriptSource,
    pub source: Source,
    /// Set if the script is a Python class. `source` is then the Rhai that stands in for it.
    pub stand_in: Option<Arc<StandIn>>,
    pub tokens: Vec<(Token, At)>,
    /// Whether the file is imported, rather than part of the `EXTENDS` chain.
    pub is_module: bool,
    pub parent: Option<usize>,
    pub imports: BTreeMap<String, usize>,
    /// The spans of the `import` and `export` statements, which the linker resolves and removes.
    pub linking_statements: Vec<Range<At>>,
    /// Maps each exported name to the variable that it refers to.
    pub exports: BTreeMap<String, String>,
    /// The token range of each function's body, by name and parameter count.
    pub functions: BTreeMap<(String, usize), Range<usize>>,
    /// The typed methods, such as `fn int.name()`, by the index of the name's token.
    pub typed_methods: BTreeMap<usize, Signature>,
    pub constants: BTreeSet<String>,
    /// The token index of the name in each top-level `const` definition.
    pub definitions: HashSet<usize>,
    pub data: Vec<DataFile>,
}

/// A JSON file that one call of `load` reads.
pub struct DataFile {
    pub path: PathBuf,
    pub source: Source,
    /// The flat name of the constant that replaces the call in the linked text.
    pub name: String,
    pub value: Dynamic,
    pub call: Range<At>,
}

#[derive(PartialEq)]
pub struct Signature {
    pub receiver: String,
    pub name: String,
    pub arity: usize,
}

/// Loads a script and all its dependencies. Each file comes after those that it needs, so the main file is last.
pub fn gather(origin: &ScriptSource, files: &mut Files) -> Result<Vec<Unit>> {
    let mut loader = UnitLoader::new(files, None);
    if origin.is_python() {
        loader.add_class(origin)?;
    } else {
        loader.add(origin.clone(), false)?;
    }
    Ok(loader.units)
}

/// Loads a game and its imports, as a child of the text `before` and a parent of the text `after`.
pub fn gather_game(game: &GameText, before: &Source, after: Option<&Source>, files: &mut Files) -> Result<Vec<Unit>> {
    let mut loader = UnitLoader::new(files, Some(game));
    for text in [before, &game.source].into_iter().chain(after) {
        loader.add(ScriptSource::Text(text.clone()), false)?;
    }
    Ok(loader.units)
}

/// Resolves an `import` in a game, among the files that were read along with it.
fn module_of(game: &GameText, name: &str, from: &ScriptSource) -> Result<ScriptSource> {
    let is_importer = |source: &Source| matches!(from, ScriptSource::Text(text) if text.name() == source.name());
    let importer = game.modules.iter().find(|(_, source)| is_importer(source)).map_or("", |(key, _)| key);
    let Some(key) = module_key(importer, name) else {
        return Err(Error::script(format!("`{name}` is not under the game's folder")).help("move it there"));
    };
    let missing = || Error::script(format!("there is no file {key} under the game's folder"));
    game.modules.get(&key).map(|source| ScriptSource::Text(source.clone())).ok_or_else(missing)
}

struct UnitLoader<'a> {
    files: &'a mut Files,
    game: Option<&'a GameText>,
    units: Vec<Unit>,
    modules: HashMap<PathBuf, usize>,
    /// The stack of files that are being loaded, for detecting cycles. Each has its canonical path and its name.
    open: Vec<(PathBuf, String)>,
    lines: usize,
}

/// The result of scanning from an opening bracket to the matching closing one.
pub struct Bracketed {
    pub items: usize,
    /// The index of the token after the closing bracket.
    pub end: usize,
}

impl<'a> UnitLoader<'a> {
    fn new(files: &'a mut Files, game: Option<&'a GameText>) -> Self {
        Self { files, game, units: Vec::new(), modules: HashMap::new(), open: Vec::new(), lines: 0 }
    }

    fn add(&mut self, origin: ScriptSource, is_module: bool) -> Result<usize> {
        let identity = match &origin {
            ScriptSource::File(path) => path.canonicalize().unwrap_or_default(),
            ScriptSource::Bundled(bundled) => PathBuf::from(&*bundled.name),
            ScriptSource::Text(source) if is_module => PathBuf::from(source.name()),
            _ => PathBuf::new(),
        };
        if let Some(first) = self.open.iter().position(|(open, _)| *open == identity) {
            let names: Vec<&str> =
                self.open[first..].iter().chain([&self.open[first]]).map(|(_, name)| name.as_str()).collect();
            return Err(Error::script(format!("these files load each other in a circle: {}", names.join(" -> "))));
        }
        if is_module && let Some(&index) = self.modules.get(&identity) {
            return Ok(index);
        }
        if self.open.len() + self.units.len() == limits::SCRIPT_FILES {
            return Err(Files::too_many());
        }
        let source = self.files.read(&origin)?;
        self.check_size(&source)?;
        self.open.push((identity.clone(), source.file_name().to_owned()));
        let mut unit = Unit::parse(origin, source, is_module)?;
        self.add_dependencies(&mut unit)?;
        self.open.pop();
        if is_module {
            self.modules.insert(identity, self.units.len());
        }
        self.units.push(unit);
        Ok(self.units.len() - 1)
    }

    fn add_class(&mut self, origin: &ScriptSource) -> Result<()> {
        let Imported { files, class } = self.files.import_class(origin);
        let class = class?;
        let mut parent = None;
        if let Some(name) = class.outline().constants.get("EXTENDS").and_then(|name| name.as_str()) {
            let added = self.files.find_parent(name, origin).and_then(|script| self.add(script, false));
            let at_extends = |error: Error| match error.place() {
                Some(_) => error,
                None => place_in_class(&*class, error, &["EXTENDS".to_owned()]),
            };
            parent = Some(added.map_err(at_extends)?);
        }
        let ancestors = self.units.iter().filter(|unit| !unit.is_module);
        let inherited = ancestors.flat_map(|unit| unit.functions.keys().cloned()).collect();
        let stand_in = StandIn::new(&class, files, &inherited, &self.files.options.registry)?;
        let unit = Unit::parse(origin.clone(), stand_in.source(), false)?;
        self.units.push(Unit { parent, stand_in: Some(Arc::new(stand_in)), ..unit });
        Ok(())
    }

    fn check_size(&mut self, source: &Source) -> Result<()> {
        let name = source.name();
        let text = source.text();
        self.lines += text.lines().count() + 2;
        let longest = grouped(limits::LINE_CHARS);
        let problem = match text.lines().position(|line| line.chars().count() > limits::LINE_CHARS) {
            Some(index) => format!("line {} of {name} is longer than the limit of {longest} characters", index + 1),
            None if text.trim().is_empty() => format!("{name} is empty"),
            None if self.lines > limits::SCRIPT_LINES => {
                format!("{name} takes the script past the limit of {} lines", grouped(limits::SCRIPT_LINES))
            }
            None => return Ok(()),
        };
        Err(Error::script(problem))
    }

    fn add_dependencies(&mut self, unit: &mut Unit) -> Result<()> {
        use Token::{Name, Symbol, Text};
        for index in 0..unit.tokens.len() {
            let window: Vec<&Token> = match &unit.tokens[index].0 {
                Symbol("import" | "const") => unit.tokens[index..].iter().take(5).map(|(token, _)| token).collect(),
                _ => continue,
            };
            let at = |offset: usize| unit.tokens.get(index + offset).map_or(unit.source.text().len(), |token| token.1);
            let place = |error: Error, offset: usize| error.at(&unit.source, word_at(&unit.source, at(offset)));
            let mut load = |name: &str, offset: usize, is_parent: bool| {
                let origin = match (self.game, is_parent) {
                    (Some(_), true) => Err(Error::script("a game cannot extend another").help("it may `import` files")),
                    (Some(game), false) => module_of(game, name, &unit.origin),
                    (None, true) => self.files.find_parent(name, &unit.origin),
                    (None, false) => self.files.find_import(name, &unit.origin),
                };
                origin.and_then(|origin| self.add(origin, !is_parent)).map_err(|error| place(error, offset))
            };
            match window[..] {
                [Symbol("import"), Text(path), Symbol("as"), Name(alias), ..] => {
                    unit.imports.insert(alias.clone(), load(path, 1, false)?);
                    unit.linking_statements.push(at(0)..at(3) + alias.len());
                }
                [Symbol("import"), ..] => {
                    return Err(place(Error::script("write an import as `import \"file\" as name;`"), 0));
                }
                [_, Name(name), ..] if name != "EXTENDS" || !unit.definitions.contains(&(index + 1)) => {}
                _ if unit.is_module => return Err(place(Error::script("an imported file cannot extend another"), 1)),
                _ if unit.parent.is_some() => {
                    return Err(place(Error::script("a script can extend only one other"), 1));
                }
                [_, _, _, Text(parent)] | [_, _, _, Text(parent), Symbol(";") | Token::Other] => {
                    unit.parent = Some(load(parent, 3, true)?)
                }
                _ => return Err(place(Error::script("`EXTENDS` must be a name or a path in double quotes"), 3)),
            }
        }
        Ok(())
    }
}

impl Unit {
    fn parse(origin: ScriptSource, source: Source, is_module: bool) -> Result<Self> {
        let offsets = Offsets::new(source.text());
        let tokens = internals::parse(engine::parser(), source.text(), &offsets)
            .map_err(|error| faults::syntax_error(&error, &source, offsets.of(error.position()).unwrap_or(0)))?
            .tokens;
        let mut unit = Self {
            origin,
            source,
            stand_in: None,
            tokens,
            is_module,
            parent: None,
            imports: BTreeMap::new(),
            linking_statements: Vec::new(),
            exports: BTreeMap::new(),
            functions: BTreeMap::new(),
            typed_methods: BTreeMap::new(),
            constants: BTreeSet::new(),
            definitions: HashSet::new(),
            data: Vec::new(),
        };
        let mut index = 0;
        while index < unit.tokens.len() {
            unit.note_function(index);
            unit.note_variable(index);
            index = unit.bracketed(index).end;
        }
        Ok(unit)
    }

    fn note_function(&mut self, index: usize) {
        let Some(head) = function_head(&self.tokens, index) else { return };
        let name = head.name.to_owned();
        let Bracketed { items: arity, end: body } = self.bracketed(head.index + 1);
        if head.receiver.is_empty() {
            self.functions.insert((name, arity), body..self.bracketed(body).end);
        } else {
            self.typed_methods.insert(head.index, Signature { receiver: head.receiver.to_owned(), name, arity });
        }
    }

    fn note_variable(&mut self, index: usize) {
        use Token::{Name, Symbol};
        match &self.tokens[index..] {
            [(Symbol("const"), _), (Name(name), _), ..] => {
                self.constants.insert(name.clone());
                self.definitions.insert(index + 1);
            }
            [(Symbol("export"), _), (Symbol("let"), _), (Name(name), _), ..] => {
                self.exports.insert(name.clone(), name.clone());
            }
            [(Symbol("export"), start), (Name(name), _), (Symbol("as"), _), (Name(alias), at), ..]
            | [(Symbol("export"), start), (Name(name @ alias), at), ..] => {
                self.exports.insert(alias.clone(), name.clone());
                self.linking_statements.push(*start..at + alias.len());
            }
            _ => {}
        }
    }

    /// The top-level variable that another file gets when it writes `module::name` or `parent::name`.
    pub fn exported(&self, name: &str) -> Option<&str> {
        let exported = if self.is_module { self.exports.get(name) } else { None };
        exported.or(self.constants.get(name)).map(String::as_str)
    }

    /// Counts the comma-separated items in the bracket at token `open`. Any other token is skipped as an empty group.
    pub fn bracketed(&self, open: usize) -> Bracketed {
        let mut depth = 0;
        let mut items = 0;
        let mut starts_item = true;
        let mut in_closure_head = false;
        for (index, (token, _)) in self.tokens.iter().enumerate().skip(open) {
            let symbol = if let Token::Symbol(symbol) = token { symbol } else { "" };
            if depth == 1 && !matches!(symbol, ")" | "]" | "}") {
                items += usize::from(starts_item);
                in_closure_head = if symbol == "|" { starts_item } else { in_closure_head };
                starts_item = symbol == "," && !in_closure_head;
            }
            match symbol {
                "(" | "[" | "?[" | "{" | "#{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                return Bracketed { items, end: index + 1 };
            }
        }
        Bracketed { items, end: self.tokens.len() }
    }
}
