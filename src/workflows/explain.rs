//! Ranks the moves of one position, and shows why.

use std::fmt;
use std::path::PathBuf;

use plotwright_arena::{EntrantSpec, Results, Roster, StoredDecision, StoredEntrant};
use plotwright_core::text::counted;
use plotwright_core::{Actor, Candidate, Error, Explanation, Result, Turn, view_of};
use plotwright_language::take_prints;
use plotwright_script::{ScriptAgent, Strategy};
use plotwright_ui::text::explain;

use super::options::{Options, check_range};

const SHOWN_AS_TEXT: usize = 5;

/// How a script ranks the moves of one position: `plotwright explain`.
///
/// ```
/// let ranked = plotwright::Explain::new("connoisseur").position("moves", "1 2 1 2 1").run()?;
/// assert_eq!(ranked.moves()[0].label, "1", "it must block");
/// # Ok::<(), plotwright::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Explain {
    entry: EntrantSpec,
    stored: Option<StoredMove>,
    pub(crate) seat: Option<usize>,
    pub(crate) top: Option<usize>,
    pub(crate) options: Options,
}

#[derive(Clone)]
struct StoredMove {
    folder: PathBuf,
    game: u64,
    move_number: u64,
}

/// What an [`Explain`] found. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct RankedMoves {
    explanation: Explanation,
    /// Each seat's payoff, if the game is over at this position and has payoffs.
    payoffs: Option<Vec<i64>>,
    top: Option<usize>,
}

impl Explain {
    /// By default it explains the first move of a game.
    pub fn new(script: impl Into<crate::Entrant>) -> Self {
        Self { entry: script.into().0, stored: None, seat: None, top: None, options: Options::default() }
    }

    setters! {
        /// Takes the position from a results folder. The game and the move both count from 1.
        stored(folder: impl Into<PathBuf>, game: u64, move_number: u64) =>
            |it| it.stored = Some(StoredMove { folder: folder.into(), game, move_number });
        /// Which seat's move in the stored game to explain. By default, the seat of the entrant with the script's name.
        seat(seat: usize) => |it| it.seat = Some(seat);
        /// How many moves are shown: by default 5 as text, and all as JSON.
        top(moves: usize) => |it| it.top = Some(moves);
    }
    position_setters!();
    common_setters!();

    /// Makes the decision, and explains it.
    ///
    /// # Errors
    /// If the script does not load or fails, there is no such position, or the work is cancelled.
    pub fn run(&self) -> Result<RankedMoves> {
        let options = &self.options;
        options.run(|| {
            let ranked =
                self.stored.as_ref().map_or_else(|| self.given_position(), |stored| self.stored_position(stored));
            take_prints().into_iter().for_each(|text| options.tell(text));
            ranked
        })
    }

    fn given_position(&self) -> Result<RankedMoves> {
        let strategy = Roster::one(&self.entry, &self.options.loading())?.strategy;
        strategy.announce(&self.options.log());
        let seed = self.options.seed.unwrap_or(0);
        let position = self.options.set_up(strategy.rules(), Some(seed))?;
        let has_payoffs = position.actor() == Actor::Nobody && !strategy.rules().properties().ends_in_loss;
        let payoffs = has_payoffs.then(|| (0..position.seats()).map(|seat| position.payoff(seat)).collect());
        let seat = if let Actor::Seat(seat) = position.actor() { seat } else { 0 };
        let turn = Turn { position: &*view_of(&*position, seat)?, seat };
        Ok(RankedMoves { explanation: ScriptAgent::new(strategy, seed, seat).explain(turn)?, payoffs, top: self.top })
    }

    fn stored_position(&self, stored: &StoredMove) -> Result<RankedMoves> {
        let Self { options, .. } = self;
        let move_number = stored.move_number;
        check_range("move", Some(move_number), 1..=u64::MAX)?;
        if options.board.is_some() || !options.position.is_empty() {
            return Err(Error::usage("`--from` gives the whole position, and cannot add to it"));
        }
        let loading = options.loading();
        let results = &Results::open(std::slice::from_ref(&stored.folder), &loading.registry)?;
        let mut strategy = Roster::one(&self.entry, &loading.under(&results.config.rules))?.strategy;
        let record = results.game(stored.game)?;
        let entrant_at = |seat: usize| &results.manifest.entrants[record.sides[seat].entrant];
        let nearest = (0..record.sides.len()).min_by_key(|&seat| Kinship::of(&strategy, entrant_at(seat)));
        let seat = self.seat.or(nearest).unwrap_or(0);

        let Some(side) = record.sides.get(seat) else {
            return Err(Error::input(format!("game {} has seats 0 to {}", record.game, record.sides.len() - 1)));
        };
        if move_number > side.moves + u64::from(side.fault.is_some()) {
            let moves = counted(side.moves, "move");
            return Err(Error::input(format!("seat {seat} made {moves} in game {}", record.game)));
        }
        if Kinship::of(&strategy, entrant_at(seat)) != Kinship::Stranger {
            strategy = with_settings_of(entrant_at(seat), &strategy)?;
        }
        if strategy.fingerprint() != entrant_at(seat).fingerprint {
            let name = &side.name;
            options.note(format!("this is not the script that played as `{name}`, so it may choose otherwise"));
        }
        strategy.announce(&options.log());
        let decision = StoredDecision { results, record: &record, seat, move_number, seed: options.seed };
        Ok(RankedMoves { explanation: decision.explain(&strategy)?, payoffs: None, top: self.top })
    }
}

impl RankedMoves {
    /// The move that the script would play, and then the rest, best first. Empty if the game is over.
    pub fn moves(&self) -> &[Candidate] {
        &self.explanation.moves
    }

    /// The plot that the script is in; empty if it has none.
    pub fn plot(&self) -> &str {
        &self.explanation.plot
    }

    /// The ranked moves as `explain --json` prints them.
    pub fn json(&self) -> serde_json::Value {
        let mut json = explain::json(&self.explanation, self.top.unwrap_or(usize::MAX));
        if let Some(payoffs) = &self.payoffs {
            json["payoffs"] = payoffs.clone().into();
        }
        json
    }
}

impl fmt::Display for RankedMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.moves().is_empty() {
            return f.write_str(&explain::text(&self.explanation, self.top.unwrap_or(SHOWN_AS_TEXT)));
        }
        writeln!(f, "There is no legal move: the game is over here.")?;
        self.payoffs.iter().try_for_each(|payoffs| writeln!(f, "payoffs, by seat: {payoffs:?}"))
    }
}

/// How a script is related to an entrant, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    SameName,
    SameText,
    /// Another version of the script on a ladder, as `mine@3` is of `mine`.
    OtherVersion,
    Stranger,
}

impl Kinship {
    fn of(strategy: &Strategy, entrant: &StoredEntrant) -> Self {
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
fn with_settings_of(entrant: &StoredEntrant, strategy: &Strategy) -> Result<Strategy> {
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
