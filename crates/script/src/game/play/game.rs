//! A scripted game as all of its positions share it: the program, and helpers for chance, scores and error messages.

use std::sync::{Arc, OnceLock};

use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::{Actor, Error, ErrorKind, GameInfo, Result, Rng, ScriptState, Secrets, limits};
use plotwright_language::without_prints;

use super::display::RecentScenes;
use super::encoding::Encoding;
use super::history::MoveHistory;
use crate::game::program::{GameProgram, Rule};

/// An error message lists at most this many of the latest moves.
const MOVES_NAMED: usize = 150;
const STATE_LINES_SHOWN: usize = 40;

pub struct Game {
    pub program: GameProgram,
    pub info: Arc<GameInfo>,
    pub secrets: Secrets,
    pub recent_scenes: RecentScenes,
    layout_id: u64,
    keeps_score: OnceLock<bool>,
    encoding: OnceLock<Encoding>,
}

/// The moves that a seat was looking ahead through when an error arose, and the state that they start from.
#[derive(Clone, Copy)]
pub struct Lookahead<'a> {
    pub seat: usize,
    pub first: &'a [u64],
    pub moves: &'a [i64],
}

impl Game {
    pub fn new(program: GameProgram, info: GameInfo) -> Self {
        let secrets = match (program.has(Rule::View), program.has(Rule::Guess)) {
            (false, _) => Secrets::None,
            (true, true) => Secrets::Guessed,
            (true, false) => Secrets::Kept,
        };
        Self {
            info: Arc::new(info),
            secrets,
            recent_scenes: RecentScenes::default(),
            layout_id: program.layout.id(),
            keeps_score: OnceLock::new(),
            encoding: OnceLock::new(),
            program,
        }
    }

    /// The encoding is computed on first use, since that means exploring the game.
    pub fn encoding(&self) -> &Encoding {
        self.encoding.get_or_init(|| Encoding::of(&self.program))
    }

    #[inline]
    pub fn state<'a>(&'a self, state: &'a [u64]) -> ScriptState<'a> {
        let cells = self.program.own_cells(state);
        ScriptState { layout: &self.program.layout, layout_id: self.layout_id, cells }
    }

    /// The key under which a position counts towards `REPETITIONS`, or `None` if it does not.
    #[inline(always)]
    pub fn repetition_key(&self, state: &[u64], actor: Actor) -> Result<Option<u64>> {
        let counts = self.program.declarations.repetitions.is_some()
            && matches!(actor, Actor::Seat(_))
            && !self.program.is_within_joint_move(state);
        counts.then(|| self.program.key(state, actor)).transpose()
    }

    /// Whether a position ends the game, if it has come up this often before.
    #[inline]
    pub fn ends_by_repetition(&self, times_before: usize) -> bool {
        self.program.declarations.repetitions.is_some_and(|most| times_before + 1 >= most)
    }

    pub fn seat_name(&self, seat: usize) -> String {
        self.program.declarations.seat_names.get(seat).cloned().unwrap_or_else(|| format!("seat {seat}"))
    }

    #[inline]
    pub fn has_secrets(&self) -> bool {
        self.secrets != Secrets::None
    }

    /// Samples a chance move, and returns its index. It always takes one number from `rng`, so that paired games on one
    /// seed stay in step.
    #[inline]
    pub fn sample_chance_move(
        &self,
        state: &[u64],
        moves: &[i64],
        rng: &mut Rng,
        odds: &mut Vec<f64>,
    ) -> Result<usize> {
        if !self.program.has(Rule::Odds) {
            return Ok(rng.below(moves.len() as u64) as usize);
        }
        odds.clear();
        self.program.odds(state, moves, odds)?;
        Ok(rng.weighted(odds.iter().copied()))
    }

    /// The payoff in an unfinished game or on a view, or 0 if the script's `payoff` fails there, which is allowed.
    pub fn payoff_so_far(&self, state: &[u64], seat: usize) -> i64 {
        self.program.payoff(state, seat).unwrap_or(0)
    }

    /// Whether `payoff` is a running score. That is assumed if it gives every seat 0 at the start.
    pub fn keeps_score(&self) -> bool {
        let starts_at_zero =
            |seat: usize| self.program.payoff(&self.program.start, seat).is_ok_and(|payoff| payoff == 0);
        *self.keeps_score.get_or_init(|| without_prints(|| (0..self.program.seats()).all(starts_at_zero)))
    }

    #[cold]
    pub fn endless_game_error(&self, moves: u64) -> Error {
        let error =
            Error::script(format!("the game never ends: after {} moves, `moves` still gives more", grouped(moves)));
        let help = "let it return `[]` at some point, if need be by counting the turns in the state";
        self.program.blame(Rule::Moves, error.help(help))
    }

    /// Fails after too many chance moves in a row, which is a bug in the game. (Seats that stall are capped instead.)
    #[inline]
    pub fn check_chance_streak(&self, moves: u64) -> Result<()> {
        if moves >= limits::CHANCES_IN_A_ROW { Err(self.endless_game_error(moves)) } else { Ok(()) }
    }

    /// Makes an error from one of the game's functions fatal, and adds the moves that led to it.
    #[cold]
    pub fn fail(&self, error: Error, real: &MoveHistory, lookahead: Option<Lookahead<'_>>) -> Error {
        if error.is_fatal() {
            return error;
        }
        without_prints(|| self.with_moves(error.blaming(ErrorKind::Game), real, lookahead))
    }

    fn with_moves(&self, mut error: Error, real: &MoveHistory, lookahead: Option<Lookahead<'_>>) -> Error {
        let mut played = self.replay(real.origin().map_or(&self.program.start, |origin| &origin.state), &real.moves());
        if let Some(origin) = real.origin() {
            error = error.note(format!("from the board that was given:\n{}", origin.text));
        }
        error = match real.length() {
            0 if real.origin().is_some() => error,
            0 => error.note("at the start of the game, before any move"),
            count => error.note(format!("the {} that led there: {}", counted(count, "move"), played.names)),
        };
        if let Some(Lookahead { seat, first, moves }) = lookahead {
            let basis = match self.secrets {
                Secrets::None => "looking ahead",
                Secrets::Guessed => "looking ahead from a guess",
                Secrets::Kept => "looking ahead from its view",
            };
            if self.has_secrets() || !moves.is_empty() {
                played = self.replay(first, moves);
                error = error.note(format!("and then seat {seat}, {basis}: {}", played.names));
            }
        }
        let state = self.program.printed(&played.last_state);
        let lines: Vec<&str> = state.lines().take(STATE_LINES_SHOWN).collect();
        let moment = if played.is_whole { "the state there" } else { "the state before the last of them" };
        error.note(format!("{moment}:\n{}", lines.join("\n")))
    }

    /// What goes between the move that led to `state` and the next, in a record.
    pub fn separator_before(&self, state: &[u64]) -> &'static str {
        if self.program.is_within_joint_move(state) { "+" } else { " " }
    }

    fn replay(&self, first: &[u64], moves: &[i64]) -> Replayed {
        let first_named = moves.len().saturating_sub(MOVES_NAMED);
        let mut names = if first_named > 0 { vec!["... ".to_owned()] } else { Vec::new() };
        let mut state = first.to_vec();
        let mut next = state.clone();
        let mut can_name = true;
        for (index, &mv) in moves.iter().enumerate() {
            if index >= first_named {
                let name = if can_name { self.program.move_name(&state, mv).ok() } else { None };
                can_name = name.is_some();
                names.push(printable(&name.unwrap_or_else(|| mv.to_string())));
            }
            if self.program.play(&state, mv, &mut next).is_err() {
                return Replayed { names: names.concat().trim_end().to_owned(), last_state: state, is_whole: false };
            }
            std::mem::swap(&mut state, &mut next);
            if index >= first_named {
                names.push(self.separator_before(&state).to_owned());
            }
        }
        Replayed { names: names.concat().trim_end().to_owned(), last_state: state, is_whole: true }
    }
}

struct Replayed {
    names: String,
    last_state: Vec<u64>,
    /// False if playing the last move failed, in which case `last_state` is the state before it.
    is_whole: bool,
}
