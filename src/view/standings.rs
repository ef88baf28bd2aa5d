//! Standings, for the terminal and as JSON.

use std::fmt;

use serde_json::{Map, Value, json};

use super::{figure, percent, table};
use crate::arena::{Standing, Standings};
use crate::text::{counted, printable};

/// A crosstable of more entrants is too wide for a terminal; the report has it.
const WIDEST_CROSSTABLE: usize = 12;

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = format!("mean {}", self.rules.set.score_name());
        let row = |(row, rank): (&Standing, usize)| {
            let results = [row.wins, row.draws, row.losses, row.forfeits].map(crate::text::grouped);
            let figures =
                [row.points(None).map_or("-".to_owned(), percent), figure(row.mean_score), figure(row.ms_per_move)];
            [[rank.to_string(), row.name.clone(), super::elo((row.elo, row.elo_error))].as_slice(), &results, &figures]
                .concat()
        };
        let header = ["#", "entrant", "Elo (95%)", "won", "drawn", "lost", "forfeits", "points", &score, "ms/move"];
        f.write_str(&table(&header, self.rows.iter().zip(1..).map(row), &[1]))
    }
}

/// The table, and all that goes under it.
pub fn text(standings: &Standings) -> String {
    let (rows, mut text) = (&standings.rows, standings.to_string());
    if let Some(champion) = &standings.champion {
        text += &format!("\n{} wins the knockout. The table is in order of the round reached.\n", printable(champion));
    }
    if (3..=WIDEST_CROSSTABLE).contains(&rows.len()) {
        let numbers: Vec<String> = (1..=rows.len()).map(|rank| rank.to_string()).collect();
        let line = |(row, rank): (&Standing, &String)| {
            let cells = rows
                .iter()
                .map(|rival| row.points(Some(rival)).map_or("-".to_owned(), |share| format!("{:.0}%", 100.0 * share)));
            [rank.clone(), row.name.clone()].into_iter().chain(cells).collect()
        };
        let header: Vec<&str> = ["#", "points against"].into_iter().chain(numbers.iter().map(String::as_str)).collect();
        text += &format!("\n{}", table(&header, rows.iter().zip(&numbers).map(line), &[1]));
    }
    let plots: Vec<Vec<String>> = rows
        .iter()
        .filter(|row| !row.tally.plots.is_empty())
        .map(|row| vec![row.name.clone(), plot_shares(&row.plot_shares())])
        .collect();
    if !plots.is_empty() {
        text += &format!("\n{}", table(&["entrant", "decisions in each plot"], plots, &[0, 1]));
    }
    for row in rows.iter().filter(|row| row.forfeits > 0) {
        text += &format!("\n{} forfeited {}:\n", printable(&row.name), counted(row.forfeits, "game"));
        text.extend(
            row.tally.faults.iter().map(|(reason, game)| format!("  {} (first in game {game})\n", printable(reason))),
        );
    }
    text
}

pub fn plot_shares(shares: &[(&str, f64)]) -> String {
    shares.iter().map(|(plot, share)| format!("{plot} {:.0}%", 100.0 * share)).collect::<Vec<_>>().join(", ")
}

/// Displays as a JSON object, a row at a time: as one value, a large crosstable would take a gigabyte.
pub struct Json<'a> {
    pub standings: &'a Standings,
    /// Further fields.
    pub extra: Map<String, Value>,
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Standings { games, rows, notices, .. } = self.standings;
        let mut ranks = vec![0; rows.len()];
        for (rank, row) in rows.iter().enumerate() {
            ranks[row.entrant] = rank;
        }
        write!(f, "{{\"games\":{games},\"standings\":[")?;
        for (rank, row) in rows.iter().enumerate() {
            let separator = if rank == 0 { "" } else { "," };
            write!(f, "{separator}{}", row_json(row, rows, &ranks))?;
        }
        write!(f, "],\"notices\":{}", json!(notices))?;
        for (name, value) in &self.extra {
            write!(f, ",{}:{value}", json!(name))?;
        }
        f.write_str("}")
    }
}

fn row_json(row: &Standing, rows: &[Standing], ranks: &[usize]) -> Value {
    let mut met: Vec<(&usize, &[u64; 3])> = row.tally.against.iter().collect();
    met.sort_by_key(|&(&rival, _)| ranks[rival]);
    let mut against = Map::new();
    for (&rival, [losses, draws, wins]) in met {
        against.insert(rows[ranks[rival]].name.clone(), json!({ "wins": wins, "draws": draws, "losses": losses }));
    }
    let plots: Map<_, _> = row.plot_shares().into_iter().map(|(plot, share)| (plot.to_owned(), share.into())).collect();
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
        "mean_score": row.mean_score,
        "score_stderr": row.tally.score.stderr(),
        "mean_moves": row.tally.moves.mean(),
        "plots": plots,
        "forfeit_reasons": row.tally.faults.keys().collect::<Vec<_>>(),
    });
    object["against"] = against.into();
    object
}
