//! Says in plain words who won a tournament, and whether the lead is statistically significant.

use plotwright_arena::stats::{Estimate, is_below_half};
use plotwright_arena::{GameCounts, Standing, Standings};
use plotwright_core::Ranking;
use plotwright_core::text::{counted, grouped, printable};
use serde::Serialize;

use crate::format::{EPSILON, estimate, figure, merit};

/// A lead with zero variance is trusted only after this many seeds, since fewer could all agree by chance.
const MIN_SEEDS_FOR_ZERO_VARIANCE: usize = 6;

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub headline: String,
    pub detail: String,
    /// Whether the leader's margin over the runner-up is statistically significant.
    pub is_clear: bool,
}

impl Verdict {
    /// Returns `None` if fewer than two entrants have played.
    pub fn of(standings: &Standings) -> Option<Self> {
        let played: Vec<&Standing> = standings.rows.iter().filter(|row| row.games() > 0).collect();
        let [first, second, rest @ ..] = &played[..] else { return None };
        let is_clear = is_clearly_ahead(standings, first, second);
        let mut sentences = vec![comparison(standings, first, second, is_clear)];
        sentences.extend(head_to_head(standings, first, second));
        let may_be_best = |rival: &&&Standing| {
            !is_clearly_ahead(standings, first, rival) && !is_surely_beaten(standings, rival, None)
        };
        if let [rival, more @ ..] = &rest.iter().filter(may_be_best).collect::<Vec<_>>()[..]
            && standings.lead(first, rival).error.is_finite()
        {
            let others =
                if more.is_empty() { String::new() } else { format!(" and {}", counted(more.len() as u64, "other")) };
            sentences.push(format!("{}{others} cannot be ruled out as the best.", printable(&rival.name)));
        }
        Some(Self { headline: headline(standings, &played), detail: sentences.join(" "), is_clear })
    }
}

fn is_clearly_ahead(standings: &Standings, first: &Standing, rival: &Standing) -> bool {
    let lead = standings.lead(first, rival);
    if let Some(scores) = &standings.scores
        && lead.error < EPSILON
        && !standings.has_repeats
        && scores.blocks(first.entrant).min(scores.blocks(rival.entrant)) < MIN_SEEDS_FOR_ZERO_VARIANCE
    {
        return false;
    }
    lead.value > EPSILON && (lead.value > lead.error || is_surely_beaten(standings, rival, Some(first)))
}

/// Whether `row` took significantly less than half of the points against `rival`, or against everyone if that is
/// `None`. Ratings cannot show this for an entrant that lost nearly every game, because its interval is very wide.
fn is_surely_beaten(standings: &Standings, row: &Standing, rival: Option<&Standing>) -> bool {
    let games = match rival {
        Some(rival) => row.tally.against.get(&rival.entrant).map_or(0, |counts| counts.games()),
        // Count performances, not results: in a race or a melee, one performance is scored against several rivals.
        None => row.tally.score.count,
    };
    standings.ranking() == Ranking::Wins
        && (rival.is_none() || !standings.has_repeats)
        && row.points(rival).is_some_and(|share| is_below_half(share, games))
}

/// The sentence that names the winner. `rows` must hold at least two entrants, best first.
fn headline(standings: &Standings, rows: &[&Standing]) -> String {
    let [first, second] = [rows[0], rows[1]].map(|row| printable(&row.name));
    if standings.champion.is_some() {
        return format!("{first} wins the knockout, after a final against {second}.");
    }
    if rows.iter().all(|row| row.forfeits == row.games()) {
        return "Nobody wins: every game was forfeited by all.".to_owned();
    }
    let so_far = if standings.is_finished { "" } else { " so far" };
    match rows.iter().filter(|row| merit(standings, rows[0]) - merit(standings, row) < EPSILON).count() {
        1 if standings.is_finished => format!("{first} wins."),
        1 => format!("{first} leads so far."),
        2 => format!("{first} and {second} share first place{so_far}."),
        sharing => format!("{first}, {second} and {} share first place{so_far}.", counted(sharing as u64 - 2, "other")),
    }
}

fn comparison(standings: &Standings, first: &Standing, second: &Standing, is_clear: bool) -> String {
    let lead = standings.lead(first, second);
    let [first, second] = [first, second].map(|row| printable(&row.name));
    let (gap, stands_higher) = match standings.ranking() {
        Ranking::Wins => (format!("{:.0} ± {:.0} Elo", lead.value.abs(), lead.error), "is rated higher"),
        Ranking::Score => {
            let gap = estimate(Estimate { value: lead.value.abs(), ..lead });
            (format!("{gap} in mean {}", standings.rules.properties().score_name), "scored more")
        }
    };
    if lead.value.abs() < EPSILON {
        format!("These games do not tell {first} and {second} apart.")
    } else if is_clear && lead.value > lead.error {
        format!("{first} is really ahead of {second}: a lead of {gap} is more than luck explains.")
    } else if is_clear {
        format!("{first} is really ahead of {second}, though the games are too few to say how far.")
    } else if lead.value < 0.0 {
        format!("{first} is not clearly ahead of {second}, who {stands_higher}, by {gap}.")
    } else if lead.value > lead.error || lead.error.is_infinite() {
        format!("{first} is ahead of {second} by {gap}. The games are too few to say whether that is luck.")
    } else {
        format!("{first} is not clearly ahead of {second}: luck could explain a lead of {gap}. More games may tell.")
    }
}

fn head_to_head(standings: &Standings, first: &Standing, second: &Standing) -> Option<String> {
    let [name, rival] = [first, second].map(|row| printable(&row.name));
    if standings.ranking() == Ranking::Score {
        let own = figure(standings.score_against(first, second)?);
        let theirs = figure(standings.score_against(second, first)?);
        return Some(format!("Between the two, {name} averaged {own}, and {rival} {theirs}."));
    }
    let &GameCounts { wins, draws, losses } = first.tally.against.get(&second.entrant)?;
    let [wins, drawn, losses] = [wins, draws, losses].map(grouped);
    Some(match (standings.has_multiplayer_games(), draws) {
        (true, 0) => format!("{name} finished ahead of {rival} in {wins} games, and behind in {losses}."),
        (true, _) => {
            format!("{name} finished ahead of {rival} in {wins} games, level in {drawn} and behind in {losses}.")
        }
        (false, 0) => format!("Between the two, {name} won {wins} and lost {losses}."),
        (false, _) => format!("Between the two, {name} won {wins}, drew {drawn} and lost {losses}."),
    })
}
