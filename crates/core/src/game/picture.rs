//! Pictures: small patterns of filled and empty cells, whose matches on a board a game can count.

/// The largest board that a game counts pictures on.
#[derive(Clone, Copy, Debug)]
pub struct PictureArea {
    pub columns: usize,
    pub rows: usize,
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// The cells that must match: one list for the picture as drawn, and a second if its mirror image counts too.
    pub images: Vec<Vec<PictureCell>>,
    /// Whether a match may overlap the walls and the floor by one cell. Those cells count as filled.
    pub has_walls: bool,
}

/// One cell of a picture. Its coordinates count from the picture's bottom left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PictureCell {
    pub x: usize,
    pub y: usize,
    pub is_filled: bool,
}

impl Picture {
    /// Makes the mirror image count as a match too, unless the picture is symmetric.
    pub fn add_mirror_image(&mut self) {
        let mut drawn = self.images[0].clone();
        let mut mirrored: Vec<PictureCell> =
            drawn.iter().map(|&cell| PictureCell { x: self.width - 1 - cell.x, ..cell }).collect();
        drawn.sort();
        mirrored.sort();
        if mirrored != drawn {
            self.images.push(mirrored);
        }
    }
}
