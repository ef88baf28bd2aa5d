//! The output of `explain`: how a strategy ranks the moves of one position, and why.

use std::fmt::Write;

use plotwright_core::text::{counted, printable};
use plotwright_core::{Candidate, Explanation, Share};
use serde_json::{Map, Value, json};

use super::position::cropped;
use crate::format::{answer_text, how_chosen, move_value, number, percent, side_by_side};

const TEXT_WIDTH: usize = 100;

/// Lists the `top` best moves and the move played, each with its board beside the terms that add up to its value.
pub fn text(explanation: &Explanation, top: usize) -> String {
    let is_played = |candidate: &Candidate| Some(candidate.mv) == explanation.played;
    let ranked = explanation.moves.iter().zip(1..);
    let shown: Vec<(&Candidate, usize)> =
        ranked.filter(|&(candidate, rank)| rank <= top || is_played(candidate)).collect();
    let mut text = String::new();
    if !explanation.plot.is_empty() {
        let _ = writeln!(text, "Plot: {}", printable(&explanation.plot));
    }
    for answered in &explanation.answers {
        let _ = writeln!(text, "{}", answer_text(answered));
    }
    if let Some(how) = how_chosen(explanation) {
        let _ = writeln!(text, "{how}");
    }
    let deepest = explanation.moves.iter().map(|candidate| candidate.depth).max().unwrap_or(0);
    if deepest > 1 {
        let _ = writeln!(text, "The search looked {deepest} moves deep.");
    }
    let boards = cropped(&Vec::from_iter(shown.iter().map(|(candidate, _)| &candidate.grid)));
    for (&(candidate, rank), board) in shown.iter().zip(boards) {
        let odds = [("probability", candidate.probability), ("prior", candidate.prior)].into_iter();
        let mut mark: String = odds.filter_map(|(name, odds)| Some(format!("  {name} {}", percent(odds?)))).collect();
        if is_played(candidate) {
            mark += "  (played)";
        }
        if candidate.depth < deepest {
            mark += &format!("  (followed {} of {deepest} moves deep, so its value does not compare)", candidate.depth);
        }
        let _ =
            writeln!(text, "\n#{rank}  {}  value {}{mark}", printable(&candidate.label), move_value(candidate.value));
        for line in side_by_side(&[board, share_table(&candidate.shares)]) {
            let _ = writeln!(text, "    {line}");
        }
        if !candidate.line.is_empty() {
            let _ = writeln!(text, "    expects next: {}", printable(&candidate.line.join(" -> ")));
            let _ = writeln!(text, "    (the sum is over all these moves, and the board that they end in)");
        }
        text += &primitive_list(candidate);
    }
    match explanation.moves.len() - shown.len() {
        0 => text,
        rest => format!("{text}\nAnd {}; `--top N` shows more.\n", counted(rest as u64, "other move")),
    }
}

fn share_table(shares: &[Share]) -> Vec<String> {
    let width = shares.iter().map(|share| share.name.chars().count()).max().unwrap_or(0);
    let row = |share: &Share| {
        let product =
            share.factors.map(|factors| format!("{:>8} x {:>8} =", number(factors.reading), number(factors.weight)));
        format!("{:width$} {:21} {:>9}", printable(&share.name), product.unwrap_or_default(), move_value(share.amount))
    };
    shares.iter().map(row).collect()
}

/// Lists a move's numeric primitives, wrapped to `TEXT_WIDTH`. Those that are 0, as most are, are left out.
fn primitive_list(candidate: &Candidate) -> String {
    if candidate.readings.is_empty() {
        return "    (the board is from before the move, since what follows depends on what is hidden)\n".to_owned();
    }
    let mut lines = vec!["    primitives other than 0:".to_owned()];
    for reading in &candidate.readings {
        let value = reading.value.as_f64().or(reading.value.as_bool().map(f64::from)).unwrap_or(0.0);
        if value == 0.0 {
            continue;
        }
        let item = format!(" {}={}", reading.name, number(value));
        match lines.last_mut().filter(|line| line.len() + item.len() <= TEXT_WIDTH) {
            Some(line) => *line += &item,
            None => lines.push(format!("     {item}")),
        }
    }
    lines.join("\n") + "\n"
}

pub fn json(explanation: &Explanation, top: usize) -> Value {
    let is_played = |candidate: &Candidate| Some(candidate.mv) == explanation.played;
    let moves: Value = explanation.moves.iter().take(top).map(|shown| move_json(shown, is_played(shown))).collect();
    let played = explanation.moves.iter().find(|candidate| is_played(candidate)).map(|candidate| &candidate.label);
    let mut json =
        json!({ "plot": explanation.plot, "chosen_by_hook": explanation.was_chosen, "played": played, "moves": moves });
    for answered in &explanation.answers {
        json[&answered.hook] = answered.answer.clone();
    }
    if let Some(situation) = &explanation.situation {
        json["situation"] = json!(situation);
    }
    json
}

fn move_json(candidate: &Candidate, is_played: bool) -> Value {
    let share = |share: &Share| {
        let reading = share.factors.map(|factors| factors.reading);
        let weight = share.factors.map(|factors| factors.weight);
        json!({ "name": share.name, "reading": reading, "weight": weight, "amount": share.amount })
    };
    let mut entry = json!({ "label": candidate.label, "value": candidate.value, "depth": candidate.depth });
    if let Some(prior) = candidate.prior {
        entry["prior"] = prior.into();
    }
    if let Some(probability) = candidate.probability {
        entry["probability"] = probability.into();
    }
    let mut numeric = Map::new();
    for reading in &candidate.readings {
        if reading.takes_weight {
            numeric.insert(reading.name.clone(), reading.value.clone());
        } else if entry.get(&reading.name).is_none() {
            // A reading that is not numeric, such as a word or a list, describes the move and goes at the top level.
            entry[&reading.name] = reading.value.clone();
        }
    }
    entry["board"] = candidate.grid.to_json();
    entry["primitives"] = numeric.into();
    entry["shares"] = candidate.shares.iter().map(share).collect();
    entry["line"] = json!(candidate.line);
    entry["played"] = is_played.into();
    entry
}
