//! `ppt` against what battletris did, and `tetrio` against what triangle's engine did.

use std::collections::BTreeSet;

use plotwright_core::{End, Match, Moment, Position, ROOT, SeatControl, Tree, Turn};
use plotwright_games::tetris::modes::{TetrisPosition, Timed};
use plotwright_games::tetris::rules::GARBAGE;
use plotwright_testing::{Deciding, read, rules, setup, step};
use serde::Deserialize;

use super::*;

#[derive(Deserialize)]
struct Battletris {
    boards: Vec<RoutedBoard>,
    games: Vec<RecordedGame>,
}

#[derive(Deserialize)]
struct RoutedBoard {
    board: String,
    piece: String,
    routes: String,
}

#[derive(Deserialize)]
struct RecordedGame {
    winner: usize,
    seats: [Vec<String>; 2],
}

struct RecordedMove {
    frame: u64,
    hold: Option<Piece>,
    queue: Vec<Piece>,
    placement: Placement,
    attack: u64,
    holes: Vec<usize>,
}

fn battletris() -> Battletris {
    serde_json::from_str(include_str!("../../../../../tests/data/ppt_battletris.json")).unwrap()
}

fn numbers(text: &str) -> Vec<i8> {
    text.split(',').map(|number| number.parse().unwrap()).collect()
}

fn recorded_move(line: &str) -> RecordedMove {
    let [frame, hold, pieces, piece, place, attack, holes] = line.split(' ').collect::<Vec<_>>()[..] else { panic!() };
    let [rotation, x, y, spin] = numbers(place)[..] else { panic!() };
    let location = Location { piece: queue(piece)[0], rotation: rotation as u8, x, y }.canonical();
    RecordedMove {
        frame: frame.parse().unwrap(),
        hold: hold.chars().find_map(Piece::from_letter),
        queue: queue(pieces),
        placement: Placement { location, spin: Spin::ALL[spin as usize], held: !pieces.starts_with(piece) },
        attack: attack.parse().unwrap(),
        holes: holes.chars().filter_map(|hole| hole.to_digit(10)).map(|hole| hole as usize).collect(),
    }
}

#[test]
fn ppt_has_the_placements_and_routes_of_battletris() {
    let rules = rules("ppt clear_delay=0 perfect_clear_delay=0 entry_delay=0");
    for case in battletris().boards {
        let state = WellState { board: board(&case.board), ..WellState::default() };
        let piece = queue(&case.piece)[0];
        let mut tree = tree(&rules, Level::new(), state, &[piece]);
        let batch = tree.expand(ROOT).unwrap();
        let frames = read(&rules, batch, "frames", Moment::After).concat();
        let route = |(&mv, frames): (&plotwright_core::Move, f64)| {
            let Placement { location, spin, .. } = mv.into();
            (location.cells(), spin as i8, frames as i8 - 1)
        };
        let theirs = |text: &str| {
            let [rotation, x, y, spin, frames] = numbers(text)[..] else { panic!() };
            (Location { piece, rotation: rotation as u8, x, y }.cells(), spin, frames)
        };
        let ours: BTreeSet<_> = batch.moves().iter().zip(frames).map(route).collect();
        assert_eq!(ours, case.routes.split_whitespace().map(theirs).collect(), "{piece:?} on {}", case.board);
    }
}

/// Gives the well the random draws that the recorded seat had.
fn copy_luck(well: &mut Well, moves: &[RecordedMove], rows_risen: usize) {
    let made = well.moves as usize;
    if let Some(next) = moves.get(made) {
        well.queue.clone_from(&next.queue);
        well.state.hold = next.hold;
    }
    if rows_risen > 0 {
        let holes = &moves[made - 1].holes;
        assert_eq!(rows_risen, holes.len(), "rows after move {made}");
        let mut colours = well.colours;
        for (row, &hole) in colours.iter_mut().zip(holes.iter().rev()) {
            *row = std::array::from_fn(|x| if x == hole { 0 } else { GARBAGE });
        }
        well.set_colours(colours);
    }
}

#[test]
fn ppt_gives_recorded_games_the_frames_attacks_and_garbage_of_battletris() {
    for recorded in battletris().games {
        let moves = recorded.seats.map(|lines| Vec::from_iter(lines.iter().map(|line| recorded_move(line))));
        let mut game = Timed::new(fields(&rules("ppt")), &setup(0, vec![SeatControl::Agent; 2]));
        let mut follow = Deciding(|turn: Turn<'_>| {
            let position = (turn.position as &dyn Any).downcast_ref::<TetrisPosition>().unwrap();
            let well = &position.wells[turn.seat];
            let (past, to_come) = moves[turn.seat].split_at(well.moves as usize);
            assert_eq!(well.score, past.iter().map(|mv| mv.attack).sum::<u64>(), "after move {}", well.moves);
            let Some(next) = to_come.first() else {
                // The loser gave up with a move still open, or the winner was asked in the game's last frame.
                return (turn.seat == recorded.winner).then(|| position.moves()[0]);
            };
            assert_eq!(position.frame, next.frame, "after move {}", well.moves);
            Some(next.placement.into())
        });
        let mut cells = [0, 0];
        while !game.is_over() {
            for seat in 0..2 {
                let well = game.core.well_mut(seat);
                let lines: u64 = well.clears.iter().zip(1..).map(|(count, lines)| count * lines).sum();
                let from_garbage = u64::from(well.state.board.cells()) + 10 * lines - 4 * well.moves;
                copy_luck(well, &moves[seat], (from_garbage - cells[seat]) as usize / 9);
                cells[seat] = from_garbage;
            }
            step(&mut game, &mut follow);
        }
        let outcomes = game.outcomes();
        assert_eq!(outcomes[recorded.winner].end, End::Survived);
        assert_eq!(outcomes[1 - recorded.winner].moves as usize, moves[1 - recorded.winner].len());
        assert!(outcomes[recorded.winner].moves as usize <= moves[recorded.winner].len());
    }
}

#[derive(Debug, Deserialize)]
struct TriangleCase {
    board: String,
    piece: String,
    combo: u16,
    #[serde(rename = "chain")]
    b2b_chain: u16,
    pieces: u8,
    sent: u8,
    frame: u64,
    incoming: u16,
    placements: String,
    #[serde(flatten)]
    lock: Option<TriangleLock>,
}

#[derive(Debug, Deserialize, PartialEq)]
struct TriangleLock {
    played: String,
    lines: u32,
    attack: u32,
    attacks_sent: Vec<u16>,
    risen: u32,
    left: u16,
    chain_after: u16,
    sent_after: u8,
}

fn cells_and_spin(placement: Placement) -> String {
    let cells = placement.location.cells().map(|(x, y)| format!("{x}{}", char::from_digit(y as u32, 36).unwrap()));
    cells.concat() + ["", "m", "f"][placement.spin as usize]
}

#[test]
fn tetrio_has_the_kicks_spins_attack_and_cancelling_of_triangle() {
    #[derive(Deserialize)]
    struct File {
        cases: Vec<TriangleCase>,
    }
    let file: File = serde_json::from_str(include_str!("../../../../../tests/data/tetrio_triangle.json")).unwrap();
    let rules = fields(&rules("tetrio"));
    for case in file.cases {
        let TriangleCase { combo, b2b_chain, incoming, pieces: opener_pieces, sent: opener_sent, .. } = case;
        let mut well = Well::new(rules.clone());
        well.set_colours(colours(&case.board));
        well.set_queue(&queue(&case.piece));
        let growth_frames = rules.growth_frames(case.frame);
        well.state.counters =
            Counters { combo, b2b_chain, bank: 0, incoming, opener_pieces, opener_sent, growth_frames };
        let placements = TetrisPosition::new(vec![well.clone()]).placements();
        let ours: BTreeSet<String> = placements.iter().copied().map(cells_and_spin).collect();
        assert_eq!(ours, case.placements.split_whitespace().map(str::to_owned).collect(), "{case:?}");

        let Some(theirs) = &case.lock else { continue };
        let effect = well.lock(*placements.iter().find(|&&found| cells_and_spin(found) == theirs.played).unwrap());
        let ours = TriangleLock {
            played: theirs.played.clone(),
            lines: effect.cleared_rows.count_ones(),
            attack: effect.attack,
            attacks_sent: effect.sent.into_iter().filter(|&lines| lines > 0).collect(),
            risen: effect.garbage,
            left: effect.counters.incoming,
            chain_after: effect.counters.b2b_chain,
            // We stop counting when the opener ends.
            sent_after: if opener_pieces < 14 { effect.counters.opener_sent } else { theirs.sent_after },
        };
        assert_eq!(&ours, theirs, "{case:?}");
    }
}
