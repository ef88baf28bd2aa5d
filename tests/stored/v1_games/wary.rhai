const GAME = "noughts";
const SEARCH = #{ depth: 3 };
