//! Builds the `Frame` that a front end draws, from the live game or from a moment of the timeline.

use plotwright_core::{AttackEvent, Move, Panel, Result};

use super::games::Games;
use super::messages::{Frame, SeatFrame, TimelinePlace};
use super::timeline::Moment;

/// How many moments an attack stays on screen.
const MOMENTS_PER_ATTACK: u64 = 4;

/// The moment to display in place of the live game, if any. A turn-based game between scripts shows its last decision,
/// so that the chosen move appears beside its explanation. A finished game shows its final moment.
pub fn moment_shown_live(games: &Games) -> Option<u64> {
    let shows_plans = !games.has_human() && !games.has_clock();
    if !shows_plans && games.sides.is_none() {
        return None;
    }
    games.timeline.numbers_in(games.game).last()
}

/// Builds the frame for the moment that the viewer has rewound to, or for the live game if `cursor` is `None`.
pub fn frame(games: &Games, cursor: Option<u64>) -> Result<Frame> {
    let number = cursor.or_else(|| moment_shown_live(games));
    let moment = number.and_then(|number| games.timeline.get(number));
    let game = moment.map_or(games.game, |moment| moment.game);
    let own = games.timeline.numbers_in(game);
    let mut seats = moment.map_or_else(|| seats_in_play(games), |moment| seats_at(games, moment))?;
    if games.hides_information() {
        for seat in &mut seats {
            seat.plot.clear();
        }
    }
    let last = own.end.saturating_sub(1).max(own.start);
    Ok(Frame {
        game: game + 1,
        seats,
        sides: moment.and_then(|moment| moment.sides.clone()),
        score: (**moment.map_or(&games.score, |moment| &moment.score)).clone(),
        blows: blows_before(games, number.unwrap_or(own.end), own.start),
        place: TimelinePlace {
            is_past: cursor.is_some(),
            moment: number.unwrap_or(last),
            step: moment.map_or(games.steps, |moment| moment.step),
            first: own.start,
            last,
            has_earlier_game: own.start > games.timeline.numbers().start,
            has_later_game: own.end < games.timeline.numbers().end,
        },
    })
}

fn seats_in_play(games: &Games) -> Result<Vec<SeatFrame>> {
    let runner = &games.runner;
    let mut seats = Vec::new();
    for ((seat, panel), outcome) in runner.seats().iter().zip(runner.panels()?).zip(runner.outcomes()) {
        let player = seat.player.as_deref();
        let plot = player.map_or("", |player| player.plot()).to_owned();
        seats.push(SeatFrame { panel, plot, version: player.and_then(|player| player.version()), end: outcome.end });
    }
    Ok(seats)
}

fn seats_at(games: &Games, moment: &Moment) -> Result<Vec<SeatFrame>> {
    let outcomes = moment.saved.outcomes();
    let mut seats = Vec::new();
    for ((activity, panel), outcome) in moment.seats.iter().zip(plans(games, moment)?).zip(outcomes) {
        seats.push(SeatFrame { panel, plot: activity.plot.clone(), version: activity.version, end: outcome.end });
    }
    Ok(seats)
}

/// Each seat's panel with its chosen move drawn in. The moves are left out if they could reveal hidden information.
fn plans(games: &Games, moment: &Moment) -> Result<Vec<Panel>> {
    let mut panels = moment.saved.panels()?;
    if games.hides_information() {
        return Ok(panels);
    }
    for (seat, activity) in moment.seats.iter().enumerate() {
        if let Some(mv) = activity.played {
            let view = moment.saved.view(seat)?;
            let scene = panels[seat].scene.take();
            panels[seat] = Panel { scene, ..view.position.draw_plan(view.seat, mv)? };
            name_as_its_button(&mut panels[seat], mv);
        }
    }
    Ok(panels)
}

/// A scene may have a better word for a move than its name, such as "check" for a call of nothing.
fn name_as_its_button(panel: &mut Panel, mv: Move) {
    if let Some(text) = panel.scene.as_ref().and_then(|scene| scene.button(mv))
        && let Some(planned) = panel.readouts.last_mut()
    {
        text.clone_into(&mut planned.value);
    }
}

fn blows_before(games: &Games, end: u64, first_of_game: u64) -> Vec<AttackEvent> {
    let start = end.saturating_sub(MOMENTS_PER_ATTACK).max(first_of_game);
    let moments = (start..end).filter_map(|number| games.timeline.get(number));
    moments.flat_map(|moment| moment.blows.iter().copied()).collect()
}
