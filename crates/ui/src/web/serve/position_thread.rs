//! The thread behind the position editor. It sets up the pasted or drawn position, and has a script rank its moves.

use std::cell::RefCell;
use std::sync::mpsc::Receiver;

use plotwright_arena::Lineup;
use plotwright_core::text::Source;
use plotwright_core::{Actor, Error, GivenPosition, Position, Result, Rules, Turn, view_of};
use plotwright_script::ScriptAgent;
use serde_json::{Value, json};

use super::channels::Channels;
use super::reasons::Reasons;
use super::requests::PositionForm;
use super::{offers, topics};
use crate::picture::SeatNames;

/// Seeds the script's random numbers and any part of the position that the form leaves out, as `explain` does.
const SEED: u64 = 0;

/// Analyses the position again whenever the form or a script changes.
pub fn run(channels: &Channels, inbox: &Receiver<Option<PositionForm>>) {
    let mut form = None;
    channels.feed.publish("position", &Value::Null);
    while let Ok(first) = inbox.recv() {
        form = [first].into_iter().chain(inbox.try_iter()).flatten().last().or(form);
        if let Some(form) = &form {
            let mut state = json!({ "form": form });
            if let Err(error) = analyse(channels, form, &mut state) {
                state["error"] = error.to_string().into();
            }
            state["prints"] = plotwright_language::take_prints().into();
            state["is_thinking"] = false.into();
            channels.feed.publish("position", &state);
        }
    }
}

fn analyse(channels: &Channels, form: &PositionForm, state: &mut Value) -> Result<()> {
    let Lineup { config, contestants } = channels.entrants();
    let rules = &config.rules;
    let position = set_up(form, rules, state)?;
    let seat = if let Actor::Seat(seat) = position.actor() { seat } else { 0 };
    let view = view_of(&*position, seat)?;
    let turn = Turn { position: &*view, seat };
    state["seat"] = shown(turn)?;
    state["written"] = json!(position.written(seat)?);
    state["moves"] = offers::described(turn, &view.moves(), rules)?;
    state["is_thinking"] = true.into();
    channels.feed.publish("position", state);

    let strategy = contestants.get(form.script).and_then(|contestant| contestant.strategy());
    let strategy = strategy.ok_or_else(|| Error::input("no entrant is a script, so none can rank the moves"))?;
    let names = &SeatNames::numbered();
    let explanation = ScriptAgent::new(strategy, SEED, seat).explain(turn);
    state["reasons"] =
        Reasons { explanation: &explanation?, turn, rules, names, watcher: seat, is_brief: false }.json()?;
    Ok(())
}

/// Sets up the form's position. The board is always parsed as text, never as a file name, so a page cannot read files.
fn set_up(form: &PositionForm, rules: &Rules, state: &mut Value) -> Result<Box<dyn Position>> {
    let notices = RefCell::new(Vec::new());
    let board = form.position.board.as_deref().filter(|text| !text.trim().is_empty());
    let position = rules.set_up(GivenPosition {
        board: board.map(|text| Source::new("board", text)),
        options: form.position.options.clone(),
        seed: Some(SEED),
        starts_games: false,
        on_notice: Some(&|notice| notices.borrow_mut().push(notice.to_owned())),
    });
    state["notices"] = notices.into_inner().into();
    position
}

fn shown(turn: Turn<'_>) -> Result<Value> {
    let panel = turn.position.panel_seen_by(turn.seat)?;
    let name = match turn.position.actor() {
        Actor::Nobody => "The game is over".to_owned(),
        _ if turn.position.seats() > 1 => format!("Seat {} to move", turn.seat),
        _ => "To move".to_owned(),
    };
    Ok(topics::seat(&name, &panel, &SeatNames::numbered()))
}
