//! How each shape of a scene looks.

use plotwright_core::scene::{Area, Kind, Lattice, Point, Rgb, Scene, Shape, Words};

use super::SeatNames;
use super::drawing::{BACKGROUND, Drawing, FAINT_INK, Figure, Mark, Paint, Text};

const MARGIN: f32 = 0.2;
const LABEL_SIZE: f32 = 0.36;
const LINE_HEIGHT: f32 = 0.52;
const LAST_MOVE: Rgb = Rgb::hex(0x37e0ff);
const RED_SUIT: Rgb = Rgb::hex(0xc4162e);
const CARD_BACK: Rgb = Rgb::hex(0x3558a8);
/// For each face of a die, a bit for each of its nine places that has a pip.
const PIPS: [u16; 6] = [0o020, 0o401, 0o421, 0o505, 0o525, 0o555];

pub fn paint(scene: &Scene, names: &SeatNames) -> Drawing {
    let mut drawing = Drawing::default();
    for (index, shape) in scene.shapes.iter().enumerate() {
        let below = &scene.shapes[..index];
        if shape.targets.iter().all(|target| target.to.is_none()) {
            paint_shape(&mut drawing, shape, below, names);
            continue;
        }
        let mut piece = Drawing::default();
        paint_shape(&mut piece, shape, below, names);
        drawing.cover(piece.bounds());
        drawing.marks.push(Mark::Piece(shape.area.centre, piece.marks));
    }
    for &area in &scene.last_move {
        drawing.figure(outline_of(area), Paint::stroke(LAST_MOVE, 0.06));
    }
    let body = drawing.bounds();
    // A large board is shown shrunk, so its lines of text start larger.
    let [size, height] = [LABEL_SIZE, LINE_HEIGHT].map(|usual| usual * (body.height / 9.0).max(1.0));
    let line = |words: &Words, y: f32, colour: Rgb| {
        Text::new(words.line(&names.0), Point { y, ..body.centre }, size, colour).within(body.width.max(6.0))
    };
    if let Some(heading) = &scene.heading {
        drawing.text(line(heading, body.top_left().y - 0.6 * height, FAINT_INK));
    }
    for (index, caption) in scene.captions.iter().enumerate() {
        let caption = line(caption, body.bottom_right().y + (0.6 + index as f32) * height, Rgb::WHITE);
        // An empty caption keeps its room, so that a scene can keep its size.
        drawing.cover(Area::around(caption.at, 0.0, size));
        drawing.text(caption);
    }
    drawing.cover(drawing.bounds().grown(MARGIN));
    drawing
}

fn paint_shape(drawing: &mut Drawing, shape: &Shape, below: &[Shape], names: &SeatNames) {
    let Shape { kind, area, colour, .. } = *shape;
    let centre = area.centre;
    let size = area.width.min(area.height);
    let inscription = |on: Rgb| Text::new(&shape.words.text, centre, 0.42 * size, on.ink()).within(0.62 * area.width);
    match kind {
        Kind::Grid { lattice, columns, rows, second_colour } => {
            paint_grid(drawing, lattice, [columns, rows], fill_of(shape).unwrap_or(Rgb::WOOD), second_colour);
        }
        Kind::Table => {
            let colour = fill_of(shape).unwrap_or(Rgb::FELT);
            drawing.figure(Figure::Box(area, 0.4), Paint::fill(colour).outlined(shaded(colour), 0.08));
        }
        Kind::Cell => {
            colour.into_iter().for_each(|colour| drawing.figure(Figure::of_cell(area, 0.02), Paint::fill(colour)));
            drawing.text(inscription(colour.unwrap_or_else(|| colour_under(centre, below))));
        }
        Kind::Disc => {
            let colour = colour.unwrap_or(BACKGROUND);
            drawing.figure(Figure::Circle(centre, 0.4 * size), Paint::fill(colour).outlined(shaded(colour), 0.04));
            drawing.text(inscription(colour));
        }
        Kind::Counter => {
            let colour = colour.unwrap_or(Rgb::WHITE);
            drawing.figure(Figure::Circle(centre, 0.45 * size), Paint::fill(colour).outlined(shaded(colour), 0.04));
            drawing.figure(Figure::Circle(centre, 0.37 * size), Paint::stroke(colour.mixed(colour.ink(), 0.5), 0.025));
            drawing.text(inscription(colour));
        }
        Kind::Piece => {
            let colour = colour.unwrap_or(Rgb::WHITE);
            let text = Text::new(solid(&shape.words.text), centre, 0.92 * size, colour).within(area.width);
            drawing.text(Text { paint: text.paint.outlined(colour.ink(), 0.05), ..text });
        }
        Kind::Card => paint_card(drawing, area, &shape.words.text),
        Kind::Die { pips } => paint_die(drawing, area, pips, colour.unwrap_or(Rgb::WHITE)),
        Kind::Label(align) => {
            let colour = colour.unwrap_or_else(|| colour_under(centre, below).ink());
            drawing.text(Text::new(shape.words.line(&names.0), centre, LABEL_SIZE * size, colour).aligned(align));
        }
        Kind::Mark => drawing.figure(outline_of(area), Paint::stroke(colour.unwrap_or(Rgb::WHITE), 0.08)),
        Kind::Line { to } => {
            drawing.figure(Figure::Line(centre, to), Paint::stroke(colour.unwrap_or(Rgb::WHITE), 0.14 * size));
        }
    }
}

/// The colour with which a shape covers what lies under it, if it does.
fn fill_of(shape: &Shape) -> Option<Rgb> {
    match shape.kind {
        Kind::Grid { lattice, .. } if !lattice.is_hexagonal => shape.colour.or(Some(Rgb::WOOD)),
        Kind::Table => shape.colour.or(Some(Rgb::FELT)),
        Kind::Grid { .. } | Kind::Cell => shape.colour,
        _ => None,
    }
}

fn colour_under(point: Point, below: &[Shape]) -> Rgb {
    let is_slanted = |shape: &Shape| matches!(shape.kind, Kind::Grid { lattice, .. } if lattice.is_hexagonal);
    let under = below.iter().rev().filter(|shape| !is_slanted(shape) && shape.area.holds(point));
    under.into_iter().find_map(fill_of).unwrap_or(BACKGROUND)
}

fn shaded(colour: Rgb) -> Rgb {
    colour.mixed(Rgb::BLACK, 0.45)
}

fn outline_of(area: Area) -> Figure {
    if area.is_hexagon { Figure::of_cell(area, 0.04) } else { Figure::Box(area.grown(-0.04), 0.12) }
}

fn paint_grid(drawing: &mut Drawing, lattice: Lattice, [columns, rows]: [usize; 2], colour: Rgb, second: Option<Rgb>) {
    let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    let cell = |(column, row): (usize, usize)| Figure::of_cell(lattice.cell(column as f32, row as f32), 0.0);
    let lines = colour.mixed(colour.ink(), 0.25);
    if lattice.is_hexagonal {
        for (column, row) in places.clone() {
            let hexagon = Figure::of_cell(lattice.cell(column as f32, row as f32), 0.02);
            drawing.figure(hexagon, Paint::fill(colour).outlined(lines, 0.08));
        }
    } else {
        let whole = lattice.cell(0.0, 0.0).joined(lattice.cell(columns as f32 - 1.0, rows as f32 - 1.0));
        drawing.figure(Figure::Box(whole, 0.0), Paint::fill(colour));
        let corner = whole.top_left();
        let down = (1..columns).map(|x| [corner.moved(x as f32, 0.0), corner.moved(x as f32, whole.height)]);
        let across = (1..rows).map(|y| [corner.moved(0.0, y as f32), corner.moved(whole.width, y as f32)]);
        if second.is_none() {
            down.chain(across)
                .for_each(|[from, to]| drawing.figure(Figure::Line(from, to), Paint::stroke(lines, 0.02)));
        }
    }
    if let Some(second) = second {
        let odd = places.filter(|(column, row)| (column + row) % 2 == 1);
        odd.for_each(|place| drawing.figure(cell(place), Paint::fill(second)));
    }
}

/// Fonts draw White's chessmen hollow, so the solid ones are used for both sides. The selector after each keeps a phone
/// from drawing the pawn as an emoji.
fn solid(text: &str) -> String {
    let hollow = "♔♕♖♗♘♙";
    let filled = "♚♛♜♝♞♟";
    let pair = hollow.chars().zip(filled.chars()).find(|&pair| text.chars().eq([pair.0]) || text.chars().eq([pair.1]));
    pair.map_or_else(|| text.to_owned(), |(_, solid)| format!("{solid}\u{fe0e}"))
}

fn paint_card(drawing: &mut Drawing, area: Area, text: &str) {
    let face = area.grown(-0.05 * area.width);
    let size = area.width;
    drawing.figure(Figure::Box(face, 0.1 * size), Paint::fill(Rgb::WHITE).outlined(shaded(Rgb::WHITE), 0.02));
    if text.is_empty() {
        return drawing.figure(Figure::Box(face.grown(-0.07 * size), 0.06 * size), Paint::fill(CARD_BACK));
    }
    match rank_and_suit(text) {
        Some((rank, suit)) => {
            let colour = if "♥♦".contains(suit) { RED_SUIT } else { Rgb::BLACK };
            drawing.text(Text::new(rank, face.centre.moved(0.0, -0.27 * size), 0.5 * size, colour));
            drawing.text(Text::new(
                format!("{suit}\u{fe0e}"),
                face.centre.moved(0.0, 0.28 * size),
                0.56 * size,
                colour,
            ));
        }
        None => drawing.text(Text::new(text, face.centre, 0.6 * size, Rgb::BLACK).within(0.8 * face.width)),
    }
}

/// Reads a card such as `Ah`, `Tc` or `10♣`.
fn rank_and_suit(text: &str) -> Option<(&str, char)> {
    let mut suits = "cdhs♣♦♥♠".chars().zip("♣♦♥♠".chars().cycle());
    let (rank, suit) = suits.find_map(|(letter, suit)| Some((text.strip_suffix(letter)?, suit)))?;
    let rank = if rank == "T" { "10" } else { rank };
    (rank == "10" || rank.len() == 1 && "23456789JQKA".contains(rank)).then_some((rank, suit))
}

fn paint_die(drawing: &mut Drawing, area: Area, pips: u8, colour: Rgb) {
    let size = area.width.min(area.height);
    let face = Area::around(area.centre, 0.84 * size, 0.84 * size);
    drawing.figure(Figure::Box(face, 0.14 * size), Paint::fill(colour).outlined(shaded(colour), 0.03));
    for place in (0..9u8).filter(|place| PIPS[usize::from(pips) - 1] >> place & 1 == 1) {
        let [right, down] = [place % 3, place / 3].map(|step| (f32::from(step) - 1.0) * 0.22 * size);
        drawing.figure(Figure::Circle(area.centre.moved(right, down), 0.075 * size), Paint::fill(colour.ink()));
    }
}
