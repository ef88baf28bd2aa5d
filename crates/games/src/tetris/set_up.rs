//! Builds a well from the board and options that a user has given.

use std::sync::Arc;

use plotwright_core::text::grouped;
use plotwright_core::{Error, GivenPosition, Result};

use super::notation::diagram::Diagram;
use super::notation::text::parse_queue;
use super::rules::perft::perft;
use super::rules::{CEILING, LONGEST_QUEUE, Mode, Piece, SeatRng, TetrisRules, Well, board_of, perft};

/// The limit on a queue that starts a game. It can be long, because the game reveals it a few pieces at a time.
const LONGEST_DEALT_QUEUE: usize = 10_000;
const HIGHEST_COUNTER: u16 = 1_000;
/// The limit on a perft queue. Each piece multiplies the work by about twenty, and eight take minutes.
const MOST_PIECES_COUNTED: usize = 10;

pub fn well(rules: &Arc<TetrisRules>, given: &GivenPosition) -> Result<Well> {
    let mut well = Well::new(rules.clone());
    if let Some(seed) = given.seed {
        SeatRng::new(seed, 0).deal(&mut well, |_| {});
    }
    if let Some(board) = &given.board {
        let rows = if rules.mode == Mode::Drops { rules.height } else { CEILING };
        apply_diagram(&mut well, Diagram::read(board, rows)?, given);
    }
    if let Some(queue) = given.option("queue") {
        let pieces = parse_queue(queue)?;
        let longest = longest_queue(given);
        if !(1..=longest).contains(&pieces.len()) {
            return Err(Error::input(format!("a queue has 1 to {} pieces", grouped(longest))));
        }
        well.set_queue(&pieces);
    }
    if let Some(hold) = given.option("hold") {
        well.state.hold = Some(held_piece(hold, rules)?);
    }
    set_counters(&mut well, given)?;
    raise_solid_rows(&mut well, counter(given, "solid")?)?;
    Ok(well)
}

fn longest_queue(given: &GivenPosition) -> usize {
    if given.starts_games { LONGEST_DEALT_QUEUE } else { LONGEST_QUEUE }
}

fn set_counters(well: &mut Well, given: &GivenPosition) -> Result<()> {
    if !well.rules.has_spins()
        && let Some(name) =
            ["incoming", "combo", "back-to-back", "solid"].iter().find(|name| given.option(name).is_some())
    {
        let error = Error::input(format!("these rules have no use for `--{name}`"));
        return Err(error.help("add `--rules guideline`"));
    }
    well.state.counters.incoming = counter(given, "incoming")?;
    if well.state.counters.incoming > 0 && well.rules.hides_incoming() && !given.starts_games {
        let error = Error::input("these rules do not show a script its incoming lines");
        return Err(error.help("add `--rule show_incoming=true`"));
    }
    well.set_combo(counter(given, "combo")?);
    well.state.counters.b2b_chain = given.option("back-to-back").is_some().into();
    Ok(())
}

fn raise_solid_rows(well: &mut Well, rows: u16) -> Result<()> {
    if u32::from(rows) + well.state.board.max_height() > CEILING {
        return Err(Error::input(format!("with {rows} solid rows, the stack would reach past row {CEILING}")));
    }
    for _ in 0..rows {
        well.state.solid += 1;
        well.raise(None);
    }
    Ok(())
}

fn counter(given: &GivenPosition, name: &str) -> Result<u16> {
    let text = given.option(name).unwrap_or("0");
    let highest = grouped(HIGHEST_COUNTER);
    let count = text.trim().parse().ok().filter(|&count| count <= HIGHEST_COUNTER);
    count.ok_or_else(|| Error::input(format!("`--{name}` takes a whole number from 0 to {highest}, not `{text}`")))
}

fn apply_diagram(well: &mut Well, mut diagram: Diagram, given: &GivenPosition) {
    well.set_colours(diagram.colours);
    if !diagram.queue.is_empty() {
        diagram.queue.truncate(longest_queue(given));
        well.set_queue(&diagram.queue);
    }
    if well.rules.hold {
        well.state.hold = diagram.hold;
    } else if diagram.hold.is_some() {
        diagram.notices.push("these rules have no hold, so the quiz's held piece is left out".to_owned());
    }
    for notice in diagram.notices {
        given.tell(&notice);
    }
}

fn held_piece(text: &str, rules: &TetrisRules) -> Result<Piece> {
    let pieces = parse_queue(text)?;
    if !rules.hold {
        return Err(Error::input("these rules have no hold").help("use rules that do, as with `--rules guideline`"));
    }
    match pieces[..] {
        [piece] => Ok(piece),
        _ => Err(Error::input("the hold takes one piece")),
    }
}

/// Runs perft, the count that Tetris programs compare: the number of ways to place a queue without hold.
pub fn count_placements(rules: &TetrisRules, queue: &str, given: &GivenPosition) -> Result<u64> {
    let queue = parse_queue(queue)?;
    if !(1..=MOST_PIECES_COUNTED).contains(&queue.len()) {
        return Err(Error::input(format!("`--queue` takes 1 to {MOST_PIECES_COUNTED} pieces, not {}", queue.len())));
    }
    let diagram = match &given.board {
        Some(board) => Diagram::read(board, CEILING)?,
        None => Diagram::default(),
    };
    for notice in &diagram.notices {
        given.tell(notice);
    }
    if !perft::follows_rules(rules) && (rules.half_turns || rules.all_spins.is_some() || rules.height != perft::HEIGHT)
    {
        given.tell("this is the usual count, with 20 rows and no half turns; `--rule mode=timed` counts by the rules");
    }
    Ok(perft(rules, &board_of(&diagram.colours), &queue, given.option("spins").is_some()))
}
