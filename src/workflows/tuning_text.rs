//! What `tune` tells of its work: in the tuned script's heading, on the console and as JSON.

use std::path::Path;
use std::sync::Arc;

use plotwright_arena::Contestant;
use plotwright_arena::stats::{Moments, Z95};
use plotwright_core::Ranking;
use plotwright_core::text::{counted, printable};
use plotwright_learn::{Checkpoint, Gain, GenerationReport, LEAD_SCALE, Tuning, tuned_search};
use plotwright_script::Strategy;
use plotwright_ui::format::{figure, percent, with_error};
use serde_json::{Value, json};

/// How the tuned script compares with the original.
pub struct Tests {
    pub gain: Gain,
    /// The same against the rivals with the handicaps that they had at the end, if they had any.
    pub with_handicaps: Option<Gain>,
}

pub fn generation_line(number: u64, report: &GenerationReport, tuning: &Tuning<'_>) -> String {
    let shown = |value: f64| if tuning.is_for_score() { figure(value) } else { percent(value) };
    let shows_lead = tuning.margin.is_some() || report.is_hopeless;
    let lead = if shows_lead { format!(", mean lead {}", percent(report.lead)) } else { String::new() };
    let handicaps = handicaps_text(&report.handicaps, tuning).map_or(String::new(), |text| format!("; {text}"));
    let games = counted(report.games, "game");
    format!(
        "generation {number}: median {}, best {}{lead} ({games} each{handicaps})",
        shown(report.median),
        shown(report.best)
    )
}

/// As in "warlord moves at random 3.1% of the time". `None` if no rival has a handicap.
pub fn handicaps_text(handicaps: &[f64], tuning: &Tuning<'_>) -> Option<String> {
    let weakened = tuning.rivals.iter().zip(handicaps).filter(|&(_, &share)| share > 0.0);
    let text = |(rival, &share): (&Arc<dyn Contestant>, &f64)| {
        format!("{} moves at random {} of the time", printable(rival.name()), percent(share))
    };
    Some(Vec::from_iter(weakened.map(text)).join(", ")).filter(|text| !text.is_empty())
}

/// What to try, if a generation gave tuning little or nothing to go by.
pub fn advice(report: &GenerationReport) -> Option<&'static str> {
    if report.is_hopeless {
        return Some(
            "the candidates take next to no points, so only their lead in score and how long they last can rank them. \
             Try a weaker `--against` first, or `--rank score`, or `--max-moves 200 --margin 4` to tune for the lead",
        );
    }
    report.is_flat.then_some(
        "every candidate did exactly as well as the others, so this generation taught nothing. Check that the script \
         reads the tuned weights; or give them wider bounds in `TUNE`, a stronger `--against`, or more `--games`",
    )
}

pub fn header(tuning: &Tuning<'_>, state: &Checkpoint) -> [String; 2] {
    let names: Vec<&str> = tuning.rivals.iter().map(|rival| rival.name()).collect();
    let for_score = tuning.is_for_score().then(|| format!("for mean {}", tuning.config.rules.properties().score_name));
    let against = (!names.is_empty()).then(|| format!("against {}", names.join(", ")));
    let aim = for_score.into_iter().chain(against).collect::<Vec<_>>().join(" ");
    let overrides = tuning.strategy.overrides();
    let mut settings: String = overrides.search.iter().map(|(key, value)| format!(", search {key}={value}")).collect();
    if let Some(budget) = overrides.caps.budget {
        settings += &format!(", budget {budget}");
    }
    if let Some(plot) = &overrides.plot {
        settings += &format!(", in plot {plot}");
    }
    if let Some(margin) = tuning.margin {
        settings += &format!(", margin {margin}");
    }
    let generations = counted(state.generation, "generation");
    [
        format!("`{}`, tuned {aim} under {}{settings}.", tuning.strategy.name(), tuning.config.rules),
        format!("CMA-ES, {generations} of {} candidates, seed {}.", state.population, state.seed),
    ]
}

pub fn is_significant_gain(values: Moments) -> bool {
    values.mean() > Z95 * values.stderr()
}

pub fn findings(tests: &Tests, state: &Checkpoint, tuning: &Tuning<'_>) -> Vec<String> {
    let gain = &tests.gain;
    let unit = if tuning.is_for_score() { &*tuning.config.rules.properties().score_name } else { "% of the points" };
    let scale = if tuning.is_for_score() { 1.0 } else { 50.0 };
    let shown = |moments: Moments| with_error(scale * moments.mean(), scale * Z95 * moments.stderr());
    let mut findings = vec![format!(
        "In {} on unseen seeds: before {}, after {} {unit} (95% intervals).",
        counted(gain.after.count, "game"),
        shown(gain.before),
        shown(gain.after)
    )];
    let difference = shown(gain.difference);
    if tuning.margin.is_some() {
        let scale = 100.0 / LEAD_SCALE;
        let change = with_error(scale * gain.lead.mean(), scale * Z95 * gain.lead.stderr());
        findings.push(format!(
            "Its lead in {} changed by {change} % of both scores.",
            tuning.config.rules.properties().score_name
        ));
    }
    if let Some((weakened, handicaps)) = tests.with_handicaps.as_ref().zip(handicaps_text(&state.handicaps, tuning)) {
        let [before, after] = [weakened.before, weakened.after].map(shown);
        findings.push(format!("When {handicaps}: before {before}, after {after} {unit}."));
    }
    findings.push(if is_significant_gain(gain.difference) {
        format!("Tuning gained {difference} {unit}.")
    } else if tests.with_handicaps.as_ref().is_some_and(|weakened| is_significant_gain(weakened.difference)) {
        "It is better, but not yet enough to show against the rival at full strength. Give it more `--generations`, \
         a deeper search or more primitives."
            .to_owned()
    } else if tuning.margin.is_some() && is_significant_gain(gain.lead) {
        format!("Its points show no gain (the difference is {difference}): `compare` the two in whole games.")
    } else if !tuning.is_for_score() && gain.before.mean() == 0.0 && gain.after.mean() == 0.0 {
        "Both lost every game to the rival at full strength, so `compare` them with each other.".to_owned()
    } else {
        format!("Nothing was gained that these games can show (the difference is {difference}): keep the original.")
    });
    if gain.forfeits > 0 {
        let games = counted(gain.forfeits, "game");
        findings.push(format!("The tuned script failed in {games}; `plotwright check` may say why."));
    }
    findings
}

pub fn outcome_json(out: &Path, state: &Checkpoint, tuned: &Strategy, tests: &Tests, tuning: &Tuning<'_>) -> Value {
    let gain = &tests.gain;
    let scale = if tuning.is_for_score() { 1.0 } else { 0.5 };
    let figures = |moments: Moments| json!({ "mean": scale * moments.mean(), "stderr": scale * moments.stderr() });
    let handicap = tests.with_handicaps.as_ref().map(|weakened| {
        let shares: Value = tuning.rivals.iter().map(|rival| rival.name()).zip(state.handicaps.clone()).collect();
        json!({ "shares": shares, "before": figures(weakened.before), "after": figures(weakened.after) })
    });
    json!({
        "out": out.to_string_lossy(),
        "seed": state.seed,
        "rank": if tuning.is_for_score() { Ranking::Score } else { Ranking::Wins },
        "generations": state.generation,
        "weights": tuned.overrides().weights,
        "search": tuned_search(tuned),
        "handicap": handicap,
        "games": gain.after.count,
        "before": figures(gain.before),
        "after": figures(gain.after),
        "difference": figures(gain.difference),
        "gained": is_significant_gain(gain.difference),
    })
}
