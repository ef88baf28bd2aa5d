//! The options that games declare. A command takes those of every registered game, and refuses any that the game
//! in play lacks.

use std::collections::BTreeMap;
use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches, Command};
use plotwright_core::text::Source;
use plotwright_core::{Error, GameInfo, GameOption, MOVES_OPTION, Registry, Result, Rules};
use plotwright_files::read_source;

/// The part of a game's declarations that one command takes.
#[derive(Clone, Copy)]
pub struct GameOptions(pub fn(&GameInfo) -> &[GameOption]);

/// Those that the user gave.
#[derive(Clone)]
pub struct GivenOptions {
    declared: GameOptions,
    /// By name. A flag's value is empty.
    pub values: BTreeMap<String, String>,
}

impl GameOptions {
    pub fn add_to(self, mut command: Command, registry: &Registry) -> Command {
        for game in registry.game_infos() {
            for option in self.0(game) {
                if command.get_arguments().any(|known| known.get_long() == Some(option.name)) {
                    continue;
                }
                let help = format!("{} [{}]", option.help, game.name);
                let argument = Arg::new(option.name).long(option.name).help(help).help_heading("One game's own");
                command = command.arg(match option.value_name {
                    // A move may be named by a negative number.
                    Some(value_name) => {
                        argument.value_name(value_name).allow_hyphen_values(option.name == MOVES_OPTION)
                    }
                    None => argument.action(ArgAction::Set).num_args(0).default_missing_value(""),
                });
            }
        }
        command
    }

    pub fn given(self, matches: &ArgMatches, registry: &Registry) -> GivenOptions {
        let mut values = BTreeMap::new();
        for option in registry.game_infos().flat_map(self.0) {
            if let Ok(Some(value)) = matches.try_get_one::<String>(option.name) {
                values.insert(option.name.to_owned(), value.clone());
            }
        }
        GivenOptions { declared: self, values }
    }
}

impl GivenOptions {
    /// Whether the game has them all.
    pub fn suit(&self, game: &GameInfo) -> bool {
        self.first_unknown_to(game).is_none()
    }

    pub fn check(&self, game: &GameInfo) -> Result<()> {
        match self.first_unknown_to(game) {
            Some(name) => Err(Error::input(format!("{} has no `--{name}`", game.name))),
            None => Ok(()),
        }
    }

    fn first_unknown_to(&self, game: &GameInfo) -> Option<&String> {
        self.values.keys().find(|name| self.declared.0(game).iter().all(|option| option.name != *name))
    }
}

/// A board file, or a board pasted in its place.
pub fn board_source(board: &Path, rules: &Rules) -> Result<Source> {
    if let Some(text) = board.to_str()
        && (rules.set.is_pasted_board(text) || text.starts_with('[') || text.contains('\n'))
        && !board.is_file()
    {
        return Ok(Source::new("--board", text));
    }
    read_source(board)
}
