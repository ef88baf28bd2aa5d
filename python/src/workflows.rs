//! The workflows. Each keyword goes to the builder's method of the same name.

use std::path::PathBuf;
use std::sync::mpsc;

use plotwright::{
    Compare, Error, Explain, Exploit, Format, Play, Ranking, Registry, Review, Rules, Test, Tournament, Train, Tune,
};
use plotwright_search::SettingValue;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::cluster::Cluster;
use crate::errors::{guarded, raised};
use crate::keywords::{Entrant, Keywords, Ron, Values};
use crate::results::{Answer, Folder, Played};
use crate::running;

/// The keywords that the Python side gathers into `position`, so that an error can suggest them.
const POSITION: &[&str] =
    &["moves", "queue", "hold", "bag", "bank", "incoming", "combo", "back_to_back", "solid", "rival"];

/// For each `name: Type`, calls `builder.name(value)` if that keyword is given. `&` passes the value by reference.
macro_rules! pass {
    ($builder:ident, $keywords:ident; $($name:ident: $type:ty $(as $borrow:tt)?),*) => {$(
        if let Some(value) = $keywords.get::<$type>(stringify!($name))? {
            $builder = $builder.$name($($borrow)? value);
        }
    )*};
}

macro_rules! pass_common {
    ($builder:ident, $keywords:ident) => {
        pass!($builder, $keywords; rules: Rules as &, plot: String as &, budget: u64, seed: u64);
        pass!($builder, $keywords; interpret: bool, allow_programs: bool, script_root: PathBuf);
        for (field, Ron(value)) in $keywords.entries("rule")? {
            $builder = $builder.rule(&field, &value);
        }
        for (weight, value) in $keywords.entries("set")? {
            $builder = $builder.set(&weight, value);
        }
        for (key, value) in $keywords.entries::<SettingValue>("search")? {
            $builder = $builder.search(&key, value);
        }
    };
}

macro_rules! pass_for_games {
    ($builder:ident, $keywords:ident) => {
        pass_common!($builder, $keywords);
        pass!($builder, $keywords; games: u64, max_moves: u64, opening: u32, threads: usize);
        $builder = $builder.draw_seed(true);
    };
}

/// The Python side has turned `cluster`, or any kind of executor, into a `Cluster`.
macro_rules! pass_for_outside {
    ($builder:ident, $keywords:ident) => {
        pass!($builder, $keywords; think: u64, executor: Cluster);
        $keywords = $keywords.beside(&["cluster"]);
    };
}

macro_rules! pass_position {
    ($builder:ident, $keywords:ident) => {
        pass!($builder, $keywords; board: PathBuf);
        for (option, value) in $keywords.entries::<String>("position")? {
            $builder = $builder.position(&option, &value);
        }
    };
}

/// Runs a builder on another thread, with its reports sent to `listener`.
macro_rules! run {
    ($listener:ident, $builder:ident => $work:expr) => {
        running::run($listener.py(), Some($listener), move |reporter| {
            let $builder = $builder.on_message(reporter.of_messages()).on_progress(reporter.of_progress());
            $work
        })
    };
}

#[pyfunction]
pub fn play(entrant: Entrant, options: Bound<'_, PyDict>, listener: &Bound<'_, PyAny>) -> PyResult<Played> {
    let mut keywords = Keywords::new(options);
    let (lister, listed) = mpsc::channel();
    let mut play = Play::new(entrant.inner).record(true).on_game(move |record| drop(lister.send(record.clone())));
    pass_for_games!(play, keywords);
    pass_for_outside!(play, keywords);
    pass_position!(play, keywords);
    pass!(play, keywords; reload: bool, trace: PathBuf, csv: PathBuf);
    let html = keywords.get::<PathBuf>("html")?;
    keywords.beside(POSITION).beside(&["progress"]).finish("`play`")?;
    run!(listener, play => {
        html.as_deref().map_or(Ok(()), plotwright_files::protect_input)?;
        let summary = play.for_report(html.is_some()).run()?;
        html.map_or(Ok(()), |path| summary.write_report(path))?;
        // If the game's rules were edited, the summary is of the games since then.
        let mut records: Vec<_> = listed.try_iter().collect();
        records.drain(..records.len() - summary.games() as usize);
        Ok(Played { summary, records })
    })
}

/// `file` is a tournament file, which takes the place of the entrants.
#[pyfunction]
pub fn tournament(
    entrants: Vec<Entrant>,
    file: Option<PathBuf>,
    folder: PathBuf,
    options: Bound<'_, PyDict>,
    listener: &Bound<'_, PyAny>,
) -> PyResult<Folder> {
    let mut keywords = Keywords::new(options);
    let read = |path: PathBuf| guarded(|| Tournament::from_file(path, &Registry::bundled()));
    let mut cup = file.map(read).transpose()?.unwrap_or_default();
    for entrant in entrants {
        cup = cup.entrant(entrant.inner);
    }
    pass_for_games!(cup, keywords);
    pass_for_outside!(cup, keywords);
    pass!(cup, keywords; rank: Ranking, format: Format, rounds: u64, title: String as &, max_ms: f64);
    pass!(cup, keywords; openings: PathBuf, allow_bundled: bool, skip_broken: bool, update: bool);
    for (key, Values(values)) in keywords.entries("vary")? {
        cup = cup.vary(&key, values);
    }
    if let Some(shard) = keywords.get::<String>("shard")? {
        let numbers = shard.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let (index, count) = numbers.ok_or_else(|| raised(Error::usage("write `shard` as K/N, such as \"2/8\"")))?;
        cup = cup.shard(index, count);
    }
    keywords.beside(&["out", "progress"]).finish("`tournament`")?;
    run!(listener, cup => cup.store_in(folder).map(|(results, update)| Folder::new(results, update)))
}

#[pyfunction]
pub fn compare(a: Entrant, b: Entrant, options: Bound<'_, PyDict>, listener: &Bound<'_, PyAny>) -> PyResult<Answer> {
    let mut keywords = Keywords::new(options);
    let (elo0, elo1) = (keywords.get("elo0")?.unwrap_or(0.0), keywords.get("elo1")?.unwrap_or(10.0));
    let mut compare = Compare::new(a.inner, b.inner).elo(elo0, elo1);
    pass_for_games!(compare, keywords);
    pass_for_outside!(compare, keywords);
    pass!(compare, keywords; openings: PathBuf, rank: Ranking);
    keywords.beside(&["progress"]).finish("`compare`")?;
    run!(listener, compare => compare.run().map(|found| Answer::new(&found, &found.json())))
}

#[pyfunction]
pub fn explain(entrant: Entrant, options: Bound<'_, PyDict>, listener: &Bound<'_, PyAny>) -> PyResult<Answer> {
    let mut keywords = Keywords::new(options);
    let mut explain = Explain::new(entrant.inner);
    pass_common!(explain, keywords);
    pass_position!(explain, keywords);
    pass!(explain, keywords; seat: usize, top: usize, previous_plot: String as &, save: PathBuf, add_to: PathBuf);
    match (keywords.get::<PathBuf>("folder")?, keywords.get("game")?, keywords.get("move")?) {
        (Some(folder), Some(game), Some(move_number)) => explain = explain.stored(folder, game, move_number),
        (None, None, None) => {}
        _ => return Err(raised(Error::usage("a stored position needs all of `folder`, `game` and `move`"))),
    }
    keywords.beside(POSITION).beside(&["progress"]).finish("`explain`")?;
    run!(listener, explain => explain.run().map(|ranked| Answer::new(&ranked, &ranked.json())))
}

#[pyfunction]
pub fn review(
    folder: PathBuf,
    entrant: Option<Entrant>,
    judge: Option<Entrant>,
    options: Bound<'_, PyDict>,
    listener: &Bound<'_, PyAny>,
) -> PyResult<Answer> {
    let mut keywords = Keywords::new(options);
    let mut review = entrant.into_iter().fold(Review::new(folder), |review, entrant| review.entrant(entrant.inner));
    review = judge.into_iter().fold(review, |review, judge| review.judge(judge.inner));
    pass_common!(review, keywords);
    pass!(review, keywords; game: u64, top: usize, threads: usize);
    keywords.beside(&["entrant", "judge", "progress"]).finish("`review`")?;
    run!(listener, review => review.run().map(|reviewed| Answer::new(&reviewed, &reviewed.json())))
}

#[pyfunction]
pub fn test(entrant: Entrant, options: Bound<'_, PyDict>, listener: &Bound<'_, PyAny>) -> PyResult<Answer> {
    let mut keywords = Keywords::new(options);
    let mut test = Test::new(entrant.inner);
    pass_common!(test, keywords);
    pass!(test, keywords; suite: PathBuf, threads: usize);
    let reloads = keywords.get("reload")?.unwrap_or(false);
    keywords.beside(&["progress"]).finish("`test`")?;
    running::run(listener.py(), Some(listener), move |reporter| {
        let test = test.on_message(reporter.of_messages()).on_progress(reporter.of_progress());
        let tell = reporter.of_messages();
        let show = |outcome: &plotwright::Result<_>| match outcome {
            Ok(tested) => tell(&format!("{tested}")),
            Err(error) => tell(&format!("the suite did not run: {error}")),
        };
        let tested = if reloads { test.run_at_each_save(show) } else { test.run() }?;
        Ok(Answer::new(&tested, &tested.json()))
    })
}

#[pyfunction]
pub fn tune(
    entrant: Entrant,
    rivals: Vec<Entrant>,
    options: Bound<'_, PyDict>,
    listener: &Bound<'_, PyAny>,
) -> PyResult<Answer> {
    let mut keywords = Keywords::new(options);
    let mut tune = rivals.into_iter().fold(Tune::new(entrant.inner), |tune, rival| tune.against(rival.inner));
    pass_for_games!(tune, keywords);
    pass_for_outside!(tune, keywords);
    pass!(tune, keywords; openings: PathBuf, rank: Ranking);
    pass!(tune, keywords; generations: u64, out: PathBuf, population: u64, margin: f64, handicap: bool);
    keywords.beside(&["against", "progress"]).finish("`tune`")?;
    run!(listener, tune => tune.run().map(|tuned| Answer::new(&tuned, &tuned.json())))
}

#[pyfunction]
pub fn train(
    entrant: Entrant,
    rivals: Vec<Entrant>,
    options: Bound<'_, PyDict>,
    listener: &Bound<'_, PyAny>,
) -> PyResult<Answer> {
    check_one_budget(&options)?;
    let mut keywords = Keywords::new(options);
    let mut train = rivals.into_iter().fold(Train::new(entrant.inner), |train, rival| train.against(rival.inner));
    pass_for_games!(train, keywords);
    pass!(train, keywords; rank: Ranking, minutes: f64, test_games: u64, executor: Cluster);
    keywords.beside(&["against", "cluster", "progress"]).finish("`train`")?;
    run!(listener, train => train.run().map(|trained| Answer::new(&trained, &trained.json())))
}

#[pyfunction]
pub fn exploit(entrant: Entrant, options: Bound<'_, PyDict>, listener: &Bound<'_, PyAny>) -> PyResult<Answer> {
    check_one_budget(&options)?;
    let mut keywords = Keywords::new(options);
    let mut exploit = Exploit::new(entrant.inner);
    pass_common!(exploit, keywords);
    pass!(exploit, keywords; minutes: f64, games: u64, max_moves: u64, threads: usize);
    keywords.beside(&["progress"]).finish("`exploit`")?;
    run!(listener, exploit => exploit.run().map(|found| Answer::new(&found, &found.json())))
}

fn check_one_budget(options: &Bound<'_, PyDict>) -> PyResult<()> {
    let is_given = |name: &&str| options.get_item(name).is_ok_and(|it| it.is_some_and(|it| !it.is_none()));
    if ["games", "minutes"].iter().all(is_given) {
        return Err(raised(Error::usage("give `minutes` or `games`, but not both")));
    }
    Ok(())
}
