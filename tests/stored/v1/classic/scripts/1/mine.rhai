const GAME = "tetris";
const WEIGHTS = #{ holes: -4, landing_height: -1, row_transitions: -1 };
const PLOTS = #{ wary: #{ holes: -9 } };
