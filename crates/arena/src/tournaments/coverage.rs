//! Tests how often each format's 95% intervals contain the true value, in simulated tournaments.

use plotwright_core::{Contest, End, Ranking, Rng, Rules, Stream, mix};
use plotwright_testing::load_rules;

use super::ledger::Ledger;
use super::pairer::Pairer;
use super::schedule::{Format, Schedule};
use super::standings::Standing;
use crate::stats::Z95;
use crate::{Record, Side};

/// The true strengths in logits, with mean 0. Adding Gumbel noise to them gives exactly logistic win probabilities.
const STRENGTHS: [f64; 8] = [0.2, -0.9, 0.8, -0.1, 0.5, -0.6, 0.4, -0.3];
const MEAN_OF_GUMBEL: f64 = 0.577_215_664_901_532_9;
const POINTS_PER_LOGIT: f64 = 1e6;
const RUNS: u64 = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scoring {
    /// A side's score does not depend on its rivals.
    Own,
    /// As in poker: what one side wins the others lose, and most of that is the luck of the seat's cards.
    Chips,
}

struct Simulation<'a> {
    rules: &'a Rules,
    schedule: Schedule,
    scoring: Scoring,
}

impl Simulation<'_> {
    /// In a race an entrant's luck depends on the seed alone, so it is the same against every rival.
    fn game(&self, game: u64, number: u64, entrants: &[usize]) -> Record {
        let contest = self.rules.properties().contest;
        let unit = |occasion: u64, whose: u64| {
            Rng::new(mix(mix(self.schedule.seed, occasion), whose), Stream::SCHEDULE, 0).unit()
        };
        let seats = entrants.len() as u64;
        let form = |(place, &entrant): (usize, &usize)| {
            let occasion = if contest == Contest::Race { number } else { game };
            let own = STRENGTHS[entrant] - (-unit(occasion, entrant as u64).ln()).ln();
            let cards = 20.0 * unit(number / seats, 100 + (place as u64 + number) % seats);
            if self.scoring == Scoring::Chips { own + cards } else { own }
        };
        let forms: Vec<f64> = entrants.iter().enumerate().map(form).collect();
        let stake = if self.scoring == Scoring::Chips { forms.iter().sum::<f64>() / seats as f64 } else { 0.0 };
        let side = |(&entrant, form): (&usize, &f64)| Side {
            entrant,
            score: (POINTS_PER_LOGIT * (form - stake)) as i64,
            end: End::Lost,
            ..Side::default()
        };
        let mut sides: Vec<Side> = entrants.iter().zip(&forms).map(side).collect();
        Side::rank(&mut sides, Contest::Race);
        Record::new(game, number, 0, sides)
    }

    /// Simulates a tournament. Returns each row with its true expected score against the rivals that it met.
    fn run(&self) -> Vec<(Standing, f64)> {
        let mut pairer = Pairer::new(&self.schedule, STRENGTHS.len(), self.rules.properties().contest);
        let mut ledger = Ledger::new(self.rules, self.schedule.rank, STRENGTHS.map(|_| String::new()));
        let mut expected = STRENGTHS.map(|_| Vec::new());
        while let Some(round) = pairer.next_round() {
            for (place, pairing) in round.pairings.iter().enumerate() {
                for index in 0..self.schedule.games {
                    let record = self.game(round.game(place, index), pairing.first_number + index, &pairing.entrants);
                    pairer.count(&record);
                    ledger.add(&record);
                }
                let strengths: Vec<f64> = pairing.entrants.iter().map(|&entrant| STRENGTHS[entrant]).collect();
                let shift = if self.scoring == Scoring::Chips { -mean(&strengths) } else { MEAN_OF_GUMBEL };
                for &entrant in &pairing.entrants {
                    expected[entrant].push(POINTS_PER_LOGIT * (STRENGTHS[entrant] + shift));
                }
            }
        }
        ledger.standings().rows.iter().map(|row| (row.clone(), mean(&expected[row.entrant]))).collect()
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The share of rows, over many tournaments, for which `holds(row, true_mean_score)` is true.
fn coverage(rules: &Rules, schedule: &Schedule, scoring: Scoring, holds: impl Fn(&Standing, f64) -> bool) -> f64 {
    let run = |seed| Simulation { rules, schedule: Schedule { seed, ..schedule.clone() }, scoring }.run();
    let covered = (0..RUNS).flat_map(run).filter(|(row, truth)| holds(row, *truth)).count();
    covered as f64 / (RUNS * STRENGTHS.len() as u64) as f64
}

fn formats_of(rules: &Rules) -> impl Iterator<Item = Format> {
    let is_race = rules.properties().contest == Contest::Race;
    Format::CHOICES.into_iter().map(|(_, format)| format).filter(move |&format| !(is_race && format == Format::Melee))
}

/// This covers the ladder too: a finished ladder has played a round-robin, and is rated in the same way.
#[test]
fn by_wins_every_format_covers_the_truth_about_95_times_in_100() {
    let rating_holds =
        |row: &Standing, _| (row.elo - STRENGTHS[row.entrant] * 400.0 / std::f64::consts::LN_10).abs() <= row.elo_error;
    let score_holds = |row: &Standing, truth: f64| (row.mean_score - truth).abs() <= Z95 * row.tally.score.stderr();
    for name in ["standard", "battle"] {
        let rules = load_rules(name).unwrap();
        for format in formats_of(&rules) {
            let of = |games| Schedule { rank: Ranking::Wins, ..Schedule::new(format, games, &rules) };
            let ratings = coverage(&rules, &of(40), Scoring::Own, rating_holds);
            let scores = coverage(&rules, &of(40), Scoring::Own, score_holds);
            let ratings_from_few = coverage(&rules, &of(8), Scoring::Own, rating_holds);
            println!("{} under {name}: {ratings:.3} {scores:.3}; from few {ratings_from_few:.3}", format.name());
            assert!((0.93..0.98).contains(&ratings) && (0.93..0.98).contains(&scores) && ratings_from_few > 0.93);
        }
    }
}

#[test]
fn by_score_every_format_covers_the_true_mean_93_to_97_times_in_100() {
    let holds = |row: &Standing, truth: f64| (row.mean_score - truth).abs() <= row.score_error;
    let mut figures = Vec::new();
    for (name, scoring) in [("standard", Scoring::Own), ("holdem", Scoring::Own), ("holdem", Scoring::Chips)] {
        let rules = load_rules(name).unwrap();
        for format in formats_of(&rules) {
            for games in [16, 48] {
                let schedule = Schedule { rank: Ranking::Score, ..Schedule::new(format, games, &rules) };
                let share = coverage(&rules, &schedule, scoring, holds);
                println!("{} of {games} games under {name}, {scoring:?}: {share:.3}", format.name());
                figures.push(share);
            }
        }
    }
    assert!(figures.iter().all(|share| (0.93..=0.97).contains(share)), "{figures:?}");
}
