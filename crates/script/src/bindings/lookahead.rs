//! Registers the lookahead methods: `board.moves()`, `board.sample()`, `turn.search()` and `turn.nodes_left()`.

use std::sync::Arc;

use plotwright_compiler::depth_of_board;
use plotwright_core::{Error, Move, Result, Successor};
use plotwright_language::{Native, SearchKeys, engine, fail, meter, random, search_keys};
use plotwright_search::{Query, RankedMove};
use rhai::{Array, Dynamic, Engine, Map};

use super::subjects::{Board, SharedBatch, Turn};
use crate::agent::answers;
use crate::agent::search_workers::rank_moves;

pub fn register(engine: &mut Engine) {
    engine.register_fn("moves", |board: Board| moves(&board, Successor::Moves).map_err(fail));
    engine.register_fn("moves", |board: Board, name: &str| moves(&board, Successor::MovesOf(name)).map_err(fail));
    engine.register_fn("moves", |board: Board, name: char| {
        moves(&board, Successor::MovesOf(&name.to_string())).map_err(fail)
    });
    engine.register_fn("sample", sample);
    engine.register_fn("nodes_left", |_turn: Turn| meter::most_moves().saturating_sub(meter::moves_made()) as i64);
    engine.register_fn("search", |turn: Turn| search(&turn, None, Map::new()).map_err(fail));
    engine.register_fn("search", |turn: Turn, keys: Map| search(&turn, None, keys).map_err(fail));
    engine.register_fn("search", |turn: Turn, moves: Array| search(&turn, Some(&moves), Map::new()).map_err(fail));
    engine.register_fn("search", |turn: Turn, moves: Array, keys: Map| search(&turn, Some(&moves), keys).map_err(fail));
}

fn moves(board: &Board, how: Successor<'_>) -> Result<Array> {
    let steps = successors(board, how, 1)?.steps();
    meter::count_moves(steps.len() as u64)?;
    meter::note_look_ahead();
    Ok(steps)
}

fn sample(board: Board) -> Native<Board> {
    let sampled = random::draw("sample", |rng| successors(&board, Successor::Sample(rng), 0))?.map_err(fail)?;
    meter::note_look_ahead();
    Ok(sampled.step(0).board)
}

fn successors(board: &Board, how: Successor<'_>, moves_made: u32) -> Result<Arc<SharedBatch>> {
    let SharedBatch { batch, depth, weights, .. } = &*board.shared;
    let mut next = None;
    batch.successors(board.moment, board.lane, how, &mut next)?;
    let next = next.ok_or_else(|| Error::script("this game cannot look ahead"))?;
    Ok(SharedBatch::new(next.into(), depth_of_board(*depth, board.moment).saturating_add(moves_made), weights))
}

/// Implements `turn.search()`. It searches every legal move if `moves` is `None`.
fn search(turn: &Turn, moves: Option<&[Dynamic]>, keys: Map) -> Result<Array> {
    let Some(root) = &turn.root else { return Err(Error::script("only `turn` has `search()`")) };
    let keys: SearchKeys = search_keys(&keys.into())?;
    let among: Vec<Move> = answers::moves_among(&root.moves, moves.unwrap_or_default(), "`search` was given")?;
    if moves.is_some() && among.is_empty() {
        return Ok(Array::new());
    }
    let weights = &root.moves.weights;
    let position = plotwright_core::Turn { position: &*root.position, seat: root.seat };
    let query =
        Query { among: &among, wants_ranking: true, pays_for_ranking: true, seed: root.seed, ..Query::default() };
    let ranking = engine::outside_call(|| rank_moves(position, query, &keys, weights)).map_err(Error::in_script)?;
    meter::note_look_ahead();

    let legal = root.moves.batch.moves();
    let mut highest_left = f64::INFINITY;
    let entry = |ranked: RankedMove| {
        // Keep the values in descending order: a move that the beam pruned early must not outscore those it kept.
        highest_left = ranked.value.min(highest_left);
        let lane = legal.iter().position(|&mv| mv == ranked.line[0]).unwrap_or(0);
        let fields = [
            ("step", Dynamic::from(root.moves.step(lane))),
            ("value", highest_left.into()),
            ("depth", i64::from(ranked.depth).into()),
        ];
        Dynamic::from(fields.into_iter().map(|(key, value)| (key.into(), value)).collect::<Map>())
    };
    Ok(ranking.into_iter().map(entry).collect())
}
