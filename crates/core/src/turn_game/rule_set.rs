//! An outside game as a rule set, and its way into a registry.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::interface::TurnGame;
use super::position::StatePosition;
use super::soundness;
use super::soundness::Findings;
use super::tree::Prepared;
use crate::text::ron::Field;
use crate::{
    Contest, Error, Foresight, GameInfo, GivenPosition, Match, Menu, NamedText, Objective, Position, Referee,
    RegisteredGame, Registry, Result, Rng, RuleSet, Secrets, Setup, Steering, Stream,
};

impl Registry {
    /// Adds a game of your own. Its one rule set has the game's name, and its fields as they are in `game`.
    ///
    /// Whenever its rules are made, a few random games test that it keeps to what [`TurnGame`] asks. A mistake that
    /// they find is an error then; one that they miss may be a panic later.
    #[must_use]
    pub fn with_game(self, game: impl TurnGame) -> Self {
        let rules = OutsideRules::new(game);
        let usual_rules = NamedText::new(&rules.info.name, "// As the program that adds this game sets it up.\n()");
        let blank = Arc::new(rules);
        self.with_registered(RegisteredGame { blank, rule_sets: vec![usual_rules], rules_for_people: None })
    }
}

struct OutsideRules<G: TurnGame> {
    prepared: Arc<Prepared<G>>,
    info: Arc<GameInfo>,
    soundness: Arc<OnceLock<Result<Findings>>>,
}

impl<G: TurnGame> OutsideRules<G> {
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
        Self { prepared: Arc::new(Prepared { game, primitives }), info: Arc::new(info), soundness: Arc::default() }
    }

    fn check(&self) -> Result<&Findings> {
        self.soundness.get_or_init(|| soundness::check(&self.prepared.game)).as_ref().map_err(Error::clone)
    }
}

impl<G: TurnGame> RuleSet for OutsideRules<G> {
    fn info(&self) -> &Arc<GameInfo> {
        &self.info
    }

    fn contest(&self) -> Contest {
        Contest::of(self.objective(), *self.seats().end())
    }

    fn seats(&self) -> RangeInclusive<usize> {
        self.prepared.game.seats()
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
        let mut luck = given.luck();
        let mut position = StatePosition::start(&self.prepared, *self.seats().start(), &mut luck);
        given.deal(&mut position, &mut luck);
        Ok(Box::new(position))
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        self.check()?;
        let mut rules =
            Self { prepared: self.prepared.clone(), info: self.info.clone(), soundness: self.soundness.clone() };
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

    fn secrets(&self) -> Secrets {
        self.check().map_or(Secrets::Kept, |findings| findings.secrets)
    }

    fn objective(&self) -> &Objective {
        static OF_AN_UNSOUND_GAME: Objective = Objective::ALONE;
        self.check().map_or(&OF_AN_UNSOUND_GAME, |findings| &findings.objective)
    }

    fn score_name(&self) -> &str {
        self.prepared.game.unit()
    }

    fn foresight(&self) -> Option<Foresight> {
        if *self.seats().end() == 1 {
            return None;
        }
        Some(Foresight { moves: 1, reason: "the game hides something, so no search can look past that" })
    }
}
