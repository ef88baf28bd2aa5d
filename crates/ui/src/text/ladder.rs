//! The live ladder as text.

use plotwright_arena::ladder::{LadderRow, Snapshot, Trend};
use plotwright_arena::stats::Estimate;
use plotwright_core::Ranking;
use plotwright_core::text::{counted, grouped, printable};

use crate::format::{elo, estimate, figure, percent, table};

const BAR: usize = 21;

/// Formats the ladder as a table of at most `rows` versions. If not all fit, each script's latest has priority.
pub fn text(snapshot: &Snapshot, score_name: &str, rows: usize) -> String {
    let mut shown: Vec<(&LadderRow, usize)> = snapshot.rungs.iter().zip(1..).collect();
    shown.sort_by_key(|(rung, _)| (!rung.is_current, rung.trend.is_none()));
    shown.truncate(rows);
    shown.sort_by_key(|&(_, rank)| rank);
    let is_by_score = snapshot.ranking == Ranking::Score;
    let axis =
        Axis::around(shown.iter().filter(|(rung, _)| rung.games > 0).map(|(rung, _)| rung.merit), snapshot.ranking);
    let row = |&(rung, rank): &(&LadderRow, usize)| {
        let name = format!("{} {}", if rung.is_current { "*" } else { " " }, rung.name);
        let forfeits = (rung.forfeits > 0).then(|| counted(rung.forfeits, "forfeit"));
        let remarks: Vec<String> =
            rung.trend.iter().map(|trend| remark(trend, snapshot.ranking)).chain(forfeits).collect();
        let merit = if is_by_score { estimate(rung.merit) } else { elo(rung.merit) };
        let mut cells =
            vec![rank.to_string(), name, merit, axis.bar(rung.merit), grouped(rung.games), percent(rung.points)];
        cells.extend((!is_by_score).then(|| figure(rung.mean_score)));
        cells.push(remarks.join(", "));
        cells
    };
    let status = match snapshot.rungs.len() {
        0 | 1 => "waiting for a second version or another script",
        _ if snapshot.is_resting => "every pairing has had its games; waiting for a save",
        _ => "playing",
    };
    let merit = if is_by_score { format!("mean {score_name} (95%)") } else { "Elo (95%)".to_owned() };
    let mut header = vec!["#", "  version", &merit, "", "games", "points"];
    header.extend((!is_by_score).then_some(score_name));
    header.push("against the one before");
    let table = table(&header, shown.iter().map(row), &[1, 3, header.len() - 1]);
    format!("{table}{}, {status}. * is a script's latest. Ctrl-C ends the ladder.\n", counted(snapshot.games, "game"))
}

/// The range of ratings or scores that the confidence-interval bars span.
struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    fn around(merits: impl Iterator<Item = Estimate>, ranking: Ranking) -> Self {
        if ranking == Ranking::Wins {
            let reach = merits.map(|elo| elo.value.abs() + elo.error.min(200.0)).fold(50.0, f64::max);
            return Self { low: -reach, high: reach };
        }
        let mut axis = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };
        for Estimate { value, error } in merits {
            let error = if error.is_finite() { error } else { 0.0 };
            axis = Self { low: axis.low.min(value - error), high: axis.high.max(value + error) };
        }
        axis
    }

    fn bar(&self, Estimate { value, error }: Estimate) -> String {
        let last = (BAR - 1) as f64;
        let share = |merit: f64| if self.high > self.low { (merit - self.low) / (self.high - self.low) } else { 0.5 };
        let place = |merit: f64| (share(merit) * last).round().clamp(0.0, last) as usize;
        let mut bar = [' '; BAR];
        bar[place(value - error)..=place(value + error)].fill('─');
        bar[place(value)] = '●';
        bar.iter().collect()
    }
}

fn lead_text(lead: Estimate, ranking: Ranking) -> String {
    match ranking {
        Ranking::Wins => elo(lead),
        Ranking::Score => format!("{}{}", if lead.value < 0.0 { "" } else { "+" }, estimate(lead)),
    }
}

fn remark(trend: &Trend, ranking: Ranking) -> String {
    let verdict = match trend.is_better {
        Some(true) => "▲ better",
        Some(false) => "▼ worse",
        None => "too close to call",
    };
    format!("{verdict} ({})", lead_text(trend.lead, ranking))
}

/// A sentence that says whether a version is better or worse than the previous one. `None` until that is significant.
pub fn verdict(rung: &LadderRow, ranking: Ranking, score_name: &str) -> Option<String> {
    let Trend { previous, lead, is_better } = rung.trend.as_ref()?;
    let name = printable(&rung.name);
    let previous = printable(previous);
    let word = if (*is_better)? { "better" } else { "worse" };
    let unit = if ranking == Ranking::Score { format!("in mean {score_name}") } else { "Elo".to_owned() };
    let games = counted(rung.games, "game");
    Some(format!("{name} is {word} than {previous}: {} {unit} after {games}", lead_text(*lead, ranking)))
}
