//! Islam El-Ashi's El-Tetris: Dellacherie's features, weighted by a particle swarm.
const GAME = "tetris";

const WEIGHTS = #{
    landing_height: -4.500159,
    lines: 3.418127,
    row_transitions: -3.217888,
    column_transitions: -9.348695,
    holes: -7.899265,
    wells: -3.385597,
};
