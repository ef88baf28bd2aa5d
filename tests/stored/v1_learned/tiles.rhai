const GAME = "2048";
const MODEL = #{ file: "tiles.safetensors", tuples: [[0, 1, 2], [1, 5]], ranks: 12, bits: 16 };
const WEIGHTS = #{ gained: 1 };
