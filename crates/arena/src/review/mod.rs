//! Finds an entrant's worst moments in a results folder, by playing its games again and valuing each move.

mod lapses;
mod losses;
mod worst;

use std::collections::HashSet;

use plotwright_core::{Candidate, Result, WrittenPosition, cancel};
use plotwright_language::without_prints;
use plotwright_script::{ScriptAgent, Strategy};

pub(crate) use self::lapses::{AppraisedGame, Ending};
pub use self::lapses::{Lapse, MistakeKind};
pub use self::losses::{Losses, LostGames};
pub(crate) use self::worst::{GameSeat, RankedLapse, WorstLapses};
use crate::matches::rerun::{Asked, FollowedSeat, Rerun};
use crate::{ExplainedPosition, Order, Pool, Record, Results, SeatView, StoredDecision, Update};

pub struct Reviewer<'a> {
    pub results: &'a Results,
    pub entrant: usize,
    /// The entrant's script, if it is at hand.
    pub script: Option<Strategy>,
    pub judge: Option<Strategy>,
    /// The one game to review, or `None` for all of the entrant's.
    pub game: Option<u64>,
    /// How many mistakes to list.
    pub top: usize,
    pub pool: &'a Pool,
}

#[derive(Default)]
pub struct Findings {
    pub losses: Losses,
    pub mistakes: Vec<Mistake>,
    /// How many moves had a value.
    pub moves: u64,
}

pub struct Mistake {
    pub game: u64,
    pub seat: usize,
    pub lapse: Lapse,
    /// How many games had this very mistake.
    pub games: u64,
    pub rivals: Vec<String>,
    /// The entrant's points from the game: 2 for a win, 1 for a draw.
    pub half_points: u8,
    pub plot: String,
    pub view: SeatView,
    pub written: Option<WrittenPosition>,
    pub played: Option<Candidate>,
    /// The better move, or after a fall, the script's next choice. `None` if the move was forced.
    pub alternative: Option<Candidate>,
}

impl Reviewer<'_> {
    /// `on_progress` is told how many games are done, and how many there are.
    pub fn run(&self, on_progress: impl Fn(u64, u64)) -> Result<Findings> {
        let mut findings = Findings::default();
        let mut worst = WorstLapses::new(self.top);
        let numbers = self.numbers_of_games()?;
        // In a race one solo run is part of a game against every rival, and is reviewed once.
        let mut runs_seen = HashSet::new();
        let mut done = 0;
        for batch in numbers.chunks(Results::GAMES_IN_MEMORY) {
            let records = self.results.games(batch)?;
            let seated = Vec::from_iter(records.iter().filter_map(|record| Some((record, self.seat_in(record)?))));
            seated.iter().for_each(|&(record, seat)| findings.losses.add(record, seat));
            let is_race = self.results.config.most_sides().is_none();
            let has_values = self.script.is_some() || self.judge.is_some();
            let is_wanted = |&(record, seat): &(&Record, usize)| {
                has_values && (!is_race || runs_seen.insert((record.seed_of(seat), record.sides[seat].moves)))
            };
            let wanted = Vec::from_iter(seated.into_iter().filter(is_wanted));
            done += (batch.len() - wanted.len()) as u64;
            let appraise = |(record, seat): (&Record, usize), _: &_| {
                Ok((GameSeat { game: record.game, seat }, self.appraise(record, seat)?))
            };
            self.pool.run(Order::Given, wanted.into_iter(), appraise, |update| {
                match update {
                    Update::Done((place, game)) => {
                        findings.moves += game.moves() as u64;
                        worst.add(place, game);
                        done += 1;
                    }
                    Update::Tick => on_progress(done, numbers.len() as u64),
                }
                Ok(true)
            })?;
            cancel::check()?;
        }
        findings.mistakes = self.examine_all(&worst.finish())?;
        Ok(findings)
    }

    fn numbers_of_games(&self) -> Result<Vec<u64>> {
        if let Some(game) = self.game {
            return Ok(Vec::from_iter(self.seat_in(&self.results.game(game)?).map(|_| game)));
        }
        let mut numbers = Vec::new();
        self.results.scan(|record| numbers.extend(self.seat_in(record).map(|_| record.game)))?;
        numbers.sort_unstable();
        Ok(numbers)
    }

    fn seat_in(&self, record: &Record) -> Option<usize> {
        record.sides.iter().position(|side| side.entrant == self.entrant)
    }

    /// The entrant's script, unless it need not run, since the tape has its moves and another script values them.
    fn script_to_run(&self, is_appraised: bool) -> Option<Strategy> {
        if is_appraised || self.results.config.tapes_keys() { self.script.clone() } else { None }
    }

    fn appraise(&self, record: &Record, seat: usize) -> Result<AppraisedGame> {
        let config = &self.results.config;
        let appraises = self.judge.is_none();
        let followed = [FollowedSeat { seat, script: self.script_to_run(appraises), appraises }];
        let seat_in_match = config.assignment(record.sides.len(), seat).seat;
        Rerun::run(config, record, &followed, |rerun| {
            let mut game = AppraisedGame::new(Ending::of(&config.rules, &record.sides, seat));
            game.is_judged = self.judge.is_some();
            let mut judge =
                self.judge.clone().map(|judge| ScriptAgent::new(judge, record.seed_of(seat), seat_in_match));
            let mut visit = |asked: Asked<'_>| {
                let Asked::Move(decision) = asked else { return Ok(()) };
                let mut appraisal = decision.appraisal;
                if let (Some(judge), Some(played)) = (&mut judge, decision.played) {
                    let place = || format!("at move {} of game {}", decision.turn.move_number(), record.game);
                    appraisal = without_prints(|| judge.appraise(decision.turn, played))
                        .map_err(|error| error.note(format!("the judge failed {}", place())))?;
                }
                appraisal.into_iter().for_each(|appraisal| game.add(appraisal));
                Ok(())
            };
            while rerun.step(&mut visit)? {}
            Ok(game)
        })
    }

    fn examine_all(&self, lapses: &[RankedLapse]) -> Result<Vec<Mistake>> {
        let Some(strategy) = self.judge.as_ref().or(self.script.as_ref()) else { return Ok(Vec::new()) };
        let records = self.results.games(&Vec::from_iter(lapses.iter().map(|ranked| ranked.place.game)))?;
        let record_of = |ranked: &RankedLapse| records.iter().find(|record| record.game == ranked.place.game);
        let jobs = Vec::from_iter(lapses.iter().filter_map(|ranked| Some((ranked, record_of(ranked)?))));
        let examine = |(ranked, record), _: &_| without_prints(|| self.examine(ranked, record, strategy));
        let mut mistakes = Vec::new();
        self.pool.run(Order::Given, jobs.into_iter(), examine, |update| {
            if let Update::Done(mistake) = update {
                mistakes.push(mistake);
            }
            Ok(true)
        })?;
        cancel::check().map(|()| mistakes)
    }

    /// Goes back to a lapse for its position and its moves, as `strategy` ranks them.
    fn examine(&self, ranked: &RankedLapse, record: &Record, strategy: &Strategy) -> Result<Mistake> {
        let RankedLapse { place: GameSeat { game, seat }, lapse, games, .. } = *ranked;
        let move_number = lapse.move_number;
        let decision = StoredDecision { results: self.results, record, seat, move_number, seed: None };
        let ExplainedPosition { explanation, view, .. } =
            decision.explain_after(self.script_to_run(false), strategy)?;
        let candidate = |is_it: &dyn Fn(&Candidate) -> bool| explanation.moves.iter().find(|it| is_it(it)).cloned();
        let own = &record.sides[seat];
        Ok(Mistake {
            game,
            seat,
            lapse,
            games,
            rivals: own.rivals_in(&record.sides).map(|rival| rival.name.clone()).collect(),
            half_points: own.half_points_in(&record.sides),
            plot: own.plot_at(move_number).unwrap_or_default().to_owned(),
            written: view.written(own.plot_at(move_number - 1).unwrap_or_default())?,
            view,
            played: candidate(&|it| it.mv == lapse.played),
            alternative: candidate(&|it| lapse.better.map_or(it.mv != lapse.played, |better| it.mv == better)),
        })
    }
}
