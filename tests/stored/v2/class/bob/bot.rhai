const GAME = "pairs"; fn choose(turn, w) { turn.moves[1] }
