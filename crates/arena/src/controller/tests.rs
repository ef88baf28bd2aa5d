//! Tests the controller through JSON, as a front end uses it.

use std::sync::Arc;

use plotwright_core::text::Source;
use plotwright_core::{GivenPosition, Move, Position, Rules, limits, view_of};
use plotwright_script::Strategy;
use plotwright_testing::{Bids, load_rules, outside};
use serde_json::{Value, json};

use super::{Command, Inbox, MatchController, MatchSeries, SeatPosition};
use crate::{Contestant, Human, MatchConfig, MatchRunner, SeatView};

/// A side is `human`, a bundled name, or a script's text.
fn series(rules: Rules, sides: &[&str]) -> MatchSeries {
    let inbox = Inbox::default();
    let contestant = |side: &&str| match *side {
        "human" => Arc::new(Human) as Arc<dyn Contestant>,
        text if text.contains(';') => crate::fixed(Strategy::from_text("mine", text, &rules).unwrap(), inbox.log()),
        name => crate::fixed(Strategy::load(name, &rules).unwrap(), inbox.log()),
    };
    let contestants = sides.iter().map(contestant).collect();
    MatchSeries {
        config: MatchConfig::new(rules, Some(30)).recorded(),
        contestants,
        seed: 1,
        games: Some(2),
        inbox,
        reload_lineup: None,
        stored: None,
    }
}

fn start(rules: &str, sides: &[&str]) -> MatchController {
    MatchController::new(series(load_rules(rules).unwrap(), sides)).unwrap()
}

fn send(controller: &mut MatchController, command: Value) -> Vec<Value> {
    controller.handle(serde_json::from_value(command).unwrap()).iter().map(|event| json!(event)).collect()
}

fn tell(controller: &mut MatchController, command: &str) -> Vec<Value> {
    send(controller, json!({ "command": command }))
}

fn kinds(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["event"].as_str().unwrap()).collect()
}

#[test]
fn games_start_and_end_as_told() {
    let mut controller = start("battle", &["brawler", "tactician"]);
    let events = tell(&mut controller, "show");
    assert_eq!(kinds(&events), ["game_started", "frame"]);
    assert_eq!(events[0]["seats"][1]["name"], "tactician");
    assert_eq!(events[1]["seats"][0]["panel"]["grid"].as_array().unwrap().len(), 22);
    assert_eq!(kinds(&tell(&mut controller, "finish")), ["game_ended"]);
    assert!(tell(&mut controller, "step").is_empty());
    assert_eq!(tell(&mut controller, "next_game")[0]["is_last"], true);
    assert!(tell(&mut controller, "next_game").is_empty());
}

#[test]
fn an_explanation_is_of_the_move_played_and_changes_nothing() {
    let dice = "const EXTENDS = \"greedy\"; const SEARCH = #{ depth: 2 };
        fn choose(turn, w) { if rand_int(0, 1) == 0 { pick(turn.moves) } }";
    let unwatched = tell(&mut start("standard", &[dice]), "finish").pop().unwrap();

    let mut controller = start("standard", &[dice]);
    send(&mut controller, json!({ "command": "explain", "seat": 0 }));
    for _ in 0..29 {
        let explained = tell(&mut controller, "step").remove(0);
        let readouts = &tell(&mut controller, "show")[0]["seats"][0]["panel"]["readouts"];
        let planned = readouts.as_array().unwrap().iter().find(|readout| readout["label"] == "move").unwrap();
        assert_eq!(explained["explanation"]["moves"][0]["label"], planned["value"]);
    }
    let watched = tell(&mut controller, "step").pop().unwrap();
    for field in ["tape", "score", "nodes"] {
        assert_eq!(watched["sides"][0][field], unwatched["sides"][0][field]);
    }
    assert!(watched["sides"][0]["nodes"].as_u64().unwrap() > 0);
}

#[test]
fn prints_and_a_forfeit_come_in_order() {
    let mut controller = start("standard", &["const GAME = 2048; fn plot(turn, w) { print(7); throw \"no\"; }"]);
    assert_eq!(kinds(&tell(&mut controller, "step")), ["game_started", "printed", "forfeited", "game_ended"]);
}

#[test]
fn a_person_picks_from_a_menu_and_sees_only_their_own_card() {
    let mut controller = MatchController::new(series(outside(Bids), &["human", "const GAME = \"bids\";"])).unwrap();
    let events = tell(&mut controller, "show");
    assert_eq!(events[0]["seats"][2], json!({ "name": "mine", "is_human": false, "is_stand_in": false }));
    for panel in controller.games.runner.panels().unwrap() {
        assert!(panel.grid.lines()[0].ends_with(", 0, 0]") && !panel.grid.lines()[0].contains("[0"));
    }
    send(&mut controller, json!({ "command": "press", "key": "left" }));
    send(&mut controller, json!({ "command": "press", "key": { "char": " " } }));
    assert!(controller.games.runner.panels().unwrap()[0].grid.lines()[1].starts_with("bids [2, 0, 0]"));
}

#[test]
fn a_side_answers_for_its_stand_in_and_the_game_replays() {
    let random = "const GAME = \"bids\"; fn choose(turn, w) { pick(turn.moves) }";
    let fails_standing_in = "const GAME = \"bids\"; fn plot(turn, w) { if turn.seat == 2 { throw \"no\"; } }";
    for (first, end) in [(random, "finished"), (fails_standing_in, "forfeit")] {
        let series = series(outside(Bids), &[first, random]);
        let mut controller = MatchController::new(series.clone()).unwrap();
        assert_eq!(tell(&mut controller, "finish").pop().unwrap()["sides"][0]["end"], end);

        let sides = controller.games.runner.sides();
        let mut replay = MatchRunner::replay(&series.config, crate::game_seed(1, 0), &sides).unwrap();
        replay.finish(|_| true).unwrap();
        assert_eq!(replay.panels().unwrap(), controller.games.runner.panels().unwrap());
        assert_eq!(replay.sides()[0].end, sides[0].end);
    }
}

fn frame(controller: &mut MatchController) -> Value {
    tell(controller, "show").pop().unwrap()
}

fn play_out(controller: &mut MatchController) -> Value {
    loop {
        if let Some(end) = tell(controller, "step").into_iter().find(|event| event["event"] == "game_ended") {
            return end;
        }
    }
}

/// A script whose play depends on its notes, its plot and its random numbers.
const MOODY: &str = r#"const PLOTS = #{ calm: #{}, wild: #{} };
    fn plot(turn, w) {
        this.seen = (this.seen ?? 0) + 1;
        if this.seen % 3 == 0 { if w.plot == "wild" { "calm" } else { "wild" } }
    }
    fn choose(turn, w) { if w.plot == "wild" { pick(turn.moves) } }"#;

fn moody_games() -> impl Iterator<Item = MatchController> {
    let all = [
        ("classic", "dt10"),
        ("guideline", "dt10"),
        ("battle", "dt10"),
        ("tetrio", "dt10"),
        ("standard", "corner"),
        ("connect4", "centrist"),
        ("holdem", "caller"),
    ];
    all.into_iter().map(|(rules, parent)| start(rules, &[&format!("const EXTENDS = {parent:?}; {MOODY}"), parent]))
}

#[test]
fn playing_on_from_any_moment_makes_the_same_game_again() {
    for mut controller in moody_games() {
        let first = play_out(&mut controller);
        let end = frame(&mut controller);
        let last = end["place"]["last"].as_u64().unwrap();
        assert!(last > 6, "{}", controller.rules());
        for moment in [last - 1, last / 2, 1, 0] {
            send(&mut controller, json!({ "command": "seek", "moment": moment }));
            let past = frame(&mut controller);
            assert_eq!([&past["place"]["moment"], &past["score"]["games"]], [moment, 0]);
            let again = play_out(&mut controller);
            for side in 0..2 {
                assert_eq!(again["sides"][side]["tape"], first["sides"][side]["tape"], "{}", controller.rules());
            }
            let now = frame(&mut controller);
            assert_eq!([&now["seats"], &now["score"], &now["place"]], [&end["seats"], &end["score"], &end["place"]]);
        }
    }
}

#[test]
fn a_decision_that_is_made_again_is_the_one_that_was_made() {
    for mut controller in moody_games() {
        send(&mut controller, json!({ "command": "explain", "seat": 0 }));
        let mut live = Vec::new();
        while !controller.has_ended() {
            live.extend(tell(&mut controller, "step").into_iter().filter(|event| event["event"] == "explained"));
        }
        let mut compared = 0;
        while let Some(made) = live.last() {
            tell(&mut controller, "back");
            let again = tell(&mut controller, "decide_again").remove(0);
            if again["seat"] == 0 && again["event"] == "explained" {
                assert_eq!(again["explanation"]["moves"], made["explanation"]["moves"], "{}", controller.rules());
                assert_eq!(again["explanation"]["played"], made["explanation"]["moves"][0]["mv"]);
                compared += 1;
                live.pop();
            } else {
                assert_ne!(frame(&mut controller)["place"]["moment"], 0);
            }
        }
        assert!(compared > 3);
    }
}

#[test]
fn a_step_back_from_a_start_leads_into_the_game_before() {
    let mut controller = start("connect4", &["centrist", "random_column"]);
    play_out(&mut controller);
    tell(&mut controller, "next_game");
    tell(&mut controller, "step");
    tell(&mut controller, "back");
    let end = frame(&mut controller);
    assert_eq!([&end["game"], &end["score"]["games"]], [1, 1]);
    assert!(end["sides"].is_array() && end["place"]["has_later_game"] == true);
    tell(&mut controller, "forward");
    assert_eq!(frame(&mut controller)["game"], 2);
    tell(&mut controller, "forward");
    assert_eq!(frame(&mut controller)["place"]["step"], 1);
}

#[test]
fn the_oldest_moments_make_way() {
    let mut endless = series(load_rules("classic").unwrap(), &["dt10"]);
    endless.config = MatchConfig::new(endless.config.rules, None);
    endless.games = None;
    let mut controller = MatchController::new(endless).unwrap();
    for _ in 0..limits::TIMELINE_MOMENTS + 5 {
        controller.handle(Command::Step);
    }
    send(&mut controller, json!({ "command": "seek", "moment": 0 }));
    assert_eq!(frame(&mut controller)["place"]["step"], 5);

    for kept in [limits::TIMELINE_MOMENTS, limits::MOMENTS_WITH_OLD_GAMES] {
        controller.handle(Command::NextGame);
        controller.handle(Command::Step);
        assert_eq!(controller.games.timeline.numbers().count(), kept);
    }
}

#[test]
fn a_person_picks_a_move_under_any_rules_and_takes_it_back() {
    for rules in ["classic", "guideline", "battle", "ppt", "standard", "connect4"] {
        let mut controller = start(rules, &["human"]);
        while controller.offer().is_none() {
            controller.handle(Command::Step);
        }
        let offer = controller.offer().unwrap();
        let mv = offer.moves[1];
        let mut expected = offer.view.position.fork();
        expected.play(mv).unwrap();
        controller.handle(Command::Pick { mv: Move(u32::MAX) });
        controller.handle(Command::Pick { mv });
        while controller.games.runner.moves_made(0) == 0 {
            controller.handle(Command::Step);
        }
        if rules != "standard" {
            assert_eq!(
                controller.games.runner.view(0).unwrap().position.draw(0).unwrap().grid,
                expected.draw(0).unwrap().grid,
                "{rules}"
            );
        }
        controller.handle(Command::Back);
        controller.handle(Command::Step);
        assert_eq!(controller.games.runner.moves_made(0), 0, "{rules}");
    }
}

#[test]
fn going_back_shows_a_person_nothing_that_is_hidden_from_them() {
    let mut controller = start("holdem", &["human", "caller"]);
    let own = frame(&mut controller)["seats"][0]["panel"]["grid"].clone();
    let call = controller.offer().unwrap().moves[1];
    controller.handle(Command::Pick { mv: call });
    controller.handle(Command::Step);
    send(&mut controller, json!({ "command": "explain", "seat": 1 }));
    for _ in 0..2 {
        tell(&mut controller, "back");
        assert_eq!(frame(&mut controller)["seats"][1]["panel"]["grid"], json!([]));
        assert_eq!(kinds(&tell(&mut controller, "decide_again")), ["not_explained"]);
        assert!(controller.written_position().is_err());
    }
    assert_eq!(frame(&mut controller)["seats"][0]["panel"]["grid"], own);
}

#[test]
fn a_saved_position_is_set_up_as_it_was() {
    let late = load_rules("jstris").unwrap().with("rise_start", "200").unwrap();
    let named = ["classic", "guideline", "tetrio", "standard", "connect4", "holdem", "battle"].map(load_rules);
    let strategies = ["dt10", "duelist", "dt10", "corner", "centrist", "caller", "brawler", "dt10"];
    let mut options_seen = std::collections::BTreeSet::new();
    for (rules, strategy) in named.into_iter().map(Result::unwrap).chain([late]).zip(strategies) {
        let mut controller = MatchController::new(series(rules.clone(), &[strategy, strategy])).unwrap();
        play_out(&mut controller);
        for moment in 0..controller.games.timeline.numbers().end - 1 {
            controller.handle(Command::Seek { moment: Some(moment) });
            let SeatPosition { position: written, view, .. } = controller.written_position().unwrap();
            let board = Some(Source::new("saved", &rules.saved_position(&written)));
            let given = rules.unpacked(GivenPosition { board, seed: Some(0), ..GivenPosition::default() }).unwrap();
            let again = SeatView { position: rules.set.set_up(&given).unwrap(), seat: view.seat };
            assert_eq!(again.written(given.previous_plot.as_deref().unwrap_or("")).unwrap().as_ref(), Some(&written));
            let SeatView { position: again, seat } = again;
            // These are left out of a saved position where they can be worked out.
            let all_but_derived = |position: &dyn Position| {
                let mut json = position.to_json(seat).unwrap();
                json.as_object_mut().unwrap().shift_remove("falling");
                for rival in json.get_mut("rivals").and_then(Value::as_array_mut).into_iter().flatten() {
                    rival["growth_frames"] = 0.into();
                }
                json
            };
            assert_eq!(all_but_derived(&*view_of(&*again, seat).unwrap()), all_but_derived(&*view.position), "{rules}");
            assert_eq!(
                view_of(&*again, seat).unwrap().draw(seat).unwrap().grid,
                view.position.draw(view.seat).unwrap().grid,
                "{rules}"
            );
            assert_eq!(again.moves(), view.position.moves());
            options_seen.extend(written.options.into_keys());
        }
    }
    assert!(
        ["hold", "incoming", "combo", "solid", "moves", "bank", "bag", "opener", "frame"]
            .iter()
            .all(|name| options_seen.contains(*name)),
        "{options_seen:?}"
    );
}

#[test]
fn a_saved_game_numbers_its_seats_as_the_running_one_does() {
    let game = |teams: &str| {
        let text = format!(
            "const SEATS = 4; const TEAMS = {teams};
            fn start() {{ #{{ turn: 0 }} }}
            fn to_move(state) {{ state.turn % 4 }}
            fn moves(state) {{ if state.turn < 8 {{ [0, 1] }} else {{ [] }} }}
            fn play(state, move) {{ state.turn += 1; state }}
            fn payoff(state, seat) {{ seat }}"
        );
        plotwright_testing::game("table", &text)
    };
    for (teams, sides) in [("[[0, 1], [2, 3]]", vec![0, 1, 0, 1]), ("[[0, 1, 2, 3]]", vec![0, 1, 0, 0, 0, 1, 1, 1])] {
        let MatchSeries { config, contestants, .. } = series(game(teams), &["const GAME = \"table\";"; 2]);
        let mut runner = MatchRunner::new(&config, 1, &[&*contestants[0], &*contestants[1]]).unwrap();
        runner.finish(|_| true).unwrap();
        let saved = runner.save();
        assert_eq!((saved.panels().unwrap(), saved.outcomes()), (runner.panels().unwrap(), runner.outcomes()));
        for (seat, side) in sides.into_iter().enumerate() {
            assert_eq!((saved.view(seat).unwrap().seat, saved.side_at(seat)), (runner.view(seat).unwrap().seat, side));
        }
    }
}
