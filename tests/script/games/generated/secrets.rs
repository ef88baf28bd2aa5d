//! Games of two moves after a secret card, against their solutions.

use super::Dice;
use crate::games::{after, explain, game, strategy};

const CARDS: usize = 3;
const MOVES: usize = 3;
const LARGEST_PAYOFF: i64 = 10;

struct SecretGame {
    /// The seat that sees the card.
    holder: usize,
    /// Seat 0 makes the first move, and this seat the second.
    second: usize,
    /// What seat 1 pays seat 0, indexed by card, first move and second move.
    paid: Vec<Vec<Vec<i64>>>,
}

impl SecretGame {
    fn draw(dice: &mut Dice) -> Self {
        let [holder, second] = dice.pick(&[[0, 1], [1, 1], [1, 0]]);
        let mut replies = || (0..MOVES).map(|_| dice.between(-LARGEST_PAYOFF, LARGEST_PAYOFF)).collect();
        Self { holder, second, paid: (0..CARDS).map(|_| (0..MOVES).map(|_| replies()).collect()).collect() }
    }

    fn script(&self) -> String {
        let Self { holder, second, paid } = self;
        format!(
            "const SEATS = 2; const GOAL = \"score\"; const PAID = {paid:?};
fn start() {{ #{{ made: 0, card: -1, first: 0, last: 0 }} }}
fn to_move(s) {{ if s.made == 0 {{ CHANCE }} else if s.made == 1 {{ 0 }} else {{ {second} }} }}
fn moves(s) {{ 0..(if s.made == 0 {{ {CARDS} }} else if s.made < 3 {{ {MOVES} }} else {{ 0 }}) }}
fn play(s, m) {{
    if s.made == 0 {{ s.card = m; }} else if s.made == 1 {{ s.first = m; }} else {{ s.last = m; }}
    s.made += 1;
    s
}}
fn payoff(s, seat) {{ if s.made < 3 {{ 0 }} else {{ PAID[s.card][s.first][s.last] * (1 - 2 * seat) }} }}
fn view(s, seat) {{ if seat != {holder} {{ s.card = -1; }} s }}
fn guess(s, seat) {{ if s.made > 0 && s.card < 0 {{ s.card = rand_int(0, {CARDS} - 1); }} s }}"
        )
    }

    /// The least and the most that a first move is worth, where card 0 has been dealt. Whoever does not see the card
    /// takes each to be as likely, and may make any move that is nearly its best: sampling cannot tell those apart.
    fn worth(&self, first: usize) -> [f64; 2] {
        let mean = |of: &dyn Fn(usize) -> f64, sees_card: bool| {
            if sees_card { of(0) } else { (0..CARDS).map(of).sum::<f64>() / CARDS as f64 }
        };
        let paid = |card: usize, last: usize| self.paid[card][first][last] as f64;
        if self.second == self.holder {
            return [mean(&|card| (0..MOVES).map(|last| paid(card, last)).fold(f64::MAX, f64::min), false); 2];
        }
        let sign = if self.second == 0 { 1.0 } else { -1.0 };
        let expected = |last: usize| sign * mean(&|card| paid(card, last), false);
        let best = (0..MOVES).map(expected).fold(f64::MIN, f64::max);
        let likely = (0..MOVES).filter(|&last| expected(last) >= best - if self.second == 0 { 0.0 } else { NOISE });
        let worths: Vec<f64> = likely.map(|last| mean(&|card| paid(card, last), self.holder == 0)).collect();
        [worths.iter().copied().fold(f64::MAX, f64::min), worths.iter().copied().fold(f64::MIN, f64::max)]
    }
}

/// A tenth of the range of the payoffs. The default search has some hundreds of playouts.
const NOISE: f64 = 0.2 * LARGEST_PAYOFF as f64;

/// The seeds of the games in which the script makes a move that is clearly a mistake.
fn misses(script: &str) -> Vec<u64> {
    let mut misses = Vec::new();
    let mut with_a_clear_mistake = 0;
    for seed in 0..120 {
        let secret = SecretGame::draw(&mut Dice::new(seed));
        let rules = game("secret", &secret.script());
        let worths: Vec<[f64; 2]> = (0..MOVES).map(|first| secret.worth(first)).collect();
        let assured = worths.iter().map(|worth| worth[0]).fold(f64::MIN, f64::max);
        with_a_clear_mistake += u32::from(worths.iter().any(|worth| worth[1] < assured - NOISE));
        let chosen = explain(&strategy(&rules, script), &*after(&rules, "0")).moves[0].mv.0 as usize;
        misses.extend((worths[chosen][1] < assured - NOISE).then_some(seed));
    }
    assert!(with_a_clear_mistake >= 60);
    misses
}

/// By default a rival in the search has a few dozen playouts of its own, and now and then they mislead it.
#[test]
fn no_seat_in_a_search_acts_on_a_card_that_it_cannot_see() {
    let by_default = misses("");
    assert!(by_default.len() <= 3, "{by_default:?}");
    assert_eq!(misses("const SEARCH = #{ playouts: 5000 };"), [0; 0]);
}
