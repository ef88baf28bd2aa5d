//! The options of `tournament` that are for an organiser of other people's scripts.

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::{
    Changes, Entry, Folder, MatchConfig, OtherEntrants, ReplacedGames, Roster, RosterOptions, TournamentFile,
    checked_max_ms,
};
use plotwright_core::text::{counted, grouped, printable};
use plotwright_core::{Contest, Error};
use plotwright_script::Caps;
use serde_json::{Value, json};

use super::console;
use super::console::Usage;
use super::options::finite;

#[derive(Args)]
#[command(next_help_heading = "A cup of other people's scripts (see --budget too)")]
pub struct Cup {
    /// The heading of the results
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// A script forfeits a game in which its mean CPU time a move passes this; results then depend on the machine
    #[arg(long, value_name = "MS", value_parser = max_ms)]
    max_ms: Option<f64>,
    /// With false, a script that extends a bundled strategy does not load [default: true]
    #[arg(long, value_name = "true|false", hide_possible_values = true)]
    allow_bundled: Option<bool>,
    /// Go on without the entrants that do not load, and list them with the results
    #[arg(long)]
    skip_broken: bool,
    /// Take new, changed and removed entrants into --out, and play only the games that this needs
    #[arg(long)]
    update: bool,
    /// A tournament file's. `--budget` is an option of every command.
    #[arg(skip)]
    budget: Option<u64>,
}

impl Cup {
    /// What the options leave open comes from the file.
    pub fn or(&self, file: &TournamentFile) -> Self {
        Self {
            title: self.title.clone().or_else(|| file.title.clone()),
            max_ms: self.max_ms.or(file.caps.max_ms),
            allow_bundled: self.allow_bundled.or(file.allow_bundled),
            skip_broken: self.skip_broken || file.skip_broken,
            update: self.update || file.update,
            budget: file.caps.budget,
        }
    }

    pub fn check(&self, is_live: bool, has_folder: bool) -> Result<()> {
        if self.update && is_live {
            bail!(Usage("a live ladder cannot be updated: it keeps every version, and takes in each save by itself"));
        }
        if self.update && !has_folder {
            bail!(Usage("`--update` needs the results folder to update, as `--out DIR`"));
        }
        Ok(())
    }

    pub fn title(&self) -> Option<String> {
        self.title.clone().filter(|title| !title.trim().is_empty())
    }

    pub fn other_entrants(&self) -> OtherEntrants {
        if self.update { OtherEntrants::Replace } else { OtherEntrants::Refuse }
    }

    pub fn impose(&self, options: &mut RosterOptions) {
        options.overrides.caps = options.overrides.caps.or(Caps { budget: self.budget, max_ms: self.max_ms });
        options.allow_bundled = self.allow_bundled.unwrap_or(true);
    }

    /// It names each entrant that does not load, and fails unless those are to be skipped.
    pub fn roster(&self, entries: &[Entry], options: &RosterOptions, is_live: bool) -> Result<Roster> {
        let roster = Roster::gather(entries, options)?;
        for note in &roster.notes {
            console::note(&printable(note));
        }
        let mut names = Vec::new();
        for broken in &roster.broken {
            // A live ladder waits for a broken file to be mended.
            if !is_live || broken.spec.is_none() {
                console::notice(format_args!("error: {}\n", broken.error));
                names.push(printable(&broken.name));
            }
        }
        if names.is_empty() {
            return Ok(roster);
        }
        if !self.skip_broken {
            let message = format!("{} did not load: {}", counted(names.len() as u64, "entrant"), names.join(", "));
            bail!(Error::script(message).help("add `--skip-broken` to go on without"));
        }
        console::notice(format_args!("going on without {}", names.join(", ")));
        Ok(roster)
    }

    /// Says how much an update had to play, and returns the same as JSON. `None` if this was no update.
    pub fn tell_of_update(&self, folder: &Folder, replaced: &ReplacedGames, config: &MatchConfig) -> Option<Value> {
        if !self.update {
            return None;
        }
        let noun = if config.rules.set.contest() == Contest::Race { "solo game" } else { "game" };
        let played = counted(replaced.lacking(), noun);
        if folder.changes.is_some() {
            console::notice(format_args!("played {played}, and took over {}", grouped(replaced.reused())));
        } else if replaced.lacking() + replaced.reused() == 0 {
            console::notice("no entrant has changed, so there was nothing to play");
        }
        let mut update = json!(folder.changes.as_ref().unwrap_or(&Changes::default()));
        update["played"] = replaced.lacking().into();
        update["reused"] = replaced.reused().into();
        Some(update)
    }
}

/// `is_luck_known` says that newcomers are dealt what the earlier results have shown.
pub fn tell_of_changes(changes: &Changes, is_luck_known: bool) {
    for (kind, names) in [("new", &changes.added), ("changed", &changes.changed), ("removed", &changes.removed)] {
        if !names.is_empty() {
            let names: Vec<String> = names.iter().map(|name| printable(name)).collect();
            console::notice(format_args!("{kind}: {}", names.join(", ")));
        }
    }
    console::notice(format_args!("the results until now are kept in {}", changes.kept_in.display()));
    if is_luck_known && changes.added.len() + changes.changed.len() > 0 {
        console::note(
            "the seed was given, so newcomers meet luck that the earlier results have shown; \
             a cup with no seed deals them afresh",
        );
    }
}

fn max_ms(text: &str) -> Result<f64, String> {
    checked_max_ms(finite(text)?)
}
