//! Training a network: fitted value iteration on the boards after moves.
//!
//! Nearly all the work is in playing and in finding targets, which each thread does with a copy of the network. It
//! then takes its turn to teach them to the one network, and takes a new copy.

mod adam;
mod curve;
mod episode;
mod objective;
mod pupil;
mod student;
mod teacher;

use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::Level;
use plotwright_core::cancel::CancelToken;
use plotwright_core::{Result, Rng};
use plotwright_model::{Floats, Network, NetworkShape};

use self::curve::Curve;
use self::episode::{Episode, Purpose};
use self::student::Student;
use self::teacher::Teacher;
use super::learner::{Learner, Plan};
use super::progress::Progress;

/// Boards of one game are much alike, so lessons come from many in turn.
const GAMES_AT_ONCE: usize = 128;
const BOARDS_TO_SIZE_UP_INPUTS: usize = 2000;
const GAMES_TO_SIZE_UP_INPUTS: u64 = 500;

pub struct NetworkLearner<'a> {
    plan: &'a Plan<'a>,
    teacher: Mutex<Teacher>,
}

impl<'a> NetworkLearner<'a> {
    pub fn new(plan: &'a Plan<'a>, shape: &NetworkShape, earlier: Option<&[f32]>) -> Result<Self> {
        let network = match earlier {
            Some(numbers) => Network::new(shape, numbers, Level::new())?,
            None => untrained(plan, shape)?,
        };
        Ok(Self { plan, teacher: Mutex::new(Teacher::new(network)) })
    }

    fn teacher(&self) -> MutexGuard<'_, Teacher> {
        self.teacher.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// With its inputs standardised by random play.
fn untrained(plan: &Plan<'_>, shape: &NetworkShape) -> Result<Network> {
    let mut rng = plan.rng(0, usize::MAX);
    let mut network = Network::untrained(shape, &mut rng)?;
    let mut student = Student::new(plan, network.duplicate()?, rng);
    for number in 0..GAMES_TO_SIZE_UP_INPUTS {
        let mut episode = Episode::start(plan, Purpose::SizingUp, &[], number, &mut student.rng)?;
        while !episode.is_over() && student.lessons.len() < BOARDS_TO_SIZE_UP_INPUTS {
            episode.advance(&mut student)?;
        }
        episode.finish(&mut student);
    }
    let boards = student.lessons.len().max(1) as f64;
    for column in 0..network.columns() {
        let values = || student.lessons.iter().map(|lesson| lesson.inputs[column]);
        let mean = values().sum::<f64>() / boards;
        let spread = (values().map(|value| (value - mean).powi(2)).sum::<f64>() / boards).sqrt();
        network.standardise(column, mean, if spread > 1e-9 * (1.0 + mean.abs()) { spread } else { 1.0 });
    }
    Ok(network)
}

impl Learner for NetworkLearner<'_> {
    fn work(&self, rng: Rng, progress: &Progress, halt: &CancelToken) -> Result<()> {
        let plan = self.plan;
        let mut student = Student::new(plan, self.teacher().network.duplicate()?, rng);
        let mut episodes: Vec<Episode> = Vec::new();
        let mut curve = Curve::new(plan);
        loop {
            while episodes.len() < GAMES_AT_ONCE
                && let Some(number) = progress.begin_game()
            {
                episodes.push(Episode::start(plan, Purpose::Learning, plan.rivals, number, &mut student.rng)?);
            }
            if episodes.is_empty() {
                return Ok(());
            }
            for episode in &mut episodes {
                if progress.is_time_up() || halt.is_cancelled() {
                    return Ok(());
                }
                episode.advance(&mut student)?;
            }
            let games_learning = episodes.len();
            for episode in episodes.extract_if(.., |episode| episode.is_over()) {
                episode.finish(&mut student);
                progress.count_game();
            }

            progress.count_moves(student.lessons.len() as u64);
            let mut teacher = self.teacher();
            teacher.teach(student.lessons.drain(..), progress.share_to_come(), &mut student.rng);
            student.network.copy_from(&teacher.network);
            drop(teacher);

            curve.advance(&mut student, games_learning, progress, || !progress.is_time_up() && !halt.is_cancelled())?;
        }
    }

    fn snapshot(&self) -> Result<Floats> {
        self.teacher().network.exported()
    }
}
