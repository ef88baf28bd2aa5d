//! Runs a player on its own thread, so that it can ponder (search ahead) while the bot waits for the frontend.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use plotwright_core::{Error, Move, Player, PonderListener, PonderUpdate, Result, Turn, threads};
use plotwright_games::tetris::modes::TetrisPosition;

pub struct Ponderer {
    requests: Sender<Request>,
    task: Option<Task>,
    thread: Option<JoinHandle<()>>,
}

enum Request {
    Think { position: TetrisPosition, halt: Arc<AtomicBool>, thoughts: Sender<Result<PonderUpdate>> },
    Play(Move),
    End,
}

/// The search of one position. Dropping it cancels the search.
struct Task {
    halt: Arc<AtomicBool>,
    thoughts: Receiver<Result<PonderUpdate>>,
    latest: Option<Result<PonderUpdate>>,
}

impl Ponderer {
    pub fn start(player: Box<dyn Player>) -> Result<Self> {
        let (requests, inbox) = mpsc::channel();
        let thread = threads::spawn(move || serve_requests(player, &inbox))?;
        Ok(Self { requests, task: None, thread: Some(thread) })
    }

    pub fn think_about(&mut self, position: TetrisPosition) {
        let halt = Arc::new(AtomicBool::new(false));
        let (sender, thoughts) = mpsc::channel();
        self.task = Some(Task { halt: halt.clone(), thoughts, latest: None });
        let _ = self.requests.send(Request::Think { position, halt, thoughts: sender });
    }

    pub fn rest(&mut self) {
        self.task = None;
    }

    pub fn play(&mut self, mv: Move) {
        self.rest();
        let _ = self.requests.send(Request::Play(mv));
    }

    /// The best move found so far. It blocks only until the first, small search has finished.
    pub fn best_so_far(&mut self) -> Result<PonderUpdate> {
        let has_stopped = || Error::input("the script has stopped thinking");
        let task = self.task.as_mut().ok_or_else(has_stopped)?;
        if task.latest.is_none() {
            task.latest = task.thoughts.recv().ok();
        }
        task.latest = task.thoughts.try_iter().last().or(task.latest.take());
        task.latest.clone().ok_or_else(has_stopped)?
    }
}

/// Joins the thread, so that the script's last output is not lost.
impl Drop for Ponderer {
    fn drop(&mut self) {
        self.rest();
        let _ = self.requests.send(Request::End);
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

fn serve_requests(mut player: Box<dyn Player>, requests: &Receiver<Request>) {
    for request in requests {
        match request {
            Request::End => return,
            Request::Play(mv) => player.note_played(mv),
            Request::Think { halt, .. } if halt.load(Relaxed) => {}
            Request::Think { position, halt, thoughts } => {
                let mut hear = |thought: PonderUpdate| drop(thoughts.send(Ok(thought)));
                let turn = Turn { position: &position, seat: 0 };
                if let Err(error) = player.ponder(turn, &mut PonderListener { halt: &halt, hear: &mut hear }) {
                    let _ = thoughts.send(Err(error));
                }
            }
        }
    }
}
