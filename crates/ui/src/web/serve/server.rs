//! The HTTP server for the workbench's page, feed and requests. It listens on localhost only.

use std::convert::Infallible;
use std::io;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Request as HttpRequest, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::sse::{Event, Sse};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use futures_util::stream;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use plotwright_core::{Error, Result, cancel, limits};
use serde_json::json;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::feed::Subscription;
use super::guard::Guard;
use super::requests::{GamesRequest, Request};
use super::workbench::Workbench;
use crate::web::assets::WORKBENCH;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(limits::REQUEST_SECONDS);
const TOO_MANY_CONNECTIONS: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\ncontent-length: 21\r\n\r\nToo many connections.";
/// The Content Security Policy: the page may connect only to its own server, and no other page may frame it.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; \
                      img-src data:; connect-src 'self'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

struct ServerState {
    guard: Guard,
    /// The page is a single document, so only the feed and the requests need to be given the token.
    page: String,
    workbench: Arc<Workbench>,
    page_permits: Arc<Semaphore>,
}

/// A page that is subscribed to the feed.
struct Subscriber {
    subscription: Subscription,
    workbench: Arc<Workbench>,
    _permit: OwnedSemaphorePermit,
}

impl Server {
    /// Listens on `port`, or on any free port if that is 0.
    pub fn bind(port: u16) -> Result<Self> {
        let refusal = |cause: io::Error| {
            let error = match cause.kind() {
                ErrorKind::AddrInUse => Error::input(format!("port {port} is in use by another program")),
                _ => Error::input(format!("cannot listen on port {port}: {cause}")),
            };
            error.help("choose another `--port`, or leave it out for one that is free")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refusal)?;
        let guard = Guard::new(listener.local_addr().map_err(refusal)?.port());
        Ok(Self { listener, guard })
    }

    /// The URL to open in a browser, including the access token.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Serves the workbench until the process is interrupted.
    pub fn run(self, workbench: Arc<Workbench>) -> Result<()> {
        let page =
            WORKBENCH.render(json!({})).map_err(|cause| Error::input(format!("cannot make the page: {cause}")))?;
        let page_permits = Arc::new(Semaphore::new(limits::PAGES));
        let site = Arc::new(ServerState { guard: self.guard, page, workbench, page_permits });
        let router = Router::new()
            .route("/", get(show_page))
            .route("/feed", get(send_feed))
            .route("/request", post(post_request))
            .layer(DefaultBodyLimit::max(limits::REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(site.clone(), admit))
            .with_state(site);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let served = runtime.and_then(|runtime| runtime.block_on(accept(self.listener, router)));
        served.map_err(|cause| Error::new(plotwright_core::ErrorKind::Io, format!("cannot serve the page: {cause}")))
    }
}

async fn accept(listener: TcpListener, router: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let permits = Arc::new(Semaphore::new(limits::CONNECTIONS));
    while !cancel::is_cancelled() {
        match timeout(POLL_INTERVAL, listener.accept()).await {
            Ok(Ok((stream, _))) => {
                tokio::spawn(serve(stream, router.clone(), permits.clone().try_acquire_owned().ok()));
            }
            // Errors such as "too many open files" are temporary, so wait and try again.
            Ok(Err(_)) => tokio::time::sleep(POLL_INTERVAL).await,
            Err(_) => {}
        }
    }
    Ok(())
}

/// Serves one connection, or refuses it if it has no permit. I/O errors affect only this client and are ignored.
async fn serve(mut stream: TcpStream, router: Router, permit: Option<OwnedSemaphorePermit>) {
    if permit.is_none() {
        let _ = stream.write_all(TOO_MANY_CONNECTIONS).await;
        return;
    }
    let _ = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(REQUEST_TIMEOUT).max_buf_size(limits::HEADER_BYTES);
    let _ = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)).await;
}

async fn admit(State(site): State<Arc<ServerState>>, request: HttpRequest, next: Next) -> Response {
    let too_slow = |_| (StatusCode::REQUEST_TIMEOUT, "The request took too long to arrive.").into_response();
    let mut response = match site.guard.check(request.uri(), request.headers()) {
        Ok(()) => timeout(REQUEST_TIMEOUT, next.run(request)).await.unwrap_or_else(too_slow),
        // Close the connection, so that refused clients cannot use up the connection limit.
        Err(reason) => {
            (StatusCode::FORBIDDEN, [(header::CONNECTION, "close")], refusal(&request, reason)).into_response()
        }
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// A person who reloads the tab of an earlier server gets a page, and anything else the bare reason.
fn refusal(request: &HttpRequest, reason: &'static str) -> Response {
    if request.uri().path() == "/" {
        return Html(include_str!("refused.html").replace("{reason}", reason)).into_response();
    }
    reason.into_response()
}

async fn show_page(State(site): State<Arc<ServerState>>) -> Html<String> {
    Html(site.page.clone())
}

async fn send_feed(State(site): State<Arc<ServerState>>) -> Response {
    let Ok(permit) = site.page_permits.clone().try_acquire_owned() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "Too many pages are open.").into_response();
    };
    let subscriber =
        Subscriber { subscription: site.workbench.subscribe(), workbench: site.workbench.clone(), _permit: permit };
    let events = stream::unfold(subscriber, |mut subscriber| async {
        let event = Event::default().data(subscriber.subscription.next().await);
        Some((Ok::<Event, Infallible>(event), subscriber))
    });
    Sse::new(events).into_response()
}

async fn post_request(State(site): State<Arc<ServerState>>, Json(request): Json<Request>) -> Response {
    if site.workbench.dispatch(request) {
        return StatusCode::NO_CONTENT.into_response();
    }
    (StatusCode::TOO_MANY_REQUESTS, "Too many requests are waiting. A script may still be thinking.").into_response()
}

impl Drop for Subscriber {
    fn drop(&mut self) {
        self.workbench.dispatch(Request::Games(GamesRequest::Leave));
    }
}
