//! Writes the Rhai script that stands in for a Python class, and turns errors about that script back into errors about
//! the class.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use plotwright_core::text::{Place, Source};
use plotwright_core::{Error, Registry, Result};
use serde_json::Value;

use super::{AgentClass, Method};
use crate::{At, Hook, PRIMITIVES, SITUATION, is_plain_name, take_prints};

/// The native function through which a stand-in calls a method.
pub const CALL_METHOD: &str = "call_python_method";
/// A stand-in's function with this prefix calls the Rhai parent's version of a hook, for `super()`.
pub const INHERITED: &str = "inherited_";

/// What a message says for a script, and what it must say for a class.
const IN_PYTHON: [(&str, &str); 24] = [
    ("const GAME = \"NAME\";", "game = \"NAME\""),
    ("a script that `EXTENDS` it and says `const GAME", "a subclass that says `game"),
    ("const PRIMITIVES", "primitives"),
    ("`GAME`", "`game`"),
    ("`RULES`", "`rules`"),
    ("`EXTENDS`", "`extends`"),
    ("`WEIGHTS`", "`weights`"),
    ("`PARAMS`", "`params`"),
    ("`PLOTS`", "`plots`"),
    ("`DEFAULT_PLOT`", "`default_plot`"),
    ("`SEARCH`", "`search`"),
    ("`TUNE`", "`tune`"),
    ("`PRIMITIVES`", "`primitives`"),
    ("`PATTERNS`", "`patterns`"),
    ("`MODEL`", "`model`"),
    ("the script", "the class"),
    ("#{", "{"),
    (";`", "`"),
    ("`fn ", "`def "),
    ("`()`", "`None`"),
    ("returned nothing", "returned `None`"),
    ("an array", "a list"),
    ("a map", "a dict"),
    ("end it with the value, and give each `if` there an `else`", "is a `return` missing?"),
];

/// What a `Unit` keeps of the class that it stands in for.
pub struct StandIn {
    pub class: Arc<dyn AgentClass>,
    /// The Python files, with the class's own last.
    pub files: Vec<(Option<PathBuf>, Source)>,
    /// The lines that the files printed while they were imported.
    pub prints: Vec<String>,
    text: String,
    /// For each line of `text`, its offset and the path of the declaration or method that it comes from.
    lines: Vec<(At, Vec<String>)>,
}

impl StandIn {
    /// `inherited` has the name and arity of each function of the Rhai scripts that the class extends.
    pub(crate) fn new(
        class: &Arc<dyn AgentClass>,
        files: Vec<(Option<PathBuf>, Source)>,
        inherited: &BTreeSet<(String, usize)>,
        registry: &Registry,
    ) -> Result<Self> {
        let mut stand_in =
            Self { class: class.clone(), files, prints: take_prints(), text: String::new(), lines: Vec::new() };
        let outline = class.outline();
        for (name, value) in outline.constants.iter().filter(|(name, _)| *name != "EXTENDS") {
            stand_in.add_value(&format!("const {name} ="), value, ";", &mut vec![name.clone()]);
        }
        let hooks: Vec<Hook> = registry.games().iter().flat_map(|game| Hook::all_of(game.info())).collect();
        for method in outline.methods.iter().filter(|method| is_plain_name(&method.name)) {
            let Method { name, parameters, required, .. } = method;
            let takes = |arity: usize| (*required..=parameters.len()).contains(&arity);
            let is_primitive = outline.constants.get(PRIMITIVES).is_some_and(|declared| declared.get(name).is_some());
            let takes_step = parameters.first().is_some_and(|first| first == "step");
            let hook = hooks.iter().find(|hook| hook.name() == name && (hook.steering().is_none() || takes_step));
            match hook {
                Some(&hook) if takes(1) || takes(2) => stand_in.add_hook(method, hook, inherited),
                None if name == SITUATION && takes(1) && !is_primitive => {
                    stand_in.add_function(method, &["board".to_owned()], "")
                }
                None if is_primitive && (takes(1) || takes(2)) => {
                    let subject = if parameters[0] == "step" { "step" } else { "board" };
                    stand_in.add_function(method, &[subject.to_owned(), "w".to_owned()], "");
                }
                // Beside its own `choose`, a class may well have helpers called `evaluate` or `plot`.
                Some(&hook) if hook == Hook::Choose || outline.methods.iter().all(|other| other.name != "choose") => {
                    let error = Error::script(format!("`{name}` has the wrong parameters"))
                        .help(format!("write `def {name}(self, {})`", hook.subject()));
                    return Err(stand_in.at_path(error, std::slice::from_ref(name)));
                }
                _ => {
                    for &(_, arity) in inherited.iter().filter(|(other, arity)| other == name && takes(*arity)) {
                        stand_in.add_function(method, &Vec::from_iter((0..arity).map(|nth| format!("p{nth}"))), "");
                    }
                }
            }
        }
        stand_in.add_line("", &[]);
        Ok(stand_in)
    }

    pub(crate) fn source(&self) -> Source {
        Source::new(&self.class.outline().name, &self.text)
    }

    /// Points an error at the Python that the text at `offset` comes from, and puts it in Python's terms. An error that
    /// has a place already comes from Python itself.
    pub(crate) fn place(&self, error: Error, offset: At) -> Error {
        if error.place().is_some() { error } else { self.at_path(error, self.path_at(offset)) }
    }

    pub(crate) fn place_at(&self, offset: At) -> Option<Place> {
        self.class.place_of(self.path_at(offset))
    }

    pub(crate) fn at_path(&self, error: Error, path: &[String]) -> Error {
        place_in_class(&*self.class, error, path)
    }

    fn path_at(&self, offset: At) -> &[String] {
        &self.lines[self.lines.partition_point(|(start, _)| *start <= offset).saturating_sub(1)].1
    }

    fn add_line(&mut self, line: &str, path: &[String]) {
        self.lines.push((self.text.len(), path.to_vec()));
        self.text += line;
        self.text.push('\n');
    }

    /// Gives each key and item a line of its own, so that an error can be traced to it.
    fn add_value(&mut self, before: &str, value: &Value, after: &str, path: &mut Vec<String>) {
        let (open, close, parts): (_, _, Vec<(String, &Value)>) = match value {
            Value::Object(entries) => ("#{", "}", entries.iter().map(|(key, part)| (key.clone(), part)).collect()),
            Value::Array(items) => ("[", "]", (0..).map(|index: usize| index.to_string()).zip(items).collect()),
            Value::Null => return self.add_line(&format!("{before} (){after}"), path),
            // Rhai reads JSON's numbers, booleans and strings.
            plain => return self.add_line(&format!("{before} {plain}{after}"), path),
        };
        self.add_line(&format!("{before} {open}"), path);
        for (key, part) in parts {
            let label = if value.is_object() { format!("{}:", Value::from(&*key)) } else { String::new() };
            path.push(key);
            self.add_value(&label, part, ",", path);
            path.pop();
        }
        self.add_line(&format!("{close}{after}"), path);
    }

    fn add_hook(&mut self, method: &Method, hook: Hook, inherited: &BTreeSet<(String, usize)>) {
        let (name, subject) = (hook.name(), hook.subject());
        let has_parent = inherited.contains(&(name.to_owned(), 2));
        // The parent's hook may keep notes in `this`, so they go along with the call.
        let receiver = if has_parent && !hook.is_pure() { "this." } else { "" };
        self.add_function(method, &[subject.to_owned(), "w".to_owned()], receiver);
        if has_parent {
            let function = format!("fn {INHERITED}{name}({subject}, w) {{ parent::{name}({subject}, w) }}");
            self.add_line(&function, &[name.to_owned()]);
        }
    }

    /// The digest is in the body, so that a model can tell when the method behind one of its inputs has changed.
    fn add_function(&mut self, Method { name, digest, .. }: &Method, parameters: &[String], receiver: &str) {
        let parameters = parameters.join(", ");
        let body = format!("\"{digest}\"; {receiver}{CALL_METHOD}(\"{name}\", [{parameters}])");
        self.add_line(&format!("fn {name}({parameters}) {{ {body} }}"), std::slice::from_ref(name));
    }
}

/// Puts an error in Python's terms, and points it at a declaration or method of the class.
pub(crate) fn place_in_class(class: &dyn AgentClass, error: Error, path: &[String]) -> Error {
    let error = in_python_terms(error);
    match class.place_of(path) {
        Some(Place { source, span }) => error.at(&source, span),
        None => error.note(format!("in the class `{}`", class.outline().name)),
    }
}

pub fn in_python_terms(error: Error) -> Error {
    error.reworded(|text| IN_PYTHON.iter().fold(text.to_owned(), |text, (rhai, python)| text.replace(rhai, python)))
}
