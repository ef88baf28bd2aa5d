//! Builds a position from the boards and options that a user has given.

use std::sync::Arc;

use plotwright_core::text::grouped;
use plotwright_core::{End, Error, GameOption, GivenPosition, Result, limits};

use super::evaluation::parent::PieceState;
use super::modes::TetrisPosition;
use super::notation::diagram::Diagram;
use super::notation::text::parse_queue;
use super::rules::perft::perft;
use super::rules::{Bag, CEILING, LONGEST_QUEUE, Mode, Piece, Randomizer, SeatRng, TetrisRules, Well, board_of, perft};

/// The limit on a queue that starts a game. It can be long, because the game reveals it a few pieces at a time.
const LONGEST_DEALT_QUEUE: usize = 10_000;
const HIGHEST_COUNTER: u16 = 1_000;
/// The limit on a perft queue. Each piece multiplies the work by about twenty, and eight take minutes.
const MOST_PIECES_COUNTED: usize = 10;

pub fn position(rules: &Arc<TetrisRules>, given: &GivenPosition) -> Result<TetrisPosition> {
    if rules.mode == Mode::Drops && !given.rivals.is_empty() {
        return Err(Error::input("these rules are played alone, so a position has no rival")
            .help("use rules that have rivals, as with `--rules battle`"));
    }
    let seat = given.count("seat", limits::SEATS as u64 - 1)? as usize;
    let own = well(rules, given, seat)?;
    // Banked lines need somewhere to go, or `attack` could not be tried.
    let needs_rival = given.rivals.is_empty() && own.state.counters.bank > 0 && !given.starts_games;
    let idle_rival = needs_rival.then(|| GivenPosition { seed: given.seed, ..GivenPosition::default() });
    let piece = piece_state(&own, given)?;

    let mut seated = vec![None; limits::SEATS];
    seated[seat] = Some(own);
    for (rival, number) in given.rivals.iter().chain(&idle_rival).zip(1..) {
        seat_rival(&mut seated, rules, rival).map_err(|error| error.after(&format!("rival {number}: ")))?;
    }
    seated.truncate(seated.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
    let out = Well { end: End::Lost, ..Well::new(rules.clone()) };
    let mut wells = Vec::from_iter(seated.into_iter().map(|well| well.unwrap_or_else(|| out.clone())));
    let frame = given.count("frame", GameOption::HIGHEST_COUNT)?;
    for well in &mut wells {
        well.state.counters.growth_frames = rules.growth_frames(frame);
    }
    Ok(TetrisPosition { wells, seat, piece, level: given.count("level", u32::MAX.into())?, frame })
}

/// Puts a rival in the seat that it names, or else in the first free one.
fn seat_rival(seated: &mut [Option<Well>], rules: &Arc<TetrisRules>, rival: &GivenPosition) -> Result<()> {
    let seat = match rival.option("seat") {
        Some(_) => rival.count("seat", limits::SEATS as u64 - 1)? as usize,
        None => seated.iter().position(Option::is_none).unwrap_or(0),
    };
    match seated[seat].replace(well(rules, rival, seat)?) {
        Some(_) => Err(Error::input(format!("seat {seat} is taken"))),
        None => Ok(()),
    }
}

fn well(rules: &Arc<TetrisRules>, given: &GivenPosition, seat: usize) -> Result<Well> {
    let mut well = Well::new(rules.clone());
    if let Some(seed) = given.seed {
        SeatRng::new(seed, seat).deal(&mut well, |_| {});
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
    if let Some(bag) = given.option("bag") {
        set_bag(&mut well, bag)?;
    }
    if let Some(hold) = given.option("hold") {
        well.state.hold = Some(held_piece(hold, rules)?);
    }
    set_counters(&mut well, given)?;
    raise_solid_rows(&mut well, counter(given, "solid")?)?;
    well.score = given.count(GameOption::SCORE.name, GameOption::HIGHEST_COUNT)?;
    well.moves = given.count(GameOption::MOVES_MADE.name, GameOption::HIGHEST_COUNT)?;
    Ok(well)
}

fn longest_queue(given: &GivenPosition) -> usize {
    if given.starts_games { LONGEST_DEALT_QUEUE } else { LONGEST_QUEUE }
}

fn set_bag(well: &mut Well, text: &str) -> Result<()> {
    if well.rules.randomizer == Randomizer::Uniform {
        return Err(Error::input("these rules deal from no bag").help("add `--rule randomizer=bag`"));
    }
    let pieces = parse_queue(text)?;
    well.bag = Bag::holding(&pieces);
    if well.bag.count() != pieces.len() {
        return Err(Error::input(format!("a bag holds 1 to 7 pieces, each once, and not `{text}`")));
    }
    Ok(())
}

fn set_counters(well: &mut Well, given: &GivenPosition) -> Result<()> {
    if !well.rules.has_spins()
        && let Some(name) =
            ["incoming", "combo", "back-to-back", "chain", "solid"].iter().find(|name| given.option(name).is_some())
    {
        let error = Error::input(format!("these rules have no use for `--{name}`"));
        return Err(error.help("add `--rules guideline`"));
    }
    if well.rules.mode != Mode::Ticks && given.option("bank").is_some() {
        return Err(Error::input("these rules have no use for `--bank`").help("add `--rules battle`"));
    }
    well.state.counters.bank = given.count("bank", u16::MAX.into())? as u16;
    well.state.counters.incoming = counter(given, "incoming")?;
    if well.state.counters.incoming > 0 && well.rules.hides_incoming() && !given.starts_games {
        let error = Error::input("these rules do not show a script its incoming lines");
        return Err(error.help("add `--rule show_incoming=true`"));
    }
    well.set_combo(counter(given, "combo")?);
    let chain = given.count("chain", u16::MAX.into())? as u16;
    well.state.counters.b2b_chain = chain.max(given.option("back-to-back").is_some().into());
    [well.state.counters.opener_pieces, well.state.counters.opener_sent] =
        small_numbers(given, "opener")?.unwrap_or_default();
    Ok(())
}

fn piece_state(well: &Well, given: &GivenPosition) -> Result<PieceState> {
    let may_hold = given.option("hold-used").is_none();
    let Some([x, y, rotation]) = small_numbers(given, "falling")? else {
        return Ok(PieceState { falling: None, may_hold });
    };
    if well.rules.mode != Mode::Ticks {
        return Err(Error::input("these rules have no use for `--falling`").help("add `--rules battle`"));
    }
    let falling = well.piece_at(x.cast_signed(), y.cast_signed(), rotation);
    let no_room = || Error::input(format!("the falling piece has no room at `{x} {y} {rotation}`"));
    Ok(PieceState { falling: Some(falling.ok_or_else(no_room)?), may_hold })
}

/// Reads an option that holds several numbers.
fn small_numbers<const N: usize>(given: &GivenPosition, name: &str) -> Result<Option<[u8; N]>> {
    let Some(text) = given.option(name) else { return Ok(None) };
    let numbers: Option<Vec<u8>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
    let wrong = || Error::input(format!("`--{name}` takes {N} whole numbers from 0 to 255, not `{text}`"));
    numbers.and_then(|numbers| numbers.try_into().ok()).map(Some).ok_or_else(wrong)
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
    Ok(given.count(name, HIGHEST_COUNTER.into())? as u16)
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
