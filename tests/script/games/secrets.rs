//! Nothing that a seat is shown may tell apart two states that differ only in what it may not know.

use std::sync::Arc;

use plotwright_arena::controller::{Command, Inbox, MatchController, MatchEvent, MatchSeries};
use plotwright_arena::{Contestant, Human, MatchConfig};
use plotwright_core::text::Source;
use plotwright_core::{Move, Rules, view_of};
use plotwright_language::{LoadOptions, ScriptSource};
use plotwright_script::StrategySpec;
use plotwright_testing::rules;

use super::{WHIST, after, explain, game, strategy};

/// Every hook gives away all that it can reach: by printing it, or in the value of a move.
const SPY: &str = r#"
const PRIMITIVES = #{ digest: "All of the state" };
const WEIGHTS = #{ digest: 1 };
fn digest(board) { board.state.HIDDEN_PART.reduce(|sum, card| (sum * 31 + card) % 1009, 0) }
fn reward(step, w) { step.move + step.before.digest + step.board.digest }
fn evaluate(board, w) { board.weighted(w) }
fn plot(turn, w) { print([turn.board.state, turn.score, turn.seat]); }
fn choose(turn, w) {
    for step in turn.moves { print([step.name, step.board.state]); }
    LOOKING_AHEAD
}
"#;
const LOOKING_AHEAD: &str = r#"
    let board = turn.board;
    for ply in 0..12 {
        let steps = board.sample().moves();
        if steps.is_empty() { break; }
        print(steps.map(|step| step.name));
        board = pick(steps).board;
        print(board.state);
    }
    print(turn.search(#{ playouts: 40, rollout: 30 }).map(|found| [found.step.name, found.value]));
"#;

struct Case {
    rules: Rules,
    script: String,
    /// Seat 0 is to move after each. The first two differ only in secrets, and the third in what it can see.
    deals: [&'static str; 3],
}

fn cases() -> [Case; 3] {
    let holdem = rules("holdem hands=1");
    let with_no_guess = holdem.game_text().unwrap().source.text().replace("fn guess(", "fn never_called(");
    let poker_deals = [
        "Ah Kh 7c 7d Qh Jh 2c 3d 9s raise call raise",
        "Ah Kh 2d 5s Qh Jh 2c Th Ac raise call raise",
        "Ah Ks 7c 7d Qh Jh 2c 3d 9s raise call raise",
    ];
    let whist_deals = [
        "9c Tc Jc Qc Kc Ac 9d Td Jd Qd Kd Ad 9h Th Jh Qh Kh Ah",
        "9c As Ks Qc Tc Js 9d Ad Ah Qd Ts Qs 9h Jc Jd Qh 9s Th",
        "As Tc Jc Qc Kc Ac 9d Td Jd Qd Kd Ad 9h Th Jh Qh Kh Ah",
    ];
    let spy = |part: &str, ahead: &str| SPY.replace("HIDDEN_PART", part).replace("LOOKING_AHEAD", ahead);
    [
        Case { rules: holdem, script: spy("cards", LOOKING_AHEAD), deals: poker_deals },
        Case { rules: game("blind", &with_no_guess), script: spy("cards", ""), deals: poker_deals },
        Case { rules: game("whist", WHIST), script: spy("hands[1]", LOOKING_AHEAD), deals: whist_deals },
    ]
}

impl Case {
    fn controller(&self, deal: &str, contestants: Vec<Arc<dyn Contestant>>, inbox: Inbox) -> MatchController {
        let start = Some(after(&self.rules, deal).into());
        let config = MatchConfig { start, ..MatchConfig::new(self.rules.clone(), None) };
        MatchController::new(MatchSeries {
            config,
            contestants,
            seed: 1,
            games: None,
            inbox,
            reload_lineup: None,
            stored: None,
        })
        .unwrap()
    }

    /// What the strategy prints, and its explanation with every primitive of every move.
    fn seen_by_spy(&self, deal: &str, interpret: bool) -> String {
        let text = format!("const GAME = {:?};{}", self.rules.game(), self.script);
        let options = LoadOptions { interpret, ..LoadOptions::under(&self.rules) };
        let spy = StrategySpec::new(ScriptSource::Text(Source::new("spy", &text)), options).load().unwrap();
        let inbox = Inbox::default();
        let contestants =
            vec![plotwright_arena::fixed(spy, inbox.log()), plotwright_arena::silent(strategy(&self.rules, ""))];
        let mut controller = self.controller(deal, contestants, inbox);
        controller.handle(Command::Explain { seat: Some(0) });
        let events = controller.handle(Command::Step);
        assert!(events.iter().any(|event| matches!(event, MatchEvent::Printed { .. })));
        assert!(events.iter().any(|event| matches!(event, MatchEvent::Explained { .. })), "{events:?}");
        let is_its_own =
            |event: &&MatchEvent| matches!(event, MatchEvent::Printed { .. } | MatchEvent::Explained { .. });
        format!("{:?}", events.iter().filter(is_its_own).collect::<Vec<_>>())
    }

    /// The person moves, and then a rival that tells all it knows.
    fn seen_by_person(&self, deal: &str) -> String {
        let inbox = Inbox::default();
        let chatty = strategy(&self.rules, "fn plot(turn, w) { print(turn.board.state); }");
        let mut contestants = vec![plotwright_arena::fixed(chatty, inbox.log()); *self.rules.properties().seats.end()];
        contestants[0] = Arc::new(Human);
        let mut controller = self.controller(deal, contestants, inbox);
        let mut events = controller.handle(Command::Explain { seat: Some(1) });
        events.extend(controller.handle(Command::Show));
        for key in ["\"left\"", "{\"char\": \" \"}"] {
            events.extend(controller.handle(Command::Press { key: serde_json::from_str(key).unwrap() }));
        }
        events.extend(controller.handle(Command::Show));
        let later = controller.handle(Command::Step);
        assert!(!later.iter().any(|event| matches!(event, MatchEvent::Printed { .. } | MatchEvent::Explained { .. })));
        format!("{events:?}")
    }
}

#[test]
fn no_hook_primitive_or_search_learns_a_secret() {
    for case in cases() {
        for interpret in [false, true] {
            let [one, same, other] = case.deals.map(|deal| case.seen_by_spy(deal, interpret));
            assert_eq!(one, same);
            assert_ne!(one, other);
        }
    }
}

#[test]
fn nor_does_a_person() {
    for case in cases() {
        let [one, same, other] = case.deals.map(|deal| case.seen_by_person(deal));
        assert_eq!(one, same);
        assert_ne!(one, other);
    }
}

/// In this game, -1 stands both for a hidden card and for a card that is yet to be dealt.
const HIGH_CARD: &str = r#"
const SEATS = 2;
fn start() { #{ cards: [-1, -1], bet: -1 } }
fn to_move(state) { if -1 in state.cards { CHANCE } else { 0 } }
fn moves(state) { if -1 in state.cards { [0, 1, 2] } else if state.bet < 0 { [0, 1] } else { [] } }
fn play(state, move) {
    let next = state.cards.index_of(-1);
    if next < 0 { state.bet = move; } else { state.cards[next] = move; }
    state
}
fn payoff(state, seat) { state.bet * sign(state.cards[seat] - state.cards[1 - seat]) }
fn view(state, seat) { state.cards[1 - seat] = -1; state }
fn move_name(state, move) { if -1 in state.cards { ["J", "Q", "K"][move] } else { ["pass", "bet"][move] } }
"#;

#[test]
fn a_blank_is_never_taken_for_a_card() {
    let guess = "fn guess(view, seat) { view.cards[1 - seat] = rand_int(0, 2); view }";
    let with_a_high_blank = HIGH_CARD.replace("[1 - seat] = -1", "[1 - seat] = 9");
    for (text, values) in
        [(HIGH_CARD.to_owned() + guess, 0.5..0.8), (HIGH_CARD.to_owned(), 0.0..0.1), (with_a_high_blank, 0.0..0.1)]
    {
        let rules = game("high_card", &text);
        let position = after(&rules, "K J");
        assert_eq!(view_of(&*position, 0).unwrap().move_name(Move(1)).unwrap(), "bet");
        let ranked = explain(&strategy(&rules, ""), &*position).moves;
        assert!(values.contains(&ranked.iter().find(|candidate| candidate.label == "bet").unwrap().value), "{text}");
    }
}
