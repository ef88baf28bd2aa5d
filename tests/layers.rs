//! Which folder of `src/` may use which, and that no files use each other in a circle. Tests are exempt.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};

/// The files directly in `src/`, and `text/`. Every layer may use them.
const SUPPORT: &str = "support";

const MAY_USE: &[(&str, &[&str])] = &[
    (SUPPORT, &[]),
    ("game", &[]),
    ("games", &["game", "scripted"]),
    ("search", &["game"]),
    ("model", &["game"]),
    ("script", &["game", "search", "model"]),
    ("scripted", &["game", "script"]),
    ("arena", &["game", "search", "model", "script"]),
    ("learn", &["game", "model", "script", "arena"]),
    ("view", &["game", "model", "script", "arena"]),
    ("protocol", &["game", "games", "model", "script", "scripted", "arena"]),
    ("cli", &["game", "search", "model", "script", "scripted", "arena", "learn", "view", "protocol"]),
];

/// Within each of these folders, a stage may use only those before it.
const STAGES: &[(&str, &[&str])] = &[
    ("games::tetris", &["rules", "notation", "evaluation", "modes"]),
    ("script", &["syntax", "sandbox", "load", "check", "compile", "analysis", "rules", "run", "reload", "editing"]),
    ("arena", &["stats", "entrants", "matches", "controller", "tournaments", "results", "ladder"]),
    ("view", &["format", "text", "live", "terminal", "web"]),
];

/// A path from the crate's root, such as `game::tree`.
type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    children: Vec<String>,
    /// What each name that it imports stands for, as written.
    imports: BTreeMap<String, ModulePath>,
    /// Every path that it names, as written.
    paths: Vec<ModulePath>,
    /// Of its names, and its strings that are one word.
    words: BTreeSet<String>,
}

fn is_test(attributes: &[syn::Attribute]) -> bool {
    let is_cfg_test =
        |attribute: &syn::Attribute| attribute.parse_args::<syn::Ident>().is_ok_and(|word| word == "test");
    attributes.iter().any(|attribute| attribute.path().is_ident("cfg") && is_cfg_test(attribute))
}

impl Module {
    fn import(&mut self, tree: &syn::UseTree, mut path: ModulePath) {
        let (last, alias) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path);
            }
            syn::UseTree::Group(group) => {
                for item in &group.items {
                    self.import(item, path.clone());
                }
                return;
            }
            syn::UseTree::Glob(_) => return self.paths.push(path),
            syn::UseTree::Name(name) => (&name.ident, None),
            syn::UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        self.imports.insert(alias.unwrap_or(path.last().unwrap().clone()), path.clone());
        self.paths.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        // A module that is written in place counts as part of its file.
        if !is_test(&item.attrs) && item.content.is_none() {
            self.children.push(item.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !is_test(&item.attrs) {
            self.import(&item.tree, Vec::new());
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
        for argument in arguments.iter().flatten() {
            self.visit_expr(argument);
        }
    }

    fn visit_ident(&mut self, name: &syn::Ident) {
        self.words.extend(name.to_string().to_lowercase().split('_').map(str::to_owned));
    }

    fn visit_lit_str(&mut self, text: &syn::LitStr) {
        self.words.insert(text.value());
    }
}

struct Crate(BTreeMap<ModulePath, Module>);

impl Crate {
    fn read(source: &Path) -> Self {
        let mut modules = BTreeMap::new();
        let mut waiting = vec![ModulePath::new()];
        while let Some(path) = waiting.pop() {
            let base = source.join(path.iter().collect::<PathBuf>());
            let candidates = [base.join("lib.rs"), base.join("mod.rs"), base.with_extension("rs")];
            let text = std::fs::read_to_string(candidates.iter().find(|file| file.exists()).unwrap()).unwrap();
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&text).unwrap());
            waiting.extend(module.children.iter().map(|child| [&path[..], std::slice::from_ref(child)].concat()));
            modules.insert(path, module);
        }
        Self(modules)
    }

    fn ours() -> Self {
        Self::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
    }

    /// The module that defines what `path` names in `from`, past any re-exports; `None` if it is not in this crate.
    fn resolve(&self, from: &ModulePath, path: &[String]) -> Option<ModulePath> {
        let mut at = from.clone();
        for (index, segment) in path.iter().enumerate() {
            let module = &self.0[&at];
            if segment == "crate" {
                at.clear();
            } else if segment == "super" {
                at.pop();
            } else if module.children.contains(segment) {
                at.push(segment.clone());
            } else if let Some(import) = module.imports.get(segment).filter(|import| import[0] != *segment) {
                return self.resolve(&at, &[import, &path[index + 1..]].concat());
            } else if segment != "self" {
                return (index > 0).then_some(at);
            }
        }
        Some(at)
    }

    /// For each module, the others that it uses.
    fn uses(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut uses = BTreeMap::new();
        for (path, module) in &self.0 {
            let used = module.paths.iter().filter_map(|named| self.resolve(path, named)).filter(|used| used != path);
            uses.insert(path.join("::"), used.map(|used| used.join("::")).collect());
        }
        uses
    }

    /// Each use that `is_allowed` refuses. The crate's root may use anything.
    fn offences(&self, is_allowed: impl Fn(&str, &str) -> bool) -> Vec<String> {
        let mut offences = Vec::new();
        for (user, used) in self.uses().iter().filter(|(user, _)| !user.is_empty()) {
            offences
                .extend(used.iter().filter(|used| !is_allowed(user, used)).map(|used| format!("{user} uses {used}")));
        }
        offences
    }

    /// The modules that lie on a circle, or lead to one.
    fn in_circles(&self) -> Vec<String> {
        let mut left = self.uses();
        while let Some(leaf) = left.iter().find(|(_, used)| used.iter().all(|used| !left.contains_key(used))) {
            left.remove(&leaf.0.clone());
        }
        while let Some(top) = left.keys().find(|module| left.values().all(|used| !used.contains(*module))) {
            left.remove(&top.clone());
        }
        left.into_keys().collect()
    }
}

fn layer_of(module: &str) -> &str {
    let top = module.split("::").next().unwrap();
    let is_folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(top).is_dir();
    if is_folder && top != "text" { top } else { SUPPORT }
}

fn lies_in(module: &str, folder: &str) -> bool {
    module.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

#[test]
fn each_folder_uses_only_those_that_it_may() {
    let offences = Crate::ours().offences(|user, used| {
        let (_, allowed) =
            MAY_USE.iter().find(|(layer, _)| *layer == layer_of(user)).expect("a new folder needs a row");
        [SUPPORT, layer_of(user)].contains(&layer_of(used)) || allowed.contains(&layer_of(used))
    });
    assert_eq!(offences, [""; 0]);
}

#[test]
fn each_stage_uses_only_those_before_it() {
    for (folder, stages) in STAGES {
        let stage_of = |module: &str| stages.iter().position(|stage| lies_in(module, &format!("{folder}::{stage}")));
        let offences = Crate::ours().offences(|user, used| match stage_of(user) {
            Some(own) if lies_in(used, folder) => stage_of(used).is_some_and(|theirs| theirs <= own),
            _ => true,
        });
        assert_eq!(offences, [""; 0]);
    }
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    assert_eq!(Crate::ours().in_circles(), [""; 0]);
}

#[test]
fn only_tetris_and_its_protocol_know_of_tetris() {
    let ours = Crate::ours();
    let may_know = |module: &str| lies_in(module, "games::tetris") || lies_in(module, "protocol::tbp");
    let is_allowed =
        |user: &str, used: &str| may_know(user) || user == "games::bundled" || !lies_in(used, "games::tetris");
    assert_eq!(ours.offences(is_allowed), [""; 0]);
    for (path, module) in ours.0.iter().filter(|(path, _)| !may_know(&path.join("::"))) {
        for word in ["hold", "queue", "garbage", "attack", "bank", "fumen"] {
            assert!(!module.words.contains(word), "{} speaks of `{word}`", path.join("::"));
        }
    }
}

#[test]
fn a_circle_is_seen_through_a_re_export() {
    let source = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod c; pub use b::Thing;"),
        ("a.rs", "pub fn f() { println!(\"{}\", crate::Thing::NAME); }"),
        ("b.rs", "use super::a; pub struct Thing;"),
        ("c.rs", "use crate::{a, b::{self}};"),
    ] {
        std::fs::write(source.path().join(name), text).unwrap();
    }
    assert_eq!(Crate::read(source.path()).in_circles(), ["a", "b"]);
}
