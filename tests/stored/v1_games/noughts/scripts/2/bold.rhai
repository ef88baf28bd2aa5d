const GAME = "noughts";
const SEARCH = #{ method: "mcts", playouts: 30 };
