//! The position of a Tetris game: every well, and whose decision it is.
//!
//! Wells interact only through garbage, so lookahead plays one seat's moves and leaves its rivals as they are. In
//! lookahead, garbage rises as solid rows because its holes are unknown, and chance deals once the queue has run out.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use fearless_simd::Level;
use plotwright_core::{
    Action, Actor, End, Move, Observation, Panel, Position, ROOT, Result, Tree, TurnFields, TurnValue, WrittenPosition,
    reuse,
};

use super::tape::placement_code;
use crate::tetris::evaluation::batch::Batch;
use crate::tetris::evaluation::parent::{Parent, PieceState};
use crate::tetris::evaluation::tree::PlacementTree;
use crate::tetris::notation::drawing::PieceInPlay;
use crate::tetris::notation::{drawing, text, view};
use crate::tetris::rules::{CEILING, Mode, Piece, Placement, WIDTH, Well};

pub const TURN_FIELDS: [&str; 10] =
    ["piece", "queue", "hold", "bag", "level", "frame", "seat", "bank", "incoming", "rivals"];
pub const RIVAL_FIELDS: [&str; 8] = ["seat", "board", "bank", "incoming", "score", "piece", "queue", "hold"];

#[derive(Clone)]
pub struct TetrisPosition {
    pub wells: Vec<Well>,
    /// The seat whose decision it is.
    pub seat: usize,
    pub piece: PieceState,
    pub level: u64,
    /// The current frame, in timed play. Lookahead does not advance it.
    pub frame: u64,
}

impl TetrisPosition {
    pub fn new(wells: Vec<Well>) -> Self {
        Self { wells, seat: 0, piece: PieceState::FRESH, level: 0, frame: 0 }
    }

    /// The rivals still playing, in order from the next seat, so that no seat comes first in everyone's list.
    pub fn rivals(&self, seat: usize) -> impl Iterator<Item = usize> {
        (seat + 1..self.wells.len()).chain(0..seat).filter(|&rival| self.wells[rival].is_playing())
    }

    /// The rival that is attacked by default: the one with the highest stack among those still playing.
    pub fn default_target(&self, seat: usize) -> Option<usize> {
        self.rivals(seat).min_by_key(|&rival| Reverse(self.wells[rival].state.board.max_height()))
    }

    /// The legal moves of the seat whose decision it is.
    pub fn placements(&self) -> Vec<Placement> {
        let mut tree = self.placement_tree(self.seat, None);
        tree.expand(ROOT).iter().flat_map(|batch| batch.moves()).map(|&mv| mv.into()).collect()
    }

    #[inline]
    pub fn placement_tree(&self, seat: usize, spare: Option<Box<dyn Tree>>) -> Box<PlacementTree> {
        let well = &self.wells[seat];
        let reusable = reuse::<PlacementTree>(spare).filter(|tree| tree.has_rules(&well.rules));
        let mut tree = reusable.unwrap_or_else(|| Box::new(PlacementTree::new(well.rules.clone(), Level::new())));
        tree.reset(well.state, &well.queue, well.bag, self.piece_of(seat));
        tree
    }

    fn place(&mut self, placement: Placement) {
        let well = &mut self.wells[self.seat];
        let predicted = well.state.predict(&well.rules, &well.queue, placement);
        for _ in 0..well.lock(placement).garbage {
            well.raise(None);
        }
        well.state.solid = predicted.state.solid;
        if predicted.is_lost {
            well.end = End::Lost;
        }
        self.piece = PieceState::FRESH;
    }

    #[inline]
    pub fn piece_of(&self, seat: usize) -> PieceState {
        if seat == self.seat { self.piece } else { PieceState::FRESH }
    }

    /// The fields of `turn` that describe one well. Rivals can see these too.
    fn screen(&self, seat: usize) -> TurnFields {
        let well = &self.wells[seat];
        let mut board = Batch::still(well.rules.clone(), Level::new(), Parent::of(well, self.piece_of(seat)));
        if well.end == End::Lost {
            board.lost.push(0);
        }
        let word =
            |piece: Option<&Piece>| piece.map_or(TurnValue::Nothing, |piece| TurnValue::Word(piece.name().into()));
        let mut turn_fields = TurnFields::with_capacity(RIVAL_FIELDS.len() + TURN_FIELDS.len());
        turn_fields.extend([
            ("seat".into(), TurnValue::Int(seat as i64)),
            ("board".into(), TurnValue::Board(Arc::new(board))),
            ("bank".into(), TurnValue::Int(well.state.counters.bank.into())),
            ("incoming".into(), TurnValue::Int(well.state.counters.incoming.into())),
            ("score".into(), TurnValue::Int(well.score as i64)),
            ("piece".into(), word(well.queue.first())),
            ("queue".into(), names(well.queue.iter().skip(1).copied())),
            ("hold".into(), word(well.state.hold.as_ref())),
        ]);
        turn_fields
    }
}

fn names(pieces: impl Iterator<Item = Piece>) -> TurnValue {
    TurnValue::Words(pieces.map(|piece| Cow::from(piece.name())).collect())
}

fn one_hot(piece: Option<Piece>) -> [f32; Piece::ALL.len()] {
    Piece::ALL.map(|other| (piece == Some(other)).into())
}

impl Position for TetrisPosition {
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

    /// A move of chance is the index in `Piece::ALL` of the piece dealt.
    fn moves(&self) -> Vec<Move> {
        match self.actor() {
            Actor::Seat(_) => self.placements().into_iter().map(Move::from).collect(),
            Actor::Chance => self.wells[self.seat].bag.pieces().map(|piece| Move(piece as u32)).collect(),
            Actor::Nobody => Vec::new(),
        }
    }

    fn odds(&self) -> Result<Vec<f64>> {
        let pieces = self.wells[self.seat].bag.count();
        Ok(vec![1.0 / pieces as f64; pieces])
    }

    fn play(&mut self, mv: Move) -> Result<()> {
        let well = &mut self.wells[self.seat];
        if well.queue.is_empty() {
            well.receive(Piece::ALL[mv.0 as usize]);
        } else {
            self.place(mv.into());
        }
        Ok(())
    }

    /// In solo play, the score. In versus, -1 for a seat that is out, 1 for the last one standing, and otherwise 0.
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

    /// Nothing needs hiding: a position holds no future pieces, and scripts see rivals only through `turn_fields`.
    fn view(&self, _seat: usize) -> Result<Option<Box<dyn Position>>> {
        Ok(None)
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn tree(&self, seat: usize, spare: Option<Box<dyn Tree>>) -> Result<Box<dyn Tree>> {
        Ok(self.placement_tree(seat, spare))
    }

    fn seats(&self) -> usize {
        self.wells.len()
    }

    fn action(&self, mv: Move) -> Action {
        let well = &self.wells[self.seat];
        Action(if well.queue.is_empty() { mv.0 } else { placement_code(well.rules.mode, mv.into()) }.into())
    }

    /// Every array but `bag` has one entry for each visible well along its first axis: the seat's own, then its
    /// rivals' if the rules show them.
    fn observe(&self, seat: usize) -> Result<Observation> {
        let rules = &self.wells[seat].rules;
        let shown = if rules.hides_incoming() { 1 } else { self.wells.len() };
        let screens: Vec<&Well> = self.wells.iter().cycle().skip(seat).take(shown).collect();
        // A straight drop must fit below `height`. In the other modes a stack may rise above it.
        let rows = if rules.mode == Mode::Drops { rules.height } else { CEILING };
        let places = 1 + rules.previews as usize;
        let mut observation = Observation::default();
        let mut add = |name: &str, shape: &[usize], of_well: &dyn Fn(&Well) -> Vec<f32>| {
            let shape = [&[screens.len()], shape].concat();
            observation.add(name, &shape, screens.iter().flat_map(|well| of_well(well)));
        };
        add("cells", &[rows as usize, WIDTH], &|well| {
            let top_row_first = (0..rows).rev().flat_map(|y| (0..WIDTH).map(move |x| (x, y)));
            top_row_first.map(|(x, y)| well.state.board.filled(x, y).into()).collect()
        });
        add("queue", &[places, Piece::ALL.len()], &|well| {
            (0..places).flat_map(|place| one_hot(well.queue.get(place).copied())).collect()
        });
        add("hold", &[Piece::ALL.len()], &|well| one_hot(well.state.hold).into());
        add("combo", &[], &|well| vec![well.state.counters.combo.into()]);
        add("back_to_back", &[], &|well| vec![well.state.counters.b2b_chain.into()]);
        add("bank", &[], &|well| vec![well.state.counters.bank.into()]);
        add("incoming", &[], &|well| vec![well.state.counters.incoming.into()]);
        let may_come = |piece: Piece| screens[0].bag.pieces().any(|left| left == piece).into();
        observation.add("bag", &[Piece::ALL.len()], Piece::ALL.map(may_come));
        Ok(observation)
    }

    fn moves_made(&self, seat: usize) -> u64 {
        self.wells[seat].moves
    }

    fn turn_fields(&self, seat: usize) -> Result<TurnFields> {
        let mut rivals = Vec::new();
        if !self.wells[seat].rules.hides_incoming() {
            rivals.extend(self.rivals(seat).map(|rival| self.screen(rival)));
        }
        let mut turn_fields = self.screen(seat);
        turn_fields.extend([
            ("bag".into(), names(self.wells[seat].bag.pieces())),
            ("level".into(), TurnValue::Int(self.level as i64)),
            ("frame".into(), TurnValue::Int(self.frame as i64)),
            ("rivals".into(), TurnValue::Rivals(rivals)),
        ]);
        Ok(turn_fields)
    }

    fn to_json(&self, seat: usize) -> Result<serde_json::Value> {
        Ok(view::write(self, seat))
    }

    fn details(&self, seat: usize) -> serde_json::Map<String, serde_json::Value> {
        let Well { rules, clears, stats, .. } = &self.wells[seat];
        let mut details = serde_json::Map::new();
        details.insert("clears".to_owned(), clears.to_vec().into());
        if rules.mode != Mode::Drops {
            details.insert("attack".to_owned(), stats.attack.into());
            details.insert("spins".to_owned(), stats.spins.into());
            details.insert("perfect_clears".to_owned(), stats.perfect_clears.into());
            details.insert("longest_combo".to_owned(), stats.longest_combo.into());
        }
        details
    }

    fn move_name(&self, mv: Move) -> Result<String> {
        let is_deal = self.wells[self.seat].queue.is_empty();
        Ok(if is_deal { Piece::ALL[mv.0 as usize].name().to_owned() } else { text::describe(mv.into()) })
    }

    fn draw(&self, seat: usize) -> Result<Panel> {
        Ok(drawing::panel(&self.wells[seat], &PieceInPlay::default()))
    }

    fn draw_plan(&self, seat: usize, mv: Move) -> Result<Panel> {
        let landing = Some(Placement::from(mv).location);
        Ok(drawing::panel(&self.wells[seat], &PieceInPlay { landing, ..PieceInPlay::default() }))
    }

    fn written(&self, seat: usize) -> Result<Option<WrittenPosition>> {
        Ok(Some(text::written_position(self, seat)))
    }

    fn rivals_with_boards(&self, seat: usize) -> Vec<usize> {
        self.rivals(seat).collect()
    }
}
