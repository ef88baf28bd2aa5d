//! How the threads of one alpha-beta or MCTS search tell each other what they have found.
//!
//! They share no memory. Each has its own table or tree, and after every so many nodes it sends the others its findings
//! and takes in theirs. What a thread knows then depends on node counts and never on timing, so a seed repeats a game.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use plotwright_core::threads;

const NODES_BETWEEN_REPORTS: u64 = 2048;

/// One thread's link to the others. Thread 0 is the *lead*, whose result is the search's.
pub struct Exchange<T> {
    pub thread: usize,
    pub threads: usize,
    /// What this thread has found since its last report.
    pub findings: Vec<T>,
    outboxes: Vec<Sender<Arc<Report<T>>>>,
    /// The lead's comes first.
    inboxes: Vec<Receiver<Arc<Report<T>>>>,
    /// The count of all threads' nodes when this one last reported, or `None` if it has not.
    reported_at: Option<u64>,
}

struct Report<T> {
    nodes: u64,
    findings: Vec<T>,
}

impl<T> Exchange<T> {
    pub fn alone() -> Self {
        Self::unlinked(0, 1)
    }

    fn unlinked(thread: usize, threads: usize) -> Self {
        Self { thread, threads, findings: Vec::new(), outboxes: Vec::new(), inboxes: Vec::new(), reported_at: None }
    }

    /// The node count at which to call `trade`.
    #[inline]
    pub fn due_at(&self) -> u64 {
        if self.threads == 1 { u64::MAX } else { self.reported_at.unwrap_or(0) + NODES_BETWEEN_REPORTS }
    }

    /// Reports, then hands the others' findings to `learn` and adds their nodes to `nodes`. Returns false if the lead
    /// has ended the search.
    pub fn trade(&mut self, nodes: &mut u64, mut learn: impl FnMut(&T)) -> bool {
        self.report(*nodes);
        // Reading one report behind means that a thread seldom has to wait.
        let inboxes = if self.reported_at.is_some() { &self.inboxes[..] } else { &[] };
        for (place, inbox) in inboxes.iter().enumerate() {
            match inbox.recv() {
                Ok(report) => report.hand_over(nodes, &mut learn),
                Err(_) if place == 0 && self.thread > 0 => return false,
                Err(_) => {}
            }
        }
        self.reported_at = Some(*nodes);
        true
    }

    /// Sends what is left to report. Call it when a helper has done its share.
    pub fn leave(mut self, nodes: u64) {
        self.report(nodes);
    }

    /// Waits for every helper to do its share, and takes in all that they find.
    pub fn gather(&mut self, nodes: &mut u64, mut learn: impl FnMut(&T)) {
        let mut is_any_working = !self.inboxes.is_empty();
        while std::mem::take(&mut is_any_working) {
            // The helpers would wait for the lead's reports, so it sends empty ones.
            self.reported_at = Some(*nodes);
            self.report(*nodes);
            for report in self.inboxes.iter().filter_map(|inbox| inbox.recv().ok()) {
                report.hand_over(nodes, &mut learn);
                is_any_working = true;
            }
        }
    }

    fn report(&mut self, nodes: u64) {
        let room = Vec::with_capacity(self.findings.len());
        let findings = std::mem::replace(&mut self.findings, room);
        let report = Arc::new(Report { nodes: nodes - self.reported_at.unwrap_or(0), findings });
        self.outboxes.retain(|outbox| outbox.send(report.clone()).is_ok());
    }
}

impl<T> Report<T> {
    fn hand_over(&self, nodes: &mut u64, learn: impl FnMut(&T)) {
        *nodes += self.nodes;
        self.findings.iter().for_each(learn);
    }
}

/// Runs `lead` on this thread, and `help` on a new one for each of the `helpers`. They stop at their next trade once
/// the lead drops its exchange.
pub fn run_together<H: Send, T: Send + Sync, R>(
    helpers: impl ExactSizeIterator<Item = H>,
    help: impl Fn(H, Exchange<T>) + Sync,
    lead: impl FnOnce(Exchange<T>) -> R,
) -> R {
    let count = helpers.len() + 1;
    if count == 1 {
        return lead(Exchange::alone());
    }
    let mut exchanges: Vec<Exchange<T>> = (0..count).map(|thread| Exchange::unlinked(thread, count)).collect();
    for from in 0..count {
        for to in (0..count).filter(|&to| to != from) {
            let (outbox, inbox) = channel();
            exchanges[from].outboxes.push(outbox);
            exchanges[to].inboxes.push(inbox);
        }
    }
    let own = exchanges.remove(0);
    thread::scope(|scope| {
        for (helper, exchange) in helpers.zip(exchanges) {
            // The others go on without a thread that cannot start.
            threads::spawn_scoped(scope, || help(helper, exchange)).ok();
        }
        lead(own)
    })
}
