//! `check` for an outside bot.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use plotwright_arena::{EntrantSpec, Roster, RosterOptions, smoke_test};
use plotwright_core::text::{grouped, printable};
use plotwright_core::{Rules, cancel};
use plotwright_files::find_rules;
use serde_json::{Value, json};

use super::check::GAMES;
use crate::cli::console;

/// The rules that a bot is tried under if neither the user nor its protocol names any.
const TRIAL_RULES: &str = "connect4";

/// Plays a few short games with the bot, prints the verdict, and returns the bot's entry in the JSON.
pub fn try_and_tell(entry: &EntrantSpec, shown: &Path, options: &RosterOptions, is_json: bool) -> Result<Value> {
    let name = printable(&shown.to_string_lossy());
    let mut options = options.clone();
    let has_no_rules = |(protocol, _): (&dyn plotwright_arena::Protocol, _)| protocol.usual_rules().is_none();
    if options.rules.is_none() && options.outside_command(entry).is_some_and(has_no_rules) {
        console::note(&format!("{name} is tried at {TRIAL_RULES}; `--rules` names another game"));
        options.rules = Some(find_rules(&options.registry, TRIAL_RULES)?);
    }
    let (verdict, report) = match try_it(entry, &options) {
        Ok((rules, decisions, ms_per_move)) => (
            format!(
                "ok, {} decisions in {GAMES} short games under {rules}, {ms_per_move:.2} ms each",
                grouped(decisions)
            ),
            json!({ "script": name, "ok": true, "decisions": decisions, "ms_per_move": ms_per_move }),
        ),
        Err(error) => {
            cancel::check()?;
            console::notice(format_args!("error: {error}"));
            ("failed".to_owned(), json!({ "script": name, "ok": false, "error": error.brief() }))
        }
    };
    if !is_json {
        console::print(format_args!("{name}: {verdict}\n"))?;
    }
    Ok(report)
}

/// Returns the rules, the number of decisions, and the milliseconds that each took.
fn try_it(entry: &EntrantSpec, options: &RosterOptions) -> plotwright_core::Result<(Rules, u64, f64)> {
    let roster = Roster::of(std::slice::from_ref(entry), options)?;
    let contestant = roster.members[0].contestant(&console::log())?;
    let started = Instant::now();
    let decisions = smoke_test::play_short_games(&*contestant, &roster.rules, GAMES)?;
    Ok((roster.rules, decisions, 1e3 * started.elapsed().as_secs_f64() / decisions.max(1) as f64))
}
