//! Runs a series of live games for any front end: commands go in, and events come out. Both are plain data that can be
//! sent as JSON. The controller has no timer: the front end sets the pace by sending `Step`.

mod frames;
mod games;
mod inbox;
mod marks;
mod messages;
mod navigation;
mod rules_reloader;
mod stored_game;
#[cfg(test)]
mod tests;
mod timeline;

use plotwright_core::{Error, GameText, Move, Result, Rules, WrittenPosition, cancel};

use self::games::Games;
pub use self::games::MatchSeries;
pub use self::inbox::Inbox;
pub use self::marks::Mark;
pub use self::messages::{Command, Frame, GameStart, MatchEvent, SeatFrame};
pub use self::rules_reloader::{ReloadLineup, RulesReloader};
pub use self::stored_game::StoredGame;
use self::timeline::Moment;
use crate::{MatchRunner, SeatView};

/// The most steps that `Forward` plays to reach a decision. A seat that has been eliminated never makes one.
const MOST_STEPS_TO_A_DECISION: u32 = 600;

pub struct MatchController {
    games: Games,
    /// The moment that the viewer has gone back to.
    cursor: Option<u64>,
    rules_reloader: Option<RulesReloader>,
}

/// The moves that a human may choose from, and the position that they see.
pub struct Offer {
    pub seat: usize,
    pub view: SeatView,
    pub moves: Vec<Move>,
}

pub struct SeatPosition {
    /// An index into `MatchSeries::contestants`.
    pub side: usize,
    pub position: WrittenPosition,
    pub view: SeatView,
    /// The move that a script made here, if one did.
    pub played: Option<Move>,
    /// Which decision this is, in words.
    pub name: String,
}

impl MatchController {
    /// Starts the first game. Its `GameStarted` event is returned by the first call to `handle`.
    pub fn new(series: MatchSeries) -> Result<Self> {
        let rules_reloader = series
            .reload_lineup
            .clone()
            .and_then(|reload_lineup| RulesReloader::new(&series.config.rules, reload_lineup));
        let mut games = Games::new(series)?;
        Ok(Self { cursor: games.open_stored()?, games, rules_reloader })
    }

    /// Returns all that has happened since the last command, in order. A command that does not apply does nothing.
    pub fn handle(&mut self, command: Command) -> Vec<MatchEvent> {
        if let Err(error) = cancel::unless_cancelled(self.carry_out(command)) {
            self.report_failure(&error);
        }
        if let Some(rules_reloader) = &mut self.rules_reloader {
            rules_reloader.look(&mut self.games.events);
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
            Command::Appraise { seat } => self.games.appraise(seat),
            Command::Back => self.back(),
            Command::Forward => self.forward()?,
            Command::Seek { moment: None } => self.cursor = None,
            Command::Seek { moment: Some(moment) } => self.cursor = navigation::stop_near(&self.games, moment),
            Command::DecideAgain => self.decide_again()?,
            Command::Show => {
                let frame = frames::frame(&self.games, self.cursor)?;
                self.games.events.push(MatchEvent::Frame(frame));
            }
        }
        Ok(())
    }

    /// The series, with the current rules and contestants.
    pub fn series(&self) -> &MatchSeries {
        &self.games.series
    }

    pub fn rules(&self) -> &Rules {
        &self.series().config.rules
    }

    pub fn is_in_past(&self) -> bool {
        self.cursor.is_some()
    }

    /// Whether explanations and the full position must be hidden, because a human plays with hidden information.
    pub fn hides_information(&self) -> bool {
        self.games.hides_information()
    }

    pub fn has_ended(&self) -> bool {
        self.games.sides.is_some()
    }

    /// The human's legal moves in the position in view, or `None` if it is not a human's turn.
    pub fn offer(&self) -> Option<Offer> {
        let past = self.cursor.and_then(|number| self.games.timeline.get(number));
        if self.games.has_failed || past.is_none() && self.has_ended() {
            return None;
        }
        self.games.people().find_map(|seat| {
            let moves = past.map_or_else(|| self.games.runner.choices(seat), |past| past.saved.choices(seat));
            let view = || past.map_or_else(|| self.games.runner.view(seat), |past| past.saved.view(seat));
            // An error in making the view is ignored here, since the next step will report it.
            Some(Offer { seat, view: (!moves.is_empty()).then(view)?.ok()?, moves })
        })
    }

    /// The position of the decision in view, or else of the last decision before it, in a form that can be saved.
    pub fn written_position(&self) -> Result<SeatPosition> {
        if self.games.hides_information() {
            return Err(Error::input("the position would show what you may not know"));
        }
        let (seat, moment) = self.decision_in_view();
        let view = moment.map_or_else(|| self.games.runner.view(seat), |moment| moment.saved.view(seat))?;
        let series = self.series();
        let number = moment.map_or(self.games.game, |moment| moment.game);
        let game = match series.record_of(number) {
            Some(record) => format!("stored game {}", record.game),
            None => format!("seed {}, game {}", series.seed, number + 1),
        };
        Ok(SeatPosition {
            side: series.config.assignment(series.contestants.len(), seat).side,
            position: view.must_be_written(moment.map_or("", |moment| moment.saved.plot(seat)))?,
            played: moment.and_then(|moment| moment.seats[seat].played),
            name: format!("{game}, move {}", view.turn().move_number()),
            view,
        })
    }

    /// The worst moments of the appraised seat in the game in view, worst first.
    pub fn marks(&self) -> Vec<Mark> {
        let in_view = self.cursor.and_then(|number| self.games.timeline.get(number));
        marks::marks(&self.games, in_view.map_or(self.games.game, |moment| moment.game))
    }

    /// The seat that decides, and the moment, unless it is the live position.
    fn decision_in_view(&self) -> (usize, Option<&Moment>) {
        let games = &self.games;
        let person = games.people().next();
        if let (Some(seat), None, false) = (person, self.cursor, self.has_ended()) {
            return (seat, None);
        }
        let usual_seat = person.or(games.explained_seat).unwrap_or(0);
        let mut number = self.cursor.or_else(|| self.latest_stop());
        if let Some(end) = number.filter(|&end| games.timeline.get(end).is_some_and(|end| end.sides.is_some())) {
            number = navigation::stop_before(games, end);
        }
        let moment = number.and_then(|number| games.timeline.get(number));
        (moment.and_then(|moment| navigation::decider(games, moment)).unwrap_or(usual_seat), moment)
    }

    /// The latest moment of the current game at which stepping stops.
    fn latest_stop(&self) -> Option<u64> {
        let latest = self.games.timeline.numbers_in(self.games.game).last()?;
        navigation::stop_near(&self.games, latest)
    }

    fn play_on_from_cursor(&mut self) -> Result<()> {
        match self.cursor.take() {
            Some(number) if !self.games.has_failed => self.games.go_back_to(number),
            _ => Ok(()),
        }
    }

    /// Passes on a human's input. If `give` completes a move, it is played at once, so that no key press is lost.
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
            && self.games.hides_information()
        {
            let reason = navigation::WOULD_TELL_SECRETS.to_owned();
            self.games.events.push(MatchEvent::NotExplained { seat, reason });
        }
    }

    fn back(&mut self) {
        let shown = self.cursor.or_else(|| frames::moment_shown_live(&self.games));
        self.cursor = navigation::stop_before(&self.games, shown.unwrap_or(u64::MAX)).or(self.cursor);
    }

    /// Moves to the next stop on the timeline. At the end of the timeline, it plays on to the next decision.
    fn forward(&mut self) -> Result<()> {
        let later = self.cursor.and_then(|cursor| navigation::stop_from(&self.games, cursor + 1));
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
            self.cursor = navigation::stop_from(&self.games, known);
            if self.cursor.is_some() || self.games.is_stopped() {
                return Ok(());
            }
        }
        Ok(())
    }

    fn decide_again(&mut self) -> Result<()> {
        // With a human playing, the cursor is left alone, or their next input would undo their last move.
        if self.cursor.is_none() && !self.games.has_human() {
            self.cursor = self.latest_stop();
        }
        let number = self.cursor.or_else(|| self.latest_stop());
        if let Some(moment) = number.and_then(|number| self.games.timeline.get(number))
            && !self.games.has_failed
        {
            let event = navigation::decide_again(&self.games, moment)?;
            self.games.events.push(event);
        }
        Ok(())
    }

    /// Reports the first failure only. A command can fail only through an error in the game's own rules.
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
        match self.rules_reloader.as_mut().and_then(|rules_reloader| rules_reloader.take(&mut self.games.events)) {
            Some(lineup) => self.games.set_lineup(lineup),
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
