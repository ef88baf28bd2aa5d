//! Checks and converts what a game's `scene` returns. As in `answers`, each error message ends a sentence that starts
//! with "`scene` returned ".

use plotwright_core::scene::{Align, Area, Kind, Lattice, Point, Rgb, Scene, Shape, Target, Words};
use plotwright_core::text::{grouped, printable};
use plotwright_core::{Error, Move, Result, limits};
use plotwright_language::{describe, excerpt};
use rhai::{Dynamic, Map};

const PLACED: &[&str] = &["at", "size", "colour", "seat", "text", "move", "moves"];
const BOARD: &[&str] = &["size", "at", "colour", "columns", "rows"];
/// Each kind of shape, and the keys that it may have besides `shape`.
const SHAPES: [(&str, &[&str]); 15] = [
    ("grid", BOARD),
    ("hexes", BOARD),
    ("table", &["at", "size", "colour"]),
    ("cell", PLACED),
    ("disc", PLACED),
    ("piece", PLACED),
    ("card", &["at", "size", "text", "move", "moves"]),
    ("die", &["at", "size", "colour", "seat", "value", "move", "moves"]),
    ("counter", &["at", "size", "colour", "seat", "value", "move", "moves"]),
    ("label", &["at", "size", "colour", "seat", "text", "align", "move"]),
    ("mark", &["at", "size", "colour", "seat", "move"]),
    ("line", &["at", "to", "size", "colour", "seat"]),
    ("heading", &["text", "seat"]),
    ("caption", &["text", "seat"]),
    ("button", &["text", "move"]),
];
const EXAMPLE: &str = r#"a scene is an array of maps, as in `[#{ shape: "disc", at: [0, 0], seat: 0 }]`"#;
const MOVES_OF_A_PIECE: &str = "an array of maps such as `#{ move: 7, to: [2, 3] }`";
const DEEPEST_ARRAY: usize = 16;
/// A card is this much taller than it is wide.
const CARD_HEIGHT: f32 = 1.4;

/// A scene as the script wrote it. Its `Move`s are indices into `moves`, which has the script's own numbers.
#[derive(Default)]
pub struct WrittenScene {
    pub scene: Scene,
    pub moves: Vec<i64>,
}

struct Reader<'a> {
    written: WrittenScene,
    seat_colours: &'a [Rgb],
    /// The latest board, whose cells `at` counts, and its number of columns.
    lattice: Lattice,
    columns: Option<usize>,
    /// The shapes so far, with one for each cell of a board and for each move.
    count: usize,
}

pub fn read(value: &Dynamic, seat_colours: &[Rgb]) -> Result<WrittenScene> {
    if !value.is_array() {
        return Err(Error::script(format!("{}, not an array of shapes", describe(value))).help(EXAMPLE));
    }
    let written = WrittenScene::default();
    let mut reader = Reader { written, seat_colours, lattice: Lattice::default(), columns: None, count: 0 };
    reader.read_all(value, 0)?;
    Ok(reader.written)
}

impl Reader<'_> {
    /// Arrays within arrays are flattened and `()` is skipped, so that a script can use `map`, and `if` with no `else`.
    fn read_all(&mut self, value: &Dynamic, depth: usize) -> Result<()> {
        if let Ok(items) = value.as_array_ref() {
            if depth == DEEPEST_ARRAY {
                return Err(Error::script(format!("arrays that are nested past the limit of {DEEPEST_ARRAY}")));
            }
            return items.iter().try_for_each(|item| self.read_all(item, depth + 1));
        }
        if value.is_unit() {
            return Ok(());
        }
        let not_a_shape = |_| Error::script(format!("{} among its shapes", describe(value))).help(EXAMPLE);
        let fields = value.as_map_ref().map_err(not_a_shape)?;
        self.read_shape(Fields(&fields)).map_err(|error| error.note(format!("the shape is {}", excerpt(value))))
    }

    fn read_shape(&mut self, fields: Fields<'_>) -> Result<()> {
        let name = fields.kind()?;
        self.count_in(1)?;
        let words = Words { seat: fields.seat(self.seat_colours.len())?, text: fields.text("text")? };
        let kind = match name {
            "grid" | "hexes" => return self.read_board(fields, name == "hexes"),
            "heading" | "caption" | "button" => return self.read_line(name, fields, words),
            "table" => Kind::Table,
            "cell" => Kind::Cell,
            "disc" => Kind::Disc,
            "piece" => fields.required("text").map(|_| Kind::Piece)?,
            "card" => Kind::Card,
            "die" => Kind::Die { pips: fields.pips()? },
            "counter" => Kind::Counter,
            "label" => Kind::Label(fields.align()?),
            "line" => Kind::Line { to: self.cell_at(fields, "to")?.centre },
            _ => Kind::Mark,
        };
        let words = if kind == Kind::Counter { Words { text: fields.text("value")?, ..words } } else { words };
        let of_seat = match kind {
            Kind::Label(_) => None,
            _ => words.seat.map(|seat| self.seat_colours[seat]),
        };
        let colour = fields.get("colour").map(colour).transpose()?.or(of_seat);
        let shape = Shape { kind, area: self.area(fields, kind)?, colour, words, targets: self.targets(fields)? };
        self.written.scene.shapes.push(shape);
        Ok(())
    }

    fn read_line(&mut self, name: &str, fields: Fields<'_>, words: Words) -> Result<()> {
        match name {
            "heading" => self.written.scene.heading = Some(words),
            "caption" => self.written.scene.captions.push(words),
            _ => {
                fields.required("text")?;
                let mv = self.add_move(fields.required("move")?)?;
                self.written.scene.buttons.push((mv, words.text));
            }
        }
        Ok(())
    }

    fn read_board(&mut self, fields: Fields<'_>, is_hexagonal: bool) -> Result<()> {
        fields.required("size")?;
        let size = fields.size()?;
        if size.iter().any(|side| side.fract() != 0.0) {
            return Err(Error::script("a board whose `size` is not in whole cells"));
        }
        let [columns, rows] = size.map(|side| side as usize);
        self.count_in(columns * rows)?;
        let [x, y] = fields.get("at").map_or(Ok([0.0; 2]), |at| pair(at, "at"))?;
        let lattice = Lattice { origin: Point { x, y }, is_hexagonal };
        self.lattice = lattice;
        self.columns = Some(columns);

        let colours = match fields.get("colour") {
            Some(both) if both.is_array() => items(both).iter().map(colour).collect::<Result<_>>()?,
            one => Vec::from_iter(one.map(colour).transpose()?),
        };
        if colours.len() > 2 {
            return Err(Error::script("a board of more than two colours"));
        }
        let area = lattice.cell(0.0, 0.0).joined(lattice.cell(size[0] - 1.0, size[1] - 1.0));
        let kind = Kind::Grid { lattice, columns, rows, second_colour: colours.get(1).copied() };
        let board = Shape { kind, area, colour: colours.first().copied(), words: Words::default(), targets: vec![] };
        self.written.scene.shapes.push(board);

        let (beside, below) = if is_hexagonal { (1.5, 1.25) } else { (0.9, 0.9) };
        for (column, text) in fields.labels("columns", columns)?.into_iter().enumerate() {
            self.add_label(lattice.point(column as f32, size[1] - 1.0).moved(0.0, below), text);
        }
        for (row, text) in fields.labels("rows", rows)?.into_iter().enumerate() {
            self.add_label(lattice.point(-beside, row as f32), text);
        }
        Ok(())
    }

    fn add_label(&mut self, centre: Point, text: String) {
        // A board of hexagons is wide, and so is shown smaller.
        let size = if self.lattice.is_hexagonal { 1.3 } else { 0.85 };
        let area = Area::around(centre, size, size);
        let words = Words { seat: None, text };
        let label = Shape { kind: Kind::Label(Align::Centre), area, colour: None, words, targets: Vec::new() };
        self.written.scene.shapes.push(label);
    }

    /// A table or a cell spreads right and down from `at`. Any other shape is scaled around it.
    fn area(&self, fields: Fields<'_>, kind: Kind) -> Result<Area> {
        let is_at_origin = kind == Kind::Table && fields.get("at").is_none();
        let cell = if is_at_origin { self.lattice.cell(0.0, 0.0) } else { self.cell_at(fields, "at")? };
        let [width, height] = fields.size()?;
        Ok(match kind {
            Kind::Cell | Kind::Mark if [width, height] == [1.0; 2] => cell,
            Kind::Table | Kind::Cell => {
                Area::around(cell.centre.moved((width - 1.0) / 2.0, (height - 1.0) / 2.0), width, height)
            }
            Kind::Card => Area::around(cell.centre, width, height * CARD_HEIGHT),
            _ => Area::around(cell.centre, width, height),
        })
    }

    /// Reads `[column, row]`, or the number of a cell of the latest board.
    fn cell_at(&self, fields: Fields<'_>, key: &str) -> Result<Area> {
        let value = fields.required(key)?;
        let [column, row] = match (value.as_int(), self.columns) {
            (Ok(cell), Some(columns)) if (0..columns as i64 * limits::SCENE_SIDE).contains(&cell) => {
                [cell % columns as i64, cell / columns as i64].map(|place| place as f32)
            }
            _ => pair(value, key).map_err(|error| error.help("on a board, a cell's number from 0 will do too"))?,
        };
        Ok(self.lattice.cell(column, row))
    }

    fn targets(&mut self, fields: Fields<'_>) -> Result<Vec<Target>> {
        let mut targets = Vec::new();
        if let Some(mv) = fields.get("move") {
            targets.push(Target { mv: self.add_move(mv)?, to: None });
        }
        let Some(moves) = fields.get("moves") else { return Ok(targets) };
        let misfit = |_| wrong("moves", moves, MOVES_OF_A_PIECE);
        for item in moves.as_array_ref().map_err(misfit)?.iter() {
            let map = item.as_map_ref().map_err(misfit)?;
            if ["move", "to"].iter().any(|key| Fields(&map).get(key).is_none()) {
                return Err(wrong("moves", moves, MOVES_OF_A_PIECE));
            }
            let to = Some(self.cell_at(Fields(&map), "to")?);
            self.count_in(1)?;
            targets.push(Target { mv: self.add_move(Fields(&map).required("move")?)?, to });
        }
        Ok(targets)
    }

    fn add_move(&mut self, value: &Dynamic) -> Result<Move> {
        let moves = &mut self.written.moves;
        let number = value.as_int().map_err(|_| wrong("move", value, "one of the integers that `moves` gives"))?;
        moves.push(number);
        Ok(Move(moves.len() as u32 - 1))
    }

    fn count_in(&mut self, more: usize) -> Result<()> {
        self.count += more;
        if self.count > limits::SCENE_SHAPES {
            let limit = grouped(limits::SCENE_SHAPES);
            return Err(Error::script(format!("more than the limit of {limit} shapes, cells and moves")));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Fields<'a>(&'a Map);

impl<'a> Fields<'a> {
    /// A key whose value is `()` counts as absent. `colour` may be spelt `color`.
    fn get(self, key: &str) -> Option<&'a Dynamic> {
        let american = || if key == "colour" { self.0.get("color") } else { None };
        self.0.get(key).or_else(american).filter(|value| !value.is_unit())
    }

    fn required(self, key: &str) -> Result<&'a Dynamic> {
        self.get(key).ok_or_else(|| match self.0.get(key) {
            Some(_) => {
                Error::script(format!("a shape whose `{key}` is `()`")).help("a misspelt key of the view is `()`")
            }
            None => Error::script(format!("a shape that lacks `{key}`")),
        })
    }

    /// The kind of shape, after a check that it takes all of these keys.
    fn kind(self) -> Result<&'static str> {
        let written = self.required("shape").map_err(|error| error.help(EXAMPLE))?.to_string();
        let Some(&(name, keys)) = SHAPES.iter().find(|(name, _)| *name == written) else {
            let error = Error::script(format!("the unknown shape `{}`", printable(&written)));
            return Err(error.suggest(&written, SHAPES.map(|(name, _)| name)));
        };
        let is_known = |key: &str| key == "shape" || keys.contains(&if key == "color" { "colour" } else { key });
        match self.0.keys().find(|key| !is_known(key)) {
            Some(key) => {
                Err(Error::script(format!("a {name} with the unknown key `{}`", printable(key)))
                    .suggest(key, keys.iter()))
            }
            None => Ok(name),
        }
    }

    fn text(self, key: &str) -> Result<String> {
        self.get(key).map_or(Ok(String::new()), |value| text(value, key))
    }

    fn seat(self, seats: usize) -> Result<Option<usize>> {
        let Some(value) = self.get("seat") else { return Ok(None) };
        match value.as_int() {
            Ok(seat) if (0..seats as i64).contains(&seat) => Ok(Some(seat as usize)),
            _ => Err(wrong("seat", value, &format!("a seat from 0 to {}", seats - 1))),
        }
    }

    fn pips(self) -> Result<u8> {
        let value = self.required("value")?;
        match value.as_int() {
            Ok(pips @ 1..=6) => Ok(pips as u8),
            _ => Err(wrong("value", value, "from 1 to 6").help("a `counter` shows any number")),
        }
    }

    fn align(self) -> Result<Align> {
        match self.text("align")?.as_str() {
            "left" => Ok(Align::Left),
            "" | "centre" | "center" => Ok(Align::Centre),
            "right" => Ok(Align::Right),
            _ => Err(wrong("align", self.required("align")?, r#""left", "centre" or "right""#)),
        }
    }

    fn size(self) -> Result<[f32; 2]> {
        let Some(value) = self.get("size") else { return Ok([1.0; 2]) };
        let size = number(value).map(|side| [side; 2]).or_else(|| pair(value, "size").ok());
        let wanted = format!("a number or `[width, height]`, above 0 and up to {}", limits::SCENE_SIDE);
        size.filter(|size| size.iter().all(|&side| side > 0.0)).ok_or_else(|| wrong("size", value, &wanted))
    }

    /// The labels of a board's columns or rows: the characters of a text, or the items of an array.
    fn labels(self, key: &str, count: usize) -> Result<Vec<String>> {
        let Some(value) = self.get(key) else { return Ok(Vec::new()) };
        if value.is_array() {
            return items(value).iter().take(count).map(|item| text(item, key)).collect();
        }
        Ok(text(value, key)?.chars().take(count).map(String::from).collect())
    }
}

fn items(array: &Dynamic) -> Vec<Dynamic> {
    array.as_array_ref().map(|items| items.clone()).unwrap_or_default()
}

fn text(value: &Dynamic, key: &str) -> Result<String> {
    if !(value.is_string() || value.is_char() || value.is_int() || value.is_float()) {
        return Err(wrong(key, value, "a text or a number"));
    }
    let text = value.to_string();
    if text.chars().count() > limits::SCENE_TEXT_CHARS {
        return Err(Error::script(format!("a text past the limit of {} characters", limits::SCENE_TEXT_CHARS)));
    }
    Ok(printable(&text))
}

fn number(value: &Dynamic) -> Option<f32> {
    let number = value.as_int().map(|int| int as f64).or_else(|_| value.as_float()).ok()?;
    (number.abs() <= limits::SCENE_SIDE as f64).then_some(number as f32)
}

fn pair(value: &Dynamic, key: &str) -> Result<[f32; 2]> {
    let numbers = value.as_array_ref().ok().and_then(|items| match &items[..] {
        [first, second] => Some([number(first)?, number(second)?]),
        _ => None,
    });
    numbers.ok_or_else(|| wrong(key, value, &format!("`[column, row]`, each within {} of 0", limits::SCENE_SIDE)))
}

fn colour(value: &Dynamic) -> Result<Rgb> {
    let written = value.to_string();
    let unknown = || wrong("colour", value, r##"a colour's name or "#rrggbb""##);
    Rgb::parse(&written).ok_or_else(|| unknown().suggest(&written, Rgb::NAMED.map(|(name, _)| name)))
}

fn wrong(key: &str, value: &Dynamic, wanted: &str) -> Error {
    let written = if value.is_string() { format!("{:?}", excerpt(value)) } else { excerpt(value) };
    Error::script(format!("a shape whose `{key}` is {written}, not {wanted}"))
}
