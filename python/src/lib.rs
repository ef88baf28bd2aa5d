//! `plotwright._core`, the extension module under the Python package. `python/plotwright/` holds the rest of it.

mod agents;
mod cluster;
mod environment;
mod errors;
mod game;
mod keywords;
mod pickling;
mod results;
mod running;
mod workflows;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: plotwright::MeteredAllocator = plotwright::MeteredAllocator::new();

// Calls of agents are watched and interrupted under the GIL, so a free-threaded Python must turn it on.
#[pymodule(gil_used = true)]
mod _core {
    use std::ffi::OsString;

    use plotwright_core::threads;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::agents::subjects::{Board, Rival, Step, Subject, Turn, Weights};
    #[pymodule_export]
    use crate::agents::{log_line, random_below, random_unit, read_text};
    #[pymodule_export]
    use crate::cluster::{Files, Worker};
    #[pymodule_export]
    use crate::environment::Episodes;
    #[pymodule_export]
    use crate::game::{Game, State};
    #[pymodule_export]
    use crate::keywords::Entrant;
    #[pymodule_export]
    use crate::pickling::{unpickle_game, unpickle_state};
    #[pymodule_export]
    use crate::results::{Answer, Folder, Played, Replay};
    #[pymodule_export]
    use crate::workflows::{compare, explain, exploit, play, review, test, tournament, train, tune};

    #[pymodule_export]
    const CHANCE: i64 = crate::game::CHANCE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        plotwright_language::silence_caught_panics();
        plotwright_language::python::INTERPRETER.get_or_init(|| &crate::agents::ThisPython);
        plotwright::CONNECT_TO_CLUSTER.get_or_init(|| crate::cluster::connect);
        Ok(())
    }

    /// Runs the `plotwright` command, and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
        let command = || plotwright::run_arguments(&plotwright::Registry::bundled(), arguments);
        let on_a_thread = || std::thread::scope(|scope| Ok(threads::spawn_scoped(scope, command)?.join().unwrap_or(1)));
        py.detach(on_a_thread).map_err(crate::errors::raised)
    }
}
