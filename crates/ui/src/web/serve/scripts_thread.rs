//! The thread that tracks each script's version and errors, applies its sliders, and writes them to its file.

use std::sync::mpsc::Receiver;

use plotwright_core::text::{Source, counted};
use plotwright_core::{Error, Result, Secrets};
use plotwright_script::{Adjustments, Event, LiveStrategy, Number, NumberKey, Strategy};
use serde_json::{Value, json};

use super::channels::{Channels, ScriptsMessage};
use super::requests::{SlidersAction, SlidersRequest};

pub struct ScriptsThread {
    scripts: Vec<Script>,
    channels: Channels,
}

struct Script {
    /// The script's index among the entrants.
    entrant: usize,
    live: LiveStrategy,
    /// The error in the script's latest save, if any.
    mistake: Option<String>,
    /// The file's text when the first slider was moved, for detecting edits made since.
    base_text: Option<Source>,
    /// Slider changes that have not been applied yet.
    pending: Vec<(NumberKey, f64)>,
    /// The message or error that the last request produced.
    outcome: Option<Result<String>>,
}

impl ScriptsThread {
    pub fn new(channels: Channels) -> Self {
        Self { scripts: scripts_of(&channels), channels }
    }

    pub fn run(mut self, inbox: &Receiver<ScriptsMessage>) {
        self.publish();
        while let Ok(first) = inbox.recv() {
            for message in [first].into_iter().chain(inbox.try_iter()) {
                match message {
                    ScriptsMessage::Request(request) => self.handle(request),
                    ScriptsMessage::Event(event) => self.handle_event(&event),
                    ScriptsMessage::RulesChanged => self.reload_scripts(),
                }
            }
            for script in &mut self.scripts {
                script.apply_pending();
            }
            self.publish();
            self.channels.notify_script_changed();
        }
    }

    fn handle(&mut self, request: SlidersRequest) {
        let Some(script) = self.scripts.iter_mut().find(|script| script.entrant == request.script) else { return };
        script.outcome = None;
        if !matches!(request.action, SlidersAction::Set { .. }) {
            script.apply_pending();
        }
        match request.action {
            SlidersAction::Set { key, value } => script.pending.push((key, value)),
            SlidersAction::Reset => script.adjust(|adjustments, _| adjustments.0.clear()),
            SlidersAction::Keep => script.base_text = file_text(&script.live.version().saved),
            SlidersAction::Write => script.outcome = Some(script.write()),
        }
    }

    fn handle_event(&mut self, event: &Event) {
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

    /// Switches to the scripts that were reloaded for new rules, keeping the sliders' values.
    fn reload_scripts(&mut self) {
        let before = std::mem::replace(&mut self.scripts, scripts_of(&self.channels));
        for (script, old) in self.scripts.iter_mut().zip(before) {
            script.pending = old.live.adjustments().0.into_iter().collect();
            script.base_text = old.base_text;
        }
    }

    fn publish(&self) {
        self.channels.feed.publish("scripts", &self.scripts.iter().map(Script::json).collect());
    }
}

impl Script {
    /// Applies the pending slider changes in one batch, since each update may have to evaluate the `line` hook again.
    fn apply_pending(&mut self) {
        let pending = std::mem::take(&mut self.pending);
        if pending.is_empty() {
            return;
        }
        self.adjust(|adjustments, saved| {
            let numbers = saved.numbers();
            for (key, value) in pending {
                match numbers.iter().find(|number| number.key == key && !number.is_overridden) {
                    Some(number) if number.written != value => adjustments.0.insert(key, value),
                    _ => adjustments.0.remove(&key),
                };
            }
        });
    }

    fn adjust(&mut self, change: impl FnOnce(&mut Adjustments, &Strategy)) {
        if self.live.adjustments().0.is_empty() || self.base_text.is_none() {
            self.base_text = file_text(&self.live.version().saved);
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
        let base_text = self.base_text.clone().or_else(|| file_text(&saved));
        let written = plotwright_script::write_numbers(spec, &saved, base_text.as_ref(), &adjustments);
        if written.is_err() && self.mistake.is_some() {
            return Err(Error::input(format!("the last save of {} has a mistake; mend that first", spec.name)));
        }
        written?;
        self.base_text = None;
        Ok(format!("Wrote {} to {}.", counted(adjustments.0.len() as u64, "number"), spec.source.as_typed()))
    }

    fn json(&self) -> Value {
        let version = self.live.version();
        let adjustments = self.live.adjustments();
        let spec = self.live.spec();
        let has_changed =
            self.base_text.as_ref().is_some_and(|base_text| Some(base_text) != file_text(&version.saved).as_ref());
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
        // The values in an error could reveal hidden information. The log shows them once the player may know them.
        let has_secrets = version.saved.rules().properties().secrets != Secrets::None;
        let told = |fault: Error| if has_secrets { fault.without_values().brief() } else { fault.brief() };
        json!({
            "entrant": self.entrant,
            "name": spec.name,
            "plots": version.saved.declarations().plots.iter().map(|plot| plot.name.as_str()).collect::<Value>(),
            "file": spec.source.path().map(|path| path.to_string_lossy()),
            "version": version.number,
            "mistake": self.mistake,
            "sliders": version.saved.numbers().iter().map(slider).collect::<Value>(),
            "moved": adjustments.0.len(),
            "has_changed": has_changed && !adjustments.0.is_empty(),
            "outcome": outcome,
            "fault": self.live.adjustment_error().map(told),
            "model": model_json(&version.saved),
        })
    }
}

fn scripts_of(channels: &Channels) -> Vec<Script> {
    let mut scripts = Vec::new();
    for (entrant, contestant) in channels.entrants().contestants.iter().enumerate() {
        if let Some(live) = contestant.live().cloned() {
            scripts.push(Script { entrant, live, mistake: None, base_text: None, pending: Vec::new(), outcome: None });
        }
    }
    scripts
}

/// The text of the script's own file, or `None` if the script is not a file.
fn file_text(strategy: &Strategy) -> Option<Source> {
    strategy.path().and(strategy.texts_on_disk().last()).cloned()
}

/// Describes the script's model. The learning curve is in the model's file, so training by another process shows too.
fn model_json(strategy: &Strategy) -> Option<Value> {
    let source = strategy.model_source()?;
    Some(json!({
        "file": source.path().map(|path| path.to_string_lossy()),
        "exists": strategy.model().is_some(),
        "history": strategy.model().and_then(|model| model.history.as_ref()),
    }))
}
