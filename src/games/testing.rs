//! Players and readers for tests of games and searches, which need no script.

use crate::Rules;
use crate::game::custom::{Game, Primitives};
use crate::game::{
    Agents, Attack, Control, Decision, Kind, Match, Moment, Move, MoveBatch, Outcome, ROOT, Rng, Setup, Stream, Turn,
};

/// A named rule set and its changes, as in `"classic height=6"`.
pub fn rules(text: &str) -> Rules {
    let mut words = text.split(' ');
    let named = Rules::load(words.next().unwrap()).unwrap();
    words.filter_map(|change| change.split_once('=')).fold(named, |rules, (key, value)| rules.with(key, value).unwrap())
}

pub fn setup(seed: u64, seats: Vec<Control>) -> Setup {
    Setup { seed, seats, max_moves: None, record: true }
}

pub fn finish(game: &mut dyn Match, agents: &mut dyn Agents) -> Vec<Outcome> {
    for _ in 0..1_000_000 {
        if game.is_over() {
            return game.outcomes();
        }
        game.advance(agents);
    }
    panic!("the game does not end");
}

/// A primitive's values: for each lane, a number for each of its columns.
pub fn read(rules: &Rules, steps: &dyn MoveBatch, name: &str, moment: Moment) -> Vec<Vec<f64>> {
    let info = rules.set.info();
    let index = info.primitives.iter().position(|primitive| primitive.name == name).expect(name);
    let mut columns = vec![f64::NAN; steps.stride() * info.primitives[index].shape.columns()];
    steps.fill(index, moment, &mut columns);
    (0..steps.moves().len()).map(|lane| columns.iter().skip(lane).step_by(steps.stride()).copied().collect()).collect()
}

/// Each lane's weighted sum of the primitives of one kind.
pub fn weighted(rules: &Rules, steps: &dyn MoveBatch, weights: &[(&str, f64)], kind: Kind) -> Vec<f64> {
    let (info, mut sums) = (rules.set.info(), vec![0.0; steps.moves().len()]);
    for (name, weight) in weights {
        if info.primitives.iter().any(|primitive| primitive.name == *name && primitive.kind == kind) {
            let values = read(rules, steps, name, Moment::After);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value[0]);
        }
    }
    sums
}

/// Agents made of one function, which leave attacks to the game.
pub struct Deciding<F>(pub F);

impl<F: FnMut(usize, &mut dyn Turn) -> Option<Move>> Agents for Deciding<F> {
    fn decide(&mut self, seat: usize, turn: &mut dyn Turn) -> Option<Decision> {
        (self.0)(seat, turn).map(|mv| Decision { mv, pause: 0 })
    }

    fn attack(&mut self, _seat: usize, _turn: &mut dyn Turn) -> Option<Option<Vec<Attack>>> {
        Some(None)
    }
}

/// For games that must ask nothing.
pub fn nobody() -> impl Agents {
    Deciding(|_, _: &mut dyn Turn| panic!("an agent was asked"))
}

pub fn at_random(seed: u64) -> impl Agents {
    let mut rng = Rng::new(seed, Stream::Script, 0);
    Deciding(move |_, turn: &mut dyn Turn| {
        let moves = turn.tree().expand(ROOT).moves();
        Some(moves[rng.below(moves.len() as u64) as usize])
    })
}

/// Plays the move with the best weighted sum.
pub fn greedy(rules: &Rules, weights: &[(&str, f64)], turn: &mut dyn Turn) -> Move {
    let steps = turn.tree().expand(ROOT);
    let [boards, rewards] = [Kind::Board, Kind::Step].map(|kind| weighted(rules, steps, weights, kind));
    let worth = |lane: usize| boards[lane] + rewards[lane];
    steps.moves()[(0..boards.len()).rev().max_by(|&a, &b| worth(a).total_cmp(&worth(b))).unwrap()]
}

/// A game from outside: add 1 to 6 to a pile, to which chance adds up to 2 more, until it reaches 30.
pub struct Pile;

impl Game for Pile {
    type Board = i64;
    type Move = i64;

    fn name(&self) -> &'static str {
        "pile"
    }

    fn start(&self, rng: &mut Rng) -> i64 {
        rng.below(5) as i64
    }

    fn moves(&self, pile: &i64) -> Vec<i64> {
        (1..=6).filter(|added| pile + added <= 30).collect()
    }

    fn play(&self, pile: &i64, added: &i64) -> i64 {
        pile + added
    }

    fn chances(&self, &pile: &i64) -> Vec<(f64, i64)> {
        if pile % 4 == 0 { Vec::new() } else { vec![(0.5, pile), (0.25, pile + 1), (0.25, pile + 2)] }
    }

    fn score(&self, pile: &i64) -> i64 {
        *pile
    }

    fn primitives(&self) -> Primitives<Self> {
        Primitives::default().board("remainder", "The pile modulo 7", |pile| pile % 7).step(
            "added",
            "What the move adds",
            |_, &added, _| added,
        )
    }
}
