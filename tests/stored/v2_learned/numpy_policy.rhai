const GAME = "connect4";
const MODEL = #{ file: "numpy_policy", inputs: ["cells"], hidden: [3, 2], policy: true };
