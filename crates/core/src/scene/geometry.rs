//! Places in a scene, and where the cells of a square or hexagonal board lie.

/// The distance between two rows of hexagons that are one unit wide: half the square root of 3.
const HEX_ROW: f32 = 0.866_025_4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub centre: Point,
    pub width: f32,
    pub height: f32,
    /// Whether it is one cell of a hexagonal board. Its height is then that of a row, without the hexagon's tips.
    pub is_hexagon: bool,
}

/// The cells of a board. Of hexagons, each row lies half a cell to the right of the one above.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lattice {
    /// The centre of the top left cell.
    pub origin: Point,
    pub is_hexagonal: bool,
}

impl Point {
    pub fn moved(self, right: f32, down: f32) -> Self {
        Self { x: self.x + right, y: self.y + down }
    }
}

impl Area {
    pub fn around(centre: Point, width: f32, height: f32) -> Self {
        Self { centre, width, height, is_hexagon: false }
    }

    pub fn between(a: Point, b: Point) -> Self {
        Self::around(Point { x: a.x.midpoint(b.x), y: a.y.midpoint(b.y) }, (a.x - b.x).abs(), (a.y - b.y).abs())
    }

    pub fn top_left(self) -> Point {
        self.centre.moved(-self.width / 2.0, -self.height / 2.0)
    }

    pub fn bottom_right(self) -> Point {
        self.centre.moved(self.width / 2.0, self.height / 2.0)
    }

    /// The area with a margin on each side. A negative margin shrinks it.
    pub fn grown(self, margin: f32) -> Self {
        Self { width: (self.width + 2.0 * margin).max(0.0), height: (self.height + 2.0 * margin).max(0.0), ..self }
    }

    /// The smallest rectangle that holds both areas.
    pub fn joined(self, other: Self) -> Self {
        let left = self.top_left().x.min(other.top_left().x);
        let top = self.top_left().y.min(other.top_left().y);
        let right = self.bottom_right().x.max(other.bottom_right().x);
        let bottom = self.bottom_right().y.max(other.bottom_right().y);
        Self::between(Point { x: left, y: top }, Point { x: right, y: bottom })
    }

    pub fn holds(self, point: Point) -> bool {
        (point.x - self.centre.x).abs() <= self.width / 2.0 && (point.y - self.centre.y).abs() <= self.height / 2.0
    }
}

impl Lattice {
    pub fn point(self, column: f32, row: f32) -> Point {
        if self.is_hexagonal {
            self.origin.moved(column + row / 2.0, row * HEX_ROW)
        } else {
            self.origin.moved(column, row)
        }
    }

    pub fn cell(self, column: f32, row: f32) -> Area {
        let height = if self.is_hexagonal { HEX_ROW } else { 1.0 };
        Area { centre: self.point(column, row), width: 1.0, height, is_hexagon: self.is_hexagonal }
    }
}
