use plotwright_core::{End, Key, Match, SeatControl, Turn, TurnValue};
use plotwright_games::tetris::modes::Timed;
use plotwright_testing::{Agents, Deciding, nobody, rules, setup, step};

use super::*;

const TETRIS_READY: &str = "#......... #########. #########. #########. #########.";

fn start(name: &str, seats: Vec<SeatControl>, rows: &[&str]) -> Timed {
    let mut game = Timed::new(fields(&rules(&format!("{name} start_delay=0"))), &setup(1, seats));
    for (well, rows) in game.core.position.wells.iter_mut().zip(rows) {
        well.set_colours(colours(rows));
        well.queue = queue("IIIIIIIIIIII");
    }
    game
}

fn alone(name: &str, rows: &str) -> Timed {
    start(name, vec![SeatControl::Agent], &[rows])
}

/// Drops every I upright at the right wall.
fn bars() -> impl Agents {
    Deciding(|turn: Turn<'_>| {
        let is_wanted = |at: Location| at.rotation == 1 && at.x == 9;
        turn.position.moves().into_iter().find(|&mv| is_wanted(Placement::from(mv).location))
    })
}

fn play_until(game: &mut Timed, frame: u64) {
    while game.core.time <= frame {
        step(&mut *game, &mut bars());
    }
}

fn frames_of_decisions(mut game: Timed, count: usize) -> Vec<i64> {
    let mut frames = Vec::new();
    while frames.len() < count {
        step(
            &mut game,
            &mut Deciding(|turn: Turn<'_>| {
                let TurnValue::Int(frame) = observed(turn, "frame") else { panic!() };
                frames.push(frame);
                bars().decide(turn).choice().map(|choice| choice.mv)
            }),
        );
    }
    frames
}

fn observed(turn: Turn<'_>, name: &str) -> TurnValue {
    turn.position.turn_fields(turn.seat).unwrap().into_iter().find(|(field, _)| field == name).unwrap().1
}

#[test]
fn a_piece_takes_its_inputs_its_clear_and_the_entry() {
    // A turn and four shifts, and the drop.
    let to_lock = 5 * 2 + 1;
    assert_eq!(frames_of_decisions(alone("ppt", TETRIS_READY), 3), [0, to_lock + 46 + 7, 2 * to_lock + 46 + 14]);
    assert_eq!(frames_of_decisions(alone("ppt", &TETRIS_READY[11..]), 2), [0, to_lock + 1 + 7]);
    assert_eq!(frames_of_decisions(alone("ppt max_pps=2", TETRIS_READY), 3), [0, 64, 94]);
}

#[test]
fn garbage_rises_only_once_it_has_arrived_and_no_more_than_the_cap() {
    let mut game = alone("ppt garbage_delay=12 garbage_cap=2", "");
    game.receive(0, 3);
    let risen = [11, 29, 47].map(|frame| {
        play_until(&mut game, frame);
        game.core.well(0).state.garbage_rows
    });
    assert_eq!(risen, [0, 2, 3]);
}

#[test]
fn a_clear_cancels_and_may_block() {
    for (changes, rows) in [("", 2), ("cancelling=false", 6), ("garbage_blocking=true", 0)] {
        let mut game = alone(&format!("ppt {changes}"), &TETRIS_READY.replace('#', "L"));
        game.receive(0, 6);
        play_until(&mut game, 60);
        assert_eq!(game.core.well(0).state.garbage_rows, rows, "{changes}");
    }
}

#[test]
fn attacks_that_cross_cancel_whichever_seat_sends_more() {
    let perfect = &TETRIS_READY[11..];
    for (rows, incoming) in [([perfect, TETRIS_READY], [0, 6]), ([TETRIS_READY, perfect], [6, 0])] {
        let mut game = start("ppt show_incoming=true", vec![SeatControl::Agent; 2], &rows);
        play_until(&mut game, 11);
        assert_eq!([0, 1].map(|seat| game.core.well(seat).state.counters.incoming), incoming);
    }
}

#[test]
fn a_script_sees_rivals_and_incoming_lines_only_where_the_rules_show_them() {
    for (is_shown, lines, rivals) in [(false, 0, 0), (true, 5, 1)] {
        let mut game = start(&format!("ppt show_incoming={is_shown}"), vec![SeatControl::Agent; 2], &[]);
        game.receive(0, 5);
        let view = game.view(0).unwrap();
        let turn = Turn { position: &*view, seat: 0 };
        assert!(matches!(observed(turn, "incoming"), TurnValue::Int(seen) if seen == lines));
        assert!(matches!(observed(turn, "rivals"), TurnValue::Rivals(seen) if seen.len() == rivals));
    }
}

#[test]
fn a_hole_that_is_drawn_again_always_moves() {
    let mut game = alone("ppt hole_change=1", "");
    let mut holes = Vec::new();
    for _ in 0..300 {
        game.core.well_mut(0).set_colours(Colours::default());
        game.core.raise_garbage(0, false);
        holes.extend(game.core.well(0).colours[0].iter().position(|&cell| cell == 0));
    }
    assert!(holes.windows(2).all(|pair| pair[0] != pair[1]) && (0..WIDTH).all(|x| holes.contains(&x)));
}

#[test]
fn solid_rows_stay_under_the_garbage_and_never_clear() {
    let mut game = alone("jstris", "");
    game.core.raise_sudden_death(0);
    game.core.raise_garbage(0, true);
    game.core.raise_sudden_death(0);
    play_until(&mut game, 0);
    let gaps = |y: usize| game.core.well(0).colours[y].iter().filter(|&&cell| cell == 0).count();
    assert_eq!([0, 1, 2, 3].map(gaps), [0, 0, 1, 10]);
    play_until(&mut game, 15);
    assert_eq!(game.core.well(0).colours[..2], [[plotwright_games::tetris::rules::GARBAGE; WIDTH]; 2]);
}

#[test]
fn a_blocked_spawn_is_a_loss_unless_the_rules_find_a_way() {
    let tower = |rows: usize| vec!["......#..."; rows].join(" ");
    let can_play = |name: &str, rows: usize, combo: u16| {
        let mut game = alone(name, &tower(rows));
        game.core.well_mut(0).queue = queue("IO");
        game.core.well_mut(0).set_combo(combo);
        game.core.well(0).has_move()
    };
    assert!(can_play("ppt hold_saves=false", 20, 0) && !can_play("ppt hold_saves=false", 21, 0));
    assert!(can_play("ppt", 21, 0));
    assert!(can_play("tetrio", 21, 0) && !can_play("tetrio", 22, 0) && can_play("tetrio", 25, 1));
}

#[test]
fn a_person_takes_real_frames_and_the_game_replays() {
    let name = "ppt start_delay=0";
    let mut game = rules(name)
        .set
        .start(&plotwright_core::Setup { max_moves: Some(2), ..setup(1, vec![SeatControl::Keys]) })
        .unwrap();
    let mut locks = Vec::new();
    for frame in 0..=200 {
        if [50, 100].contains(&frame) {
            game.press(0, Key::Left).unwrap();
            game.press(0, Key::Char(' ')).unwrap();
        }
        step(&mut *game, &mut nobody());
        if game.outcomes()[0].moves > locks.len() as u64 {
            locks.push(frame);
        }
        if game.is_over() {
            break;
        }
    }
    assert_eq!(locks, [51, 101]);
    let played = game.outcomes();
    assert_eq!(played[0].end, End::Capped);
    let tape = SeatControl::Tape(played[0].tape.clone());
    let mut replay =
        rules(name).set.start(&plotwright_core::Setup { max_moves: Some(2), ..setup(1, vec![tape]) }).unwrap();
    assert_eq!(plotwright_testing::finish(&mut *replay, &mut nobody()), played);
}
