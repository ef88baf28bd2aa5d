//! Banks every roll.
const GAME = "pig";
const WEIGHTS = #{ rolls: -1 };
