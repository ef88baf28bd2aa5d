//! The feed holds the latest state of each topic. A slow page skips intermediate states, so no queue builds up.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::watch;

/// After this long without a change, an empty message tells the page that the server is still alive.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// The JSON text of each topic, by name.
type Topics = BTreeMap<&'static str, Arc<str>>;

#[derive(Clone, Default)]
pub struct Feed(watch::Sender<Topics>);

pub struct Subscription {
    topics: watch::Receiver<Topics>,
    sent: Topics,
}

impl Feed {
    pub fn publish(&self, topic: &'static str, state: &Value) {
        let json: Arc<str> = state.to_string().into();
        self.0.send_if_modified(|topics| topics.insert(topic, json.clone()).is_none_or(|before| before != json));
    }

    pub fn subscribe(&self) -> Subscription {
        let mut topics = self.0.subscribe();
        topics.mark_changed();
        Subscription { topics, sent: Topics::new() }
    }
}

impl Subscription {
    /// Waits for a change, and returns a JSON object of the changed topics. The first call returns all the topics.
    pub async fn next(&mut self) -> String {
        let _ = tokio::time::timeout(HEARTBEAT, self.topics.changed()).await;
        let latest = self.topics.borrow_and_update().clone();
        let changed = latest.iter().filter(|&(topic, json)| self.sent.get(topic) != Some(json));
        let fields: Vec<String> = changed.map(|(topic, json)| format!("\"{topic}\":{json}")).collect();
        self.sent = latest;
        format!("{{{}}}", fields.join(","))
    }
}
