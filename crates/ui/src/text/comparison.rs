//! The output of `compare`: the progress and the result of a sequential test (SPRT) between two strategies.

use plotwright_arena::stats::{Estimate, LLR_BOUND, Lead};
use plotwright_arena::{Comparison, SequentialTest, Verdict};
use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::{Contest, Ranking};
use serde_json::{Value, json};

use crate::format;
use crate::format::{estimate, figure, percent, table};

pub fn progress(comparison: &Comparison, test: &SequentialTest) -> String {
    let lead = match test.ranking {
        Ranking::Wins => format!("Elo {}", lead_text(comparison.lead())),
        Ranking::Score => format!("lead {}", estimate(comparison.score_lead.mean())),
    };
    format!("{lead}, LLR {:.2} of ±{LLR_BOUND:.2}", comparison.llr)
}

fn lead_text(lead: Lead) -> String {
    match (lead.low, lead.high) {
        (Some(low), None) => format!("at least {low:+.0}"),
        (None, Some(high)) => format!("at most {high:+.0}"),
        _ => format::elo(Estimate { value: lead.elo, error: lead.error }),
    }
}

pub fn text(comparison: &Comparison, test: &SequentialTest) -> String {
    let names = [0, 1].map(|side| printable(test.lineup.contestants[side].name()));
    let score = &test.lineup.config.rules.properties().score_name;
    let row = |side: usize| {
        let totals = &comparison.sides[side];
        let [mean, ms_per_move] = [totals.score.mean(), totals.ms_per_move()].map(figure);
        vec![names[side].clone(), percent(totals.points()), mean, ms_per_move, grouped(totals.forfeits)]
    };
    let mut text =
        table(&["entrant", "points", &format!("mean {score}"), "ms/move", "forfeits"], [row(0), row(1)], &[0]);
    text += &format!("\npairs in which {} took 0, 0.5, 1, 1.5 and 2 points: {:?}\n", names[0], comparison.pairs.0);
    if comparison.verdict != Verdict::Repeated {
        text += &format!("{}\n", progress(comparison, test));
    }
    let contest = test.contest();
    if (contest != Contest::Survival || test.ranking == Ranking::Score) && comparison.verdict != Verdict::Repeated {
        let basis = if contest == Contest::Race { "on the same seed" } else { "in a game" };
        let lead = estimate(comparison.score_lead.mean());
        text += &format!("{score}, {} less {} {basis}: {lead} (95%)\n", names[0], names[1]);
    }
    for (name, side) in names.iter().zip(&comparison.sides) {
        if let Some(reason) = &side.first_fault {
            text += &format!("{name} forfeited: {}\n", printable(reason));
        }
    }
    format!("{text}\n{}\n", sentence(comparison, test))
}

/// The conclusion of the test: which strategy is better, by how much, and why the test stopped.
fn sentence(comparison: &Comparison, test: &SequentialTest) -> String {
    if comparison.games() == 0 {
        return "No pair of games was finished.".to_owned();
    }
    let [a, b] = [0, 1].map(|side| printable(test.lineup.contestants[side].name()));
    let games = counted(comparison.games(), "game");
    let SequentialTest { elo0, elo1, .. } = test;
    let score_name = &test.lineup.config.rules.properties().score_name;
    let (finding, unit) = match test.ranking {
        Ranking::Wins => (finding_by_wins(comparison, [&a, &b]), "Elo"),
        Ranking::Score => (finding_by_score(comparison, [&a, &b], score_name), "normalised Elo"),
    };
    match comparison.verdict {
        Verdict::Identical => format!("{a} and {b} are identical: they made the same moves in all {games}."),
        Verdict::Repeated if test.ranking == Ranking::Score => {
            format!("{finding}. They replay the same games again and again, since nothing in them is left to luck.")
        }
        Verdict::Repeated => format!(
            "{a} and {b} replay the same game again and again, since nothing in it is left to luck, so no test can \
             decide. Try `--opening 4`, which starts each pair of games with random moves."
        ),
        Verdict::H1 | Verdict::H0 => {
            let (bound, side) = if comparison.verdict == Verdict::H1 { (elo0, "less") } else { (elo1, "more") };
            let lead = format!("a lead for {a} of {bound} {unit} or {side}");
            format!("{finding}. The test stopped after {games}, having ruled out {lead}.")
        }
        Verdict::Undecided if comparison.pairs.pairs() < test.max_pairs => {
            format!("{finding}. The test was interrupted after {games}, undecided.")
        }
        Verdict::Undecided => {
            format!("{finding}. The test reached its cap of {games} undecided; raise `--games` to go on.")
        }
    }
}

fn finding_by_wins(comparison: &Comparison, [a, b]: [&str; 2]) -> String {
    let lead = comparison.lead();
    let Lead { elo, error, .. } = lead;
    let (leader, other) = if elo > 0.0 { (a, b) } else { (b, a) };
    let least_lead = elo.abs() - error;
    if elo.abs() <= error {
        format!("Neither is clearly better: {a} stands at {} Elo against {b}", lead_text(lead))
    } else if comparison.sides.iter().any(|side| side.points() == 1.0) {
        format!("{leader} won every game against {other}, a lead of at least {least_lead:.0} Elo")
    } else if lead.low.is_none() || lead.high.is_none() {
        format!("{leader} is better than {other}, by at least {least_lead:.0} Elo")
    } else {
        format!("{leader} is better than {other}, by {:.0} ± {error:.0} Elo", elo.abs())
    }
}

fn finding_by_score(comparison: &Comparison, [a, b]: [&str; 2], unit: &str) -> String {
    let lead = comparison.score_lead.mean();
    if lead.value.abs() <= lead.error {
        return format!("Neither is clearly better: in mean {unit}, {a} stands at {} against {b}", estimate(lead));
    }
    let (leader, other) = if lead.value > 0.0 { (a, b) } else { (b, a) };
    let gap = estimate(Estimate { value: lead.value.abs(), ..lead });
    format!("{leader} is better than {other}, by {gap} in mean {unit}")
}

pub fn json(comparison: &Comparison, test: &SequentialTest) -> Value {
    let lead = comparison.lead();
    let side = |side: usize| {
        let totals = &comparison.sides[side];
        json!({
            "name": test.lineup.contestants[side].name(),
            "mean_score": totals.score.mean(),
            "ms_per_move": totals.ms_per_move(),
            "forfeits": totals.forfeits,
            "forfeit_reason": totals.first_fault,
        })
    };
    json!({
        "seed": test.seed,
        "rank": test.ranking,
        "games": comparison.games(),
        "pairs": comparison.pairs.0,
        "elo": lead.elo,
        "elo_error": lead.error,
        "elo_low": lead.low,
        "elo_high": lead.high,
        "llr": comparison.llr,
        "verdict": comparison.verdict.name(),
        "sentence": sentence(comparison, test),
        "score_difference": { "mean": comparison.score_lead.mean().value, "stderr": comparison.score_lead.stderr() },
        "entrants": [side(0), side(1)],
    })
}
