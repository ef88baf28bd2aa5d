//! The controller's state: the current game, the running score, and the timeline of past decisions.

use std::sync::Arc;

use plotwright_core::{Contest, Result, Secrets, cancel};

use super::inbox::Inbox;
use super::messages::{GameStart, MatchEvent, Score, SeatInfo};
use super::rules_reloader::ReloadLineup;
use super::stored_game::{OpenedGame, StoredGame};
use super::timeline::{Moment, SeatActivity, Timeline};
use crate::matches::saved_game::SavedGame;
use crate::{Contestant, Lineup, MatchConfig, MatchRunner, Record, Side, game_seed};

/// The games that a match controller is to play.
#[derive(Clone)]
pub struct MatchSeries {
    pub config: MatchConfig,
    pub contestants: Vec<Arc<dyn Contestant>>,
    pub seed: u64,
    /// The number of games to play, or `None` for no limit.
    pub games: Option<u64>,
    /// The inbox whose `log` the contestants write to.
    pub inbox: Inbox,
    /// Reloads the contestants after an edit to the game's file. If `None`, such edits are ignored.
    pub reload_lineup: Option<ReloadLineup>,
    pub stored: Option<Arc<StoredGame>>,
}

impl MatchSeries {
    /// Gives the spare seats to copies of the programs, so that a person is no stand-in. A person takes a whole team
    /// only if nothing is hidden, since they would see their partner's cards.
    fn fill_the_table(&mut self) {
        let is_person = |contestant: &Arc<dyn Contestant>| contestant.is_human();
        let properties = self.config.rules.properties();
        if properties.contest == Contest::Race || !self.contestants.iter().any(is_person) {
            return;
        }
        let seats = *properties.seats.start();
        let sides = if properties.secrets == Secrets::None { self.config.teams.count(seats) } else { seats };
        let programs = Vec::from_iter(self.contestants.iter().filter(|contestant| !is_person(contestant)).cloned());
        let spare = sides.saturating_sub(self.contestants.len());
        self.contestants.extend(programs.into_iter().cycle().take(spare));
    }

    /// The stored record of a game, by its number from 0. Only the first game can have one.
    pub(super) fn record_of(&self, game: u64) -> Option<&Record> {
        if game == 0 { self.stored.as_ref().map(|stored| &stored.record) } else { None }
    }

    /// The seed that a side plays on in a game, by its number from 0.
    pub(super) fn seed_of(&self, game: u64, side: usize) -> u64 {
        self.record_of(game).map_or_else(|| game_seed(self.seed, game), |record| record.seed_of(side))
    }

    /// Starts a game by its number, from 0.
    fn runner(&self, game: u64) -> Result<MatchRunner> {
        let contestants: Vec<&dyn Contestant> = self.contestants.iter().map(|contestant| &**contestant).collect();
        MatchRunner::new(&self.config, self.seed_of(game, 0), &contestants)
    }
}

pub struct Games {
    pub series: MatchSeries,
    /// The number of the current game, from 0.
    pub game: u64,
    pub runner: MatchRunner,
    /// The turns or ticks of this game so far.
    pub steps: u64,
    pub score: Arc<Score>,
    /// The result, once the game has one.
    pub sides: Option<Vec<Side>>,
    pub timeline: Timeline,
    pub explained_seat: Option<usize>,
    /// The seat whose worst moments are marked.
    pub appraised_seat: Option<usize>,
    /// Whether the game's own script has failed. Nothing more is played until it is fixed.
    pub has_failed: bool,
    /// Events that have not yet been returned to the front end.
    pub events: Vec<MatchEvent>,
    /// The game after the last step, before any key press. It becomes a moment if the next step has a decision.
    next_moment: SavedGame,
    /// Whether the human completed a move in the last step. In a real-time game, their next decision starts then.
    person_has_moved: bool,
}

impl Games {
    pub fn new(mut series: MatchSeries) -> Result<Self> {
        series.fill_the_table();
        let runner = series.runner(0)?;
        let mut games = Self {
            next_moment: runner.save(),
            score: Arc::new(Score::new(series.contestants.len(), &series.config.rules)),
            series,
            game: 0,
            runner,
            steps: 0,
            sides: None,
            timeline: Timeline::default(),
            explained_seat: None,
            appraised_seat: None,
            has_failed: false,
            events: Vec::new(),
            person_has_moved: false,
        };
        games.begin();
        Ok(games)
    }

    /// Puts the series' stored game in place of the first one, and returns the moment to show.
    pub fn open_stored(&mut self) -> Result<Option<u64>> {
        let Some(stored) = self.series.stored.clone() else { return Ok(None) };
        let OpenedGame { timeline, wanted, latest, steps } = stored.open(&self.series.config, &self.score)?;
        self.runner.restore(&latest);
        self.timeline = timeline;
        self.next_moment = latest;
        self.steps = steps;
        if self.runner.is_over() {
            self.close_game();
        }
        Ok(Some(wanted))
    }

    pub fn start(&mut self, game: u64) -> Result<()> {
        self.game = game;
        self.steps = 0;
        self.runner = self.series.runner(game)?;
        self.begin();
        Ok(())
    }

    /// Switches to new rules and contestants. The score and the timeline are reset, since the old ones no longer apply.
    pub fn set_lineup(&mut self, lineup: Lineup) {
        self.series.config = lineup.config;
        self.series.contestants = lineup.contestants;
        self.series.stored = None;
        self.series.fill_the_table();
        self.score = Arc::new(Score::new(self.series.contestants.len(), &self.series.config.rules));
        self.timeline = Timeline::default();
    }

    /// Rewinds the game to a moment, and discards the timeline after it.
    pub fn go_back_to(&mut self, number: u64) -> Result<()> {
        let Some(moment) = self.timeline.cut_at(number) else { return Ok(()) };
        self.game = moment.game;
        self.steps = moment.step;
        self.score = moment.score.clone();
        self.runner = self.series.runner(moment.game)?;
        self.runner.restore(&moment.saved);
        self.events.push(MatchEvent::Rewound { games_kept: moment.game + u64::from(moment.sides.is_some()) });
        self.begin();
        if moment.sides.is_some() {
            self.sides.clone_from(&moment.sides);
            self.timeline.push(moment);
        }
        Ok(())
    }

    pub fn step(&mut self) -> Result<()> {
        if self.is_stopped() {
            return Ok(());
        }
        let had_fault = self.faults();
        let moves_before = self.moves_of_people();
        self.runner.advance()?;
        let person_has_moved = self.moves_of_people() != moves_before;
        self.keep_moment(person_has_moved);
        self.report(&had_fault)
    }

    /// Plays the game to its end, without adding its remaining decisions to the timeline.
    pub fn finish(&mut self) -> Result<()> {
        if self.is_stopped() {
            return Ok(());
        }
        let had_fault = self.faults();
        if self.runner.finish(|_| !cancel::is_cancelled())? {
            self.report(&had_fault)?;
        }
        Ok(())
    }

    pub fn explain(&mut self, explained: Option<usize>) {
        self.explained_seat = explained;
        let may_explain = !self.hides_information();
        for (index, seat) in self.runner.seats_mut().iter_mut().enumerate() {
            seat.observer.get_or_insert_default().wants_explanation = may_explain && explained == Some(index);
        }
    }

    pub fn appraise(&mut self, appraised: Option<usize>) {
        self.appraised_seat = if self.hides_information() { None } else { appraised };
        for (index, seat) in self.runner.seats_mut().iter_mut().enumerate() {
            seat.player.iter_mut().for_each(|player| player.set_appraising(self.appraised_seat == Some(index)));
        }
    }

    pub fn pass_on_inbox(&mut self) {
        let mut heard = self.series.inbox.take();
        if self.hides_information() {
            heard.retain(|event| !matches!(event, MatchEvent::Printed { .. }));
        }
        self.events.extend(heard);
    }

    /// Whether a human is playing a game with hidden cards or choices, which explanations, plots and prints could
    /// reveal.
    pub fn hides_information(&self) -> bool {
        let properties = self.series.config.rules.properties();
        self.has_human() && (properties.secrets != Secrets::None || properties.has_joint_moves)
    }

    pub fn has_human(&self) -> bool {
        self.people().next().is_some()
    }

    /// The seats that a person plays.
    pub fn people(&self) -> impl Iterator<Item = usize> {
        (0..self.runner.seats().len()).filter(|&seat| self.runner.seats()[seat].player.is_none())
    }

    pub fn has_clock(&self) -> bool {
        self.series.config.rules.properties().clock.is_some()
    }

    pub fn is_last_game(&self) -> bool {
        self.series.games.is_some_and(|games| self.game + 1 >= games)
    }

    pub fn is_stopped(&self) -> bool {
        self.sides.is_some() || self.has_failed
    }

    /// Collects what each seat did in the last step, and clears that from its observer.
    fn take_activity(&mut self, person_decided: bool) -> Vec<SeatActivity> {
        let mut activities = Vec::new();
        for seat in self.runner.seats_mut() {
            let observer = seat.observer.get_or_insert_default();
            let player = seat.player.as_deref();
            activities.push(SeatActivity {
                decides: std::mem::take(&mut observer.was_asked) || player.is_none() && person_decided,
                played: observer.played.take(),
                plot: player.map_or("", |player| player.plot()).to_owned(),
                version: player.and_then(|player| player.version()),
                appraisal: observer.appraisal.take(),
            });
        }
        activities
    }

    fn begin(&mut self) {
        self.sides = None;
        self.series.inbox.guard_secrets(self.hides_information());
        self.next_moment = self.runner.save();
        self.person_has_moved = self.has_human();
        self.explain(self.explained_seat);
        self.appraise(self.appraised_seat);

        let mut seats = Vec::new();
        for (index, seat) in self.runner.seats().iter().enumerate() {
            let is_stand_in = self.runner.is_stand_in(index);
            seats.push(SeatInfo { name: seat.name.clone(), is_human: seat.player.is_none(), is_stand_in });
        }
        let rules = &self.series.config.rules;
        self.events.push(MatchEvent::GameStarted(GameStart {
            game: self.game + 1,
            stored_game: self.series.record_of(self.game).map(|record| record.game),
            is_last: self.is_last_game(),
            rules: rules.to_string(),
            seed: self.series.seed,
            tick: rules.properties().clock.map(|clock| clock.step),
            key_bindings: rules.info().key_bindings.clone(),
            seats,
        }));
    }

    fn faults(&self) -> Vec<bool> {
        self.runner.seats().iter().map(|seat| seat.fault.is_some()).collect()
    }

    fn moves_of_people(&self) -> u64 {
        self.people().map(|seat| self.runner.moves_made(seat)).sum()
    }

    /// Adds the state from before the last step to the timeline, if any seat made a decision in that step.
    fn keep_moment(&mut self, person_has_moved: bool) {
        let before = std::mem::replace(&mut self.next_moment, self.runner.save());
        let had_moved = std::mem::replace(&mut self.person_has_moved, person_has_moved);
        let person_decided = if self.has_clock() { had_moved } else { person_has_moved };
        let activities = self.take_activity(person_decided);
        let is_decision = activities.iter().any(|activity| activity.decides);
        if is_decision {
            self.timeline.push(self.moment(before, activities));
        }
        // A turn that only waited for a human's input does not count as a step.
        if is_decision || self.has_clock() {
            self.timeline.add_blows(self.runner.blows());
            self.steps += 1;
        }
    }

    fn moment(&self, saved: SavedGame, seats: Vec<SeatActivity>) -> Moment {
        let score = self.score.clone();
        Moment { saved, game: self.game, step: self.steps, score, seats, blows: Vec::new(), sides: self.sides.clone() }
    }

    fn report(&mut self, had_fault: &[bool]) -> Result<()> {
        self.pass_on_inbox();
        if self.runner.is_over() {
            self.series.inbox.guard_secrets(false);
        }
        for (seat, &had_fault) in had_fault.iter().enumerate() {
            self.report_explanation(seat)?;
            if !had_fault && let Some(fault) = &self.runner.seats()[seat].fault {
                let reason = self.series.inbox.screen_error(fault).to_string();
                self.events.push(MatchEvent::Forfeited { seat, reason });
            }
        }
        if self.runner.is_over() {
            self.close_game();
        }
        Ok(())
    }

    fn report_explanation(&mut self, seat: usize) -> Result<()> {
        let observer = self.runner.seats_mut()[seat].observer.get_or_insert_default();
        let Some(explanation) = observer.explanation.take() else { return Ok(()) };
        let latest = self.timeline.numbers().last().and_then(|number| self.timeline.get(number));
        if let Some(moment) = latest {
            self.events.push(MatchEvent::of_explanation(seat, *explanation, moment.saved.view(seat)?));
        }
        Ok(())
    }

    fn close_game(&mut self) {
        for fault in self.runner.seats().iter().filter_map(|seat| seat.stats_fault.as_ref()) {
            self.events.push(MatchEvent::Warning { message: fault.as_warning() });
        }
        let sides = self.runner.sides();
        Arc::make_mut(&mut self.score).add(&sides);
        self.sides = Some(sides.clone());
        let mut activities = self.take_activity(false);
        for activity in &mut activities {
            activity.decides = false;
            activity.played = None;
        }
        self.timeline.push(self.moment(self.runner.save(), activities));
        self.events.push(MatchEvent::GameEnded { sides });
    }
}
