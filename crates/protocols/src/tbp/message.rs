//! The protocol's messages (tetris-bot-protocol/tbp-spec), one JSON object a line.

use plotwright_games::tetris::rules::{
    Bag, CEILING, Colours, GARBAGE, Location, Piece, Placement, Randomizer, Spin, WIDTH, Well,
};
use serde::{Deserialize, Serialize};

pub const ROWS: usize = 40;
const ORIENTATIONS: [&str; 4] = ["north", "east", "south", "west"];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToBot {
    Rules {
        #[serde(default)]
        randomizer: serde_json::Value,
    },
    Start(Start),
    Stop,
    Suggest,
    Play {
        #[serde(rename = "move")]
        mv: Move,
    },
    NewPiece {
        piece: char,
    },
    Quit,
    #[serde(other)]
    Unknown,
}

/// A message from a bot, with only the fields that our frontend uses.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromBot {
    Info,
    Ready,
    Error {
        #[serde(default)]
        reason: String,
    },
    /// The moves are left as JSON and parsed one by one, so that a malformed one does not spoil the rest.
    Suggestion {
        moves: Vec<serde_json::Value>,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Start {
    pub hold: Option<char>,
    pub queue: Vec<char>,
    pub combo: u32,
    pub back_to_back: bool,
    /// The rows of the board, starting from the bottom.
    pub board: Vec<[Option<char>; WIDTH]>,
    #[serde(default)]
    pub randomizer: serde_json::Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Move {
    location: Place,
    spin: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Place {
    #[serde(rename = "type")]
    piece: char,
    orientation: String,
    x: i32,
    y: i32,
}

pub fn piece(letter: char) -> Result<Piece, String> {
    Piece::from_letter(letter).ok_or_else(|| format!("`{letter}` is not a piece"))
}

pub fn randomizer_name(randomizer: Randomizer) -> &'static str {
    if randomizer == Randomizer::Bag { "seven_bag" } else { "uniform" }
}

/// Parses a randomizer's name. The protocol says to treat a missing or unknown one as uniform.
pub fn randomizer_named(name: &serde_json::Value) -> Randomizer {
    if name == randomizer_name(Randomizer::Bag) { Randomizer::Bag } else { Randomizer::Uniform }
}

/// The keys for the pieces left in the bag. The specification uses `bag`, and its Rust library uses `bag_state`.
const BAG_KEYS: [&str; 2] = ["bag", "bag_state"];

impl Start {
    pub fn of(well: &Well) -> Self {
        let cell = |letter: u8| (letter != 0).then_some(if letter == GARBAGE { 'G' } else { letter.into() });
        let mut board: Vec<_> = well.colours.iter().map(|row| row.map(cell)).collect();
        board.resize(ROWS, [None; WIDTH]);
        let mut randomizer = serde_json::json!({ "type": randomizer_name(well.rules.randomizer) });
        if well.rules.randomizer == Randomizer::Bag {
            for key in BAG_KEYS {
                randomizer[key] = well.bag.pieces().map(Piece::name).collect();
            }
        }
        let hold = well.state.hold.map(Piece::letter);
        let queue = well.queue.iter().map(|piece| piece.letter()).collect();
        let counters = well.state.counters;
        Self { hold, queue, combo: counters.combo.into(), back_to_back: counters.back_to_back(), board, randomizer }
    }

    /// Whether this begins a new game. Frontends also send `start` to report garbage, so board and hold must be empty.
    pub fn is_new_game(&self) -> bool {
        self.hold.is_none() && self.board.iter().flatten().all(Option::is_none)
    }

    /// The pieces that may be dealt after the queue, if the frontend has sent them.
    pub fn bag(&self) -> Option<Bag> {
        let letters = Vec::<char>::deserialize(BAG_KEYS.iter().find_map(|key| self.randomizer.get(key))?).ok()?;
        let pieces: Option<Vec<Piece>> = letters.into_iter().map(Piece::from_letter).collect();
        pieces.map(|pieces| Bag::holding(&pieces))
    }

    /// Converts the board. Rows above our ceiling are dropped, since no piece that can still spawn reaches them.
    pub fn colours(&self) -> Result<Colours, String> {
        if self.board.len() != ROWS {
            return Err(format!("the board has {} rows, not {ROWS}", self.board.len()));
        }
        let cell = |letter: Option<char>| {
            letter.map_or(0, |letter| Piece::from_letter(letter).map_or(GARBAGE, |piece| piece.letter() as u8))
        };
        Ok(std::array::from_fn(|y| self.board[y].map(cell)))
    }
}

impl Move {
    pub fn of(Placement { location, spin, .. }: Placement) -> Self {
        let piece = location.piece.letter();
        let orientation = ORIENTATIONS[usize::from(location.rotation)].to_owned();
        Self {
            location: Place { piece, orientation, x: location.x.into(), y: location.y.into() },
            spin: Spin::NAMES[spin as usize].to_owned(),
        }
    }

    /// Converts the move to a placement in its canonical rotation. `held` is false, because the message does not say.
    pub fn read(&self) -> Result<Placement, String> {
        let Place { piece: letter, orientation, x, y } = &self.location;
        let rotation = ORIENTATIONS.iter().position(|known| known == orientation);
        let rotation = rotation.ok_or_else(|| format!("`{orientation}` is not an orientation"))?;
        let spin = Spin::NAMES.iter().position(|known| *known == self.spin);
        let spin = spin.ok_or_else(|| format!("`{}` is not a spin", self.spin))?;
        let is_inside = |x: i32, y: i32| (0..WIDTH as i32).contains(&x) && (0..CEILING as i32).contains(&y);
        let location = Location { piece: piece(*letter)?, rotation: rotation as u8, x: *x as i8, y: *y as i8 };
        if !is_inside(*x, *y) || !location.cells().iter().all(|&(x, y)| is_inside(x.into(), y.into())) {
            return Err(format!("the piece at {x}, {y} is outside the board"));
        }
        Ok(Placement { location: location.canonical(), spin: Spin::ALL[spin], held: false })
    }
}
