//! A picture as a list of plain figures and texts. Lengths are in cells, as in a scene.

use plotwright_core::scene::{Align, Area, Point, Rgb};

pub const BACKGROUND: Rgb = Rgb::hex(0x1b2130);
pub const FAINT_INK: Rgb = Rgb::hex(0xb9c0cc);
/// About the mean width of a letter of a wide sans-serif font, as a share of its size. Fonts differ between readers.
const LETTER_WIDTH: f32 = 0.6;

#[derive(Clone, Default)]
pub struct Drawing {
    pub marks: Vec<Mark>,
    /// What the marks cover. `None` if there are none.
    bounds: Option<Area>,
}

#[derive(Clone)]
pub enum Mark {
    Figures(Vec<Figure>, Paint),
    Text(Text),
    /// The marks of a piece that can be dragged from this point.
    Piece(Point, Vec<Mark>),
}

#[derive(Clone, Copy)]
pub enum Figure {
    /// A rectangle, and the radius of its corners.
    Box(Area, f32),
    /// A circle, and its radius.
    Circle(Point, f32),
    /// A hexagon that stands on a tip, and the distance between its flat sides.
    Hexagon(Point, f32),
    Line(Point, Point),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Paint {
    pub fill: Option<Rgb>,
    /// The colour and width of the outline.
    pub stroke: Option<(Rgb, f32)>,
}

#[derive(Clone)]
pub struct Text {
    pub text: String,
    /// The middle of the line's height, at the side that `align` names.
    pub at: Point,
    pub size: f32,
    pub align: Align,
    pub paint: Paint,
    pub is_monospaced: bool,
}

impl Drawing {
    pub fn bounds(&self) -> Area {
        self.bounds.unwrap_or_default()
    }

    /// Makes the drawing cover an area, though nothing may be drawn there.
    pub fn cover(&mut self, area: Area) {
        self.bounds = Some(self.bounds.map_or(area, |bounds| bounds.joined(area)));
    }

    /// A run of figures with the same paint becomes one mark, which keeps SVG short.
    pub fn figure(&mut self, figure: Figure, paint: Paint) {
        self.cover(figure.area());
        match self.marks.last_mut() {
            Some(Mark::Figures(figures, own)) if *own == paint => figures.push(figure),
            _ => self.marks.push(Mark::Figures(vec![figure], paint)),
        }
    }

    pub fn text(&mut self, text: Text) {
        if !text.text.is_empty() {
            self.cover(text.area());
            self.marks.push(Mark::Text(text));
        }
    }

    /// Adds another drawing, with its top left corner at `corner`. Returns the area that it takes.
    pub fn place(&mut self, other: Self, corner: Point) -> Area {
        let bounds = other.bounds();
        let from = other.bounds().top_left();
        let shift = |point: Point| point.moved(corner.x - from.x, corner.y - from.y);
        self.marks.extend(other.marks.into_iter().map(|mark| mark.moved(&shift)));
        let area = Area { centre: shift(bounds.centre), ..bounds };
        self.cover(area);
        area
    }
}

impl Mark {
    fn moved(self, shift: &dyn Fn(Point) -> Point) -> Self {
        match self {
            Self::Figures(figures, paint) => Self::Figures(figures.iter().map(|it| it.moved(shift)).collect(), paint),
            Self::Text(text) => Self::Text(Text { at: shift(text.at), ..text }),
            Self::Piece(at, marks) => Self::Piece(shift(at), marks.into_iter().map(|it| it.moved(shift)).collect()),
        }
    }
}

impl Figure {
    /// The figure that fills a cell, less a margin.
    pub fn of_cell(cell: Area, margin: f32) -> Self {
        let inner = cell.grown(-margin);
        if cell.is_hexagon { Self::Hexagon(cell.centre, inner.width) } else { Self::Box(inner, 0.0) }
    }

    /// The corners of a hexagon, clockwise from its top.
    pub fn corners(centre: Point, width: f32) -> [Point; 6] {
        let across = width / 2.0;
        let down = width / 3f32.sqrt() / 2.0;
        let steps = [(0.0, -2.0), (1.0, -1.0), (1.0, 1.0), (0.0, 2.0), (-1.0, 1.0), (-1.0, -1.0)];
        steps.map(|(x, y)| centre.moved(x * across, y * down))
    }

    fn area(self) -> Area {
        match self {
            Self::Box(area, _) => area,
            Self::Circle(centre, radius) => Area::around(centre, 2.0 * radius, 2.0 * radius),
            Self::Hexagon(centre, width) => Area::around(centre, width, width * 2.0 / 3f32.sqrt()),
            Self::Line(from, to) => Area::between(from, to),
        }
    }

    fn moved(self, shift: &dyn Fn(Point) -> Point) -> Self {
        match self {
            Self::Box(area, radius) => Self::Box(Area { centre: shift(area.centre), ..area }, radius),
            Self::Circle(centre, radius) => Self::Circle(shift(centre), radius),
            Self::Hexagon(centre, width) => Self::Hexagon(shift(centre), width),
            Self::Line(from, to) => Self::Line(shift(from), shift(to)),
        }
    }
}

impl Paint {
    pub fn fill(colour: Rgb) -> Self {
        Self { fill: Some(colour), stroke: None }
    }

    pub fn stroke(colour: Rgb, width: f32) -> Self {
        Self { fill: None, stroke: Some((colour, width)) }
    }

    pub fn outlined(self, colour: Rgb, width: f32) -> Self {
        Self { stroke: Some((colour, width)), ..self }
    }
}

impl Text {
    pub fn new(text: impl Into<String>, at: Point, size: f32, colour: Rgb) -> Self {
        Self { text: text.into(), at, size, align: Align::Centre, paint: Paint::fill(colour), is_monospaced: false }
    }

    pub fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Makes the text smaller if it would be wider than this.
    pub fn within(self, width: f32) -> Self {
        Self { size: self.size * (width / self.area().width).min(1.0), ..self }
    }

    /// Where the line's letters stand, if its capitals are centred on `at`.
    pub fn baseline(&self) -> f32 {
        self.at.y + 0.36 * self.size
    }

    /// The share of the text's width that lies left of `at`.
    pub fn share_before(&self) -> f32 {
        match self.align {
            Align::Left => 0.0,
            Align::Centre => 0.5,
            Align::Right => 1.0,
        }
    }

    fn area(&self) -> Area {
        let width = LETTER_WIDTH * self.size * self.text.chars().count() as f32;
        Area::around(self.at.moved((0.5 - self.share_before()) * width, 0.0), width, self.size)
    }
}
