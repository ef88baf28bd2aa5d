//! The seven pieces, where they can stand, and how they turn (the Super Rotation System).

use plotwright_core::Move;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    I,
    O,
    T,
    L,
    J,
    S,
    Z,
}

/// A piece somewhere on the board. `x` and `y` are its SRS centre; `rotation` counts clockwise
/// quarter turns from the spawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub piece: Piece,
    pub rotation: u8,
    pub x: i8,
    pub y: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spin {
    None,
    Mini,
    Full,
}

/// A move: where a piece comes to rest, and how it got there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub location: Location,
    pub spin: Spin,
    /// Whether the move uses hold.
    pub held: bool,
}

pub type Offset = (i8, i8);

/// One rotation of one piece.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// The cells' offsets from the centre, sorted by x and then y.
    pub cells: [Offset; 4],
    /// The offset from the centre to the lower left corner of the bounding box.
    pub corner: Offset,
    pub width: u8,
    pub height: u8,
    /// Four bits for each column of the bounding box, lowest row first.
    pub nibbles: u16,
}

impl Piece {
    pub const ALL: [Self; 7] = [Self::I, Self::O, Self::T, Self::L, Self::J, Self::S, Self::Z];
    /// The pieces' names in the order of `ALL`, followed by the empty name that stands for no piece.
    pub const NAMES: [&str; 8] = ["I", "O", "T", "L", "J", "S", "Z", ""];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn letter(self) -> char {
        self.name().as_bytes()[0].into()
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|piece| piece.letter() == letter.to_ascii_uppercase())
    }

    /// The number of distinct rotations, counting those with the same shape as one.
    #[inline]
    pub const fn shapes(self) -> u8 {
        match self {
            Self::O => 1,
            Self::I | Self::S | Self::Z => 2,
            Self::T | Self::L | Self::J => 4,
        }
    }

    #[inline(always)]
    pub fn form(self, rotation: u8) -> &'static Form {
        &FORMS[self as usize][usize::from(rotation & 3)]
    }

    /// The SRS offsets that a rotation tests, in order.
    #[inline(always)]
    pub fn kicks(self, from: u8, to: u8) -> &'static [Offset; 5] {
        let family = match self {
            Self::I => 1,
            Self::O => 2,
            _ => 0,
        };
        &KICKS[family][usize::from(from & 3)][usize::from(to & 3)]
    }
}

impl Location {
    /// The piece in its spawn orientation and column, with its centre in row `y`.
    pub fn spawn(piece: Piece, y: u32) -> Self {
        Self { piece, rotation: 0, x: 4, y: y as i8 }
    }

    #[inline]
    pub fn form(self) -> &'static Form {
        self.piece.form(self.rotation)
    }

    #[inline]
    pub fn cells(self) -> [Offset; 4] {
        self.form().cells.map(|(dx, dy)| (self.x + dx, self.y + dy))
    }

    #[inline]
    pub fn bottom(self) -> i8 {
        self.y + self.form().corner.1
    }

    pub fn shifted(self, dx: i8, dy: i8) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// The location that covers the same cells in the lowest-numbered rotation with this shape.
    #[inline(always)]
    pub fn canonical(self) -> Self {
        let rotation = self.rotation & (self.piece.shapes() - 1);
        let own = self.form().corner;
        let lowest = self.piece.form(rotation).corner;
        Self { rotation, ..self.shifted(own.0 - lowest.0, own.1 - lowest.1) }
    }
}

impl Spin {
    pub const ALL: [Self; 3] = [Self::None, Self::Mini, Self::Full];
    pub const NAMES: [&str; 3] = ["none", "mini", "full"];
}

impl Placement {
    /// Sets the row and the hold flag of an encoded move, in which both must be 0.
    #[inline(always)]
    pub fn dropped(mv: Move, row: u8, held: bool) -> Move {
        Move(mv.0 | u32::from_le_bytes([0, row, 0, u8::from(held) << 2]))
    }
}

impl From<Placement> for Move {
    #[inline]
    fn from(Placement { location: at, spin, held }: Placement) -> Self {
        let kind = at.piece as u8 | at.rotation << 3;
        Self(u32::from_le_bytes([at.x as u8, at.y as u8, kind, spin as u8 | u8::from(held) << 2]))
    }
}

impl From<Move> for Placement {
    #[inline]
    fn from(mv: Move) -> Self {
        let [x, y, kind, flags] = mv.0.to_le_bytes();
        let piece = Piece::ALL[usize::from(kind & 7).min(6)];
        let location = Location { piece, rotation: kind >> 3, x: x as i8, y: y as i8 };
        Self { location, spin: Spin::ALL[usize::from(flags & 3).min(2)], held: flags & 4 != 0 }
    }
}

const NORTH: [[Offset; 4]; 7] = [
    [(-1, 0), (0, 0), (1, 0), (2, 0)],
    [(0, 0), (1, 0), (0, 1), (1, 1)],
    [(-1, 0), (0, 0), (1, 0), (0, 1)],
    [(-1, 0), (0, 0), (1, 0), (1, 1)],
    [(-1, 0), (0, 0), (1, 0), (-1, 1)],
    [(-1, 0), (0, 0), (0, 1), (1, 1)],
    [(-1, 1), (0, 1), (0, 0), (1, 0)],
];

/// The SRS offset tables by rotation: for J, L, S, T and Z, for I, and for O. A kick is the difference of two entries.
const OFFSETS: [[[Offset; 5]; 4]; 3] = [
    [[(0, 0); 5], [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)], [(0, 0); 5], [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)]],
    [
        [(0, 0), (-1, 0), (2, 0), (-1, 0), (2, 0)],
        [(-1, 0), (0, 0), (0, 0), (0, 1), (0, -2)],
        [(-1, 1), (1, 1), (-2, 1), (1, 0), (-2, 0)],
        [(0, 1), (0, 1), (0, 1), (0, -1), (0, 2)],
    ],
    [[(0, 0); 5], [(0, -1); 5], [(-1, -1); 5], [(-1, 0); 5]],
];

/// SRS has no 180-degree rotation. Ours tests in place, and then one cell up, right, left and down.
const HALF_TURN_KICKS: [Offset; 5] = [(0, 0), (0, 1), (1, 0), (-1, 0), (0, -1)];

/// Every rotation of every piece. This is a `const`, so that code compiled for one piece can fold in its offsets.
pub const FORMS: [[Form; 4]; 7] = {
    let mut forms = [[form(NORTH[0], 0); 4]; 7];
    let mut index = 0;
    while index < 28 {
        forms[index / 4][index % 4] = form(NORTH[index / 4], index % 4);
        index += 1;
    }
    forms
};

const KICKS: [[[[Offset; 5]; 4]; 4]; 3] = {
    let mut kicks = [[[[(0, 0); 5]; 4]; 4]; 3];
    let mut index = 0;
    while index < 3 * 4 * 4 * 5 {
        let family = index / 80;
        let from = index / 20 % 4;
        let to = index / 5 % 4;
        let test = index % 5;
        let (row, extra) = if from ^ to == 2 { (0, HALF_TURN_KICKS[test]) } else { (test, (0, 0)) };
        let a = OFFSETS[family][from][row];
        let b = OFFSETS[family][to][row];
        kicks[family][from][to][test] = (a.0 - b.0 + extra.0, a.1 - b.1 + extra.1);
        index += 1;
    }
    kicks
};

const fn form(north: [Offset; 4], rotation: usize) -> Form {
    // Put the cells in a 5x5 bitmap with five bits per column, so that reading the bits back sorts the cells.
    let mut picture = 0u32;
    let mut index = 0;
    while index < 4 {
        let (x, y) = north[index];
        let (x, y) = [(x, y), (y, -x), (-x, -y), (-y, x)][rotation];
        picture |= 1 << ((x + 2) * 5 + y + 2);
        index += 1;
    }
    let mut cells = [(0, 0); 4];
    let mut low = 2;
    let mut high = -2;
    let mut index = 0;
    while index < 4 {
        let bit = picture.trailing_zeros() as i8;
        cells[index] = (bit / 5 - 2, bit % 5 - 2);
        low = if cells[index].1 < low { cells[index].1 } else { low };
        high = if cells[index].1 > high { cells[index].1 } else { high };
        picture &= picture - 1;
        index += 1;
    }
    let mut nibbles = 0;
    let mut index = 0;
    while index < 4 {
        nibbles |= 1 << ((cells[index].0 - cells[0].0) * 4 + cells[index].1 - low);
        index += 1;
    }
    let width = (cells[3].0 - cells[0].0 + 1) as u8;
    let height = (high - low + 1) as u8;
    Form { cells, corner: (cells[0].0, low), width, height, nibbles }
}
