//! A game at one moment, to look at again or to play on from.

use plotwright_core::{Error, Match, Memory, Move, Outcome, Panel, Position, Reply, Result, Status, Turn};

pub struct Bookmark {
    pub(super) matches: Vec<Box<dyn Match>>,
    pub(super) seats: Vec<SeatMark>,
}

pub(super) struct SeatMark {
    /// `None` unless a script plays.
    pub memory: Option<Memory>,
    pub fault: Option<Error>,
}

/// A seat's view, and the number that it has there.
pub struct SeatView {
    pub position: Box<dyn Position>,
    pub seat: usize,
}

impl Bookmark {
    /// One for each seat.
    pub fn panels(&self) -> Result<Vec<Panel>> {
        Ok(self.matches.iter().map(|game| game.panels()).collect::<Result<Vec<_>>>()?.concat())
    }

    /// One for each seat.
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.matches.iter().flat_map(|game| game.outcomes()).collect()
    }

    pub fn memory(&self, seat: usize) -> Option<&Memory> {
        self.seats[seat].memory.as_ref()
    }

    /// What the seat is shown if it decides in the next step, and else what it knows now. Under a clock the two differ,
    /// since much may happen in a step before a seat is asked.
    pub fn view(&self, seat: usize) -> Result<SeatView> {
        let (game, seat) = self.match_of(seat);
        let mut copy = game.fork();
        while !copy.is_over() {
            match copy.advance()? {
                Status::Decide(turn) if turn.seat == seat => {
                    return Ok(SeatView { position: turn.position.fork(), seat });
                }
                // A forfeit takes effect only after the step, so it changes nothing that a later seat is shown.
                Status::Decide(_) => copy.reply(Reply::Forfeit),
                Status::Replayed(..) | Status::Forecast(_) => {}
                Status::Ask(..) | Status::StepEnded => break,
            }
        }
        Ok(SeatView { position: game.view(seat)?, seat })
    }

    /// The moves that the person at this seat may make.
    pub fn choices(&self, seat: usize) -> Vec<Move> {
        let (game, seat) = self.match_of(seat);
        game.choices(seat)
    }

    /// With the number that the seat has there.
    fn match_of(&self, seat: usize) -> (&dyn Match, usize) {
        let seats_in_each = self.seats.len() / self.matches.len();
        (&*self.matches[seat / seats_in_each], seat % seats_in_each)
    }
}

impl SeatView {
    pub fn turn(&self) -> Turn<'_> {
        Turn { position: &*self.position, seat: self.seat }
    }
}

impl std::fmt::Debug for SeatView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("SeatView").field(&self.position.draw(self.seat)).finish()
    }
}
