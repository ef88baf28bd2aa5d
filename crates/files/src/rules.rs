//! Finds the rules that a user names: a rule set, a RON file or a game's script.

use std::path::Path;

use plotwright_core::text::has_extension;
use plotwright_core::text::ron::Node;
use plotwright_core::{Error, Registry, Result, Rules, extended_rules};

use crate::games::game_named;
use crate::{read_game, read_source};

const MAX_FILES_EXTENDED: usize = 16;

pub fn find_rules(registry: &Registry, name_or_path: impl AsRef<Path>) -> Result<Rules> {
    find(registry, name_or_path.as_ref(), Path::new(""), 0)
}

/// Reads the rules that a RON value gives: a name, a path relative to `folder`, or inline fields.
pub fn rules_from_node(registry: &Registry, node: Node<'_>, folder: &Path) -> Result<Rules> {
    if node.is_compound() {
        return extended_rules(node, |parent| find(registry, parent.as_ref(), folder, 0));
    }
    find(registry, node.word()?.as_ref(), folder, 0).map_err(|error| node.place(error))
}

/// `depth` is the length of the chain of `extends` so far, which is limited in order to catch cycles.
fn find(registry: &Registry, name_or_path: &Path, folder: &Path, depth: usize) -> Result<Rules> {
    let is_name = name_or_path.extension().is_none() && name_or_path.components().count() <= 1;
    if is_name {
        let name = name_or_path.to_string_lossy();
        return registry
            .named_rules(&name)
            .or_else(|unknown| registry.rules_of_script(game_named(registry, &name, folder)?.ok_or(unknown)?));
    }
    let path = folder.join(name_or_path);
    if has_extension(name_or_path, "rhai") {
        return registry.rules_of_script(read_game(&path)?);
    }
    if depth == MAX_FILES_EXTENDED {
        return Err(Error::input("these rule files extend each other in a circle"));
    }
    let folder = path.parent().unwrap_or(folder);
    extended_rules(Node::root(&read_source(&path)?), |parent| find(registry, parent.as_ref(), folder, depth + 1))
}
