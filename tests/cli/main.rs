//! The command line, run as users run it. One test binary, because each costs a link.

#[cfg(unix)]
mod bots;
mod budgets;
mod cheats;
mod check;
mod cup;
mod equilibria;
mod explain;
mod exports;
mod files;
mod games;
mod goals;
#[cfg(unix)]
mod ladder;
mod lsp;
mod manual;
mod models;
mod outside_game;
mod play;
mod positions;
mod review;
mod sandbox;
mod scenes;
mod scripts;
mod self_play;
mod serve;
#[cfg(unix)]
mod signals;
mod stored;
mod suites;
mod sweeps;
#[cfg(unix)]
mod tbp;
mod tournaments;
mod train;
mod tune;
mod update;

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_plotwright");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// An empty folder to work in.
struct Desk {
    folder: TempDir,
    program: PathBuf,
}

impl Desk {
    fn new() -> Self {
        Self::with_program(BINARY.into())
    }

    fn with_program(program: PathBuf) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split as a shell would split it.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(shlex::split(line).unwrap()).current_dir(self.folder.path());
        command
    }

    fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        let output = self.output(line);
        assert!(output.status.success(), "{line}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Standard error of a command that must succeed.
    #[track_caller]
    fn notices(&self, line: &str) -> String {
        let output = self.output(line);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{line}: {said}");
        said
    }

    #[track_caller]
    fn fails(&self, status: i32, line: &str, message: &str) {
        let output = self.output(line);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && said.contains(message), "{line}: {}\n{said}", output.status);
    }

    /// Checks that none of these processes, given by their numbers, is still running.
    #[cfg(unix)]
    #[track_caller]
    fn assert_have_ended(&self, processes: &str) {
        for process in processes.split_whitespace() {
            let state = Command::new("ps").args(["-o", "stat=", "-p", process]).output().unwrap().stdout;
            assert!(matches!(state.trim_ascii().first(), None | Some(b'Z')), "process {process} is running");
        }
    }

    fn spawn(&self, line: &str) -> Running {
        Running(self.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// A folder's games in order, without their times.
    fn games(&self, folder: &str) -> Vec<Value> {
        let mut games: Vec<Value> = self
            .read(&format!("{folder}/games.jsonl"))
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        for side in games.iter_mut().flat_map(|game| game["sides"].as_array_mut().unwrap()) {
            side["microseconds"] = Value::Null;
            // Older journals lack it.
            side.as_object_mut().unwrap().shift_remove("decisions");
        }
        games.sort_by_key(|game| game["game"].as_u64());
        games
    }
}

/// Killed when it is dropped.
struct Running(Child);

impl Running {
    /// Reads standard error up to a line that holds `text`.
    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        let mut lines = BufReader::with_capacity(1, self.0.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(text)), "the command ended before it said {text:?}");
    }

    /// Ctrl-C, and then standard output.
    #[cfg(unix)]
    fn interrupt(&mut self) -> String {
        self.signal(rustix::process::Signal::INT);
        self.finish()
    }

    #[cfg(unix)]
    fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }

    /// Standard output, once the command has ended.
    fn finish(&mut self) -> String {
        let mut text = String::new();
        self.0.stdout.as_mut().unwrap().read_to_string(&mut text).unwrap();
        text
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

fn row<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["standings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {report}"))
}
