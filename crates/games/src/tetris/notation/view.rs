//! A seat's view as JSON, for outside bots and Python. It holds all that a script can read or a search depends on.

use std::sync::Arc;

use plotwright_core::{End, Result, Viewer, WrittenView};
use serde::{Deserialize, Serialize};

use super::drawing;
use crate::tetris::evaluation::parent::PieceState;
use crate::tetris::modes::TetrisPosition;
use crate::tetris::rules::{
    Bag, CEILING, Colours, Counters, GARBAGE, LONGEST_QUEUE, Location, Piece, TetrisRules, WIDTH, Well,
};

#[derive(Serialize, Deserialize)]
struct View {
    #[serde(flatten)]
    own: Screen,
    level: u64,
    frame: u64,
    /// Where the piece is, if it has already left its spawn.
    falling: Option<Falling>,
    may_hold: bool,
    rivals: Vec<Screen>,
}

#[derive(Serialize, Deserialize)]
struct Falling {
    x: i8,
    y: i8,
    rotation: u8,
}

/// One seat's well.
#[derive(Serialize, Deserialize)]
struct Screen {
    seat: usize,
    /// The rows, top first.
    board: Vec<String>,
    piece: Option<char>,
    queue: Vec<char>,
    hold: Option<char>,
    bag: Vec<char>,
    score: u64,
    bank: u16,
    incoming: u16,
    combo: u16,
    back_to_back: u16,
    garbage_rows: u8,
    solid_rows: u8,
    opener_pieces: u8,
    opener_sent: u8,
    growth_frames: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_out: bool,
}

pub fn write(position: &TetrisPosition, seat: usize) -> serde_json::Value {
    let screen = |seat: usize| Screen::of(&position.wells[seat], seat);
    let shows_rivals = !position.wells[seat].rules.hides_incoming();
    let PieceState { falling, may_hold } = position.piece_of(seat);
    serde_json::json!(View {
        own: screen(seat),
        level: position.level,
        frame: position.frame,
        falling: falling.map(|Location { x, y, rotation, .. }| Falling { x, y, rotation }),
        may_hold,
        rivals: if shows_rivals { position.rivals(seat).map(screen).collect() } else { Vec::new() },
    })
}

pub fn read(written: &WrittenView, viewer: Viewer, rules: &Arc<TetrisRules>) -> Result<TetrisPosition> {
    let View { own, level, frame, falling, may_hold, rivals } = written.parsed()?;
    // A rival that the view does not list is out, unless the rules hide them all.
    let end = if rules.hides_incoming() { End::Unfinished } else { End::Lost };
    let mut wells = vec![Well { end, ..Well::new(rules.clone()) }; viewer.seats];
    for rival in rivals {
        let place = wells.get_mut(rival.seat).ok_or_else(|| WrittenView::misfit("a rival has no seat"))?;
        *place = rival.well(rules)?;
    }
    let well = Well { moves: written.moves_made(), ..own.well(rules)? };
    let no_room = || WrittenView::misfit("the falling piece has no room");
    let falling = falling.map(|at| well.piece_at(at.x, at.y, at.rotation).ok_or_else(no_room)).transpose()?;
    wells[viewer.seat] = well;
    Ok(TetrisPosition { wells, seat: viewer.seat, piece: PieceState { falling, may_hold }, level, frame })
}

impl Screen {
    fn of(well: &Well, seat: usize) -> Self {
        let Counters { combo, b2b_chain, bank, incoming, opener_pieces, opener_sent, growth_frames } =
            well.state.counters;
        let mut pieces = well.queue.iter().map(|piece| piece.letter());
        Self {
            seat,
            board: drawing::grid(&well.state.board, well.rules.height).lines(),
            piece: pieces.next(),
            queue: pieces.collect(),
            hold: well.state.hold.map(Piece::letter),
            bag: well.bag.pieces().map(Piece::letter).collect(),
            score: well.score,
            bank,
            incoming,
            combo,
            back_to_back: b2b_chain,
            garbage_rows: well.state.garbage_rows,
            solid_rows: well.state.solid,
            opener_pieces,
            opener_sent,
            growth_frames,
            is_out: matches!(well.end, End::Lost | End::Forfeit),
        }
    }

    fn well(self, rules: &Arc<TetrisRules>) -> Result<Well> {
        let Self { combo, back_to_back, bank, incoming, opener_pieces, opener_sent, growth_frames, .. } = self;
        if self.queue.len() >= LONGEST_QUEUE || u32::from(self.solid_rows.max(self.garbage_rows)) > CEILING {
            return Err(WrittenView::misfit("its queue or its garbage is too large"));
        }
        let mut well = Well::new(rules.clone());
        well.set_colours(colours(&self.board)?);
        well.queue = pieces(self.piece.into_iter().chain(self.queue))?;
        well.bag = Bag::holding(&pieces(self.bag)?);
        well.score = self.score;
        well.end = if self.is_out { End::Lost } else { End::Unfinished };
        well.state.hold = pieces(self.hold)?.pop();
        well.state.solid = self.solid_rows;
        well.state.garbage_rows = self.garbage_rows;
        well.state.counters =
            Counters { combo, b2b_chain: back_to_back, bank, incoming, opener_pieces, opener_sent, growth_frames };
        Ok(well)
    }
}

fn pieces(letters: impl IntoIterator<Item = char>) -> Result<Vec<Piece>> {
    let piece =
        |letter| Piece::from_letter(letter).ok_or_else(|| WrittenView::misfit(format!("`{letter}` is no piece")));
    letters.into_iter().map(piece).collect()
}

fn colours(rows: &[String]) -> Result<Colours> {
    let mut colours = Colours::default();
    if rows.len() > colours.len() || rows.iter().any(|row| row.len() != WIDTH) {
        return Err(WrittenView::misfit(format!("a board has at most {CEILING} rows, of {WIDTH} cells each")));
    }
    for (cells, row) in colours.iter_mut().zip(rows.iter().rev()) {
        *cells = std::array::from_fn(|x| if row.as_bytes()[x] == b'.' { 0 } else { GARBAGE });
    }
    Ok(colours)
}
