//! Strategies and games that are scripts: loading, deciding, explaining and reloading.

mod agent;
pub mod analysis;
mod bindings;
mod explain;
mod game;
mod reload;
mod scoring;
mod strategy;

pub use agent::script_agent::{MoveOdds, ScriptAgent};
pub use agent::self_play::{SelfPlay, SelfPlayLimits, TrainingGame};
pub use agent::state::ScriptMemory;
pub use analysis::Analysis;
pub use analysis::symbols::Symbol;
pub use bindings::python::{HostKind, HostValue};
pub use game::play::playtest::Playtest;
pub use game::play::rule_set::{ScriptedRules, scripted_games};
pub use game::program::analysis::{Compiling, GameAnalysis, analyse_game};
pub use game::program::functions::Rule;
pub use reload::event::{Event, Log};
pub use reload::follow::Reloader;
pub use reload::live::{Adjustments, LiveStrategy};
pub use reload::player::ScriptPlayer;
pub use reload::write_numbers::write_numbers;
pub use scoring::model_feed::ModelFeed;
pub use scoring::scorer::Workspace;
pub use scoring::situation::SituationReader;
pub use strategy::loaded::{Caps, Overrides, Strategy};
pub use strategy::numbers::{Number, NumberKey};
pub use strategy::spec::StrategySpec;
pub use strategy::weights::Measurer;
