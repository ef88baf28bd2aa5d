//! Reads one entry of `PATTERNS`: a small picture of filled and empty cells that is matched against the board.

use plotwright_core::text::counted;
use plotwright_core::{Error, Picture, PictureArea, PictureCell, Result};

use super::part::Part;
use crate::describe;

const KEYS: [&str; 3] = ["rows", "mirror", "walls"];
const EXAMPLE: &str = r##"write its rows from the top, as in `["#?", ".#"]`"##;

pub fn read(name: &str, entry: &Part<'_>, area: PictureArea) -> Result<Picture> {
    if !entry.value.is_map() {
        return from_rows(name, entry, area, false);
    }
    if let Some(key) = entry.unknown_key(&KEYS) {
        return Err(entry.place_at(Error::script(format!("a picture has no key `{key}`")).suggest(&key, KEYS), &key));
    }
    let flag = |key: &str| {
        let Some(flag) = entry.get(key) else { return Ok(false) };
        let error = || Error::script(format!("`{key}` must be `true` or `false`, not {}", describe(&flag.value)));
        flag.value.as_bool().map_err(|_| flag.place(error()))
    };
    let Some(rows) = entry.get("rows") else {
        return Err(entry.place(Error::script(format!("the picture `{name}` has no `rows`")).help(EXAMPLE)));
    };
    let mut picture = from_rows(name, &rows, area, flag("walls")?)?;
    if flag("mirror")? {
        picture.add_mirror_image();
    }
    Ok(picture)
}

fn from_rows(name: &str, given: &Part<'_>, area: PictureArea, has_walls: bool) -> Result<Picture> {
    let invalid = |problem: String| given.place(Error::script(format!("the picture `{name}` {problem}")));
    let Ok(rows) = given.value.as_array_ref() else {
        return Err(invalid(format!("must be an array of rows, not {}", describe(&given.value))).help(EXAMPLE));
    };
    let width = rows.first().map_or(0, |row| row.to_string().chars().count());
    let mut cells = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let y = rows.len() - 1 - index;
        let in_row = |problem: String| {
            let error = Error::script(format!("row {} of the picture `{name}` {problem}", index + 1));
            given.place_at(error, &index.to_string())
        };
        let Ok(text) = row.as_immutable_string_ref() else {
            return Err(in_row(format!("must be text in double quotes, not {}", describe(row))));
        };
        for (x, mark) in text.chars().enumerate() {
            match mark {
                '#' | '.' => cells.push(PictureCell { x, y, is_filled: mark == '#' }),
                '?' => {}
                _ => {
                    let help = "`#` is filled, `.` is empty and `?` is either";
                    return Err(in_row(format!("has {mark:?} in it")).help(help));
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
