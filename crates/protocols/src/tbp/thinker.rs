//! A player on a thread of its own, which thinks while the bot waits for the frontend.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use plotwright_core::{Error, Listener, Move, Player, Result, Thought, Turn, threads};
use plotwright_games::tetris::modes::position::Wells;

pub struct Thinker {
    orders: Sender<Order>,
    task: Option<Task>,
    thread: Option<JoinHandle<()>>,
}

enum Order {
    Think { position: Wells, halt: Arc<AtomicBool>, thoughts: Sender<Result<Thought>> },
    Play(Move),
    End,
}

/// The thinking about one position. Dropping it halts that.
struct Task {
    halt: Arc<AtomicBool>,
    thoughts: Receiver<Result<Thought>>,
    latest: Option<Result<Thought>>,
}

impl Thinker {
    pub fn start(player: Box<dyn Player>) -> Result<Self> {
        let (orders, inbox) = mpsc::channel();
        let thread = threads::spawn(move || obey(player, &inbox))?;
        Ok(Self { orders, task: None, thread: Some(thread) })
    }

    pub fn think_about(&mut self, position: Wells) {
        let halt = Arc::new(AtomicBool::new(false));
        let (sender, thoughts) = mpsc::channel();
        self.task = Some(Task { halt: halt.clone(), thoughts, latest: None });
        let _ = self.orders.send(Order::Think { position, halt, thoughts: sender });
    }

    pub fn rest(&mut self) {
        self.task = None;
    }

    pub fn play(&mut self, mv: Move) {
        self.rest();
        let _ = self.orders.send(Order::Play(mv));
    }

    /// Waits only if not even the first, small search has ended.
    pub fn best_so_far(&mut self) -> Result<Thought> {
        let has_stopped = || Error::input("the script has stopped thinking");
        let task = self.task.as_mut().ok_or_else(has_stopped)?;
        if task.latest.is_none() {
            task.latest = task.thoughts.recv().ok();
        }
        task.latest = task.thoughts.try_iter().last().or(task.latest.take());
        task.latest.clone().ok_or_else(has_stopped)?
    }
}

/// Waits for the player, so that what its script last printed is not lost.
impl Drop for Thinker {
    fn drop(&mut self) {
        self.rest();
        let _ = self.orders.send(Order::End);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.halt.store(true, Relaxed);
    }
}

fn obey(mut player: Box<dyn Player>, orders: &Receiver<Order>) {
    for order in orders {
        match order {
            Order::End => return,
            Order::Play(mv) => player.note_played(mv),
            Order::Think { halt, .. } if halt.load(Relaxed) => {}
            Order::Think { position, halt, thoughts } => {
                let mut hear = |thought: Thought| drop(thoughts.send(Ok(thought)));
                let turn = Turn { position: &position, seat: 0 };
                if let Err(error) = player.ponder(turn, &mut Listener { halt: &halt, hear: &mut hear }) {
                    let _ = thoughts.send(Err(error));
                }
            }
        }
    }
}
