//! Reads one entry of `PATTERNS`: a small picture of filled and empty cells that is matched against the board.

use plotwright_core::text::counted;
use plotwright_core::{Error, Picture, PictureArea, PictureCell};
use rhai::Dynamic;

use crate::describe;

const KEYS: [&str; 3] = ["rows", "mirror", "walls"];
const EXAMPLE: &str = r##"write its rows from the top, as in `["#?", ".#"]`"##;

/// An error in a picture, with the path of keys and indexes from the picture's entry to the faulty value.
pub struct PictureError {
    pub error: Error,
    pub path: Vec<String>,
}

impl PictureError {
    fn new(error: Error) -> Self {
        Self { error, path: Vec::new() }
    }

    fn within(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }
}

pub fn read(name: &str, entry: &Dynamic, area: PictureArea) -> Result<Picture, PictureError> {
    let Ok(map) = entry.as_map_ref() else { return from_rows(name, entry, area, false) };
    if let Some(key) = map.keys().find(|key| !KEYS.contains(&key.as_str())) {
        let error = Error::script(format!("a picture has no key `{key}`")).suggest(key, KEYS);
        return Err(PictureError::new(error).within(key));
    }
    let flag = |key: &str| {
        let Some(value) = map.get(key) else { return Ok(false) };
        let error = || Error::script(format!("`{key}` must be `true` or `false`, not {}", describe(value)));
        value.as_bool().map_err(|_| PictureError::new(error()).within(key))
    };
    let Some(rows) = map.get("rows") else {
        return Err(PictureError::new(Error::script(format!("the picture `{name}` has no `rows`")).help(EXAMPLE)));
    };
    let mut picture = from_rows(name, rows, area, flag("walls")?).map_err(|invalid| invalid.within("rows"))?;
    if flag("mirror")? {
        picture.add_mirror_image();
    }
    Ok(picture)
}

fn from_rows(name: &str, rows: &Dynamic, area: PictureArea, has_walls: bool) -> Result<Picture, PictureError> {
    let invalid = |problem: String| PictureError::new(Error::script(format!("the picture `{name}` {problem}")));
    let Ok(rows) = rows.as_array_ref() else {
        let error = Error::script(format!("the picture `{name}` must be an array of rows, not {}", describe(rows)));
        return Err(PictureError::new(error.help(EXAMPLE)));
    };
    let width = rows.first().map_or(0, |row| row.to_string().chars().count());
    let mut cells = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let y = rows.len() - 1 - index;
        let in_row = |problem: String| {
            PictureError::new(Error::script(format!("row {} of the picture `{name}` {problem}", index + 1)))
                .within(index)
        };
        let Ok(text) = row.as_immutable_string_ref() else {
            return Err(in_row(format!("must be text in double quotes, not {}", describe(row))));
        };
        for (x, mark) in text.chars().enumerate() {
            match mark {
                '#' | '.' => cells.push(PictureCell { x, y, is_filled: mark == '#' }),
                '?' => {}
                _ => {
                    let PictureError { error, path } = in_row(format!("has {mark:?} in it"));
                    return Err(PictureError {
                        error: error.help("`#` is filled, `.` is empty and `?` is either"),
                        path,
                    });
                }
            }
        }
        if text.len() != width {
            return Err(in_row(format!("has {}, and the first row has {width}", counted(text.len() as u64, "cell"))));
        }
    }

    let widest = area.columns + 2 * usize::from(has_walls);
    let tallest = area.rows + usize::from(has_walls);
    if width == 0 {
        return Err(invalid("has no cells".to_owned()));
    }
    if width > widest {
        return Err(invalid(format!("is {width} cells wide, and at most {widest} fit")));
    }
    if rows.len() > tallest {
        return Err(invalid(format!("has {} rows, and at most {tallest} fit", rows.len())));
    }
    Ok(Picture { width, height: rows.len(), images: vec![cells], has_walls })
}
