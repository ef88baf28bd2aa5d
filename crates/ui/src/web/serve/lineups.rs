//! Who may sit down at the games: the entrants as they were given, or the person and any one of them.

use std::sync::Arc;

use plotwright_arena::{Contestant, Human, Lineup};
use plotwright_core::Contest;

#[derive(Clone)]
pub struct Matchup {
    pub label: String,
    /// Places among the entrants. `None` is the person.
    sides: Vec<Option<usize>>,
}

impl Matchup {
    /// The entrants as they were given come first.
    pub fn all_of(cast: &Lineup) -> Vec<Self> {
        let names: Vec<&str> = cast.contestants.iter().map(|contestant| contestant.name()).collect();
        let is_person = |side: usize| names[side] == Human::NAME && cast.contestants[side].live().is_none();
        let sides = (0..names.len()).map(|side| (!is_person(side)).then_some(side)).collect();
        let mut all = vec![Self { label: names.join(" vs "), sides }];
        for rival in (0..names.len()).filter(|&side| !is_person(side)) {
            all.push(Self { label: format!("You vs {}", names[rival]), sides: vec![None, Some(rival)] });
            if cast.config.rules.properties().contest == Contest::Payoff {
                all.push(Self { label: format!("{} vs you", names[rival]), sides: vec![Some(rival), None] });
            }
        }
        // One of the others may say the same as the first, and says it better.
        if let Some(twin) = all.iter().rposition(|lineup| lineup.sides == all[0].sides).filter(|&twin| twin > 0) {
            all[0] = all.remove(twin);
        }
        all
    }

    pub fn seat(&self, cast: Lineup) -> Lineup {
        let contestant = |side: &Option<usize>| -> Arc<dyn Contestant> {
            side.map_or_else(|| Arc::new(Human) as Arc<dyn Contestant>, |side| cast.contestants[side].clone())
        };
        Lineup { contestants: self.sides.iter().map(contestant).collect(), config: cast.config }
    }

    /// The place among the entrants of this side, or else of the first that is no person.
    pub fn entrant_at(&self, side: usize) -> usize {
        self.sides[side..].iter().chain(&self.sides).find_map(|&entrant| entrant).unwrap_or(0)
    }
}
