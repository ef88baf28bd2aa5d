//! The keys of `SEARCH`.

use crate::text::grouped;
use crate::{Error, Result, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    depth: Option<u32>,
    width: Option<u32>,
    pub nodes: Option<u64>,
    pub cutoff: f64,
    pub loss: f64,
    pub floor: f64,
    pub pause: u32,
}

impl Default for Settings {
    fn default() -> Self {
        // Far below any honest value, yet near enough that adding rewards to it still orders them.
        let loss = -1e15;
        Self { depth: None, width: None, nodes: None, cutoff: 0.0001, loss, floor: f64::NEG_INFINITY, pause: 0 }
    }
}

impl Settings {
    const KEYS: [&str; 7] = ["depth", "width", "nodes", "cutoff", "loss", "floor", "pause"];

    pub fn set(&mut self, key: &str, value: f64) -> Result<()> {
        let whole = |low: u64, high: u64| {
            let fits = value.fract() == 0.0 && (low as f64..=high as f64).contains(&value);
            let complaint = || format!("search `{key}` must be a whole number from {low} to {}", grouped(high));
            fits.then_some(value as u64).ok_or_else(|| Error::input(complaint()))
        };
        match key {
            "depth" => self.depth = Some(whole(1, limits::SEARCH_DEPTH.into())? as u32),
            "width" => self.width = Some(whole(1, limits::SEARCH_WIDTH.into())? as u32),
            "nodes" if value == 0.0 => self.nodes = None,
            "nodes" => self.nodes = Some(whole(0, limits::SEARCH_NODES)?),
            "pause" => self.pause = whole(0, 10)? as u32,
            "cutoff" if (0.0..=1.0).contains(&value) => self.cutoff = value,
            "cutoff" => return Err(Error::input("search `cutoff` is a probability, from 0 to 1")),
            "loss" | "floor" if !value.is_finite() => {
                return Err(Error::input(format!("search `{key}` must be a finite number")));
            }
            "loss" => self.loss = value,
            "floor" => self.floor = value,
            _ => return Err(Error::input(format!("unknown search key `{key}`")).suggest(key, Self::KEYS)),
        }
        Ok(())
    }

    /// The depth, if one was given.
    pub fn stated_depth(&self) -> Option<u32> {
        self.depth
    }

    pub fn depth(&self) -> u32 {
        self.depth.unwrap_or(if self.nodes.is_some() { limits::SEARCH_DEPTH } else { 1 })
    }

    pub fn width(&self) -> usize {
        self.width.unwrap_or(if self.nodes.is_some() { u32::MAX } else { 8 }) as usize
    }
}
