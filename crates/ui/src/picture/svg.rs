//! Writes a drawing as SVG. Figures use relative steps, so that like ones have like text and a report packs well.

use minijinja::HtmlEscape;
use plotwright_core::scene::{Align, Point};

use super::drawing::{BACKGROUND, Drawing, Figure, Mark, Paint, Text};

pub const PIXELS_PER_CELL: f32 = 48.0;

/// `label` describes the picture to a screen reader.
pub fn write(drawing: &Drawing, label: &str) -> String {
    let bounds = drawing.bounds();
    let [x, y, width, height] = [bounds.top_left().x, bounds.top_left().y, bounds.width, bounds.height].map(pixels);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x} {y} {width} {height}\" width=\"{width}\" \
         height=\"{height}\" role=\"img\" aria-label=\"{}\" font-family=\"Verdana,'DejaVu Sans',sans-serif\" \
         text-anchor=\"middle\" stroke-linecap=\"round\" stroke-linejoin=\"round\" paint-order=\"stroke\">\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{BACKGROUND}\"/>{}</svg>",
        escaped(label),
        marks(&drawing.marks),
    )
}

/// XML has no way to write most control characters, nor these two non-characters.
fn escaped(text: &str) -> String {
    let is_barred = |letter: char| letter.is_control() && letter != '\n' || matches!(letter, '\u{fffe}' | '\u{ffff}');
    HtmlEscape(&text.replace(is_barred, "\u{fffd}")).to_string()
}

fn pixels(cells: f32) -> f32 {
    // Adding zero turns -0 into 0, so that the file never says "-0".
    (cells * PIXELS_PER_CELL * 10.0).round() / 10.0 + 0.0
}

fn point(at: Point) -> String {
    format!("{} {}", pixels(at.x), pixels(at.y))
}

fn marks(marks: &[Mark]) -> String {
    let mark = |mark: &Mark| match mark {
        Mark::Figures(figures, own) => {
            format!("<path{} d=\"{}\"/>", paint(*own), String::from_iter(figures.iter().copied().map(path)))
        }
        Mark::Text(own) => text(own),
        Mark::Piece(at, own) => format!("<g data-at=\"{}\">{}</g>", point(*at), self::marks(own)),
    };
    marks.iter().map(mark).collect()
}

fn paint(Paint { fill, stroke }: Paint) -> String {
    let fill = fill.map_or_else(|| "none".to_owned(), |colour| colour.to_string());
    let stroke = stroke.map(|(colour, width)| format!(" stroke=\"{colour}\" stroke-width=\"{}\"", pixels(width)));
    format!(" fill=\"{fill}\"{}", stroke.unwrap_or_default())
}

fn path(figure: Figure) -> String {
    let step = |from: Point, to: Point| point(to.moved(-from.x, -from.y));
    match figure {
        Figure::Box(area, 0.0) => {
            let [width, height] = [area.width, area.height].map(pixels);
            format!("M{}h{width}v{height}h-{width}z", point(area.top_left()))
        }
        Figure::Box(area, radius) => {
            let radius = radius.min(area.width.min(area.height) / 2.0);
            let [width, height, r] = [area.width - 2.0 * radius, area.height - 2.0 * radius, radius].map(pixels);
            format!(
                "M{}h{width}q{r} 0 {r} {r}v{height}q0 {r}-{r} {r}h-{width}q-{r} 0-{r}-{r}v-{height}q0-{r} {r}-{r}z",
                point(area.top_left().moved(radius, 0.0))
            )
        }
        Figure::Circle(centre, radius) => {
            let r = pixels(radius);
            let across = 2.0 * pixels(radius);
            format!("M{}a{r} {r} 0 0 0 {across} 0a{r} {r} 0 0 0-{across} 0", point(centre.moved(-radius, 0.0)))
        }
        Figure::Hexagon(centre, width) => {
            let corners = Figure::corners(Point::default(), width);
            let sides = corners.windows(2).map(|side| format!("l{}", step(side[0], side[1])));
            format!("M{}{}z", point(centre.moved(0.0, corners[0].y)), String::from_iter(sides))
        }
        Figure::Line(from, to) => format!("M{}l{}", point(from), step(from, to)),
    }
}

fn text(text: &Text) -> String {
    let anchor = match text.align {
        Align::Left => " text-anchor=\"start\"",
        Align::Centre => "",
        Align::Right => " text-anchor=\"end\"",
    };
    let font = if text.is_monospaced { " font-family=\"monospace\" style=\"white-space:pre\"" } else { "" };
    let [x, y, size] = [text.at.x, text.baseline(), text.size].map(pixels);
    let paint = paint(text.paint);
    let words = escaped(&text.text);
    format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\"{anchor}{font}{paint}>{words}</text>")
}
