//! Serves a script as a bot of the line protocol.

use std::io::{self, BufRead, Write};
use std::sync::Arc;

use plotwright_arena::Contestant;
use plotwright_core::{Error, ErrorKind, HookKind, Player, Question, Result, Rules, Turn, Viewer, Wanted};
use serde_json::{Value, json};

use super::message::{Decision, Start, ToBot};
use super::seeds::KnownRun;
use crate::process::read_message;

/// Loads the script for the rules that a game turns out to have.
type Load<'a> = &'a dyn Fn(&Rules) -> Result<Arc<dyn Contestant>>;

struct Bot<'a> {
    own_rules: &'a Rules,
    load: Load<'a>,
    run: Option<KnownRun>,
    /// The last `start`, with its rules and the script as it was loaded for them.
    loaded: Option<(Start, Rules, Arc<dyn Contestant>)>,
    game: Option<Game>,
}

struct Game {
    rules: Rules,
    viewer: Viewer,
    player: Box<dyn Player>,
}

/// Answers messages until the input ends. A bad message or a failure of the script is an error, since the other end
/// can then report it as the reason for the forfeit. With the seed of the run, the script draws the random numbers that
/// it would draw if it were seated directly.
pub fn serve(
    own_rules: &Rules,
    load: Load<'_>,
    run_seed: Option<u64>,
    mut input: impl BufRead,
    mut output: impl Write,
) -> Result<()> {
    let mut bot = Bot { own_rules, load, run: run_seed.map(KnownRun::new), loaded: None, game: None };
    let broken = |cause: io::Error| Error::new(ErrorKind::Io, format!("cannot talk to the referee: {cause}"));
    for number in 1u64.. {
        let Some(line) = read_message(&mut input).map_err(broken)? else { break };
        let message = line.and_then(|line| serde_json::from_str(&line).map_err(|cause| cause.to_string()));
        let message = message.map_err(|cause| Error::input(format!("message {number} cannot be read: {cause}")))?;
        let Some(answer) = bot.handle(message)? else { continue };
        match output.write_all(format!("{answer}\n").as_bytes()).and_then(|()| output.flush()) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => break,
            written => written.map_err(broken)?,
        }
    }
    Ok(())
}

impl Bot<'_> {
    fn handle(&mut self, message: ToBot) -> Result<Option<Value>> {
        match message {
            ToBot::Start(start) => self.game = Some(self.start(start)?),
            ToBot::Turn(decision) => return self.game()?.choose(&decision).map(Some),
            ToBot::Question { question, decision } => return self.game()?.answer(&question, &decision).map(Some),
            ToBot::End { .. } => self.game = None,
            ToBot::Unknown => {}
        }
        Ok(None)
    }

    fn game(&mut self) -> Result<&mut Game> {
        self.game.as_mut().ok_or_else(|| Error::input("a turn came before `start`"))
    }

    fn start(&mut self, start: Start) -> Result<Game> {
        let Start { seat, seats, seed, .. } = start;
        let has_same_rules = |(last, ..): &(Start, _, _)| {
            last.game == start.game && last.rules == start.rules && last.options == start.options
        };
        let (_, rules, contestant) = match self.loaded.take().filter(has_same_rules) {
            Some(loaded) => self.loaded.insert(loaded),
            None => {
                let rules = start.rules(self.own_rules)?;
                let contestant = (self.load)(&rules)?;
                self.loaded.insert((start, rules, contestant))
            }
        };
        let game_seed = self.run.as_mut().and_then(|run| run.game_seed_behind(seed, seat)).unwrap_or(seed.into());
        let player = contestant.player(game_seed, seat).ok_or_else(|| Error::input("a person cannot be a bot"))?;
        Ok(Game { rules: rules.clone(), viewer: Viewer { seat, seats, sees_all: false }, player })
    }
}

impl Game {
    fn choose(&mut self, Decision { written, .. }: &Decision) -> Result<Value> {
        let position = written.position(&self.rules, self.viewer)?;
        if written.moves.is_empty() {
            return Err(Error::input("the turn has no legal move"));
        }
        let choice = self.player.decide(Turn { position: &*position, seat: self.viewer.seat }, Wanted::Move)?.choice;
        // Two moves may share a name, so the action is given too.
        let mut answer = json!({ "move": position.move_name(choice.mv)?, "action": position.action(choice.mv) });
        for (option, value) in self.rules.info().move_options.iter().zip(choice.options.0) {
            if value > 0 {
                answer[option.name] = value.into();
            }
        }
        let asks = Vec::from_iter(questions(&self.rules).map(|question| question.hook));
        if !asks.is_empty() {
            answer["asks"] = asks.into();
        }
        Ok(answer)
    }

    fn answer(&mut self, name: &str, Decision { written, .. }: &Decision) -> Result<Value> {
        let Some(question) = questions(&self.rules).find(|question| question.hook == name) else {
            return Ok(Value::Null);
        };
        let position = written.position(&self.rules, self.viewer)?;
        let answer = self.player.answer(Turn { position: &*position, seat: self.viewer.seat }, &question)?;
        Ok(answer.map_or(Value::Null, |moves| (question.write)(&moves)))
    }
}

/// The questions that these rules may ask.
fn questions(rules: &Rules) -> impl Iterator<Item = Question> {
    let asked = rules.info().hooks.iter().filter(|hook| rules.set.variant().why_never_called(hook.name).is_none());
    asked.filter_map(|hook| if let HookKind::Question(question) = hook.kind { Some(question) } else { None })
}
