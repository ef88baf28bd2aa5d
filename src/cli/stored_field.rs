//! Seats today's scripts in a stored game, for `serve --from`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use plotwright_arena::controller::StoredGame;
use plotwright_arena::{EntrantSpec, Member, Ready, Record, Results, Roster, RosterOptions, Side};
use plotwright_core::text::{has_extension, printable};
use plotwright_core::{Error, Result};
use plotwright_script::{Overrides, Strategy};

use super::live_games::LiveField;
use crate::workflows::options::Options;
use crate::workflows::stored_move::{Kinship, StoredMove, with_settings_of};

struct Seater<'a> {
    results: &'a Results,
    record: &'a Record,
    /// These leave out the user's changes to weights and search, which apply once all are seated.
    loading: RosterOptions,
    options: &'a Options,
}

/// Each of the `given` entrants takes the seat of the stored one that it is a version of. The first may instead take
/// the `wanted_seat`. The other seats go to their own scripts.
pub fn load(given: &[PathBuf], stored: &StoredMove, wanted_seat: Option<usize>, options: Options) -> Result<LiveField> {
    if options.board.is_some() || !options.position.is_empty() {
        return Err(Error::usage("`--from` gives the whole position, and cannot add to it"));
    }
    let (results, record) = stored.open(&options.loading().registry)?;
    wanted_seat.iter().try_for_each(|&seat| stored.check_seat(&record, seat))?;
    let loading = options.loading().under(&results.config.rules);
    let plain = RosterOptions { overrides: Overrides::default(), ..loading.clone() };
    let seater = Seater { results: &results, record: &record, loading: plain, options: &options };

    let mut seated: Vec<Option<(EntrantSpec, Option<Strategy>)>> = vec![None; record.sides.len()];
    let mut first_seat = None;
    for (index, path) in given.iter().enumerate() {
        let entry = EntrantSpec::new(path);
        let member = seater.load(&entry)?;
        let free = (0..seated.len()).filter(|&seat| seated[seat].is_none());
        let nearest = free.min_by_key(|&seat| seater.kinship(&member, seat));
        let too_many = || Error::input(format!("game {} has only {} sides", record.game, record.sides.len()));
        let seat = if index == 0 { wanted_seat.or(nearest) } else { nearest }.ok_or_else(too_many)?;
        first_seat.get_or_insert(seat);
        seated[seat] = Some((seater.with_settings(entry, &member, seat)?, member.strategy().cloned()));
    }
    let is_own = |&seat: &usize| !results.entrant_at(&record, seat).is_bundled();
    let seat = wanted_seat.or(first_seat).or((0..seated.len()).find(is_own)).unwrap_or(0);
    stored.check_seat(&record, seat)?;

    let original = |side: usize| {
        let given = seated[side].as_ref().and_then(|(_, strategy)| strategy.as_ref());
        results.strategy_or(record.sides[side].entrant, given)
    };
    let scripts = Vec::from_iter((0..seated.len()).map(original));
    let entry_at = |side: usize| match &seated[side] {
        Some((entry, _)) => Some(entry.clone()),
        None => seater.own_entry(side, scripts[side].as_ref()),
    };
    let entries = seater.with_stand_ins((0..seated.len()).map(entry_at).collect())?;
    let roster = Roster::of(&entries, &loading)?;
    let options = Options { rules: Some(results.config.rules.clone()), ..options };
    let stored = Some(Arc::new(StoredGame { record, scripts, seat, move_number: stored.move_number }));
    Ok(LiveField { roster, entries, options, loading, config: results.config, stored })
}

impl Seater<'_> {
    fn load(&self, entry: &EntrantSpec) -> Result<Member> {
        match Roster::of(std::slice::from_ref(entry), &self.loading)?.members.pop() {
            Some(Member::Human) | None => Err(Error::usage("only scripts and bots can play on from a stored game")
                .help("to play it yourself, save it with `explain --save FILE`, and give that as `--board`")),
            Some(member) => Ok(member),
        }
    }

    fn kinship(&self, member: &Member, seat: usize) -> Kinship {
        let stored = self.results.entrant_at(self.record, seat);
        let of_bot = if member.name() == stored.name { Kinship::SameName } else { Kinship::Stranger };
        member.strategy().map_or(of_bot, |strategy| Kinship::of(strategy, stored))
    }

    /// Gives a version of the stored entrant the weights, search and plot that it played with.
    fn with_settings(&self, entry: EntrantSpec, member: &Member, seat: usize) -> Result<EntrantSpec> {
        let stored = self.results.entrant_at(self.record, seat);
        match member.strategy() {
            Some(strategy) if self.kinship(member, seat) != Kinship::Stranger => {
                Ok(EntrantSpec { overrides: with_settings_of(stored, strategy)?.overrides().clone(), ..entry })
            }
            _ => Ok(entry),
        }
    }

    /// The entrant's own file if that still loads, and otherwise the folder's `copy`. Python runs only if it is named.
    fn own_entry(&self, seat: usize, copy: Option<&Strategy>) -> Option<EntrantSpec> {
        let side = &self.record.sides[seat];
        let of_file = |path: PathBuf| {
            let entry = EntrantSpec { name: Some(side.name.clone()), ..EntrantSpec::new(&path) };
            self.load(&entry).and_then(|member| self.with_settings(entry, &member, seat)).ok()
        };
        let original = self.results.original_of(side.entrant).filter(|path| !has_extension(path, "py"));
        original.and_then(of_file).or_else(|| {
            let ready = Some(Ready::Strategy(copy?.clone()));
            let name = printable(&side.name);
            self.options.note(format_args!("{name} plays as it was stored; name its file to edit it as it plays"));
            Some(EntrantSpec { ready, is_frozen: true, ..EntrantSpec::new(Path::new(&side.name)) })
        })
    }

    /// A seat whose own player is not at hand is played on by another's.
    fn with_stand_ins(&self, entries: Vec<Option<EntrantSpec>>) -> Result<Vec<EntrantSpec>> {
        let none = || Error::input("no entrant of this game is a Rhai script").help("name a strategy to play on with");
        let stand_in = entries.iter().flatten().next().cloned().ok_or_else(none)?;
        let or_stand_in = |(entry, side): (Option<EntrantSpec>, &Side)| {
            entry.unwrap_or_else(|| {
                let [name, other] = [&side.name, &*stand_in.script.to_string_lossy()].map(printable);
                self.options.note(format_args!("{other} plays on for {name}, which runs only if you name it"));
                stand_in.clone()
            })
        };
        Ok(entries.into_iter().zip(&self.record.sides).map(or_stand_in).collect())
    }
}
