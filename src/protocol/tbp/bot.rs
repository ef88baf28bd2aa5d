//! A script as a bot. It thinks only when it is asked for a move, so its budget stays one of nodes.

use std::io::{self, BufRead, Write};
use std::sync::Arc;

use serde_json::{Value, json};

use super::message::{self, Move, Start, ToBot};
use super::rules::versus_rules;
use crate::arena::{Contestant, Player};
use crate::game::{Rules, Turn};
use crate::games::tetris::{MAX_PREVIEWS, Piece, Placement, TetrisRules, Well, Wells, clear_full_rows};
use crate::script::Wanted;
use crate::{Error, ErrorKind, Result};

const MOST_PIECES_QUEUED: usize = 100_000;

struct Bot<'a> {
    contestant: &'a dyn Contestant,
    rules: Arc<TetrisRules>,
    seed: u64,
    player: Option<Box<dyn Player>>,
    /// The game as the frontend may have it, likeliest first. There are several only after a board with full rows.
    readings: Vec<Well>,
    /// Every piece that is known; `None` except between `start` and `stop`.
    queue: Option<Vec<Piece>>,
}

/// Answers messages until `quit` or the end of the input. `complain` hears of each one that is bad.
pub fn serve(
    contestant: &dyn Contestant,
    rules: &Rules,
    seed: u64,
    input: impl BufRead,
    output: impl Write,
    complain: impl Fn(String),
) -> Result<()> {
    let mut bot =
        Bot { contestant, rules: versus_rules(rules)?, seed, player: None, readings: Vec::new(), queue: None };
    match bot.converse(input, output, complain) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Io, format!("cannot talk to the frontend: {cause}")))
        }
        _ => Ok(()),
    }
}

impl Bot<'_> {
    fn converse(
        &mut self,
        mut input: impl BufRead,
        mut output: impl Write,
        complain: impl Fn(String),
    ) -> io::Result<()> {
        let mut send = |message: Value| writeln!(output, "{message}").and_then(|()| output.flush());
        send(json!({
            "type": "info",
            "name": self.contestant.name(),
            "version": env!("CARGO_PKG_VERSION"),
            "author": "Plotwright",
            "features": ["move_info"],
        }))?;
        for number in 1u64.. {
            let Some(line) = message::read_line(&mut input)? else { break };
            if line.is_err() {
                input.skip_until(b'\n')?;
            }
            let message = line.and_then(|line| serde_json::from_str::<ToBot>(&line).map_err(|cause| cause.to_string()));
            if matches!(message, Ok(ToBot::Quit)) {
                break;
            }
            let expects_moves = matches!(message, Ok(ToBot::Suggest));
            match message.and_then(|message| self.hear(message)) {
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
        let mut well = Well::new(self.rules.clone());
        well.set_colours(start.colours()?);
        well.state.hold = start.hold.map(message::piece).transpose()?;
        well.state.tally.combo = start.combo.min(u16::MAX.into()) as u16;
        well.state.tally.back_to_back = start.back_to_back;
        let queue = start.queue.iter().copied().map(message::piece).collect::<Result<_, _>>()?;
        // Garbage is told by starting again, so only a bare board with an empty hold is a new game.
        let is_bare = start.hold.is_none() && start.board.iter().flatten().all(Option::is_none);
        match self.readings.first() {
            Some(earlier) if !is_bare => {
                well.moves = earlier.moves;
                well.score = earlier.score;
            }
            _ => self.player = self.contestant.player(self.seed, 0),
        }
        self.readings = readings(well);
        self.queue = Some(queue);
        Ok(())
    }

    fn suggest(&mut self) -> Result<Value, String> {
        let too_early = "`suggest` came before `start`";
        let queue = self.queue.as_ref().ok_or(too_early)?;
        let player = self.player.as_mut().ok_or(too_early)?;
        let mut nodes = 0;
        let mut suggested: Vec<Move> = Vec::new();
        for (index, well) in self.readings.iter().enumerate() {
            let mut position = Wells::new(vec![well.clone()]);
            position.wells[0].queue = queue.iter().copied().take(MAX_PREVIEWS as usize + 1).collect();
            let mut placements = position.placements();
            let mut chosen = None;
            if index == 0 && !placements.is_empty() {
                let turn = Turn { position: &position, seat: 0 };
                let decision = player.decide(turn, Wanted::Move).map_err(|error| error.to_string())?;
                chosen = Some(Placement::from(decision.choice.mv));
                nodes = decision.cost.nodes;
            }
            // The others follow, lowest first, for a frontend whose rules forbid the choice.
            placements.sort_by_key(|&placement| (Some(placement) != chosen, placement.location.bottom()));
            suggested.extend(placements.into_iter().map(Move::of));
        }
        let move_info = json!({ "nodes": nodes, "extra": player.plot() });
        Ok(json!({ "type": "suggestion", "moves": suggested, "move_info": move_info }))
    }

    /// The frontend is the judge of what can be reached, so any place that is free is accepted.
    fn play(&mut self, mv: &Move) -> Result<(), String> {
        let Some(queue) = &mut self.queue else { return Err("`play` came before `start`".to_owned()) };
        let Placement { location, spin, .. } = mv.read()?;
        let mut known = queue.clone();
        let mut hold = self.readings[0].state.hold;
        // A held piece with none to swap it for leaves the same choices as a current piece with an empty hold.
        if known.is_empty() {
            known.extend(hold.take());
        }
        let held = known.first() != Some(&location.piece);
        if held && hold.or(known.get(1).copied()) != Some(location.piece) {
            let letter = location.piece.letter();
            return Err(format!("{letter} is neither the current piece nor the one that holding brings"));
        }
        let fits = |well: &Well| well.state.board.fits(location);
        let rests = |well: &Well| fits(well) && !well.state.board.fits(location.shifted(0, -1));
        if self.readings.iter().any(rests) {
            self.readings.retain(rests);
        } else if self.readings.iter().any(fits) {
            self.readings.retain(fits);
        } else {
            return Err("the piece overlaps the stack".to_owned());
        }
        for well in &mut self.readings {
            well.queue.clone_from(&known);
            well.state.hold = hold;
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
        solid.state.solid = on_floor as u8;
        readings.push(solid);
    }
    let mut colours = well.colours;
    let has_full_rows = clear_full_rows(&mut colours) > 0;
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

    fn check_answers(messages: &[Value]) {
        let rules = Rules::load("guideline").unwrap();
        let strategy = crate::Strategy::load("champion", &rules).unwrap().with_search("nodes", 200.0).unwrap();
        let input: String = messages.iter().map(|message| format!("{message}\n")).collect();
        let mut output = Vec::new();
        serve(&*crate::arena::silent(strategy), &rules, 0, input.as_bytes(), &mut output, drop).unwrap();
        let questions = messages.iter().filter(|message| message["type"] == "suggest" || message["type"] == "rules");
        assert_eq!(output.lines().count(), 1 + questions.count());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(150))]

        #[test]
        fn every_question_gets_one_answer_whatever_came_before(messages in prop::collection::vec(message(), 0..40)) {
            check_answers(&messages);
        }
    }
}
