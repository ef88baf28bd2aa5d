//! The position of a Tetris game: every well, and whose decision it is.
//!
//! Wells meet only through garbage, so playing on follows one seat while its rivals stand still. Garbage
//! rises as solid rows, because its holes are not known. Chance deals once the known pieces have run out.

use std::borrow::Cow;
use std::sync::Arc;

use fearless_simd::Level;
use plotwright_core::{
    Actor, End, Move, Observation, Observations, Panel, Position, ROOT, Tree, WrittenPosition, reuse,
};

use crate::tetris::evaluation::batch::{Batch, PieceState};
use crate::tetris::evaluation::tree::PlacementTree;
use crate::tetris::notation::drawing::PieceInPlay;
use crate::tetris::notation::{drawing, text, written};
use crate::tetris::rules::fields::Mode;
use crate::tetris::rules::piece::{Piece, Placement};
use crate::tetris::rules::well::Well;

pub const TURN_FIELDS: [&str; 10] =
    ["piece", "queue", "hold", "bag", "level", "frame", "seat", "bank", "incoming", "rivals"];
pub const RIVAL_FIELDS: [&str; 8] = ["seat", "board", "bank", "incoming", "score", "piece", "queue", "hold"];

#[derive(Clone)]
pub struct Wells {
    pub wells: Vec<Well>,
    /// Whose decision it is.
    pub seat: usize,
    pub piece: PieceState,
    pub level: u64,
    /// Of timed play. Looking ahead does not move it on.
    pub frame: u64,
}

impl Wells {
    pub fn new(wells: Vec<Well>) -> Self {
        Self { wells, seat: 0, piece: PieceState::FRESH, level: 0, frame: 0 }
    }

    /// The living rivals, starting from the next seat, so that no seat is everyone's first.
    pub fn rivals(&self, seat: usize) -> impl Iterator<Item = usize> {
        (seat + 1..self.wells.len()).chain(0..seat).filter(|&rival| self.wells[rival].is_playing())
    }

    /// The legal moves of the seat whose decision it is.
    pub fn placements(&self) -> Vec<Placement> {
        self.tree(self.seat, None).expand(ROOT).moves().iter().map(|&mv| mv.into()).collect()
    }

    fn place(&mut self, placement: Placement) {
        let well = &mut self.wells[self.seat];
        let foreseen = well.state.foresee(&well.rules, &well.queue, placement);
        for _ in 0..well.lock(placement).garbage {
            well.raise(None);
        }
        well.state.solid = foreseen.state.solid;
        if foreseen.is_lost {
            well.end = End::Lost;
        }
        self.piece = PieceState::FRESH;
    }

    fn piece_of(&self, seat: usize) -> PieceState {
        if seat == self.seat { self.piece } else { PieceState::FRESH }
    }

    /// All that a well's screen shows.
    fn screen(&self, seat: usize) -> Observations {
        let well = &self.wells[seat];
        let mut board = Batch::still(well.rules.clone(), Level::new(), well.state, &well.queue);
        board.bag = well.bag;
        board.piece = self.piece_of(seat);
        if well.end == End::Lost {
            board.lost.push(0);
        }
        let word =
            |piece: Option<&Piece>| piece.map_or(Observation::Nothing, |piece| Observation::Word(piece.name().into()));
        let mut observations = Observations::with_capacity(RIVAL_FIELDS.len() + TURN_FIELDS.len());
        observations.extend([
            ("seat".into(), Observation::Int(seat as i64)),
            ("board".into(), Observation::Board(Arc::new(board))),
            ("bank".into(), Observation::Int(well.state.tally.bank.into())),
            ("incoming".into(), Observation::Int(well.state.tally.incoming.into())),
            ("score".into(), Observation::Int(well.score as i64)),
            ("piece".into(), word(well.queue.first())),
            ("queue".into(), names(well.queue.iter().skip(1).copied())),
            ("hold".into(), word(well.state.hold.as_ref())),
        ]);
        observations
    }
}

fn names(pieces: impl Iterator<Item = Piece>) -> Observation {
    Observation::Words(pieces.map(|piece| Cow::from(piece.name())).collect())
}

impl Position for Wells {
    fn actor(&self) -> Actor {
        let well = &self.wells[self.seat];
        if !well.is_playing() {
            return Actor::Nobody;
        }
        if well.queue.is_empty() {
            return Actor::Chance;
        }
        if self.piece.falling.is_some() || well.has_move() { Actor::Seat(self.seat) } else { Actor::Nobody }
    }

    /// Chance's move is a piece's place in `Piece::ALL`.
    fn moves(&self) -> Vec<Move> {
        match self.actor() {
            Actor::Seat(_) => self.placements().into_iter().map(Move::from).collect(),
            Actor::Chance => self.wells[self.seat].bag.pieces().map(|piece| Move(piece as u32)).collect(),
            Actor::Nobody => Vec::new(),
        }
    }

    fn odds(&self) -> Vec<f64> {
        let pieces = self.wells[self.seat].bag.count();
        vec![1.0 / pieces as f64; pieces]
    }

    fn play(&mut self, mv: Move) {
        let well = &mut self.wells[self.seat];
        if well.queue.is_empty() {
            well.receive(Piece::ALL[mv.0 as usize]);
        } else {
            self.place(mv.into());
        }
    }

    /// Alone, the score. Among rivals, -1 for a seat that is out and 1 for the last one standing.
    fn payoff(&self, seat: usize) -> i64 {
        let is_out = |well: &Well| matches!(well.end, End::Lost | End::Forfeit);
        if let [alone] = &self.wells[..] {
            return alone.score as i64;
        }
        if is_out(&self.wells[seat]) {
            return -1;
        }
        let standing = self.wells.iter().filter(|well| !is_out(well)).count();
        i64::from(standing == 1)
    }

    /// No position holds what is yet to be dealt, and `observations` is the only way to a rival.
    fn view(&self, _seat: usize) -> Option<Box<dyn Position>> {
        None
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn tree(&self, seat: usize, spare: Option<Box<dyn Tree>>) -> Box<dyn Tree> {
        let well = &self.wells[seat];
        let reusable = reuse::<PlacementTree>(spare).filter(|tree| tree.has_rules(&well.rules));
        let mut tree = reusable.unwrap_or_else(|| Box::new(PlacementTree::new(well.rules.clone(), Level::new())));
        tree.reset(well.state, &well.queue, well.bag, self.piece_of(seat));
        tree
    }

    fn moves_made(&self, seat: usize) -> u64 {
        self.wells[seat].moves
    }

    fn observations(&self, seat: usize) -> Observations {
        let mut rivals = Vec::new();
        if !self.wells[seat].rules.hides_incoming() {
            rivals.extend(self.rivals(seat).map(|rival| self.screen(rival)));
        }
        let mut observations = self.screen(seat);
        observations.extend([
            ("bag".into(), names(self.wells[seat].bag.pieces())),
            ("level".into(), Observation::Int(self.level as i64)),
            ("frame".into(), Observation::Int(self.frame as i64)),
            ("rivals".into(), Observation::Rivals(rivals)),
        ]);
        observations
    }

    fn details(&self, seat: usize) -> serde_json::Map<String, serde_json::Value> {
        let Well { rules, clears, feats, .. } = &self.wells[seat];
        let mut details = serde_json::Map::new();
        details.insert("clears".to_owned(), clears.to_vec().into());
        if rules.mode != Mode::Drops {
            details.insert("attack".to_owned(), feats.attack.into());
            details.insert("spins".to_owned(), feats.spins.into());
            details.insert("perfect_clears".to_owned(), feats.perfect_clears.into());
            details.insert("longest_combo".to_owned(), feats.longest_combo.into());
        }
        details
    }

    fn move_name(&self, mv: Move) -> String {
        text::describe(mv.into())
    }

    fn draw(&self, seat: usize) -> Panel {
        drawing::panel(&self.wells[seat], &PieceInPlay::default())
    }

    fn draw_plan(&self, seat: usize, mv: Move) -> Panel {
        let landing = Some(Placement::from(mv).location);
        drawing::panel(&self.wells[seat], &PieceInPlay { landing, ..PieceInPlay::default() })
    }

    fn written(&self, seat: usize) -> Option<WrittenPosition> {
        Some(written::position(&self.wells[seat]))
    }
}
