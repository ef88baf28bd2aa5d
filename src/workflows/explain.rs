//! Ranks the moves of one position, and shows why.

use std::fmt;
use std::path::PathBuf;

use plotwright_arena::suites::{Expectation, NewCase, how_to_run};
use plotwright_arena::{EntrantSpec, ExplainedPosition, Roster, StoredDecision};
use plotwright_core::text::printable;
use plotwright_core::{Actor, Candidate, Error, Explanation, Result, Turn, view_of};
use plotwright_files::{protect_input, stored};
use plotwright_language::take_prints;
use plotwright_script::{ScriptAgent, Strategy};
use plotwright_ui::text::{explain, position};

use super::options::Options;
use super::stored_move::{Kinship, StoredMove, with_settings_of};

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
    pub(crate) previous_plot: Option<String>,
    pub(crate) save: Option<PathBuf>,
    pub(crate) add_to: Option<PathBuf>,
    pub(crate) options: Options,
}

/// What an [`Explain`] found. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct RankedMoves {
    explanation: Explanation,
    /// Each seat's payoff, if the game is over at this position and has payoffs.
    payoffs: Option<Vec<i64>>,
    picture: Vec<String>,
    saved_position: Option<String>,
    top: Option<usize>,
}

impl Explain {
    /// By default it explains the first move of a game.
    pub fn new(script: impl Into<crate::Entrant>) -> Self {
        Self {
            entry: script.into().0,
            stored: None,
            seat: None,
            top: None,
            previous_plot: None,
            save: None,
            add_to: None,
            options: Options::default(),
        }
    }

    setters! {
        /// Takes the position from a results folder. The game and the move both count from 1.
        stored(folder: impl Into<PathBuf>, game: u64, move_number: u64) =>
            |it| it.stored = Some(StoredMove { folder: folder.into(), game, move_number });
        /// Which seat's move in the stored game to explain. By default, the seat of the entrant with the script's name.
        seat(seat: usize) => |it| it.seat = Some(seat);
        /// How many moves are shown: by default 5 as text, and all as JSON.
        top(moves: usize) => |it| it.top = Some(moves);
        /// The plot that the script is in as the decision begins. Its `plot` hook may then change that.
        previous_plot(name: &str) => |it| it.previous_plot = Some(name.to_owned());
        /// Writes the position to a file, which `board` and the cases of a suite take.
        save(file: impl Into<PathBuf>) => |it| it.save = Some(file.into());
        /// Adds the position to a suite, as a case in which the move that was played is to be avoided.
        add_to(suite: impl Into<PathBuf>) => |it| it.add_to = Some(suite.into());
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
        let options = &self.options;
        let strategy = Roster::one(&self.entry, &options.loading())?.strategy;
        strategy.announce(&options.log());
        let rules = &strategy.rules().clone();
        let seed = options.seed.unwrap_or(0);
        let on_notice = |notice: &str| options.note(notice);
        let given = rules.unpacked(options.given_position(rules, Some(seed), &on_notice)?)?;
        let position = rules.set.set_up(&given)?;
        let has_payoffs = position.actor() == Actor::Nobody && !rules.properties().ends_in_loss;
        let seat = if let Actor::Seat(seat) = position.actor() { seat } else { 0 };

        self.previous_plot.iter().try_for_each(|plot| strategy.declarations().plot_index(plot).map(drop))?;
        let mut agent = ScriptAgent::new(strategy.clone(), seed, seat);
        if let Some(plot) = self.previous_plot.as_ref().or(given.previous_plot.as_ref())
            && !agent.resume_plot(plot)
        {
            options.note(format_args!(
                "the position was saved in the plot `{}`, which this script lacks",
                printable(plot)
            ));
        }
        let explained = ExplainedPosition::by(&mut agent, Turn { position: &*view_of(&*position, seat)?, seat })?;
        let name = options.board.as_ref().filter(|board| board.is_file()).map(|file| file.display().to_string());
        let ranked = self.ranked(explained, &strategy, name.unwrap_or_else(|| "a given position".to_owned()))?;
        Ok(RankedMoves { payoffs: has_payoffs.then(|| position.payoffs()), ..ranked })
    }

    fn stored_position(&self, stored: &StoredMove) -> Result<RankedMoves> {
        let Self { options, .. } = self;
        if options.board.is_some() || !options.position.is_empty() || self.previous_plot.is_some() {
            return Err(Error::usage("`--from` gives the whole position, and cannot add to it")
                .help("write it to a file with `--save FILE`, and then give that as `--board`"));
        }
        let loading = options.loading();
        let (results, record) = &stored.open(&loading.registry)?;
        self.save.iter().try_for_each(|file| results.protect(file))?;
        let mut strategy = Roster::one(&self.entry, &loading.under(&results.config.rules))?.strategy;
        let entrant_at = |seat: usize| results.entrant_at(record, seat);
        let nearest = (0..record.sides.len()).min_by_key(|&seat| Kinship::of(&strategy, entrant_at(seat)));
        let seat = self.seat.or(nearest).unwrap_or(0);
        stored.check_seat(record, seat)?;

        if Kinship::of(&strategy, entrant_at(seat)) != Kinship::Stranger {
            strategy = with_settings_of(entrant_at(seat), &strategy)?;
        }
        if strategy.fingerprint() != entrant_at(seat).fingerprint {
            let name = &record.sides[seat].name;
            options.note(format!("this is not the script that played as `{name}`, so it may choose otherwise"));
        }
        strategy.announce(&options.log());
        let StoredMove { folder, game, move_number } = stored;
        let decision = StoredDecision { results, record, seat, move_number: *move_number, seed: options.seed };
        let name = format!("{}, game {game}, move {move_number}", folder.file_name().unwrap_or_default().display());
        self.ranked(decision.explain(&strategy)?, &strategy, name)
    }

    /// Saves the position where that was asked for. `name` is what a suite is to call it.
    fn ranked(&self, explained: ExplainedPosition, strategy: &Strategy, name: String) -> Result<RankedMoves> {
        let ExplainedPosition { explanation, view, previous_plot } = explained;
        let rules = strategy.rules();
        if let Some(file) = &self.save {
            protect_input(file)?;
            stored::replace(file, rules.saved_position(&view.must_be_written(&previous_plot)?).as_bytes())?;
            self.options.tell(format_args!("saved {}", file.display()));
        }
        if let Some(suite) = &self.add_to {
            let played = explanation.played.or(explanation.moves.first().map(|chosen| chosen.mv));
            let position = view.must_be_written(&previous_plot)?;
            let case = NewCase::new(name, position, view.turn(), played.map(|mv| (Expectation::Avoid, mv)))?;
            let command = how_to_run(suite, &strategy.spec().source, strategy.overrides());
            self.options.tell(format_args!("{}. {command}", case.add_to(suite, rules)?));
        }
        let written = view.written(&previous_plot)?;
        Ok(RankedMoves {
            explanation,
            payoffs: None,
            picture: position::lines(view.turn(), written.as_ref())?,
            saved_position: written.map(|written| rules.saved_position(&written)),
            top: self.top,
        })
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

    /// The whole position as the text of a saved one, or `None` if the game cannot write it down.
    pub fn position(&self) -> Option<&str> {
        self.saved_position.as_deref()
    }

    /// The ranked moves as `explain --json` prints them.
    pub fn json(&self) -> serde_json::Value {
        let mut json = explain::json(&self.explanation, self.top.unwrap_or(usize::MAX));
        json["position"] = self.position().into();
        if let Some(payoffs) = &self.payoffs {
            json["payoffs"] = payoffs.clone().into();
        }
        json
    }
}

impl fmt::Display for RankedMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.picture.join("\n"))?;
        if !self.moves().is_empty() {
            return f.write_str(&explain::text(&self.explanation, self.top.unwrap_or(SHOWN_AS_TEXT)));
        }
        writeln!(f, "There is no legal move: the game is over here.")?;
        self.payoffs.iter().try_for_each(|payoffs| writeln!(f, "payoffs, by seat: {payoffs:?}"))
    }
}
