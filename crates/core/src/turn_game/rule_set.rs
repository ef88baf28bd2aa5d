//! Adapts a `TurnGame` to `RuleSet`, and adds it to a registry.

use std::sync::{Arc, OnceLock};

use super::interface::TurnGame;
use super::position::StatePosition;
use super::tree::Prepared;
use super::validation::{self, Findings};
use crate::text::ron::Field;
use crate::{
    End, Error, GameInfo, GivenPosition, InputMode, Match, Menu, NamedText, Position, Properties, Referee,
    RegisteredGame, Registry, Result, Rng, RuleSet, Setup,
};

impl Registry {
    /// Adds a game in Rust. Its one rule set has the game's name.
    pub fn with_game(self, game: impl TurnGame) -> Self {
        let rules = TurnGameRules::new(game);
        let usual_rules = NamedText::new(&rules.info.name, "// As the program that adds this game sets it up.\n()");
        let blank = Arc::new(rules);
        self.with_registered(RegisteredGame { blank, rule_sets: vec![usual_rules], rules_for_people: None })
    }
}

struct TurnGameRules<G: TurnGame> {
    prepared: Arc<Prepared<G>>,
    info: Arc<GameInfo>,
    validation: Arc<OnceLock<Result<Findings>>>,
}

impl<G: TurnGame> TurnGameRules<G> {
    fn new(game: G) -> Self {
        let primitives = game.primitives();
        let mut info = GameInfo {
            name: game.name().to_owned(),
            primitives: primitives.entries.iter().map(|entry| entry.primitive.clone()).collect(),
            has_wide_integers: true,
            key_bindings: Menu::KEYS.to_vec(),
            ..GameInfo::default()
        };
        if *game.seats().end() > 1 {
            info.turn_fields.push("seat".to_owned());
        }
        Self { prepared: Arc::new(Prepared { game, primitives }), info: Arc::new(info), validation: Arc::default() }
    }

    fn check(&self) -> Result<&Findings> {
        self.validation.get_or_init(|| validation::check(&self.prepared.game)).as_ref().map_err(Error::clone)
    }
}

impl<G: TurnGame> RuleSet for TurnGameRules<G> {
    fn info(&self) -> &Arc<GameInfo> {
        &self.info
    }

    /// Rules that fail validation cannot start a game, so any placeholder properties will do for them.
    fn properties(&self) -> &Properties {
        static PLACEHOLDER: Properties = Properties::SOLO_SURVIVAL;
        self.check().map_or(&PLACEHOLDER, |findings| &findings.properties)
    }

    fn action_count(&self) -> Result<usize> {
        Ok(self.check()?.move_names.len())
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Match>> {
        let mut luck = Rng::seeded(setup.seed);
        let position = StatePosition::start(&self.prepared, self.check()?, setup.seats.len(), &mut luck);
        let end = if setup.seats.len() == 1 { End::Lost } else { End::Finished };
        Ok(Box::new(Referee::new(Box::new(position), luck, setup, InputMode::Menu, end)?))
    }

    fn set_up(&self, given: &GivenPosition) -> Result<Box<dyn Position>> {
        if given.board.is_some() {
            return Err(Error::input(format!("positions of {} cannot be given as text", self.info.name)));
        }
        let mut luck = given.luck();
        let mut position =
            StatePosition::start(&self.prepared, self.check()?, *self.properties().seats.start(), &mut luck);
        given.deal(&mut position, &mut luck)?;
        Ok(Box::new(position))
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        self.check()?;
        let mut rules =
            Self { prepared: self.prepared.clone(), info: self.info.clone(), validation: self.validation.clone() };
        for field in fields {
            let game = &rules.prepared.game;
            rules = Self::new(game.fields().changed(game, field, game.name())?);
        }
        rules.check()?;
        Ok(Arc::new(rules))
    }

    fn fields(&self) -> String {
        let game = &self.prepared.game;
        game.fields().written(game)
    }
}
