//! Games between strategies. Each folder builds on those listed before it.
//!
//! | folder | job |
//! | --- | --- |
//! | `stats` | ratings, intervals and the sequential test |
//! | `entrants` | contestants, and loading the entrants that a user names |
//! | `matches` | one game, played or replayed, and many at once on threads |
//! | `jobs` | playing games in other processes |
//! | `controller` | live games for a front end: commands in, events out |
//! | `tournaments` | schedules, standings and comparisons |
//! | `results` | results folders |
//! | `review` | an entrant's worst moments |
//! | `suites` | files of positions, with the moves that a script should make there |
//! | `ladder` | the live ladder |

pub mod controller;
mod entrants;
mod jobs;
pub mod ladder;
mod matches;
mod results;
pub mod review;
pub mod stats;
pub mod suites;
mod tournaments;

pub use entrants::contestant::{Contestant, Human};
pub use entrants::folders::{bots_in, submissions_in};
pub use entrants::live_rules::LiveRules;
pub use entrants::options::{RosterOptions, RuleChange};
pub use entrants::program::{Launch, OutsideBot, Printer, Program, Protocol, Site};
pub use entrants::program_files::{Language, RUN_PREFIX, with_needed_files};
pub use entrants::roster::{Member, Roster, ScriptMember};
pub use entrants::scripted::{fixed, following, silent, with_print_cap};
pub use entrants::spec::{EntrantSpec, Ready};
pub use entrants::submission::Found;
pub use entrants::variations::Variation;
pub use jobs::packed::PackedLineup;
pub use jobs::self_play::{RoundOfSelfPlay, SelfPlayOrder};
pub use jobs::worker::Worker;
pub use jobs::{Executor, Job, JobQueue, JobResult};
pub use matches::choosers::{Choosers, Waiting};
pub use matches::hall::Games;
pub use matches::lineup::{Lineup, SeatedGame};
pub use matches::openings::Openings;
pub use matches::played_moves::PlayedMove;
pub use matches::pool::{Order, Pool, Update};
pub use matches::record::{Record, Side};
pub use matches::runner::{MatchConfig, MatchRunner, play_game};
pub use matches::saved_game::SeatView;
pub use matches::seat::TracedDecision;
pub use matches::seeds::{draw_seed, game_seed};
pub use matches::smoke_test;
pub use results::folder::{Folder, OtherEntrants};
pub use results::manifest::{Manifest, StoredEntrant};
pub use results::reader::Results;
pub use results::replaced::{Changes, ReplacedGames};
pub use results::rounds::Meeting;
pub use results::stored_decision::{ExplainedPosition, StoredDecision};
pub use results::sweeps::Sweep;
pub use tournaments::admission::EntryConditions;
pub use tournaments::compare;
pub use tournaments::compare::{Comparison, SequentialTest, Verdict};
pub use tournaments::figures::{Figures, GameFigure};
pub use tournaments::file::{TournamentFile, checked_max_ms};
pub use tournaments::game_set::GameSet;
pub use tournaments::ledger::{Ledger, capped_notice};
pub use tournaments::run::ScheduleRun;
pub use tournaments::schedule::{Format, Pairing, Schedule, Shard};
pub use tournaments::standings::{GameCounts, Standing, Standings};
