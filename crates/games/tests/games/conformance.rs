//! What every game must do under every rule set. Named sets join this suite through the registry.

use std::collections::HashSet;

use plotwright_core::{
    Actor, Choice, Contest, End, GivenPosition, Key, Match, Moment, Move, MoveBatch, MoveOptions, Outcome, Position,
    PrimitiveKind, Question, ROOT, Reply, Rng, Rules, SeatControl, Setup, Stream, Successor, Turn, TurnValue,
    ValueType, view_of,
};
use plotwright_testing::pig::Pig;
use plotwright_testing::{
    Agents, Bids, Deciding, Pile, at_random, bundled, finish, greedy, nobody, outside, read, rules, setup, step,
};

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
    "guideline kicks=srs_plus half_turns=true stuck_t_spins=true",
    "guideline mode=timed",
    "ppt height=4 show_incoming=true line_attack=[100] entry_delay=0 input_delay=0 start_delay=0",
    "tetrio height=24 spawn_above=3 spawn_lift=3 kicks=none attack_growth=10 attack_growth_start=0",
    "jstris rise_start=0 rise_interval=1",
    "standard size=2",
    "standard size=3 idle_moves=true",
    "standard size=8 max_merge=2 start_tiles=20",
    "standard start_tiles=0",
    "standard start_tiles=64 loss=full_board",
    "standard spawn=before_move spawns={32768:1,17592186044416:1}",
    "classroom size=5 loss=no_move idle_moves=false max_merge=8",
];

struct Case {
    rules: Rules,
    seed: u64,
    seats: usize,
}

/// Every rule set, with a few seeds and numbers of seats.
fn cases() -> impl Iterator<Item = Case> {
    let registry = bundled();
    let named = registry.games().iter().flat_map(|game| &game.rule_sets).map(|set| &*set.name);
    let mut all: Vec<Rules> = named.chain(VARIANTS.iter().copied()).map(rules).collect();
    let pig = outside(Pig { goal: 100 });
    all.extend([outside(Pile), outside(Bids), pig.with("goal", "7").unwrap(), pig]);
    all.extend([rules("connect4"), rules("holdem hands=3")]);
    all.extend(plotwright_testing::examples());
    all.into_iter().flat_map(|rules| {
        println!("{rules}");
        let allowed = &rules.properties().seats;
        let seats = [1, 1, 2, 2, 3, usize::MAX].map(|seats| seats.clamp(*allowed.start(), *allowed.end()));
        seats.into_iter().zip(0..).map(move |(seats, seed)| Case { rules: rules.clone(), seed, seats })
    })
}

impl Case {
    fn start(&self, control: SeatControl, max_moves: Option<u64>) -> Box<dyn Match> {
        self.rules.set.start(&Setup { max_moves, ..setup(self.seed, vec![control; self.seats]) }).unwrap()
    }

    fn replay(&self, tapes: Vec<String>) -> Box<dyn Match> {
        self.rules.set.start(&setup(self.seed, tapes.into_iter().map(SeatControl::Tape).collect())).unwrap()
    }

    fn play_at_random(&self) -> Vec<Outcome> {
        finish(&mut *self.start(SeatControl::Agent, None), &mut at_random(self.seed))
    }

    /// Calls `check` on each turn of a short random game.
    fn for_each_turn(&self, mut check: impl FnMut(Turn<'_>)) {
        let mut random = at_random(self.seed);
        let decide = |turn: Turn<'_>| {
            check(turn);
            random.decide(turn).choice().map(|choice| choice.mv)
        };
        let max_moves = if self.seats > 2 { 6 } else { 25 };
        finish(&mut *self.start(SeatControl::Agent, Some(max_moves)), &mut Deciding(decide));
    }

    fn rng(&self) -> Rng {
        Rng::new(self.seed, Stream::SCRIPT, 0)
    }
}

/// Plays well where it can, idles, answers questions in several ways, and now and then forfeits.
struct Erratic<'a> {
    rules: &'a Rules,
    rng: Rng,
}

impl Agents for Erratic<'_> {
    fn decide(&mut self, turn: Turn<'_>) -> Reply {
        let weights = [("holes", -4.0), ("landing_height", -1.0), ("row_transitions", -1.0)];
        let mv = match self.rng.below(300) {
            0 => return Reply::Forfeit,
            roll @ 1..40 => at_random(roll).decide(turn).choice().unwrap().mv,
            _ => greedy(self.rules, &weights, turn),
        };
        Reply::Move(Choice { mv, options: MoveOptions([self.rng.below(3) as u32, 0, 0, 0]) })
    }

    fn answer(&mut self, _turn: Turn<'_>, _question: &Question) -> Reply {
        match self.rng.below(12) {
            0 => Reply::Forfeit,
            1..8 => Reply::Answer(None),
            _ => Reply::Answer(Some(Vec::new())),
        }
    }
}

#[test]
fn random_play_ends_and_a_seed_repeats() {
    for case in cases() {
        let outcomes = case.play_at_random();
        assert_eq!(case.play_at_random(), outcomes);
        let count = |end| outcomes.iter().filter(|outcome| outcome.end == end).count();
        if case.rules.properties().contest == Contest::Payoff || case.rules.set.script().is_some() {
            assert_eq!(count(End::Finished), case.seats, "{outcomes:?}");
        } else {
            assert_eq!(count(End::Lost) + count(End::Survived), case.seats, "{outcomes:?}");
            assert!(count(End::Survived) <= usize::from(case.seats > 1));
        }
    }
}

#[test]
fn tapes_replay_to_the_same_outcomes_and_screens() {
    for case in cases() {
        let mut live = case.start(SeatControl::Agent, None);
        let outcomes = finish(&mut *live, &mut Erratic { rules: &case.rules, rng: case.rng() });
        let mut replay = case.replay(outcomes.iter().map(|outcome| outcome.tape.clone()).collect());
        assert_eq!(finish(&mut *replay, &mut nobody()), outcomes);
        assert_eq!(replay.panels().unwrap(), live.panels().unwrap());
    }
}

#[test]
fn damaged_tapes_and_mashed_keys_still_end_the_game() {
    for case in cases() {
        let mut rng = case.rng();
        let noise = |_| (0..500).map(|_| char::from(b"ABCDEFGHIJKUVZz9_"[rng.below(17) as usize])).collect();
        finish(&mut *case.replay((0..case.seats).map(noise).collect()), &mut nobody());

        let mut keys = vec![Key::Char('?')];
        keys.extend(case.rules.info().key_bindings.iter().flat_map(|binding| binding.keys));
        let mut game = case.start(SeatControl::Keys, None);
        for _ in 0..400 {
            for seat in 0..case.seats {
                game.press(seat, keys[rng.below(keys.len() as u64) as usize]).unwrap();
            }
            step(&mut *game, &mut nobody());
            assert_eq!(game.panels().unwrap().len(), case.seats);
        }
        // With many human seats, it is rare that all of them have a move ready at once.
        assert!(game.is_over() || game.outcomes()[0].moves > 0 || case.seats > 3);
    }
}

#[test]
fn a_finished_game_stays_as_it_is() {
    for case in cases() {
        let mut game = case.start(SeatControl::Agent, Some(3));
        let outcomes = finish(&mut *game, &mut at_random(case.seed));
        assert!(outcomes.iter().all(|outcome| outcome.moves <= 3));
        step(&mut *game, &mut nobody());
        assert_eq!(game.outcomes(), outcomes);
    }
}

/// Everything that can be read from a position without making a move.
fn appearance(position: &dyn Position, seat: usize) -> String {
    format!(
        "{:?} {:?} {} {:?}",
        position.actor(),
        position.moves(),
        position.payoff(seat),
        position.draw(seat).unwrap()
    )
}

/// Checks who acts and with what, and plays one of those moves at random. False once the game is over.
fn check_and_play(position: &mut dyn Position, rng: &mut Rng) -> bool {
    let moves = position.moves();
    assert_eq!(moves.is_empty(), position.actor() == Actor::Nobody);
    assert!((1..moves.len()).all(|index| !moves[..index].contains(&moves[index])));
    match position.actor() {
        Actor::Nobody => return false,
        Actor::Chance => {
            let odds = position.odds().unwrap();
            assert_eq!(odds.len(), moves.len());
            assert!((odds.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            let names: HashSet<String> = moves.iter().map(|&mv| position.move_name(mv).unwrap()).collect();
            assert!(names.len() == moves.len() && !names.contains(""), "each outcome needs a name of its own");
            let before = position.fork();
            position.sample(rng).unwrap();
            let leads_there = |&mv: &Move| {
                let mut played = before.fork();
                played.play(mv).unwrap();
                played.draw(0).unwrap() == position.draw(0).unwrap()
            };
            assert!(moves.iter().any(leads_there), "chance drew a move that it did not list");
        }
        Actor::Seat(seat) => {
            assert_eq!(view_of(position, seat).unwrap().moves(), moves);
            let made = position.moves_made(seat);
            let mv = moves[rng.below(moves.len() as u64) as usize];
            assert!(!position.move_name(mv).unwrap().is_empty());
            position.play(mv).unwrap();
            assert_eq!(position.moves_made(seat), made + 1);
        }
    }
    true
}

#[test]
fn a_position_can_be_played_to_the_end_without_a_match() {
    for case in cases().filter(|case| case.seed < 2) {
        let mut position = case.rules.set.set_up(&GivenPosition::default()).unwrap();
        let mut rng = case.rng();
        assert!((0..100_000).any(|_| !check_and_play(&mut *position, &mut rng)), "the game does not end");
    }
}

#[test]
fn a_fork_is_the_same_and_playing_on_it_changes_nothing_else() {
    for case in cases() {
        let mut rng = case.rng();
        case.for_each_turn(|Turn { position, seat }| {
            assert_eq!(position.actor(), Actor::Seat(seat));
            let before = appearance(position, seat);
            let mut fork = position.fork();
            assert_eq!(appearance(&*fork, seat), before);
            assert_eq!(appearance(&*view_of(position, seat).unwrap(), seat), before, "a view of a view hides no more");
            for _ in 0..3 {
                check_and_play(&mut *fork, &mut rng);
            }
            assert_ne!(fork.moves_made(seat), position.moves_made(seat));
            assert_eq!(appearance(position, seat), before);
        });
    }
}

#[test]
fn a_seat_is_not_shown_what_its_rivals_keep_hidden() {
    let case = Case { rules: outside(Bids), seed: 1, seats: 3 };
    let game = case.start(SeatControl::Agent, None);
    let as_rival_sees = game.view(0).unwrap().draw(1).unwrap();
    assert_ne!(as_rival_sees, game.view(1).unwrap().draw(1).unwrap());
    let mut first = None;
    case.for_each_turn(|turn| {
        first.get_or_insert_with(|| turn.position.draw(1).unwrap());
    });
    assert_eq!(first, Some(as_rival_sees));
}

#[test]
fn every_turn_shows_what_the_game_declares() {
    for case in cases() {
        let info = case.rules.info();
        let names =
            |turn_fields: &plotwright_core::TurnFields| sorted(turn_fields.iter().map(|(name, _)| name.to_string()));
        case.for_each_turn(|turn| {
            let turn_fields = turn.position.turn_fields(turn.seat).unwrap();
            let declared = info.turn_fields.iter().cloned().chain(["board".to_owned(), "score".to_owned()]);
            assert_eq!(names(&turn_fields), sorted(declared));
            for (_, observation) in &turn_fields {
                if let TurnValue::Rivals(rivals) = observation {
                    assert!(rivals.iter().all(|rival| names(rival) == sorted(info.rival_fields.iter().cloned())));
                }
            }
        });
    }
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}

fn board_of(position: &dyn Position, seat: usize) -> std::sync::Arc<dyn MoveBatch> {
    let board = position.turn_fields(seat).unwrap().into_iter().find(|(name, _)| name == "board");
    let Some((_, TurnValue::Board(board))) = board else { panic!("no board") };
    board
}

#[test]
fn primitives_fit_their_types() {
    for case in cases() {
        case.for_each_turn(|turn| {
            let batch = turn.position.tree(turn.seat, None).unwrap().expand(ROOT).unwrap().share();
            for primitive in &case.rules.info().primitives {
                let fits = |&value: &f64| match primitive.value_type {
                    ValueType::Float => value.is_finite(),
                    ValueType::Bool => value == 0.0 || value == 1.0,
                    ValueType::Word(words) => value.fract() == 0.0 && (0.0..words.len() as f64).contains(&value),
                    _ => value.fract() == 0.0,
                };
                let values = read(&case.rules, &*batch, &primitive.name, Moment::After).concat();
                assert!(values.iter().all(fits), "{}", primitive.name);
            }
        });
    }
}

#[test]
fn the_tree_agrees_with_playing_on_copies() {
    for case in cases() {
        let mut rng = case.rng();
        let mut spare = None;
        case.for_each_turn(|turn| {
            let mut tree = turn.position.tree(turn.seat, spare.take()).unwrap();
            let batch = tree.expand(ROOT).unwrap().share();
            assert_eq!(batch.moves(), turn.position.moves());
            let first = tree.keep_batch();
            for (lane, &mv) in batch.moves().iter().enumerate() {
                let child = tree.child(ROOT, mv);
                assert_eq!(tree.key(child.unwrap()), tree.key(first + lane), "{}", batch.label(lane).unwrap());
            }

            let lane = rng.below(batch.moves().len() as u64) as usize;
            let mut played = turn.position.fork();
            played.play(batch.moves()[lane]).unwrap();
            check_boards(&case.rules, &*batch, Moment::Before, lane, &*board_of(turn.position, turn.seat));
            check_boards(&case.rules, &*batch, Moment::After, lane, &*board_of(&*played, turn.seat));
            if tree.horizon().furthest > 1 && !batch.lost().contains(&lane) {
                let mut chances = Vec::new();
                let replies = tree.expand_chances(first + lane, &mut chances).unwrap().moves().to_vec();
                assert!((chances.iter().map(|chance| chance.probability).sum::<f64>() - 1.0).abs() < 1e-12);
                assert_eq!(chances.last().map(|chance| chance.end), Some(replies.len()));
                let possible = replies_after_chance(&*played);
                if played.actor() == Actor::Chance && chances.len() == 1 {
                    assert!(replies.iter().all(|reply| possible.contains(reply)));
                } else {
                    assert_eq!(replies, possible);
                }
            }
            spare = Some(tree);
        });
    }
}

fn successors(
    batch: &dyn MoveBatch,
    moment: Moment,
    lane: usize,
    how: Successor<'_>,
) -> plotwright_core::Result<Box<dyn MoveBatch>> {
    let mut next = None;
    batch.successors(moment, lane, how, &mut next).map(|()| next.unwrap())
}

#[test]
fn going_on_from_a_board_agrees_with_playing_on_copies() {
    for case in cases() {
        let mut rng = case.rng();
        case.for_each_turn(|turn| {
            let batch = turn.position.tree(turn.seat, None).unwrap().expand(ROOT).unwrap().share();
            let board = board_of(turn.position, turn.seat);
            assert_eq!(successors(&*board, Moment::After, 0, Successor::Moves).unwrap().moves(), batch.moves());
            assert_eq!(successors(&*batch, Moment::Before, 0, Successor::Moves).unwrap().moves(), batch.moves());
            if case.seats > 1 {
                return;
            }

            let lane = rng.below(batch.moves().len() as u64) as usize;
            let mut played = turn.position.fork();
            played.play(batch.moves()[lane]).unwrap();
            let mut same_rng = rng.clone();
            let sampled = successors(&*batch, Moment::After, lane, Successor::Sample(&mut rng)).unwrap();
            let replies = successors(&*sampled, Moment::After, 0, Successor::Moves).unwrap();
            let at_once = successors(&*batch, Moment::After, lane, Successor::MovesAfterSample(&mut same_rng)).unwrap();
            assert_eq!((at_once.moves(), same_rng.unit()), (replies.moves(), rng.unit()));
            let possible = replies_after_chance(&*played);
            assert!(replies.moves().iter().all(|reply| possible.contains(reply)) || batch.lost().contains(&lane));
            assert!(replies.moves().is_empty() || !batch.lost().contains(&lane));
            if !replies.moves().is_empty() {
                check_boards(&case.rules, &*replies, Moment::Before, 0, &*sampled);
                check_boards(&case.rules, &*at_once, Moment::Before, 0, &*sampled);
            }
            if let Err(error) = successors(&*batch, Moment::After, lane, Successor::Moves) {
                assert!(error.to_string().contains("call `sample`") && played.actor() != Actor::Seat(0), "{error}");
            }
        });
    }
}

fn check_boards(rules: &Rules, batch: &dyn MoveBatch, moment: Moment, lane: usize, board: &dyn MoveBatch) {
    for primitive in rules.info().primitives.iter().filter(|primitive| primitive.kind == PrimitiveKind::Board) {
        let expected = &read(rules, board, &primitive.name, Moment::After)[0];
        assert_eq!(&read(rules, batch, &primitive.name, moment)[lane], expected, "{} {moment:?}", primitive.name);
    }
}

/// The seat's moves after each thing that chance may do first.
fn replies_after_chance(position: &dyn Position) -> Vec<Move> {
    if position.actor() != Actor::Chance {
        return position.moves();
    }
    let replies_to = |mv: Move| {
        let mut next = position.fork();
        next.play(mv).unwrap();
        replies_after_chance(&*next)
    };
    position.moves().into_iter().flat_map(replies_to).collect()
}
