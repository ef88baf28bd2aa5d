//! A picture of cells, whose places on a board a game can count.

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
    /// The cells that matter: as drawn, and then of the mirror image if that counts too.
    pub images: Vec<Vec<PictureCell>>,
    /// Whether it may overlap the walls and the floor by one cell. They count as filled.
    pub has_walls: bool,
}

/// From the bottom left of its picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PictureCell {
    pub x: usize,
    pub y: usize,
    pub is_filled: bool,
}

impl Picture {
    /// Counts the mirror image too, unless it is the same.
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
