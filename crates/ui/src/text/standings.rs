//! Standings, for the terminal and as JSON.

use plotwright_arena::{GameCounts, GameFigure, Manifest, Results, Standing, Standings};
use plotwright_core::Ranking;
use plotwright_core::text::{counted, grouped, printable};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::sweeps;
use super::verdict::Verdict;
use crate::format::{
    add_figures, amount, elo, estimate, figure, percent, place_numbers, plot_shares, shares_of, stats_text, table,
    whole_percent,
};

/// A crosstable of more entrants is too wide for a terminal; the report has it.
const WIDEST_CROSSTABLE: usize = 12;

/// The main table of the standings, with one row per entrant, best first.
pub fn ranking_table(standings: &Standings) -> String {
    let score = format!("mean {}", standings.rules.properties().score_name);
    let score_with_interval = format!("{score} (95%)");
    let is_by_score = standings.ranking() == Ranking::Score;
    let row = |(row, (rank, _)): (&Standing, (usize, bool))| {
        let merit = if is_by_score { estimate(row.score()) } else { elo(row.rating()) };
        let mut cells = vec![rank.to_string(), row.name.clone(), merit];
        cells.extend([row.wins, row.draws, row.losses, row.forfeits].map(grouped));
        cells.push(row.points(None).map_or("-".to_owned(), percent));
        cells.extend((!is_by_score).then(|| figure(row.mean_score)));
        let has_moved = row.tally.moves.mean() > 0.0;
        cells.extend(
            [row.nodes_per_move, row.ms_per_move].map(|cost| if has_moved { figure(cost) } else { "-".into() }),
        );
        cells
    };
    let merit = if is_by_score { &score_with_interval } else { "Elo (95%)" };
    let mut header = vec!["#", "entrant", merit, "won", "drawn", "lost", "forfeits", "points"];
    header.extend((!is_by_score).then_some(&*score));
    header.extend(["nodes/move", "ms/move"]);
    table(&header, standings.rows.iter().zip(place_numbers(standings)).map(row), &[1])
}

/// The full results of a tournament: ranking table, verdict, crosstable, statistics and forfeits.
pub fn text(results: &Results, standings: &Standings) -> String {
    let admission = &results.manifest.admission;
    let rows = &standings.rows;
    let mut text: String = admission.title.iter().map(|title| printable(title) + "\n").collect();
    text += &format!("{}\n", subtitle(results, standings));
    text.extend(admission.conditions().into_iter().map(|sentence| sentence + "\n"));
    text += &format!("\n{}", ranking_table(standings));
    if let Some(verdict) = Verdict::of(standings) {
        text += &format!("\n{}\n{}\n", verdict.headline, verdict.detail);
    }
    if standings.champion.is_some() {
        text += "The table is in order of the round reached.\n";
    }
    if (3..=WIDEST_CROSSTABLE).contains(&rows.len()) {
        text += &format!("\n{}", crosstable(standings));
    }
    if standings.has_multiplayer_games() {
        text += &format!("\n{}", places(rows));
    }
    text += &sweeps::text(&results.manifest.sweeps(), standings);
    text += &game_figures(standings);
    text += &remarks(rows, "decisions in each plot", |row| plot_shares(&row.tally.plots));
    text += &remarks(rows, "mean stats", |row| stats_text(row.tally.figures.stats()));
    for row in rows.iter().filter(|row| row.forfeits > 0) {
        text += &format!("\n{} forfeited {}:\n", printable(&row.name), counted(row.forfeits, "game"));
        text.extend(
            row.tally.faults.iter().map(|(reason, game)| format!("  {} (first in game {game})\n", printable(reason))),
        );
    }
    if !admission.skipped.is_empty() {
        let table_rows = admission.skipped.iter().map(|skipped| vec![skipped.name.clone(), skipped.reason.clone()]);
        text += &format!("\n{}", table(&["left out", "reason"], table_rows, &[0, 1]));
    }
    text
}

pub fn subtitle(results: &Results, standings: &Standings) -> String {
    let schedule = &results.manifest.schedule;
    let games = counted(standings.games, "game");
    // A cup's seed is kept secret, because an entrant who knew it could submit a script that knows the deals.
    let seed = if results.manifest.admission.is_cup { String::new() } else { format!(", seed {}", schedule.seed) };
    format!("{} under {}: {games}{seed}", schedule.format.name(), results.config.rules)
}

/// A table of each entrant's game-specific statistics, or an empty string if the game has none.
fn game_figures(standings: &Standings) -> String {
    let mut titles = Vec::new();
    let mut rows = Vec::new();
    for row in &standings.rows {
        let figures = row.tally.figures.of_game(standings.rules.info());
        if !figures.is_empty() {
            titles = figures.iter().map(GameFigure::title).collect();
            let cells = figures.iter().map(|figure| amount(figure.value));
            rows.push(std::iter::once(printable(&row.name)).chain(cells).collect());
        }
    }
    let header: Vec<&str> = std::iter::once("entrant").chain(titles.iter().map(String::as_str)).collect();
    if rows.is_empty() { String::new() } else { format!("\n{}", table(&header, rows, &[0])) }
}

/// A two-column table of entrants and their remarks, without the entrants whose remark is empty.
fn remarks(rows: &[Standing], title: &str, remark: impl Fn(&Standing) -> String) -> String {
    let mut table_rows: Vec<Vec<String>> = rows.iter().map(|row| vec![row.name.clone(), remark(row)]).collect();
    table_rows.retain(|cells| !cells[1].is_empty());
    if table_rows.is_empty() { String::new() } else { format!("\n{}", table(&["entrant", title], table_rows, &[0, 1])) }
}

/// The head-to-head table. It shows mean scores if entrants are ranked by a score that depends on the opponent, and
/// otherwise the percentage of points.
fn crosstable(standings: &Standings) -> String {
    let rows = &standings.rows;
    let has_scores = rows.iter().any(|rival| standings.score_against(&rows[0], rival).is_some());
    let title = if has_scores {
        let are_partners = standings.rules.properties().is_cooperative();
        format!("mean {} {}", standings.rules.properties().score_name, if are_partners { "with" } else { "against" })
    } else if standings.has_multiplayer_games() {
        "finished ahead of".to_owned()
    } else {
        "points against".to_owned()
    };
    let cell = |row: &Standing, rival: &Standing| {
        let cell = if has_scores {
            standings.score_against(row, rival).map(figure)
        } else {
            row.points(Some(rival)).map(whole_percent)
        };
        cell.unwrap_or_else(|| "-".to_owned())
    };
    let ranks: Vec<String> = (1..=rows.len()).map(|rank| rank.to_string()).collect();
    let mut header = vec!["#", &title];
    header.extend(ranks.iter().map(String::as_str));
    let table_row = |(row, rank): (&Standing, &String)| {
        [rank.clone(), row.name.clone()].into_iter().chain(rows.iter().map(|rival| cell(row, rival))).collect()
    };
    table(&header, rows.iter().zip(&ranks).map(table_row), &[1])
}

/// How often each entrant came first, second and so on.
fn places(rows: &[Standing]) -> String {
    let count = rows.iter().map(|row| row.tally.places.len()).max().unwrap_or(0);
    let places: Vec<String> = (1..=count).map(|place| format!("place {place}")).collect();
    let header: Vec<&str> = std::iter::once("entrant").chain(places.iter().map(String::as_str)).collect();
    let table_row =
        |row: &Standing| std::iter::once(row.name.clone()).chain(row.tally.places.iter().map(grouped)).collect();
    table(&header, rows.iter().map(table_row), &[0])
}

/// The standings as JSON. They are serialised row by row, since a large crosstable would take a gigabyte as a `Value`.
#[derive(Serialize)]
pub struct Json<'a> {
    games: u64,
    #[serde(serialize_with = "serialize_rows")]
    standings: &'a Standings,
    notices: &'a [String],
    #[serde(flatten)]
    extra: Map<String, Value>,
}

impl<'a> Json<'a> {
    pub fn of_results(results: &Results, standings: &'a Standings, more: Map<String, Value>) -> Self {
        let Manifest { schedule, admission, .. } = &results.manifest;
        let fields = [
            ("seed", json!(schedule.seed)),
            ("format", json!(schedule.format)),
            ("rank", json!(standings.ranking())),
            ("rules", json!(results.config.rules.to_string())),
            ("title", json!(admission.title)),
            ("budget", json!(admission.caps.budget)),
            ("max_ms", json!(admission.caps.max_ms)),
            ("allow_bundled", json!(admission.allow_bundled)),
            ("verdict", json!(Verdict::of(standings))),
            ("sweeps", sweeps::json(&results.manifest.sweeps(), standings)),
            ("skipped", json!(admission.skipped)),
            ("copies", json!(admission.copies)),
        ];
        let extra = fields.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(more).collect();
        Self { games: standings.games, standings, notices: &standings.notices, extra }
    }
}

fn serialize_rows<S: Serializer>(standings: &Standings, serializer: S) -> Result<S::Ok, S::Error> {
    let ranks = standings.ranks();
    serializer.collect_seq(standings.rows.iter().map(|row| row_json(row, standings, &ranks)))
}

fn row_json(row: &Standing, standings: &Standings, ranks: &[usize]) -> Value {
    let mut met: Vec<(&usize, &GameCounts)> = row.tally.against.iter().collect();
    met.sort_by_key(|&(&rival, _)| ranks[rival]);
    let mut against = Map::new();
    for (&rival, counts) in met {
        let rival = &standings.rows[ranks[rival]];
        let mut results = json!(counts);
        if let Some(score) = standings.score_against(row, rival) {
            results["mean_score"] = score.into();
        }
        against.insert(rival.name.clone(), results);
    }
    let plots: Map<_, _> = shares_of(&row.tally.plots).map(|(plot, share)| (plot.to_owned(), share.into())).collect();
    let mut object = json!({
        "name": row.name,
        "games": row.games(),
        "wins": row.wins,
        "draws": row.draws,
        "losses": row.losses,
        "forfeits": row.forfeits,
        "elo": row.elo,
        "elo_error": row.elo_error,
        "ms_per_move": row.ms_per_move,
        "nodes_per_move": row.nodes_per_move,
        "mean_score": row.mean_score,
        "score_stderr": row.score_stderr,
        "score_error": row.score_error,
        "places": row.tally.places,
        "mean_moves": row.tally.moves.mean(),
        "plots": plots,
        "forfeit_reasons": row.tally.faults.keys().collect::<Vec<_>>(),
    });
    add_figures(&mut object, &row.tally.figures, standings.rules.info());
    object["against"] = against.into();
    object
}
