//! Each entrant's statistics for the report, in the format of `StoredEntrant` in `report/data.js`. Maps are written as
//! lists of pairs, because users choose the keys, and a JavaScript object treats some keys specially.

use plotwright_arena::{GameCounts, Standing, Standings};
use plotwright_core::Ranking;
use plotwright_core::text::printable;
use serde_json::{Value, json};

use crate::format::{place_numbers, shares_of};

/// The total number of points in the scatter charts, divided equally among the entrants.
const MAX_DOTS: usize = 30_000;

/// The statistics of all the entrants, best first.
pub fn all(standings: &Standings) -> Value {
    let ranks = standings.ranks();
    let placed = |(row, (place, is_shared)): (&Standing, (usize, bool))| {
        let mut entrant = entrant(row, standings, &ranks);
        entrant["place"] = format!("{place}{}", if is_shared { "=" } else { "" }).into();
        entrant
    };
    standings.rows.iter().zip(place_numbers(standings)).map(placed).collect()
}

fn entrant(row: &Standing, standings: &Standings, ranks: &[usize]) -> Value {
    let tally = &row.tally;
    let figures = tally.figures.of_game(standings.rules.info());
    let mut against = Vec::new();
    for (&rival, &GameCounts { wins, draws, losses }) in &tally.against {
        let score = standings.score_against(row, &standings.rows[ranks[rival]]);
        // Six digits are more than the page shows, and keep a large crosstable small.
        let score = score.map(|score| format!("{score:.5e}").parse().unwrap_or(score));
        against.extend([json!(ranks[rival]), json!(wins), json!(draws), json!(losses), json!(score)]);
    }
    let sample = tally.sample.iter().take(MAX_DOTS / standings.rows.len());
    let fault = |(reason, game): (&String, &u64)| json!({ "reason": printable(reason), "game": game });
    json!({
        "name": printable(&row.name),
        "elo": row.elo,
        "eloError": row.elo_error,
        "wins": row.wins,
        "draws": row.draws,
        "losses": row.losses,
        "forfeits": row.forfeits,
        "points": row.points(None),
        "score": row.mean_score,
        "scoreError": if standings.ranking() == Ranking::Score { row.score_error } else { row.score_stderr },
        "places": tally.places,
        "moves": tally.moves.mean(),
        "nodes": row.nodes_per_move,
        "milliseconds": row.ms_per_move,
        "figures": pairs(figures.iter().map(|figure| (figure.title(), figure.value))),
        "stats": pairs(tally.figures.stats()),
        "plots": pairs(shares_of(&tally.plots)),
        "reached": Vec::from_iter(tally.figures.reached()),
        "faults": tally.faults.iter().map(fault).collect::<Value>(),
        "scores": Vec::from_iter(&tally.scores),
        "sample": sample.map(|game| json!([game.moves, game.score])).collect::<Value>(),
        "against": against,
    })
}

fn pairs(named: impl IntoIterator<Item = (impl AsRef<str>, f64)>) -> Value {
    named.into_iter().map(|(name, value)| json!([printable(name.as_ref()), value])).collect()
}
