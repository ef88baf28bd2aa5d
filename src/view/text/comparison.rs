//! What `compare` says.

use serde_json::{Value, json};

use crate::arena::compare::{Comparison, SequentialTest, Verdict};
use crate::arena::stats::{Elo, LLR_BOUND, Lead, Z95};
use crate::game::Contest;
use crate::text::{counted, grouped, printable};
use crate::view::format::{self, figure, percent, table, with_error};

pub fn progress(comparison: &Comparison) -> String {
    format!("Elo {}, LLR {:.2} of ±{LLR_BOUND:.2}", lead_text(comparison.lead()), comparison.llr)
}

fn lead_text(lead: Lead) -> String {
    match (lead.low, lead.high) {
        (Some(low), None) => format!("at least {low:+.0}"),
        (None, Some(high)) => format!("at most {high:+.0}"),
        _ => format::elo(Elo { value: lead.elo, error: lead.error }),
    }
}

pub fn text(comparison: &Comparison, test: &SequentialTest<'_>) -> String {
    let names = test.contestants.map(|contestant| printable(contestant.name()));
    let score = test.config.rules.set.score_name();
    let row = |side: usize| {
        let points = if side == 0 { comparison.points() } else { 1.0 - comparison.points() };
        vec![
            names[side].clone(),
            percent(points),
            figure(comparison.sides[side].score.mean()),
            figure(comparison.sides[side].ms_per_move()),
            grouped(comparison.sides[side].forfeits),
        ]
    };
    let mut text =
        table(&["entrant", "points", &format!("mean {score}"), "ms/move", "forfeits"], [row(0), row(1)], &[0]);
    text += &format!("\npairs in which {} took 0, 0.5, 1, 1.5 and 2 points: {:?}\n", names[0], comparison.pairs.0);
    if comparison.verdict != Verdict::Repeated {
        text += &format!("{}\n", progress(comparison));
    }
    let contest = test.config.rules.set.contest();
    if contest != Contest::Survival && comparison.verdict != Verdict::Repeated {
        let lead = comparison.score_lead(contest);
        let basis = if contest == Contest::Race { "on the same seed" } else { "in a game" };
        let lead = with_error(lead.mean, Z95 * lead.stderr);
        text += &format!("{score}, {} less {} {basis}: {lead} (95%)\n", names[0], names[1]);
    }
    for (name, side) in names.iter().zip(&comparison.sides) {
        if let Some(reason) = &side.first_fault {
            text += &format!("{name} forfeited: {}\n", printable(reason));
        }
    }
    format!("{text}\n{}\n", sentence(comparison, test))
}

/// Who is better, by how much, and why the test stopped.
fn sentence(comparison: &Comparison, test: &SequentialTest<'_>) -> String {
    if comparison.games() == 0 {
        return "No pair of games was finished.".to_owned();
    }
    let [a, b] = test.contestants.map(|contestant| printable(contestant.name()));
    let lead = comparison.lead();
    let Lead { elo, error, .. } = lead;
    let is_bound = lead.low.is_none() || lead.high.is_none();
    let games = counted(comparison.games(), "game");
    let SequentialTest { elo0, elo1, .. } = test;
    let (leader, other) = if elo > 0.0 { (&a, &b) } else { (&b, &a) };
    let least_lead = elo.abs() - error;
    let finding = if elo.abs() <= error {
        format!("Neither is clearly better: {a} stands at {} Elo against {b}", lead_text(lead))
    } else if matches!(comparison.points(), 0.0 | 1.0) {
        format!("{leader} won every game against {other}, a lead of at least {least_lead:.0} Elo")
    } else if is_bound {
        format!("{leader} is better than {other}, by at least {least_lead:.0} Elo")
    } else {
        format!("{leader} is better than {other}, by {:.0} ± {error:.0} Elo", elo.abs())
    };
    match comparison.verdict {
        Verdict::Identical => format!("{a} and {b} are identical: they made the same moves in all {games}."),
        Verdict::Repeated => format!(
            "{a} and {b} replay the same game again and again, since nothing in it is left to luck, so no test can \
             decide. Try `--opening 4`, which starts each pair of games with random moves."
        ),
        Verdict::H1 => {
            format!("{finding}. The test stopped after {games}, having ruled out a lead for {a} of {elo0} Elo or less.")
        }
        Verdict::H0 => {
            format!("{finding}. The test stopped after {games}, having ruled out a lead for {a} of {elo1} Elo or more.")
        }
        Verdict::Undecided if comparison.pairs.pairs() < test.max_pairs => {
            format!("{finding}. The test was interrupted after {games}, undecided.")
        }
        Verdict::Undecided => {
            format!("{finding}. The test reached its cap of {games} undecided; raise `--games` to go on.")
        }
    }
}

pub fn json(comparison: &Comparison, test: &SequentialTest<'_>) -> Value {
    let lead = comparison.lead();
    let side = |side: usize| {
        let totals = &comparison.sides[side];
        json!({
            "name": test.contestants[side].name(),
            "mean_score": totals.score.mean(),
            "ms_per_move": totals.ms_per_move(),
            "forfeits": totals.forfeits,
            "forfeit_reason": totals.first_fault,
        })
    };
    json!({
        "seed": test.seed,
        "games": comparison.games(),
        "pairs": comparison.pairs.0,
        "elo": lead.elo,
        "elo_error": lead.error,
        "elo_low": lead.low,
        "elo_high": lead.high,
        "llr": comparison.llr,
        "verdict": comparison.verdict.name(),
        "sentence": sentence(comparison, test),
        "score_difference": comparison.score_lead(test.config.rules.set.contest()),
        "entrants": [side(0), side(1)],
    })
}
