//! Background jobs that the page starts and stops: the live ladder, and training.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::JoinHandle;

use plotwright_arena::ladder::{LadderRow, Snapshot};
use plotwright_core::{Error, Result, Rules, threads};
use plotwright_model::History;
use plotwright_script::{Event, Log, StrategySpec};
use serde_json::{Value, json};

use super::channels::Channels;
use super::requests::JobRequest;

/// Runs the jobs. Each method must return once `JobHandle::should_continue` is false, and may return sooner.
pub trait BackgroundJobs: Send + Sync {
    fn run_ladder(&self, job: &JobHandle) -> Result<()>;
    fn train(&self, script: &StrategySpec, minutes: f64, job: &JobHandle) -> Result<()>;
}

/// A running job's handle, through which it publishes progress and checks for cancellation.
#[derive(Clone)]
pub struct JobHandle {
    /// The rules that were in force when the job started.
    pub rules: Rules,
    topic: &'static str,
    state: Arc<Mutex<Value>>,
    is_stopped: Arc<AtomicBool>,
    channels: Channels,
}

pub struct Jobs {
    background: Arc<dyn BackgroundJobs>,
    ladder: JobSlot,
    training: JobSlot,
}

/// Runs one job at a time.
struct JobSlot {
    topic: &'static str,
    channels: Channels,
    last: Mutex<Option<(JobHandle, JoinHandle<()>)>>,
}

impl JobHandle {
    pub fn should_continue(&self) -> bool {
        !self.is_stopped.load(Ordering::Relaxed) && !self.has_new_rules()
    }

    pub fn show_ladder(&self, snapshot: &Snapshot) {
        let rungs: Value = snapshot.rungs.iter().map(rung_json).collect();
        self.change(|state| {
            state["ladder"] = json!({
                "rank": snapshot.ranking,
                "rungs": rungs,
                "games": snapshot.games,
                "is_resting": snapshot.is_resting,
            })
        });
    }

    /// Publishes the progress of training. `share` is the fraction of the time limit that has been used.
    pub fn show_training(&self, share: f64, history: &History) {
        self.change(|state| {
            state["share"] = share.into();
            state["history"] = json!(history);
        });
    }

    /// Says that training has ended, and that its model is in its file.
    pub fn show_saved(&self, history: &History) {
        self.change(|state| {
            state["is_saved"] = true.into();
            state["history"] = json!(history);
        });
    }

    /// A log that shows on the page why a script failed to load, until the script is fixed.
    pub fn log(&self) -> Log {
        let job = self.clone();
        Arc::new(move |event| match &event {
            Event::Rejected { name, .. } => job.change(|state| state["mistakes"][name] = event.to_string().into()),
            Event::Reloaded { name, .. } => job.change(|state| state["mistakes"][name] = Value::Null),
            _ => {}
        })
    }

    fn has_new_rules(&self) -> bool {
        !Arc::ptr_eq(&self.rules.set, &self.channels.entrants().config.rules.set)
    }

    fn change(&self, change: impl FnOnce(&mut Value)) {
        let mut state = threads::lock(&self.state);
        change(&mut state);
        self.channels.feed.publish(self.topic, &state);
    }

    fn end(&self, mut outcome: Result<()>) {
        if outcome.is_ok() && self.has_new_rules() {
            outcome = Err(Error::input("the game has new rules, so this has stopped"));
        }
        self.change(|state| {
            state["is_running"] = false.into();
            state["error"] = outcome.err().map(|error| error.to_string()).into();
        });
    }
}

impl Jobs {
    pub fn new(background: Arc<dyn BackgroundJobs>, channels: &Channels) -> Self {
        let slot = |topic: &'static str| {
            channels.feed.publish(topic, &json!({ "is_running": false }));
            JobSlot { topic, channels: channels.clone(), last: Mutex::new(None) }
        };
        Self { background, ladder: slot("ladder"), training: slot("training") }
    }

    pub fn handle(&self, request: JobRequest) {
        let background = self.background.clone();
        match request {
            JobRequest::StartLadder => self.ladder.start(move |job| background.run_ladder(job)),
            JobRequest::StopLadder => self.ladder.stop(),
            JobRequest::StartTraining { script, minutes } => self.training.start(move |job| {
                job.change(|state| {
                    state["entrant"] = script.into();
                    state["minutes"] = minutes.into();
                });
                let contestants = job.channels.entrants().contestants;
                let live = contestants.get(script).and_then(|contestant| contestant.live());
                background.train(live.ok_or_else(|| Error::input("that entrant is no script"))?.spec(), minutes, job)
            }),
            JobRequest::StopTraining => self.training.stop(),
        }
    }

    /// Stops both jobs and waits for their threads, which gives training time to save its model.
    pub fn stop_and_wait(&self) {
        for slot in [&self.ladder, &self.training] {
            slot.stop();
            if let Some((_, thread)) = slot.last().take() {
                let _ = thread.join();
            }
        }
    }
}

impl JobSlot {
    fn start(&self, work: impl FnOnce(&JobHandle) -> Result<()> + Send + 'static) {
        let mut last = self.last();
        if last.as_ref().is_some_and(|(_, thread)| !thread.is_finished()) {
            return;
        }
        let job = JobHandle {
            rules: self.channels.entrants().config.rules,
            topic: self.topic,
            state: Arc::default(),
            is_stopped: Arc::default(),
            channels: self.channels.clone(),
        };
        job.change(|state| *state = json!({ "is_running": true }));
        let own = job.clone();
        match threads::spawn(move || own.end(work(&own))) {
            Ok(thread) => *last = Some((job, thread)),
            Err(error) => job.end(Err(error)),
        }
    }

    fn stop(&self) {
        if let Some((job, _)) = &*self.last() {
            job.is_stopped.store(true, Ordering::Relaxed);
        }
    }

    fn last(&self) -> MutexGuard<'_, Option<(JobHandle, JoinHandle<()>)>> {
        threads::lock(&self.last)
    }
}

fn rung_json(rung: &LadderRow) -> Value {
    let trend = rung.trend.as_ref();
    let trend = trend.map(|own| json!({ "lead": own.lead.value, "error": own.lead.error, "is_better": own.is_better }));
    json!({
        "name": rung.name,
        "is_current": rung.is_current,
        "merit": rung.merit.value,
        "merit_error": rung.merit.error,
        "games": rung.games,
        "points": rung.points,
        "mean_score": rung.mean_score,
        "forfeits": rung.forfeits,
        "trend": trend,
    })
}
