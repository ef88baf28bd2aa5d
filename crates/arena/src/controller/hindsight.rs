//! Finds one's way in the timeline, and has a decision of it made again.

use plotwright_core::{Explanation, Result, Wanted};

use super::games::Games;
use super::messages::MatchEvent;
use super::timeline::Moment;

pub const WOULD_TELL_SECRETS: &str = "Its reasons would show what you may not know.";

/// Whether a step back or forward stops here: at an end, and at the decisions of a person and of the seat that is
/// explained. With neither, it stops at every decision.
pub fn is_stop(games: &Games, number: u64) -> bool {
    let Some(moment) = games.timeline.get(number) else { return false };
    let mut followed = games.people().chain(games.explained_seat).peekable();
    moment.sides.is_some() || followed.peek().is_none() || followed.any(|seat| moment.seats[seat].decides)
}

pub fn stop_before(games: &Games, end: u64) -> Option<u64> {
    let kept = games.timeline.numbers();
    (kept.start..end.min(kept.end)).rev().find(|&number| is_stop(games, number))
}

pub fn stop_from(games: &Games, start: u64) -> Option<u64> {
    let kept = games.timeline.numbers();
    (start.max(kept.start)..kept.end).find(|&number| is_stop(games, number))
}

/// The nearest in the same game, an earlier one first.
pub fn stop_near(games: &Games, wanted: u64) -> Option<u64> {
    let kept = games.timeline.numbers();
    let number = wanted.min(kept.end.checked_sub(1)?).max(kept.start);
    let own = games.timeline.numbers_in(games.timeline.get(number)?.game);
    let mut nearest_first = (own.start..=number).rev().chain(number..own.end);
    nearest_first.find(|&near| is_stop(games, near)).or(Some(number))
}

/// The seat that is explained if it decides at this moment, and else the first that does.
pub fn decider(games: &Games, moment: &Moment) -> Option<usize> {
    games.explained_seat.into_iter().chain(0..moment.seats.len()).find(|&seat| moment.seats[seat].decides)
}

/// By the script as it is now, with the plot, notes and random numbers that it had then. No game is changed.
pub fn decide_again(games: &Games, moment: &Moment) -> Result<MatchEvent> {
    let seat = decider(games, moment).or(games.explained_seat).unwrap_or(0);
    let refusal = |reason: &str| Ok(MatchEvent::NotExplained { seat, reason: reason.to_owned() });
    if games.guards_secrets() {
        return refusal(WOULD_TELL_SECRETS);
    }
    if moment.sides.is_some() {
        return refusal("The game is over. Step back to see a decision.");
    }
    let bookmark = &moment.saved.bookmark;
    let view = bookmark.view(seat)?;
    let player = || games.contestant_at(seat).player(games.seed_of(moment.game), view.seat);
    let Some((memory, mut player)) = bookmark.memory(seat).and_then(|memory| Some((memory, player()?))) else {
        return refusal("No script decides here.");
    };
    player.recall(memory);
    let explanation = player.decide(view.turn(), Wanted::MoveAndExplanation).and_then(|made| made.into_explanation());
    if let Some(fatal) = explanation.as_ref().err().filter(|error| error.is_fatal()) {
        return Err(fatal.clone());
    }
    let played = moment.seats[seat].played;
    Ok(MatchEvent::of_explanation(seat, explanation.map(|explanation| Explanation { played, ..explanation }), view))
}
