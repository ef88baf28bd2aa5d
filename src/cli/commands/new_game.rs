//! `new`, for a game that is a script.

use std::path::Path;

use anyhow::Result;
use plotwright_core::text::{printable, quoted_for_a_shell};
use plotwright_core::{Error, Registry};
use plotwright_files::find_game;
use plotwright_learn::quoted;

/// The text of a new game called `name`, which will be saved at `path`.
pub fn text(name: &str, path: &Path, from: Option<&Path>, registry: &Registry) -> Result<String> {
    let from = from.unwrap_or(Path::new("connect4"));
    let Some(original) = find_game(registry, from)? else {
        let error = Error::input(format!("`{}` is no game that is a script", from.display()));
        return Err(error.suggest(&from.to_string_lossy(), registry.game_scripts().map(|game| &game.name)).into());
    };
    let typed = quoted_for_a_shell(&path.to_string_lossy());
    let guide = format!(
        "\n// This began as a copy of `{}`. A strategy for it lies beside this file, and can be one line:\n\
         //   const GAME = {};\n\
         // After a change:\n\
         //   plotwright check {typed}\n\
         //   plotwright perft --rules {typed} --depth 4\n",
        printable(&original.name),
        quoted(&printable(name)),
    );
    Ok(original.source.text().to_owned() + guide.as_str())
}
