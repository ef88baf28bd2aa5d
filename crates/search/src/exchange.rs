//! How the threads of one alpha-beta or MCTS search tell each other what they have found.
//!
//! They share no memory. Each has its own table or tree, and after every so many nodes it sends the others its findings
//! and takes in theirs.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread;

use plotwright_core::threads;

const NODES_BETWEEN_REPORTS: u64 = 256;
/// A report is usually on its way, and sleeping takes longer than it does to come, so a thread first looks this often.
const LOOKS_BEFORE_SLEEPING: usize = 200;

#[derive(Clone, Copy)]
pub enum Pace {
    /// Each thread takes the reports that have come. None ever waits, but what it knows depends on timing.
    Free,
    /// Each thread waits for the others' reports from `lag` trades ago, so that a seed repeats the search. All then go
    /// at the speed of the slowest.
    InStep { lag: u64 },
}

/// One thread's link to the others. Thread 0 is the *lead*, whose result is the search's.
pub struct Exchange<T> {
    pub thread: usize,
    pub threads: usize,
    /// What this thread has found since its last report.
    pub findings: Vec<T>,
    outboxes: Vec<Sender<Arc<Report<T>>>>,
    /// The lead's comes first.
    inboxes: Vec<Receiver<Arc<Report<T>>>>,
    pace: Pace,
    /// The count of all threads' nodes when this one last reported.
    reported_at: u64,
    trades: u64,
}

struct Report<T> {
    nodes: u64,
    findings: Vec<T>,
}

impl<T> Exchange<T> {
    pub fn alone() -> Self {
        Self::unlinked(0, 1, Pace::Free)
    }

    fn unlinked(thread: usize, threads: usize, pace: Pace) -> Self {
        let (findings, outboxes, inboxes) = Default::default();
        Self { thread, threads, findings, outboxes, inboxes, pace, reported_at: 0, trades: 0 }
    }

    /// The node count at which to call `trade`.
    #[inline]
    pub fn due_at(&self) -> u64 {
        if self.threads == 1 { u64::MAX } else { self.reported_at + NODES_BETWEEN_REPORTS }
    }

    /// Reports, then hands the others' findings to `learn` and adds their nodes to `nodes`. Returns false if the lead
    /// has ended the search.
    pub fn trade(&mut self, nodes: &mut u64, mut learn: impl FnMut(&T)) -> bool {
        self.report(*nodes);
        self.trades += 1;
        for (place, inbox) in self.inboxes.iter().enumerate() {
            let has_ended = match self.pace {
                Pace::InStep { lag } if self.trades <= lag => false,
                Pace::InStep { .. } => next_report(inbox).map(|report| report.hand_over(nodes, &mut learn)).is_none(),
                Pace::Free => loop {
                    match inbox.try_recv() {
                        Ok(report) => report.hand_over(nodes, &mut learn),
                        Err(why) => break why == TryRecvError::Disconnected,
                    }
                },
            };
            if has_ended && place == 0 && self.thread > 0 {
                return false;
            }
        }
        self.reported_at = *nodes;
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
            self.reported_at = *nodes;
            self.report(*nodes);
            for report in self.inboxes.iter().filter_map(next_report) {
                report.hand_over(nodes, &mut learn);
                is_any_working = true;
            }
        }
    }

    fn report(&mut self, nodes: u64) {
        let room = Vec::with_capacity(self.findings.len());
        let findings = std::mem::replace(&mut self.findings, room);
        let report = Arc::new(Report { nodes: nodes - self.reported_at, findings });
        self.outboxes.retain(|outbox| outbox.send(report.clone()).is_ok());
    }
}

/// Waits for a report. Returns `None` if its thread has ended.
fn next_report<T>(inbox: &Receiver<T>) -> Option<T> {
    for _ in 0..LOOKS_BEFORE_SLEEPING {
        match inbox.try_recv() {
            Err(TryRecvError::Empty) => thread::yield_now(),
            received => return received.ok(),
        }
    }
    inbox.recv().ok()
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
    pace: Pace,
    help: impl Fn(H, Exchange<T>) + Sync,
    lead: impl FnOnce(Exchange<T>) -> R,
) -> R {
    let count = helpers.len() + 1;
    if count == 1 {
        return lead(Exchange::alone());
    }
    let mut exchanges: Vec<Exchange<T>> = (0..count).map(|thread| Exchange::unlinked(thread, count, pace)).collect();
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
