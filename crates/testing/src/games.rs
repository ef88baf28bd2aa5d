//! Players and readers for tests of games and searches, which need no script.

#[path = "../../../examples/pig/game.rs"]
pub mod pig;

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use plotwright_core::{
    Match, Moment, Move, MoveBatch, Outcome, PrimitiveKind, PrimitiveTable, Question, ROOT, Registry, Reply, Result,
    Rng, Rules, SeatControl, Setup, Status, Stream, Turn, TurnGame,
};
use plotwright_files::find_rules;

/// A named rule set and its changes, as in `"classic height=6"`.
pub fn rules(text: &str) -> Rules {
    let mut words = text.split(' ');
    let named = load_rules(words.next().unwrap()).unwrap();
    words.filter_map(|change| change.split_once('=')).fold(named, |rules, (key, value)| rules.with(key, value).unwrap())
}

pub fn bundled() -> Registry {
    crate::library::registry()
}

pub fn load_rules(name_or_path: impl AsRef<Path>) -> Result<Rules> {
    find_rules(&bundled(), name_or_path)
}

pub fn outside(game: impl TurnGame) -> Rules {
    let name = game.name().to_owned();
    find_rules(&bundled().with_game(game), name).unwrap()
}

pub fn setup(seed: u64, seats: Vec<SeatControl>) -> Setup {
    Setup { seed, seats, record: true, ..Setup::default() }
}

pub fn finish(game: &mut dyn Match, agents: &mut dyn Agents) -> Vec<Outcome> {
    for _ in 0..1_000_000 {
        if game.is_over() {
            return game.outcomes();
        }
        step(game, agents);
    }
    panic!("the game does not end");
}

/// Plays one turn or tick.
pub fn step(game: &mut dyn Match, agents: &mut dyn Agents) {
    loop {
        let reply = match game.advance().unwrap() {
            Status::Decide(turn) => agents.decide(turn),
            Status::Ask(turn, question) => agents.answer(turn, &question),
            Status::Replayed(..) | Status::Forecast(_) => continue,
            Status::StepEnded => return,
        };
        game.reply(reply);
    }
}

/// A primitive's values: for each lane, a number for each of its columns.
pub fn read(rules: &Rules, batch: &dyn MoveBatch, name: &str, moment: Moment) -> Vec<Vec<f64>> {
    let info = rules.set.info();
    let index = info.primitives.iter().position(|primitive| primitive.name == name).expect(name);
    let mut columns = vec![f64::NAN; batch.stride() * info.primitives[index].value_type.columns()];
    batch.fill(index, moment, &mut columns).unwrap();
    for (lane, &filled) in columns.iter().enumerate().take(batch.moves().len()) {
        assert_eq!(batch.read_lane(index, moment, lane).unwrap_or(filled), filled, "{name} of lane {lane} alone");
    }
    (0..batch.moves().len()).map(|lane| columns.iter().skip(lane).step_by(batch.stride()).copied().collect()).collect()
}

/// Each lane's weighted sum of the primitives of one kind.
pub fn weighted(rules: &Rules, batch: &dyn MoveBatch, weights: &[(&str, f64)], kind: PrimitiveKind) -> Vec<f64> {
    let info = rules.set.info();
    let mut sums = vec![0.0; batch.moves().len()];
    for (name, weight) in weights {
        if info.primitives.iter().any(|primitive| primitive.name == *name && primitive.kind == kind) {
            let values = read(rules, batch, name, Moment::After);
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += weight * value[0];
            }
        }
    }
    sums
}

/// The players at every seat of a test's game.
pub trait Agents {
    fn decide(&mut self, turn: Turn<'_>) -> Reply;

    fn answer(&mut self, _turn: Turn<'_>, _question: &Question) -> Reply {
        Reply::Answer(None)
    }
}

/// Agents made of one function, which leave questions to the game.
pub struct Deciding<F>(pub F);

impl<F: FnMut(Turn<'_>) -> Option<Move>> Agents for Deciding<F> {
    fn decide(&mut self, turn: Turn<'_>) -> Reply {
        (self.0)(turn).map_or(Reply::Forfeit, |mv| Reply::Move(mv.into()))
    }
}

/// Agents that panic if they are asked, for games that must ask nothing.
pub fn nobody() -> impl Agents {
    Deciding(|_: Turn<'_>| panic!("an agent was asked"))
}

pub fn at_random(seed: u64) -> impl Agents {
    let mut rng = Rng::new(seed, Stream::SCRIPT, 0);
    Deciding(move |turn: Turn<'_>| {
        let moves = turn.position.moves();
        Some(moves[rng.below(moves.len() as u64) as usize])
    })
}

/// Plays the move with the best weighted sum.
pub fn greedy(rules: &Rules, weights: &[(&str, f64)], turn: Turn<'_>) -> Move {
    let batch = &*turn.position.tree(turn.seat, None).unwrap().expand(ROOT).unwrap().share();
    let [boards, rewards] =
        [PrimitiveKind::Board, PrimitiveKind::Step].map(|kind| weighted(rules, batch, weights, kind));
    let worth = |lane: usize| boards[lane] + rewards[lane];
    batch.moves()[(0..boards.len()).rev().max_by(|&a, &b| worth(a).total_cmp(&worth(b))).unwrap()]
}

/// A game of the trait for one player: add 1 to 6 to a pile, to which chance adds up to 2 more, until it reaches 30.
pub struct Pile;

#[derive(Clone, Hash)]
pub struct Heap {
    size: i64,
    chance_is_due: bool,
}

impl fmt::Display for Heap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.size)
    }
}

impl TurnGame for Pile {
    type State = Heap;
    type Move = i64;

    fn name(&self) -> &str {
        "pile"
    }

    fn start(&self, _seats: usize, rng: &mut Rng) -> Heap {
        Heap { size: rng.below(5) as i64, chance_is_due: false }
    }

    fn moves(&self, heap: &Heap) -> Vec<i64> {
        (1..=6).filter(|added| heap.size + added <= 30).collect()
    }

    fn play(&self, heap: &Heap, added: &i64) -> Heap {
        let size = heap.size + added;
        Heap { size, chance_is_due: size % 4 != 0 }
    }

    fn chances(&self, heap: &Heap) -> Vec<(f64, Heap)> {
        let grown = |(likelihood, more)| (likelihood, Heap { size: heap.size + more, chance_is_due: false });
        if heap.chance_is_due { [(0.5, 0), (0.25, 1), (0.25, 2)].map(grown).into() } else { Vec::new() }
    }

    fn payoff(&self, heap: &Heap, _seat: usize) -> i64 {
        heap.size
    }

    fn primitives(&self) -> PrimitiveTable<Heap, i64> {
        PrimitiveTable::new().board("remainder", "The pile modulo 7", |heap: &Heap, _| heap.size % 7).step(
            "added",
            "What the move adds",
            |_, &added, _| added,
        )
    }
}

/// Exactly three seats, each with a secret card, bid 0 to 2 in turn. A bid pays as much as the card, less 5.
pub struct Bids;

#[derive(Clone, Hash)]
pub struct Hands {
    /// 0 for a card that is hidden.
    cards: [i64; 3],
    bids: [i64; 3],
    turn: usize,
}

impl fmt::Display for Hands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cards {:?}\nbids {:?}", self.cards, self.bids)
    }
}

impl TurnGame for Bids {
    type State = Hands;
    type Move = i64;

    fn name(&self) -> &str {
        "bids"
    }

    fn seats(&self) -> RangeInclusive<usize> {
        3..=3
    }

    fn start(&self, _seats: usize, rng: &mut Rng) -> Hands {
        Hands { cards: [(); 3].map(|()| 1 + rng.below(9) as i64), bids: [0; 3], turn: 0 }
    }

    fn seat_to_move(&self, hands: &Hands) -> usize {
        hands.turn % 3
    }

    fn moves(&self, hands: &Hands) -> Vec<i64> {
        if hands.turn == 12 { Vec::new() } else { vec![0, 1, 2] }
    }

    fn play(&self, hands: &Hands, bid: &i64) -> Hands {
        let mut next = Hands { turn: hands.turn + 1, ..*hands };
        next.bids[hands.turn % 3] += bid;
        next
    }

    fn payoff(&self, hands: &Hands, seat: usize) -> i64 {
        hands.bids[seat] * (hands.cards[seat] - 5)
    }

    fn view(&self, hands: &Hands, seat: usize) -> Hands {
        Hands { cards: [0, 1, 2].map(|owner| if owner == seat { hands.cards[owner] } else { 0 }), ..*hands }
    }

    fn primitives(&self) -> PrimitiveTable<Hands, i64> {
        PrimitiveTable::new().board("card", "Your own card", |hands: &Hands, seat| hands.cards[seat])
    }
}
