//! The pages' scripts and styles, which are built into the program.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value, json};

/// What would end a `data:` address, or change its meaning.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'#').add(b'%').add(b'?');

/// A script, under the name that others import it by.
pub struct Module {
    pub name: &'static str,
    pub source: &'static str,
}

macro_rules! modules {
    ($($path:literal),* $(,)?) => {
        &[$(Module { name: concat!("#", $path), source: include_str!($path) }),*]
    };
}

pub const PARTS: &[Module] = modules![
    "parts/axis.js",
    "parts/board.js",
    "parts/charts.js",
    "parts/dom.js",
    "parts/format.js",
    "parts/packing.js",
    "parts/player.js",
    "parts/seats.js",
    "parts/table.js",
];
pub const PARTS_STYLE: &str = concat!(include_str!("parts/page.css"), include_str!("parts/boards.css"));

pub const REPORT: &[Module] = modules![
    "report/addresses.js",
    "report/crosstable.js",
    "report/data.js",
    "report/entrant.js",
    "report/figures.js",
    "report/game.js",
    "report/games.js",
    "report/main.js",
    "report/overview.js",
    "report/pairing.js",
    "report/rounds.js",
];
pub const REPORT_STYLE: &str = include_str!("report/report.css");

pub const WORKBENCH: &[Module] = modules![
    "workbench/connection.js",
    "workbench/feed.js",
    "workbench/controls.js",
    "workbench/data.js",
    "workbench/games.js",
    "workbench/ladder.js",
    "workbench/log.js",
    "workbench/main.js",
    "workbench/play.js",
    "workbench/pointer.js",
    "workbench/position.js",
    "workbench/sketch.js",
    "workbench/sliders.js",
    "workbench/training.js",
    "workbench/widgets.js",
    "workbench/why.js",
];
pub const WORKBENCH_STYLE: &str = concat!(
    include_str!("workbench/workbench.css"),
    include_str!("workbench/games.css"),
    include_str!("workbench/why.css"),
    include_str!("workbench/sliders.css"),
    include_str!("workbench/narrow.css"),
);

/// An import map that holds the modules themselves, for a page that is one file.
pub fn inline_import_map<'a>(modules: impl IntoIterator<Item = &'a Module>) -> Value {
    let mut imports = Map::new();
    for Module { name, source } in modules {
        let address = format!("data:text/javascript;charset=utf-8,{}", utf8_percent_encode(source, ESCAPED));
        imports.insert((*name).to_owned(), address.into());
    }
    json!({ "imports": imports })
}
