//! The thread behind the position editor. It sets up the pasted or drawn position, and has a script rank its moves.

use std::cell::RefCell;
use std::sync::mpsc::Receiver;

use plotwright_arena::suites::NewCase;
use plotwright_arena::{Lineup, SeatView};
use plotwright_core::{Actor, Error, GivenPosition, Result, Rules, Turn, view_of};
use plotwright_script::ScriptAgent;
use serde_json::{Value, json};

use super::channels::Channels;
use super::reasons::Reasons;
use super::requests::{CaseRequest, PositionForm};
use super::{offers, topics};
use crate::picture::SeatNames;

/// Seeds the script's random numbers and any part of the position that the form leaves out, as `explain` does.
const SEED: u64 = 0;

/// Analyses the position again whenever the form or a script changes.
pub fn run(channels: &Channels, inbox: &Receiver<Option<PositionForm>>) {
    let mut form = None;
    channels.feed.publish("position", &Value::Null);
    while let Ok(first) = inbox.recv() {
        let mut added = None;
        for sent in [first].into_iter().chain(inbox.try_iter()).flatten() {
            added = sent.add_case.as_ref().map(|request| add_case(channels, &sent, request)).or(added);
            form = Some(sent);
        }
        if let Some(form) = &form {
            let added = added.map(|added| added.unwrap_or_else(|error| format!("not saved: {}", error.brief())));
            let mut state = json!({ "form": form, "added": added });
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
    let notices = RefCell::new(Vec::new());
    let made = set_up(form, rules, &|notice| notices.borrow_mut().push(notice.to_owned()));
    state["notices"] = notices.into_inner().into();
    let (view, previous_plot) = made?;
    let turn @ Turn { seat, .. } = view.turn();
    let rival = |rival: usize| {
        let panel = turn.position.panel_seen_by(rival)?;
        Ok(topics::seat(&format!("Rival in seat {rival}"), &panel, &SeatNames::numbered()))
    };
    state["seat"] = shown(turn)?;
    state["rivals"] = turn.position.rivals_with_boards(seat).into_iter().map(rival).collect::<Result<_>>()?;
    state["written"] = json!(view.written(&previous_plot)?);
    state["moves"] = offers::described(turn, &turn.position.moves(), rules)?;
    state["is_thinking"] = true.into();
    channels.feed.publish("position", state);

    let strategy = contestants.get(form.script).and_then(|contestant| contestant.strategy());
    let strategy = strategy.ok_or_else(|| Error::input("no entrant is a script, so none can rank the moves"))?;
    let names = &SeatNames::numbered();
    let mut agent = ScriptAgent::new(strategy, SEED, seat);
    agent.resume_plot(&previous_plot);
    let explanation = agent.explain(turn);
    state["reasons"] =
        Reasons { explanation: &explanation?, turn, rules, names, watcher: seat, is_brief: false }.json()?;
    Ok(())
}

/// Sets up the form's position, and gives the plot that the script was in before it. A board is always parsed as text,
/// never as a file name, so a page cannot read files.
fn set_up(form: &PositionForm, rules: &Rules, on_notice: &dyn Fn(&str)) -> Result<(SeatView, String)> {
    let given = GivenPosition { seed: Some(SEED), on_notice: Some(on_notice), ..form.position.clone().into() };
    let given = rules.unpacked(given)?;
    let position = rules.set.set_up(&given)?;
    let seat = if let Actor::Seat(seat) = position.actor() { seat } else { 0 };
    Ok((SeatView { position: view_of(&*position, seat)?, seat }, given.previous_plot.unwrap_or_default()))
}

fn add_case(channels: &Channels, form: &PositionForm, request: &CaseRequest) -> Result<String> {
    let Lineup { config, contestants } = channels.entrants();
    let (view, previous_plot) = set_up(form, &config.rules, &|_| {})?;
    let mv = request.label.as_ref().map(|label| view.position.move_named(label)).transpose()?;
    let position = view.must_be_written(&previous_plot)?;
    let name = "from the workbench".to_owned();
    let case = NewCase::new(name, position, view.turn(), mv.map(|mv| (request.expectation, mv)))?;
    channels.suite.add(&case, &config.rules, &contestants, form.script)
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
