//! How often each format's 95% intervals hold the truth, in simulated tournaments of known strengths.

use super::pairer::Pairer;
use crate::Rules;
use crate::arena::stats::Z95;
use crate::arena::{Format, Ledger, Record, Schedule, Side};
use crate::game::{Contest, End, Rng, Stream, mix};

/// In logits, with mean 0. Strength plus Gumbel noise wins with exactly the logistic chance.
const STRENGTHS: [f64; 8] = [0.2, -0.9, 0.8, -0.1, 0.5, -0.6, 0.4, -0.3];
const MEAN_OF_GUMBEL: f64 = 0.577_215_664_901_532_9;
const POINTS_PER_LOGIT: f64 = 1e6;
const RUNS: u64 = 400;

/// In a race an entrant's luck depends on the seed alone, so it is the same against every rival.
fn game(contest: Contest, run: u64, game: u64, number: u64, entrants: &[usize]) -> Record {
    let side = |&entrant: &usize| {
        let occasion = if contest == Contest::Race { number } else { game };
        let luck = Rng::new(mix(mix(run, occasion), entrant as u64), Stream::SCHEDULE, 0).unit();
        let score = (POINTS_PER_LOGIT * (STRENGTHS[entrant] - (-luck.ln()).ln())) as i64;
        Side { entrant, score, end: End::Lost, ..Side::default() }
    };
    let mut sides: Vec<Side> = entrants.iter().map(side).collect();
    Side::rank(&mut sides, Contest::Race);
    Record::new(game, number, 0, sides)
}

/// The share of intervals that hold the true rating, and of those that hold the true mean score.
fn coverage(format: Format, rules: &Rules, games: u64) -> [f64; 2] {
    let mut covered = [0; 2];
    for run in 0..RUNS {
        let mut pairer = Pairer::new(&Schedule { format, games, rounds: None, seed: run }, STRENGTHS.len());
        let mut ledger = Ledger::new(rules, STRENGTHS.map(|_| String::new()));
        while let Some(round) = pairer.next_round() {
            for (place, pairing) in round.pairings.iter().enumerate() {
                for index in 0..games {
                    let number = pairing.first_number + index;
                    let record = game(rules.set.contest(), run, round.game(place, index), number, &pairing.entrants);
                    pairer.count(&record);
                    ledger.add(&record);
                }
            }
        }
        for row in ledger.standings().rows() {
            let strength = STRENGTHS[row.entrant];
            let elo_miss = row.elo - strength * 400.0 / std::f64::consts::LN_10;
            let score_miss = row.mean_score - POINTS_PER_LOGIT * (strength + MEAN_OF_GUMBEL);
            covered[0] += u64::from(elo_miss.abs() <= row.elo_error);
            covered[1] += u64::from(score_miss.abs() <= Z95 * row.tally.score.stderr());
        }
    }
    covered.map(|count| count as f64 / (RUNS * STRENGTHS.len() as u64) as f64)
}

/// A ladder at rest has played the games of a round-robin, and its report adds them up in the same way.
#[test]
fn every_format_covers_the_truth_about_95_times_in_100() {
    for name in ["standard", "battle"] {
        let rules = Rules::load(name).unwrap();
        for (_, format) in Format::CHOICES {
            if format == Format::Melee && rules.set.contest() == Contest::Race {
                continue;
            }
            let [ratings, scores] = coverage(format, &rules, 40);
            let [ratings_from_few, _] = coverage(format, &rules, 8);
            println!("{} under {name}: {ratings:.3} {scores:.3}; from few {ratings_from_few:.3}", format.name());
            assert!((0.93..0.98).contains(&ratings) && (0.93..0.98).contains(&scores) && ratings_from_few > 0.93);
        }
    }
}
