//! What the workflows return. Figures cross to Python as JSON text, which `plotwright._results` wraps.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use plotwright::{Error, PlaySummary, Ranking, Record, Registry, Result, Results};
use plotwright_core::cancel;
use plotwright_ui::text::summary::{game_json, game_row, side_cells};
use pyo3::prelude::*;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::errors::guarded;
use crate::keywords::Argument;
use crate::running;

fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// What a command prints, and what it prints with `--json`.
#[pyclass(frozen, get_all, module = "plotwright._core")]
pub struct Answer {
    text: String,
    json: String,
}

impl Answer {
    pub fn new(text: &impl Display, json: &impl Serialize) -> Self {
        Self { text: text.to_string(), json: json_text(json) }
    }
}

/// The games of one entrant alone.
#[pyclass(frozen, module = "plotwright._core")]
pub struct Played {
    pub summary: PlaySummary,
    pub records: Vec<Record>,
}

#[pymethods]
impl Played {
    fn answer(&self) -> Answer {
        let mut json = self.summary.json();
        json["games"] = self.records.iter().map(|record| game_json(&record.sides[0])).collect();
        Answer::new(&self.summary, &json)
    }

    fn games(&self) -> String {
        json_text(&Vec::from_iter(self.records.iter().map(game_row)))
    }

    fn moves(slf: Py<Self>, py: Python<'_>) -> PyResult<String> {
        running::run(py, None, move |_| {
            let Self { summary, records } = slf.get();
            let mut columns = MoveColumns::default();
            records.iter().try_for_each(|record| columns.add(&summary.replay(record)))?;
            Ok(json_text(&columns))
        })
    }

    fn replay(&self, game: &Bound<'_, PyAny>) -> PyResult<Replay> {
        let number = u64::read("game", game)?;
        let record = self.records.iter().find(|record| record.game == number);
        let missing = || Error::input(format!("there is no game {number}")).help("games count from 1");
        guarded(|| Ok(Replay(Arc::new(self.summary.replay(record.ok_or_else(missing)?)))))
    }
}

/// A results folder.
#[pyclass(frozen, module = "plotwright._core")]
pub struct Folder {
    results: Arc<Results>,
    /// What an update changed.
    update: Option<Value>,
}

impl Folder {
    pub fn new(results: Results, update: Option<Value>) -> Self {
        Self { results: Arc::new(results), update }
    }

    fn run<T: Send + 'static + for<'py> IntoPyObject<'py>>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Results) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let results = self.results.clone();
        running::run(py, None, move |_| work(&results))
    }
}

#[pymethods]
impl Folder {
    #[new]
    fn open(py: Python<'_>, folders: Vec<Bound<'_, PyAny>>, rank: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let folders = folders.iter().map(|folder| PathBuf::read("folder", folder)).collect::<PyResult<Vec<_>>>()?;
        let rank = rank.map(|rank| Ranking::read("rank", rank)).transpose()?;
        running::run(py, None, move |_| Ok(Self::new(Results::open_all(&Registry::bundled(), &folders, rank)?, None)))
    }

    fn answer(&self) -> Answer {
        let more = Map::from_iter(self.update.clone().map(|update| ("update".to_owned(), update)));
        Answer::new(&self.results, &self.results.json_with(more))
    }

    fn games(&self, py: Python<'_>) -> PyResult<String> {
        self.run(py, |results| {
            let mut rows = Vec::new();
            results.for_each_game(|record| rows.push((record.game, json_text(&row_of(record)))))?;
            rows.sort_unstable();
            Ok(format!("[{}]", Vec::from_iter(rows.into_iter().map(|(_, row)| row)).join(",")))
        })
    }

    fn moves(&self, py: Python<'_>) -> PyResult<String> {
        self.run(py, |results| {
            let mut columns = MoveColumns::default();
            results.for_each_replay(|replay| columns.add(&replay))?;
            Ok(json_text(&columns))
        })
    }

    fn replay(&self, py: Python<'_>, game: &Bound<'_, PyAny>) -> PyResult<Replay> {
        let number = u64::read("game", game)?;
        self.run(py, move |results| Ok(Replay(Arc::new(results.replay(number)?))))
    }

    fn write_report(&self, py: Python<'_>, path: &Bound<'_, PyAny>) -> PyResult<()> {
        let path = PathBuf::read("path", path)?;
        self.run(py, move |results| results.write_report(path))
    }
}

/// A tournament's game as a row, with the columns of `report --csv` and the game's own statistics.
fn row_of(record: &Record) -> Map<String, Value> {
    let winners = record.sides.iter().filter(|side| side.half_points_in(&record.sides) == 2);
    let winner = Vec::from_iter(winners.map(|side| side.name.as_str())).join(" and ");
    let mut row = Map::new();
    row.insert("game".to_owned(), record.game.into());
    row.insert("seed".to_owned(), record.seed.into());
    row.insert("winner".to_owned(), (!winner.is_empty()).then_some(winner).into());
    for (number, side) in (1..).zip(&record.sides) {
        let cell = |column: &str, value: Value| (column.to_owned(), value);
        let first = [cell("name", json!(side.name)), cell("place", json!(side.place))];
        let last = [cell("milliseconds", json!(side.microseconds as f64 / 1e3)), cell("fault", json!(side.fault))];
        let cells = first.into_iter().chain(side_cells(side)).chain(last);
        row.extend(cells.map(|(column, value)| (format!("{column}_{number}"), value)));
    }
    row
}

/// The moves of many games, column by column, since a data frame is built far sooner from columns than from rows.
#[derive(Default, Serialize)]
struct MoveColumns {
    game: Vec<u64>,
    ply: Vec<u64>,
    kind: Vec<plotwright::MoveKind>,
    seat: Vec<Option<usize>>,
    entrant: Vec<Option<String>>,
    r#move: Vec<String>,
    action: Vec<Option<plotwright::Action>>,
    plot: Vec<Option<String>>,
    dealt_to: Vec<Option<usize>>,
}

impl MoveColumns {
    fn add(&mut self, replay: &plotwright::Replay) -> Result<()> {
        cancel::check()?;
        for played in replay.moves()? {
            self.game.push(replay.record().game);
            self.ply.push(played.ply);
            self.kind.push(played.kind);
            self.seat.push(played.seat);
            self.entrant.push(played.entrant);
            self.r#move.push(played.name);
            self.action.push(played.action);
            self.plot.push(played.plot);
            self.dealt_to.push(played.dealt_to);
        }
        Ok(())
    }
}

/// One recorded game.
#[pyclass(frozen, module = "plotwright._core")]
pub struct Replay(Arc<plotwright::Replay>);

#[pymethods]
impl Replay {
    fn answer(&self, py: Python<'_>) -> PyResult<Answer> {
        let replay = self.0.clone();
        running::run(py, None, move |_| Ok(Answer::new(&replay, &replay.json()?)))
    }

    fn html(&self, py: Python<'_>) -> PyResult<String> {
        let replay = self.0.clone();
        running::run(py, None, move |_| replay.html())
    }

    fn svg(&self, py: Python<'_>, at: Option<u64>) -> PyResult<String> {
        let replay = self.0.clone();
        running::run(py, None, move |_| replay.svg(at))
    }

    fn gif(&self, py: Python<'_>, start: Option<u64>) -> PyResult<Vec<u8>> {
        let replay = self.0.clone();
        running::run(py, None, move |_| replay.gif(start))
    }
}
