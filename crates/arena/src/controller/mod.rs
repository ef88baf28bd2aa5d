//! Live games, one after another, for any front end: commands go in, and events come out. Both are plain data
//! that can be sent as JSON. The front end keeps the time, by when it sends `Step`.

mod frames;
mod games;
mod hindsight;
mod inbox;
mod messages;
mod programme;
mod renewal;
#[cfg(test)]
mod tests;
mod timeline;

use plotwright_core::{Error, GameText, Move, Result, Rules, WrittenPosition, cancel};

use self::games::Games;
pub use self::inbox::Inbox;
pub use self::messages::{Command, Frame, GameStart, MatchEvent, SeatFrame};
pub use self::programme::Programme;
pub use self::renewal::{Recast, Renewal};
use crate::{MatchRunner, SeatView};

/// A step forward looks no further than this for a decision. A seat that is out makes none.
const MOST_STEPS_TO_A_DECISION: u32 = 600;

pub struct MatchController {
    games: Games,
    /// The moment that the viewer has gone back to.
    cursor: Option<u64>,
    renewal: Option<Renewal>,
}

/// What a person may do now.
pub struct Offer {
    pub seat: usize,
    pub view: SeatView,
    pub moves: Vec<Move>,
}

pub struct SeatPosition {
    /// Among the programme's contestants.
    pub side: usize,
    pub position: WrittenPosition,
}

impl MatchController {
    /// The first game's start is among the events of the first command.
    pub fn new(programme: Programme) -> Result<Self> {
        let renewal = programme.recast.clone().and_then(|recast| Renewal::new(&programme.config.rules, recast));
        Ok(Self { games: Games::new(programme)?, cursor: None, renewal })
    }

    /// Returns all that has happened since the last command, in order. A command that does not apply does nothing.
    pub fn handle(&mut self, command: Command) -> Vec<MatchEvent> {
        if let Err(error) = cancel::unless_cancelled(self.carry_out(command)) {
            self.report_failure(&error);
        }
        if let Some(renewal) = &mut self.renewal {
            renewal.look(&mut self.games.events);
        }
        self.games.pass_on_inbox();
        std::mem::take(&mut self.games.events)
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Step => {
                self.play_on_from_cursor()?;
                self.games.step()?;
            }
            Command::Finish => {
                self.play_on_from_cursor()?;
                self.games.finish()?;
            }
            Command::NextGame => self.next_game()?,
            Command::Press { key } => self.take_input(|runner| runner.press(key))?,
            Command::Pick { mv } => {
                if let Some(offer) = self.offer().filter(|offer| offer.moves.contains(&mv)) {
                    self.take_input(|runner| Ok(runner.pick(offer.seat, mv)))?;
                }
            }
            Command::Explain { seat } => self.explain(seat),
            Command::Back => self.back(),
            Command::Forward => self.forward()?,
            Command::Seek { moment: None } => self.cursor = None,
            Command::Seek { moment: Some(moment) } => self.cursor = hindsight::stop_near(&self.games, moment),
            Command::DecideAgain => self.decide_again()?,
            Command::Show => {
                let frame = frames::frame(&self.games, self.cursor)?;
                self.games.events.push(MatchEvent::Frame(frame));
            }
        }
        Ok(())
    }

    /// With the rules and contestants that are in force.
    pub fn programme(&self) -> &Programme {
        &self.games.programme
    }

    pub fn rules(&self) -> &Rules {
        &self.programme().config.rules
    }

    pub fn is_in_past(&self) -> bool {
        self.cursor.is_some()
    }

    /// Whether a person plays from whom the scripts' reasons and the whole position must be kept.
    pub fn guards_secrets(&self) -> bool {
        self.games.guards_secrets()
    }

    pub fn has_ended(&self) -> bool {
        self.games.sides.is_some()
    }

    /// `None` unless it is for a person to move in the game that is in view.
    pub fn offer(&self) -> Option<Offer> {
        let past = self.cursor.and_then(|number| self.games.timeline.get(number));
        if self.games.has_failed || past.is_none() && self.has_ended() {
            return None;
        }
        self.games.people().find_map(|seat| {
            let bookmark = past.map(|moment| &moment.saved.bookmark);
            let moves = bookmark.map_or_else(|| self.games.runner.choices(seat), |bookmark| bookmark.choices(seat));
            let view = || bookmark.map_or_else(|| self.view_in_play(seat), |bookmark| bookmark.view(seat));
            // A view that fails is reported by the step that needs it.
            Some(Offer { seat, view: (!moves.is_empty()).then(view)?.ok()?, moves })
        })
    }

    /// That of the decision in view, or else of the last one before it.
    pub fn written_position(&self) -> Result<SeatPosition> {
        if self.games.guards_secrets() {
            return Err(Error::input("the position would show what you may not know"));
        }
        let (seat, view) = self.decision_in_view()?;
        let position = view.position.written(view.seat)?.ok_or_else(|| {
            Error::input(format!("this position of {} cannot be written down", self.rules().info().name))
        })?;
        Ok(SeatPosition { side: seat % self.programme().contestants.len(), position })
    }

    fn decision_in_view(&self) -> Result<(usize, SeatView)> {
        let games = &self.games;
        let person = games.people().next();
        if let (Some(seat), None, false) = (person, self.cursor, self.has_ended()) {
            return Ok((seat, self.view_in_play(seat)?));
        }
        let usual_seat = person.or(games.explained_seat).unwrap_or(0);
        let mut number = self.cursor.or_else(|| self.latest_stop());
        if let Some(end) = number.filter(|&end| games.timeline.get(end).is_some_and(|end| end.sides.is_some())) {
            number = hindsight::stop_before(games, end);
        }
        let Some(moment) = number.and_then(|number| games.timeline.get(number)) else {
            return Ok((usual_seat, self.view_in_play(usual_seat)?));
        };
        let seat = hindsight::decider(games, moment).unwrap_or(usual_seat);
        Ok((seat, moment.saved.bookmark.view(seat)?))
    }

    fn view_in_play(&self, seat: usize) -> Result<SeatView> {
        Ok(SeatView { position: self.games.runner.view(seat)?, seat: self.games.runner.seat_in_match(seat) })
    }

    /// Of the game in play.
    fn latest_stop(&self) -> Option<u64> {
        let latest = self.games.timeline.numbers_in(self.games.game).last()?;
        hindsight::stop_near(&self.games, latest)
    }

    fn play_on_from_cursor(&mut self) -> Result<()> {
        let Some(number) = self.cursor.take() else { return Ok(()) };
        if !self.games.has_failed {
            self.games.go_back_to(number)?;
        }
        Ok(())
    }

    /// `give` says whether a whole move now waits. That is played at once, so that quick keys are not lost.
    fn take_input(&mut self, give: impl FnOnce(&mut MatchRunner) -> Result<bool>) -> Result<()> {
        self.play_on_from_cursor()?;
        if !self.games.is_stopped() && give(&mut self.games.runner)? {
            self.games.step()?;
        }
        Ok(())
    }

    fn explain(&mut self, seat: Option<usize>) {
        let seat = seat.filter(|&seat| seat < self.games.runner.seats().len());
        self.games.explain(seat);
        if let Some(seat) = seat
            && self.games.guards_secrets()
        {
            let reason = hindsight::WOULD_TELL_SECRETS.to_owned();
            self.games.events.push(MatchEvent::NotExplained { seat, reason });
        }
    }

    fn back(&mut self) {
        let shown = self.cursor.or_else(|| frames::moment_shown_live(&self.games));
        self.cursor = hindsight::stop_before(&self.games, shown.unwrap_or(u64::MAX)).or(self.cursor);
    }

    /// Along the timeline; and from its end, the game is played on to the next decision.
    fn forward(&mut self) -> Result<()> {
        let later = self.cursor.and_then(|cursor| hindsight::stop_from(&self.games, cursor + 1));
        self.cursor = later;
        if later.is_some() || self.games.has_human() {
            return Ok(());
        }
        if self.has_ended() {
            self.next_game()?;
        }
        let known = self.games.timeline.numbers().end;
        for _ in 0..MOST_STEPS_TO_A_DECISION {
            self.games.step()?;
            self.cursor = hindsight::stop_from(&self.games, known);
            if self.cursor.is_some() || self.games.is_stopped() {
                return Ok(());
            }
        }
        Ok(())
    }

    fn decide_again(&mut self) -> Result<()> {
        // A person's game stays as they left it.
        if self.cursor.is_none() && !self.games.has_human() {
            self.cursor = self.latest_stop();
        }
        let number = self.cursor.or_else(|| self.latest_stop());
        if let Some(moment) = number.and_then(|number| self.games.timeline.get(number))
            && !self.games.has_failed
        {
            let event = hindsight::decide_again(&self.games, moment)?;
            self.games.events.push(event);
        }
        Ok(())
    }

    /// Only the game's own rules can fail a command. That is told once.
    fn report_failure(&mut self, error: &Error) {
        if !std::mem::replace(&mut self.games.has_failed, true) {
            let file = self.rules().game_text().map_or_else(|| self.rules().game().to_owned(), GameText::file_name);
            self.games.events.push(MatchEvent::GameFailed { file, reason: error.to_string() });
        }
    }

    fn next_game(&mut self) -> Result<()> {
        if self.games.is_last_game() && !self.games.has_failed {
            return Ok(());
        }
        match self.renewal.as_mut().and_then(|renewal| renewal.take(&mut self.games.events)) {
            Some(cast) => self.games.recast(cast),
            None if self.games.has_failed => return Ok(()),
            None => {}
        }
        // A game that failed is played again.
        let game = if self.games.has_failed { self.games.game } else { self.games.game + 1 };
        self.games.has_failed = false;
        self.cursor = None;
        self.games.start(game)?;
        self.explain(self.games.explained_seat);
        Ok(())
    }
}
