//! Paints a drawing as pixels. The fonts are built in, so that a picture is the same on every machine.

use plotwright_core::scene::{Point, Rgb};
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Path, PathBuilder, Pixmap, Stroke, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::drawing::{BACKGROUND, Drawing, Figure, Mark, Paint, Text};

pub struct Canvas {
    pub pixmap: Pixmap,
    /// The pixels in a cell's side.
    scale: f32,
    /// The point of the drawing that is at the top left.
    corner: Point,
    sans: Face<'static>,
    monospaced: Face<'static>,
}

impl Canvas {
    pub fn new([width, height]: [u16; 2], scale: f32) -> Option<Self> {
        let [sans, monospaced] =
            [dejavu::sans::regular(), dejavu::sans_mono::regular()].map(|bytes| Face::parse(bytes, 0).ok());
        let pixmap = Pixmap::new(width.into(), height.into())?;
        Some(Self { pixmap, scale, corner: Point::default(), sans: sans?, monospaced: monospaced? })
    }

    pub fn show(&mut self, drawing: &Drawing) {
        self.pixmap.fill(colour(BACKGROUND));
        self.corner = drawing.bounds().top_left();
        self.paint_marks(&drawing.marks);
    }

    fn paint_marks(&mut self, marks: &[Mark]) {
        for mark in marks {
            match mark {
                Mark::Figures(figures, paint) => self.paint(outline(figures), *paint),
                Mark::Text(text) => self.paint(self.letters(text), text.paint),
                Mark::Piece(_, marks) => self.paint_marks(marks),
            }
        }
    }

    /// The stroke goes under the fill, as in the SVG.
    fn paint(&mut self, path: Option<Path>, Paint { fill, stroke }: Paint) {
        let to_pixels = Transform::from_translate(-self.corner.x, -self.corner.y).post_scale(self.scale, self.scale);
        let Some(path) = path.and_then(|path| path.transform(to_pixels)) else { return };
        let brush = |own: Rgb| {
            let mut brush = tiny_skia::Paint::default();
            brush.set_color(colour(own));
            brush
        };
        if let Some((own, width)) = stroke {
            let line_cap = LineCap::Round;
            let line_join = LineJoin::Round;
            let stroke = Stroke { width: width * self.scale, line_cap, line_join, ..Stroke::default() };
            self.pixmap.stroke_path(&path, &brush(own), &stroke, Transform::identity(), None);
        }
        if let Some(own) = fill {
            self.pixmap.fill_path(&path, &brush(own), FillRule::Winding, Transform::identity(), None);
        }
    }

    fn letters(&self, text: &Text) -> Option<Path> {
        let font = if text.is_monospaced { &self.monospaced } else { &self.sans };
        let mut pen = Pen::default();
        for letter in text.text.chars() {
            let glyph = font.glyph_index(letter).unwrap_or(GlyphId(0));
            font.outline_glyph(glyph, &mut pen);
            pen.left += f32::from(font.glyph_hor_advance(glyph).unwrap_or(0));
        }
        let scale = text.size / f32::from(font.units_per_em());
        let left = text.at.x - text.share_before() * pen.left * scale;
        pen.path.finish()?.transform(Transform::from_scale(scale, -scale).post_translate(left, text.baseline()))
    }
}

fn colour(Rgb([red, green, blue]): Rgb) -> Color {
    Color::from_rgba8(red, green, blue, u8::MAX)
}

fn outline(figures: &[Figure]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for &figure in figures {
        match figure {
            Figure::Box(area, radius) => {
                let r = radius.min(area.width.min(area.height) / 2.0);
                let Point { x: left, y: top } = area.top_left();
                let Point { x: right, y: bottom } = area.bottom_right();
                path.move_to(left + r, top);
                path.line_to(right - r, top);
                path.quad_to(right, top, right, top + r);
                path.line_to(right, bottom - r);
                path.quad_to(right, bottom, right - r, bottom);
                path.line_to(left + r, bottom);
                path.quad_to(left, bottom, left, bottom - r);
                path.line_to(left, top + r);
                path.quad_to(left, top, left + r, top);
                path.close();
            }
            Figure::Circle(centre, radius) => path.push_circle(centre.x, centre.y, radius),
            Figure::Hexagon(centre, width) => {
                let [first, others @ ..] = Figure::corners(centre, width);
                path.move_to(first.x, first.y);
                others.iter().for_each(|corner| path.line_to(corner.x, corner.y));
                path.close();
            }
            Figure::Line(from, to) => {
                path.move_to(from.x, from.y);
                path.line_to(to.x, to.y);
            }
        }
    }
    path.finish()
}

/// Collects the outlines of a line's letters, in the font's own units.
#[derive(Default)]
struct Pen {
    path: PathBuilder,
    /// Where the next letter starts.
    left: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, y1, self.left + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, y1, self.left + x2, y2, self.left + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
