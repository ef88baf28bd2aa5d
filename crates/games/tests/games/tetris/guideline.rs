use plotwright_core::{End, Key, Match, SeatControl, Turn};
use plotwright_games::tetris::modes::Lockstep;
use plotwright_games::tetris::rules::SeatRng;
use plotwright_testing::{Deciding, nobody, rules, setup, step};

use super::*;

/// The attack of each of a run of pieces, given its lines and spin.
fn attacks(pieces: &[(u32, Spin)]) -> Vec<u32> {
    let rules = fields(&rules("guideline"));
    let mut counters = Counters::default();
    let attack = |&(lines, spin): &(u32, Spin)| {
        let effect = counters.after(&rules, Clear { lines, spin, ..Clear::NONE });
        counters = effect.counters;
        effect.attack
    };
    pieces.iter().map(attack).collect()
}

#[test]
fn clears_send_what_the_table_says() {
    let alone = |spin, most| (1..=most).flat_map(|lines| attacks(&[(lines, spin)])).collect::<Vec<_>>();
    assert_eq!(alone(Spin::None, 4), [0, 1, 2, 4]);
    assert_eq!(alone(Spin::Full, 3), [2, 4, 6]);
    assert_eq!(alone(Spin::Mini, 2), [0, 1]);
}

#[test]
fn a_combo_grows_until_a_piece_clears_nothing() {
    let single = (1, Spin::None);
    let quiet = (0, Spin::None);
    assert_eq!(attacks(&[single; 14]), [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5]);
    assert_eq!(attacks(&[single, single, single, quiet, single]), [0, 0, 1, 0, 0]);
}

#[test]
fn back_to_back_survives_quiet_pieces_but_not_plain_clears() {
    let tetris = (4, Spin::None);
    let quiet = (0, Spin::None);
    let run = [tetris, quiet, (1, Spin::Mini), quiet, tetris, quiet, (2, Spin::None), quiet, tetris];
    assert_eq!(attacks(&run), [4, 0, 1, 0, 5, 0, 1, 0, 4]);
}

#[test]
fn a_perfect_clear_replaces_all_else() {
    let counters = Counters { combo: 9, b2b_chain: 1, ..Counters::default() };
    assert_eq!(
        counters.after(&fields(&rules("guideline")), Clear { lines: 4, empties_board: true, ..Clear::NONE }).attack,
        10
    );
}

fn duel(changes: &str, rows: [&str; 2]) -> Lockstep {
    let mut game =
        Lockstep::new(fields(&rules(&format!("guideline {changes}"))), &setup(1, vec![SeatControl::Agent; 2]));
    for (well, rows) in game.core.position.wells.iter_mut().zip(rows) {
        well.set_colours(colours(rows));
    }
    game
}

/// Each seat drops an upright I in its column.
fn drop_bars(game: &mut Lockstep, columns: [i8; 2]) {
    for well in game.core.position.wells.iter_mut() {
        well.queue[0] = Piece::I;
    }
    step(
        game,
        &mut Deciding(|turn: Turn<'_>| {
            let is_wanted = |p: Placement| !p.held && p.location.rotation == 1 && p.location.x == columns[turn.seat];
            turn.position.moves().into_iter().find(|&mv| is_wanted(mv.into()))
        }),
    );
}

fn incoming(game: &Lockstep) -> [u16; 2] {
    [0, 1].map(|seat| game.core.position.wells[seat].state.counters.incoming)
}

#[test]
fn attack_cancels_incoming_lines_and_the_rest_rise_after_a_quiet_piece() {
    let deep = "#########. ".repeat(9);
    let shallow = "#########. ".repeat(3);
    let mut game = duel("", [&deep, &shallow]);
    drop_bars(&mut game, [9, 0]);
    assert_eq!(incoming(&game), [0, 4]);
    // A second tetris sends 5, while a triple cancels 2.
    drop_bars(&mut game, [9, 9]);
    assert_eq!(incoming(&game), [0, 7]);
    assert_eq!(game.core.position.wells[1].state.board.max_height(), 4);
    drop_bars(&mut game, [0, 5]);
    assert_eq!((incoming(&game), game.core.position.wells[1].state.board.max_height()), ([0, 0], 11));
    assert_eq!(game.outcomes().iter().map(|outcome| outcome.score).collect::<Vec<_>>(), [9, 2]);

    let mut game = duel("cancelling=false garbage_cap=3", [&deep, &shallow]);
    drop_bars(&mut game, [9, 0]);
    drop_bars(&mut game, [9, 9]);
    assert_eq!(incoming(&game), [2, 9]);
    drop_bars(&mut game, [0, 5]);
    assert_eq!(incoming(&game), [0, 6]);
}

#[test]
fn attacks_of_one_turn_cross_without_cancelling() {
    let deep = "#########. ".repeat(5);
    let mut game = duel("", [&deep, &deep]);
    drop_bars(&mut game, [9, 9]);
    assert_eq!(incoming(&game), [4, 4]);
}

#[test]
fn a_piece_locked_wholly_above_the_well_loses() {
    let mut game = duel("", [&"...#...... ".repeat(20), &"...#...... ".repeat(19)]);
    for well in game.core.position.wells.iter_mut() {
        well.queue[0] = Piece::I;
    }
    step(
        &mut game,
        &mut Deciding(|turn: Turn<'_>| {
            let is_on_the_tower =
                |p: Placement| !p.held && p.location.rotation == 0 && p.location.x == 1 && p.location.y > 0;
            turn.position.moves().into_iter().find(|&mv| is_on_the_tower(mv.into()))
        }),
    );
    assert_eq!(game.outcomes().iter().map(|outcome| outcome.end).collect::<Vec<_>>(), [End::Lost, End::Survived]);
}

#[test]
fn a_blocked_spawn_is_tried_one_row_higher() {
    let spawn = |name, rows| {
        let position = WellState { board: board(&"....#..... ".repeat(rows)), ..WellState::default() };
        position.spawn(&fields(&rules(name)), Piece::T).map(|at| at.y)
    };
    assert_eq!([19, 20, 21].map(|rows| spawn("guideline", rows)), [Some(19), Some(20), None]);
    assert_eq!(spawn("battle", 20), None);
}

#[test]
fn every_seven_pieces_from_the_bag_differ() {
    let mut well = Well::new(fields(&rules("guideline previews=6")));
    let mut seat_rng = SeatRng::new(5, 0);
    for _ in 0..20 {
        seat_rng.deal(&mut well, |_| {});
        assert!(Piece::ALL.iter().all(|piece| well.queue.contains(piece)));
        well.queue.clear();
    }
}

#[test]
fn the_hole_moves_within_a_batch_as_often_as_the_rules_say() {
    let mut well = Well::new(fields(&rules("guideline")));
    let mut seat_rng = SeatRng::new(5, 0);
    let moved = std::iter::repeat_with(|| {
        seat_rng.raise_garbage(&mut well, false);
        usize::from(well.colours[0] != well.colours[1])
    });
    // Drawn again 30% of the time, and then the same once in ten.
    assert!((2550..2850).contains(&moved.take(10_000).sum::<usize>()));
}

#[test]
fn a_person_can_play_a_t_spin_double() {
    let mut game = Lockstep::new(fields(&rules("guideline")), &setup(1, vec![SeatControl::Keys]));
    game.core.position.wells[0].set_colours(colours("##........ #...###### ##.#######"));
    game.core.position.wells[0].queue[0] = Piece::T;
    for key in [&[Key::Up, Key::Left, Key::Left][..], &[Key::Down; 20], &[Key::Up, Key::Char(' ')]].concat() {
        game.press(0, key).unwrap();
        step(&mut game, &mut nobody());
    }
    assert_eq!((game.outcomes()[0].score, game.core.position.wells[0].state.board), (4, board("##........")));
}
