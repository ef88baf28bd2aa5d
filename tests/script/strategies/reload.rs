//! Hot reload: saving a script while a game is running.

use std::fs;
use std::sync::mpsc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use plotwright_script::{Event, LiveStrategy};
use plotwright_testing::load_rules;
use tempfile::TempDir;

use super::folder;
use crate::Solo;

/// Drops every piece as far to one side as it goes, and prints how many it has dropped.
fn leaning(side: &str) -> String {
    let sign = if side == "left" { "-" } else { "" };
    format!(
        "const GAME = \"tetris\";\nfn reward(step, w) {{ {sign}step.cells[0][0] }}\n\
            fn plot(turn, w) {{ this.n = (this.n ?? 0) + 1; print(this.n); }}"
    )
}

struct Session {
    folder: TempDir,
    game: Solo,
    events: Receiver<Event>,
}

impl Session {
    fn new(rules: &str, files: &[(&str, &str)]) -> Self {
        let folder = folder(files);
        let (sender, events) = mpsc::channel();
        let live = LiveStrategy::follow(folder.path().join(files[0].0), &load_rules(rules).unwrap(), move |event| {
            drop(sender.send(event))
        })
        .unwrap();
        Self { game: Solo::following(&live, 1), folder, events }
    }

    fn save(&self, name: &str, text: &str) -> String {
        fs::write(self.folder.path().join(name), text).unwrap();
        self.news()
    }

    /// The next reload or rejection. The timeout only stops a failing test from hanging.
    fn news(&self) -> String {
        let mut events = std::iter::from_fn(|| self.events.recv_timeout(Duration::from_secs(60)).ok());
        events.find(|event| !matches!(event, Event::Printed { .. })).unwrap().to_string()
    }

    /// The half of the board in which the next piece lands.
    fn next_side(&mut self) -> &'static str {
        let on_left = |game: &Solo| game.board().lines().map(|row| row[..5].replace('.', "").len()).sum::<usize>();
        let before = on_left(&self.game);
        self.game.advance(1).unwrap();
        if on_left(&self.game) > before { "left" } else { "right" }
    }
}

#[test]
fn a_save_in_place_or_by_rename_changes_the_same_game_and_keeps_its_notes() {
    let mut session = Session::new("classic", &[("mine.rhai", &leaning("left"))]);
    assert_eq!(session.next_side(), "left");
    assert_eq!(session.save("mine.rhai", &leaning("right")), "reloaded: mine@2 is playing");
    assert_eq!(session.next_side(), "right");
    plotwright_files::replace(&session.folder.path().join("mine.rhai"), leaning("left").as_bytes()).unwrap();
    assert_eq!(session.news(), "reloaded: mine@3 is playing");
    assert_eq!((session.next_side(), session.game.moves()), ("left", 3));
    assert_eq!(session.events.try_recv().unwrap().to_string(), "[mine] 3");
}

#[test]
fn a_save_of_a_parent_or_an_import_reloads_the_child() {
    let child = "const EXTENDS = \"base/parent.rhai\"; import \"sign\" as sign; \
        fn reward(step, w) { sign::S * parent::reward(step, w) }";
    let mut session = Session::new(
        "classic",
        &[("child.rhai", child), ("base/parent.rhai", &leaning("left")), ("sign.rhai", "const S = 1;")],
    );
    assert_eq!(session.save("base/parent.rhai", &leaning("right")), "reloaded: child@2 is playing");
    assert_eq!(session.next_side(), "right");
    assert_eq!(session.save("sign.rhai", "const S = -1;"), "reloaded: child@3 is playing");
    assert_eq!(session.next_side(), "left");
}

#[test]
fn the_last_good_version_plays_on() {
    let mut session = Session::new("classic", &[("mine.rhai", &leaning("right"))]);
    for (text, cause) in
        [("fn (", "function name"), ("", "is empty"), ("const GAME = \"2048\";", "this strategy plays 2048")]
    {
        let news = session.save("mine.rhai", text);
        assert!(news.contains(cause) && news.ends_with("mine@1 plays on"), "{news}");
        assert_eq!(session.next_side(), "right");
    }
    fs::remove_file(session.folder.path().join("mine.rhai")).unwrap();
    assert!(session.news().contains("cannot read"));

    let fails_later = leaning("left") + "\nfn choose(turn, w) { if turn.move_number > 4 { throw \"late\"; } }";
    assert_eq!(session.save("mine.rhai", &fails_later), "reloaded: mine@2 is playing");
    assert_eq!([session.next_side(), session.next_side()], ["left", "right"]);
    assert!(session.news().contains("late"));
}

#[test]
fn a_failure_that_every_version_shares_withdraws_none() {
    let rare = "\nfn choose(turn, w) { if turn.move_number == 2 { throw \"rare\"; } }";
    let folder = folder(&[("mine.rhai", &(leaning("left") + rare))]);
    let (sender, events) = mpsc::channel();
    let log = move |event| drop(sender.send(event));
    let live = LiveStrategy::follow(folder.path().join("mine.rhai"), &load_rules("classic").unwrap(), log).unwrap();
    let mut session = Session { game: Solo::following(&live, 1), folder, events };
    assert_eq!(session.save("mine.rhai", &(leaning("right") + rare)), "reloaded: mine@2 is playing");
    assert!(session.game.advance(2).unwrap_err().message().contains("rare"));
    session.game = Solo::following(&live, 2);
    assert_eq!(session.next_side(), "right");
}

#[test]
fn a_line_table_is_rebuilt_in_mid_game() {
    let script = |sign: i32| {
        format!(
            "const GAME = 2048; const PARAMS = #{{ sign: {sign} }}; fn line(ranks, w) {{ w.sign * (ranks[0] - \
                ranks[3]) }}"
        )
    };
    let mut session = Session::new("standard", &[("mine.rhai", &script(1))]);
    let lean = |game: &mut Solo| {
        game.advance(25).unwrap();
        let tiles: Vec<i64> = game.board().split_whitespace().map(|tile| tile.parse().unwrap_or(0)).collect();
        tiles.iter().enumerate().map(|(cell, tile)| tile * (3 - (cell / 4 + cell % 4) as i64)).sum::<i64>().signum()
    };
    assert_eq!(lean(&mut session.game), 1);
    assert_eq!(session.save("mine.rhai", &script(-1)), "reloaded: mine@2 is playing");
    assert_eq!((lean(&mut session.game), session.game.moves()), (-1, 50));
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_to_its_target() {
    let real = folder(&[("real.rhai", &leaning("left"))]);
    let links = folder(&[]);
    let (sender, events) = mpsc::channel();
    std::os::unix::fs::symlink(real.path().join("real.rhai"), links.path().join("mine.rhai")).unwrap();
    let live = LiveStrategy::follow(links.path().join("mine.rhai"), &load_rules("classic").unwrap(), move |event| {
        drop(sender.send(event))
    })
    .unwrap();
    let mut session = Session { folder: real, game: Solo::following(&live, 1), events };
    assert_eq!(session.save("real.rhai", &leaning("right")), "reloaded: mine@2 is playing");
    assert_eq!(session.next_side(), "right");
}
