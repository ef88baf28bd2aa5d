//! What scripts can read, from each game's table: for the terminal, as JSON, and as the reference page.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::game::{GameInfo, Kind, Primitive};
use crate::script::TURN_FIELDS;

fn of_kind(game: &GameInfo, kind: Kind) -> impl Iterator<Item = &Primitive> {
    game.primitives.iter().filter(move |primitive| primitive.kind == kind)
}

fn turn_facts(game: &GameInfo) -> Vec<&'static str> {
    [&TURN_FIELDS, game.turn_facts].concat()
}

pub fn text(game: &GameInfo) -> String {
    let width = game.primitives.iter().map(|primitive| primitive.usage().len()).max().unwrap_or(0);
    let mut text = String::new();
    for kind in [Kind::Board, Kind::Step] {
        for primitive in of_kind(game, kind) {
            let (usage, shape, mark) = (
                primitive.usage(),
                primitive.shape.type_name(),
                if primitive.shape.takes_weight() { '*' } else { ' ' },
            );
            let _ = writeln!(text, "{mark} {usage:width$}  {shape:7}  {}", primitive.help);
        }
        text.push('\n');
    }
    text += "* can be given a weight in WEIGHTS, by its name without `board.` or `step.`\n";
    text += "A step also has: before, board, depth\n";
    let _ = writeln!(text, "A turn has: {}", turn_facts(game).join(", "));
    if !game.rival_facts.is_empty() {
        let _ = writeln!(text, "A rival has: {}", game.rival_facts.join(", "));
    }
    text
}

pub fn json(game: &GameInfo) -> Value {
    let entry = |primitive: &Primitive| {
        json!({
            "name": primitive.name,
            "kind": primitive.kind.name(),
            "usage": primitive.usage(),
            "type": primitive.shape.type_name(),
            "takes_weight": primitive.shape.takes_weight(),
            "help": primitive.help,
        })
    };
    let primitives: Vec<Value> = game.primitives.iter().map(entry).collect();
    json!({ "game": game.name, "primitives": primitives, "turn": turn_facts(game), "rival": game.rival_facts })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::registry;

    const INTRODUCTION: &str = "\
# Primitives

A primitive is something that a script can read from a board, or from a step (one move). Those marked under
*weight* can be named in `WEIGHTS`, without `board.` or `step.`. A strategy pays only for the ones that it reads.

A step also has `before` and `board`, the boards before and after it, and `depth`, its place in the line from 1.
`plotwright primitives GAME` prints the same lists, and `plotwright explain` gives their values in a position.

This page is generated from each game's table by `UPDATE_DOCS=1 cargo test --lib reference_page`.
";

    fn section(game: &GameInfo) -> String {
        let mut page = format!("\n## {}\n", game.name);
        for kind in [Kind::Board, Kind::Step] {
            page += &format!("\n| {} | type | weight | meaning |\n| --- | --- | --- | --- |\n", kind.name());
            for primitive in of_kind(game, kind) {
                let weight = if primitive.shape.takes_weight() { "yes" } else { "" };
                let (usage, shape, help) = (primitive.usage(), primitive.shape.type_name(), primitive.help);
                page += &format!("| `{usage}` | {shape} | {weight} | {help} |\n");
            }
        }
        page += &format!("\n`turn` has `{}`.\n", turn_facts(game).join("`, `"));
        if !game.rival_facts.is_empty() {
            page += &format!("Each of `turn.rivals` has `{}`.\n", game.rival_facts.join("`, `"));
        }
        page
    }

    #[test]
    fn reference_page_matches_the_tables() {
        let sections: String = registry::GAMES.iter().map(|game| section(&(game.blank)().info())).collect();
        let (path, page) =
            (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/primitives.md"), [INTRODUCTION, &sections].concat());
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        let stored = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        assert!(stored == page, "docs/primitives.md is stale: run `UPDATE_DOCS=1 cargo test --lib reference_page`");
    }
}
