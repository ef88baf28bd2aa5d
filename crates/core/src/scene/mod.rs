//! What a game shows of a position, as shapes: the result of a game script's `scene`. The unit of length is one cell of
//! a board, and `y` grows downwards.

mod colour;
mod geometry;
mod text;

pub use self::colour::Rgb;
pub use self::geometry::{Area, Lattice, Point};
use crate::{Move, Result};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The shapes, from the lowest to the topmost.
    pub shapes: Vec<Shape>,
    /// The line above the shapes. Where it changes, a new part of the game begins, such as a hand of poker.
    pub heading: Option<Words>,
    /// The lines below the shapes.
    pub captions: Vec<Words>,
    /// What a move's button says in place of the move's name.
    pub buttons: Vec<(Move, String)>,
    /// Where the last move was made.
    pub last_move: Vec<Area>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub kind: Kind,
    pub area: Area,
    /// `None` leaves the colour to the kind of shape.
    pub colour: Option<Rgb>,
    pub words: Words,
    pub targets: Vec<Target>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A board of squares or hexagons. With a second colour it is chequered.
    Grid {
        lattice: Lattice,
        columns: usize,
        rows: usize,
        second_colour: Option<Rgb>,
    },
    Table,
    Cell,
    Disc,
    Piece,
    Card,
    Die {
        pips: u8,
    },
    Counter,
    Label(Align),
    Mark,
    Line {
        to: Point,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words {
    /// The seat that the shape belongs to. A line of text starts with the name of its player.
    pub seat: Option<usize>,
    pub text: String,
}

/// A move that a shape carries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub mv: Move,
    /// Where the shape is taken to make the move. `None` if a click on the shape makes it.
    pub to: Option<Area>,
}

/// One way to make a move with the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The piece to pick up first, if any.
    pub from: Option<Area>,
    pub at: Area,
}

impl Scene {
    /// The ways to make a move with the pointer. The last is the topmost, and is where the move is marked.
    pub fn spots(&self, mv: Move) -> Vec<Spot> {
        let mut spots = Vec::new();
        for shape in &self.shapes {
            for target in shape.targets.iter().filter(|target| target.mv == mv) {
                spots.push(Spot { from: target.to.map(|_| shape.area), at: target.to.unwrap_or(shape.area) });
            }
        }
        spots
    }

    pub fn button(&self, mv: Move) -> Option<&str> {
        self.buttons.iter().find(|(own, _)| *own == mv).map(|(_, text)| text.as_str())
    }

    /// Replaces each move by what `rename` gives for it, and drops those for which it gives `None`.
    pub fn rename_moves(&mut self, rename: impl Fn(Move) -> Result<Option<Move>>) -> Result<()> {
        for shape in &mut self.shapes {
            for target in std::mem::take(&mut shape.targets) {
                shape.targets.extend(rename(target.mv)?.map(|mv| Target { mv, ..target }));
            }
        }
        for (mv, text) in std::mem::take(&mut self.buttons) {
            self.buttons.extend(rename(mv)?.map(|mv| (mv, text)));
        }
        Ok(())
    }
}

impl Words {
    /// The text as a line. `names` has the name of each seat's player.
    pub fn line(&self, names: &[String]) -> String {
        match self.seat.and_then(|seat| names.get(seat)) {
            Some(name) => format!("{name} {}", self.text).trim_end().to_owned(),
            None => self.text.clone(),
        }
    }
}
