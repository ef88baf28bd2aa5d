const GAME = "2048";
const MODEL = #{ file: "stages", tuples: [[0, 1, 2]], ranks: 9, stages: [64, 128], downgrade: true };
const WEIGHTS = #{ gained: 1 };
