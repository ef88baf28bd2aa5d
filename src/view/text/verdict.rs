//! Who won a tournament, and whether that can be trusted, in plain words.

use serde::Serialize;

use crate::arena::stats::Elo;
use crate::arena::{GameCounts, Standing, Standings};
use crate::text::{counted, grouped, printable};

/// Ratings that are nearer than this count as level.
const LEVEL: f64 = 1e-6;

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub headline: String,
    pub detail: String,
    /// Whether first's lead over second lies beyond its 95% interval.
    pub is_clear: bool,
}

impl Verdict {
    /// `None` unless two have played.
    pub fn of(standings: &Standings) -> Option<Self> {
        let played: Vec<&Standing> = standings.rows.iter().filter(|row| row.games() > 0).collect();
        let [first, second, rest @ ..] = &played[..] else { return None };
        let lead_over = |rival: &Standing| standings.ratings.lead(first.entrant, rival.entrant);
        let lead = lead_over(second);
        let mut sentences = vec![comparison(first, second, lead)];
        sentences.extend(own_games(first, second));
        let in_reach: Vec<&&Standing> = rest.iter().filter(|rival| !is_clear(lead_over(rival))).collect();
        if let [rival, more @ ..] = &in_reach[..] {
            let others =
                if more.is_empty() { String::new() } else { format!(" and {}", counted(more.len() as u64, "other")) };
            sentences.push(format!("{}{others} cannot be ruled out as the best.", printable(&rival.name)));
        }
        Some(Self { headline: headline(standings, &played), detail: sentences.join(" "), is_clear: is_clear(lead) })
    }
}

fn is_clear(lead: Elo) -> bool {
    lead.value > lead.error.max(LEVEL)
}

/// There are at least two rows.
fn headline(standings: &Standings, rows: &[&Standing]) -> String {
    let [first, second] = [rows[0], rows[1]].map(|row| printable(&row.name));
    if standings.champion.is_some() {
        return format!("{first} wins the knockout, after a final against {second}.");
    }
    let so_far = if standings.is_finished { "" } else { " so far" };
    match rows.iter().filter(|row| rows[0].elo - row.elo < LEVEL).count() {
        1 if standings.is_finished => format!("{first} wins."),
        1 => format!("{first} leads so far."),
        2 => format!("{first} and {second} share first place{so_far}."),
        sharing => format!("{first}, {second} and {} share first place{so_far}.", counted(sharing as u64 - 2, "other")),
    }
}

fn comparison(first: &Standing, second: &Standing, lead: Elo) -> String {
    let [first, second] = [first, second].map(|row| printable(&row.name));
    let gap = format!("{:.0} ± {:.0} Elo", lead.value.abs(), lead.error);
    if lead.value.abs() < LEVEL {
        format!("These games do not tell {first} and {second} apart.")
    } else if is_clear(lead) {
        format!("{first} is really ahead of {second}: a lead of {gap} is more than luck explains.")
    } else if lead.value > 0.0 {
        format!("{first} is not clearly ahead of {second}: luck could explain a lead of {gap}. More games may tell.")
    } else {
        format!("{first} is not clearly ahead of {second}, who is rated higher, by {gap}.")
    }
}

fn own_games(first: &Standing, second: &Standing) -> Option<String> {
    let &GameCounts { wins, draws, losses } = first.tally.against.get(&second.entrant)?;
    let [wins, losses] = [wins, losses].map(grouped);
    let name = printable(&first.name);
    Some(match draws {
        0 => format!("Between the two, {name} won {wins} and lost {losses}."),
        _ => format!("Between the two, {name} won {wins}, drew {} and lost {losses}.", grouped(draws)),
    })
}
