//! Converts Rhai values to and from the 8-byte cells in which compiled code keeps constants, arguments and results.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Map};

use crate::{Field, Handle, Length, Shape};

/// A map with more keys than this is looked up by binary search, which needs all its values to have one shape.
pub const MAX_LINEAR_SEARCH_KEYS: usize = 16;

/// Encodes the values that `encode` cannot handle alone: strings, which must be interned, and host objects.
pub trait Encoder {
    fn word(&mut self, text: &str) -> i64;

    /// Encodes a board, a step, `w`, `turn` or a rival. Returns `None` if the value does not have this shape.
    fn host_value(&mut self, _value: &Dynamic, _shape: &Shape, _cells: &mut [u64]) -> Option<()> {
        None
    }
}

/// Decodes the strings and host objects that an [`Encoder`] wrote.
pub trait Decoder {
    fn text(&self, word: i64) -> Dynamic;
    fn host_value(&mut self, shape: &Shape, cells: &[u64]) -> Option<Dynamic>;
}

/// Infers a value's shape. Returns `None` if an array's items differ in type, or `of_host_value` rejects some part.
pub fn shape_of(value: &Dynamic, of_host_value: &dyn Fn(&Dynamic) -> Option<Shape>) -> Option<Shape> {
    if let Ok(items) = value.as_array_ref() {
        let item = items.iter().try_fold(Shape::Never, |item, value| item.join(&shape_of(value, of_host_value)?))?;
        return Some(Shape::fixed_array(item, items.len()));
    }
    if let Ok(map) = value.as_map_ref() {
        return shape_of_map(&map, of_host_value);
    }
    let plain = [
        (value.is_unit(), Shape::Unit),
        (value.is_bool(), Shape::Bool),
        (value.is_int(), Shape::Int),
        (value.is_float(), Shape::Float),
        (value.is_char(), Shape::Char),
        (value.is_string(), Shape::Word),
        (range_of(value).is_some(), Shape::Range),
    ];
    plain.into_iter().find(|(is_it, _)| *is_it).map(|(_, shape)| shape).or_else(|| of_host_value(value))
}

fn shape_of_map(map: &Map, of_host_value: &dyn Fn(&Dynamic) -> Option<Shape>) -> Option<Shape> {
    let mut fields = Vec::new();
    for (key, value) in map {
        fields.push(Field { name: key.to_string(), shape: shape_of(value, of_host_value)? });
    }
    if fields.len() > MAX_LINEAR_SEARCH_KEYS
        && let Some(common) = fields.iter().try_fold(Shape::Never, |common, field| common.join(&field.shape))
    {
        for field in &mut fields {
            field.shape = common.clone();
        }
    }
    Some(Shape::Map(fields.into()))
}

/// Writes a value at the start of `cells`. `None` if it does not fit the shape.
pub fn encode(value: &Dynamic, shape: &Shape, cells: &mut [u64], encoder: &mut dyn Encoder) -> Option<()> {
    match shape {
        Shape::Unit => value.as_unit().ok()?,
        Shape::Bool => cells[0] = boolean_cell(value.as_bool().ok()?),
        Shape::Int => cells[0] = value.as_int().ok()? as u64,
        Shape::Float => cells[0] = value.as_float().ok()?.to_bits(),
        Shape::Number => {
            let int = value.as_int().ok();
            let float = int.map(|int| int as f64).or(value.as_float().ok())?;
            cells[..3].copy_from_slice(&[boolean_cell(int.is_none()), int.unwrap_or(0) as u64, float.to_bits()]);
        }
        Shape::Char => cells[0] = value.as_char().ok()?.into(),
        Shape::Word => cells[0] = encoder.word(&value.as_immutable_string_ref().ok()?) as u64,
        Shape::Range => {
            let range = range_of(value)?;
            cells[..2].copy_from_slice(&[range.start as u64, range.end as u64]);
        }
        Shape::Optional(inner) => {
            cells[0] = boolean_cell(!value.is_unit());
            if !value.is_unit() {
                encode(value, inner, &mut cells[1..], encoder)?;
            }
        }
        Shape::Array(item, capacity, length) => {
            let shortest = if *length == Length::Fixed { *capacity } else { 0 };
            let items = value.as_array_ref().ok().filter(|items| (shortest..=*capacity).contains(&items.len()))?;
            cells[0] = items.len() as u64;
            let size = item.cells();
            for (index, value) in items.iter().enumerate() {
                encode(value, item, &mut cells[1 + index * size..], encoder)?;
            }
        }
        Shape::Map(fields) if !shape.is_record() => {
            let map = value.as_map_ref().ok().filter(|map| map.len() == fields.len())?;
            let mut cell = 0;
            for ((key, value), field) in map.iter().zip(fields.iter()) {
                if key != field.name.as_str() {
                    return None;
                }
                encode(value, &field.shape, &mut cells[cell..], encoder)?;
                cell += field.shape.cells();
            }
        }
        _ => encoder.host_value(value, shape, cells)?,
    }
    Some(())
}

/// Reads the value at the start of `cells`. Returns `None` if the cells are not enough to rebuild the Rhai value.
pub fn decode(shape: &Shape, cells: &[u64], decoder: &mut dyn Decoder) -> Option<Dynamic> {
    Some(match shape {
        Shape::Unit => Dynamic::UNIT,
        Shape::Bool => is_true(cells[0]).into(),
        Shape::Int => (cells[0] as i64).into(),
        Shape::Float => f64::from_bits(cells[0]).into(),
        Shape::Number if is_true(cells[0]) => f64::from_bits(cells[2]).into(),
        Shape::Number => (cells[1] as i64).into(),
        Shape::Char => char::from_u32(cells[0] as u32)?.into(),
        Shape::Word => decoder.text(cells[0] as i64),
        Shape::Optional(inner) if is_true(cells[0]) => decode(inner, &cells[1..], decoder)?,
        Shape::Optional(_) => Dynamic::UNIT,
        Shape::Moves => {
            let step = |lane: u64| decoder.host_value(&Shape::HeldStep, &[cells[0] + lane * Handle::NEXT_LANE as u64]);
            (0..cells[1]).map(step).collect::<Option<Array>>()?.into()
        }
        Shape::Array(item, _, length) => {
            let size = item.cells();
            let cells = if *length == Length::Grows {
                let block = std::ptr::with_exposed_provenance::<u64>(cells[0] as usize);
                // SAFETY: only compiled code writes such a shape, and its result is read before its blocks are freed.
                unsafe { std::slice::from_raw_parts(block, 1 + *block as usize * size) }
            } else {
                cells
            };
            let items = (0..cells[0] as usize).map(|index| decode(item, &cells[1 + index * size..], decoder));
            items.collect::<Option<Array>>()?.into()
        }
        Shape::Map(fields) if !shape.is_record() => {
            let mut map = Map::new();
            let mut cell = 0;
            for field in fields.iter() {
                map.insert(field.name.as_str().into(), decode(&field.shape, &cells[cell..], decoder)?);
                cell += field.shape.cells();
            }
            map.into()
        }
        // A range cannot be rebuilt, because its cells do not say whether it was written with `..` or `..=`.
        Shape::Never | Shape::Range | Shape::Chars => return None,
        _ => decoder.host_value(shape, cells)?,
    })
}

/// A boolean takes the first byte of its cell.
pub fn boolean_cell(value: bool) -> u64 {
    u64::from(value).to_le()
}

pub fn is_true(cell: u64) -> bool {
    cell.to_ne_bytes()[0] != 0
}

pub fn range_of(value: &Dynamic) -> Option<Range<i64>> {
    let inclusive =
        || value.read_lock::<RangeInclusive<i64>>().and_then(|range| Some(*range.start()..range.end().checked_add(1)?));
    value.read_lock::<Range<i64>>().map(|range| range.clone()).or_else(inclusive)
}
