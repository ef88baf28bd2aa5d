//! Pictures of games. A scene or a board is painted as a `Drawing`, which is then written as SVG or as pixels. That
//! is why the pages, notebooks and exported files all show the same picture.

mod boards;
mod drawing;
mod film;
mod gif;
mod pixels;
mod scenes;
mod sheet;
mod svg;

use plotwright_core::scene::Scene;
use plotwright_core::{GameInfo, Panel, limits};

pub use self::film::{Animation, Film};
pub(crate) use self::svg::PIXELS_PER_CELL;

/// The name of the player in each of a game's seats.
#[derive(Clone, Default)]
pub struct SeatNames(Vec<String>);

impl SeatNames {
    /// A longer name loses its middle, so that it fits a table and still differs from names with the same start.
    const MOST_CHARS: usize = 18;

    pub fn of<'a>(players: impl IntoIterator<Item = (&'a Panel, impl AsRef<str>)>) -> Self {
        let mut names = Self::numbered();
        for (panel, name) in players {
            if let Some(own) = panel.seat_colour {
                names.0[own.seat] = shortened(name.as_ref(), Self::MOST_CHARS);
            }
        }
        names
    }

    pub fn numbered() -> Self {
        Self((0..limits::SEATS).map(|seat| format!("seat {seat}")).collect())
    }
}

pub fn scene_svg(scene: &Scene, names: &SeatNames) -> String {
    svg::write(&scenes::paint(scene, names), "board")
}

/// One panel's board alone, as an SVG document.
pub fn board_svg(panel: &Panel, game: &GameInfo) -> String {
    svg::write(&boards::paint(panel, game, &SeatNames::numbered()), &panel.grid.lines().join("\n"))
}

fn shortened(name: &str, most: usize) -> String {
    let letters = Vec::from_iter(plotwright_core::text::printable(name).chars());
    if letters.len() <= most {
        return String::from_iter(letters);
    }
    letters[..most / 2 - 1].iter().chain(&['…']).chain(&letters[letters.len() - most / 2..]).collect()
}
