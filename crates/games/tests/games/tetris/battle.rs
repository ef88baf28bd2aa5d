use plotwright_core::{Choice, End, Key, Match, MoveOptions, Question, Reply, SeatControl, Turn};
use plotwright_games::tetris::modes::{Attack, Battle};
use plotwright_testing::{Agents, Deciding, finish, greedy, nobody, rules, setup, step};

use super::*;

/// A battle in which every seat has these rows and starts with these pieces.
fn battle(changes: &str, seats: Vec<SeatControl>, rows: &str, pieces: &str) -> Battle {
    let count = seats.len();
    let mut battle = Battle::new(fields(&rules(&format!("battle {changes}"))), &setup(1, seats));
    for seat in 0..count {
        battle.core.position.wells[seat].set_colours(colours(rows));
        battle.core.position.wells[seat].queue = queue(pieces);
        battle.spawn(seat, true);
    }
    battle
}

/// Takes the first move that `wanted` accepts, or else the first of all.
struct Plan {
    wanted: fn(Placement) -> bool,
    pause: u32,
    attacks: Option<Vec<Attack>>,
    decided: Vec<Placement>,
}

fn plan(wanted: fn(Placement) -> bool) -> Plan {
    Plan { wanted, pause: 0, attacks: Some(Vec::new()), decided: Vec::new() }
}

impl Agents for Plan {
    fn decide(&mut self, turn: Turn<'_>) -> Reply {
        let moves = turn.position.moves();
        let mv = *moves.iter().find(|&&mv| (self.wanted)(mv.into())).unwrap_or(&moves[0]);
        self.decided.push(mv.into());
        Reply::Move(Choice { mv, options: MoveOptions([self.pause, 0, 0, 0]) })
    }

    fn answer(&mut self, _turn: Turn<'_>, _question: &Question) -> Reply {
        Reply::Answer(self.attacks.as_ref().map(|attacks| attacks.iter().map(|&attack| attack.into()).collect()))
    }
}

/// Returns the ticks that it took.
fn play_one_piece(battle: &mut Battle, agents: &mut dyn Agents) -> usize {
    let moves = battle.core.position.wells[0].moves;
    let ticks = (1..1000).find(|_| {
        step(&mut *battle, agents);
        battle.core.position.wells[0].moves > moves
    });
    ticks.unwrap()
}

fn stack(battle: &Battle, seat: usize) -> Board {
    battle.core.position.wells[seat].state.board
}

#[test]
fn a_piece_slides_under_an_overhang() {
    let mut battle = battle("", vec![SeatControl::Agent], "####...... .......... ..........", "OI");
    let mut plan = plan(|placement| placement.location.cells()[0] == (0, 0));
    play_one_piece(&mut battle, &mut plan);
    assert_eq!(stack(&battle, 0), board("####...... ##........ ##........"));
    assert_eq!(plan.decided.len(), 1);
}

#[test]
fn a_route_rises_with_garbage_that_does_not_block_it() {
    let mut battle = battle("", vec![SeatControl::Agent], "####...... .......... ..........", "OI");
    let mut plan = plan(|placement| placement.location.cells()[0] == (0, 0));
    step(&mut battle, &mut plan);
    battle.raise(0, |core| core.well_mut(0).raise(Some(9)));
    play_one_piece(&mut battle, &mut plan);
    assert_eq!(stack(&battle, 0), board("####...... ##........ ##........ #########."));
    assert_eq!(plan.decided.len(), 1);
}

#[test]
fn a_route_that_garbage_blocks_is_planned_again() {
    let mut battle = battle("", vec![SeatControl::Agent], &"..#....... ".repeat(18), "OI");
    let mut plan = plan(|placement| placement.location.x == 0);
    step(&mut battle, &mut plan);
    // The tower now stands between the piece and the left edge.
    for _ in 0..2 {
        battle.raise(0, |core| core.well_mut(0).raise(Some(9)));
    }
    play_one_piece(&mut battle, &mut plan);
    let [first, second] = plan.decided[..] else { panic!("decided {:?}", plan.decided) };
    assert_eq!((first.location.x, second.location.x), (0, 3));
    assert!(second.location.cells().iter().all(|&(x, y)| stack(&battle, 0).blocked(x, y)));
}

#[test]
fn garbage_lifts_the_piece_that_it_meets() {
    let mut battle = battle("", vec![SeatControl::Keys], "", "OI");
    for _ in 0..19 {
        battle.press(0, Key::Down).unwrap();
        step(&mut battle, &mut nobody());
    }
    for _ in 0..2 {
        battle.raise(0, |core| core.well_mut(0).raise(Some(0)));
    }
    battle.press(0, Key::Char(' ')).unwrap();
    step(&mut battle, &mut nobody());
    assert_eq!(stack(&battle, 0), board("....##.... ....##.... .######### .#########"));
    assert!(!battle.is_over());
}

#[test]
fn garbage_that_pushes_the_stack_over_the_top_loses() {
    let mut battle = battle("", vec![SeatControl::Keys], &"#......... ".repeat(19), "OI");
    battle.raise(0, |core| core.raise_sudden_death(0));
    assert!(!battle.is_over());
    battle.raise(0, |core| core.raise_sudden_death(0));
    assert_eq!(battle.outcomes()[0].end, End::Lost);
}

#[test]
fn gravity_quickens_with_the_level() {
    let ticks_to_fall = |time| {
        let mut battle = battle("", vec![SeatControl::Keys], "", "OI");
        battle.core.time = time;
        play_one_piece(&mut battle, &mut nobody())
    };
    assert_eq!([0, 500, 4500, 9000].map(ticks_to_fall), [400, 360, 40, 40]);
}

#[test]
fn a_pause_idles_between_inputs_for_at_most_ten_ticks_less_the_level() {
    let ticks = |(pause, time)| {
        let mut battle = battle("", vec![SeatControl::Agent], "", "OI");
        battle.core.time = time;
        play_one_piece(&mut battle, &mut Plan { pause, ..plan(|placement| placement.location.x == 0) })
    };
    assert_eq!([(0, 0), (3, 0), (3, 4500)].map(ticks), [5, 17, 9]);
}

#[test]
fn cleared_lines_are_banked_and_spent_as_told() {
    let after = |attacks: Option<Vec<Attack>>| {
        let mut battle =
            battle("", vec![SeatControl::Agent, SeatControl::Keys, SeatControl::Keys], &"#########. ".repeat(4), "IO");
        battle.core.raise_sudden_death(2);
        play_one_piece(&mut battle, &mut Plan { attacks, ..plan(|placement| placement.location.x == 9) });
        (battle.core.position.wells[0].state.counters.bank, [1, 2].map(|seat| stack(&battle, seat).max_height()))
    };
    assert_eq!(after(Some(Vec::new())), (3, [4, 5]));
    assert_eq!(after(Some(vec![Attack { target: 1, lines: 2 }])), (1, [6, 5]));
    assert_eq!(after(None), (0, [4, 8]), "by default, all goes to the highest stack");
}

#[test]
fn a_split_attack_replays() {
    let seats = vec![SeatControl::Agent; 3];
    let rows = "#########. ".repeat(4);
    let attacks = Some(vec![Attack { target: 2, lines: 1 }, Attack { target: 1, lines: 2 }]);
    let mut live = battle("", seats, &rows, "IO");
    live.core.well_mut(1).set_colours(colours(""));
    live.core.well_mut(2).set_colours(colours(""));
    let ticks = play_one_piece(&mut live, &mut Plan { attacks, ..plan(|placement| placement.location.x == 9) });

    let tapes = live.outcomes().into_iter().map(|outcome| SeatControl::Tape(outcome.tape)).collect();
    let mut replay = battle("", tapes, &rows, "IO");
    replay.core.well_mut(1).set_colours(colours(""));
    replay.core.well_mut(2).set_colours(colours(""));
    for _ in 0..ticks {
        step(&mut replay, &mut nobody());
    }
    assert_eq!([1, 2].map(|seat| stack(&replay, seat).max_height()), [6, 5]);
    assert_eq!([0, 1, 2].map(|seat| stack(&replay, seat)), [0, 1, 2].map(|seat| stack(&live, seat)));
}

#[test]
fn a_held_piece_is_the_one_played() {
    let mut battle = battle("hold=true", vec![SeatControl::Agent], "", "OI");
    play_one_piece(&mut battle, &mut plan(|placement| placement.held));
    assert_eq!((stack(&battle, 0), battle.core.position.wells[0].state.hold), (board("####......"), Some(Piece::O)));
}

#[test]
fn the_late_rise_ends_a_match_of_players_who_never_attack() {
    for name in ["battle rise_start=300 rise_interval=20", "guideline rise_start=30 spin_attack=[0] mini_attack=[0]"] {
        let rules = rules(&format!("{name} line_attack=[0]"));
        let weights = [("holes", -4.0), ("landing_height", -1.0), ("row_transitions", -1.0), ("wells", -1.0)];
        let mut game = rules.set.start(&setup(3, vec![SeatControl::Agent; 2])).unwrap();
        let outcomes = finish(&mut *game, &mut Deciding(|turn: Turn<'_>| Some(greedy(&rules, &weights, turn))));
        assert!(outcomes.iter().all(|outcome| (30..400).contains(&outcome.moves)), "{outcomes:?}");
    }
}
