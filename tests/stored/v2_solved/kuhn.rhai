const GAME = "kuhn";
const MODEL = #{ file: "kuhn", goal: "equilibrium" };

fn situation(board) { [board.card] + board.state.history }
