use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::console;
use super::options::{Loading, count};
use super::roster::{Member, Roster};
use crate::Error;
use crate::arena::tournament_file::Entry;
use crate::arena::{Bout, Results};
use crate::game::{Example, Rng, Stream, Turn};
use crate::script::{self, Explanation, Mind, Strategy};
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
    /// Deals whatever is not given, and the script's random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
}

/// A board file, or a fumen given in its place.
pub fn board_source(board: &Path) -> crate::Result<Source> {
    match board.to_str() {
        Some(fumen) if fumen.contains("115@") && !board.is_file() => Ok(Source::new("--board", fumen)),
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

    fn think(&self, strategy: &Strategy, turn: &mut dyn Turn) -> crate::Result<Explanation> {
        strategy.announce(&console::log());
        Mind::new(strategy.clone(), Rng::new(self.seed, Stream::Script, 0)).explain(turn)
    }

    fn given_position(&self) -> Result<Explanation> {
        let (_, strategy) = super::roster::one(&self.strategy, &self.loading)?;
        let board = self.board.as_deref().map(board_source).transpose()?;
        let mut game = strategy.rules().set.example(&Example {
            board,
            queue: self.queue.clone(),
            hold: self.hold.clone(),
            seed: self.seed,
        })?;
        let mut explanation = Err(Error::input("there is no decision to explain"));
        game.with_turn(0, &mut |turn| explanation = self.think(&strategy, turn));
        Ok(explanation?)
    }

    fn stored_position(&self, results: &Results) -> Result<Explanation> {
        let mut roster = Roster::gather(
            &[Entry::new(&self.strategy)],
            Some(results.terms.rules.clone()),
            &self.loading,
            Default::default(),
        )?;
        roster.broken.pop().map_or(Ok(()), |broken| Err(broken.1))?;
        let Some(strategy) = roster.members.first().and_then(Member::strategy) else {
            bail!("`explain` needs a script")
        };
        let (record, wanted) = (results.game(self.game.unwrap_or(1))?, self.move_number.unwrap_or(1));
        let seat = self.seat.or(record.sides.iter().position(|side| side.name == strategy.name())).unwrap_or(0);
        match record.sides.get(seat) {
            None => bail!("game {} has seats 0 to {}", record.game, record.sides.len() - 1),
            Some(side) if wanted > side.moves + u64::from(side.fault.is_some()) => {
                bail!("seat {seat} made {} in game {}", counted(side.moves, "move"), record.game)
            }
            Some(_) => {}
        }
        let mut bout = Bout::replay(&results.terms, record.seed, &record.sides);
        while bout.moves()[seat] + 1 < wanted && !bout.is_over() {
            bout.advance();
        }
        Ok(bout
            .with_turn(seat, |turn| self.think(strategy, turn))
            .unwrap_or_else(|| Err(Error::input("there is no decision to explain")))?)
    }
}
