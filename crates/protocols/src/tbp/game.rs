//! The game state that a bot reconstructs from the frontend's messages.

use std::sync::Arc;

use plotwright_games::tetris::modes::TetrisPosition;
use plotwright_games::tetris::rules::{
    Bag, MAX_PREVIEWS, Piece, Placement, Randomizer, TetrisRules, Well, clear_full_rows,
};

use super::message;
use super::message::{Move, Start};

const MOST_PIECES_QUEUED: usize = 100_000;

pub struct TrackedGame {
    /// The wells that the frontend may have, likeliest first. Only a `start` with full rows gives more than one.
    candidates: Vec<Well>,
    /// Every known piece, starting with the current one. `bag` has the pieces that may follow them.
    queue: Vec<Piece>,
    bag: Bag,
    /// The current frame under timed rules, estimated from how long the bot's moves take.
    frame: u64,
}

impl TrackedGame {
    /// Handles `start`. State that the message lacks, such as the score, is copied from `earlier` in the same game.
    pub fn start(rules: &Arc<TetrisRules>, start: &Start, earlier: Option<&Self>) -> Result<Self, String> {
        let mut well = Well::new(rules.clone());
        well.set_colours(start.colours()?);
        well.state.hold = start.hold.map(message::piece).transpose()?;
        let queue: Vec<Piece> = start.queue.iter().copied().map(message::piece).collect::<Result<_, _>>()?;
        well.set_queue(&queue);
        let mut bag = well.bag;
        let mut frame = rules.start_delay.into();
        if let Some(earlier) = earlier {
            well.moves = earlier.candidates[0].moves;
            well.score = earlier.candidates[0].score;
            well.state.counters = earlier.candidates[0].state.counters;
            bag = if earlier.queue == queue { earlier.bag } else { Bag::default() };
            frame = earlier.frame;
        }
        if rules.randomizer == Randomizer::Bag {
            bag = start.bag().unwrap_or(bag);
        }
        let counters = &mut well.state.counters;
        counters.combo = start.combo.min(u16::MAX.into()) as u16;
        counters.b2b_chain = if start.back_to_back { counters.b2b_chain.max(1) } else { 0 };
        Ok(Self { candidates: candidates(well), queue, bag, frame })
    }

    pub fn add_piece(&mut self, piece: Piece) -> Result<(), String> {
        if self.queue.len() == MOST_PIECES_QUEUED {
            return Err("the queue is full".to_owned());
        }
        self.queue.push(piece);
        self.bag.deal(piece, self.candidates[0].rules.randomizer);
        Ok(())
    }

    /// The current position under each of the candidate wells.
    pub fn positions(&self) -> impl Iterator<Item = TetrisPosition> {
        self.candidates.iter().map(|candidate| {
            let mut well = candidate.clone();
            well.queue = self.queue.iter().copied().take(MAX_PREVIEWS as usize + 1).collect();
            well.bag = if well.queue.len() == self.queue.len() { self.bag } else { Bag::default() };
            well.state.counters.growth_frames = well.rules.growth_frames(self.frame);
            TetrisPosition { frame: self.frame, ..TetrisPosition::new(vec![well]) }
        })
    }

    /// Plays a move. The frontend decides what is reachable, so any location where the piece fits is accepted.
    pub fn play(&mut self, mv: &Move) -> Result<Placement, String> {
        let Placement { location, spin, .. } = mv.read()?;
        let mut known = self.queue.clone();
        let mut hold = self.candidates[0].state.hold;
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
        if self.candidates.iter().any(rests) {
            self.candidates.retain(rests);
        } else if self.candidates.iter().any(fits) {
            self.candidates.retain(fits);
        } else {
            return Err("the piece overlaps the stack".to_owned());
        }
        let placement = Placement { location, spin, held };
        if self.candidates[0].rules.is_timed() {
            self.frame += self.candidates[0].timing(placement).map_or(0, |timing| timing.next_piece.into());
        }
        for well in &mut self.candidates {
            well.queue.clone_from(&known);
            well.state.hold = hold;
            well.lock(placement);
            self.queue.clone_from(&well.queue);
        }
        Ok(placement)
    }
}

/// The wells that a `start` board may stand for, since the protocol does not say what full rows mean. They may be solid
/// garbage (if on the floor), clear with the next piece, or be cleared already. Later moves rule out the wrong ones.
fn candidates(well: Well) -> Vec<Well> {
    let mut candidates = Vec::new();
    let on_floor = well.colours.iter().take_while(|row| !row.contains(&0)).count();
    if on_floor > 0 {
        let mut solid = well.clone();
        solid.state.solid = on_floor as u8;
        candidates.push(solid);
    }
    let mut colours = well.colours;
    let has_full_rows = clear_full_rows(&mut colours) > 0;
    candidates.push(well.clone());
    if has_full_rows {
        let mut cleared = well;
        cleared.set_colours(colours);
        candidates.push(cleared);
    }
    candidates
}
