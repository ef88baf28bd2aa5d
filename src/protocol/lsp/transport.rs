//! Reads messages. The library's own reader takes any length on trust, and ends at the first that is not JSON.

use std::io::{self, BufRead, Read};

use lsp_server::Message;

use crate::{Error, Result, limits};

/// `None` at the end of the input. The inner error is of one message, and the next can still be read.
pub fn read(input: &mut impl BufRead) -> Result<Option<Result<Message>>> {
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
        return Ok(Some(Err(Error::input(format!("a message is larger than the limit of {limit} MiB")))));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).map_err(unreadable)?;
    let message = serde_json::from_slice(&bytes);
    Ok(Some(message.map_err(|cause| Error::input(format!("a message is not one of JSON-RPC: {cause}")))))
}

fn not_the_protocol() -> Error {
    Error::input("a message does not begin with its `Content-Length`")
        .help("`plotwright lsp` is for an editor to start; docs/editors.md shows how")
}
