//! A file that is being edited, with the files that it depends on: its parents, its imports and its game.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use plotwright_core::text::Source;
use plotwright_core::{GameInfo, GameText, Registry, limits, name_of_game};
use plotwright_files::{folder_of, is_same_file};
use plotwright_language::{Files, ItemKind, LoadOptions, Outline, ScriptSource, meter, scripts_in};
use plotwright_script::{Compiling, analyse_game};

/// The time limit for loading a scripted game. It is short because the user is waiting for a completion.
const GAME_LOAD_TIMEOUT: Duration = Duration::from_millis(150);

/// The context for completing and looking up names in one file. It is built afresh for each request.
pub struct Project {
    pub(super) origin: ScriptSource,
    pub(super) registry: Registry,
    /// The outline of the edited file, followed by those of its `EXTENDS` ancestors, nearest first.
    pub(super) chain: Vec<Outline>,
    /// The imported files, by alias.
    pub(super) imports: HashMap<String, Outline>,
    /// The game's primitives, hooks and fields. It is empty if the game is unknown.
    pub(super) game: Arc<GameInfo>,
    /// The game's file, if this file is a strategy for a scripted game.
    pub(super) game_file: Option<Outline>,
    pub(super) is_game: bool,
}

/// A cache of each scripted game's `GameInfo` from its last successful load, by file name.
#[derive(Default)]
pub struct GameCache(HashMap<String, CachedGame>);

#[derive(Default)]
struct CachedGame {
    /// The text that was last tried, whether or not it loaded.
    text: String,
    info: Arc<GameInfo>,
}

/// A script followed by its `EXTENDS` ancestors, as far as they can be found.
struct Lineage {
    origins: Vec<ScriptSource>,
    outlines: Vec<Outline>,
}

impl Project {
    /// Gathers the file's dependencies. This may run a game's top level, so call it on a large stack.
    pub fn new(origin: &ScriptSource, text: &Source, options: &LoadOptions, games: &mut GameCache) -> Self {
        let mut files = Files::new(origin, options);
        let lineage = Lineage::of(origin, Outline::new(text.clone()), &mut files);
        let mut project = Self {
            origin: origin.clone(),
            registry: options.registry.clone(),
            chain: Vec::new(),
            imports: imports_of(origin, &lineage.outlines[0], &mut files),
            game: Arc::default(),
            game_file: None,
            is_game: name_of_game(Path::new(text.name())).is_some(),
        };
        if project.is_game {
            if let Ok(game) = plotwright_files::unsaved_game(std::path::Path::new(text.name()), text) {
                project.game = games.info_of(&game, &options.registry);
            }
        } else if lineage.game_name().is_some() {
            project.find_game(&lineage, &files, games);
        } else if let Some(importer) = importer_of(origin, options) {
            let mut files = Files::new(&importer, options);
            if let Ok(text) = files.read(&importer) {
                project.find_game(&Lineage::of(&importer, Outline::new(text), &mut files), &files, games);
            }
        }
        project.chain = lineage.outlines;
        project
    }

    pub(super) fn own(&self) -> &Outline {
        &self.chain[0]
    }

    fn find_game(&mut self, lineage: &Lineage, files: &Files, games: &mut GameCache) {
        let Some(name) = lineage.game_name() else { return };
        let beside = lineage.origins.iter().find_map(|origin| files.find_game(name, origin).ok().flatten());
        if let Some(game) = beside.or_else(|| self.registry.game_script(name)) {
            self.game = games.info_of(&game, &self.registry);
            self.game_file = Some(Outline::new(game.source));
        } else if let Ok(game) = self.registry.game(name) {
            self.game = game.blank.info().clone();
        }
    }
}

impl Lineage {
    fn of(origin: &ScriptSource, outline: Outline, files: &mut Files) -> Self {
        let mut lineage = Self { origins: vec![origin.clone()], outlines: vec![outline] };
        while lineage.origins.len() < limits::SCRIPT_FILES && lineage.add_parent(files).is_some() {}
        lineage
    }

    fn add_parent(&mut self, files: &mut Files) -> Option<()> {
        let name = self.outlines.last()?.word_of("EXTENDS")?;
        let parent = files.find_parent(name, self.origins.last()?).ok()?;
        if self.origins.contains(&parent) {
            return None;
        }
        self.outlines.push(Outline::new(files.read(&parent).ok()?));
        self.origins.push(parent);
        Some(())
    }

    fn game_name(&self) -> Option<&str> {
        self.outlines.iter().find_map(|outline| outline.word_of("GAME"))
    }
}

impl GameCache {
    fn info_of(&mut self, text: &GameText, registry: &Registry) -> Arc<GameInfo> {
        let GameText { name, source, .. } = text;
        let known = self.0.entry(source.name().to_owned()).or_default();
        let has_changed = known.text != source.text();
        source.text().clone_into(&mut known.text);
        if has_changed
            && let Ok(game) =
                meter::within_time(GAME_LOAD_TIMEOUT, || analyse_game(text, None, Compiling::None)).checked
        {
            known.info = Arc::new(GameInfo {
                name: name.to_owned(),
                primitives: game.primitives,
                state: Some(game.program.layout),
                turn_fields: registry.turn_fields_of_scripts(),
                ..GameInfo::default()
            });
        }
        known.info.clone()
    }
}

fn imports_of(origin: &ScriptSource, outline: &Outline, files: &mut Files) -> HashMap<String, Outline> {
    let mut imports = HashMap::new();
    for item in outline.items.iter().filter(|item| item.kind == ItemKind::Import).take(limits::SCRIPT_FILES) {
        let found = files.find_import(outline.content(item.words.start + 1), origin);
        if let Ok(source) = found.and_then(|module| files.read(&module)) {
            imports.insert(outline.text(item.name).to_owned(), Outline::new(source));
        }
    }
    imports
}

/// Finds a strategy that imports this file, in its folder or the one above. A file of helper functions names no game,
/// so it can be checked only as part of such a strategy.
pub(super) fn importer_of(helpers: &ScriptSource, options: &LoadOptions) -> Option<ScriptSource> {
    let path = helpers.path()?;
    let stem = helpers.name();
    let imports_it = |candidate: &ScriptSource| {
        let mut files = Files::new(candidate, options);
        let Some(text) = files.read(candidate).ok().filter(|text| text.text().contains(&stem)) else { return false };
        let outline = Outline::new(text);
        let is_it = |module: &Outline| is_same_file(Path::new(module.source.name()), path);
        is_strategy(&outline) && imports_of(candidate, &outline, &mut files).values().any(is_it)
    };
    let scripts = folder_of(path).ancestors().take(2).flat_map(|folder| scripts_in(folder).unwrap_or_default());
    scripts.take(limits::ENTRANTS).map(ScriptSource::File).find(imports_it)
}

pub(super) fn is_strategy(outline: &Outline) -> bool {
    ["GAME", "EXTENDS"].iter().any(|name| outline.item(ItemKind::Constant, name).is_some())
}
