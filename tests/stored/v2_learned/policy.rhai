const GAME = "connect4";
const MODEL = #{ file: "policy", hidden: [4], policy: true };
