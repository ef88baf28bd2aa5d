//! Both ends of a cluster. `plotwright._cluster` sends the jobs, and `plotwright._worker` receives them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use plotwright::{Error, Executor, Job, JobQueue, JobResult, PackedLineup, Registry, Result};
use plotwright_core::cancel;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::errors::guarded;
use crate::keywords::Argument;
use crate::running;

/// A `plotwright._cluster.Cluster`.
pub struct Cluster(Py<PyAny>);

/// A `plotwright._cluster.Queue`.
struct Queue {
    object: Py<PyAny>,
    slots: usize,
}

/// The files of a lineup, as a queue sees them.
#[pyclass(frozen, module = "plotwright._core")]
pub struct Files(PackedLineup);

#[pymethods]
impl Files {
    fn read<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &py.detach(|| guarded(|| self.0.file(name)))?))
    }
}

/// Calls the Python side, whose own exceptions have a message and may have a line of help.
fn call<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T> {
    Python::attach(|py| {
        work(py).map_err(|exception| {
            if exception.is_instance_of::<PyKeyboardInterrupt>(py) {
                return cancel::error();
            }
            let value = exception.value(py);
            match value.getattr("help").and_then(|help| help.extract::<String>()) {
                Ok(help) => Error::input(value.to_string()).help(help),
                Err(_) => Error::input(format!("the cluster has failed: {exception}")),
            }
        })
    })
}

/// What the command's `--cluster` calls.
pub fn connect(address: &str, threads: Option<usize>) -> Result<Arc<dyn Executor>> {
    call(|py| {
        let cluster = py.import("plotwright._cluster")?.call_method1("for_the_command", (address, threads))?;
        Ok(Arc::new(Cluster(cluster.unbind())) as Arc<dyn Executor>)
    })
}

impl Argument for Cluster {
    fn read(_name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(value.clone().unbind()))
    }
}

impl Executor for Cluster {
    fn open(&self, lineup: PackedLineup) -> Result<Box<dyn JobQueue>> {
        call(|py| {
            let object = self.0.call_method1(py, "open", (Files(lineup),))?;
            let slots = object.call_method0(py, "slots")?.extract(py)?;
            Ok(Box::new(Queue { object, slots }) as Box<dyn JobQueue>)
        })
    }
}

impl JobQueue for Queue {
    fn slots(&self) -> usize {
        self.slots
    }

    fn submit(&mut self, number: u64, job: Job) -> Result<()> {
        let job = serde_json::to_vec(&job).unwrap_or_default();
        call(|py| self.object.call_method1(py, "submit", (number, PyBytes::new(py, &job))).map(drop))
    }

    fn wait(&mut self, timeout: Duration) -> Result<Option<(u64, JobResult)>> {
        let finished: Option<(u64, String, Vec<u8>)> = call(|py| {
            self.slots = self.object.call_method0(py, "slots")?.extract(py)?;
            self.object.call_method1(py, "wait", (timeout.as_secs_f64(),))?.extract(py)
        })?;
        let Some((number, worker, answer)) = finished else { return Ok(None) };
        let answer: Result<JobResult> = serde_json::from_slice(&answer)
            .unwrap_or_else(|cause| Err(Error::input(format!("its answer cannot be read ({cause})"))));
        answer.map(|result| Some((number, result))).map_err(|error| error.after(&format!("on the worker {worker}: ")))
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        Python::try_attach(|py| self.object.call_method0(py, "close").map(drop));
    }
}

/// Plays jobs. Jobs and their results are JSON.
#[pyclass(frozen, module = "plotwright._core")]
pub struct Worker(Arc<plotwright::Worker>);

fn parsed(job: &[u8]) -> Result<Job> {
    serde_json::from_slice(job).map_err(|cause| Error::input(format!("the job cannot be read ({cause})")))
}

#[pymethods]
impl Worker {
    #[new]
    fn new(folder: PathBuf) -> PyResult<Self> {
        guarded(|| Ok(Self(Arc::new(Registry::bundled().worker(folder)?))))
    }

    fn missing(&self, job: &[u8]) -> PyResult<Vec<String>> {
        guarded(|| Ok(self.0.missing(&parsed(job)?)))
    }

    fn store(&self, py: Python<'_>, name: &str, contents: &[u8]) -> PyResult<()> {
        py.detach(|| guarded(|| self.0.store(name, contents)))
    }

    /// Gives the job's result or its error. `listener.tick` is called as it plays, and may raise to cancel it.
    fn run(&self, job: Vec<u8>, listener: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        let worker = self.0.clone();
        running::run(listener.py(), Some(listener), move |_| {
            let answer = parsed(&job).and_then(|job| worker.run(&job));
            Ok(serde_json::to_vec(&answer).unwrap_or_default())
        })
    }

    fn stop_idle_processes(&self, py: Python<'_>) {
        py.detach(|| self.0.stop_idle_processes());
    }
}
