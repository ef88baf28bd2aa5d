//! Tries a script on one case.

use plotwright_core::{Error, Explanation, Move, Result};
use plotwright_language::{take_prints, without_prints};
use plotwright_script::{ScriptAgent, Strategy};

use super::case::{Amount, Case};

/// A script that mixes its moves passes if it makes a wrong one no more often than this.
const TOLERATED_ODDS: f64 = 0.05;

/// What a script did in one case.
#[derive(Default)]
pub struct Trial {
    /// The move that the script played, or if it mixes its moves and fails, its most likely wrong one.
    pub played: Option<Move>,
    pub plot: String,
    /// A sentence for each expectation that it missed. It is empty if the script passed.
    pub reasons: Vec<String>,
    /// The script's error, if it failed with one.
    pub error: Option<Error>,
    /// How the script ranked the moves, if it played a wrong one.
    pub explanation: Option<Explanation>,
    pub prints: Vec<String>,
}

impl Trial {
    /// A script's error fails the case. Only a fatal error is returned.
    pub fn of(strategy: &Strategy, case: &Case, seed: u64) -> Result<Self> {
        let mut trial = Self::default();
        if let Err(error) = trial.run(strategy, case, seed) {
            if error.is_fatal() {
                return Err(error);
            }
            trial.reasons.push(format!("it fails: {}", error.brief()));
            trial.error = Some(error);
        }
        trial.prints = take_prints();
        Ok(trial)
    }

    pub fn has_passed(&self) -> bool {
        self.reasons.is_empty()
    }

    fn run(&mut self, strategy: &Strategy, case: &Case, seed: u64) -> Result<()> {
        let turn = case.view.turn();
        let new_agent = || {
            let mut agent = ScriptAgent::new(strategy.clone(), seed, turn.seat);
            case.previous_plot.iter().for_each(|plot| _ = agent.resume_plot(plot));
            agent
        };
        let mut agent = new_agent();
        let decided = agent.move_odds(turn)?;
        let moves = turn.position.moves();
        self.played = Some(moves[decided.drawn]);
        agent.plot_name().clone_into(&mut self.plot);

        let wrong = Vec::from_iter(moves.into_iter().zip(decided.odds).filter(|&(mv, _)| !case.allows(mv)));
        if wrong.iter().map(|(_, odds)| odds).sum::<f64>() > TOLERATED_ODDS
            && let Some(&(mv, odds)) = wrong.iter().max_by(|a, b| a.1.total_cmp(&b.1))
        {
            self.played = Some(mv);
            self.reasons.push(wrong_move(case, mv, odds)?);
            self.explanation = without_prints(|| new_agent().explain(turn)).ok();
        }
        if let Some(expected) = case.plot.as_ref().filter(|&expected| *expected != self.plot) {
            self.reasons.push(wrong_plot(strategy, &self.plot, expected));
        }
        if !case.answers.is_empty() {
            for answered in agent.answers(turn)? {
                let expected = case.answers.iter().find(|(hook, _)| *hook == answered.hook);
                let wanted = match expected.map(|&(_, amount)| amount) {
                    Some(Amount::Any) if answered.amount == 0 => "true".to_owned(),
                    Some(Amount::Exactly(amount)) if amount != answered.amount => amount.to_string(),
                    _ => continue,
                };
                self.reasons.push(format!("it {}, where the case has `{}: {wanted}`", answered.text, answered.hook));
            }
        }
        Ok(())
    }
}

fn wrong_move(case: &Case, mv: Move, odds: f64) -> Result<String> {
    let name = |&mv: &Move| Ok(format!("`{}`", case.view.position.move_name(mv)?));
    let often = if odds < 1.0 { format!(" {:.0}% of the time", 100.0 * odds) } else { String::new() };
    if case.avoid.contains(&mv) {
        return Ok(format!("it plays {}{often}, which it should avoid", name(&mv)?));
    }
    let best: Vec<String> = case.best.iter().map(name).collect::<Result<_>>()?;
    Ok(format!("it plays {}{often}, and should play {}", name(&mv)?, best.join(" or ")))
}

fn wrong_plot(strategy: &Strategy, plot: &str, expected: &str) -> String {
    let named = |plot: &str| if plot.is_empty() { "no plot".to_owned() } else { format!("the plot `{plot}`") };
    let is_known = expected.is_empty() || strategy.declarations().plot_index(expected).is_ok();
    let lacking = if is_known { "" } else { ", which the script does not have" };
    format!("it is in {}, and should be in {}{lacking}", named(plot), named(expected))
}
