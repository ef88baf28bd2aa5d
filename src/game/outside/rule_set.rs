//! An outside game as a rule set, and its way into a registry.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::state::StatePosition;
use super::tree::Prepared;
use super::turn_game::TurnGame;
use crate::game::info::GameInfo;
use crate::game::live::{Match, Setup};
use crate::game::position::{Actor, Position};
use crate::game::referee::{Referee, Steering};
use crate::game::registry::{NamedText, RegisteredGame, Registry};
use crate::game::rng::{Rng, Stream};
use crate::game::rule_set::{Contest, Foresight, GivenPosition, RuleSet};
use crate::text::ron::Field;
use crate::{Error, Result};

impl Registry {
    /// Adds a game of your own. Its one rule set has the game's name, and its fields as they are in `game`.
    #[must_use]
    pub fn with_game(self, game: impl TurnGame) -> Self {
        let usual_rules = NamedText::new(game.name(), "// As the program that adds this game sets it up.\n()");
        let blank = Arc::new(OutsideRules::new(game));
        self.with_registered(RegisteredGame { blank, rule_sets: vec![usual_rules], rules_for_people: None })
    }
}

struct OutsideRules<G: TurnGame> {
    prepared: Arc<Prepared<G>>,
    info: Arc<GameInfo>,
}

impl<G: TurnGame> OutsideRules<G> {
    fn new(game: G) -> Self {
        let primitives = game.primitives();
        let mut info = GameInfo {
            name: game.name().to_owned(),
            primitives: primitives.entries.iter().map(|entry| entry.primitive.clone()).collect(),
            key_bindings: Steering::MENU_KEYS.to_vec(),
            ..GameInfo::default()
        };
        if *game.seats().end() > 1 {
            info.turn_fields.push("seat".to_owned());
        }
        Self { prepared: Arc::new(Prepared { game, primitives }), info: Arc::new(info) }
    }
}

impl<G: TurnGame> RuleSet for OutsideRules<G> {
    fn info(&self) -> &Arc<GameInfo> {
        &self.info
    }

    fn contest(&self) -> Contest {
        if *self.seats().end() == 1 { Contest::Race } else { Contest::Payoff }
    }

    fn seats(&self) -> RangeInclusive<usize> {
        let seats = self.prepared.game.seats();
        let fewest = (*seats.start()).max(1);
        fewest..=(*seats.end()).max(fewest)
    }

    fn start(&self, setup: &Setup) -> Box<dyn Match> {
        let mut luck = Rng::new(setup.seed, Stream::CHANCE, 0);
        let position = StatePosition::start(&self.prepared, setup.seats.len(), &mut luck);
        Box::new(Referee::new(Box::new(position), luck, setup, Steering::Menu))
    }

    fn set_up(&self, given: &GivenPosition) -> Result<Box<dyn Position>> {
        if given.board.is_some() {
            return Err(Error::input(format!("positions of {} cannot be given as text", self.info.name)));
        }
        let mut luck = Rng::new(given.seed, Stream::CHANCE, 0);
        let mut position = StatePosition::start(&self.prepared, *self.seats().start(), &mut luck);
        while position.actor() == Actor::Chance {
            position.sample(&mut luck);
        }
        Ok(Box::new(position))
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        let mut rules = Self { prepared: self.prepared.clone(), info: self.info.clone() };
        for field in fields {
            let game = &rules.prepared.game;
            rules = Self::new(game.fields().changed(game, field, game.name())?);
        }
        Ok(Arc::new(rules))
    }

    fn fields(&self) -> String {
        let game = &self.prepared.game;
        game.fields().written(game)
    }

    fn foresight(&self) -> Option<Foresight> {
        if self.contest() == Contest::Race {
            return None;
        }
        Some(Foresight { moves: 1, reason: "a search stops where a rival may move" })
    }
}
