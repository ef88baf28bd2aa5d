//! Playtests a game with random moves, to find its runtime errors before a real match does.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use plotwright_core::stopwatch::Stopwatch;
use plotwright_core::text::grouped;
use plotwright_core::{
    Actor, Error, LANE_BLOCK, Moment, Move, MoveBatch, Position, ROOT, Result, Rng, Secrets, cancel, limits,
};

use super::game::Game;
use super::keys::KeysSeen;
use super::position::ScriptedPosition;
use crate::game::program::Rule;

const MAX_GAMES: u64 = 1_000;
/// No new game is started after this many moves in total, or after `TIME`. A game under way is played to its end.
const MAX_MOVES: u64 = 200_000;
const TIME: Duration = Duration::from_secs(1);
/// `try_fully` runs at each of the first `MOVES_TRIED_FULLY` moves, and then at every `MOVES_BETWEEN_FULL_TRIES`th.
const MOVES_TRIED_FULLY: u64 = 300;
const MOVES_BETWEEN_FULL_TRIES: u64 = 37;
const MOST_NAMES_CHECKED: usize = 256;
const GUESSES_AT_A_TURN: usize = 4;

#[derive(Default)]
pub struct Playtest {
    pub games: u64,
    /// The number of moves played, including chance moves.
    pub moves: u64,
    pub warnings: Vec<Error>,
}

struct Playtester<'a> {
    game: &'a Arc<Game>,
    trial: Playtest,
    rng: Rng,
    stopwatch: Stopwatch,
    time_in_scenes: Duration,
    has_moved: [bool; limits::SEATS],
    /// Whether any view has hidden something from the seat to move.
    has_hidden: bool,
    has_guessed: bool,
    keys: KeysSeen,
}

/// `can_end` says whether the game is known to have an ending, which random games may still fail to reach.
pub(super) fn play_at_random(game: &Arc<Game>, can_end: bool) -> Result<Playtest> {
    let mut tester = Playtester {
        game,
        trial: Playtest::default(),
        rng: Rng::seeded(0),
        stopwatch: Stopwatch::started(),
        time_in_scenes: Duration::ZERO,
        has_moved: Default::default(),
        has_hidden: false,
        has_guessed: false,
        keys: KeysSeen::default(),
    };
    while tester.trial.games < MAX_GAMES && tester.trial.moves < MAX_MOVES && tester.has_time() {
        tester.play_one(can_end)?;
    }
    tester.warn_of_what_never_happened();
    Ok(tester.trial)
}

impl Playtester<'_> {
    fn has_time(&mut self) -> bool {
        self.stopwatch.elapsed() < TIME + self.time_in_scenes
    }

    /// Scenes are slow to make, so they have their own time budget, apart from the one for trying the rules. Half of it
    /// is kept for finished games, because they often have shapes that no other position has.
    fn try_scenes(&mut self, position: &ScriptedPosition) -> Result<()> {
        if self.time_in_scenes < if position.actor() == Actor::Nobody { TIME } else { TIME / 2 } {
            let before = self.stopwatch.elapsed();
            (0..position.seats()).try_for_each(|seat| position.scene(seat).map(drop))?;
            self.time_in_scenes += self.stopwatch.elapsed().saturating_sub(before);
        }
        Ok(())
    }

    fn play_one(&mut self, can_end: bool) -> Result<()> {
        let mut position = ScriptedPosition::start(self.game)?;
        loop {
            cancel::check()?;
            self.keys.check(&position)?;
            let moves = self.trial.moves;
            let is_due = moves < MOVES_TRIED_FULLY || moves.is_multiple_of(MOVES_BETWEEN_FULL_TRIES);
            if position.actor() == Actor::Nobody || (is_due && self.has_time()) {
                self.try_fully(&position)?;
            }
            match position.actor() {
                Actor::Nobody => break,
                Actor::Chance => position.sample(&mut self.rng)?,
                Actor::Seat(seat) if position.moves_made(seat) == limits::MOVES_OF_A_SEAT => {
                    if !can_end {
                        return Err(position.endless_game_error());
                    }
                    let moves = grouped(limits::MOVES_OF_A_SEAT);
                    let warning = Error::script(format!("a random game had not ended after {moves} moves of a seat"));
                    let help = "such a game is capped there; a rule for draws would end it sooner";
                    self.warn(Rule::Moves, warning.help(help));
                    break;
                }
                Actor::Seat(seat) => {
                    self.has_moved[seat] = true;
                    position.play(Move(self.rng.below(position.legal.len() as u64) as u32))?;
                }
            }
            self.trial.moves += 1;
        }
        self.trial.games += 1;
        Ok(())
    }

    /// Calls every game function that a strategy or the display might call in this position.
    fn try_fully(&mut self, position: &ScriptedPosition) -> Result<()> {
        if position.actor() == Actor::Chance {
            return self.check_names(position);
        }
        for watcher in 0..position.seats() {
            position.draw(watcher)?;
        }
        self.try_scenes(position)?;
        let Actor::Seat(seat) = position.actor() else { return Ok(()) };
        // Try each move on the real state first, since its error is easier to read than one from a lookahead.
        for mv in position.moves() {
            position.clone().play(mv)?;
        }
        let view = position.seen_by(seat)?;
        self.check_names(&view)?;
        self.check_text(position)?;
        let mv = position.legal[self.trial.moves as usize % position.legal.len()];
        self.game.program.other_names(&position.state, mv).map_err(|error| position.fail(error))?;
        self.has_hidden |= self.game.program.own_cells(&view.state) != self.game.program.own_cells(&position.state);
        self.has_guessed |= view.state != view.full_state()?;
        let mut tree = view.tree(seat, None)?;
        self.measure(tree.expand(ROOT)?)?;
        if let Some(line) = tree.line()? {
            for _ in 0..GUESSES_AT_A_TURN {
                line.restart(&mut self.rng)?;
            }
        }
        if self.game.secrets == Secrets::Kept {
            self.check_play_on_view(&view);
        }
        Ok(())
    }

    fn measure(&self, batch: &dyn MoveBatch) -> Result<()> {
        for (index, primitive) in self.game.info.primitives.iter().enumerate() {
            let mut values = vec![0.0; primitive.value_type.columns() * batch.stride().max(LANE_BLOCK)];
            for moment in [Moment::Before, Moment::After] {
                batch.fill(index, moment, &mut values)?;
            }
        }
        Ok(())
    }

    fn check_names(&mut self, position: &ScriptedPosition) -> Result<()> {
        let mut moves = HashSet::new();
        let mut names = HashSet::new();
        for (index, mv) in position.legal.iter().enumerate().take(MOST_NAMES_CHECKED) {
            let name = position.move_name(Move(index as u32))?;
            if !moves.insert(mv) {
                // A chance node may repeat a move to make it more likely.
                if position.actor() != Actor::Chance {
                    self.warn(Rule::Moves, Error::script(format!("`moves` lists the move {mv} twice")));
                }
            } else if !names.insert(name.clone()) {
                let warning = Error::script(format!("`move_name` calls two moves of one position \"{name}\""));
                self.warn(Rule::MoveName, warning.help("`--moves` and a strategy's `choose` can name only the first"));
            }
        }
        Ok(())
    }

    /// Checks that `from_text` reads back what `to_text` writes.
    fn check_text(&self, position: &ScriptedPosition) -> Result<()> {
        let program = &self.game.program;
        let Some(text) = position.text()? else { return Ok(()) };
        let Some(read) = program.state_of_text(&text) else { return Ok(()) };
        let again = read.and_then(|state| match program.to_text(&state)? {
            Some(again) if again != text => {
                let error = Error::script(format!("`from_text` gave a state that `to_text` writes as {again:?}"));
                Err(program.blame(Rule::FromText, error))
            }
            _ => Ok(()),
        });
        again.map_err(|error| position.fail(error.note(format!("`from_text` was given {text:?}, from `to_text`"))))
    }

    fn check_play_on_view(&mut self, view: &ScriptedPosition) {
        if !view.state_gives_same_turn() {
            let warning = Error::script(
                "a view has another turn or other moves than its state, so no move can be tried on it",
            )
            .help("blank with a number that means nothing else; or write `guess`, and moves are tried on whole states");
            return self.warn(Rule::View, warning);
        }
        let mut next = view.state.clone();
        if let Some(failure) =
            view.legal.iter().find_map(|&mv| self.game.program.play(&view.state, mv, &mut next).err())
        {
            let warning = Error::script("`play` fails on a view, so strategies are shown no change after such a move")
                .help("write `guess`, and moves are tried on whole states")
                .note(failure.brief());
            self.warn(Rule::Play, warning);
        }
    }

    fn warn_of_what_never_happened(&mut self) {
        if let Some(seat) = (0..self.game.program.seats()).find(|&seat| !self.has_moved[seat]) {
            let warning = Error::script(format!("seat {seat} never had a move"));
            let help = "`fn to_move(state)` says whose turn it is; without it, it is seat 0's";
            self.warn(Rule::ToMove, warning.help(help));
        }
        if self.game.secrets == Secrets::Guessed && self.has_hidden && !self.has_guessed {
            let warning = Error::script("`guess` never changed a view, so searches play on its blanks");
            self.warn(Rule::Guess, warning.help("fill in what `view` blanks out"));
        }
    }

    /// Adds a warning, unless the same function already has one.
    fn warn(&mut self, rule: Rule, warning: Error) {
        let warning = self.game.program.blame(rule, warning);
        let start = |error: &Error| error.place().map(|place| place.span.start);
        if self.trial.warnings.iter().all(|known| start(known) != start(&warning)) {
            self.trial.warnings.push(warning);
        }
    }
}
