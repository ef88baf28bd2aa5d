//! `brawler`, changing its plot with its own danger and its rivals'.
const EXTENDS = "brawler";

const PARAMS = #{
    danger_below: 14, // free rows, less the largest rival bank, at which to start defending
    safe_above: 17,   // and at which to stop
    prey_below: 12,   // a rival with fewer free rows than this is worth harassing
};

fn plot(turn, w) {
    let threat = 0;
    let weakest = 99;
    for rival in turn.rivals {
        threat = max(threat, rival.bank);
        weakest = min(weakest, rival.board.free_rows - turn.bank);
    }

    // Two thresholds, so that the plot does not flicker between them.
    let room = turn.board.free_rows - threat;
    let room_needed = if w.plot == "defend" { w.safe_above } else { w.danger_below };

    if room < room_needed {
        "defend"
    } else if weakest < w.prey_below {
        "harass"
    } else {
        "hoard"
    }
}
