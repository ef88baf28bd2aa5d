//! The server of the workbench, over bare sockets. `tests/browser/` has the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::{Desk, Running};

struct Served {
    server: Running,
    host: String,
    token: String,
}

impl Served {
    fn start(desk: &Desk, entrants: &str) -> Self {
        let mut server = desk.spawn(&format!("serve --no-open {entrants}"));
        let address = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = address.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { server, host: host.to_owned(), token: token.to_owned() }
    }

    /// `HOST` and `TOKEN` stand for the server's own.
    fn send(&self, head: &str, body: &str) -> BufReader<TcpStream> {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        // So that a test fails, and does not hang, if the answer never comes.
        stream.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
        let head = head.replace("HOST", &self.host).replace("TOKEN", &self.token).replace('\n', "\r\n");
        // A refusal may come before all of it is sent.
        let _ = stream.write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
        BufReader::new(stream)
    }

    fn status(&self, head: &str, body: &str) -> u16 {
        status_of(&mut self.send(head, body))
    }

    fn post(&self, body: &str) -> u16 {
        self.status("POST /request?token=TOKEN HTTP/1.1\nHost: HOST\nContent-Type: application/json", body)
    }

    fn wait_for(&self, topic: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let lines = self.send("GET /feed?token=TOKEN HTTP/1.0\nHost: HOST", "").lines().map(Result::unwrap);
        let messages = lines.filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data:")?).ok());
        messages.filter_map(|mut message| message.get_mut(topic).map(Value::take)).find(is_wanted).unwrap()
    }
}

fn status_of(response: &mut BufReader<TcpStream>) -> u16 {
    let mut start = [0; 12];
    response.read_exact(&mut start).unwrap();
    str::from_utf8(&start[9..]).unwrap().parse().unwrap()
}

#[test]
fn only_a_request_with_the_token_the_host_and_no_other_origin_is_answered() {
    let served = Served::start(&Desk::new(), "");
    assert!(served.host.starts_with("127.0.0.1:") && served.token.len() == 32);
    assert_ne!(served.token, Served::start(&Desk::new(), "").token);
    assert_eq!(served.status("GET /?token=TOKEN HTTP/1.1\nHost: HOST\nOrigin: http://HOST", ""), 200);
    for start in ["GET /", "GET /feed", "POST /request", "GET /Cargo.toml"] {
        for rest in [
            " HTTP/1.1\nHost: HOST",
            "?token= HTTP/1.1\nHost: HOST",
            "?token=TOKEN0 HTTP/1.1\nHost: HOST",
            "?token=TOKEN HTTP/1.0",
            "?token=TOKEN HTTP/1.1\nHost: elsewhere.invalid",
            "?token=TOKEN HTTP/1.1\nHost: HOST.elsewhere.invalid",
            "?token=TOKEN HTTP/1.1\nHost: HOST\nOrigin: http://127.0.0.1:1",
            "?token=TOKEN HTTP/1.1\nHost: HOST\nOrigin: null",
        ] {
            assert_eq!(served.status(&format!("{start}{rest}"), ""), 403, "{start}{rest}");
        }
    }
    assert_eq!(served.status("GET /../mine.rhai?token=TOKEN HTTP/1.1\nHost: HOST", ""), 404);
}

#[test]
fn bodies_pages_and_connections_have_limits() {
    let served = Served::start(&Desk::new(), "dellacherie");
    assert_eq!(served.post(&" ".repeat((1 << 20) + 1)), 413);
    assert_eq!(served.post("{"), 400);
    assert_eq!(served.post(r#"{ "games": { "do": "nothing" } }"#), 422);

    let open_page = || served.send("GET /feed?token=TOKEN HTTP/1.1\nHost: HOST", "");
    let mut pages = Vec::new();
    for expected in [[200; 16].as_slice(), &[503]].concat() {
        pages.push(open_page());
        assert_eq!(status_of(pages.last_mut().unwrap()), expected);
    }
    let idle: Vec<TcpStream> = (0..64).map(|_| TcpStream::connect(&served.host).unwrap()).collect();
    assert_eq!(status_of(&mut BufReader::new(TcpStream::connect(&served.host).unwrap())), 503);
    drop((idle, pages));
    while !open_page().lines().next().is_some_and(|line| line.is_ok_and(|line| line.contains("200"))) {}
}

#[test]
fn a_request_out_of_range_changes_nothing_and_a_board_is_never_a_file() {
    let desk = Desk::new();
    desk.write("board.txt", "#########.");
    let served = Served::start(&desk, "brawler human");
    for games in [
        json!({ "do": "seek", "moment": u64::MAX }),
        json!({ "do": "follow", "seat": 9 }),
        json!({ "do": "lineup", "index": 9 }),
        json!({ "do": "pick", "mv": u32::MAX }),
        json!({ "do": "speed", "doublings": i32::MIN }),
    ] {
        assert_eq!(served.post(&json!({ "games": games }).to_string()), 204);
    }
    served.wait_for("games", |games| games["doublings"] == -3);
    served.post(r#"{ "sliders": { "script": 1, "do": "write" } }"#);
    served.post(r#"{ "job": { "do": "start_training", "script": 0, "minutes": -1 } }"#);
    served.wait_for("training", |training| training["error"].is_string());
    served.post(r#"{ "position": { "script": 0, "board": "board.txt", "options": {}, "author": "" } }"#);
    assert!(served.wait_for("position", Value::is_object)["error"].as_str().unwrap().contains("is not a cell"));
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let desk = Desk::new();
    let served = Served::start(&desk, "");
    let port = served.host.rsplit(':').next().unwrap();
    desk.fails(1, &format!("serve --no-open --port {port}"), &format!("port {port} is in use"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_what_was_learned_and_leaves_a_ladder_only_where_one_was_asked_for() {
    let desk = Desk::new();
    desk.write("tiles.rhai", r#"const GAME = "2048"; const MODEL = #{ file: "t.safetensors", tuples: [[0, 1]] };"#);
    for (option, files) in [("", 2), ("--out kept", 3)] {
        let mut served = Served::start(&desk, &format!("tiles.rhai greedy corner {option}"));
        served.post(r#"{ "job": { "do": "start_ladder" } }"#);
        served.post(r#"{ "job": { "do": "start_training", "script": 0, "minutes": 100 } }"#);
        served.wait_for("ladder", |job| job["ladder"]["games"].as_u64() > Some(0));
        served.wait_for("training", |job| job["history"]["games"].as_u64() > Some(0));
        served.server.interrupt();
        assert!(served.server.0.wait().unwrap().success());
        let names = desk.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        assert_eq!(names.filter(|name| !name.to_string_lossy().starts_with('.')).count(), files);
    }
    desk.run("check tiles.rhai");
    assert!(desk.json("report kept")["games"].as_u64().unwrap() > 0);
}

#[test]
fn an_error_of_a_rivals_shows_none_of_its_cards_until_the_game_is_over() {
    let desk = Desk::new();
    desk.write("riv.rhai", "const GAME = \"holdem\"; fn choose(turn, w) { turn.moves[-1] }");
    let served = Served::start(&desk, "riv.rhai human --rule hands=1 --seed 1");
    served.wait_for("games", |games| games.to_string().contains("fold"));
    desk.write("riv.rhai", "const GAME = \"holdem\"; fn choose(turn, w) { throw \"SEC\" + \"RET\"; }");
    served.wait_for("log", |log| log.to_string().contains("riv@2"));
    served.post(r#"{ "games": { "do": "pick", "mv": 2 } }"#);
    for topic in ["log", "scripts"] {
        let shown = served.wait_for(topic, |shown| shown.to_string().contains("riv.rhai:1:")).to_string();
        assert!(!shown.contains("SECRET"), "{shown}");
    }
    served.post(r#"{ "games": { "do": "pick", "mv": 0 } }"#);
    served.wait_for("log", |log| log.to_string().contains("SECRET"));
}

#[test]
fn changing_seats_deals_fresh_cards() {
    let served = Served::start(&Desk::new(), "human shark --seed 1");
    let seed_in = |lineup: u64| served.wait_for("games", |games| games["lineup"] == lineup)["seed"].clone();
    assert_eq!(seed_in(0), "1");
    served.post(r#"{ "games": { "do": "lineup", "index": 1 } }"#);
    assert_ne!(seed_in(1), "1");
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_given_a_private_file_and_never_the_token() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    desk.write("browser", "#!/bin/sh\necho \"$@\" > opening && mv opening opened\n");
    std::fs::set_permissions(desk.path("browser"), std::fs::Permissions::from_mode(0o700)).unwrap();
    let mut command = desk.command("serve");
    command.env("BROWSER", desk.path("browser")).env("TMPDIR", desk.path("")).stdout(std::process::Stdio::piped());
    let mut server = Running(command.spawn().unwrap());
    let address = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    while !desk.path("opened").exists() {
        std::thread::yield_now();
    }
    let file = lsp_types::Url::parse(desk.read("opened").trim()).unwrap().to_file_path().unwrap();
    assert!(!desk.read("opened").contains("token") && std::fs::read_to_string(&file).unwrap().contains(&address));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
}
