//! The options that games declare. A command takes those of every registered game, and refuses any that the game
//! in play lacks.

use std::collections::BTreeMap;

use clap::{Arg, ArgAction, ArgMatches, Command};
use plotwright_core::{GameInfo, GameOption, MOVES_OPTION, Registry};

/// Picks, from a game's declarations, the list of options that one command takes.
#[derive(Clone, Copy)]
pub struct GameOptions(fn(&GameInfo) -> Vec<GameOption>);

/// The game's own options that the user gave, by name. A flag's value is empty.
pub type GivenOptions = BTreeMap<String, String>;

impl GameOptions {
    pub fn of_command(name: &str) -> Self {
        Self(match name {
            "play" | "watch" | "serve" => GameInfo::options_for_a_start,
            "explain" => GameInfo::options_for_a_decision,
            "perft" => |game| game.perft_options.clone(),
            "replay" => |game| game.exports.clone(),
            _ => |_game| Vec::new(),
        })
    }

    pub fn add_to(self, mut command: Command, registry: &Registry) -> Command {
        for game in registry.game_infos() {
            for option in self.0(game) {
                if command.get_arguments().any(|known| known.get_long() == Some(option.name)) {
                    continue;
                }
                let has_it = |game: &&GameInfo| self.0(game).iter().any(|other| other.name == option.name);
                let games = Vec::from_iter(registry.game_infos().filter(has_it).map(|game| game.name.as_str()));
                let help = format!("{} [{}]", option.help, games.join(", "));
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
        let value_of = |name| matches.try_get_one::<String>(name).ok().flatten().cloned();
        let options = registry.game_infos().flat_map(self.0);
        options.filter_map(|option| Some((option.name.to_owned(), value_of(option.name)?))).collect()
    }
}
