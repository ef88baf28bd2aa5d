const GAME = "leduc";
const MODEL = #{ file: "leduc", goal: "equilibrium" };
