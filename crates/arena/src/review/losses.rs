//! How an entrant loses: to whom, in which plot, and how late.

use std::collections::BTreeMap;

use crate::Record;

#[derive(Default)]
pub struct Losses {
    pub games: u64,
    pub lost: LostGames,
    /// By the rival's index among the entrants.
    pub by_rival: BTreeMap<usize, AgainstRival>,
    pub by_plot: BTreeMap<String, InPlot>,
    pub forfeits: u64,
    pub first_forfeit: Option<Forfeit>,
}

#[derive(Default)]
pub struct AgainstRival {
    pub games: u64,
    pub lost: LostGames,
}

#[derive(Default)]
pub struct InPlot {
    pub decisions: u64,
    /// The lost games whose last move was made in this plot.
    pub losses: u64,
}

pub struct Forfeit {
    pub game: u64,
    pub seat: usize,
    pub move_number: u64,
    pub reason: String,
}

/// How many games were lost after each number of the entrant's own moves.
#[derive(Default)]
pub struct LostGames(BTreeMap<u64, u64>);

impl Losses {
    pub fn add(&mut self, record: &Record, seat: usize) {
        let own = &record.sides[seat];
        self.games += 1;
        for rival in own.rivals_in(&record.sides) {
            let against = self.by_rival.entry(rival.entrant).or_default();
            against.games += 1;
            if own.half_points(rival) == 0 {
                against.lost.add(own.moves);
            }
        }
        for (plot, decisions) in &own.plots {
            self.by_plot.entry(plot.clone()).or_default().decisions += decisions;
        }
        if own.half_points_in(&record.sides) > 0 {
            return;
        }
        self.lost.add(own.moves);
        if let Some(in_plot) = own.plot_at(own.moves + 1).and_then(|plot| self.by_plot.get_mut(plot)) {
            in_plot.losses += 1;
        }
        if let Some(reason) = &own.fault {
            self.forfeits += 1;
            let forfeit = || Forfeit { game: record.game, seat, move_number: own.moves + 1, reason: reason.clone() };
            self.first_forfeit.get_or_insert_with(forfeit);
        }
    }
}

impl LostGames {
    fn add(&mut self, moves: u64) {
        *self.0.entry(moves).or_default() += 1;
    }

    pub fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// The number of moves within which this share of the losses came, or `None` if there were no losses.
    pub fn quantile(&self, share: f64) -> Option<u64> {
        let needed = share * self.count() as f64;
        let mut seen = 0;
        self.0.iter().find_map(|(&moves, &games)| {
            seen += games;
            (seen as f64 >= needed).then_some(moves)
        })
    }
}
