//! Reads and writes JSON-RPC messages. The transport of `lsp_server` is not used, because it has no limit on a
//! message's length, stops at the first invalid JSON, and cannot send a response with a null `id`.

use std::io;
use std::io::{BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use plotwright_core::{Error, ErrorKind, Result, limits};
use serde_json::Value;

/// A message that could not be parsed. The server can still go on to the next one.
pub struct Malformed {
    pub code: ErrorCode,
    pub reason: String,
}

/// Reads one message, or returns `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Result<Option<Result<Message, Malformed>>> {
    let unreadable = |cause: io::Error| Error::input(format!("cannot read the editor's message: {cause}"));
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(limits::HEADER_BYTES as u64).read_line(&mut line).map_err(unreadable)? == 0 {
            return Ok(None);
        }
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None if line.trim().is_empty() => break,
            None => return Err(not_the_protocol()),
        }
    }

    let length: u64 = length.ok_or_else(not_the_protocol)?;
    let mut body = input.take(length);
    if length > limits::LSP_MESSAGE_BYTES {
        io::copy(&mut body, &mut io::sink()).map_err(unreadable)?;
        let limit = limits::LSP_MESSAGE_BYTES >> 20;
        let reason = format!("a message is larger than the limit of {limit} MiB");
        return Ok(Some(Err(Malformed { code: ErrorCode::InvalidRequest, reason })));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).map_err(unreadable)?;
    let malformed =
        |code| move |cause| Malformed { code, reason: format!("a message is not one of JSON-RPC: {cause}") };
    let json = serde_json::from_slice::<Value>(&bytes).map_err(malformed(ErrorCode::ParseError));
    Ok(Some(json.and_then(|json| serde_json::from_value(json).map_err(malformed(ErrorCode::InvalidRequest)))))
}

pub fn write(message: &Value) -> Result<()> {
    let body = message.to_string();
    let mut output = io::stdout().lock();
    let written = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
    written.map_err(|cause| Error::new(ErrorKind::Io, format!("cannot write to the editor: {cause}")))
}

fn not_the_protocol() -> Error {
    Error::input("a message does not begin with its `Content-Length`")
        .help("`plotwright lsp` is for an editor to start; docs/editors.md shows how")
}
