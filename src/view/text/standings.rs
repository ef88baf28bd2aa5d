//! Standings, for the terminal and as JSON.

use std::fmt;

use serde_json::{Map, Value, json};

use super::verdict::Verdict;
use crate::arena::{GameCounts, Manifest, Results, Standing, Standings};
use crate::game::GameInfo;
use crate::text::{counted, grouped, printable};
use crate::view::format::{
    FigureTable, add_figures, elo, figure, percent, plot_shares, shares_of, stats_text, table, whole_percent,
};

/// A crosstable of more entrants is too wide for a terminal; the report has it.
const WIDEST_CROSSTABLE: usize = 12;

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = format!("mean {}", self.rules.set.score_name());
        let row = |(row, rank): (&Standing, usize)| {
            let mut cells = vec![rank.to_string(), row.name.clone(), elo(row.rating())];
            cells.extend([row.wins, row.draws, row.losses, row.forfeits].map(grouped));
            cells.push(row.points(None).map_or("-".to_owned(), percent));
            cells.extend([row.mean_score, row.nodes_per_move, row.ms_per_move].map(figure));
            cells
        };
        let header = [
            "#",
            "entrant",
            "Elo (95%)",
            "won",
            "drawn",
            "lost",
            "forfeits",
            "points",
            &score,
            "nodes/move",
            "ms/move",
        ];
        f.write_str(&table(&header, self.rows.iter().zip(1..).map(row), &[1]))
    }
}

/// The table, and all that goes with it.
pub fn text(results: &Results, standings: &Standings) -> String {
    let admission = &results.manifest.admission;
    let rows = &standings.rows;
    let mut text: String = admission.title.iter().map(|title| printable(title) + "\n").collect();
    text += &format!("{}\n", subtitle(results, standings));
    text.extend(admission.conditions().into_iter().map(|sentence| sentence + "\n"));
    text += &format!("\n{standings}");
    if let Some(verdict) = Verdict::of(standings) {
        text += &format!("\n{}\n{}\n", verdict.headline, verdict.detail);
    }
    if standings.champion.is_some() {
        text += "The table is in order of the round reached.\n";
    }
    if (3..=WIDEST_CROSSTABLE).contains(&rows.len()) {
        text += &format!("\n{}", crosstable(rows));
    }
    let figures = FigureTable::new(standings);
    if !figures.rows.is_empty() {
        let header: Vec<&str> = std::iter::once("entrant").chain(figures.titles.iter().map(String::as_str)).collect();
        text += &format!("\n{}", table(&header, figures.rows, &[0]));
    }
    text += &remarks(rows, "decisions in each plot", |row| plot_shares(&row.tally.plots));
    text += &remarks(rows, "mean stats", |row| stats_text(row.tally.figures.stats()));
    for row in rows.iter().filter(|row| row.forfeits > 0) {
        text += &format!("\n{} forfeited {}:\n", printable(&row.name), counted(row.forfeits, "game"));
        text.extend(
            row.tally.faults.iter().map(|(reason, game)| format!("  {} (first in game {game})\n", printable(reason))),
        );
    }
    if !admission.skipped.is_empty() {
        let lines = admission.skipped.iter().map(|skipped| vec![skipped.name.clone(), skipped.reason.clone()]);
        text += &format!("\n{}", table(&["left out", "reason"], lines, &[0, 1]));
    }
    text
}

pub fn subtitle(results: &Results, standings: &Standings) -> String {
    let schedule = &results.manifest.schedule;
    let games = counted(standings.games(), "game");
    format!("{} under {}: {games}, seed {}", schedule.format.name(), results.config.rules, schedule.seed)
}

/// A table of the entrants of which there is something to say.
fn remarks(rows: &[Standing], title: &str, remark: impl Fn(&Standing) -> String) -> String {
    let mut lines: Vec<Vec<String>> = rows.iter().map(|row| vec![row.name.clone(), remark(row)]).collect();
    lines.retain(|line| !line[1].is_empty());
    if lines.is_empty() { String::new() } else { format!("\n{}", table(&["entrant", title], lines, &[0, 1])) }
}

fn crosstable(rows: &[Standing]) -> String {
    let ranks: Vec<String> = (1..=rows.len()).map(|rank| rank.to_string()).collect();
    let mut header = vec!["#", "points against"];
    header.extend(ranks.iter().map(String::as_str));
    let mut lines = Vec::new();
    for (row, rank) in rows.iter().zip(&ranks) {
        let mut cells = vec![rank.clone(), row.name.clone()];
        cells.extend(rows.iter().map(|rival| row.points(Some(rival)).map_or("-".to_owned(), whole_percent)));
        lines.push(cells);
    }
    table(&header, lines, &[1])
}

/// Displays as a JSON object, a row at a time: as one value, a large crosstable would take a gigabyte.
pub struct Json<'a> {
    standings: &'a Standings,
    /// Further fields.
    extra: Map<String, Value>,
}

impl<'a> Json<'a> {
    pub fn of_results(results: &Results, standings: &'a Standings, more: Map<String, Value>) -> Self {
        let Manifest { schedule, admission, .. } = &results.manifest;
        let fields = [
            ("seed", json!(schedule.seed)),
            ("format", json!(schedule.format)),
            ("rules", json!(results.config.rules.to_string())),
            ("title", json!(admission.title)),
            ("budget", json!(admission.caps.budget)),
            ("max_ms", json!(admission.caps.max_ms)),
            ("allow_bundled", json!(admission.allow_bundled)),
            ("verdict", json!(Verdict::of(standings))),
            ("skipped", json!(admission.skipped)),
            ("copies", json!(admission.copies)),
        ];
        let extra = fields.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(more).collect();
        Self { standings, extra }
    }
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Standings { games, rows, notices, rules, .. } = self.standings;
        let ranks = self.standings.ranks();
        write!(f, "{{\"games\":{games},\"standings\":[")?;
        for (rank, row) in rows.iter().enumerate() {
            let separator = if rank == 0 { "" } else { "," };
            write!(f, "{separator}{}", row_json(row, rows, &ranks, rules.info()))?;
        }
        write!(f, "],\"notices\":{}", json!(notices))?;
        for (name, value) in &self.extra {
            write!(f, ",{}:{value}", json!(name))?;
        }
        f.write_str("}")
    }
}

fn row_json(row: &Standing, rows: &[Standing], ranks: &[usize], game: &GameInfo) -> Value {
    let mut met: Vec<(&usize, &GameCounts)> = row.tally.against.iter().collect();
    met.sort_by_key(|&(&rival, _)| ranks[rival]);
    let mut against = Map::new();
    for (&rival, counts) in met {
        against.insert(rows[ranks[rival]].name.clone(), json!(counts));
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
        "score_stderr": row.tally.score.stderr(),
        "mean_moves": row.tally.moves.mean(),
        "plots": plots,
        "forfeit_reasons": row.tally.faults.keys().collect::<Vec<_>>(),
    });
    add_figures(&mut object, &row.tally.figures, game);
    object["against"] = against.into();
    object
}
