//! Reads and checks what `plot`, `choose`, `finish` and a game's own hooks return.

use std::sync::Arc;

use plotwright_core::{Answer, Error, Move, Result, Stats, check_answer_keys, limits};
use plotwright_language::{Declarations, SearchKeys, Term, describe, number, search_keys};
use rhai::{Dynamic, Map};
use serde_json::Number;

use crate::bindings::subjects::{Board, SharedBatch, Step};

pub struct PlotAnswer {
    /// The plot to play from now on. `None` means no plot, so the script's base weights apply.
    pub plot: Option<usize>,
    /// Weights that are changed for this decision only.
    pub set: Vec<Term>,
    pub search: SearchKeys,
}

pub fn plot(declarations: &Declarations, current: Option<usize>, answer: &Dynamic) -> Result<PlotAnswer> {
    let Ok(map) = answer.as_map_ref() else {
        let plot = next_plot(declarations, current, answer)?;
        return Ok(PlotAnswer { plot, set: Vec::new(), search: SearchKeys::new() });
    };
    check_answer_keys(map.keys().map(|key| key.as_str()), &["plot", "set", "search"])?;
    let set = weights_to_set(declarations, map.get("set").unwrap_or(&Dynamic::UNIT))?;
    let plot = next_plot(declarations, current, map.get("plot").unwrap_or(&Dynamic::UNIT))?;
    let search = map.get("search").filter(|keys| !keys.is_unit()).map(search_keys).transpose()?;
    Ok(PlotAnswer { plot, set, search: search.unwrap_or_default() })
}

fn next_plot(declarations: &Declarations, current: Option<usize>, name: &Dynamic) -> Result<Option<usize>> {
    if name.is_unit() {
        return Ok(current);
    }
    let Ok(name) = name.as_immutable_string_ref() else {
        let expected = "`plot` must return a plot's name, `()` or `#{ plot, set, search }`";
        return Err(Error::script(format!("{expected}, and returned {}", describe(name))));
    };
    if name.is_empty() { Ok(None) } else { declarations.plot_index(&name).map(Some) }
}

fn weights_to_set(declarations: &Declarations, set: &Dynamic) -> Result<Vec<Term>> {
    if set.is_unit() {
        return Ok(Vec::new());
    }
    let Ok(map) = set.as_map_ref() else {
        return Err(Error::script(format!("`set` must be a map of weights, not {}", describe(set))));
    };
    let mut terms = Vec::new();
    for (name, value) in map.iter() {
        if number(value).is_none() && !declarations.arrays.contains_key(name.as_str()) {
            return Err(Error::script(format!("`{name}` must be set to a finite number, not {}", describe(value))));
        }
        let assignments = declarations.assignments(name, value)?;
        terms.extend(assignments.iter().map(|assignment| Term { slot: assignment.slot, weight: assignment.value }));
    }
    Ok(terms)
}

/// The answer of `choose`: one move to play, or the moves that the search may pick from.
pub enum Chosen {
    One(Move),
    /// An empty list allows every legal move.
    Among(Vec<Move>),
}

impl Default for Chosen {
    fn default() -> Self {
        Self::Among(Vec::new())
    }
}

/// What `choose` may answer.
pub enum Wish {
    Chosen(Chosen),
    /// The probability of each legal move.
    Mixed(Vec<f64>),
}

pub fn choice(moves: &Arc<SharedBatch>, answer: &Dynamic) -> Result<Wish> {
    const SOURCE: &str = "`choose` returned";
    if answer.is_unit() {
        return Ok(Wish::Chosen(Chosen::default()));
    }
    if let Ok(items) = answer.as_array_ref() {
        return Ok(Wish::Chosen(Chosen::Among(moves_among(moves, &items, SOURCE)?)));
    }
    if let Ok(map) = answer.as_map_ref()
        && !map.get("step").is_some_and(Dynamic::is::<Step>)
    {
        return odds_of(moves, &map).map(Wish::Mixed);
    }
    let expected = "`choose` must return one of `turn.moves`, an array of them, a move's name, a map of \
                    probabilities or `()`";
    let unexpected = || with_hint(Error::script(format!("{expected}, and returned {}", describe(answer))), answer);
    Ok(Wish::Chosen(Chosen::One(legal_move(moves, answer, SOURCE).ok_or_else(unexpected)??)))
}

/// Reads a map from the names of moves to their probabilities, which need not add up to 1.
fn odds_of(moves: &Arc<SharedBatch>, map: &Map) -> Result<Vec<f64>> {
    let mut odds = vec![0.0; moves.batch.moves().len()];
    let labels = labels_of(moves)?;
    for (name, value) in map {
        let Some(probability) = number(value).filter(|&probability| probability >= 0.0) else {
            let given = number(value).map_or_else(|| describe(value), |number| number.to_string());
            return Err(Error::script(format!(
                "`choose` gave `{name}` the probability {given}, which is no number from 0 up"
            )));
        };
        // A move that is never played need not be legal, so that one map can serve several positions.
        if probability > 0.0 {
            odds[lane_named(&labels, name, "`choose` gave a probability to")?] += probability;
        }
    }
    let total: f64 = odds.iter().sum();
    if total == 0.0 || !total.is_finite() {
        return Err(Error::script(format!("`choose` returned probabilities that add up to {total}"))
            .help("`1 / 3` is 0 in integers; write `1.0 / 3`, or whole weights such as 1 and 2"));
    }
    Ok(odds.into_iter().map(|probability| probability / total).collect())
}

fn labels_of(moves: &SharedBatch) -> Result<Vec<String>> {
    (0..moves.batch.moves().len()).map(|lane| moves.batch.label(lane)).collect()
}

fn lane_named(labels: &[String], name: &str, source: &str) -> Result<usize> {
    let exact = labels.iter().position(|label| label == name);
    exact.or_else(|| labels.iter().position(|label| label.eq_ignore_ascii_case(name.trim()))).ok_or_else(|| {
        Error::script(format!("{source} \"{name}\", which is not a legal move here")).suggest(name, labels)
    })
}

/// Converts an array of steps or move names to distinct moves. Error messages start with `source`.
pub fn moves_among(moves: &Arc<SharedBatch>, items: &[Dynamic], source: &str) -> Result<Vec<Move>> {
    let mut among = Vec::new();
    for item in items {
        let error = || Error::script(format!("{source} an array that holds {}, which is no move", describe(item)));
        let mv = legal_move(moves, item, source).ok_or_else(|| with_hint(error(), item))??;
        if !among.contains(&mv) {
            among.push(mv);
        }
    }
    Ok(among)
}

fn with_hint(error: Error, value: &Dynamic) -> Error {
    if value.as_map_ref().is_ok_and(|map| map.contains_key("step")) {
        return error.help("each result of `search` has its move as `.step`");
    }
    error
}

/// Finds the legal move that a step or a move's name refers to. Returns `None` for a value of any other type.
fn legal_move(moves: &Arc<SharedBatch>, value: &Dynamic, source: &str) -> Option<Result<Move>> {
    let legal = moves.batch.moves();
    if let Some(step) = value.read_lock::<Step>() {
        let stranger = || {
            Error::script(format!("{source} a move that is not from its own `turn.moves`"))
                .help("to follow a plan, find the move there that does the same, such as by its `.cells`")
        };
        return Some(lane_of(&step, moves).and_then(|lane| Ok(legal[lane.ok_or_else(stranger)?])));
    }
    let name = value.as_immutable_string_ref().ok()?;
    Some(labels_of(moves).and_then(|labels| Ok(legal[lane_named(&labels, &name, source)?])))
}

/// Finds the index of `step` among `moves`. A step from `turn.board.moves()` is in another batch, so it is matched by
/// its move and the board that results.
fn lane_of(step: &Step, moves: &Arc<SharedBatch>) -> Result<Option<usize>> {
    let Board { shared, lane, .. } = &step.board;
    if Arc::ptr_eq(shared, moves) {
        return Ok(Some(*lane));
    }
    let Some(own_lane) = moves.batch.moves().iter().position(|&mv| mv == shared.batch.moves()[*lane]) else {
        return Ok(None);
    };
    let is_same = shared.depth == moves.depth && shared.batch.grid(*lane)? == moves.batch.grid(own_lane)?;
    Ok(is_same.then_some(own_lane))
}

/// Reads the statistics that `finish` returns. A key whose value is `()` is left out, and a boolean is 0 or 1.
pub fn stats(answer: &Dynamic) -> Result<Stats> {
    if answer.is_unit() {
        return Ok(Stats::new());
    }
    let Ok(map) = answer.as_map_ref() else {
        let expected = "`finish` must return a map of numbers, as in `#{ tetrises: 3 }`";
        return Err(Error::script(format!("{expected}, and returned {}", describe(answer))));
    };
    if map.len() > limits::STATS || map.keys().any(|name| name.chars().count() > limits::STAT_NAME_CHARS) {
        let limit = format!("{} numbers, with names of at most {} characters", limits::STATS, limits::STAT_NAME_CHARS);
        return Err(Error::script(format!("`finish` may return at most {limit}")));
    }
    let mut stats = Stats::new();
    for (name, value) in map.iter().filter(|(_, value)| !value.is_unit()) {
        let whole = value.as_int().or_else(|_| value.as_bool().map(i64::from));
        let Some(stat) = whole.ok().map(Number::from).or_else(|| Number::from_f64(number(value)?)) else {
            return Err(Error::script(format!("`finish` must give `{name}` a finite number, not {}", describe(value))));
        };
        stats.insert(name.to_string(), stat);
    }
    Ok(stats)
}

/// Wraps the value that a hook returned, so that a game can read it without depending on Rhai.
pub struct Returned(pub Dynamic);

impl Answer for Returned {
    fn is_nothing(&self) -> bool {
        self.0.is_unit()
    }

    fn number(&self) -> Option<f64> {
        number(&self.0)
    }

    fn items(&self) -> Option<Vec<Box<dyn Answer>>> {
        let items = self.0.as_array_ref().ok()?;
        Some(items.iter().map(|item| Box::new(Self(item.flatten_clone())) as Box<dyn Answer>).collect())
    }

    fn keys(&self) -> Option<Vec<String>> {
        Some(self.0.as_map_ref().ok()?.keys().map(ToString::to_string).collect())
    }

    fn field(&self, key: &str) -> Box<dyn Answer> {
        let value = self.0.as_map_ref().ok().and_then(|map| map.get(key).map(Dynamic::flatten_clone));
        Box::new(Self(value.unwrap_or_default()))
    }

    fn describe(&self) -> String {
        describe(&self.0)
    }
}
