const GAME = "2048";
const MODEL = #{ file: "numpy_tables.safetensors", tuples: [[0, 1, 6], [5, 4]], ranks: 6 };
