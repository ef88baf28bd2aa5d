//! The geometry of the report's charts. The template turns it into SVG.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;

/// Where data may be drawn, in a picture of 320 by 200.
pub const ACROSS: Range<f64> = 46.0..306.0;
pub const UPWARDS: Range<f64> = 166.0..8.0;
const BARS: usize = 26;

/// Maps values to a stretch of the picture. One axis serves every strategy, so that their charts compare.
pub struct Axis {
    low: f64,
    high: f64,
    is_logarithmic: bool,
    span: Range<f64>,
    marks: Vec<f64>,
}

#[derive(Serialize)]
pub struct Tick {
    at: f64,
    label: String,
}

impl Axis {
    /// From 0, or by powers of ten if `typical` values (one a strategy) are so far apart that some would vanish.
    pub fn new(values: impl Iterator<Item = f64>, typical: impl Iterator<Item = f64>, span: Range<f64>) -> Self {
        let (least, most) = values.fold((0f64, 1f64), |(least, most), value| (least.min(value), most.max(value)));
        let smallest_typical = typical.fold(most, f64::min).max(1.0);
        if least >= 0.0 && most > 200.0 * smallest_typical {
            let decades = most.log10().ceil() as i32;
            let marks = (0..=decades).step_by(decades as usize / 7 + 1).map(|power| 10f64.powi(power)).collect();
            return Self { low: 0.0, high: decades.into(), is_logarithmic: true, span, marks };
        }
        let rough = ((most - least) / 5.0).max(1.0);
        let unit = 10f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|times| times * unit).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * unit);
        let first = (least / step).floor() as i64;
        let last = (most / step).ceil() as i64;
        let marks = (first..=last).map(|index| index as f64 * step).collect();
        Self { low: first as f64 * step, high: last as f64 * step, is_logarithmic: false, span, marks }
    }

    pub fn ticks(&self) -> Vec<Tick> {
        self.marks.iter().map(|&mark| Tick { at: self.place(mark).round(), label: abbreviated(mark) }).collect()
    }

    pub fn title(&self, name: &str) -> String {
        if self.is_logarithmic { format!("{name} (log scale)") } else { name.to_owned() }
    }

    fn fraction(&self, value: f64) -> f64 {
        let value = if self.is_logarithmic { value.max(1.0).log10() } else { value };
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    fn place(&self, value: f64) -> f64 {
        self.span.start + self.fraction(value) * (self.span.end - self.span.start)
    }
}

fn abbreviated(value: f64) -> String {
    let unit = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|unit| value.abs() >= unit.0);
    unit.map_or_else(|| value.to_string(), |(size, letter)| format!("{}{letter}", value / size))
}

/// An SVG path with a dot for each point. Points that would coincide are drawn once.
pub fn dots(points: impl Iterator<Item = (f64, f64)>, across: &Axis, upwards: &Axis) -> String {
    let places: BTreeSet<_> =
        points.map(|(x, y)| (across.place(x).round() as i32, upwards.place(y).round() as i32)).collect();
    places.iter().map(|(x, y)| format!("M{x} {y}h0")).collect()
}

/// The percentage of games in each bar, from values with their counts.
pub fn histogram(counts: impl Iterator<Item = (f64, f64)>, across: &Axis) -> [f64; BARS] {
    let mut bars = [0.0; BARS];
    for (value, count) in counts {
        bars[((across.fraction(value) * BARS as f64) as usize).min(BARS - 1)] += count;
    }
    let total = bars.iter().sum::<f64>().max(1.0);
    bars.map(|count| 100.0 * count / total)
}

/// An SVG path with a rectangle for each bar that is not empty.
pub fn bars(percentages: &[f64; BARS], upwards: &Axis) -> String {
    let width = (ACROSS.end - ACROSS.start) / BARS as f64;
    let floor = UPWARDS.start;
    let bar = |(index, &percentage): (usize, &f64)| {
        let top = upwards.place(percentage).min(floor - 1.0);
        format!("M{} {floor}V{top:.1}h{}V{floor}z", ACROSS.start + index as f64 * width, width - 1.0)
    };
    percentages.iter().enumerate().filter(|bar| *bar.1 > 0.0).map(bar).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis(values: &[f64], typical: f64) -> Axis {
        Axis::new(values.iter().copied(), [typical].into_iter(), ACROSS)
    }

    fn labels(axis: &Axis) -> String {
        axis.ticks().iter().map(|tick| tick.label.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        assert_eq!(labels(&axis(&[3.0, 2300.0], 900.0)), "0 500 1k 1.5k 2k 2.5k");
        assert_eq!(labels(&axis(&[-7.0, 12.0], 3.0)), "-10 -5 0 5 10 15");
        assert_eq!(labels(&axis(&[], 0.0)), "0 1");
        assert_eq!(labels(&axis(&[0.0, 40_000.0], 20.0)), "1 10 100 1k 10k 100k");
    }

    #[test]
    fn a_histogram_keeps_every_game() {
        let bars = histogram([(0.0, 1.0), (100.0, 3.0)].into_iter(), &axis(&[100.0], 50.0));
        assert_eq!((bars[0], bars[BARS - 1]), (25.0, 75.0));
    }
}
