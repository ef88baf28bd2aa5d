//! Games whose rules are random code, compiled against interpreted.

use plotwright_script::ScriptedRules;

use super::Dice;
use super::graphs::{Graph, Kind, Luck};
use crate::games::engines::assert_both_engines_agree;
use crate::games::game;

struct Writer {
    dice: Dice,
    /// The integers in scope, besides those of the state.
    names: Vec<&'static str>,
}

impl Writer {
    /// Between -1000 and 1000.
    fn number(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.dice.below(4) {
                0 => format!("({})", self.dice.between(-9, 9)),
                1 if !self.names.is_empty() => self.dice.pick(&self.names).to_owned(),
                _ => {
                    self.dice.pick(&["s.turn", "s.pot", "s.sides[1].coins", "s.pile.len()", "s.grid[1][2]"]).to_owned()
                }
            };
        }
        let [a, b] = [(); 2].map(|()| self.number(depth - 1));
        match self.dice.below(14) {
            0..=2 => format!("(({a} {} {b}) % 1000)", self.dice.pick(&["+", "-", "*", "&", "|", "^"])),
            3 => format!("({a} {} (abs({b}) + 1))", self.dice.pick(&["/", "%"])),
            4 => format!("{}({a}, {b})", self.dice.pick(&["min", "max", "helper"])),
            5 => format!("(if {} {{ {a} }} else {{ {b} }})", self.test(depth - 1)),
            6 => format!("s.cells[abs({a}) % 5]"),
            7 => format!("s.grid[abs({a}) % 2][abs({b}) % 3]"),
            8 => format!("TABLE[abs({a}) % 4]"),
            9 => "(s.cells.map(sign).reduce(|sum, x| sum + x, 0))".to_owned(),
            10 => format!("s.cells.filter(|x| x > {}).len()", self.dice.between(-2, 2)),
            11 => format!("(switch abs({a}) % 3 {{ 0 => {b}, 1 => 7, _ => s.pot }})"),
            12 => format!("(((abs({a}) + 0.5) ** 0.7 + ln(abs({b}) + 1)).to_int())"),
            _ => format!("(s.pile.index_of({a}))"),
        }
    }

    fn test(&mut self, depth: u32) -> String {
        let [a, b] = [(); 2].map(|()| self.number(depth));
        match self.dice.below(6) {
            0 => "s.sides[s.turn % 2].is_out".to_owned(),
            1 => format!("({a} in s.pile || {b} > 0)"),
            2 => format!("(({a} + 0.5) / (abs({b}) % 2 * 1.0) {} 3)", self.dice.pick(&["<", ">="])),
            _ => format!("({a} {} {b})", self.dice.pick(&["<", "<=", "==", "!=", ">"])),
        }
    }

    fn change(&mut self, depth: u32) -> String {
        let [a, b] = [(); 2].map(|()| self.number(2));
        match self.dice.below(if depth == 0 { 7 } else { 10 }) {
            0 => format!("s.pot = {a};"),
            1 => format!("{{ let at = abs({a}) % 5; let to = {b}; s.cells[at] = to; }}"),
            2 => format!("{{ let to = {a}; s.grid[s.turn % 2][s.turn % 3] = to; }}"),
            3 => format!("{{ let to = {a}; s.sides[s.turn % 2].coins = to; }}"),
            4 => format!("{{ let to = {}; s.sides[1].is_out = to; }}", self.test(1)),
            5 => {
                format!("if s.pile.len() < 6 {{ let card = {a}; s.pile.push(card); }} else {{ s.pot = s.pile.pop(); }}")
            }
            6 => format!("s.cells.{}();", self.dice.pick(&["sort", "reverse"])),
            7 => format!("for i in 0..abs({a}) % 3 {{ {} }}", self.change(depth - 1)),
            _ => format!("if {} {{ {} }} else {{ {} }}", self.test(1), self.change(depth - 1), self.change(depth - 1)),
        }
    }

    fn with(&mut self, names: &[&'static str]) -> &mut Self {
        self.names = names.to_vec();
        self
    }

    fn game(&mut self) -> String {
        let seats = self.dice.between(1, 4);
        let luck = if self.dice.one_in(2) { "if s.turn % 3 == 1 { return CHANCE; }" } else { "" };
        let actor = self.with(&[]).number(1);
        let [legal, odds] = [self.with(&["m"]).test(1), self.number(1)];
        let changes: Vec<String> = (0..4).map(|_| self.change(2)).collect();
        let [payoff, measure, is_good] = [self.with(&["seat"]).number(3), self.number(3), self.test(2)];
        let secret = "fn view(s, seat) { s.card = 0; s }\nfn guess(s, seat) { s.card = rand_int(0, 3); s }";
        format!(
            "const SEATS = {seats}; const GOAL = \"score\"; const TABLE = [3, -1, 4, 1];
const PRIMITIVES = #{{ measure: \"A number\", is_good: \"A test\", row: \"A list\" }};
fn sign(x) {{ if x > 0 {{ 10 }} else {{ -10 }} }}
fn helper(a, b) {{ if a > b {{ return b - 1; }} (a + b) / 2 }}
fn start() {{
    let side = #{{ coins: 2, is_out: false }};
    let grid = [[1, 2, 3], [4, 5, 6]];
    #{{ turn: 0, card: 0, pot: 1, cells: [0, 3, -2, 1, 5], grid: grid, pile: [], sides: [side, side] }}
}}
fn to_move(s) {{ {luck} abs({actor}) % SEATS }}
fn moves(s) {{ let all = []; for m in 0..4 {{ if s.turn < 7 && (m == 0 || {legal}) {{ all.push(m); }} }} all }}
fn odds(s, m) {{ abs({odds}) + 1 }}
fn play(s, m) {{ {} s.card = m; s.turn += 1; s }}
fn payoff(s, seat) {{ {payoff} + s.card }}
fn measure(s, seat) {{ {measure} }}
fn is_good(s, seat) {{ {is_good} }}
fn row(s, seat) {{ s.grid[seat % 2] }}
{}",
            changes.join("\n    "),
            if self.dice.one_in(3) { secret } else { "" },
        )
    }
}

#[test]
fn generated_games_play_the_same_compiled_and_interpreted() {
    let mut engines = Vec::new();
    for seed in 0..crate::generated_cases(60) {
        let mut dice = Dice::new(seed);
        let script = match seed % 4 {
            0 => Graph::draw(Kind { luck: Luck::Plain, ..Kind::draw(&mut dice) }, &mut dice).script(true),
            _ => Writer { dice, names: Vec::new() }.game(),
        };
        println!("{script}");
        let rules = game("drawn", &script);
        engines.extend(ScriptedRules::of(&rules).unwrap().engines().map(|(_, is_compiled)| is_compiled));
        assert_both_engines_agree(&rules);
    }
    let compiled = engines.iter().filter(|&&is_compiled| is_compiled).count();
    assert!(compiled * 100 >= engines.len() * 95, "only {compiled} of {} functions are compiled", engines.len());
}
