//! Search settings: the keys of a script's `SEARCH` map.

use std::fmt;
use std::ops::RangeBounds;
use std::time::Duration;

use plotwright_core::text::grouped;
use plotwright_core::{Error, Horizon, Properties, Result, Secrets, limits};
use serde::{Deserialize, Serialize};

use crate::cutoff::Cutoff;
use crate::method::GameKind;
use crate::{Method, Steering, UNBOUNDED_WIN};

/// The default value of a loss: far below any real evaluation, yet small enough that adding rewards still changes it.
pub const DEFAULT_LOSS: f64 = -UNBOUNDED_WIN;
const DEFAULT_WIDTH: u32 = 8;
/// The default node limit for pondering, which takes a few tenths of a second and about 64 MB.
const DEFAULT_PONDER: u64 = 2_000_000;
/// With payoffs from -1 to 1, this is the usual √2 of UCT.
const DEFAULT_EXPLORATION: f64 = 0.7;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub game: GameKind,
    method: Option<Method>,
    depth: Option<u32>,
    width: Option<u32>,
    pub unknown: u32,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// The node limit of the largest search made while pondering.
    pub ponder: u64,
    pub threads: usize,
    pub(super) cutoff: Cutoff,
    pub loss: f64,
    /// The value of a win on the scale of the strategy's evaluations, once `calibrate_win_value` has measured it.
    pub measured_win: Option<f64>,
    pub floor: f64,
    pub playouts: Option<u64>,
    pub rollout: Option<u64>,
    pub exploration: f64,
    /// How many of a position's moves alpha-beta tries at full depth, before it reduces the later ones.
    pub reduce_after: Option<u32>,
    /// True if a tournament has disabled `threads` or `milliseconds`. The values given for them are still validated.
    pub ignores_threads: bool,
    pub ignores_clock: bool,
    /// True if the strategy has a policy network, which makes MCTS the default.
    pub has_policy: bool,
}

/// How many moves deep a search goes.
#[derive(Clone, Copy)]
pub struct Depths {
    /// The depth that can be searched without dealing anything unknown.
    pub known: u32,
    pub last: u32,
}

/// The value of one key, as a script, an option or a file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum SettingValue {
    Number(f64),
    Word(String),
}

impl Settings {
    pub const KEYS: [&str; 15] = [
        "method",
        "depth",
        "width",
        "unknown",
        "nodes",
        "milliseconds",
        "ponder",
        "threads",
        "cutoff",
        "loss",
        "floor",
        "playouts",
        "rollout",
        "exploration",
        "reduce_after",
    ];

    pub fn new(game: &Properties) -> Self {
        Self {
            game: GameKind::of(game),
            method: None,
            depth: None,
            width: None,
            unknown: 0,
            nodes: None,
            time: None,
            ponder: DEFAULT_PONDER,
            threads: 1,
            cutoff: game.usual_cutoff.map_or(Cutoff::USUAL, Cutoff::StopBelow),
            loss: DEFAULT_LOSS,
            measured_win: None,
            floor: f64::NEG_INFINITY,
            playouts: None,
            rollout: None,
            exploration: DEFAULT_EXPLORATION,
            reduce_after: None,
            ignores_threads: false,
            ignores_clock: false,
            has_policy: false,
        }
    }

    pub fn set(&mut self, key: &str, value: &SettingValue) -> Result<()> {
        match key {
            "method" => self.method = Some(Method::named(&value.to_string(), self.game)?),
            "depth" => self.depth = Some(value.whole(key, 1, self.deepest().into())? as u32),
            "width" => self.width = Some(value.whole(key, 1, limits::SEARCH_WIDTH.into())? as u32),
            "nodes" => self.nodes = Some(value.whole(key, 0, limits::SEARCH_NODES)?).filter(|&nodes| nodes > 0),
            "unknown" => self.unknown = value.whole(key, 0, limits::SEARCH_UNKNOWN.into())? as u32,
            "milliseconds" => {
                let milliseconds = value.whole(key, 0, limits::SEARCH_MILLISECONDS)?;
                self.time = (milliseconds > 0 && !self.ignores_clock).then(|| Duration::from_millis(milliseconds));
            }
            "ponder" => self.ponder = value.whole(key, 1, limits::SEARCH_NODES)?,
            "threads" => {
                let threads = value.whole(key, 1, limits::SEARCH_THREADS)? as usize;
                self.threads = if self.ignores_threads { 1 } else { threads };
            }
            "cutoff" => {
                self.cutoff = Cutoff::StopBelow(value.number(key, 0.0..=1.0, "is a probability, from 0 to 1")?)
            }
            "loss" => self.loss = value.number(key, .., "must be a finite number")?,
            "floor" => self.floor = value.number(key, .., "must be a finite number")?,
            "playouts" => self.playouts = Some(value.whole(key, 0, limits::SEARCH_NODES)?).filter(|&count| count > 0),
            "rollout" => self.rollout = Some(value.whole(key, 0, limits::ROLLOUT_MOVES)?),
            "exploration" => self.exploration = value.number(key, 0.0.., "must be a number from 0 up")?,
            "reduce_after" => {
                self.reduce_after =
                    Some(value.whole(key, 0, limits::LEGAL_MOVES as u64)? as u32).filter(|&moves| moves > 0)
            }
            _ => return Err(Error::input(format!("unknown search key `{key}`")).suggest(key, Self::KEYS)),
        }
        Ok(())
    }

    /// These settings, reduced to a search that only scores the root moves.
    pub fn one_move(&self) -> Self {
        Self {
            method: Some(Method::Beam),
            depth: Some(1),
            unknown: 0,
            threads: 1,
            nodes: None,
            time: None,
            playouts: None,
            ..self.clone()
        }
    }

    #[inline]
    pub fn method(&self) -> Method {
        self.method.unwrap_or_else(|| {
            let is_given_a_depth = self.depth.is_some() && self.playouts.is_none();
            if self.has_policy && !is_given_a_depth { Method::Mcts } else { self.game.usual_method(is_given_a_depth) }
        })
    }

    /// The settings that a `Line` search really uses: depth 1 if the game does not let this method see further.
    pub(super) fn as_the_game_allows(&self) -> Self {
        if self.game.why_one_move(self.method()).is_none() {
            return self.clone();
        }
        // A single determinization would treat hidden cards as known, so use MCTS to try each move on many.
        let method = if self.game.secrets == Secrets::Guessed { Method::Mcts } else { Method::Beam };
        Self { method: Some(method), depth: Some(1), ..self.clone() }
    }

    /// The value of a win in a `Line` search, or `None` if the strategy's evaluations must be measured first.
    pub fn win(&self) -> Option<f64> {
        if self.loss < 0.0 && self.loss != DEFAULT_LOSS {
            return Some(-self.loss);
        }
        if self.game.averages_wins(self.method()) { self.measured_win } else { Some(UNBOUNDED_WIN) }
    }

    /// The same search, planned for a budget of `nodes`. Returns `None` if planning again would not improve it.
    pub fn cut_to(&self, nodes: u64) -> Option<Self> {
        if let Some(own) = self.nodes {
            let must_plan_anew = own > nodes && self.method() == Method::Beam;
            return must_plan_anew.then(|| Self { nodes: Some(nodes), ..self.clone() });
        }
        // Setting a budget changes the defaults of depth and width, so fix them at their current values.
        let depth = if self.unknown == 0 { Some(self.depth()) } else { self.depth };
        let width = Some(self.width() as u32);
        Some(Self { method: Some(self.method()), nodes: Some(nodes), depth, width, ..self.clone() })
    }

    #[inline]
    pub fn walks_line(&self) -> bool {
        self.game.walks_line(self.method())
    }

    pub fn is_steered_by(&self, by: Steering) -> bool {
        let is_mcts = self.method() == Method::Mcts;
        self.walks_line()
            && match by {
                Steering::Prior => true,
                Steering::Noisy => !is_mcts,
                Steering::Playout => is_mcts && self.rollout != Some(0),
            }
    }

    /// Whether the search may keep its tree for the player's next decision.
    pub fn may_keep_tree(&self) -> bool {
        self.method() == Method::Mcts && self.game.secrets == Secrets::None && self.depth.is_none()
    }

    /// The largest allowed `depth`. This must not depend on `method`, because keys may be set in any order.
    fn deepest(&self) -> u32 {
        if self.game.ends_in_loss { limits::SEARCH_DEPTH } else { limits::LINE_DEPTH }
    }

    /// The depth, if one was given.
    pub fn stated_depth(&self) -> Option<u32> {
        self.depth
    }

    #[inline]
    pub fn has_budget(&self) -> bool {
        self.nodes.is_some() || self.time.is_some()
    }

    /// Whether the search only scores the legal moves, in any position, so that `Greedy` can stand in for it.
    pub fn is_greedy(&self) -> bool {
        !self.walks_line() && !self.has_budget() && self.depth() == 1 && self.unknown == 0
    }

    #[inline]
    pub fn depth(&self) -> u32 {
        self.depth.unwrap_or(if self.has_budget() { self.deepest() } else { 1 })
    }

    /// Whether the search averages over unknown deals after the `known` moves. A `depth` below `known` prevents that.
    #[inline]
    pub fn looks_past(&self, known: u32) -> bool {
        self.unknown > 0 && self.depth.is_none_or(|depth| depth >= known)
    }

    /// The depths to search, for a method that can see `reach` moves ahead without dealing anything unknown.
    #[inline]
    pub(super) fn depths(&self, reach: u32, horizon: Horizon) -> Depths {
        if let Some(known) = horizon.before_dealing
            && self.looks_past(reach)
        {
            return Depths { known, last: reach + self.unknown };
        }
        let depth = self.depth().min(reach).max(1);
        Depths { known: depth, last: depth }
    }

    pub fn width(&self) -> usize {
        self.width.unwrap_or(if self.has_budget() { u32::MAX } else { DEFAULT_WIDTH }) as usize
    }

    /// The number of replies to each unknown deal that are searched deeper.
    pub(super) fn width_past_known(&self) -> usize {
        self.width.unwrap_or(DEFAULT_WIDTH) as usize
    }
}

impl SettingValue {
    /// Whether this key takes a word. The others take numbers.
    pub fn is_word_for(key: &str) -> bool {
        matches!(key, "method" | "search.method")
    }

    pub fn whole(&self, key: &str, low: u64, high: u64) -> Result<u64> {
        match *self {
            Self::Number(number) if number.fract() == 0.0 && (low as f64..=high as f64).contains(&number) => {
                Ok(number as u64)
            }
            _ => Err(Error::input(format!("search `{key}` must be a whole number from {low} to {}", grouped(high)))),
        }
    }

    /// Reads a finite number within `range`. The error says that the key breaks `rule`.
    fn number(&self, key: &str, range: impl RangeBounds<f64>, rule: &str) -> Result<f64> {
        match *self {
            Self::Number(number) if number.is_finite() && range.contains(&number) => Ok(number),
            _ => Err(Error::input(format!("search `{key}` {rule}"))),
        }
    }
}

impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}
