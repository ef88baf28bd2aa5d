//! The report: one HTML file that needs no network. `report/data.js` describes what it holds.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use plotwright_arena::{Lineup, Meeting, Record, Results, Standings, Sweep};
use plotwright_core::text::{counted, printable, quoted_for_a_shell};
use plotwright_core::{Contest, Error, Ranking, Result, Rules};
use plotwright_files::stored;
use serde_json::{Value, json};

use super::assets::{REPORT, packed};
use super::playbacks::Playbacks;
use super::selection::{ListedSide, Selection};
use super::{board, entrants};
use crate::text::standings;
use crate::text::verdict::Verdict;

const DEFAULT_TITLE: &str = "Plotwright tournament";

pub struct Report<'a> {
    title: String,
    subtitle: String,
    rules: Rules,
    standings: &'a Standings,
    /// The data about the tournament, or `None` in a report of solo games.
    tournament: Option<Value>,
    /// The standings as text, shown if JavaScript is disabled.
    plain_text: String,
    listed: BTreeMap<u64, Vec<ListedSide>>,
    playbacks: Playbacks,
}

impl<'a> Report<'a> {
    pub fn of_tournament(results: &'a Results, standings: &'a Standings) -> Result<Self> {
        let Selection { mut listed, examples, extras, last_game } = Selection::of(results, standings)?;
        let records = results.games(&[&examples[..], &extras].concat())?;
        listed.extend(records.iter().map(|record| (record.game, ListedSide::all_of(record))));
        let by_game: HashMap<u64, &Record> = records.iter().map(|record| (record.game, record)).collect();
        let found = |games: &[u64]| games.iter().filter_map(|game| by_game.get(game).copied()).collect::<Vec<_>>();
        Ok(Self {
            title: printable(results.manifest.admission.title.as_deref().unwrap_or(DEFAULT_TITLE)),
            subtitle: printable(&standings::subtitle(results, standings)),
            rules: results.config.rules.clone(),
            standings,
            tournament: Some(tournament(results, standings, last_game)?),
            plain_text: [standings::text(results, standings), standings.notices.join("\n")].concat(),
            listed,
            playbacks: Playbacks::new(&results.config, &found(&examples), &found(&extras))?,
        })
    }

    /// A report of one entrant's games alone. `recorded` holds the games to play back.
    pub fn of_solo_games(lineup: &Lineup, seed: u64, standings: &'a Standings, recorded: &[Record]) -> Result<Self> {
        let Lineup { config, contestants } = lineup;
        Ok(Self {
            title: printable(contestants[0].name()),
            subtitle: printable(&format!("{} under {}, seed {seed}", counted(standings.games, "game"), config.rules)),
            rules: config.rules.clone(),
            standings,
            tournament: None,
            plain_text: standings::ranking_table(standings),
            listed: recorded.iter().map(|record| (record.game, ListedSide::all_of(record))).collect(),
            playbacks: Playbacks::new(config, &Vec::from_iter(recorded), &[])?,
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let context = json!({
            "title": self.title,
            "subtitle": self.subtitle,
            "plain_text": self.plain_text,
            "data": packed(&self.data().to_string()),
            "clips": self.playbacks.clips.join("\n"),
        });
        stored::replace(path, REPORT.render(context).map_err(Error::io("write", path))?.as_bytes())
    }

    fn data(&self) -> Value {
        let rules = &self.rules;
        let ranks = self.standings.ranks();
        let listed = |(&game, sides): (&u64, &Vec<ListedSide>)| {
            let mut numbers = vec![Value::from(game)];
            for &ListedSide { entrant, place, score, moves, is_forfeit, has_won } in sides {
                let ending = if is_forfeit { 1 } else { 2 * u8::from(has_won) };
                numbers.extend([json!(ranks[entrant]), json!(place), json!(score), json!(moves), json!(ending)]);
            }
            Value::from(numbers)
        };
        json!({
            "title": self.title,
            "tournament": self.tournament,
            "notices": self.standings.notices.iter().map(|notice| printable(notice)).collect::<Value>(),
            "rules": rules.to_ron(),
            "scoreName": rules.properties().score_name,
            "isByScore": self.standings.ranking() == Ranking::Score,
            "hasCrowds": self.standings.has_multiplayer_games(),
            "isRace": rules.properties().contest == Contest::Race,
            "shapes": board::shapes(rules.info()),
            "entrants": entrants::all(self.standings),
            "gamesPlayed": self.standings.games,
            "listed": self.listed.iter().map(listed).collect::<Value>(),
            "playbacks": self.playbacks.games,
        })
    }
}

fn tournament(results: &Results, standings: &Standings, last_game: u64) -> Result<Value> {
    let admission = &results.manifest.admission;
    let ranks = standings.ranks();
    let meeting = |meeting: &Meeting| {
        let sides = meeting
            .sides
            .iter()
            .map(|side| json!({ "rank": ranks[side.entrant], "halves": side.half_points, "score": side.score }));
        json!({ "sides": sides.collect::<Value>(), "winner": meeting.winner.map(|winner| ranks[winner]) })
    };
    let rounds: Value = results.rounds()?.iter().map(|round| round.iter().map(meeting).collect::<Value>()).collect();
    let mut skipped = Vec::new();
    for entry in &admission.skipped {
        let [name, reason] = [&entry.name, &entry.reason].map(|text| printable(text));
        skipped.push(json!({ "name": name, "reason": reason, "help": entry.help.as_deref().map(printable) }));
    }
    let mut copies = Vec::new();
    for copy in &admission.copies {
        copies.push(json!([printable(&copy.name), copy.sentence()]));
        if !copy.is_of_bundled {
            copies.push(json!([printable(&copy.of), copy.sentence()]));
        }
    }
    let sweep = |sweep: Sweep| {
        let fixed = Vec::from_iter(sweep.fixed.iter().map(|(key, value)| printable(&format!("{key}={value}"))));
        let points: Value = sweep.points.iter().map(|(value, entrant)| json!([value, ranks[*entrant]])).collect();
        json!({ "script": printable(&sweep.script), "key": printable(&sweep.key), "fixed": fixed, "points": points })
    };
    Ok(json!({
        "sweeps": results.manifest.sweeps().into_iter().map(sweep).collect::<Value>(),
        "format": results.manifest.schedule.format,
        "isPairedByScore": results.manifest.schedule.rank == Ranking::Score,
        "games": results.manifest.schedule.games,
        "lastGame": last_game,
        "verdict": Verdict::of(standings),
        "conditions": admission.conditions(),
        "skipped": skipped,
        "copies": copies,
        "rounds": rounds,
        "folders": results.folders.iter().map(|path| quoted_for_a_shell(&path.to_string_lossy())).collect::<Value>(),
    }))
}
