//! The `Position` trait, which models every game: solo or multiplayer, with or without chance and hidden information.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use super::given_position::WrittenPosition;
use super::moves::{Action, Actor, Move};
use crate::scene::Scene;
use crate::{Error, Grid, Line, MoveBatch, Observation, Panel, Readout, Recall, Result, Rng, Tree, cancel};

/// A game state that can be copied and played on. It holds no random generator, so a copy cannot foresee chance.
///
/// The rules of a game may be a user's script, so whatever runs them can fail, with an error of the kind `Game`.
pub trait Position: Any + Send + Sync {
    fn actor(&self) -> Actor;

    /// The actor's legal moves, in the game's documented order. Searches break ties by this order.
    fn moves(&self) -> Vec<Move>;

    /// The number that stands for one of `moves` in every position of the game.
    fn action(&self, mv: Move) -> Action {
        Action(mv.0.into())
    }

    /// Encodes what `seat` knows as numbers.
    fn observe(&self, seat: usize) -> Result<Observation>;

    /// The probability of each of `moves`, at a chance node.
    fn odds(&self) -> Result<Vec<f64>>;

    /// Plays one of `moves`.
    fn play(&mut self, mv: Move) -> Result<()>;

    /// Draws a random outcome at a chance node.
    fn draw_outcome(&self, rng: &mut Rng) -> Result<Move> {
        Ok(self.moves()[rng.weighted(self.odds()?.into_iter())])
    }

    /// Plays the outcome that `draw_outcome` would give.
    fn sample(&mut self, rng: &mut Rng) -> Result<()> {
        self.play(self.draw_outcome(rng)?)
    }

    /// The seat's payoff if the game ended in this position. Higher is better.
    fn payoff(&self, seat: usize) -> i64;

    /// A copy without the information hidden from `seat`, or `None` if nothing is hidden from it.
    fn view(&self, seat: usize) -> Result<Option<Box<dyn Position>>>;

    /// A hash of what `seat` sees, which is the same in every release. It hides nothing, so call it on a view.
    fn view_key(&self, seat: usize) -> Result<u64> {
        Ok(twox_hash::XxHash3_64::oneshot(self.to_json(seat)?.to_string().as_bytes()))
    }

    /// What `seat` recalls of its earlier turns, or `None` if the position does not know how it came about.
    fn recall(&self, _seat: usize) -> Result<Option<Recall>> {
        Ok(None)
    }

    /// A quicker line than the one that [`referee_line`](crate::referee_line) otherwise makes of copies.
    fn fast_referee_line(&self) -> Option<Box<dyn Line>> {
        None
    }

    fn fork(&self) -> Box<dyn Position>;

    /// Makes a search tree rooted here, with primitives measured for `seat`. It may reuse the memory of `spare`.
    fn tree(&self, seat: usize, spare: Option<Box<dyn Tree>>) -> Result<Box<dyn Tree>>;

    fn moves_made(&self, seat: usize) -> u64;

    /// The number of seats that take turns in this position.
    fn seats(&self) -> usize {
        1
    }

    /// Computes `perft`, if the game has a faster way than copying positions.
    fn fast_perft(&self, _depth: u32) -> Option<Result<u64>> {
        None
    }

    /// The values that a script reads from `turn`: `board`, `score`, and the game's `GameInfo::turn_fields`.
    fn turn_fields(&self, seat: usize) -> Result<TurnFields>;

    /// Everything in the position that `seat` can read, as a JSON object. It hides nothing, so call it on a view.
    fn to_json(&self, seat: usize) -> Result<serde_json::Value> {
        fields_as_json(self.turn_fields(seat)?)
    }

    /// Game-specific statistics for a seat, as stored in results. `GameInfo::statistics` says how to aggregate them.
    fn details(&self, _seat: usize) -> serde_json::Map<String, serde_json::Value> {
        serde_json::Map::new()
    }

    /// A short name for one of `moves`.
    fn move_name(&self, mv: Move) -> Result<String>;

    fn draw(&self, seat: usize) -> Result<Panel>;

    /// What `seat` sees, as shapes. `None` if the game has no scenes, or this is the view of another seat.
    fn scene(&self, _seat: usize) -> Result<Option<Scene>> {
        Ok(None)
    }

    /// Like `draw`, but also shows a move that `seat` is about to play.
    fn draw_plan(&self, seat: usize, mv: Move) -> Result<Panel> {
        let mut panel = self.draw(seat)?;
        panel.readouts.push(Readout::new("move", self.move_name(mv)?));
        Ok(panel)
    }

    /// What people may type for a legal move, besides its name.
    fn other_names(&self, _mv: Move) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// The position in the game's own notation, such as a FEN, if it has one. It hides nothing, so call it on a view.
    fn text(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// A copy with its large tiles [halved](crate::downgrade), or `None` if it has none of `from_rank` or more.
    fn downgraded(&self, _from_rank: u8) -> Option<Box<dyn Position>> {
        None
    }

    /// Whether the seat to move is choosing at the same time as others, and some of them have chosen already.
    fn is_within_joint_move(&self) -> bool {
        false
    }

    /// The seats that are still playing against `seat` on boards of their own, in the order of
    /// `WrittenPosition::rivals`.
    fn rivals_with_boards(&self, _seat: usize) -> Vec<usize> {
        Vec::new()
    }

    /// Describes `seat`'s view so that `RuleSet::set_up` can rebuild it. `None` if the game has no such text format.
    fn written(&self, _seat: usize) -> Result<Option<WrittenPosition>> {
        Ok(None)
    }
}

/// The indices of the moves that a person may mean by `word`, given each move's names. An exact match comes first, then
/// one without marks such as `+` and `!` after the word, and then one in any letter case.
pub fn moves_meant(word: &str, names: &[Vec<String>]) -> Vec<usize> {
    let bare = word.trim_end_matches(['+', '#', '!', '?']);
    let tests: [&dyn Fn(&String) -> bool; 3] =
        [&|name| name == word, &|name| name == bare, &|name| name.eq_ignore_ascii_case(bare)];
    let matches = |test| Vec::from_iter((0..names.len()).filter(|&index| names[index].iter().any(test)));
    tests.into_iter().map(matches).find(|found| !found.is_empty()).unwrap_or_default()
}

/// A decision that a seat faces. The position is that seat's view.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub position: &'a dyn Position,
    pub seat: usize,
}

impl Turn<'_> {
    /// The number of the move that the seat is about to make, counting only its own moves, from 1.
    pub fn move_number(&self) -> u64 {
        self.position.moves_made(self.seat) + 1
    }

    /// The seat's score so far. In a multiplayer game this may differ from its payoff.
    pub fn score(&self) -> Result<i64> {
        match self.position.turn_fields(self.seat)?.into_iter().find(|(name, _)| name == "score") {
            Some((_, TurnValue::Int(score))) => Ok(score),
            _ => Ok(0),
        }
    }

    /// The current board, as a batch of one lane.
    pub fn board(&self) -> Result<Arc<dyn MoveBatch>> {
        match self.position.turn_fields(self.seat)?.into_iter().find(|(name, _)| name == "board") {
            Some((_, TurnValue::Board(board))) => Ok(board),
            _ => Err(Error::input("this game shows no board")),
        }
    }
}

/// Named values that a script can read.
pub type TurnFields = Vec<(Cow<'static, str>, TurnValue)>;

#[derive(Clone)]
pub enum TurnValue {
    Nothing,
    Int(i64),
    Word(Cow<'static, str>),
    Words(Vec<Cow<'static, str>>),
    /// A board, held as the `Moment::After` board of a batch of one lane.
    Board(Arc<dyn MoveBatch>),
    /// For each rival, the fields that `GameInfo::rival_fields` names.
    Rivals(Vec<TurnFields>),
}

fn fields_as_json(fields: TurnFields) -> Result<serde_json::Value> {
    let as_json = |value: TurnValue| match value {
        TurnValue::Nothing => Ok(serde_json::Value::Null),
        TurnValue::Int(number) => Ok(number.into()),
        TurnValue::Word(word) => Ok(word.into()),
        TurnValue::Words(words) => Ok(words.into()),
        TurnValue::Board(board) => Ok(board.grid(0)?.to_json()),
        TurnValue::Rivals(rivals) => rivals.into_iter().map(fields_as_json).collect(),
    };
    fields.into_iter().map(|(name, value)| Ok((name, as_json(value)?))).collect()
}

/// A copy of what `seat` knows of a position.
pub fn view_of(position: &dyn Position, seat: usize) -> Result<Box<dyn Position>> {
    Ok(position.view(seat)?.unwrap_or_else(|| position.fork()))
}

/// Counts the sequences of exactly `depth` moves, including chance's. This is the standard test of move generation.
pub fn perft(position: &dyn Position, depth: u32) -> Result<u64> {
    if depth == 0 {
        return Ok(1);
    }
    if let Some(lines) = position.fast_perft(depth) {
        return lines;
    }
    cancel::check()?;
    let moves = position.moves();
    if depth == 1 {
        return Ok(moves.len() as u64);
    }
    let mut lines = 0;
    for mv in moves {
        let mut next = position.fork();
        next.play(mv)?;
        lines += perft(&*next, depth - 1)?;
    }
    Ok(lines)
}

impl Clone for Box<dyn Position> {
    fn clone(&self) -> Self {
        self.fork()
    }
}

impl dyn Position + '_ {
    /// Draws the board as a seat sees it. When all seats share a board, only seat 0 draws it, so that drawing is used.
    pub fn board_seen_by(&self, seat: usize) -> Result<Grid> {
        let own = self.draw(seat)?.grid;
        Ok(if own.0.is_empty() { self.draw(0)?.grid } else { own })
    }

    /// Like `draw`, but always with a board, and with the scene if the game has one.
    pub fn panel_seen_by(&self, seat: usize) -> Result<Panel> {
        Ok(Panel { grid: self.board_seen_by(seat)?, scene: self.scene(seat)?.map(Arc::new), ..self.draw(seat)? })
    }

    /// The action of each legal move.
    pub fn actions(&self) -> Vec<Action> {
        self.moves().into_iter().map(|mv| self.action(mv)).collect()
    }

    /// The names of the legal moves.
    pub fn move_names(&self) -> Result<Vec<String>> {
        self.moves().into_iter().map(|mv| self.move_name(mv)).collect()
    }

    /// What a finished game gives each seat, or an unfinished one would.
    pub fn payoffs(&self) -> Vec<i64> {
        (0..self.seats()).map(|seat| self.payoff(seat)).collect()
    }

    /// The legal move that a person means by a name: its own or one of its `other_names`. See `moves_meant`.
    pub fn move_named(&self, written: &str) -> Result<Move> {
        let name = Vec::from_iter(written.split_whitespace()).join(" ");
        let moves = self.moves();
        let mut names = Vec::new();
        for &mv in &moves {
            names.push([vec![self.move_name(mv)?], self.other_names(mv)?].concat());
        }
        match moves_meant(&name, &names)[..] {
            [index] => Ok(moves[index]),
            [] => {
                let error = Error::input(format!("`{name}` is not a legal move in this position"));
                Err(error.help("`explain` lists the legal moves").suggest(&name, names.iter().map(|known| &known[0])))
            }
            ref several => {
                let meanings = Vec::from_iter(several.iter().map(|&index| names[index][0].as_str())).join(" or ");
                Err(Error::input(format!("`{name}` could be {meanings}")).help("write one of those"))
            }
        }
    }

    /// The legal move that an action stands for.
    pub fn legal_move(&self, action: Action) -> Result<Move> {
        let moves = self.moves();
        moves.iter().copied().find(|&mv| self.action(mv) == action).ok_or_else(|| {
            let legal: Vec<String> = moves.iter().map(|&mv| self.action(mv).0.to_string()).collect();
            let help = if legal.is_empty() {
                "the game is over".to_owned()
            } else {
                format!("choose from: {}", legal.join(", "))
            };
            Error::input(format!("the action {} is not legal here", action.0)).help(help)
        })
    }
}
