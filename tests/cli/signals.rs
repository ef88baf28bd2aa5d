//! Being stopped, or suspended, changes no result.

use rustix::process::Signal;
use serde_json::Value;

use crate::{Desk, row};

/// Each call is within its budget, and a decision would take many minutes.
const SLOW: &str = r#"const EXTENDS = "greedy"; const SEARCH = #{ depth: 5 };
    fn plot(turn, w) { print("thinking"); if turn.move_number == 1 { #{ set: #{ busy: 0 } } } }
    const PARAMS = #{ busy: 1 };
    fn evaluate(board, w) { let t = 0.0; if w.busy > 0 { for i in 0..100000 { t += sin(t + i); } } t }"#;

#[test]
fn a_decision_is_cut_short_and_is_no_forfeit() {
    let desk = Desk::new();
    desk.write("slow.rhai", SLOW);
    let mut playing = desk.spawn("play slow.rhai --seed 1 --json");
    playing.wait_for("thinking");
    playing.signal(Signal::TERM);
    let played: Value = serde_json::from_str(&playing.finish()).unwrap();
    assert_eq!(played["games"][0]["end"], "unfinished");

    let mut running = desk.spawn("tournament greedy corner slow.rhai --games 2 --seed 1 --threads 1 --out cup --json");
    running.wait_for("thinking");
    running.signal(Signal::TERM);
    let report: Value = serde_json::from_str(&running.finish()).unwrap();
    assert!(report["games"] == 1 && row(&report, "slow")["forfeits"] == 0, "{report}");
}

#[test]
fn a_suspension_longer_than_a_bots_time_is_no_forfeit() {
    let desk = Desk::new();
    // The bot suspends Plotwright while it is being waited for, and answers only after that.
    let bot = format!(
        "if [ -e cup/games.jsonl ]; then sleep 0.2; kill -STOP $PPID; sleep 5.5; kill -CONT $PPID; sleep 0.2; fi
        exec '{}' bot dt20",
        crate::BINARY
    );
    desk.write("bot.sh", bot);
    let report =
        desk.json("tournament dt10 'tbp:sh bot.sh' --rules guideline --games 1 --max-moves 3 --think 1 --out cup");
    assert_eq!(row(&report, "sh")["forfeits"], 0);
}
