//! A game as a bot follows it, from the frontend's messages alone.

use std::sync::Arc;

use plotwright_games::tetris::modes::position::Wells;
use plotwright_games::tetris::rules::bag::Bag;
use plotwright_games::tetris::rules::colours::clear_full_rows;
use plotwright_games::tetris::rules::fields::{MAX_PREVIEWS, Randomizer, TetrisRules};
use plotwright_games::tetris::rules::piece::{Piece, Placement};
use plotwright_games::tetris::rules::well::Well;

use super::message;
use super::message::{Move, Start};

const MOST_PIECES_QUEUED: usize = 100_000;

pub struct FollowedGame {
    /// The game as the frontend may have it, likeliest first. There are several only after a board with full rows.
    readings: Vec<Well>,
    /// Every piece that is known, and what may follow them.
    queue: Vec<Piece>,
    bag: Bag,
    /// Under timed rules, by the frames that its moves have taken.
    frame: u64,
}

impl FollowedGame {
    /// What the protocol does not tell is taken from the `earlier` part of the same game.
    pub fn start(rules: &Arc<TetrisRules>, start: &Start, earlier: Option<&Self>) -> Result<Self, String> {
        let mut well = Well::new(rules.clone());
        well.set_colours(start.colours()?);
        well.state.hold = start.hold.map(message::piece).transpose()?;
        let queue: Vec<Piece> = start.queue.iter().copied().map(message::piece).collect::<Result<_, _>>()?;
        well.set_queue(&queue);
        let mut bag = well.bag;
        let mut frame = rules.start_delay.into();
        if let Some(earlier) = earlier {
            well.moves = earlier.readings[0].moves;
            well.score = earlier.readings[0].score;
            well.state.tally = earlier.readings[0].state.tally;
            bag = if earlier.queue == queue { earlier.bag } else { Bag::default() };
            frame = earlier.frame;
        }
        if rules.randomizer == Randomizer::Bag {
            bag = start.bag().unwrap_or(bag);
        }
        let tally = &mut well.state.tally;
        tally.combo = start.combo.min(u16::MAX.into()) as u16;
        tally.chain = if start.back_to_back { tally.chain.max(1) } else { 0 };
        Ok(Self { readings: readings(well), queue, bag, frame })
    }

    pub fn add_piece(&mut self, piece: Piece) -> Result<(), String> {
        if self.queue.len() == MOST_PIECES_QUEUED {
            return Err("the queue is full".to_owned());
        }
        self.queue.push(piece);
        self.bag.deal(piece, self.readings[0].rules.randomizer);
        Ok(())
    }

    /// One for each reading.
    pub fn positions(&self) -> impl Iterator<Item = Wells> {
        self.readings.iter().map(|reading| {
            let mut well = reading.clone();
            well.queue = self.queue.iter().copied().take(MAX_PREVIEWS as usize + 1).collect();
            well.bag = if well.queue.len() == self.queue.len() { self.bag } else { Bag::default() };
            well.state.tally.late_frames = well.rules.late_frames(self.frame);
            Wells { frame: self.frame, ..Wells::new(vec![well]) }
        })
    }

    /// The frontend is the judge of what can be reached, so any place that is free is accepted.
    pub fn play(&mut self, mv: &Move) -> Result<Placement, String> {
        let Placement { location, spin, .. } = mv.read()?;
        let mut known = self.queue.clone();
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
        let placement = Placement { location, spin, held };
        if self.readings[0].rules.is_timed() {
            self.frame += self.readings[0].timing(placement).map_or(0, |timing| timing.next_piece.into());
        }
        for well in &mut self.readings {
            well.queue.clone_from(&known);
            well.state.hold = hold;
            well.lock(placement);
            self.queue.clone_from(&well.queue);
        }
        Ok(placement)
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
