use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use plotwright_arena::{Entrant, Results, Roster, RosterOptions, StoredDecision};
use plotwright_core::text::counted;
use plotwright_core::{Actor, GivenPosition, Registry, Turn, view_of};
use plotwright_script::{Explanation, ScriptAgent, Strategy};
use plotwright_ui::text::explain;

use super::console;
use super::console::Usage;
use super::game_options::{GameOptions, GivenOptions, board_source};
use super::options::{Loading, count};
use super::start::Start;

const SHOWN_AS_TEXT: usize = 5;

/// Rank the moves of one position, and show why
#[derive(Args)]
#[command(after_help = "Examples:
  plotwright explain dellacherie --board board.txt --queue T
  plotwright explain champion --board 'v115@RhF8DeF8NeAgH' --queue TIOSZ --hold L
  plotwright explain connoisseur --moves \"4 4 5\"
  plotwright explain mine.rhai --from cup --game 17 --move 40")]
pub struct Explain {
    /// A script's path, or a bundled name
    strategy: PathBuf,
    /// A board file, top row first, or a board in the game's notation [default: a game's start]
    #[arg(long, value_name = "FILE|TEXT", conflicts_with = "from")]
    board: Option<PathBuf>,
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

struct Finding {
    explanation: Explanation,
    /// For each seat, if a game that is a script is over there.
    payoffs: Option<Vec<i64>>,
}

impl Explain {
    pub const GAME_OPTIONS: GameOptions = Start::GAME_OPTIONS;

    pub fn run(self, registry: &Registry, own: GivenOptions) -> Result<()> {
        let options = self.loading.options(registry)?;
        let Finding { explanation, payoffs } = match &self.from {
            None => self.given_position(&options, own)?,
            Some(_) if !own.values.is_empty() => {
                bail!(Usage("`--from` gives the whole position, and cannot add to it"))
            }
            Some(folder) => self.stored_position(&Results::open(std::slice::from_ref(folder), registry)?, options)?,
        };
        for text in plotwright_language::take_prints() {
            console::notice(text);
        }
        if self.json {
            let mut json = explain::json(&explanation, self.top.unwrap_or(usize::MAX));
            if let Some(payoffs) = payoffs {
                json["payoffs"] = payoffs.into();
            }
            return console::print_json(&json);
        }
        if explanation.moves.is_empty() {
            let payoffs = payoffs.map(|payoffs| format!("payoffs, by seat: {payoffs:?}\n")).unwrap_or_default();
            return console::print(format!("There is no legal move: the game is over here.\n{payoffs}"));
        }
        console::print(explain::text(&explanation, self.top.unwrap_or(SHOWN_AS_TEXT)))
    }

    fn given_position(&self, options: &RosterOptions, own: GivenOptions) -> Result<Finding> {
        let strategy = Roster::one(&self.strategy, options)?.strategy;
        strategy.announce(&console::log());
        let rules = &strategy.rules().clone();
        own.check(rules.info())?;
        let seed = self.seed.unwrap_or(0);
        let board = self.board.as_deref().map(|board| board_source(board, rules)).transpose()?;
        let given = GivenPosition {
            board,
            options: own.values,
            seed: Some(seed),
            starts_games: false,
            on_notice: Some(&console::note),
        };
        let position = rules.set_up(given)?;
        let seat = if let Actor::Seat(seat) = position.actor() { seat } else { 0 };
        let turn = Turn { position: &*view_of(&*position, seat), seat };
        let explanation = ScriptAgent::new(strategy, seed, seat).explain(turn);
        rules.check_no_fault()?;
        let has_payoffs = position.actor() == Actor::Nobody && rules.set.script().is_some();
        let payoffs = has_payoffs.then(|| (0..position.seats()).map(|seat| position.payoff(seat)).collect());
        Ok(Finding { explanation: explanation?, payoffs })
    }

    fn stored_position(&self, results: &Results, mut options: RosterOptions) -> Result<Finding> {
        options.rules = Some(results.config.rules.clone());
        let mut strategy = Roster::one(&self.strategy, &options)?.strategy;
        let record = results.game(self.game.unwrap_or(1))?;
        let move_number = self.move_number.unwrap_or(1);
        let entrant_at = |seat: usize| &results.manifest.entrants[record.sides[seat].entrant];
        let nearest = (0..record.sides.len()).min_by_key(|&seat| Kinship::of(&strategy, entrant_at(seat)));
        let seat = self.seat.or(nearest).unwrap_or(0);

        let Some(side) = record.sides.get(seat) else {
            bail!("game {} has seats 0 to {}", record.game, record.sides.len() - 1)
        };
        if move_number > side.moves + u64::from(side.fault.is_some()) {
            bail!("seat {seat} made {} in game {}", counted(side.moves, "move"), record.game);
        }
        if Kinship::of(&strategy, entrant_at(seat)) != Kinship::Stranger {
            strategy = with_settings_of(entrant_at(seat), &strategy)?;
        }
        if strategy.fingerprint() != entrant_at(seat).fingerprint {
            let name = &side.name;
            console::note(&format!("this is not the script that played as `{name}`, so it may choose otherwise"));
        }
        strategy.announce(&console::log());
        let explanation =
            StoredDecision { results, record: &record, seat, move_number, seed: self.seed }.explain(&strategy);
        results.config.rules.check_no_fault()?;
        Ok(Finding { explanation: explanation?, payoffs: None })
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
fn with_settings_of(entrant: &Entrant, strategy: &Strategy) -> plotwright_core::Result<Strategy> {
    let declarations = strategy.declarations();
    let mut settings = entrant.overrides.clone();
    settings.weights.retain(|key, _| declarations.weight_key(key).is_ok());
    settings.plot.take_if(|plot| declarations.plot_index(plot).is_err());
    let given = strategy.overrides().clone();
    settings.weights.extend(given.weights);
    settings.search.extend(given.search);
    settings.plot = given.plot.or(settings.plot);
    settings.caps = given.caps.or(settings.caps);
    strategy.with_overrides(settings)
}
