const GAME = "tetris";
const WEIGHTS = #{ holes: -2, bumpiness: -1 };

fn choose(turn, w) { loop { turn.search(); } }
