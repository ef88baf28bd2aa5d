//! Live games, one after another, for any front end: commands go in, and events come out. Both are plain data
//! that can be sent as JSON. The front end keeps the time, by when it sends `Step`.

mod inbox;
mod messages;
mod renewal;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use self::inbox::Inbox;
pub use self::messages::{Command, GameStart, MatchEvent, SeatFrame, SeatInfo};
pub use self::renewal::{Cast, Recast, Renewal};
use super::{Contestant, MatchConfig, MatchRunner, game_seed};
use crate::game::{Panel, Secrets};
use crate::interrupt;

/// What to play.
#[derive(Clone)]
pub struct Programme {
    pub config: MatchConfig,
    pub contestants: Vec<Arc<dyn Contestant>>,
    pub seed: u64,
    /// `None` goes on for ever.
    pub games: Option<u64>,
    /// The one whose log the contestants were given.
    pub inbox: Inbox,
    /// Without it, edits to the game's own file are not followed.
    pub recast: Option<Recast>,
}

pub struct MatchController {
    programme: Programme,
    /// Counts from 0.
    game: u64,
    runner: MatchRunner,
    /// The boards as they were before the last turn, with the moves drawn in. Showing those lets a move be seen as
    /// a plan, beside its reasons.
    plans: Option<Vec<Panel>>,
    explained_seat: Option<usize>,
    has_ended: bool,
    /// The game's own mistake has been told.
    has_failed: bool,
    renewal: Option<Renewal>,
    /// Not handed out yet.
    events: Vec<MatchEvent>,
}

impl MatchController {
    /// The first game's start is among the events of the first command.
    pub fn new(programme: Programme) -> Self {
        let runner = observed_runner(&programme, 0);
        let mut controller = Self {
            renewal: programme.recast.clone().and_then(|recast| Renewal::new(&programme.config.rules, recast)),
            has_failed: false,
            programme,
            game: 0,
            runner,
            plans: None,
            explained_seat: None,
            has_ended: false,
            events: Vec::new(),
        };
        controller.announce_game(false);
        controller
    }

    /// Returns all that has happened since the last command, in order. A command that does not apply does nothing.
    pub fn handle(&mut self, command: Command) -> Vec<MatchEvent> {
        match command {
            Command::Step => self.step(),
            Command::Finish => self.play(|runner| runner.finish(|_| !interrupt::is_requested())),
            Command::NextGame => self.next_game(),
            Command::Press { key } => {
                // A whole move is played at once, so that quick keys are not lost.
                if !self.has_ended && self.runner.press(key) {
                    self.step();
                }
            }
            Command::Explain { seat } => self.explain(seat),
            Command::Show => self.show(),
        }
        if let Some(renewal) = &mut self.renewal {
            renewal.look(&mut self.events);
        }
        self.report_failure();
        self.pass_on_inbox();
        std::mem::take(&mut self.events)
    }

    /// Whether a person plays who must not learn what the scripts see. Their reasons, plots and prints would tell.
    fn guards_secrets(&self) -> bool {
        self.has_human() && self.programme.config.rules.set.secrets() != Secrets::None
    }

    fn has_human(&self) -> bool {
        self.runner.seats().iter().any(|seat| seat.player.is_none())
    }

    fn pass_on_inbox(&mut self) {
        let mut heard = self.programme.inbox.take();
        if self.guards_secrets() {
            heard.retain(|event| !matches!(event, MatchEvent::Printed { .. }));
        }
        self.events.extend(heard);
    }

    fn report_failure(&mut self) {
        let rules = &self.programme.config.rules;
        if let (false, Err(fault), Some(text)) = (self.has_failed, rules.check_no_fault(), rules.game_text()) {
            self.has_failed = true;
            self.has_ended = true;
            self.events.push(MatchEvent::GameFailed { file: text.file_name(), reason: fault.to_string() });
        }
    }

    fn is_last_game(&self) -> bool {
        self.programme.games.is_some_and(|games| self.game + 1 >= games)
    }

    fn next_game(&mut self) {
        if self.is_last_game() && !self.has_failed {
            return;
        }
        let cast = self.renewal.as_mut().and_then(|renewal| renewal.take(&mut self.events));
        let has_new_rules = cast.is_some();
        if let Some(Cast { config, contestants }) = cast {
            self.programme.config = config;
            self.programme.contestants = contestants;
        } else if self.has_failed {
            return;
        }
        // A game that failed is played again.
        if !self.has_failed {
            self.game += 1;
        }
        self.has_failed = false;
        self.runner = observed_runner(&self.programme, self.game);
        self.plans = None;
        self.has_ended = false;
        self.announce_game(has_new_rules);
        self.explain(self.explained_seat);
    }

    fn announce_game(&mut self, has_new_rules: bool) {
        let mut seats = Vec::new();
        for (index, seat) in self.runner.seats().iter().enumerate() {
            let is_stand_in = self.runner.is_stand_in(index);
            seats.push(SeatInfo { name: seat.name.clone(), is_human: seat.player.is_none(), is_stand_in });
        }
        let rules = &self.programme.config.rules;
        self.events.push(MatchEvent::GameStarted(GameStart {
            game: self.game + 1,
            is_last: self.is_last_game(),
            rules: rules.to_string(),
            has_new_rules,
            seed: self.programme.seed,
            tick: rules.set.clock().map(|clock| clock.step),
            key_bindings: rules.info().key_bindings.clone(),
            seats,
        }));
    }

    fn explain(&mut self, explained: Option<usize>) {
        self.explained_seat = explained;
        if let Some(seat) = explained
            && self.guards_secrets()
        {
            let reason = "Its reasons would show what you may not know.".to_owned();
            return self.events.push(MatchEvent::NotExplained { seat, reason });
        }
        for (index, seat) in self.runner.seats_mut().iter_mut().enumerate() {
            seat.observer.get_or_insert_default().wants_explanation = explained == Some(index);
        }
    }

    fn step(&mut self) {
        let shows_plans = !self.has_ended && !self.has_human() && self.programme.config.rules.set.clock().is_none();
        self.plans = shows_plans.then(|| self.runner.panels());
        self.play(|runner| {
            runner.advance();
            runner.is_over()
        });
    }

    /// `advance` says whether the game has come to its end.
    fn play(&mut self, advance: impl FnOnce(&mut MatchRunner) -> bool) {
        if self.has_ended {
            return;
        }
        let had_fault: Vec<bool> = self.runner.seats().iter().map(|seat| seat.fault.is_some()).collect();
        self.has_ended = advance(&mut self.runner);
        self.pass_on_inbox();
        if self.programme.config.rules.has_failed() {
            return;
        }
        for (seat, had_fault) in had_fault.into_iter().enumerate() {
            self.report_decision(seat);
            if !had_fault && let Some(fault) = &self.runner.seats()[seat].fault {
                self.events.push(MatchEvent::Forfeited { seat, reason: fault.to_string() });
            }
        }
        if self.has_ended {
            for fault in self.runner.seats().iter().filter_map(|seat| seat.stats_fault.as_ref()) {
                self.events.push(MatchEvent::Warning { message: fault.as_warning() });
            }
            self.plans = None;
            self.events.push(MatchEvent::GameEnded { sides: self.runner.sides() });
        }
    }

    fn report_decision(&mut self, seat: usize) {
        let Some(observer) = &mut self.runner.seats_mut()[seat].observer else { return };
        if let Some(plan) = observer.plan.take()
            && let Some(plans) = &mut self.plans
        {
            plans[seat] = plan;
        }
        match observer.explanation.take().map(|explanation| *explanation) {
            Some(Ok(explanation)) => self.events.push(MatchEvent::Explained { seat, explanation }),
            Some(Err(error)) => self.events.push(MatchEvent::NotExplained { seat, reason: error.brief() }),
            None => {}
        }
    }

    fn show(&mut self) {
        let panels = self.plans.clone().unwrap_or_else(|| self.runner.panels());
        let mut seats = Vec::new();
        for ((seat, panel), outcome) in self.runner.seats().iter().zip(panels).zip(self.runner.outcomes()) {
            let player = seat.player.as_deref();
            let plot = if self.guards_secrets() { "" } else { player.map_or("", |player| player.plot()) }.to_owned();
            let version = player.and_then(|player| player.version());
            seats.push(SeatFrame { panel, plot, version, end: outcome.end });
        }
        self.events.push(MatchEvent::Frame { seats });
    }
}

fn observed_runner(programme: &Programme, game: u64) -> MatchRunner {
    let contestants: Vec<&dyn Contestant> = programme.contestants.iter().map(|contestant| &**contestant).collect();
    let mut runner = MatchRunner::new(&programme.config, game_seed(programme.seed, game), &contestants);
    for seat in runner.seats_mut() {
        seat.observer = Some(Box::default());
    }
    runner
}
