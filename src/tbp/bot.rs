//! A script as a bot. It thinks only when it is asked for a move, so its budget stays one of nodes.

use std::io::{self, BufRead, Write};
use std::sync::Arc;

use serde_json::{Value, json};

use super::message::{self, Move, Start, ToBot};
use crate::arena::{Contestant, Player};
use crate::game::{Example, Match, ROOT};
use crate::games::tetris::{self, MAX_PREVIEWS, Piece, Placement, Turns};
use crate::{Error, ErrorKind, Result, Rules};

const MOST_PIECES_QUEUED: usize = 100_000;

struct Bot<'a> {
    contestant: &'a dyn Contestant,
    rules: Arc<tetris::Rules>,
    seed: u64,
    player: Option<Box<dyn Player>>,
    /// Between `start` and `stop`: the game, and every piece that is known.
    game: Option<(Turns, Vec<Piece>)>,
}

/// Answers messages until `quit` or the end of the input. `complain` hears of each one that is bad.
pub fn serve(
    contestant: &dyn Contestant,
    rules: &Rules,
    seed: u64,
    mut input: impl BufRead,
    mut output: impl Write,
    complain: impl Fn(String),
) -> Result<()> {
    let mut bot = Bot { contestant, rules: super::versus_rules(rules)?, seed, player: None, game: None };
    let mut send = |message: Value| writeln!(output, "{message}").and_then(|()| output.flush());
    let mut converse = || {
        send(
            json!({ "type": "info", "name": contestant.name(), "version": env!("CARGO_PKG_VERSION"), "author": "Plotwright", "features": ["move_info"] }),
        )?;
        for number in 1u64.. {
            let Some(line) = message::read_line(&mut input)? else { break };
            if line.is_err() {
                input.skip_until(b'\n')?;
            }
            let message = line.and_then(|line| serde_json::from_str::<ToBot>(&line).map_err(|cause| cause.to_string()));
            let expects_moves = matches!(message, Ok(ToBot::Suggest));
            let answer = match message {
                Ok(ToBot::Quit) => break,
                message => message.and_then(|message| bot.hear(message)),
            };
            let answer = answer.unwrap_or_else(|cause| {
                complain(format!("message {number}: {cause}"));
                // A frontend that asked must not be left waiting.
                expects_moves.then(|| json!({ "type": "suggestion", "moves": [] }))
            });
            answer.map(&mut send).transpose()?;
        }
        io::Result::Ok(())
    };
    match converse() {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Io, format!("cannot talk to the frontend: {cause}")))
        }
        _ => Ok(()),
    }
}

impl Bot<'_> {
    fn hear(&mut self, message: ToBot) -> Result<Option<Value>, String> {
        match message {
            ToBot::Rules { .. } => return Ok(Some(json!({ "type": "ready" }))),
            ToBot::Suggest => return self.suggest().map(Some),
            ToBot::Start(start) => self.start(&start)?,
            ToBot::Stop => self.game = None,
            ToBot::Play { mv } => self.play(&mv)?,
            // A frontend may deal a piece just after it has stopped the bot.
            ToBot::NewPiece { piece } => match &mut self.game {
                Some((_, queue)) if queue.len() == MOST_PIECES_QUEUED => return Err("the queue is full".to_owned()),
                Some((_, queue)) => queue.push(message::piece(piece)?),
                None => {}
            },
            ToBot::Quit | ToBot::Unknown => {}
        }
        Ok(None)
    }

    fn start(&mut self, start: &Start) -> Result<(), String> {
        self.game = None;
        let mut game = Turns::new(self.rules.clone(), &Example::default().setup());
        let well = &mut game.field.wells[0];
        well.set_colours(start.colours()?);
        well.position.hold = start.hold.map(message::piece).transpose()?;
        (well.position.tally.combo, well.position.tally.back_to_back) =
            (start.combo.min(u16::MAX.into()) as u16, start.back_to_back);
        // Garbage is told by starting again, so only a bare board with an empty hold is a new game.
        if self.player.is_none() || (start.hold.is_none() && start.board.iter().flatten().all(Option::is_none)) {
            self.player = self.contestant.player(self.seed, 0);
        }
        self.game = Some((game, start.queue.iter().copied().map(message::piece).collect::<Result<_, _>>()?));
        Ok(())
    }

    fn suggest(&mut self) -> Result<Value, String> {
        let (Some((game, queue)), Some(player)) = (&mut self.game, &mut self.player) else {
            return Err("`suggest` came before `start`".to_owned());
        };
        game.field.wells[0].queue = queue.iter().copied().take(MAX_PREVIEWS as usize + 1).collect();
        let nodes = |player: &mut Box<dyn Player>| player.mind().map_or(0, |mind| mind.searcher.nodes);
        let (nodes_before, mut moves, mut decision) = (nodes(player), Vec::new(), Ok(None));
        game.with_turn(0, &mut |turn| {
            moves = turn.tree().expand(ROOT).moves().to_vec();
            decision = (!moves.is_empty()).then(|| player.decide(turn)).transpose();
        });
        let chosen = decision.map_err(|error| error.to_string())?.map(|decision| decision.mv);
        // The others follow, lowest first, for a frontend whose rules forbid the choice.
        moves.sort_by_key(|&mv| (Some(mv) != chosen, Placement::from(mv).location.bottom()));
        let moves: Vec<Move> = moves.into_iter().map(|mv| Move::of(mv.into())).collect();
        Ok(
            json!({ "type": "suggestion", "moves": moves, "move_info": { "nodes": nodes(player) - nodes_before, "extra": player.plot() } }),
        )
    }

    /// The frontend is the judge of what can be reached, so any resting place that is free is accepted.
    fn play(&mut self, mv: &Move) -> Result<(), String> {
        let Some((game, queue)) = &mut self.game else { return Err("`play` came before `start`".to_owned()) };
        let ((location, spin), well) = (mv.read()?, &mut game.field.wells[0]);
        let held = queue.first() != Some(&location.piece);
        if held && (queue.is_empty() || well.position.hold.or(queue.get(1).copied()) != Some(location.piece)) {
            return Err(format!(
                "{} is neither the current piece nor the one that holding brings",
                location.piece.letter()
            ));
        }
        if !well.position.board.fits(location) {
            return Err("the piece overlaps the stack".to_owned());
        }
        well.queue = std::mem::take(queue);
        well.lock(Placement { location, spin, held });
        *queue = std::mem::take(&mut well.queue);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn message() -> impl Strategy<Value = Value> {
        let piece = || "[IOTLJSZIOTLJSZtX]";
        let cells = prop::collection::vec(any::<u16>(), 0..=41);
        let start = (prop::option::of(piece()), prop::collection::vec(piece(), 0..20), any::<u32>(), cells).prop_map(|(hold, queue, combo, mut rows)| {
            rows.resize(rows.len().max(40), 0);
            let board: Vec<Vec<_>> = rows.iter().map(|row| (0..10).map(|x| ((row | row >> 6) >> x & 1 == 1).then_some("G")).collect()).collect();
            json!({ "type": "start", "hold": hold, "queue": queue, "combo": combo, "back_to_back": true, "board": board })
        });
        let play = (piece(), "north|east|south|west|up", -2..12, prop_oneof![-2..45, any::<i32>()], "none|mini|full|").prop_map(|(piece, orientation, x, y, spin)| {
            json!({ "type": "play", "move": { "location": { "type": piece, "orientation": orientation, "x": x, "y": y }, "spin": spin } })
        });
        let bare = "suggest|suggest|suggest|stop|rules|play|novelty".prop_map(|kind| json!({ "type": kind }));
        prop_oneof![1 => start, 4 => play, 3 => bare, 1 => piece().prop_map(|piece| json!({ "type": "new_piece", "piece": piece }))]
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(150))]

        #[test]
        fn every_question_gets_one_answer_whatever_came_before(messages in prop::collection::vec(message(), 0..40)) {
            let rules = Rules::load("guideline").unwrap();
            let contestant = crate::arena::fixed(crate::Strategy::load("champion", &rules).unwrap().with_search("nodes", 200.0).unwrap(), Arc::new(drop));
            let (input, mut output) = (messages.iter().map(|message| format!("{message}\n")).collect::<String>(), Vec::new());
            serve(&*contestant, &rules, 0, input.as_bytes(), &mut output, drop).unwrap();
            let questions = messages.iter().filter(|message| message["type"] == "suggest" || message["type"] == "rules").count();
            assert_eq!(output.lines().count(), 1 + questions);
        }
    }
}
