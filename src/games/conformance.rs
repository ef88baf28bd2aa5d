//! What every game must do under every rule set. Named sets join this suite through the registry.

use super::testing::{Deciding, Pile, at_random, finish, nobody, read, rules, setup};
use crate::game::{
    Agents, Attack, Contest, Control, Decision, End, Fact, Key, Lookahead, Moment, Outcome, ROOT, Rng, Setup, Shape,
    Stream, Turn,
};
use crate::{Rules, registry};

const VARIANTS: &[&str] = &[
    "classic height=4",
    "classic height=24 previews=14 hold=true randomizer=bag",
    "classic mode=ticks",
    "battle mode=turns",
    "battle height=4",
    "battle height=24 hold=true half_turns=true gravity_ticks=1 rise_start=0 rise_interval=30",
    "battle gravity_ticks=3 line_attack=[100]",
    "guideline height=4 hold=false previews=0",
    "guideline height=24 half_turns=true all_spins=full garbage_cap=24 line_attack=[100] rise_start=0",
    "standard size=2",
    "standard size=3 idle_moves=true",
    "standard size=8 max_merge=2 start_tiles=20",
    "standard start_tiles=0",
    "standard start_tiles=64 loss=full_board",
    "standard spawn=before_move spawns={32768:1,17592186044416:1}",
    "classroom size=5 loss=no_move idle_moves=false max_merge=8",
];

/// Calls `check` with every rule set, for a few seeds and numbers of seats.
fn for_each_game(check: impl Fn(&Rules, u64, usize)) {
    let named = registry::GAMES.iter().flat_map(|game| game.rule_sets).map(|set| set.0);
    for rules in named.chain(VARIANTS.iter().copied()).map(rules).chain([Rules::custom(Pile)]) {
        println!("{rules}");
        let most = if let Contest::Fight { seats } = rules.set.contest() { seats } else { 1 };
        [1, 1, 2, 2, 3, most].into_iter().zip(0..).for_each(|(seats, seed)| check(&rules, seed, seats.min(most)));
    }
}

fn play(rules: &Rules, seed: u64, seats: usize, agents: &mut dyn Agents) -> Vec<Outcome> {
    finish(&mut *rules.set.start(setup(seed, vec![Control::Agent; seats])), agents)
}

/// Clears lines where it can, dawdles, splits its attacks, and now and then forfeits.
struct Erratic<'a>(&'a Rules, Rng);

impl Agents for Erratic<'_> {
    fn decide(&mut self, seat: usize, turn: &mut dyn Turn) -> Option<Decision> {
        let weights = [("holes", -4.0), ("landing_height", -1.0), ("row_transitions", -1.0)];
        let mv = match self.1.below(300) {
            0 => return None,
            roll @ 1..40 => at_random(roll).decide(seat, turn)?.mv,
            _ => super::testing::greedy(self.0, &weights, turn),
        };
        Some(Decision { mv, pause: self.1.below(3) as u32 })
    }

    fn attack(&mut self, seat: usize, _turn: &mut dyn Turn) -> Option<Option<Vec<Attack>>> {
        let roll = self.1.below(12);
        (roll > 0)
            .then(|| (roll > 3).then(|| vec![Attack { target: usize::from(seat == 0), lines: 1 }; roll as usize % 2]))
    }
}

fn erratic(rules: &Rules, seed: u64) -> Erratic<'_> {
    Erratic(rules, Rng::new(seed, Stream::Script, 0))
}

#[test]
fn random_play_ends_and_a_seed_repeats() {
    for_each_game(|rules, seed, seats| {
        let outcomes = play(rules, seed, seats, &mut at_random(seed));
        assert_eq!(play(rules, seed, seats, &mut at_random(seed)), outcomes);
        let count = |end| outcomes.iter().filter(|outcome| outcome.end == end).count();
        assert_eq!(count(End::Lost) + count(End::Survived), seats, "{outcomes:?}");
        assert!(count(End::Survived) <= usize::from(seats > 1));
    });
}

#[test]
fn tapes_replay_to_the_same_outcomes_and_screens() {
    for_each_game(|rules, seed, seats| {
        let mut live = rules.set.start(setup(seed, vec![Control::Agent; seats]));
        let outcomes = finish(&mut *live, &mut erratic(rules, seed));
        let tapes = outcomes.iter().map(|outcome| Control::Tape(outcome.tape.clone()));
        let mut replay = rules.set.start(setup(seed, tapes.collect()));
        assert_eq!(finish(&mut *replay, &mut nobody()), outcomes);
        assert_eq!(replay.panels(), live.panels());
    });
}

#[test]
fn damaged_tapes_and_mashed_keys_still_end_the_game() {
    const KEYS: [Key; 8] =
        [Key::Left, Key::Right, Key::Up, Key::Down, Key::TurnBack, Key::TurnHalf, Key::Drop, Key::Hold];
    for_each_game(|rules, seed, seats| {
        let mut rng = Rng::new(seed, Stream::Script, 0);
        let noise =
            |_| Control::Tape((0..500).map(|_| char::from(b"ABCDEFGHIJKUVZz9_"[rng.below(17) as usize])).collect());
        finish(&mut *rules.set.start(setup(seed, (0..seats).map(noise).collect())), &mut nobody());
        let mut game = rules.set.start(setup(seed, vec![Control::Keys; seats]));
        for _ in 0..400 {
            (0..seats).for_each(|seat| game.press(seat, KEYS[rng.below(8) as usize]));
            game.advance(&mut nobody());
            assert_eq!(game.panels().len(), seats);
        }
    });
}

#[test]
fn a_finished_game_stays_as_it_is() {
    for_each_game(|rules, seed, seats| {
        let mut game = rules.set.start(Setup { max_moves: Some(3), ..setup(seed, vec![Control::Agent; seats]) });
        let outcomes = finish(&mut *game, &mut at_random(seed));
        assert!(outcomes.iter().all(|outcome| outcome.moves <= 3));
        game.advance(&mut nobody());
        assert_eq!(game.outcomes(), outcomes);
    });
}

#[test]
fn every_turn_offers_distinct_moves_whose_primitives_fit_their_shapes() {
    for_each_game(|rules, seed, seats| {
        let mut random = at_random(seed);
        let mut game =
            rules.set.start(Setup { max_moves: Some(25), ..setup(seed, vec![Control::Agent; seats.min(2)]) });
        let decide = |seat, turn: &mut dyn Turn| {
            check_turn(rules, turn);
            random.decide(seat, turn).map(|decision| decision.mv)
        };
        finish(&mut *game, &mut Deciding(decide));
    });
}

fn check_turn(rules: &Rules, turn: &mut dyn Turn) {
    let (info, facts) = (rules.set.info(), turn.facts());
    let mut expected = [&["board", "move_number", "score"], info.turn_facts].concat();
    let mut given: Vec<&str> = facts.iter().map(|fact| fact.0).collect();
    expected.sort_unstable();
    given.sort_unstable();
    assert_eq!(given, expected);
    let Some((_, Fact::Board(board))) = facts.iter().find(|fact| fact.0 == "board") else { panic!("no board") };

    let tree = turn.tree();
    let steps = tree.expand(ROOT).share();
    let moves = steps.moves();
    assert!(!moves.is_empty() && (1..moves.len()).all(|lane| !moves[..lane].contains(&moves[lane])));
    for primitive in info.primitives.iter().filter(|primitive| primitive.shape != Shape::LineTotal) {
        let fits = |&value: &f64| match primitive.shape {
            Shape::Float => value.is_finite(),
            Shape::Bool => value == 0.0 || value == 1.0,
            Shape::Word(words) => value.fract() == 0.0 && (0.0..words.len() as f64).contains(&value),
            _ => value.fract() == 0.0,
        };
        assert!(read(rules, &*steps, primitive.name, Moment::After).concat().iter().all(fits), "{}", primitive.name);
        if primitive.kind == crate::game::Kind::Board {
            let now = read(rules, &**board, primitive.name, Moment::After);
            assert_eq!(read(rules, &*steps, primitive.name, Moment::Before)[0], now[0], "{}", primitive.name);
        }
    }
    let first = tree.keep_batch();
    for (lane, &mv) in moves.iter().enumerate() {
        let child = tree.child(ROOT, mv);
        assert_eq!(tree.key(child), tree.key(first + lane), "{}", steps.label(lane));
    }
    if tree.lookahead() == Lookahead::Chance {
        let mut chances = Vec::new();
        let replies = tree.expand_chances(first, &mut chances).moves().len();
        assert!((chances.iter().map(|chance| chance.probability).sum::<f64>() - 1.0).abs() < 1e-12);
        assert_eq!(chances.last().map(|chance| chance.end), Some(replies));
    }
    tree.truncate(ROOT + 1);
}
