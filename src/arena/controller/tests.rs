//! The controller, as a front end that speaks JSON meets it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Inbox, MatchController, Programme};
use crate::arena::{self, Contestant, Human, MatchConfig, MatchRunner};
use crate::games::testing::{Bids, outside};
use crate::{Rules, Strategy};

/// A side is `human`, a bundled name, or a script's text.
fn programme(rules: Rules, sides: &[&str]) -> Programme {
    let inbox = Inbox::default();
    let contestant = |side: &&str| match *side {
        "human" => Arc::new(Human) as Arc<dyn Contestant>,
        text if text.contains(';') => arena::fixed(Strategy::from_text("mine", text, &rules).unwrap(), inbox.log()),
        name => arena::fixed(Strategy::load(name, &rules).unwrap(), inbox.log()),
    };
    let contestants = sides.iter().map(contestant).collect();
    Programme {
        config: MatchConfig::new(rules, Some(30)).recorded(),
        contestants,
        seed: 1,
        games: Some(2),
        inbox,
        recast: None,
    }
}

fn start(rules: &str, sides: &[&str]) -> MatchController {
    MatchController::new(programme(Rules::load(rules).unwrap(), sides))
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
    let mut controller = MatchController::new(programme(outside(Bids), &["human", "const GAME = \"bids\";"]));
    let events = tell(&mut controller, "show");
    assert_eq!(events[0]["seats"][2], json!({ "name": "human", "is_human": true, "is_stand_in": true }));
    for panel in controller.runner.panels() {
        assert!(panel.grid.lines()[0].ends_with(", 0, 0]") && !panel.grid.lines()[0].contains("[0"));
    }
    send(&mut controller, json!({ "command": "press", "key": "left" }));
    send(&mut controller, json!({ "command": "press", "key": { "char": " " } }));
    assert!(controller.runner.panels()[0].grid.lines()[1].starts_with("bids [2, 0, 0]"));
}

#[test]
fn a_side_answers_for_its_stand_in_and_the_game_replays() {
    let random = "const GAME = \"bids\"; fn choose(turn, w) { pick(turn.moves) }";
    let fails_standing_in = "const GAME = \"bids\"; fn plot(turn, w) { if turn.seat == 2 { throw \"no\"; } }";
    for (first, end) in [(random, "finished"), (fails_standing_in, "forfeit")] {
        let programme = programme(outside(Bids), &[first, random]);
        let mut controller = MatchController::new(programme.clone());
        assert_eq!(tell(&mut controller, "finish").pop().unwrap()["sides"][0]["end"], end);

        let sides = controller.runner.sides();
        let mut replay = MatchRunner::replay(&programme.config, arena::game_seed(1, 0), &sides);
        replay.finish(|_| true);
        assert_eq!(replay.panels(), controller.runner.panels());
        assert_eq!(replay.sides()[0].end, sides[0].end);
    }
}
