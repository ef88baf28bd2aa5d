//! Runs long work on a thread of its own, without the GIL. The calling thread shows its progress and listens for
//! Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use plotwright::{CancelToken, Error, ErrorKind, Progress, Result};
use plotwright_core::{cancel, threads};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::errors::{catching_panics, raised};

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// The work's end of the channel to the calling thread.
#[derive(Clone)]
pub struct Reporter(Sender<Report>);

enum Report {
    Message(String),
    Progress(Progress),
    Done,
}

impl Reporter {
    pub fn of_messages(&self) -> impl Fn(&str) + Send + Sync + use<> {
        let sender = self.0.clone();
        move |text| drop(sender.send(Report::Message(text.to_owned())))
    }

    pub fn of_progress(&self) -> impl Fn(&Progress) + Send + Sync + use<> {
        let sender = self.0.clone();
        move |progress| drop(sender.send(Report::Progress(progress.clone())))
    }
}

/// Runs `work`, and passes its reports to the `message` and `progress` methods of `listener`. While there are none, it
/// calls `tick`. An exception from any of them cancels the work.
///
/// Ctrl-C cancels the work, and raises `Interrupted` with whatever the work then returns. A second Ctrl-C stops waiting
/// for it, since an agent that is asleep or waiting for input cannot be cancelled.
pub fn run<T: Send + 'static + for<'py> IntoPyObject<'py>>(
    py: Python<'_>,
    listener: Option<&Bound<'_, PyAny>>,
    work: impl FnOnce(Reporter) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let token = CancelToken::new();
    let (sender, mut reports) = mpsc::channel();
    let (finisher, finished) = mpsc::channel();
    let job = move || {
        let _ = finisher.send(catching_panics(|| work(Reporter(sender.clone()))));
        let _ = sender.send(Report::Done);
    };
    let thread = cancel::under(&token, || threads::spawn(job)).map_err(raised)?;
    let mut stopped_by: Option<PyErr> = None;
    loop {
        let receiver = &mut reports;
        let heard = match (py.detach(move || receiver.recv_timeout(TIME_BETWEEN_LOOKS)), listener) {
            (Ok(Report::Done) | Err(RecvTimeoutError::Disconnected), _) => break,
            (Ok(report), Some(listener)) if stopped_by.is_none() => tell(listener, report),
            (Err(RecvTimeoutError::Timeout), Some(listener)) if stopped_by.is_none() => {
                listener.call_method0("tick").map(drop)
            }
            _ => Ok(()),
        };
        if let Err(exception) = heard.and_then(|()| py.check_signals()) {
            token.cancel();
            if stopped_by.is_some() {
                return Err(exception);
            }
            stopped_by = Some(exception);
        }
    }
    let _ = py.detach(|| thread.join());
    let outcome = finished.try_recv().unwrap_or_else(|_| Err(cancel::error()));
    if let Some(exception) = stopped_by.filter(|exception| !exception.is_instance_of::<PyKeyboardInterrupt>(py)) {
        return Err(exception);
    }
    match outcome {
        Ok(partial) if token.is_cancelled() => {
            let interrupted = raised(Error::new(ErrorKind::Cancelled, "interrupted"));
            interrupted.value(py).setattr("results", partial.into_py_any(py)?)?;
            Err(interrupted)
        }
        Err(error) if token.is_cancelled() => Err(raised(error.blaming(ErrorKind::Cancelled))),
        outcome => outcome.map_err(raised),
    }
}

fn tell(listener: &Bound<'_, PyAny>, report: Report) -> PyResult<()> {
    match report {
        Report::Message(text) => listener.call_method1("message", (text,)).map(drop),
        Report::Progress(Progress { stage, done, total, detail, .. }) => {
            listener.call_method1("progress", (format!("{stage:?}").to_lowercase(), done, total, detail)).map(drop)
        }
        Report::Done => Ok(()),
    }
}
