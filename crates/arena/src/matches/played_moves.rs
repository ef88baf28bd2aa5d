//! Every move of a recorded game, found by playing it again. A record holds only its seed and the seats' inputs.

use plotwright_core::{Action, Contest, ListedMove, MoveKind, Result, cancel};
use serde::Serialize;

use super::record::Record;
use super::runner::{MatchConfig, MatchRunner};

/// One move of a seat or of chance, in a game that has been played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PlayedMove {
    /// The move's place in its game, from 1. In a race each side has a game of its own, and so a count of its own.
    pub ply: u64,
    /// Whose kind of move it is.
    pub kind: MoveKind,
    /// The seat that moved, or `None` for chance. In a race, side N sits at seat N.
    pub seat: Option<usize>,
    /// The name of the entrant at `seat`.
    pub entrant: Option<String>,
    /// The move's name.
    #[serde(rename = "move")]
    pub name: String,
    /// The move's number, unless it is an attack or a row of garbage.
    pub action: Option<Action>,
    /// The plot that the entrant was in, if it has plots.
    pub plot: Option<String>,
    /// For chance, the seat on whose own board it acted. `None` if the seats share a board.
    pub dealt_to: Option<usize>,
}

impl PlayedMove {
    #[doc(hidden)]
    pub fn all_in(config: &MatchConfig, record: &Record) -> Result<Vec<Self>> {
        let config = MatchConfig { lists_moves: true, ..config.clone() };
        let mut runner = MatchRunner::replay(&config, record.seed, &record.sides)?;
        runner.finish(|_| !cancel::is_cancelled())?;
        cancel::check()?;

        let seating = config.seating(record.sides.len());
        let is_race = config.rules.properties().contest == Contest::Race;
        let mut moves_made = vec![0; seating.assignments.len()];
        let mut moves = Vec::new();
        for (places, listed) in seating.by_match.iter().zip(runner.listed_moves()) {
            let numbered = |seat: usize| if is_race { places[seat] } else { seat };
            for (ply, ListedMove { kind, seat, name, action }) in (1..).zip(listed.iter().cloned()) {
                let mut played =
                    Self { ply, kind, seat: None, entrant: None, name, action, plot: None, dealt_to: None };
                match seat.filter(|_| kind != MoveKind::Chance) {
                    None => played.dealt_to = seat.or(is_race.then_some(0)).map(numbered),
                    Some(seat) => {
                        let place = places[seat];
                        let side = &record.sides[seating.assignments[place].side];
                        moves_made[place] += u64::from(kind != MoveKind::Attack);
                        played.seat = Some(numbered(seat));
                        played.entrant = Some(side.name.clone());
                        // A record keeps the plots of each side's first seat only.
                        if kind == MoveKind::Move && !runner.is_stand_in(place) {
                            played.plot =
                                side.plot_at(moves_made[place]).filter(|plot| !plot.is_empty()).map(Into::into);
                        }
                    }
                }
                moves.push(played);
            }
        }
        Ok(moves)
    }
}
