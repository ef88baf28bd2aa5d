//! Lets in only the page that was opened at the server's own address.
//!
//! Any site can make a browser send requests to this machine, and can point a name of its own at it. The token keeps
//! out those and the machine's other users, and the checks of `Host` and `Origin` hold even if the token leaks.

use axum::http::{HeaderMap, HeaderName, Uri, header};
use subtle::ConstantTimeEq;

const DEFAULT_HTTP_PORT: u16 = 80;

pub struct Guard {
    /// The server's address, as a browser writes it in the `Host` header.
    host: String,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Self {
        let host = if port == DEFAULT_HTTP_PORT { "127.0.0.1".to_owned() } else { format!("127.0.0.1:{port}") };
        // `rand::random` uses a cryptographically secure generator, seeded by the operating system.
        Self { host, token: format!("{:032x}", rand::random::<u128>()) }
    }

    pub fn address(&self) -> String {
        format!("http://{}/?token={}", self.host, self.token)
    }

    /// Checks a request's host, origin and token. The error is the message to send to the client.
    pub fn check(&self, uri: &Uri, headers: &HeaderMap) -> Result<(), &'static str> {
        let all_are = |name: HeaderName, own: &str| headers.get_all(name).iter().all(|value| value == own);
        let names_other_host = uri.authority().is_some_and(|host| host.as_str() != self.host);
        if names_other_host || !headers.contains_key(header::HOST) || !all_are(header::HOST, &self.host) {
            return Err("Refused: this server answers only at 127.0.0.1. Open the address that it printed.");
        }
        if !all_are(header::ORIGIN, &format!("http://{}", self.host)) {
            return Err("Refused: the request comes from another site.");
        }
        let token = uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("token="));
        if !bool::from(token.unwrap_or_default().as_bytes().ct_eq(self.token.as_bytes())) {
            return Err(
                "Refused: the token is missing or wrong. Open the whole address that `plotwright serve` printed.",
            );
        }
        Ok(())
    }
}
