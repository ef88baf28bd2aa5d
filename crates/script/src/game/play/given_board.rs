//! Sets up a position from text in the game's own notation, by its `from_text`.

use std::sync::Arc;

use plotwright_core::text::{Source, grouped};
use plotwright_core::{Error, Result, limits};
use plotwright_language::{engine, faults};

use super::game::Game;
use super::history::Origin;

pub fn read(game: &Game, board: &Source) -> Result<Arc<Origin>> {
    if board.text().len() > limits::BOARD_TEXT_BYTES {
        let limit = grouped(limits::BOARD_TEXT_BYTES);
        return Err(Error::input(format!("the board in {} is longer than the limit of {limit} bytes", board.name())));
    }
    // How an editor ends lines, and what it leaves around them, is no concern of the game's.
    let lines = Vec::from_iter(board.text().lines().map(str::trim_end).skip_while(|line| line.is_empty()));
    let text = if let [only] = lines[..] { only.trim().to_owned() } else { lines.join("\n").trim_end().to_owned() };
    let Some(state) = engine::isolated(|| Ok(game.program.state_of_text(&text)))? else {
        return Err(Error::input(format!("positions of {} cannot be given as a board", game.info.name)).help(
            "give the moves that lead there, as in `--moves \"4 4 5\"`; or add `fn from_text(text)` to the game",
        ));
    };
    let state = state.map_err(|error| blame(error, board, "board", game))?;
    Ok(Arc::new(Origin { text, state }))
}

/// A `throw` is how a game refuses a text, so the fault is then the text's and not the script's. `kind` says what the
/// text was meant to be.
pub fn blame(error: Error, text: &Source, kind: &str, game: &Game) -> Error {
    match error.message().strip_prefix(faults::THREW) {
        Some(reason) => Error::input(format!("this is no {kind} of {}: {reason}", game.info.name))
            .at(text, text.span_of(text.text().trim())),
        None => error.note(format!("the {kind}, from {}:\n{}", text.name(), text.text().trim())),
    }
}
