//! Each entrant's figures, as `report/data.js` describes them. Maps go as pairs, since users choose their keys.

use serde_json::{Value, json};

use crate::arena::{GameCounts, Standing, Standings};
use crate::text::printable;
use crate::view::format::shares_of;

/// Shared out between the entrants' scatter charts.
const MOST_DOTS: usize = 30_000;

/// Best first.
pub fn all(standings: &Standings) -> Value {
    let ranks = standings.ranks();
    standings.rows.iter().map(|row| entrant(row, standings, &ranks)).collect()
}

fn entrant(row: &Standing, standings: &Standings, ranks: &[usize]) -> Value {
    let tally = &row.tally;
    let figures = tally.figures.of_game(standings.rules.info());
    let mut against = Vec::new();
    for (&rival, &GameCounts { wins, draws, losses }) in &tally.against {
        if ranks[rival] > ranks[row.entrant] {
            against.extend([ranks[rival] as u64, wins, draws, losses]);
        }
    }
    let sample = tally.sample.iter().take(MOST_DOTS / standings.rows.len());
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
        "scoreError": tally.score.stderr(),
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
