//! How soon `plotwright lsp` answers a change with its diagnostics, and a request with its completions.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use lsp_types::Url;
use serde_json::{Value, json};

const CHANGES: usize = 40;
/// Long enough for the server to start a game, which the next change then calls off.
const PAUSE: Duration = Duration::from_millis(320);
const FILES: [&str; 8] = [
    "strategies/tetris/tactician.rhai",
    "strategies/tetris/duelist.rhai",
    "strategies/tetris/neural.rhai",
    "strategies/2048/expectimax.rhai",
    "strategies/2048/scholar.rhai",
    "strategies/holdem/shark.rhai",
    "games/connect4.game.rhai",
    "games/holdem.game.rhai",
];

struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plotwright"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor = Self { output: BufReader::new(server.stdout.take().unwrap()), server };
        editor.request("initialize", json!({ "capabilities": {} }));
        editor
    }

    fn time(&mut self, message: Message, is_answer: impl Fn(&Message) -> bool) -> Duration {
        let started = Instant::now();
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        while !is_answer(&Message::read(&mut self.output).unwrap().unwrap()) {}
        started.elapsed()
    }

    fn request(&mut self, method: &str, params: Value) -> Duration {
        self.time(Request::new(1.into(), method.into(), params).into(), |message| {
            matches!(message, Message::Response(_))
        })
    }

    fn change(&mut self, address: &Url, version: usize, text: &str) -> Duration {
        let params =
            json!({ "textDocument": { "uri": address, "version": version }, "contentChanges": [{ "text": text }] });
        let is_answer =
            |message: &Message| matches!(message, Message::Notification(note) if note.params["version"] == version);
        self.time(Notification::new("textDocument/didChange".into(), params).into(), is_answer)
    }
}

fn spread(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("median {:.1?}, worst {:.1?}", times[times.len() / 2], times[times.len() - 1])
}

fn main() {
    for file in FILES {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        let address = Url::from_file_path(&path).unwrap();
        let text = std::fs::read_to_string(path).unwrap();
        let mut editor = Editor::start();
        let first = editor.change(&address, 0, &text);
        let mut changes = Vec::new();
        let mut completions = Vec::new();
        for version in 1..=CHANGES {
            std::thread::sleep(PAUSE);
            // Every other text does not parse.
            let added = if version % 2 == 0 { "// typed" } else { "fn typed(state) { state." };
            changes.push(editor.change(&address, version, &format!("{text}{added}")));
            let position = json!({ "line": text.lines().count(), "character": added.len() });
            let params = json!({ "textDocument": { "uri": address }, "position": position });
            completions.push(editor.request("textDocument/completion", params));
        }
        println!("{file}: opened in {first:.1?}; a change, {}; completion, {}", spread(changes), spread(completions));
        editor.server.kill().unwrap();
        editor.server.wait().unwrap();
    }
}
