//! The games under the Gymnasium and PettingZoo environments: one or many, stepped together.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use plotwright::{Action, Actor, Agent, End, Error, Match, Result, Rng, Rules, State, Table};
use plotwright_core::{limits, threads};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{catching_panics, guarded, raised};
use crate::game::{Game, array, shapes};
use crate::keywords::{Argument, Entrant, Keywords};

/// A game that ends before the learner's first move is dealt again, at most this many times.
const DEALS_TRIED: usize = 1_000;
/// The lowest payoff, which an illegal action earns, is estimated from this many random games.
const GAMES_SURVEYED: u64 = 200;

/// Whether a seat's game has ended by the rules (terminated), and whether the cap on moves cut it short (truncated).
type Ends = (bool, bool);

struct RandomMoves;

impl Agent for RandomMoves {
    fn choose(&mut self, view: &State, _seat: usize, rng: &mut Rng) -> Result<Action> {
        let legal = view.legal_actions();
        Ok(legal[rng.below(legal.len() as u64) as usize])
    }
}

fn random_entrant() -> plotwright::Entrant {
    plotwright::Entrant::agent("random", "1", || RandomMoves)
}

/// What all the games of an environment share.
struct Setting {
    rules: Rules,
    seats: usize,
    /// The seatings that the episodes take in turn.
    tables: Vec<Table>,
    max_moves: u64,
    raises_if_illegal: bool,
    has_python: bool,
    lowest_payoff: OnceLock<f64>,
}

/// One game of an environment, and what its last step paid.
struct Episode {
    game: Match,
    seed: u64,
    /// The game's number among those of its seed.
    number: u64,
    /// The seat to move or, once the game is over, the one that moved last.
    seat: usize,
    /// Each seat's payoff so far.
    paid: Vec<i64>,
    rewards: Vec<f64>,
    /// Whether an illegal action has ended the episode.
    was_illegal: bool,
}

impl Setting {
    fn start(&self, seed: u64, first_number: u64) -> Result<Episode> {
        for number in (first_number..).take(DEALS_TRIED) {
            let table = &self.tables[(seed.wrapping_add(number) % self.tables.len() as u64) as usize];
            let game = table.start(seed, number)?;
            self.check_opponents(&game)?;
            if let Some((seat, _)) = game.turn() {
                let (paid, rewards) = (vec![0; self.seats], vec![0.0; self.seats]);
                return Ok(Episode { game, seed, number, seat, paid, rewards, was_illegal: false });
            }
        }
        Err(Error::input(format!("{DEALS_TRIED} games in a row ended before your seat had a move")))
    }

    /// An opponent's failure would otherwise pass for a win.
    fn check_opponents(&self, game: &Match) -> Result<()> {
        (0..self.seats).find_map(|seat| game.fault(seat)).cloned().map_or(Ok(()), Err)
    }

    /// Plays an action in each of these games.
    fn step<'a>(&self, actions: impl Iterator<Item = (&'a mut Episode, Action)>) -> Result<()> {
        let mut legal = Vec::new();
        for (episode, action) in actions {
            episode.rewards.fill(0.0);
            if self.raises_if_illegal || episode.allows(action) {
                legal.push((episode, action));
            } else {
                episode.was_illegal = true;
                episode.rewards[episode.seat] = self.penalty()?;
            }
        }
        Match::apply_all(legal.iter_mut().map(|(episode, action)| (&mut episode.game, *action)))?;
        legal.into_iter().try_for_each(|(episode, _)| self.pay(episode))
    }

    fn pay(&self, episode: &mut Episode) -> Result<()> {
        self.check_opponents(&episode.game)?;
        episode.seat = episode.game.turn().map_or(episode.seat, |(seat, _)| seat);
        // Other games pay only at the end, since a payoff on the way could give away a hidden card.
        if self.rules.ends_in_loss() || episode.game.is_over() {
            for (seat, payoff) in episode.game.payoffs().into_iter().enumerate() {
                episode.rewards[seat] = payoff as f64 - std::mem::replace(&mut episode.paid[seat], payoff) as f64;
            }
        }
        Ok(())
    }

    /// What an illegal action earns: no more than the worst way to lose, so that a learner cannot profit from one.
    fn penalty(&self) -> Result<f64> {
        if self.rules.ends_in_loss() {
            return Ok(if self.seats == 1 { 0.0 } else { -1.0 });
        }
        if let Some(&lowest) = self.lowest_payoff.get() {
            return Ok(lowest);
        }
        let table = Table::new(&self.rules, vec![Some(random_entrant()); self.seats])?.with_max_moves(self.max_moves);
        let mut lowest = 0;
        for number in 0..GAMES_SURVEYED {
            lowest = table.start(0, number)?.payoffs().into_iter().fold(lowest, i64::min);
        }
        Ok(*self.lowest_payoff.get_or_init(|| lowest as f64))
    }
}

impl Episode {
    fn allows(&self, action: Action) -> bool {
        self.game.turn().is_some_and(|(_, view)| view.legal_actions().contains(&action))
    }

    fn is_done(&self) -> bool {
        self.was_illegal || self.game.is_over()
    }

    fn ends(&self) -> Vec<Ends> {
        let flags = |end: End| (self.was_illegal || !matches!(end, End::Unfinished | End::Capped), end == End::Capped);
        self.game.ends().into_iter().map(flags).collect()
    }

    /// Appends a seat's observation, and fills in its action mask, which stays all 0 unless it is to move.
    fn observe(&self, seat: usize, at_once: bool, observations: &mut Vec<f32>, mask: &mut [u8]) -> Result<()> {
        let own_turn = self.game.turn().filter(|&(to_move, _)| to_move == seat).map(|(_, view)| view);
        let view = match own_turn {
            Some(view) => view,
            None => &self.game.view(seat)?,
        };
        observations.extend(view.observe(seat)?.values);
        if self.is_done() || !(own_turn.is_some() || (at_once && view.actor() == Actor::Seat(seat))) {
            return Ok(());
        }
        for (flag, is_legal) in mask.iter_mut().zip(view.action_mask()?) {
            *flag = is_legal.into();
        }
        Ok(())
    }
}

#[pyclass(module = "plotwright._core")]
pub struct Episodes {
    setting: Setting,
    /// A Python object must be `Sync`, and a match is not. PyO3 lets one thread at a time borrow the object.
    episodes: Mutex<Vec<Episode>>,
    #[pyo3(get)]
    action_count: usize,
}

type Array<'py> = Bound<'py, PyAny>;

impl Episodes {
    /// Runs work without the GIL. Rust's switch to a large stack is not safe for Python code, so if an opponent is
    /// written in Python the work gets a thread.
    fn work<T: Send>(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce(&Setting, &mut Vec<Episode>) -> Result<T> + Send,
    ) -> PyResult<T> {
        let episodes = self.episodes.get_mut().unwrap_or_else(PoisonError::into_inner);
        off_this_stack(py, self.setting.has_python, || work(&self.setting, episodes))
    }

    /// The games, of which there is then at least one.
    fn started(&self) -> PyResult<MutexGuard<'_, Vec<Episode>>> {
        let episodes = self.episodes.lock().unwrap_or_else(PoisonError::into_inner);
        if episodes.is_empty() { Err(raised(Error::usage("call `reset` first"))) } else { Ok(episodes) }
    }

    fn action(&self, number: i64) -> Result<Action> {
        if usize::try_from(number).is_ok_and(|number| number < self.action_count) {
            return Ok(Action(number));
        }
        Err(Error::usage(format!("an action must be from 0 to {}, not {number}", self.action_count - 1)))
    }
}

fn off_this_stack<T: Send>(py: Python<'_>, has_python: bool, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    let on_a_thread = |work| {
        std::thread::scope(|scope| {
            threads::spawn_scoped(scope, work)?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    };
    py.detach(|| catching_panics(|| if has_python { on_a_thread(work) } else { threads::with_large_stack(work) }))
        .map_err(raised)
}

#[pymethods]
impl Episodes {
    /// `opponents` take the seats that are not the learner's: one for all of them, or one for each. An empty list means
    /// random moves, and `None` that the learner plays every seat.
    #[new]
    fn new(game: &Game, opponents: Option<Vec<Entrant>>, options: Bound<'_, PyDict>) -> PyResult<Self> {
        let py = options.py();
        let rules = game.0.clone();
        let mut keywords = Keywords::new(options);
        let own_seat = keywords.get::<usize>("seat")?;
        let named = opponents.as_ref().map_or(0, Vec::len);
        // Rules for a fight can also be played alone, but then there is nothing to win.
        let usual_seats = 2.clamp(*rules.seats().start(), *rules.seats().end());
        let seats = keywords.get("seats")?.unwrap_or((named + 1).max(usual_seats));
        let max_moves = keywords.get("max_moves")?.unwrap_or(limits::DEFAULT_MOVES);
        let illegal = keywords.get::<String>("illegal")?.unwrap_or_else(|| "forfeit".to_owned());
        keywords.beside(&["opponent", "rule"]).finish("an environment")?;
        let mistake = if !["forfeit", "raise"].contains(&illegal.as_str()) {
            Some(format!("`illegal` must be \"forfeit\" or \"raise\", not {illegal:?}"))
        } else if max_moves == 0 {
            Some("`max_moves` must be at least 1".to_owned())
        } else if named > 0 && *rules.seats().end() == 1 {
            Some(format!("`{rules}` is played alone, so there is no seat for an `opponent`"))
        } else if !rules.seats().contains(&seats) {
            Some(format!("`{rules}` has from {} to {} seats, not {seats}", rules.seats().start(), rules.seats().end()))
        } else if own_seat.is_some_and(|seat| seat >= seats) {
            Some(format!("`seat` must be from 0 to {}", seats - 1))
        } else {
            (named > 1 && named + 1 != seats)
                .then(|| format!("give one `opponent`, or one for each of {} seats", seats - 1))
        };
        mistake.map_or(Ok(()), |message| Err(raised(Error::usage(message))))?;

        let has_python = opponents.iter().flatten().any(|opponent| opponent.is_python);
        let opponent = |nth: usize| {
            let named = opponents.as_ref()?;
            Some(named.get(nth).or(named.first()).map_or_else(random_entrant, |opponent| opponent.inner.clone()))
        };
        let seating: Vec<_> = [None].into_iter().chain((0..seats - 1).map(opponent)).collect();
        let table = off_this_stack(py, has_python, || Table::new(&rules, seating))?.with_max_moves(max_moves);
        let tables = own_seat.map_or(0..seats, |seat| seat..seat + 1).map(|seat| table.rotated(seat)).collect();
        let action_count = guarded(|| rules.action_count())?;
        let (raises_if_illegal, lowest_payoff) = (illegal == "raise", OnceLock::new());
        let setting = Setting { rules, seats, tables, max_moves, raises_if_illegal, has_python, lowest_payoff };
        Ok(Self { setting, episodes: Mutex::default(), action_count })
    }

    #[getter]
    fn seats(&self) -> usize {
        self.setting.seats
    }

    /// The shape of each part of an observation.
    fn parts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let Setting { rules, seats, .. } = &self.setting;
        shapes(py, &guarded(|| Table::new(rules, vec![None; *seats])?.start(0, 0)?.view(0)?.observe(0))?.parts)
    }

    /// Starts a game for each seed. `None` goes on to the next game of the seed before.
    fn reset(&mut self, py: Python<'_>, seeds: Vec<Option<Bound<'_, PyAny>>>) -> PyResult<()> {
        let read = |seed: &Option<Bound<'_, PyAny>>| seed.as_ref().map(|seed| u64::read("seed", seed)).transpose();
        let seeds = seeds.iter().map(read).collect::<PyResult<Vec<_>>>()?;
        self.work(py, |setting, episodes| {
            let start = |(index, seed): (usize, Option<u64>)| match (seed, episodes.get(index)) {
                (None, Some(last)) => setting.start(last.seed, last.number + 1),
                (seed, _) => setting.start(seed.unwrap_or_default(), 0),
            };
            *episodes = seeds.into_iter().enumerate().map(start).collect::<Result<_>>()?;
            Ok(())
        })
    }

    /// Plays an action in the only game. Returns each seat's reward, and whether it is terminated or truncated.
    fn step(&mut self, py: Python<'_>, action: &Bound<'_, PyAny>) -> PyResult<(Vec<f64>, Vec<Ends>)> {
        let action = self.action(i64::read("action", action)?).map_err(raised)?;
        if self.started()?[0].is_done() {
            return Err(raised(Error::usage("the game is over, so call `reset`")));
        }
        self.work(py, |setting, episodes| {
            setting.step(episodes.iter_mut().zip([action]))?;
            Ok((episodes[0].rewards.clone(), episodes[0].ends()))
        })
    }

    /// The seat to move in the only game or, once that is over, the seat that moved last.
    #[getter]
    fn seat(&self) -> PyResult<usize> {
        Ok(self.started()?[0].seat)
    }

    #[getter]
    fn was_illegal(&self) -> PyResult<bool> {
        Ok(self.started()?[0].was_illegal)
    }

    #[getter]
    fn raises_if_illegal(&self) -> bool {
        self.setting.raises_if_illegal
    }

    /// A seat's observation and action mask, in the only game. With `at_once`, every seat that takes part in the
    /// coming joint move has a mask.
    #[pyo3(signature = (seat, at_once = false))]
    fn observe<'py>(&self, py: Python<'py>, seat: usize, at_once: bool) -> PyResult<(Array<'py>, Array<'py>)> {
        let at_once = at_once && self.setting.rules.has_joint_moves();
        let (mut observation, mut mask) = (Vec::new(), vec![0; self.action_count]);
        let observed = self
            .started()
            .map(|games| catching_panics(|| games[0].observe(seat, at_once, &mut observation, &mut mask)));
        observed?.map_err(raised)?;
        Ok((array(py, &observation, intern!(py, "float32"))?, array(py, &mask, intern!(py, "int8"))?))
    }

    /// A seat's view of the only game.
    fn view(&self, seat: usize) -> PyResult<crate::game::State> {
        let games = self.started()?;
        catching_panics(move || crate::game::State::new(games[0].game.view(seat)?, None)).map_err(raised)
    }

    /// Plays an action in each game. A game that ended at the last step starts afresh instead, and ignores its action.
    /// Returns flat arrays: the movers' rewards, all seats' rewards, and the flags terminated, truncated and illegal.
    fn step_all<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<[Array<'py>; 5]> {
        let numbers = actions.chunks_exact(size_of::<i64>()).map(bytemuck::pod_read_unaligned::<i64>);
        let action =
            |(number, episode): (i64, &Episode)| if episode.is_done() { Ok(Action(0)) } else { self.action(number) };
        let actions = numbers.zip(self.started()?.iter()).map(action).collect::<Result<Vec<_>>>();
        let actions = actions.map_err(raised)?;
        let (own, all, flags) = self.work(py, |setting, episodes| {
            // Check every action first, so that an error leaves all the games as they were.
            let is_refused = |&index: &usize| !episodes[index].is_done() && !episodes[index].allows(actions[index]);
            if setting.raises_if_illegal
                && let Some(index) = (0..actions.len()).find(is_refused)
            {
                return Err(Error::input(format!("the action {} is not legal in game {index}", actions[index].0)));
            }
            let (mut own, mut all, mut flags) = (Vec::new(), Vec::new(), [const { Vec::<u8>::new() }; 3]);
            let before = Vec::from_iter(episodes.iter().map(|episode| (episode.seat, episode.is_done())));
            setting.step(episodes.iter_mut().zip(actions).filter(|(episode, _)| !episode.is_done()))?;
            for (episode, (mover, was_done)) in episodes.iter_mut().zip(before) {
                if was_done {
                    *episode = setting.start(episode.seed, episode.number + 1)?;
                }
                own.push(episode.rewards[mover]);
                all.extend_from_slice(&episode.rewards);
                let (terminated, truncated) = if episode.is_done() { episode.ends()[mover] } else { (false, false) };
                for (column, flag) in flags.iter_mut().zip([terminated, truncated, episode.was_illegal]) {
                    column.push(flag.into());
                }
            }
            Ok((own, all, flags))
        })?;
        let [terminated, truncated, illegal] = flags.map(|column| array(py, &column, intern!(py, "bool")));
        let [own, all] = [own, all].map(|rewards| array(py, &rewards, intern!(py, "float64")));
        Ok([own?, all?, terminated?, truncated?, illegal?])
    }

    /// Flat arrays of each game's observation, action mask and seat.
    fn observe_all<'py>(&mut self, py: Python<'py>) -> PyResult<[Array<'py>; 3]> {
        let action_count = self.action_count;
        let (observations, masks, seats) = self.work(py, |_, episodes| {
            let (mut observations, mut masks) = (Vec::new(), vec![0; episodes.len() * action_count]);
            for (episode, mask) in episodes.iter().zip(masks.chunks_exact_mut(action_count.max(1))) {
                episode.observe(episode.seat, false, &mut observations, mask)?;
            }
            Ok((observations, masks, Vec::from_iter(episodes.iter().map(|episode| episode.seat as i64))))
        })?;
        Ok([
            array(py, &observations, intern!(py, "float32"))?,
            array(py, &masks, intern!(py, "int8"))?,
            array(py, &seats, intern!(py, "int64"))?,
        ])
    }
}
