//! A script as a bot. It thinks only when it is asked for a move, so its budget stays one of nodes.

use std::io::{self, BufRead, Write};
use std::sync::Arc;

use serde_json::{Value, json};

use super::message::{self, Move, Start, ToBot};
use crate::arena::{Contestant, Player};
use crate::game::{Example, ROOT, Turn};
use crate::games::tetris::{self, Lockstep, MAX_PREVIEWS, Piece, Placement, Well, notation};
use crate::{Error, ErrorKind, Result, Rules};

const MOST_PIECES_QUEUED: usize = 100_000;

struct Bot<'a> {
    contestant: &'a dyn Contestant,
    rules: Arc<tetris::Rules>,
    seed: u64,
    player: Option<Box<dyn Player>>,
    /// The game as the frontend may have it, likeliest first. There are several only after a board with full rows.
    readings: Vec<Lockstep>,
    /// Every piece that is known; `None` except between `start` and `stop`.
    queue: Option<Vec<Piece>>,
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
    let mut bot =
        Bot { contestant, rules: super::versus_rules(rules)?, seed, player: None, readings: Vec::new(), queue: None };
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
            ToBot::Stop => self.queue = None,
            ToBot::Play { mv } => self.play(&mv)?,
            // A frontend may deal a piece just after it has stopped the bot.
            ToBot::NewPiece { piece } => match &mut self.queue {
                Some(queue) if queue.len() == MOST_PIECES_QUEUED => return Err("the queue is full".to_owned()),
                Some(queue) => queue.push(message::piece(piece)?),
                None => {}
            },
            ToBot::Quit | ToBot::Unknown => {}
        }
        Ok(None)
    }

    fn start(&mut self, start: &Start) -> Result<(), String> {
        self.queue = None;
        let mut well = Well::new(self.rules.clone(), 0, 0, false);
        well.set_colours(start.colours()?);
        well.position.hold = start.hold.map(message::piece).transpose()?;
        well.position.tally.combo = start.combo.min(u16::MAX.into()) as u16;
        well.position.tally.back_to_back = start.back_to_back;
        let queue = start.queue.iter().copied().map(message::piece).collect::<Result<_, _>>()?;
        // Garbage is told by starting again, so only a bare board with an empty hold is a new game.
        let is_bare = start.hold.is_none() && start.board.iter().flatten().all(Option::is_none);
        match self.readings.first() {
            Some(earlier) if !is_bare => well.go_on_from(&earlier.field.wells[0]),
            _ => self.player = self.contestant.player(self.seed, 0),
        }
        self.readings.clear();
        for reading in readings(well) {
            let mut game = Lockstep::new(self.rules.clone(), &Example::default().setup());
            game.field.wells[0] = reading;
            self.readings.push(game);
        }
        self.queue = Some(queue);
        Ok(())
    }

    fn suggest(&mut self) -> Result<Value, String> {
        let (Some(queue), Some(player)) = (&self.queue, &mut self.player) else {
            return Err("`suggest` came before `start`".to_owned());
        };
        let nodes = |player: &mut Box<dyn Player>| player.mind().map_or(0, |mind| mind.searcher.nodes);
        let nodes_before = nodes(player);
        let mut suggested: Vec<Move> = Vec::new();
        for (index, game) in self.readings.iter_mut().enumerate() {
            game.field.wells[0].queue = queue.iter().copied().take(MAX_PREVIEWS as usize + 1).collect();
            let mut turn = game.field.turn(0, None, true);
            let mut moves = turn.tree().expand(ROOT).moves().to_vec();
            let mut chosen = None;
            if index == 0 && !moves.is_empty() {
                chosen = Some(player.decide(&mut turn).map_err(|error| error.to_string())?.mv);
            }
            // The others follow, lowest first, for a frontend whose rules forbid the choice.
            moves.sort_by_key(|&mv| (Some(mv) != chosen, Placement::from(mv).location.bottom()));
            suggested.extend(moves.into_iter().map(|mv| Move::of(mv.into())));
        }
        let move_info = json!({ "nodes": nodes(player) - nodes_before, "extra": player.plot() });
        Ok(json!({ "type": "suggestion", "moves": suggested, "move_info": move_info }))
    }

    /// The frontend is the judge of what can be reached, so any place that is free is accepted.
    fn play(&mut self, mv: &Move) -> Result<(), String> {
        let Some(queue) = &mut self.queue else { return Err("`play` came before `start`".to_owned()) };
        let (location, spin) = mv.read()?;
        let mut known = queue.clone();
        let mut hold = self.readings[0].field.wells[0].position.hold;
        // A held piece with none to swap it for leaves the same choices as a current piece with an empty hold.
        if known.is_empty() {
            known.extend(hold.take());
        }
        let held = known.first() != Some(&location.piece);
        if held && hold.or(known.get(1).copied()) != Some(location.piece) {
            let letter = location.piece.letter();
            return Err(format!("{letter} is neither the current piece nor the one that holding brings"));
        }
        let fits = |game: &Lockstep| game.field.wells[0].position.board.fits(location);
        let rests = |game: &Lockstep| fits(game) && !game.field.wells[0].position.board.fits(location.shifted(0, -1));
        if self.readings.iter().any(rests) {
            self.readings.retain(rests);
        } else if self.readings.iter().any(fits) {
            self.readings.retain(fits);
        } else {
            return Err("the piece overlaps the stack".to_owned());
        }
        for game in &mut self.readings {
            let well = &mut game.field.wells[0];
            well.queue.clone_from(&known);
            well.position.hold = hold;
            well.lock(Placement { location, spin, held });
            queue.clone_from(&well.queue);
        }
        Ok(())
    }
}

/// The protocol does not say what becomes of full rows. Those on the floor may be solid garbage, which
/// never clears; or they go with the next piece; or they have gone already. The frontend's moves will tell.
fn readings(well: Well) -> Vec<Well> {
    let mut readings = Vec::new();
    let on_floor = well.colours.iter().take_while(|row| !row.contains(&0)).count();
    if on_floor > 0 {
        let mut solid = well.clone();
        solid.position.solid = on_floor as u8;
        readings.push(solid);
    }
    let mut colours = well.colours;
    let has_full_rows = notation::clear_full_rows(&mut colours) > 0;
    readings.push(well.clone());
    if has_full_rows {
        let mut cleared = well;
        cleared.set_colours(colours);
        readings.push(cleared);
    }
    readings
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
