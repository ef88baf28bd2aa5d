//! The latest state of each topic. A page that reads slowly skips states, so nothing piles up for it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::watch;

/// With nothing new for this long, an empty message tells the page that the server is still there.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// Each as JSON, by name.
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
    /// A JSON object of the topics that have changed since the last one. The first has them all.
    pub async fn next(&mut self) -> String {
        let _ = tokio::time::timeout(HEARTBEAT, self.topics.changed()).await;
        let latest = self.topics.borrow_and_update().clone();
        let changed = latest.iter().filter(|&(topic, json)| self.sent.get(topic) != Some(json));
        let fields: Vec<String> = changed.map(|(topic, json)| format!("\"{topic}\":{json}")).collect();
        self.sent = latest;
        format!("{{{}}}", fields.join(","))
    }
}
