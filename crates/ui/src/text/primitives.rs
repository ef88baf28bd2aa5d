//! Lists the primitives that a game offers to scripts: as text, as JSON, and (in the test) as docs/primitives.md.

use std::fmt::Write;

use plotwright_core::{GameInfo, Primitive, PrimitiveKind};
use plotwright_language::{PrimitiveSet, turn_fields};
use serde_json::{Value, json};

/// All the game's primitives, including those that its hooks add.
fn all_of(game: &GameInfo) -> PrimitiveSet {
    PrimitiveSet::new(game, |_| true)
}

fn of_kind(game: &GameInfo, kind: PrimitiveKind) -> Vec<Primitive> {
    all_of(game).iter().filter(|primitive| primitive.kind == kind).cloned().collect()
}

pub fn text(game: &GameInfo) -> String {
    let width = all_of(game).iter().map(|primitive| primitive.usage().len()).max().unwrap_or(0);
    let mut text = String::new();
    for kind in [PrimitiveKind::Board, PrimitiveKind::Step] {
        for primitive in of_kind(game, kind) {
            let usage = primitive.usage();
            let type_name = primitive.value_type.name();
            let mark = if primitive.value_type.takes_weight() { '*' } else { ' ' };
            let _ = writeln!(text, "{mark} {usage:width$}  {type_name:7}  {}", primitive.help);
        }
        text.push('\n');
    }
    text += "* can be given a weight in WEIGHTS, by its name without `board.` or `step.`\n";
    let name = if game.state.is_some() { "name, " } else { "" };
    let _ = writeln!(text, "A step also has: {name}before, board, depth");
    let moves_of = game.moves_parameter.map(|parameter| format!("moves({parameter}), ")).unwrap_or_default();
    let _ = writeln!(text, "A board also has: moves(), {moves_of}sample()");
    if let Some(state) = &game.state {
        let _ = writeln!(text, "board.state has: {}", state.keys().join(", "));
    }
    let _ = writeln!(text, "A turn has: {}", turn_fields(game).join(", "));
    if !game.rival_fields.is_empty() {
        let _ = writeln!(text, "A rival has: {}", game.rival_fields.join(", "));
    }
    text
}

pub fn json(game: &GameInfo) -> Value {
    let entry = |primitive: &Primitive| {
        json!({
            "name": primitive.name,
            "kind": primitive.kind.name(),
            "usage": primitive.usage(),
            "type": primitive.value_type.name(),
            "takes_weight": primitive.value_type.takes_weight(),
            "help": primitive.help,
        })
    };
    let primitives: Vec<Value> = all_of(game).iter().map(entry).collect();
    let mut listed =
        json!({ "game": game.name, "primitives": primitives, "turn": turn_fields(game), "rival": game.rival_fields });
    if let Some(state) = &game.state {
        listed["state"] = json!(state.keys());
    }
    listed
}

#[cfg(test)]
mod tests {
    use plotwright_files::find_rules;
    use plotwright_testing::bundled;

    use super::*;

    const INTRODUCTION: &str = "\
# Primitives

A primitive is something that a script can read from a board, or from a step (one move). Those marked under
*weight* can be named in `WEIGHTS`, without `board.` or `step.`. A strategy pays only for the ones that it reads.

A step also has `before` and `board`, the boards before and after it, and `depth`, its place in the line from 1.
A board also has [`moves()` and `sample()`](scripts.md#looking-ahead), and a script can add
[primitives of its own](scripts.md#your-own-primitives), or [`board.learned`](learning.md).
`plotwright primitives GAME` prints the same lists, and `plotwright explain` gives their values in a position.

This page is generated from each game's table by `UPDATE_DOCS=1 cargo test reference_page`.
";

    fn section(game: &GameInfo) -> String {
        let mut page = format!("\n## {}\n", game.name);
        for kind in [PrimitiveKind::Board, PrimitiveKind::Step] {
            page += &format!("\n| {} | type | weight | meaning |\n| --- | --- | --- | --- |\n", kind.name());
            for primitive in of_kind(game, kind) {
                let weight = if primitive.value_type.takes_weight() { "yes" } else { "" };
                let usage = primitive.usage();
                let type_name = primitive.value_type.name();
                let help = &primitive.help;
                page += &format!("| `{usage}` | {type_name} | {weight} | {help} |\n");
            }
        }
        page += &format!("\n`turn` has `{}`.\n", turn_fields(game).join("`, `"));
        if let Some(state) = &game.state {
            page += &format!("A step also has its `name`. `board.state` has `{}`.\n", state.keys().join("`, `"));
        }
        if !game.rival_fields.is_empty() {
            page += &format!("Each of `turn.rivals` has `{}`.\n", game.rival_fields.join("`, `"));
        }
        page
    }

    #[test]
    fn reference_page_matches_the_tables() {
        let registry = bundled();
        let mut sections: String = registry.games().iter().map(|game| section(game.info())).collect();
        sections
            .extend(registry.game_scripts().map(|game| section(find_rules(&registry, &*game.name).unwrap().info())));
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/primitives.md");
        let page = [INTRODUCTION, &sections].concat();
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        let stored = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        assert!(stored == page, "docs/primitives.md is stale: run `UPDATE_DOCS=1 cargo test reference_page`");
    }
}
