//! The matchups that the page offers: the entrants as given on the command line, or the user against one of them.

use std::sync::Arc;

use plotwright_arena::{Contestant, Human, Lineup};
use plotwright_core::Contest;

#[derive(Clone)]
pub struct Matchup {
    pub label: String,
    /// The index of the entrant that plays each side. `None` is the human player.
    sides: Vec<Option<usize>>,
}

impl Matchup {
    /// Lists all the matchups, starting with the one from the command line.
    pub fn all_of(entrants: &Lineup) -> Vec<Self> {
        let names: Vec<&str> = entrants.contestants.iter().map(|contestant| contestant.name()).collect();
        let is_person = |side: usize| entrants.contestants[side].is_human();
        let sides = (0..names.len()).map(|side| (!is_person(side)).then_some(side)).collect();
        let mut all = vec![Self { label: names.join(" vs "), sides }];
        for rival in (0..names.len()).filter(|&side| !is_person(side)) {
            all.push(Self { label: format!("You vs {}", names[rival]), sides: vec![None, Some(rival)] });
            if entrants.config.rules.properties().contest == Contest::Payoff {
                all.push(Self { label: format!("{} vs you", names[rival]), sides: vec![Some(rival), None] });
            }
        }
        // If a "You vs ..." matchup duplicates the first one, keep only that, since its label is clearer.
        if let Some(twin) = all.iter().rposition(|lineup| lineup.sides == all[0].sides).filter(|&twin| twin > 0) {
            all[0] = all.remove(twin);
        }
        all
    }

    pub fn seat(&self, entrants: Lineup) -> Lineup {
        let contestant = |side: &Option<usize>| -> Arc<dyn Contestant> {
            side.map_or_else(|| Arc::new(Human) as Arc<dyn Contestant>, |side| entrants.contestants[side].clone())
        };
        Lineup { contestants: self.sides.iter().map(contestant).collect(), config: entrants.config }
    }

    /// The index of the entrant that plays `side`. If the human plays it, the index of the next side's entrant.
    pub fn entrant_at(&self, side: usize) -> usize {
        self.sides.iter().skip(side).chain(&self.sides).find_map(|&entrant| entrant).unwrap_or(0)
    }
}
