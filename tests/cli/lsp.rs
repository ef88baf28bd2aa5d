//! The language server, through the protocol. In a text, `§` marks the cursor.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::ChildStdout;

use lsp_server::{Message, Notification, Request};
use lsp_types::Url;
use serde_json::{Value, json};

use crate::{Desk, Running};

const START: &str = "const EXTENDS = \"dellacherie\";\n";

struct Editor {
    desk: Desk,
    server: Running,
    output: BufReader<ChildStdout>,
    heard: VecDeque<Notification>,
    version: i32,
}

impl Editor {
    fn start(desk: Desk) -> Self {
        let documents = json!({
            "hover": { "contentFormat": ["markdown"] },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        });
        Self::with_abilities(desk, json!({ "textDocument": documents }))
    }

    fn with_abilities(desk: Desk, capabilities: Value) -> Self {
        let mut server = desk.spawn("lsp");
        let output = BufReader::new(server.0.stdout.take().unwrap());
        let mut editor = Self { desk, server, output, heard: VecDeque::new(), version: 0 };
        assert_eq!(editor.request("shutdown", json!(null)).unwrap_err(), -32002);
        editor.request("initialize", json!({ "capabilities": capabilities })).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    fn address(&self, name: &str) -> Url {
        Url::from_file_path(self.desk.path(name)).unwrap()
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.0.stdin.as_mut().unwrap()).unwrap();
    }

    /// The error is its code.
    fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.server.0.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            match Message::read(&mut self.output).unwrap().unwrap() {
                Message::Response(response) => return response.response_result.map_err(|error| error.code),
                Message::Notification(heard) => self.heard.push_back(heard),
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    /// The library's reader cannot take a null `id`.
    fn next_as_json(&mut self) -> Value {
        let head: Vec<String> = (&mut self.output).lines().map(Result::unwrap).take(2).collect();
        let mut body = vec![0; head[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn hear(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.heard.iter().position(|heard| is_wanted(&heard.params)) {
            return self.heard.remove(index).unwrap().params;
        }
        let Some(Message::Notification(heard)) = Message::read(&mut self.output).unwrap() else { panic!() };
        self.heard.push_back(heard);
        self.hear(is_wanted)
    }

    fn open(&mut self, name: &str, text: &str) {
        self.version += 1;
        let document =
            json!({ "uri": self.address(name), "languageId": "rhai", "version": self.version, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn change(&mut self, name: &str, text: &str) {
        self.version += 1;
        let document = json!({ "uri": self.address(name), "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// The next that are published for the file.
    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let address = self.address(name);
        self.hear(|params| params["uri"] == address.as_str())["diagnostics"].as_array().unwrap().clone()
    }

    fn ask(&mut self, method: &str, name: &str, text: &str) -> Value {
        self.change(name, &text.replace('§', ""));
        let params = json!({ "textDocument": { "uri": self.address(name) }, "position": position(text, "§") });
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }
}

/// Of the first `part` in the text.
fn position(text: &str, part: &str) -> Value {
    let before = &text[..text.find(part).unwrap()];
    let line = before.rsplit('\n').next().unwrap();
    json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
}

fn labels(completions: &Value) -> Vec<&str> {
    completions.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect()
}

#[test]
fn every_mistake_of_an_unsaved_text_is_placed_past_wide_characters_and_can_be_mended() {
    let mut editor = Editor::start(Desk::new());
    let name = "größe 😀.rhai";
    let text = "\u{feff}const EXTENDS = \"dellacherie\"\r\nfn broken() { \"日本\" + }\r\n\
                const A = \"é😀\"; const WEIGHTS = #{ /* 😀😀 */ holse: A.len };\r\n";
    editor.open(name, text);
    let found = editor.diagnostics(name);
    assert_eq!(found.len(), 3, "{found:?}");
    let quick_fix =
        found.iter().find(|found| found["message"].as_str().unwrap().contains("did you mean `holes`")).unwrap();
    let range = json!({ "start": position(text, "holse"), "end": position(text, ": A") });
    assert_eq!(quick_fix["range"], range);

    let address = editor.address(name);
    let params = json!({ "textDocument": { "uri": address }, "range": range, "context": { "diagnostics": [] } });
    let fixes = editor.request("textDocument/codeAction", params).unwrap();
    assert_eq!(fixes[0]["edit"]["changes"][address.as_str()], json!([{ "range": range, "newText": "holes" }]));
    editor.change(name, START);
    assert!(editor.diagnostics(name).is_empty());
    assert!(!editor.desk.path(name).exists());
}

#[test]
fn completion_and_help_work_in_a_text_that_does_not_parse() {
    let mut editor = Editor::start(Desk::new());
    let text = format!("{START}fn evaluate(board, w) {{ \"😀é\"; (board.ho§");
    let completions = editor.ask("completion", "mine.rhai", &text);
    let holes = completions.as_array().unwrap().iter().find(|item| item["label"] == "holes").unwrap();
    assert_eq!(holes["textEdit"]["range"], json!({ "start": position(&text, "ho§"), "end": position(&text, "§") }));
    let hooks = editor.ask("completion", "mine.rhai", &format!("{START}rew§"));
    assert!(hooks.as_array().unwrap().iter().any(|item| item["textEdit"]["newText"] == "fn reward(step, w)"));

    let help = editor.ask("hover", "mine.rhai", &text.replace("ho§", "hol§es"));
    assert!(
        help["contents"]["value"].as_str().unwrap().starts_with("```rhai\nboard.holes: integer\n```\nEmpty"),
        "{help}"
    );
    let text = format!("{START}const PARAMS = #{{\n  größe: 3, // ![é](x) <b>\n}};\nfn reward(step, w) {{ w.grö§ße");
    let help = editor.ask("hover", "mine.rhai", &text);
    assert_eq!(help["contents"]["value"], "```rhai\ngröße = 3\n```\n!\\[é\\](x) \\<b\\>");
}

#[test]
fn a_definition_is_found_through_parents_imports_and_the_game() {
    let desk = Desk::new();
    let base = "const EXTENDS = \"brawler\";\n/* 😀 */ fn twice(x) { 2 * x }\nconst PARAMS = #{ /* é */ greed: 1 };";
    let helpers = "/* 😀 */ fn half(x) { x / 2 }";
    desk.write("base.rhai", base).write("lib/helpers.rhai", helpers);
    let mut editor = Editor::start(desk);
    let top = "const EXTENDS = \"base\";\nimport \"lib/helpers\" as h;\n";
    let start = json!({ "line": 0, "character": 0 });
    for (text, file, place) in [
        (format!("{top}fn f(w) {{ tw§ice(1"), "base.rhai", position(base, "twice")),
        (format!("{top}fn twice(x) {{ parent::tw§ice(x) }}"), "base.rhai", position(base, "twice")),
        (format!("{top}fn tw§ice(x) {{ x }}"), "base.rhai", position(base, "twice")),
        (format!("{top}fn f(w) {{ w.gr§eed"), "base.rhai", position(base, "greed")),
        (format!("{top}fn f(w) {{ h::ha§lf(1"), "lib/helpers.rhai", position(helpers, "half")),
        (top.replace("base", "ba§se"), "base.rhai", start.clone()),
        (top.replace("lib", "l§ib"), "lib/helpers.rhai", start),
    ] {
        let found = editor.ask("definition", "mine.rhai", &text);
        assert_eq!([&found["uri"], &found["range"]["start"]], [&json!(editor.address(file)), &place], "{text}");
    }
    for (text, definition) in [
        (format!("{top}fn f(w) {{ sha§pe(1"), "shape(board, w) {"),
        ("const GAME = \"connect4\"; fn f(board) { board.state.di§scs".to_owned(), "discs: (0"),
    ] {
        let found = editor.ask("definition", "mine.rhai", &text);
        let copy = Url::parse(found["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
        assert_eq!(found["range"]["start"], position(&std::fs::read_to_string(copy).unwrap(), definition));
    }
    editor.request("shutdown", json!(null)).unwrap();
    editor.notify("exit", json!(null));
    assert!(editor.server.0.wait().unwrap().success());
}

#[test]
fn a_line_that_keeps_a_hook_from_compiling_is_marked() {
    let mut editor = Editor::start(Desk::new());
    let text = format!(
        "{START}fn evaluate(board, w) {{\n  print(1);\n  0\n}}\n\
         fn choose(turn, w) {{\n  let word = `é${{turn.score}}`;\n}}"
    );
    editor.open("mine.rhai", &text);
    let lines = |found: Vec<Value>| -> Vec<Value> {
        assert!(found.iter().all(|found| found["message"].as_str().unwrap().contains("interpreted")), "{found:?}");
        found.iter().map(|found| json!([found["range"]["start"]["line"], found["severity"]])).collect()
    };
    assert_eq!(lines(editor.diagnostics("mine.rhai")), [json!([2, 2])]);
    assert_eq!(lines(editor.diagnostics("mine.rhai")), [json!([2, 2]), json!([6, 3])]);
}

#[test]
fn an_unsaved_parent_or_file_of_helpers_counts_for_those_that_load_it() {
    let desk = Desk::new();
    let mine = "const EXTENDS = \"base\";\nimport \"helpers\" as h;\nfn evaluate(board, w) { h::cost(board) }";
    desk.write("mine.rhai", mine).write("base.rhai", START).write("helpers.rhai", "fn cost(board) { 0 }");
    let mut editor = Editor::start(desk);
    editor.open("mine.rhai", mine);
    assert!(editor.diagnostics("mine.rhai").is_empty());
    editor.open("helpers.rhai", "fn cost(board) { board.holse }");
    assert_eq!(editor.diagnostics("helpers.rhai").len(), 1);
    let found = editor.diagnostics("mine.rhai").remove(0);
    assert_eq!(found["range"]["start"], position(mine, "\"helpers\""));
    assert_eq!(found["relatedInformation"][0]["location"]["uri"], editor.address("helpers.rhai").as_str());

    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.address("helpers.rhai") } }));
    assert!(editor.diagnostics("helpers.rhai").is_empty() && editor.diagnostics("mine.rhai").is_empty());
    assert!(labels(&editor.ask("completion", "helpers.rhai", "fn cost(board) { board.§")).contains(&"holes"));
    editor.open("unused.rhai", "fn half(x) { x / 2 }");
    assert!(editor.diagnostics("unused.rhai").is_empty());
}

#[test]
fn a_game_is_checked_and_then_played() {
    let mut editor = Editor::start(Desk::new());
    let game = "const SEATS = 1;\nfn start() { #{ total: 0 } }\n\
                fn moves(state) { if state.total < 3 { [1] } else { [] } }\n\
                fn payoff(state, seat) { 0 }\nfn play(state, move) { state.total += move; state }";
    editor.open("count.game.rhai", &game.replace("total <", "totl <"));
    assert!(editor.diagnostics("count.game.rhai")[0]["message"].as_str().unwrap().contains("did you mean `total`?"));
    editor.change("count.game.rhai", &game.replace("{ 0 }", "{ print(1); 0 }"));
    assert!(editor.diagnostics("count.game.rhai")[0]["message"].as_str().unwrap().contains("interpreted"));
    editor.change("count.game.rhai", &game.replace("state }", "if state.total == 2 { throw \"é\"; } state }"));
    assert!(editor.diagnostics("count.game.rhai").is_empty());
    assert_eq!(editor.diagnostics("count.game.rhai")[0]["range"]["start"]["line"], 4);
}

#[test]
fn a_runaway_top_level_is_reported_and_holds_nothing_up() {
    let mut editor = Editor::start(Desk::new());
    let runaway = format!("{START}let n = 0;\nloop {{ n += 1; }}\n");
    editor.open("mine.rhai", &runaway);
    assert!(editor.diagnostics("mine.rhai")[0]["message"].as_str().unwrap().contains("budget"));
    assert!(labels(&editor.ask("completion", "mine.rhai", &format!("{runaway}fn §"))).contains(&"reward"));
    editor.change("mine.rhai", START);
    let version = editor.version;
    assert_eq!(editor.hear(|params| params["version"] == version)["diagnostics"], json!([]));
}

#[test]
fn a_bad_message_is_refused_and_the_next_is_answered() {
    let mut editor = Editor::start(Desk::new());
    for (body, code) in [("{ not json".to_owned(), -32700), ("[]".to_owned(), -32600), (" ".repeat(17 << 20), -32600)] {
        write!(editor.server.0.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        assert_eq!(editor.hear(|params| params["message"].is_string())["type"], 1);
        let refusal = editor.next_as_json();
        assert!(refusal.get("id") == Some(&Value::Null) && refusal["error"]["code"] == code, "{refusal}");
    }
    assert_eq!(editor.request("textDocument/rename", json!({})).unwrap_err(), -32601);
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err(), -32602);
    editor.open("big.rhai", &"// é\n".repeat(200_000));
    assert!(editor.diagnostics("big.rhai")[0]["message"].as_str().unwrap().contains("limit of 1 MiB"));
    editor.open("mine.rhai", START);
    let far =
        json!({ "textDocument": { "uri": editor.address("mine.rhai") }, "position": { "line": 99, "character": 99 } });
    assert!(editor.request("textDocument/completion", far).unwrap().is_array());
}

#[test]
fn an_editor_gets_only_what_it_has_said_that_it_can_take() {
    let watching = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = Editor::with_abilities(Desk::new(), watching);
    assert_eq!(editor.next_as_json()["params"]["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
    editor.open("mine.rhai", &format!("{START}const WEIGHTS = #{{ holse: 1 }};"));
    let range = editor.diagnostics("mine.rhai")[0]["range"].clone();
    let document = json!({ "uri": editor.address("mine.rhai") });
    let params = json!({ "textDocument": document, "range": range, "context": { "diagnostics": [] } });
    assert_eq!(editor.request("textDocument/codeAction", params).unwrap(), json!([]));
    let outline = editor.request("textDocument/documentSymbol", json!({ "textDocument": document })).unwrap();
    assert_eq!(outline[0]["location"]["uri"], document["uri"]);
}

#[test]
fn an_old_version_that_is_open_from_git_does_not_stand_in_for_the_file() {
    let desk = Desk::new();
    desk.write("base.rhai", format!("{START}fn helper() {{ 1 }}"));
    let mut editor = Editor::start(desk);
    let address = format!("git:{}?HEAD", editor.address("base.rhai").path());
    let old = json!({ "uri": address, "languageId": "rhai", "version": 1, "text": START });
    editor.notify("textDocument/didOpen", json!({ "textDocument": old }));
    editor.open("mine.rhai", "const EXTENDS = \"base.rhai\"; fn evaluate(board, w) { helper() }");
    assert_eq!(editor.diagnostics("mine.rhai"), [Value::Null; 0]);
}
