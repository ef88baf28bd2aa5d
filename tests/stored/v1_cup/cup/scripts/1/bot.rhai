const GAME = "tetris";
const WEIGHTS = #{ holes: -4, landing_height: -1 };
const PLOTS = #{ low: #{}, high: #{ landing_height: -3 } };
const SEARCH = #{ depth: 4, width: 1000 };

fn plot(turn, w) { if turn.board.max_height > 3 { "high" } else { "low" } }
