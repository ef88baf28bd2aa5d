//! The screens of `watch` and `replay`, as text.

use std::sync::Arc;

use plotwright_arena::controller::{Inbox, MatchSeries};
use plotwright_arena::suites::{Case, SuiteFile, Trial};
use plotwright_arena::{Contestant, Human, MatchConfig, MatchRunner, Record};
use plotwright_script::{Event, Strategy};
use plotwright_testing::load_rules;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::Color;

use super::session::App;
use super::{Replay, Watch, screen};
use crate::live::Paced;

fn series(rules: &str, names: &[&str]) -> MatchSeries {
    let rules = load_rules(rules).unwrap();
    let inbox = Inbox::default();
    let contestant = |name: &&str| match *name {
        "human" => Arc::new(Human) as Arc<dyn Contestant>,
        name => plotwright_arena::fixed(Strategy::load(name, &rules).unwrap(), inbox.log()),
    };
    let contestants = names.iter().map(contestant).collect();
    MatchSeries {
        config: MatchConfig::new(rules, Some(60)).recorded(),
        contestants,
        seed: 1,
        games: None,
        inbox,
        reload_lineup: None,
        stored: None,
    }
}

fn after(steps: usize, series: MatchSeries) -> Watch {
    let mut watch = Watch::new(series).unwrap();
    for _ in 0..steps {
        watch.step();
    }
    watch
}

fn drawn(app: &mut impl App, width: u16, height: u16, has_colour: bool) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    screen::draw(&app.screen(), has_colour, &mut buffer);
    buffer
}

fn text(app: &mut impl App, width: u16, height: u16) -> String {
    let buffer = drawn(app, width, height, false);
    buffer
        .content
        .chunks(width.into())
        .map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n")
        .collect()
}

#[test]
fn a_battle_with_a_broken_save() {
    let series = series("battle", &["brawler", "tactician"]);
    let error = Strategy::from_text(
        "brawler",
        "const GAME = \"tetris\";\nconst WEIGHTS = #{ holse: 1 };",
        &series.config.rules,
    )
    .unwrap_err();
    series.inbox.log()(Event::Rejected { name: "brawler".to_owned(), error, playing: 1 });
    insta::assert_snapshot!(text(&mut after(207, series), 100, 36));
}

#[test]
fn a_race_with_its_reasons() {
    let mut watch = after(30, series("standard", &["greedy", "corner"]));
    watch.press(KeyCode::Char('e'));
    watch.press(KeyCode::Char('.'));
    insta::assert_snapshot!(text(&mut watch, 100, 28));
}

#[test]
fn eight_boards_fit_any_terminal() {
    let mut watch = after(150, series("battle", &["brawler"; 8]));
    insta::assert_snapshot!([text(&mut watch, 140, 26), text(&mut watch, 50, 14)].concat());
    watch.press(KeyCode::Char('e'));
    watch.step();
    for (width, height) in
        [0, 1, 2, 9, 40, 80, 300].into_iter().flat_map(|width| [0, 1, 2, 3, 11, 24, 90].map(|height| (width, height)))
    {
        assert!(
            drawn(&mut watch, width, height, false)
                .content
                .iter()
                .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
        );
    }
    assert!(drawn(&mut watch, 140, 26, true).content.iter().any(|cell| cell.fg != Color::Reset));
}

#[test]
fn a_person_plays_from_the_keyboard() {
    let mut watch = after(5, series("classic", &["human"]));
    let floor = |watch: &mut Watch| watch.screen().seats[0].panel.grid.lines()[19].clone();
    assert_eq!(floor(&mut watch), "..........");
    for key in [[KeyCode::Left; 6].as_slice(), &[KeyCode::Char(' ')]].concat() {
        watch.press(key);
    }
    let floor = floor(&mut watch);
    assert!(floor.ends_with("......") && !floor.starts_with("...."), "{floor}");
}

#[test]
fn a_replay_goes_back_to_the_same_screens() {
    let MatchSeries { config, contestants, .. } = series("battle", &["brawler", "tactician"]);
    let mut runner = MatchRunner::new(&config, 5, &[&*contestants[0], &*contestants[1]]).unwrap();
    runner.finish(|_| true).unwrap();
    let mut replay = Replay::new(config, Record::new(1, 0, 5, runner.sides())).unwrap();
    replay.pause_at(40);
    let early = text(&mut replay, 90, 30);
    replay.press(KeyCode::End);
    assert_eq!(
        replay.screen().seats.iter().map(|seat| seat.panel.grid.lines()).collect::<Vec<_>>(),
        runner.panels().unwrap().iter().map(|panel| panel.grid.lines()).collect::<Vec<_>>()
    );
    replay.pause_at(41);
    replay.press(KeyCode::Left);
    assert_eq!(text(&mut replay, 90, 30), early);
    insta::assert_snapshot!(early);
}

#[test]
fn watch_goes_back_to_the_same_screen_and_saves_its_position() {
    let folder = tempfile::tempdir().unwrap();
    let mut watch = after(10, series("classic", &["dellacherie"]));
    watch.saver.folder = folder.path().to_owned();
    let panel = |watch: &mut Watch| watch.screen().seats[0].panel.clone();
    let tenth = panel(&mut watch);
    for key in "...,,,ww".chars() {
        watch.press(KeyCode::Char(key));
    }
    assert_eq!(panel(&mut watch), tenth);
    assert_eq!(watch.screen().status, "move 10: space plays on from here");

    let saved = std::fs::read_to_string(folder.path().join("position-2.txt")).unwrap();
    assert_eq!(saved, std::fs::read_to_string(folder.path().join("position-1.txt")).unwrap());
    assert!(saved.ends_with(&(tenth.grid.lines()[18..].join("\n") + "\n")), "{saved}");
    watch.press(KeyCode::Char(' '));
    watch.step();
    watch.step();
    assert_eq!(watch.screen().seats[0].panel.readouts[2].value, "10");
}

#[test]
fn one_key_adds_the_position_in_view_to_a_suite() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.suite.ron");
    std::fs::write(&file, "(cases: [ // mine\n])").unwrap();
    let series = series("battle", &["brawler", "tactician"]);
    let rules = series.config.rules.clone();
    let mut watch = after(100, series);
    watch.suite.file = Some(file.clone());
    for key in ",tt,tT".chars() {
        watch.press(KeyCode::Char(key));
    }
    assert!(std::fs::read_to_string(&file).unwrap().starts_with("(cases: [ // mine\n"));

    let load = |name: &str| Strategy::load(name, &rules).unwrap();
    let cases = SuiteFile::read(&file, &rules.registry).unwrap().cases(&load("brawler"), 0, &|_| {}).unwrap();
    let passes = |case: &Case| {
        let name = case.name.as_deref().unwrap().split(',').next().unwrap();
        Trial::of(&load(name), case, 0).unwrap().has_passed()
    };
    assert_eq!(Vec::from_iter(cases.iter().map(passes)), [false, true]);
}
