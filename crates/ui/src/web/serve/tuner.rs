//! The thread of the scripts: their versions and mistakes, their sliders, and writing those to their files.

use std::sync::mpsc::Receiver;

use plotwright_core::text::{Source, counted};
use plotwright_core::{Error, Result, Secrets};
use plotwright_script::{Adjustments, Event, LiveStrategy, Number, NumberKey, Strategy};
use serde_json::{Value, json};

use super::requests::{SlidersAction, SlidersRequest};
use super::wires::{SharedLineup, TunerMessage, Wires};

pub struct Tuner {
    scripts: Vec<Script>,
    cast: SharedLineup,
    wires: Wires,
}

struct Script {
    /// Its place among the entrants.
    entrant: usize,
    live: LiveStrategy,
    /// Of its last save.
    mistake: Option<String>,
    /// Its own text when the first slider was moved.
    seen: Option<Source>,
    /// Moves of sliders that are yet to take effect.
    moves: Vec<(NumberKey, f64)>,
    /// What came of the last request.
    outcome: Option<Result<String>>,
}

impl Tuner {
    pub fn new(cast: SharedLineup, wires: Wires) -> Self {
        Self { scripts: scripts_of(&cast), cast, wires }
    }

    pub fn run(mut self, inbox: &Receiver<TunerMessage>) {
        self.publish();
        while let Ok(first) = inbox.recv() {
            for message in [first].into_iter().chain(inbox.try_iter()) {
                match message {
                    TunerMessage::Request(request) => self.handle(request),
                    TunerMessage::Heard(event) => self.hear(&event),
                    TunerMessage::Recast => self.recast(),
                }
            }
            for script in &mut self.scripts {
                script.apply_moves();
            }
            self.publish();
            self.wires.tell_of_changed_script();
        }
    }

    fn handle(&mut self, request: SlidersRequest) {
        let Some(script) = self.scripts.iter_mut().find(|script| script.entrant == request.script) else { return };
        script.outcome = None;
        if !matches!(request.action, SlidersAction::Set { .. }) {
            script.apply_moves();
        }
        match request.action {
            SlidersAction::Set { key, value } => script.moves.push((key, value)),
            SlidersAction::Reset => script.adjust(|adjustments, _| adjustments.0.clear()),
            SlidersAction::Keep => script.seen = own_text(&script.live.version().saved),
            SlidersAction::Write => script.outcome = Some(script.write()),
        }
    }

    fn hear(&mut self, event: &Event) {
        let (name, mistake) = match event {
            Event::Reloaded { name, .. } => (name, None),
            Event::Rejected { name, .. } => (name, Some(event.to_string())),
            _ => return,
        };
        if let Some(script) = self.scripts.iter_mut().find(|script| script.live.spec().name == *name) {
            script.mistake = mistake;
            script.outcome.take_if(|outcome| outcome.is_err());
        }
    }

    /// The sliders stay where they are.
    fn recast(&mut self) {
        let before = std::mem::replace(&mut self.scripts, scripts_of(&self.cast));
        for (script, old) in self.scripts.iter_mut().zip(before) {
            script.moves = old.live.adjustments().0.into_iter().collect();
            script.seen = old.seen;
        }
    }

    fn publish(&self) {
        self.wires.feed.publish("scripts", &self.scripts.iter().map(Script::json).collect());
    }
}

impl Script {
    /// All at once, since each change may take as long as working out `line` does.
    fn apply_moves(&mut self) {
        let moves = std::mem::take(&mut self.moves);
        if moves.is_empty() {
            return;
        }
        self.adjust(|adjustments, saved| {
            let numbers = saved.numbers();
            for (key, value) in moves {
                match numbers.iter().find(|number| number.key == key && !number.is_overridden) {
                    Some(number) if number.written != value => adjustments.0.insert(key, value),
                    _ => adjustments.0.remove(&key),
                };
            }
        });
    }

    fn adjust(&mut self, change: impl FnOnce(&mut Adjustments, &Strategy)) {
        if self.live.adjustments().0.is_empty() || self.seen.is_none() {
            self.seen = own_text(&self.live.version().saved);
        }
        if let Err(error) = self.live.adjust(change) {
            self.outcome = Some(Err(error));
        }
    }

    fn write(&mut self) -> Result<String> {
        let adjustments = self.live.adjustments();
        if adjustments.0.is_empty() {
            return Err(Error::input("no slider has been moved"));
        }
        let saved = self.live.version().saved;
        let spec = self.live.spec();
        let seen = self.seen.clone().or_else(|| own_text(&saved));
        let written = plotwright_script::write_numbers(spec, &saved, seen.as_ref(), &adjustments);
        if written.is_err() && self.mistake.is_some() {
            return Err(Error::input(format!("the last save of {} has a mistake; mend that first", spec.name)));
        }
        written?;
        self.seen = None;
        Ok(format!("Wrote {} to {}.", counted(adjustments.0.len() as u64, "number"), spec.source.as_typed()))
    }

    fn json(&self) -> Value {
        let version = self.live.version();
        let adjustments = self.live.adjustments();
        let spec = self.live.spec();
        let has_changed = self.seen.as_ref().is_some_and(|seen| Some(seen) != own_text(&version.saved).as_ref());
        let slider = |number: &Number| {
            json!({
                "key": number.key,
                "is_parameter": number.is_parameter,
                "written": number.written,
                "value": adjustments.0.get(&number.key).unwrap_or(&number.in_force),
                "is_fixed": number.is_overridden,
                "bounds": number.bounds.map(|bounds| [bounds.low, bounds.high]),
                "help": number.help,
            })
        };
        let outcome = self.outcome.as_ref().map(|outcome| match outcome {
            Ok(message) => json!({ "is_good": true, "text": message }),
            Err(error) => json!({ "is_good": false, "text": format!("Not done: {error}") }),
        });
        // The log has the reason, as soon as a person may know it.
        let has_secrets = version.saved.rules().properties().secrets != Secrets::None;
        let told =
            |fault: plotwright_core::Error| if has_secrets { fault.without_values().brief() } else { fault.brief() };
        json!({
            "entrant": self.entrant,
            "name": spec.name,
            "file": spec.source.path().map(|path| path.to_string_lossy()),
            "version": version.number,
            "mistake": self.mistake,
            "sliders": version.saved.numbers().iter().map(slider).collect::<Value>(),
            "moved": adjustments.0.len(),
            "has_changed": has_changed && !adjustments.0.is_empty(),
            "outcome": outcome,
            "fault": self.live.fault_of_adjustments().map(told),
            "model": model_json(&version.saved),
        })
    }
}

fn scripts_of(cast: &SharedLineup) -> Vec<Script> {
    let mut scripts = Vec::new();
    for (entrant, contestant) in cast.get().contestants.iter().enumerate() {
        if let Some(live) = contestant.live().cloned() {
            scripts.push(Script { entrant, live, mistake: None, seen: None, moves: Vec::new(), outcome: None });
        }
    }
    scripts
}

/// `None` unless it is a file.
fn own_text(strategy: &Strategy) -> Option<Source> {
    strategy.path().and(strategy.texts_on_disk().last()).cloned()
}

/// `train` keeps its curve in the model's file, so each of its saves shows here, whoever runs it.
fn model_json(strategy: &Strategy) -> Option<Value> {
    let source = strategy.model_source()?;
    Some(json!({
        "file": source.path().map(|path| path.to_string_lossy()),
        "exists": strategy.model().is_some(),
        "history": strategy.model().and_then(|model| model.history.as_ref()),
    }))
}
