//! A position as plain data, from which another process can rebuild it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::moves::{Action, Move};
use super::position::{Position, Turn};
use crate::{Error, Result, Rules};

/// All that a seat is told of a position.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrittenView {
    /// What `Position::to_json` gives.
    pub view: serde_json::Value,
    /// The names of the legal moves.
    pub moves: Vec<String>,
    /// The number of each of `moves`. A view that was written by hand may lack them.
    #[serde(default)]
    pub actions: Vec<Action>,
    #[serde(default)]
    pub move_number: u64,
}

/// Whose view a `WrittenView` is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Viewer {
    pub seat: usize,
    pub seats: usize,
    /// True if the game's secrets have not been taken out.
    pub sees_all: bool,
}

impl WrittenView {
    /// `legal` is the position's `moves`, which the caller may need too.
    pub fn of(Turn { position, seat }: Turn<'_>, legal: &[Move]) -> Result<Self> {
        Ok(Self {
            view: position.to_json(seat)?,
            moves: legal.iter().map(|&mv| position.move_name(mv)).collect::<Result<_>>()?,
            actions: legal.iter().map(|&mv| position.action(mv)).collect(),
            move_number: position.moves_made(seat) + 1,
        })
    }

    /// Reads `view` into a game's own type.
    pub fn parsed<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.view).map_err(Self::misfit)
    }

    pub fn moves_made(&self) -> u64 {
        self.move_number.saturating_sub(1)
    }

    /// The error for a view that these rules could not have written.
    pub fn misfit(cause: impl std::fmt::Display) -> Error {
        Error::input(format!("the view does not fit the rules: {cause}"))
    }

    /// Rebuilds the position. A player decides in it just as it would have in the original.
    pub fn position(&self, rules: &Rules, viewer: Viewer) -> Result<Box<dyn Position>> {
        if !rules.properties().seats.contains(&viewer.seats) || viewer.seat >= viewer.seats {
            return Err(Self::misfit(format_args!("they have no seat {} of {}", viewer.seat, viewer.seats)));
        }
        let position = rules.set.position_of(self, viewer)?;
        let legal = position.moves();
        let has_same_actions = legal.iter().zip(&self.actions).all(|(&mv, &action)| position.action(mv) == action);
        if legal.len() != self.moves.len() || !has_same_actions {
            return Err(Self::misfit("they give other moves there"));
        }
        Ok(position)
    }
}
