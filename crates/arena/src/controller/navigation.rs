//! Moves the viewer's cursor along the timeline, and reruns past decisions to explain them.

use plotwright_core::{Explanation, Result};

use super::games::Games;
use super::messages::MatchEvent;
use super::timeline::Moment;

pub const WOULD_TELL_SECRETS: &str = "Its reasons would show what you may not know.";

/// Whether stepping back or forward stops at this moment. It stops at the end of a game and at each decision of a human
/// or of the explained seat. If there is no such seat, it stops at every decision.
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

/// The stop nearest to `wanted` in the same game. It searches backwards first, then forwards.
pub fn stop_near(games: &Games, wanted: u64) -> Option<u64> {
    let kept = games.timeline.numbers();
    let number = wanted.min(kept.end.checked_sub(1)?).max(kept.start);
    let own = games.timeline.numbers_in(games.timeline.get(number)?.game);
    let mut nearest_first = (own.start..=number).rev().chain(number..own.end);
    nearest_first.find(|&near| is_stop(games, near)).or(Some(number))
}

/// The seat that decides at this moment. If several do, the explained seat is preferred, then the lowest.
pub fn decider(games: &Games, moment: &Moment) -> Option<usize> {
    games.explained_seat.into_iter().chain(0..moment.seats.len()).find(|&seat| moment.seats[seat].decides)
}

/// Reruns a decision with the current version of the script, restoring the plot, notes and random state that it had at
/// that moment. The game is not changed.
pub fn decide_again(games: &Games, moment: &Moment) -> Result<MatchEvent> {
    let seat = decider(games, moment).or(games.explained_seat).unwrap_or(0);
    let refusal = |reason: &str| Ok(MatchEvent::NotExplained { seat, reason: reason.to_owned() });
    if games.hides_information() {
        return refusal(WOULD_TELL_SECRETS);
    }
    if moment.sides.is_some() {
        return refusal("The game is over. Step back to see a decision.");
    }
    let view = moment.saved.view(seat)?;
    let side = moment.saved.side_at(seat);
    let contestant = &games.series.contestants[side];
    let player =
        contestant.strategy().and_then(|_| contestant.player(games.series.seed_of(moment.game, side), view.seat));
    let Some(mut player) = player else { return refusal("No script decides here.") };
    moment.saved.memory(seat).into_iter().for_each(|memory| player.recall(memory));
    let explanation = player.explain(view.turn());
    if let Some(fatal) = explanation.as_ref().err().filter(|error| error.is_fatal()) {
        return Err(fatal.clone());
    }
    let played = moment.seats[seat].played;
    Ok(MatchEvent::of_explanation(seat, explanation.map(|explanation| Explanation { played, ..explanation }), view))
}
