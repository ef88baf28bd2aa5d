//! One game as an HTML page that plays it back, and needs no network.

use plotwright_arena::{MatchConfig, Record};
use plotwright_core::text::printable;
use plotwright_core::{Error, Result};
use serde_json::json;

use super::assets::{REPLAY, packed};
use super::board;
use super::playbacks::Playbacks;

/// `plain_text` is shown if JavaScript is disabled.
pub fn replay_page(config: &MatchConfig, record: &Record, plain_text: &str) -> Result<String> {
    let Playbacks { mut games, clips, .. } = Playbacks::new(config, &[record], &[])?;
    let mut sides = games.pop().unwrap_or_default()["endings"].take();
    for (side, stored) in sides.as_array_mut().into_iter().flatten().zip(&record.sides) {
        side["name"] = printable(&stored.name).into();
    }
    let data = json!({ "clips": clips, "sides": sides, "shapes": board::shapes(config.rules.info()) });
    let names = Vec::from_iter(record.sides.iter().map(|side| printable(&side.name)));
    let title = format!("Game {}: {}", record.game, names.join(" v "));
    let context = json!({ "title": title, "plain_text": plain_text, "data": packed(&data.to_string()) });
    REPLAY.render(context).map_err(|cause| Error::input(format!("cannot make the page: {cause}")))
}
