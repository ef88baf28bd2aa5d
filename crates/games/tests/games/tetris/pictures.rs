use plotwright_core::{Moment, Picture, PictureCell, ROOT, Tree};
use plotwright_testing::rules;

use super::*;

/// Rows of `#`, `.` and `?`, bottom row first.
type Rows = Vec<Vec<char>>;

fn any_rows() -> impl Strategy<Value = Rows> {
    let mark = prop::sample::select(&['#', '#', '.', '?', '?'][..]);
    let width = prop_oneof![8 => 1..5usize, 1 => 9..=12usize];
    let height = prop_oneof![8 => 1..4usize, 1 => 1..=25usize];
    (width, height)
        .prop_flat_map(move |(width, height)| prop::collection::vec(prop::collection::vec(mark.clone(), width), height))
}

fn picture(rows: &Rows, is_mirrored: bool, has_walls: bool) -> Picture {
    let mut cells = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        let marked = row.iter().enumerate().filter(|(_, mark)| **mark != '?');
        cells.extend(marked.map(|(x, &mark)| PictureCell { x, y, is_filled: mark == '#' }));
    }
    let mut picture = Picture { width: rows[0].len(), height: rows.len(), images: vec![cells], has_walls };
    if is_mirrored {
        picture.add_mirror_image();
    }
    picture
}

fn count_by_hand(rows: &Rows, board: &Board, height: i32, has_walls: bool) -> usize {
    let margin = i32::from(has_walls);
    let is_filled = |x: i32, y: i32| !(0..10).contains(&x) || y < 0 || board.filled(x as usize, y as u32);
    let matches_at = |left: i32, bottom: i32| {
        rows.iter()
            .zip(bottom..)
            .all(|(row, y)| row.iter().zip(left..).all(|(&mark, x)| mark == '?' || (mark == '#') == is_filled(x, y)))
    };
    let mut count = 0;
    for left in -margin..=10 + margin - rows[0].len() as i32 {
        count += (-margin..=height - rows.len() as i32).filter(|&bottom| matches_at(left, bottom)).count();
    }
    count
}

proptest! {
    #![proptest_config(plotwright_testing::seeded(400))]

    #[test]
    fn pictures_match_a_count_by_hand_at_every_level(
        board in any_board(24),
        rows in any_rows(),
        piece in any_piece(),
        headroom in 0..6u32,
        (is_mirrored, has_walls) in any::<(bool, bool)>(),
    ) {
        // The stack may stand a little above the well.
        let height = (board.max_height() + headroom).saturating_sub(1).clamp(4, 24);
        let rules = rules(&format!("guideline height={height}"));
        let mirrored: Rows = rows.iter().map(|row| row.iter().rev().copied().collect()).collect();
        let expected = |board: &Board| {
            let count = |rows: &Rows| count_by_hand(rows, board, height as i32, has_walls) as f64;
            count(&rows) + if is_mirrored && mirrored != rows { count(&mirrored) } else { 0.0 }
        };
        let position = WellState { board, ..WellState::default() };
        for level in levels() {
            let mut tree = tree(&rules, level, position, &[piece]);
            let batch = tree.expand(ROOT).unwrap();
            prop_assume!(!batch.moves().is_empty());
            let [before, after] = [Moment::Before, Moment::After].map(|moment| {
                let mut counts = vec![f64::NAN; batch.stride()];
                batch.pictures().unwrap().count_picture(&picture(&rows, is_mirrored, has_walls), moment, &mut counts);
                counts
            });
            for (lane, &mv) in batch.moves().iter().enumerate() {
                let reached = position.after(&fields(&rules), &[piece], mv.into());
                prop_assert_eq!((before[lane], after[lane]), (expected(&board), expected(&reached.board)));
            }
        }
    }
}
