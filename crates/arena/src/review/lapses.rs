//! Finds the moments of one game at which an entrant lost value, and measures them.

use plotwright_core::{Appraisal, Contest, End, Move, PreviousValue, Ranking, Rules};
use plotwright_search::UNBOUNDED_WIN;
use serde::Serialize;

use crate::Side;

/// A game played alone always ends in a loss, so the fall in value over this many last moves says nothing.
const DOOMED_MOVES: u64 = 5;
/// A value from this size on is a chance of winning or losing, and no evaluation.
const DECISIVE_FROM: f64 = 1e-6 * UNBOUNDED_WIN;
/// To be compared with evaluations, a lost game is given a value below the worst of them. These say how far below, as a
/// share of their range. For a fall the gap is small, or the last move of every lost game would count as a great
/// mistake. For a move that loses where another would not, it is large, so that such a move outranks any other.
const LOSS_AFTER_A_FALL: f64 = 0.1;
const LOSS_BY_A_MOVE: f64 = 1.0;

/// Why a moment counts as a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MistakeKind {
    /// The script's own value fell between this move and its next.
    Fall,
    /// The script played a move that its own search rates below another, as when its `choose` hook overrules that.
    Overruled,
    /// The plot that the script went on to would have played another move, which it rates much higher.
    Plot,
    /// The judge rates another move higher.
    Judged,
}

/// A loss of value at one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lapse {
    pub move_number: u64,
    pub kind: MistakeKind,
    pub played: Move,
    /// The move that is known to be better, if one is.
    pub better: Option<Move>,
    /// The values before and after a fall, or else those of the better move and of the played one.
    pub values: [f64; 2],
    /// Whether the values are those of the plot that the script went on to.
    pub is_revalued: bool,
}

/// The values of one seat's moves in one game.
pub struct AppraisedGame {
    appraisals: Vec<Appraisal>,
    pub is_judged: bool,
    pub ending: Ending,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The game was played to win, and lost.
    Defeat,
    Victory,
    /// The game was played alone until no move was left.
    DeadEnd,
    Other,
}

/// The scale of an entrant's values.
#[derive(Clone, Copy)]
pub struct Yardstick {
    low: f64,
    high: f64,
    /// The median change in value from one move to the next.
    usual_change: f64,
}

impl Ending {
    pub fn of(rules: &Rules, sides: &[Side], side: usize) -> Self {
        let properties = rules.properties();
        let own = &sides[side];
        if properties.contest == Contest::Race || sides.len() == 1 {
            return if own.end == End::Lost { Self::DeadEnd } else { Self::Other };
        }
        match own.half_points_in(sides) {
            _ if properties.objective.ranking != Ranking::Wins || own.has_forfeited() => Self::Other,
            0 => Self::Defeat,
            2 => Self::Victory,
            _ => Self::Other,
        }
    }
}

impl AppraisedGame {
    pub fn new(ending: Ending) -> Self {
        Self { appraisals: Vec::new(), is_judged: false, ending }
    }

    /// Adds the next decision. If a move is decided again, the last decision counts.
    pub fn add(&mut self, appraisal: Appraisal) {
        self.appraisals.pop_if(|last| last.move_number == appraisal.move_number);
        self.appraisals.push(appraisal);
    }

    pub fn moves(&self) -> usize {
        self.appraisals.len()
    }

    pub fn lapses(&self) -> Vec<Lapse> {
        let mut lapses = Vec::new();
        let last_move = self.appraisals.last().map_or(0, |last| last.move_number);
        let spells = self.spells();
        for (index, appraisal) in self.appraisals.iter().enumerate() {
            let Appraisal { move_number, played, now, .. } = *appraisal;
            let changes_plot = self.appraisals.get(index + 1).is_some_and(starts_a_plot);
            let mut add = |kind, better, values| {
                let is_revalued = changes_plot && matches!(kind, MistakeKind::Fall | MistakeKind::Plot);
                lapses.push(Lapse { move_number, kind, played, better, values, is_revalued });
            };
            if let Some(compared) = now.compared {
                add(
                    if self.is_judged { MistakeKind::Judged } else { MistakeKind::Overruled },
                    Some(now.best),
                    compared,
                );
            }
            if self.is_judged || (self.ending == Ending::DeadEnd && move_number + DOOMED_MOVES > last_move) {
                continue;
            }
            let Some(next) = self.appraisals.get(index + 1) else {
                if self.ending == Ending::Defeat {
                    add(MistakeKind::Fall, None, [now.value, -UNBOUNDED_WIN]);
                }
                continue;
            };
            let before = match next.previous {
                _ if next.move_number != move_number + 1 => continue,
                PreviousValue::Unknown => continue,
                PreviousValue::SameScale => now,
                PreviousValue::Revalued(revalued) => revalued,
            };
            // Where two plots disagree, the one that lasts longer is trusted.
            if let Some(compared) = before.compared
                && before.best != now.best
                && spells[index + 1] > spells[index]
            {
                add(MistakeKind::Plot, Some(before.best), compared);
            }
            // Alone, every game comes to the risk of a loss at last, whatever was played just before.
            if self.ending != Ending::DeadEnd || chance_of(next.now.value) == 0.0 {
                add(MistakeKind::Fall, None, [before.value, next.now.value]);
            }
        }
        lapses.retain(|Lapse { values: [before, after], .. }| before > after);
        lapses
    }

    /// For each move, how many moves in a row the script stayed in that plot.
    fn spells(&self) -> Vec<usize> {
        let spells = self.appraisals.chunk_by(|_, next| !starts_a_plot(next));
        spells.flat_map(|spell| std::iter::repeat_n(spell.len(), spell.len())).collect()
    }
}

fn starts_a_plot(appraisal: &Appraisal) -> bool {
    matches!(appraisal.previous, PreviousValue::Revalued(_))
}

impl Yardstick {
    pub fn of<'a>(games: impl IntoIterator<Item = &'a AppraisedGame>) -> Self {
        let mut values = Vec::new();
        let mut changes = Vec::new();
        for game in games {
            let own = game.appraisals.iter().map(|appraisal| appraisal.now.value);
            let own = Vec::from_iter(own.filter(|&value| chance_of(value) == 0.0));
            changes.extend(own.windows(2).map(|pair| (pair[0] - pair[1]).abs()));
            values.extend(own);
        }
        changes.sort_by(f64::total_cmp);
        Self {
            low: values.iter().copied().reduce(f64::min).unwrap_or(0.0),
            high: values.iter().copied().reduce(f64::max).unwrap_or(0.0),
            usual_change: changes.get(changes.len() / 2).copied().unwrap_or(0.0),
        }
    }

    /// How much was lost, in the units of the evaluation. It is 0 if that is too little to matter.
    pub fn size_of(self, lapse: &Lapse) -> f64 {
        let range = if self.high > self.low { self.high - self.low } else { 1.0 };
        let beyond = range * if lapse.kind == MistakeKind::Fall { LOSS_AFTER_A_FALL } else { LOSS_BY_A_MOVE };
        let evaluation = lapse.values.into_iter().find(|&value| chance_of(value) == 0.0);
        let middle = evaluation.unwrap_or(self.low.midpoint(self.high));
        let [before, after] = lapse.values.map(|value| match chance_of(value) {
            0.0 => value,
            loss @ ..0.0 => middle - loss * (self.low.min(middle) - beyond - middle),
            win => middle + win * (self.high.max(middle) + beyond - middle),
        });
        let is_own_choice = matches!(lapse.kind, MistakeKind::Overruled | MistakeKind::Plot);
        let least = if is_own_choice { self.usual_change / 2.0 } else { 0.0 };
        // A quicker loss or a slower win changes a value by about a billionth, and is no mistake.
        if before - after > least.max(1e-5 * range) { before - after } else { 0.0 }
    }
}

/// The chance of a win that a search's value stands for, or if it is negative, of a loss. It is 0 for an evaluation.
fn chance_of(value: f64) -> f64 {
    if value.abs() >= DECISIVE_FROM { (value / UNBOUNDED_WIN).clamp(-1.0, 1.0) } else { 0.0 }
}
