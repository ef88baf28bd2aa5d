//! The server's main loop, which handles the editor's requests and notifications, and the results of checks.

use std::io;
use std::sync::mpsc;
use std::sync::mpsc::SyncSender;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CodeActionParams, CompletionParams, CompletionTriggerKind, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DocumentSymbolParams, InitializeParams, Position, PublishDiagnosticsParams,
    TextDocumentPositionParams, TextDocumentSyncKind, Url,
};
use plotwright_core::cancel::CancelToken;
use plotwright_core::{Error, Result, threads};
use plotwright_language::LoadOptions;
use serde::Serialize;
use serde_json::{Value, from_value, json};

use super::answers::ClientFeatures;
use super::transport;
use super::transport::Malformed;
use super::workspace::Workspace;
use crate::editing::review::Review;

const INPUT_QUEUE_LENGTH: usize = 64;

enum Input {
    Message(Result<Message, Malformed>),
    /// The input has ended, or could not be read.
    End(Result<()>),
    Checked(Url, CancelToken, Box<Review>),
}

#[derive(PartialEq)]
enum Phase {
    Starting,
    Running,
    ShuttingDown,
}

struct Server {
    workspace: Workspace,
    phase: Phase,
}

/// Serves an editor over standard input and output until it exits. Call this on a thread with a large stack.
pub fn serve(options: LoadOptions) -> Result<()> {
    let (sender, inputs) = mpsc::sync_channel(INPUT_QUEUE_LENGTH);
    let for_reader = sender.clone();
    threads::spawn_plain(move || read_all(&for_reader))?;
    let mut server = Server { workspace: Workspace::new(options), phase: Phase::Starting };
    while let Ok(first) = inputs.recv() {
        // Handle all queued input before starting checks, so that a burst of edits is checked only once.
        for input in [first].into_iter().chain(inputs.try_iter()) {
            match input {
                Input::Message(Ok(Message::Request(request))) => send(server.handle_request(request).into())?,
                Input::Message(Ok(Message::Notification(note))) if note.method == "exit" => return server.exit(),
                Input::Message(Ok(Message::Notification(note))) => server.handle_notification(note)?,
                Input::Message(Ok(Message::Response(_))) => {}
                Input::Message(Err(malformed)) => refuse(malformed)?,
                Input::End(outcome) => return outcome,
                Input::Checked(_, cancellation, _) if cancellation.is_cancelled() => {}
                Input::Checked(uri, _, result) => {
                    if let Some(diagnostics) = server.workspace.store_result(uri, *result) {
                        publish(diagnostics)?;
                    }
                }
            }
        }
        server.start_checks(&sender)?;
    }
    Ok(())
}

fn read_all(inputs: &SyncSender<Input>) {
    let mut input = io::stdin().lock();
    loop {
        match transport::read(&mut input) {
            Ok(Some(message)) => drop(inputs.send(Input::Message(message))),
            Ok(None) => return drop(inputs.send(Input::End(Ok(())))),
            Err(error) => return drop(inputs.send(Input::End(Err(error)))),
        }
    }
}

impl Server {
    fn handle_request(&mut self, Request { id, method, params }: Request) -> Response {
        let refusal = |code: ErrorCode, message: String| Response::new_err(id.clone(), code as i32, message);
        if self.phase == Phase::Starting && method != "initialize" {
            return refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first".to_owned());
        }
        if self.phase == Phase::ShuttingDown {
            return refusal(ErrorCode::InvalidRequest, "the server is shutting down".to_owned());
        }
        let result = match method.as_str() {
            "initialize" => from_value(params).map(|params| self.initialize(&params)),
            "shutdown" => {
                self.phase = Phase::ShuttingDown;
                Ok(Value::Null)
            }
            "textDocument/completion" => from_value(params).map(|params| self.complete(&params)),
            "textDocument/hover" => from_value(params).map(|at: TextDocumentPositionParams| {
                let answers = self.workspace.answers(&at.text_document.uri, at.position);
                json!(answers.and_then(|(answers, offset)| answers.hover(offset)))
            }),
            "textDocument/definition" => from_value(params).map(|at: TextDocumentPositionParams| {
                json!(self.workspace.definition(&at.text_document.uri, at.position))
            }),
            "textDocument/codeAction" => from_value(params).map(|params: CodeActionParams| {
                json!(self.workspace.quick_fixes(&params.text_document.uri, params.range))
            }),
            "textDocument/documentSymbol" => from_value(params).map(|params: DocumentSymbolParams| {
                let answers = self.workspace.answers(&params.text_document.uri, Position::default());
                json!(answers.map(|(answers, _)| answers.outline(&params.text_document.uri)))
            }),
            _ => return refusal(ErrorCode::MethodNotFound, format!("there is no method `{method}`")),
        };
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err(cause) => refusal(ErrorCode::InvalidParams, cause.to_string()),
        }
    }

    fn initialize(&mut self, params: &InitializeParams) -> Value {
        self.phase = Phase::Running;
        self.workspace.features = ClientFeatures::of(&params.capabilities);
        let has_fixes = self.workspace.features.has_code_actions;
        json!({
            "serverInfo": { "name": "plotwright", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
                "completionProvider": { "triggerCharacters": [".", ":", "\""] },
                "hoverProvider": true,
                "definitionProvider": true,
                "documentSymbolProvider": true,
                "codeActionProvider": if has_fixes { json!({ "codeActionKinds": ["quickfix"] }) } else { json!(false) },
            },
        })
    }

    fn complete(&mut self, params: &CompletionParams) -> Value {
        let at = &params.text_document_position;
        let trigger = params.context.as_ref().map(|context| context.trigger_kind);
        let is_unasked = trigger == Some(CompletionTriggerKind::TRIGGER_CHARACTER);
        let answers = self.workspace.answers(&at.text_document.uri, at.position);
        json!(answers.map(|(answers, offset)| answers.completions(offset, is_unasked)))
    }

    fn handle_notification(&mut self, Notification { method, params }: Notification) -> Result<()> {
        if self.phase != Phase::Running {
            return Ok(());
        }
        let mut closed = None;
        let parsed = match method.as_str() {
            "initialized" if self.workspace.features.watches_files => return watch_files(),
            "textDocument/didOpen" => from_value(params).map(|DidOpenTextDocumentParams { text_document }| {
                self.workspace.set_text(text_document.uri, text_document.version, &text_document.text);
            }),
            "textDocument/didChange" => from_value(params).map(|params: DidChangeTextDocumentParams| {
                if let Some(change) = params.content_changes.last() {
                    self.workspace.set_text(params.text_document.uri, params.text_document.version, &change.text);
                }
            }),
            "textDocument/didClose" => from_value(params).map(|DidCloseTextDocumentParams { text_document }| {
                self.workspace.close(&text_document.uri);
                closed = Some(text_document.uri);
            }),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.workspace.recheck_all();
                Ok(())
            }
            _ => Ok(()),
        };
        if let Err(cause) = parsed {
            return show_error(&Error::input(format!("`{method}` cannot be read: {cause}")));
        }
        closed.map_or(Ok(()), |uri| publish(PublishDiagnosticsParams::new(uri, Vec::new(), None)))
    }

    fn start_checks(&mut self, inputs: &SyncSender<Input>) -> Result<()> {
        for (uri, check) in self.workspace.take_due_checks() {
            let inputs = inputs.clone();
            threads::spawn(move || {
                let checked = |result| Input::Checked(uri.clone(), check.cancellation.clone(), Box::new(result));
                check.run(|result| drop(inputs.send(checked(result))));
            })?;
        }
        Ok(())
    }

    fn exit(&self) -> Result<()> {
        if self.phase != Phase::ShuttingDown {
            return Err(Error::input("the editor sent `exit` before `shutdown`"));
        }
        Ok(())
    }
}

fn publish(diagnostics: PublishDiagnosticsParams) -> Result<()> {
    notify("textDocument/publishDiagnostics", diagnostics)
}

fn show_error(error: &Error) -> Result<()> {
    notify("window/showMessage", json!({ "type": lsp_types::MessageType::ERROR, "message": error.message() }))
}

fn notify(method: &str, params: impl Serialize) -> Result<()> {
    send(Notification::new(method.to_owned(), params).into())
}

/// Answers a message that could not be parsed. JSON-RPC requires an error response with a null `id`.
fn refuse(Malformed { code, reason }: Malformed) -> Result<()> {
    show_error(&Error::input(&reason))?;
    transport::write(&json!({ "jsonrpc": "2.0", "id": null, "error": { "code": code as i32, "message": reason } }))
}

/// Asks the editor to notify the server when a script, data file or model changes on disk.
fn watch_files() -> Result<()> {
    let options = json!({ "watchers": [{ "globPattern": "**/*.{rhai,json,safetensors}" }] });
    let registration =
        json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
    let params = json!({ "registrations": [registration] });
    send(Request::new("watch".to_owned().into(), "client/registerCapability".to_owned(), params).into())
}

fn send(message: Message) -> Result<()> {
    let mut message = json!(message);
    message["jsonrpc"] = "2.0".into();
    transport::write(&message)
}
