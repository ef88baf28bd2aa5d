//! Chooses a run's learning goal, and checks that the run can resume from an earlier model.

use std::collections::BTreeMap;

use plotwright_core::{Error, LearningGoal, Ranking, Result};
use plotwright_model::History;
use plotwright_script::{ModelFeed, Strategy};

use super::Plan;
use super::evaluation::Measure;
use super::output::ModelOutput;
use super::policy::curve_unit;

/// The goal that the script's `MODEL` declares, or else the game's default.
pub fn goal_of(strategy: &Strategy) -> Result<LearningGoal> {
    if strategy.program().policy_shape().is_some() {
        return Ok(LearningGoal::Result);
    }
    let has_rewards = ModelFeed::new(strategy).has_rewards();
    match strategy.declarations().model.as_ref().and_then(|model| model.goal) {
        Some(LearningGoal::Reward) if !has_rewards => {
            Err(Error::input(format!("the goal is \"reward\", and `{}` gives none", strategy.name()))
                .help("give a step primitive a weight, or write a `reward` hook"))
        }
        Some(goal) => Ok(goal),
        None if has_rewards => Ok(strategy.rules().properties().goal_with_rewards),
        None => Ok(strategy.rules().properties().goal_without_rewards),
    }
}

/// Whether the goal "result" means winning or scoring. The user's choice comes first, then the earlier model's, and
/// then the game's default.
pub fn ranking_of(strategy: &Strategy, asked: Option<Ranking>, output: &ModelOutput) -> Ranking {
    let learned = output.earlier_history().filter(|earlier| earlier.goal == LearningGoal::Result);
    asked.or(learned.map(|earlier| earlier.rank)).unwrap_or(strategy.rules().properties().objective.ranking)
}

/// The history that this run continues. Fails if the earlier model was trained for another objective, since even a
/// little training would then ruin its values.
pub fn resumed_history(plan: &Plan<'_>, output: &ModelOutput) -> Result<History> {
    let Plan { strategy, goal, seed, ranking: rank, .. } = *plan;
    let measure = Measure::of(plan);
    let fresh = History {
        goal,
        rewards: if goal == LearningGoal::Reward { ModelFeed::new(strategy).step_weights() } else { BTreeMap::new() },
        rank,
        code: strategy.model_code_fingerprints(goal),
        curve_has_search: measure.curve_has_search,
        rules: strategy.rules().to_string(),
        seed,
        games: 0,
        moves: 0,
        first_entry: 0.0,
        unit: if plan.has_policy() { curve_unit(plan) } else { measure.unit(plan) },
        has_policy: plan.has_policy(),
        is_sampled: false,
        curve: Vec::new(),
    };
    let Some(earlier) = output.earlier_history() else { return Ok(fresh) };
    let History { rewards, code, curve_has_search, rules, unit, .. } = fresh;
    let path = output.path.display();
    if earlier.goal != goal {
        let earlier = earlier.goal.name();
        return Err(Error::stored(format!("{path} has learned the goal \"{earlier}\", not \"{}\"", goal.name()))
            .help(format!("add `goal: \"{earlier}\"` to `MODEL`, or give `file` another name")));
    }
    if earlier.rewards != rewards {
        let message = format!("{path} has learned the rewards {}, not {}", listed(&earlier.rewards), listed(&rewards));
        return Err(Error::stored(message).help("put those weights back, or give `file` another name"));
    }
    if goal == LearningGoal::Result && plan.has_rivals() && earlier.rank != rank {
        let message = format!("{path} has learned to play for {}, not for {}", earlier.rank.name(), rank.name());
        return Err(Error::stored(message).help("leave `--rank` out, or give `file` another name"));
    }
    let is_solved = goal == LearningGoal::Equilibrium;
    if is_solved && let Some(edited) = strategy.edits_since(&earlier.code, goal) {
        return Err(Error::stored(format!(
            "{path} was solved before a change to {edited}, so its situations meant something else"
        ))
        .help("delete it, or give `file` another name"));
    }
    // A solver names its own unit.
    let is_same_measure = is_solved || (earlier.unit == unit && earlier.curve_has_search == curve_has_search);
    let is_same_curve = earlier.rules == rules && is_same_measure;
    let curve = if is_same_curve { earlier.curve.clone() } else { Vec::new() };
    Ok(History { rank, code, rules, seed, unit, curve_has_search, curve, ..earlier.clone() })
}

fn listed(weights: &BTreeMap<String, f64>) -> String {
    let items: Vec<String> = weights.iter().map(|(name, weight)| format!("{name}: {weight}")).collect();
    format!("`#{{ {} }}`", items.join(", "))
}
