//! Serves a script as a TBP bot. Under timed rules it ponders all the time, and otherwise it searches only when asked.

use std::io;
use std::io::{BufRead, Write};
use std::sync::Arc;

use plotwright_arena::Contestant;
use plotwright_core::{Actor, Error, ErrorKind, Player, PonderUpdate, Position, Result, Rules, Turn, Wanted};
use plotwright_games::tetris::modes::TetrisPosition;
use plotwright_games::tetris::rules::{Placement, TetrisRules};
use plotwright_script::Strategy;
use serde_json::{Value, json};

use super::game::TrackedGame;
use super::message::{Move, Start, ToBot};
use super::ponderer::Ponderer;
use super::{message, versus_rules};
use crate::process::read_message;

struct Bot<'a> {
    contestant: &'a dyn Contestant,
    rules: Arc<TetrisRules>,
    seed: u64,
    /// The game is kept after `stop`, because a frontend may stop and restart the bot just to report garbage.
    game: Option<(TrackedGame, Decider)>,
    is_started: bool,
    /// The version of the script that pondering last started with, to detect that it has been reloaded since.
    thinking_script: Option<Strategy>,
}

enum Decider {
    Asked(Box<dyn Player>),
    Pondering(Ponderer),
}

/// Answers messages until `quit` or the end of the input. `complain` is called with the error for each bad message.
pub fn serve(
    contestant: &dyn Contestant,
    rules: &Rules,
    seed: u64,
    input: impl BufRead,
    output: impl Write,
    complain: impl Fn(String),
) -> Result<()> {
    let mut bot =
        Bot { contestant, rules: versus_rules(rules)?, seed, game: None, is_started: false, thinking_script: None };
    bot.expect_randomizer(&Value::Null);
    match bot.run(input, output, complain) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Io, format!("cannot talk to the frontend: {cause}")))
        }
        _ => Ok(()),
    }
}

impl Bot<'_> {
    fn run(&mut self, mut input: impl BufRead, mut output: impl Write, complain: impl Fn(String)) -> io::Result<()> {
        let mut send = |message: Value| writeln!(output, "{message}").and_then(|()| output.flush());
        send(json!({
            "type": "info",
            "name": self.contestant.name(),
            "version": env!("CARGO_PKG_VERSION"),
            "author": "Plotwright",
            "features": ["move_info", "randomizer"],
        }))?;
        for number in 1u64.. {
            let Some(line) = read_message(&mut input)? else { break };
            let message = line.and_then(|line| serde_json::from_str::<ToBot>(&line).map_err(|cause| cause.to_string()));
            if matches!(message, Ok(ToBot::Quit)) {
                break;
            }
            let expects_moves = matches!(message, Ok(ToBot::Suggest));
            match message.and_then(|message| self.handle(message)) {
                Ok(Some(answer)) => send(answer)?,
                Ok(None) => {}
                Err(cause) => {
                    complain(format!("message {number}: {cause}"));
                    // A frontend that asked must not be left waiting.
                    if expects_moves {
                        send(json!({ "type": "suggestion", "moves": [] }))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn handle(&mut self, message: ToBot) -> Result<Option<Value>, String> {
        match message {
            ToBot::Rules { randomizer } => {
                self.expect_randomizer(&randomizer);
                return Ok(Some(json!({ "type": "ready" })));
            }
            ToBot::Suggest => return self.suggest().map(Some),
            ToBot::Start(start) => self.start(&start)?,
            ToBot::Stop => self.is_started = false,
            ToBot::Play { mv } => self.play(&mv)?,
            // A frontend may deal a piece just after it has stopped the bot.
            ToBot::NewPiece { piece } => match &mut self.game {
                Some((game, _)) if self.is_started => game.add_piece(message::piece(piece)?)?,
                _ => {}
            },
            ToBot::Quit | ToBot::Unknown => return Ok(None),
        }
        self.think_ahead();
        Ok(None)
    }

    /// Adopts the frontend's randomizer. The frontend deals the pieces, so it overrides the bot's own rules.
    fn expect_randomizer(&mut self, name: &Value) {
        Arc::make_mut(&mut self.rules).randomizer = message::randomizer_named(name);
    }

    fn start(&mut self, start: &Start) -> Result<(), String> {
        if let Some(name) = start.randomizer.get("type") {
            self.expect_randomizer(name);
        }
        self.is_started = false;
        self.think_ahead();
        match &mut self.game {
            Some((game, _)) if !start.is_new_game() => *game = TrackedGame::start(&self.rules, start, Some(game))?,
            _ => self.game = Some((TrackedGame::start(&self.rules, start, None)?, self.new_decider()?)),
        }
        self.is_started = true;
        Ok(())
    }

    fn new_decider(&self) -> Result<Decider, String> {
        let player = self.contestant.player(self.seed, 0).ok_or("a person cannot be a bot")?;
        if self.rules.is_timed() {
            return Ponderer::start(player).map(Decider::Pondering).map_err(|error| error.to_string());
        }
        Ok(Decider::Asked(player))
    }

    fn script_has_changed(&self) -> bool {
        self.contestant.strategy().zip(self.thinking_script.as_ref()).is_some_and(|(now, then)| !now.is(then))
    }

    fn think_ahead(&mut self) {
        self.thinking_script = self.contestant.strategy();
        let Some((game, Decider::Pondering(ponderer))) = &mut self.game else { return };
        match game.positions().next() {
            Some(position) if self.is_started && position.actor() == Actor::Seat(0) => ponderer.think_about(position),
            _ => ponderer.rest(),
        }
    }

    fn started_game(&mut self, message: &str) -> Result<&mut (TrackedGame, Decider), String> {
        match &mut self.game {
            Some(game) if self.is_started => Ok(game),
            _ => Err(format!("`{message}` came before `start`")),
        }
    }

    fn suggest(&mut self) -> Result<Value, String> {
        if self.script_has_changed() {
            self.think_ahead();
        }
        let (game, decider) = self.started_game("suggest")?;
        let mut thought = None;
        let mut suggested: Vec<Move> = Vec::new();
        for (index, position) in game.positions().enumerate() {
            let mut placements = position.placements();
            let mut chosen = None;
            if index == 0 && !placements.is_empty() {
                let best = thought.insert(decider.choose(&position).map_err(|error| error.to_string())?);
                chosen = Some(Placement::from(best.mv));
            }
            // List the other placements after the chosen one, lowest first, in case the frontend's rules forbid it.
            placements.sort_by_key(|&placement| (Some(placement) != chosen, placement.location.bottom()));
            suggested.extend(placements.into_iter().map(Move::of));
        }
        let move_info = match thought {
            Some(thought) => json!({ "nodes": thought.nodes, "extra": thought.plot }),
            None => json!({ "nodes": 0, "extra": "" }),
        };
        Ok(json!({ "type": "suggestion", "moves": suggested, "move_info": move_info }))
    }

    fn play(&mut self, mv: &Move) -> Result<(), String> {
        let (game, decider) = self.started_game("play")?;
        let placement = game.play(mv)?;
        if let Decider::Pondering(ponderer) = decider {
            ponderer.play(placement.into());
        }
        Ok(())
    }
}

impl Decider {
    fn choose(&mut self, position: &TetrisPosition) -> Result<PonderUpdate> {
        match self {
            Self::Pondering(ponderer) => ponderer.best_so_far(),
            Self::Asked(player) => {
                let decision = player.decide(Turn { position, seat: 0 }, Wanted::Move)?;
                Ok(PonderUpdate { mv: decision.choice.mv, nodes: decision.cost.nodes, plot: player.plot().to_owned() })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use plotwright_testing::load_rules;
    use proptest::prelude::{Strategy as _, any, prop, prop_oneof, proptest};

    use super::*;

    fn message() -> impl proptest::strategy::Strategy<Value = Value> {
        let piece = || "[IOTLJSZIOTLJSZtX]";
        let cells = prop::collection::vec(any::<u16>(), 0..=41);
        let fields = (prop::option::of(piece()), prop::collection::vec(piece(), 0..20), any::<u32>(), cells);
        let start = fields.prop_map(|(hold, queue, combo, mut rows)| {
            rows.resize(rows.len().max(40), 0);
            let row = |bits: &u16| (0..10).map(|x| ((bits | bits >> 6) >> x & 1 == 1).then_some("G")).collect();
            let board: Vec<Vec<_>> = rows.iter().map(row).collect();
            json!({
                "type": "start", "hold": hold, "queue": queue, "combo": combo, "back_to_back": true, "board": board
            })
        });
        let height = prop_oneof![-2..45, any::<i32>()];
        let fields = (piece(), "north|east|south|west|up", -2..12, height, "none|mini|full|");
        let play = fields.prop_map(|(piece, orientation, x, y, spin)| {
            let location = json!({ "type": piece, "orientation": orientation, "x": x, "y": y });
            json!({ "type": "play", "move": { "location": location, "spin": spin } })
        });
        let bare = "suggest|suggest|suggest|stop|rules|play|novelty".prop_map(|kind| json!({ "type": kind }));
        let new_piece = piece().prop_map(|piece| json!({ "type": "new_piece", "piece": piece }));
        prop_oneof![1 => start, 4 => play, 3 => bare, 1 => new_piece]
    }

    fn check_answers(messages: &[Value], rules: &str) {
        let rules = load_rules(rules).unwrap();
        let strategy =
            plotwright_script::Strategy::load("champion", &rules).unwrap().with_search("nodes", 200.0).unwrap();
        let input: String = messages.iter().map(|message| format!("{message}\n")).collect();
        let mut output = Vec::new();
        serve(&*plotwright_arena::silent(strategy), &rules, 0, input.as_bytes(), &mut output, drop).unwrap();
        let questions = messages.iter().filter(|message| message["type"] == "suggest" || message["type"] == "rules");
        assert_eq!(output.lines().count(), 1 + questions.count());
    }

    proptest! {
        #![proptest_config(plotwright_testing::seeded(150))]

        #[test]
        fn every_question_gets_one_answer_whatever_came_before(messages in prop::collection::vec(message(), 0..40)) {
            for rules in ["guideline", "ppt", "tetrio"] {
                check_answers(&messages, rules);
            }
        }
    }
}
