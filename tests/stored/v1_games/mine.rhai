const EXTENDS = "centrist";
const SEARCH = #{ depth: 1 };
