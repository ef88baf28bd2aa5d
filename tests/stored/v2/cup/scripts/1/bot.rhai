const GAME = "pairs"; fn choose(turn, w) { pick(turn.moves) }
