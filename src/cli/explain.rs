use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::console;
use super::options::{Loading, count};
use super::roster::{Member, Roster};
use crate::Error;
use crate::arena::retrospect::Question;
use crate::arena::tournament_file::Entry;
use crate::arena::{Entrant, Results, Side};
use crate::game::{Example, Rng, Stream};
use crate::games::tetris::fumen;
use crate::script::{self, Explanation, ScriptAgent, Strategy};
use crate::text::{Source, counted};
use crate::view::explain;

const SHOWN_AS_TEXT: usize = 5;

/// Rank the moves of one position, and show why
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright explain dellacherie --board board.txt --queue T
  plotwright explain champion --board 'v115@RhF8DeF8NeAgH' --queue TIOSZ --hold L
  plotwright explain mine.rhai --from cup --game 17 --move 40")]
pub struct Explain {
    /// A script's path, or a bundled name
    strategy: PathBuf,
    /// A board file, top row first, or a fumen [default: a game's start]
    #[arg(long, value_name = "FILE|FUMEN", conflicts_with = "from")]
    board: Option<PathBuf>,
    /// The current piece, then those known to follow
    #[arg(long, value_name = "TIO", conflicts_with = "from")]
    queue: Option<String>,
    /// The piece in the hold
    #[arg(long, value_name = "T", conflicts_with = "from")]
    hold: Option<String>,
    /// Take the position from a game in this results folder
    #[arg(long, value_name = "DIR", requires = "game", conflicts_with_all = ["rules", "rule"])]
    from: Option<PathBuf>,
    /// The stored game's number
    #[arg(long, value_name = "N", requires = "from")]
    game: Option<u64>,
    /// The move to explain, from 1 [default: 1]
    #[arg(long = "move", value_name = "N", requires = "from", value_parser = count(u64::MAX))]
    move_number: Option<u64>,
    /// Whose move, from 0 [default: the side with the strategy's name, or else 0]
    #[arg(long, value_name = "N", requires = "from")]
    seat: Option<usize>,
    /// How many moves to show [default: 5; all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Deals whatever is not given, and the script's random numbers [default: 0, or the stored game's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
}

/// A board file, or a board pasted in its place.
pub fn board_source(board: &Path) -> crate::Result<Source> {
    let is_pasted = |text: &str| fumen::starts_in(text) || text.starts_with('[') || text.contains('\n');
    match board.to_str() {
        Some(text) if is_pasted(text) && !board.is_file() => Ok(Source::new("--board", text)),
        _ => Source::read(board),
    }
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let explanation = match &self.from {
            Some(folder) => self.stored_position(&Results::open(std::slice::from_ref(folder))?)?,
            None => self.given_position()?,
        };
        script::take_prints().iter().for_each(console::notice);
        match self.json {
            true => console::print_json(&explain::json(&explanation, self.top.unwrap_or(usize::MAX))),
            false if explanation.moves.is_empty() => console::print("There is no legal move: the game is over here.\n"),
            false => console::print(explain::text(&explanation, self.top.unwrap_or(SHOWN_AS_TEXT))),
        }
    }

    fn given_position(&self) -> Result<Explanation> {
        let (_, strategy) = super::roster::one(&self.strategy, &self.loading)?;
        strategy.announce(&console::log());
        let seed = self.seed.unwrap_or(0);
        let board = self.board.as_deref().map(board_source).transpose()?;
        let mut game = strategy.rules().set.example(&Example {
            board,
            queue: self.queue.clone(),
            hold: self.hold.clone(),
            seed,
            on_notice: Some(console::note),
        })?;
        let mut mind = ScriptAgent::new(strategy, Rng::new(seed, Stream::Script, 0));
        let mut explanation = Err(Error::input("there is no decision to explain"));
        game.with_turn(0, &mut |turn| explanation = mind.explain(turn));
        Ok(explanation?)
    }

    fn stored_position(&self, results: &Results) -> Result<Explanation> {
        let mut roster = Roster::gather(
            &[Entry::new(&self.strategy)],
            Some(results.config.rules.clone()),
            &self.loading,
            Default::default(),
        )?;
        roster.broken.pop().map_or(Ok(()), |broken| Err(broken.1))?;
        let Some(strategy) = roster.members.first().and_then(Member::strategy) else {
            bail!("`explain` needs a script")
        };
        let (record, wanted) = (results.game(self.game.unwrap_or(1))?, self.move_number.unwrap_or(1));
        let entrant = |side: &Side| &results.manifest.entrants[side.entrant];
        let kinships: Vec<Kinship> = record.sides.iter().map(|side| Kinship::of(strategy, entrant(side))).collect();
        let seat = self.seat.or((0..kinships.len()).min_by_key(|&seat| kinships[seat])).unwrap_or(0);
        match record.sides.get(seat) {
            None => bail!("game {} has seats 0 to {}", record.game, record.sides.len() - 1),
            Some(side) if wanted > side.moves + u64::from(side.fault.is_some()) => {
                bail!("seat {seat} made {} in game {}", counted(side.moves, "move"), record.game)
            }
            Some(_) => {}
        }
        let mut strategy = strategy.clone();
        if kinships[seat] != Kinship::Stranger {
            strategy = with_settings_of(entrant(&record.sides[seat]), &strategy)?;
        }
        if strategy.fingerprint() != entrant(&record.sides[seat]).fingerprint {
            let name = &record.sides[seat].name;
            console::note(&format!("this is not the script that played as `{name}`, so it may choose otherwise"));
        }
        strategy.announce(&console::log());
        Ok(Question { results, record: &record, seat, move_number: wanted, seed: self.seed }.explain(&strategy)?)
    }
}

/// How a script is related to an entrant, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    SameName,
    SameText,
    /// As `mine` is to a ladder's `mine@3`.
    OtherVersion,
    Stranger,
}

impl Kinship {
    fn of(strategy: &Strategy, entrant: &Entrant) -> Self {
        if entrant.name == strategy.name() {
            Self::SameName
        } else if entrant.fingerprint == strategy.fingerprint() {
            Self::SameText
        } else if entrant.name.strip_prefix(strategy.name()).is_some_and(|rest| rest.starts_with(['@', '#'])) {
            Self::OtherVersion
        } else {
            Self::Stranger
        }
    }
}

/// The weights, search and plot that the entrant played with, as far as the script still has them and the
/// command line does not say otherwise.
fn with_settings_of(entrant: &Entrant, strategy: &Strategy) -> crate::Result<Strategy> {
    let declarations = &strategy.program().declarations;
    let mut settings = entrant.overrides.clone();
    settings.weights.retain(|key, _| declarations.plot_and_slot(key).is_ok());
    settings.plot.take_if(|plot| declarations.plot_index(plot).is_err());
    strategy.changed(|given| {
        settings.weights.append(&mut given.weights);
        settings.search.append(&mut given.search);
        settings.plot = given.plot.take().or(settings.plot);
        *given = settings;
    })
}
