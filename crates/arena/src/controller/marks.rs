//! Marks a seat's worst moments on the timeline, as `review` finds them in one game.

use super::games::Games;
use crate::review::{AppraisedGame, Ending, GameSeat, Lapse, WorstLapses};

const MARKS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub moment: u64,
    pub lapse: Lapse,
}

/// The marks in a game of the timeline, worst first.
pub fn marks(games: &Games, game: u64) -> Vec<Mark> {
    let Some(seat) = games.appraised_seat else { return Vec::new() };
    let moments = games.timeline.numbers_in(game).filter_map(|number| Some((number, games.timeline.get(number)?)));
    let ending = match moments.clone().next_back() {
        Some((_, last)) if let Some(sides) = &last.sides => {
            Ending::of(&games.series.config.rules, sides, last.saved.side_at(seat))
        }
        _ => Ending::Other,
    };
    let appraisals =
        moments.filter_map(|(number, moment)| Some((number, moment.seats.get(seat)?.appraisal.as_deref()?)));
    let mut appraised = AppraisedGame::new(ending);
    appraisals.clone().for_each(|(_, appraisal)| appraised.add(*appraisal));
    let mut worst = WorstLapses::new(MARKS);
    worst.add(GameSeat::default(), appraised);

    let mut marks = Vec::new();
    for lapse in worst.finish().into_iter().map(|ranked| ranked.lapse) {
        let found = appraisals.clone().rfind(|(_, appraisal)| appraisal.move_number == lapse.move_number);
        marks.extend(found.map(|(moment, _)| Mark { moment, lapse }));
    }
    marks
}
