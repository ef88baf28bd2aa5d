//! Converts the live games to JSON for `workbench/games.js`.

use plotwright_arena::controller::{Mark, Offer};
use plotwright_core::{Contest, GameOption, Key, Panel, Result, Rules};
use serde_json::{Value, json};

use super::offers;
use crate::format::{mistake_text, opening_moves, step_name};
use crate::live::LiveGames;
use crate::picture::SeatNames;
use crate::web::board;
use crate::web::board::BoardKind;

/// The `setup` topic: the data that changes only when the rules do.
pub fn setup(rules: &Rules) -> Value {
    let info = rules.info();
    let in_use = |options: &[GameOption]| {
        Vec::from_iter(options.iter().copied().filter(|option| rules.set.variant().has_use_for(option.name)))
    };
    let mut keys = Vec::new();
    for binding in &info.key_bindings {
        for (index, &key) in binding.keys.iter().enumerate().filter(|&(_, &key)| rules.set.variant().uses_key(key)) {
            // A letter after a binding's first key is only an alias, so it gets no button of its own.
            let has_button = index == 0 || !matches!(key, Key::Char(_));
            keys.push(json!({ "key": key, "action": binding.action, "has_button": has_button }));
        }
    }
    json!({
        "rules": rules.to_string(),
        "game": info.name,
        "score_name": rules.properties().score_name,
        "shapes": board::shapes(info),
        "keys": keys,
        "position_options": in_use(&info.position_options),
        "progress_options": in_use(&info.progress_options),
        "has_rival_boards": !in_use(&info.rival_options).is_empty(),
    })
}

/// The `games` topic.
pub fn games(games: &LiveGames) -> Value {
    let LiveGames { controller, game, frame, speed, .. } = games;
    let rules = controller.rules();
    let contest = rules.properties().contest;
    let mut strategies = controller.series().contestants.iter().filter_map(|contestant| contestant.strategy());
    let names = seat_names(games);
    let has_blows = contest == Contest::Survival && frame.seats.len() > 1;
    json!({
        // The seed is sent as a string, because a JavaScript number holds only 53 bits.
        "seed": game.seed.to_string(),
        "game": frame.game,
        "stored_game": game.stored_game,
        "unit": step_name(&controller.series().config),
        "opening": opening_moves(&controller.series().config),
        "chapter": heading(games).map(board::word_for_a_chapter),
        "players": game.seats,
        "seats": (0..frame.seats.len()).map(|seat| live_seat(games, seat, &names)).collect::<Value>(),
        "blows": has_blows.then_some(&frame.blows),
        "has_plots": strategies.any(|strategy| !strategy.declarations().plots.is_empty()),
        "is_shared": contest != Contest::Race,
        "place": frame.place,
        "is_paused": speed.is_paused,
        "doublings": speed.doublings(),
        "has_ended": frame.sides.is_some(),
        "is_last": game.is_last,
        "has_failed": games.has_failed,
        "offer": controller.offer().and_then(|offer| offered(&offer, rules).ok()),
    })
}

/// The followed seat's worst moments in the game in view.
pub fn marks(games: &LiveGames) -> Value {
    let described = |mark: Mark| {
        let text = format!("move {}: {}", mark.lapse.move_number, mistake_text(mark.lapse, None));
        json!({ "moment": mark.moment, "text": text })
    };
    games.controller.marks().into_iter().map(described).collect()
}

pub fn heading(games: &LiveGames) -> Option<&str> {
    board::heading(games.frame.seats.iter().map(|seat| &seat.panel))
}

pub fn seat_names(games: &LiveGames) -> SeatNames {
    SeatNames::of(games.frame.seats.iter().enumerate().map(|(index, seat)| (&seat.panel, name_of(games, index))))
}

fn name_of(games: &LiveGames, seat: usize) -> &str {
    let is_alone = games.game.seats.iter().filter(|seat| seat.is_human && !seat.is_stand_in).count() == 1;
    if games.game.seats[seat].is_human && is_alone { "you" } else { &games.game.seats[seat].name }
}

/// One seat, in the format of `Seat` in `parts/seats.js`.
pub fn seat(name: &str, panel: &Panel, names: &SeatNames) -> Value {
    let kind = BoardKind::of_panel(panel);
    json!({
        "name": name,
        "kind": kind,
        "columns": panel.grid.0.first().map_or(0, Vec::len),
        "board": kind.board_of(panel, names),
        "description": panel.scene.is_some().then(|| panel.grid.lines().join("\n")),
        "colour": board::colour(panel),
        "readouts": panel.readouts,
        "plot": "",
        "result": "",
    })
}

fn live_seat(games: &LiveGames, index: usize, names: &SeatNames) -> Value {
    let info = &games.game.seats[index];
    let frame = &games.frame.seats[index];
    let mut panel = frame.panel.clone();
    panel.readouts.extend(games.extra_readouts(index));
    let name = name_of(games, index);
    let mut shown = seat(&if info.is_stand_in { format!("({name})") } else { name.to_owned() }, &panel, names);
    shown["plot"] = frame.plot.as_str().into();
    if !info.is_stand_in {
        shown["result"] = games.result_of(index).unwrap_or_default().into();
    }
    shown
}

fn offered(offer: &Offer, rules: &Rules) -> Result<Value> {
    let turn = offer.view.turn();
    Ok(json!({
        "seat": offer.seat,
        "moves_made": turn.position.moves_made(turn.seat),
        "moves": offers::described(turn, &offer.moves, rules)?,
        "slots": rules.info().shapes.is_empty().then(|| offers::slots(rules)),
    }))
}
