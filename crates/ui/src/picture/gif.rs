//! Writes drawings as an animated GIF. Each frame holds only the pixels that have changed.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use gif::{Encoder, Frame, Repeat};
use plotwright_core::{Error, Result, cancel};

use super::drawing::Drawing;
use super::pixels::Canvas;
use super::svg::PIXELS_PER_CELL;

const LONGEST_SIDE: f32 = 1_200.0;
const TIME_OF_LAST_FRAME: Duration = Duration::from_secs(3);
/// A pixel that lets the frame before show through. Every painted pixel is opaque.
const UNCHANGED: Pixel = [0; 4];
/// The colours of a frame, besides `UNCHANGED`, which has the index 0.
const COLOURS: usize = 255;

type Pixel = [u8; 4];

pub fn write(drawings: &[Drawing], time_of_a_frame: Duration) -> Result<Vec<u8>> {
    let failure = |cause: gif::EncodingError| Error::input(format!("cannot make the GIF: {cause}"));
    let sides = drawings.iter().map(Drawing::bounds).map(|bounds| [bounds.width, bounds.height]);
    let sides = sides.fold([1.0f32; 2], |most, own| [most[0].max(own[0]), most[1].max(own[1])]);
    let scale = PIXELS_PER_CELL.min(LONGEST_SIDE / sides[0].max(sides[1]));
    let [width, height] = sides.map(|side| (side * scale).ceil() as u16);
    let mut canvas = Canvas::new([width, height], scale).ok_or_else(|| Error::input("there is nothing to draw"))?;
    let mut encoder = Encoder::new(Vec::new(), width, height, &[]).map_err(failure)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
    let mut before = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    for (index, drawing) in drawings.iter().enumerate() {
        cancel::check()?;
        canvas.show(drawing);
        let pixels = canvas.pixmap.data().as_chunks().0;
        let time = if index + 1 == drawings.len() { TIME_OF_LAST_FRAME } else { time_of_a_frame };
        let frame = Frame { delay: (time.as_millis() / 10) as u16, ..changes(&before, pixels, width.into()) };
        encoder.write_frame(&frame).map_err(failure)?;
        before.copy_from_slice(pixels);
    }
    encoder.into_inner().map_err(failure)
}

fn changes(before: &[Pixel], after: &[Pixel], width: usize) -> Frame<'static> {
    let row = |y: usize| y * width..(y + 1) * width;
    let rows = span(0..after.len() / width, |y| before[row(y)] != after[row(y)]);
    let columns = span(0..width, |x| rows.clone().any(|y| before[y * width + x] != after[y * width + x]));
    let places = rows.clone().flat_map(|y| y * width + columns.start..y * width + columns.end);
    let cropped = Vec::from_iter(places.map(|at| if before[at] == after[at] { UNCHANGED } else { after[at] }));
    let (palette, indices) = indexed(&cropped);
    let frame = Frame::from_palette_pixels(columns.len() as u16, rows.len() as u16, indices, palette, Some(0));
    Frame { left: columns.start as u16, top: rows.start as u16, ..frame }
}

/// The shortest part of `all` that holds every place that has changed. A frame has at least one pixel.
fn span(mut all: Range<usize>, has_changed: impl Fn(usize) -> bool) -> Range<usize> {
    let first = all.find(|&place| has_changed(place)).unwrap_or(0);
    first..all.rfind(|&place| has_changed(place)).unwrap_or(first) + 1
}

/// The palette holds the commonest colours, so that a flat area keeps its exact colour from frame to frame. The usual
/// methods of choosing a palette do not promise that.
fn indexed(pixels: &[Pixel]) -> (Vec<u8>, Vec<u8>) {
    let runs = || pixels.chunk_by(|a, b| a == b);
    let mut counts: HashMap<Pixel, usize> = HashMap::new();
    runs().for_each(|run| *counts.entry(run[0]).or_default() += run.len());
    let mut palette = Vec::from_iter(counts.keys().copied().filter(|&colour| colour != UNCHANGED));
    palette.sort_by_key(|colour| (std::cmp::Reverse(counts[colour]), *colour));
    palette.truncate(COLOURS);
    palette.insert(0, UNCHANGED);
    let distance = |a: &Pixel, b: &Pixel| a.iter().zip(b).map(|(&a, &b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
    let nearest = |colour: &Pixel| {
        if *colour == UNCHANGED {
            return 0;
        }
        (1..palette.len()).min_by_key(|&at| distance(&palette[at], colour)).unwrap_or(0)
    };
    let index_of: HashMap<Pixel, u8> = counts.keys().map(|colour| (*colour, nearest(colour) as u8)).collect();
    let indices = runs().flat_map(|run| std::iter::repeat_n(index_of[&run[0]], run.len())).collect();
    (palette.iter().flat_map(|colour| &colour[..3]).copied().collect(), indices)
}
