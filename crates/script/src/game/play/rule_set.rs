//! Implements `RuleSet` for a scripted game, and provides the loader that a registry uses for such games.

use std::any::Any;
use std::sync::{Arc, Mutex};

use plotwright_core::text::Source;
use plotwright_core::text::ron::Field;
use plotwright_core::threads::lock;
use plotwright_core::{
    End, Error, GameInfo, GameOption, GameScript, GameText, GivenPosition, InputMode, MOVES_OPTION, Match, Menu,
    NamedText, Notation, Objective, Position, Properties, Referee, Result, Rng, RuleSet, Rules, ScriptedGames, Setup,
    Symmetry, Viewer, WrittenView, cancel, limits, threads, written_field,
};
use plotwright_language::{engine, without_prints};

use super::game::Game;
use super::objective::objective_of;
use super::playtest::Playtest;
use super::position::ScriptedPosition;
use super::{given_board, given_moves, keys, objective, playtest};
use crate::game::program::{CheckedGame, Compiling, DeclaredOption, GameAnalysis, Rule, analyse_game};

const MOVES: GameOption = GameOption {
    name: MOVES_OPTION,
    value_name: Some("NAMES"),
    help: "Start after these moves, those of chance included, as in \"4 4 5\"",
};

const MOVES_TO_PROBE_KEYS: usize = 3_000;

pub struct ScriptedRules {
    game: Arc<Game>,
    properties: Properties,
    text: GameText,
    /// The options with their default values, as written in the script.
    default_options: Vec<DeclaredOption>,
    compiles: bool,
    warnings: Mutex<Vec<Error>>,
}

pub fn scripted_games(bundled: Vec<NamedText>, earlier_texts: &'static [u64]) -> ScriptedGames {
    let load = |text: GameText| Ok(Arc::new(ScriptedRules::load(text, true)?) as Arc<dyn RuleSet>);
    ScriptedGames { common: Arc::new(common_info("games that are scripts")), bundled, earlier_texts, load }
}

fn common_info(name: &str) -> GameInfo {
    GameInfo {
        name: name.to_owned(),
        has_wide_integers: true,
        turn_fields: vec!["seat".to_owned()],
        position_options: vec![MOVES],
        key_bindings: Menu::KEYS.to_vec(),
        ..GameInfo::default()
    }
}

impl ScriptedRules {
    /// Returns `None` if the game is not a scripted one.
    pub fn of(rules: &Rules) -> Option<&Self> {
        (&*rules.set as &dyn Any).downcast_ref()
    }

    /// Finds every mistake that can be found without playing.
    pub fn analyse(text: &GameText, compiles: bool) -> Result<GameAnalysis> {
        analysed(text, None, compiles)
    }

    /// Plays random games to test the script. Fails with the first error that they run into.
    pub fn playtest(&self) -> Result<Playtest> {
        let can_end = engine::isolated(|| Ok(objective::can_end(&self.game.program)))?;
        threads::with_large_stack(|| playtest::play_at_random(&self.game, can_end))
    }

    /// The functions that a search may call often, and whether each is compiled.
    pub fn engines(&self) -> impl Iterator<Item = (&str, bool)> {
        self.game.program.engines()
    }

    fn load(text: GameText, compiles: bool) -> Result<Self> {
        let mut rules = Self::with_options(text, None, compiles, None)?;
        rules.default_options = rules.game.program.declarations.options.clone();
        Ok(rules)
    }

    /// Loads the game. Unless its objective is already `known`, the game is explored to infer it.
    fn with_options(
        text: GameText,
        options: Option<&[DeclaredOption]>,
        compiles: bool,
        known: Option<Objective>,
    ) -> Result<Self> {
        let analysis = analysed(&text, options, compiles)?;
        let CheckedGame { program, primitives, .. } = analysis.checked?;
        let info = GameInfo { primitives, state: Some(program.layout.clone()), ..common_info(&text.name) };
        let objective = known.map_or_else(|| engine::isolated(|| Ok(objective_of(&program))), Ok)?;
        // If the exploration was cancelled, the objective may be wrong and must not be used.
        cancel::check()?;
        let mut warnings: Vec<Error> = analysis.diagnostics.into_iter().map(|warning| warning.error).collect();
        warnings.extend(objective::notices(&program, &objective));
        let game = Arc::new(Game::new(program, info));
        if !text.is_stored {
            let is_quick = game.program.engines().all(|(name, is_compiled)| is_compiled || name == "move_name");
            engine::isolated(|| {
                keys::probe(&game, if is_quick { MOVES_TO_PROBE_KEYS } else { MOVES_TO_PROBE_KEYS / 50 })
            })?;
        }
        let declarations = &game.program.declarations;
        let (seats, unit) = (declarations.seats, declarations.unit.as_deref().unwrap_or("score"));
        let of_turns = Properties::of_turns(seats..=seats, objective, game.secrets, unit);
        let properties = Properties {
            has_luck: declarations.has_luck,
            has_joint_moves: declarations.everyone.is_some(),
            seat_names: declarations.seat_names.clone(),
            ..of_turns
        };
        Ok(Self { game, properties, text, default_options: Vec::new(), compiles, warnings: Mutex::new(warnings) })
    }

    /// Loads the game with other options. The script is run again, since its constants may depend on them.
    fn changed(&self, options: &[DeclaredOption], compiles: bool) -> Result<Self> {
        let known = (options == self.options()).then(|| self.properties.objective.clone());
        let changes = (options != self.default_options).then_some(options);
        let changed = Self::with_options(self.text.clone(), changes, compiles, known);
        Ok(Self { default_options: self.default_options.clone(), ..changed? })
    }

    fn options(&self) -> Vec<DeclaredOption> {
        let in_force = self.default_options.iter().zip(&self.game.program.declarations.options);
        in_force.map(|(usual, own)| DeclaredOption { value: own.value.clone(), ..usual.clone() }).collect()
    }
}

fn analysed(text: &GameText, options: Option<&[DeclaredOption]>, compiles: bool) -> Result<GameAnalysis> {
    let compiling = if compiles { Compiling::Full } else { Compiling::None };
    engine::isolated(|| Ok(analyse_game(text, options, compiling)))
}

fn written(options: &[DeclaredOption]) -> String {
    options.iter().map(|option| written_field(&option.name, &option.help, &option.value.to_string())).collect()
}

impl RuleSet for ScriptedRules {
    fn info(&self) -> &Arc<GameInfo> {
        &self.game.info
    }

    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn action_count(&self) -> Result<usize> {
        self.game.encoding().action_count(&self.game.program)
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let offset = self.game.encoding().action_offset() as usize;
        let of_actions = |Symmetry { actions: moves, inputs }: Symmetry| Symmetry {
            actions: (0..offset).chain(moves.iter().map(|mv| mv + offset)).collect(),
            inputs,
        };
        self.game.program.declarations.symmetries.iter().cloned().map(of_actions).collect()
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Match>> {
        let position = match &setup.start {
            Some(start) => start.fork(),
            None => Box::new(ScriptedPosition::start(&self.game)?),
        };
        let referee = Referee::new(position, Rng::seeded(setup.seed), setup, InputMode::Menu, End::Finished)?;
        Ok(Box::new(referee.capped_at(limits::MOVES_OF_A_SEAT)))
    }

    fn set_up(&self, given: &GivenPosition) -> Result<Box<dyn Position>> {
        let program = &self.game.program;
        let is_record = program.has(Rule::ReadMoves) && !program.has(Rule::FromText);
        let (record, board) = if is_record { (given.board.as_ref(), None) } else { (None, given.board.as_ref()) };
        let origin = board.map(|board| given_board::read(&self.game, board)).transpose()?;
        let mut position = ScriptedPosition::start_at(&self.game, origin)?;
        let mut luck = given.luck();
        let moves = Source::new("--moves", given.option(MOVES_OPTION).unwrap_or_default());
        for record in record.into_iter().chain([&moves]) {
            given_moves::play(&mut position, record, &mut luck)?;
        }
        given.deal(&mut position, &mut luck)?;
        Ok(Box::new(position))
    }

    fn position_of(&self, written: &WrittenView, viewer: Viewer) -> Result<Box<dyn Position>> {
        Ok(Box::new(ScriptedPosition::of_view(&self.game, written, viewer)?))
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        let mut options = self.options();
        for field in fields {
            if options.is_empty() {
                return Err(field.error(format!("{} has no `OPTIONS` to change", self.text.name)));
            }
            match options.iter_mut().find(|option| option.name == field.name) {
                Some(option) => option.change(field.value)?,
                None => return Err(field.unknown(self.default_options.iter().map(|option| &option.name))),
            }
        }
        Ok(Arc::new(self.changed(&options, self.compiles)?))
    }

    fn notation(&self) -> &dyn Notation {
        self
    }

    fn fields(&self) -> String {
        written(&self.options())
    }

    fn script(&self) -> Option<&dyn GameScript> {
        Some(self)
    }
}

impl Notation for ScriptedRules {
    /// A game's own notation can look like anything, so only text that ends like a file's name is taken for one.
    fn is_pasted_board(&self, text: &str) -> bool {
        let is_extension = |ending: &str| ending.len() <= 4 && ending.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_file_name = text.split_once('.').is_some_and(|(stem, _)| !stem.is_empty() || text.starts_with("./"))
            && text.rsplit('.').next().is_some_and(|ending| ending.len() >= 3 && is_extension(ending));
        [Rule::FromText, Rule::ReadMoves].into_iter().any(|rule| self.game.program.has(rule)) && !is_file_name
    }
}

impl GameScript for ScriptedRules {
    fn text(&self) -> &GameText {
        &self.text
    }

    fn usual_fields(&self) -> String {
        written(&self.default_options)
    }

    fn fingerprint_of(&self, primitive: &str) -> String {
        self.game.program.fingerprint_of(primitive)
    }

    fn take_warnings(&self) -> Vec<Error> {
        std::mem::take(&mut lock(&self.warnings))
    }

    fn interpreted(&self) -> Result<Option<Arc<dyn RuleSet>>> {
        if !self.compiles {
            return Ok(None);
        }
        Ok(Some(Arc::new(self.changed(&self.options(), false)?)))
    }

    fn rewritten(&self, text: GameText) -> Result<Arc<dyn RuleSet>> {
        let mut rules = Self::load(text, self.compiles)?;
        let mut options = rules.options();
        for change in self.options().into_iter().filter(|own| !self.default_options.contains(own)) {
            if let Some(option) = options.iter_mut().find(|option| option.name == change.name) {
                option.value = change.value;
            }
        }
        if options != rules.default_options {
            rules = rules.changed(&options, self.compiles)?;
        }
        without_prints(|| rules.playtest())?;
        Ok(Arc::new(rules))
    }
}
