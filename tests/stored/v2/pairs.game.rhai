//! Each of four seats adds 0, 1 or 2 to its pair's heap, and a die adds 1 to one of the heaps.
const SEATS = 4;
const GOAL = "score";
const TEAMS = [[0, 2], [1, 3]];
const PRIMITIVES = #{ heap: "Your pair's heap" };
fn start() { #{ made: 0, heaps: [0, 0] } }
fn to_move(s) { if s.made == 4 { CHANCE } else { s.made % 4 } }
fn moves(s) { 0..[3, 3, 3, 3, 2, 0][s.made] }
fn play(s, m) { if s.made == 4 { s.heaps[m] += 1; } else { s.heaps[s.made % 2] += m; } s.made += 1; s }
fn payoff(s, seat) { s.heaps[seat % 2] }
fn heap(s, seat) { s.heaps[seat % 2] }
