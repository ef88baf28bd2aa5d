const EXTENDS = "greedy";
