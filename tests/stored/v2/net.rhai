const GAME = "pairs";
const PRIMITIVES = #{ twice: "Twice the heap" };
const MODEL = #{ file: "net", inputs: ["heap", "twice"], hidden: [2] };
const SEARCH = #{ playouts: 6 };
fn twice(board) { board.heap * 2 }
