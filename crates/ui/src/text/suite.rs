//! The output of `test`: each case that failed, and why.

use std::fmt::Write;

use plotwright_arena::suites::{Case, Trial};
use plotwright_core::text::{grouped, printable};
use plotwright_core::{Candidate, Move, Result};
use serde_json::{Value, json};

use super::position;
use crate::format::how_chosen;

/// Only this many failures are shown with their boards, since a chess suite may have hundreds.
const FAILURES_IN_FULL: usize = 10;

pub fn text(tried: &[(&Case, Trial)]) -> Result<String> {
    let mut text = String::new();
    let failures = Vec::from_iter(tried.iter().zip(1..).filter(|((_, trial), _)| !trial.has_passed()));
    for (index, ((case, trial), number)) in failures.iter().enumerate() {
        let name = case.name.as_ref().map_or(String::new(), |name| format!(", {}", printable(name)));
        let _ = writeln!(text, "FAILED case {number} ({}:{}){name}", printable(case.place.source.name()), case.line());
        text += &position::indented(trial.reasons.iter().map(|reason| printable(reason)));
        if index < FAILURES_IN_FULL {
            text += &details(case, trial)?;
        }
        text.push('\n');
    }
    let [passed, failed] = [tried.len() - failures.len(), failures.len()].map(grouped);
    Ok(format!("{text}{passed} passed, {failed} failed\n"))
}

fn details(case: &Case, trial: &Trial) -> Result<String> {
    let mut blocks = vec![position::lines(case.view.turn(), case.view.written("")?.as_ref())?];
    blocks.extend(trial.error.iter().map(|error| error.to_string().lines().map(str::to_owned).collect()));
    if let Some(explanation) = &trial.explanation {
        let first_that =
            |is_it: &dyn Fn(Move) -> bool| -> Option<&Candidate> { explanation.moves.iter().find(|it| is_it(it.mv)) };
        if let Some(played) = first_that(&|mv| Some(mv) == trial.played)
            && let Some(wanted) = first_that(&|mv| case.allows(mv))
        {
            let both = [("played", played), ("wanted", wanted)];
            blocks.extend([position::moves_side_by_side(case.view.turn(), &both)?, position::shares_of_both(both)]);
        }
        blocks.extend(how_chosen(explanation).map(|how| how.lines().map(str::to_owned).collect()));
    }
    Ok(blocks.into_iter().map(|block| format!("\n{}", position::indented(block))).collect())
}

pub fn json(tried: &[(&Case, Trial)]) -> Result<Value> {
    let mut cases = Vec::new();
    for ((case, trial), number) in tried.iter().zip(1..) {
        let names =
            |moves: &[Move]| moves.iter().map(|&mv| case.view.position.move_name(mv)).collect::<Result<Vec<_>>>();
        cases.push(json!({
            "case": number,
            "name": case.name,
            "line": case.line(),
            "passed": trial.has_passed(),
            "played": names(trial.played.as_slice())?.pop(),
            "plot": trial.plot,
            "best": names(&case.best)?,
            "avoid": names(&case.avoid)?,
            "reasons": trial.reasons,
        }));
    }
    let passed = tried.iter().filter(|(_, trial)| trial.has_passed()).count();
    Ok(json!({ "passed": passed, "failed": tried.len() - passed, "cases": cases }))
}
