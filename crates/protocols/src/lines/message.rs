//! The protocol's messages, one JSON object a line, and a bot's answer to a turn.

use plotwright_core::text::Source;
use plotwright_core::text::ron::{Node, from_json};
use plotwright_core::{Action, Choice, Error, GameInfo, Move, MoveOptions, Result, Rules, WrittenView};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub const VERSION: u32 = 1;
/// How much of a wrong answer an error quotes.
const CHARS_QUOTED: usize = 80;

/// `D` is a `Decision` or, for writing, a reference to one.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToBot<D = Decision> {
    Start(Start),
    Turn(D),
    /// A question other than "which move?". Only a bot that has listed it under `asks` is sent one.
    Question {
        question: String,
        #[serde(flatten)]
        decision: D,
    },
    End {
        payoffs: Vec<i64>,
    },
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Start {
    pub version: u32,
    pub game: String,
    /// The rule set that `options` were derived from.
    pub rules: Option<String>,
    #[serde(default)]
    pub options: Map<String, Value>,
    pub seat: usize,
    pub seats: usize,
    #[serde(default)]
    pub seed: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Decision {
    #[serde(flatten)]
    pub written: WrittenView,
    #[serde(default)]
    pub milliseconds: u64,
}

impl ToBot<&Decision> {
    pub fn write_to(&self, bytes: &mut Vec<u8>) {
        // Writing to memory cannot fail, and every key is a string.
        let _ = serde_json::to_writer(&mut *bytes, self);
        bytes.push(b'\n');
    }
}

impl Start {
    /// The message for seat 0 of a game with the fewest seats.
    pub fn of(rules: &Rules) -> Result<Self> {
        let fields = Source::new("the rules", &format!("(\n{})", rules.set.fields()));
        let options = Node::root(&fields).to_json()?.as_object().cloned().unwrap_or_default();
        let (game, seats) = (rules.game().to_owned(), *rules.properties().seats.start());
        Ok(Self { version: VERSION, game, rules: Some(rules.base().to_owned()), options, seat: 0, seats, seed: 0 })
    }

    /// The rules that the message describes. `own` are other rules of the same game.
    pub fn rules(&self, own: &Rules) -> Result<Rules> {
        if self.version > VERSION {
            let message = format!("the protocol has version {}, and this bot speaks up to {VERSION}", self.version);
            return Err(Error::input(message));
        }
        if self.game != own.game() {
            return Err(Error::input(format!("the game is {}, and this bot plays {}", self.game, own.game())));
        }
        let base = match &self.rules {
            Some(name) if name != own.base() && own.game_text().is_none() => own.registry.named_rules(name)?,
            _ => own.clone(),
        };
        let usual = Self::of(&base)?.options;
        if self.options.iter().all(|(name, value)| usual.get(name) == Some(value)) {
            return Ok(base);
        }
        let values = Vec::from_iter(self.options.values().map(from_json));
        base.with_all(&Vec::from_iter(self.options.keys().zip(&values).map(|(name, value)| [&**name, &**value])))
    }
}

/// What a bot answered to a turn.
pub struct Answer {
    pub choice: Choice,
    /// The questions that it wants to be asked from now on, if it said.
    pub asks: Option<Vec<String>>,
}

impl Answer {
    /// Reads a move's name, bare or as JSON, or an object with `move` or `action`. `legal` goes with `written.moves`.
    pub fn read(line: &str, written: &WrittenView, legal: &[Move], game: &GameInfo) -> Result<Self> {
        let named = |name: &str| written.moves.iter().position(|legal| legal.trim() == name.trim());
        if let Some(index) = named(line) {
            return Ok(Self { choice: legal[index].into(), asks: None });
        }
        let answer = match serde_json::from_str(line) {
            Ok(object @ Value::Object(_)) => object,
            Ok(name @ Value::String(_)) => serde_json::json!({ "move": name }),
            _ => serde_json::json!({ "move": line }),
        };
        let name = answer["move"].as_str().map_or_else(|| answer["move"].to_string(), str::to_owned);
        let index = match answer["action"].as_i64() {
            Some(number) => written.actions.iter().position(|&action| action == Action(number)),
            None => named(&name),
        };
        let Some(index) = index else {
            let error = Error::script(format!("the bot answered `{}`, which is not a legal move", quoted(line)));
            if line.starts_with("{'") {
                return Err(error.help("JSON has double quotes; in Python, print `json.dumps(answer)`"));
            }
            return Err(error.suggest(&name, &written.moves).note(ONLY_ANSWERS));
        };
        let mut options = MoveOptions::default();
        for (value, option) in options.0.iter_mut().zip(&game.move_options) {
            let given = Option::<u32>::deserialize(&answer[option.name]).ok().map(Option::unwrap_or_default);
            let wrong = || Error::script(format!("`{}` must be a whole number up to {}", option.name, option.most));
            *value = given.filter(|&given| given <= option.most).ok_or_else(wrong)?;
        }
        let asks = Option::deserialize(&answer["asks"]).map_err(|_| Error::script("`asks` must be a list of names"))?;
        Ok(Self { choice: Choice { mv: legal[index], options }, asks })
    }
}

pub const ONLY_ANSWERS: &str = "a bot writes one line for each `turn`, and anything else to its standard error";

pub fn quoted(line: &str) -> String {
    let start: String = line.chars().take(CHARS_QUOTED).collect();
    if start.len() < line.len() { start + "…" } else { start }
}
