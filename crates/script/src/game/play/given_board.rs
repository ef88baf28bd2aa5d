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
    // A `throw` is how `from_text` refuses a board, so the fault is the board's and not the script's.
    let blame = |error: Error| match error.message().strip_prefix(faults::THREW) {
        Some(reason) => Error::input(format!("this is no board of {}: {reason}", game.info.name))
            .at(board, board.span_of(board.text().trim())),
        None => error.note(format!("the board, from {}:\n{text}", board.name())),
    };
    let state = state.map_err(blame)?;
    Ok(Arc::new(Origin { text, state }))
}
