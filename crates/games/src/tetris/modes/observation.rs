//! Encodes what a seat can see of a Tetris position as numeric arrays, for machine learning.

use plotwright_core::Observation;

use crate::tetris::rules::{CEILING, Mode, Piece, WIDTH, Well};

/// `screens` is the seat's own well, then its rivals' if the rules show them. Every array but `bag` has an entry for
/// each of them along its first axis.
pub fn observe(screens: &[&Well]) -> Observation {
    let rules = &screens[0].rules;
    // A straight drop must fit below `height`. In the other modes a stack may rise above it.
    let rows = if rules.mode == Mode::Drops { rules.height } else { CEILING };
    let places = 1 + rules.previews as usize;
    let mut observation = Observation::default();
    let mut add = |name: &str, shape: &[usize], of_well: &dyn Fn(&Well) -> Vec<f32>| {
        let shape = [&[screens.len()], shape].concat();
        observation.add(name, &shape, screens.iter().flat_map(|well| of_well(well)));
    };
    add("cells", &[rows as usize, WIDTH], &|well| {
        let top_row_first = (0..rows).rev().flat_map(|y| (0..WIDTH).map(move |x| (x, y)));
        top_row_first.map(|(x, y)| well.state.board.filled(x, y).into()).collect()
    });
    add("queue", &[places, Piece::ALL.len()], &|well| {
        (0..places).flat_map(|place| one_hot(well.queue.get(place).copied())).collect()
    });
    add("hold", &[Piece::ALL.len()], &|well| one_hot(well.state.hold).into());
    add("combo", &[], &|well| vec![well.state.counters.combo.into()]);
    add("back_to_back", &[], &|well| vec![well.state.counters.b2b_chain.into()]);
    add("bank", &[], &|well| vec![well.state.counters.bank.into()]);
    add("incoming", &[], &|well| vec![well.state.counters.incoming.into()]);
    let may_come = |piece: Piece| screens[0].bag.pieces().any(|left| left == piece).into();
    observation.add("bag", &[Piece::ALL.len()], Piece::ALL.map(may_come));
    observation
}

fn one_hot(piece: Option<Piece>) -> [f32; Piece::ALL.len()] {
    Piece::ALL.map(|other| (piece == Some(other)).into())
}
