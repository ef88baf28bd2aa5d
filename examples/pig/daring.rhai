//! Plays as `steady` does, but goes for the win once a rival is close to it.
const EXTENDS = "steady";
const PLOTS = #{ calm: #{}, all_in: #{ limit: 1000 } };

fn plot(turn, w) {
    if turn.board.rival_needs < 30 { "all_in" } else { "calm" }
}
