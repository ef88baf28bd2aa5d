//! Each search, with no key but its method and depth, against the solution of the graph.

use std::collections::{BTreeMap, HashMap};

use plotwright_core::{Goal, Interests};

use super::Dice;
use super::graphs::{Graph, Kind, Luck, Node, Stakes};
use crate::games::{after, explain, game, strategy};

/// A depth that is greater than the length of any game without a cycle.
const DEPTH: u32 = 8;
const GAMES: u64 = 240;

/// The least and the most that a position can be worth to a team. They differ where a third party may break a tie.
type Span = [f64; 2];

struct Solver<'a> {
    graph: &'a Graph,
    known: HashMap<(usize, u32), Vec<Span>>,
}

impl Solver<'_> {
    /// The value for each team, when every seat plays best for its team. A game cut off by depth is worth 0.
    fn worth(&mut self, node: usize, moves_left: u32) -> Vec<Span> {
        if let Some(known) = self.known.get(&(node, moves_left)) {
            return known.clone();
        }
        let teams = self.graph.kind.teams();
        let worth: Vec<Span> = match &self.graph.nodes[node] {
            Node::End(paid) => (0..teams).map(|team| [self.ending(&paid[..teams], team); 2]).collect(),
            _ if moves_left == 0 => vec![[0.0; 2]; teams],
            Node::Chance(next) => {
                let onward: Vec<_> = next.iter().filter(|to| to.0 != node).collect();
                let total = onward.iter().map(|to| to.1).sum::<i64>() as f64;
                let parts: Vec<_> =
                    onward.iter().map(|to| (self.worth(to.0, moves_left), to.1 as f64 / total)).collect();
                let mean = |team: usize, end: usize| parts.iter().map(|(worth, share)| worth[team][end] * share).sum();
                (0..teams).map(|team| [mean(team, 0), mean(team, 1)]).collect()
            }
            Node::Seat(seat, next) => {
                let own = seat % teams;
                let mut options: Vec<_> = next.iter().map(|&to| self.worth(to, moves_left - 1)).collect();
                let assured = options.iter().map(|worth| worth[own][0]).fold(f64::MIN, f64::max);
                options.retain(|worth| worth[own][1] >= assured - 1e-7);
                let least = |team: usize| options.iter().map(|worth| worth[team][0]).fold(f64::MAX, f64::min);
                let most = |team: usize| options.iter().map(|worth| worth[team][1]).fold(f64::MIN, f64::max);
                (0..teams).map(|team| [if team == own { assured } else { least(team) }, most(team)]).collect()
            }
        };
        self.known.insert((node, moves_left), worth.clone());
        worth
    }

    /// In a game played to win, the value runs from -1 to 1, by the team's share of first place.
    fn ending(&self, paid: &[i64], team: usize) -> f64 {
        if !self.graph.kind.is_to_win() {
            return paid[team] as f64;
        }
        let best = *paid.iter().max().unwrap();
        let winners = paid.iter().filter(|&&payoff| payoff == best).count() as f64;
        if paid[team] == best { 2.0 / winners - 1.0 } else { -1.0 }
    }
}

fn searches_of(kind: Kind) -> Vec<(&'static str, String)> {
    let mut searches = vec![("expectimax", format!("method: \"expectimax\", depth: {DEPTH}"))];
    let is_opposed = kind.teams() == 2 && kind.stakes != Stakes::Mixed;
    if kind.seats > 1 && (is_opposed || kind.teams() == 1) {
        searches.push(("alphabeta", format!("method: \"alphabeta\", depth: {DEPTH}")));
    }
    // A game with a cycle has a value only at a fixed depth, and MCTS has no fixed depth.
    if !kind.has_cycles {
        searches.push(("mcts", "method: \"mcts\"".to_owned()));
    }
    if kind.seats <= 2 || !kind.has_cycles {
        searches.push(("the default", format!("depth: {DEPTH}")));
    }
    searches
}

#[test]
fn every_search_finds_a_best_move_in_games_of_every_kind() {
    let mut misses = Vec::new();
    let mut choices: BTreeMap<&str, u32> = BTreeMap::new();
    for seed in 0..GAMES {
        let mut dice = Dice::new(seed);
        let kind = Kind::draw(&mut dice);
        let graph = Graph::draw(kind, &mut dice);
        let rules = game("drawn", &graph.script(seed % 2 == 0));
        let mut solver = Solver { graph: &graph, known: HashMap::new() };
        let Node::Seat(_, first_moves) = &graph.nodes[graph.start()] else { unreachable!() };
        let worths: Vec<Span> = first_moves.iter().map(|&to| solver.worth(to, DEPTH - 1)[0]).collect();
        let assured = worths.iter().map(|worth| worth[0]).fold(f64::MIN, f64::max);
        for (name, keys) in searches_of(kind) {
            let searcher = strategy(&rules, &format!("const SEARCH = #{{ {keys} }};"));
            let chosen = explain(&searcher, &*after(&rules, "")).moves[0].mv.0 as usize;
            *choices.entry(name).or_default() += u32::from(worths.iter().any(|worth| worth[1] < assured - 1e-6));
            if worths[chosen][1] < assured - 1e-6 {
                misses.push(format!("seed {seed}, {kind:?}: {name} plays {chosen} of {worths:?}"));
            }
        }
    }
    println!("games in which some move is a mistake: {choices:?}");
    assert!(misses.is_empty(), "{}", misses.join("\n"));
    assert!(choices.values().all(|&count| count >= 60));
}

#[test]
fn what_a_game_is_for_is_inferred_from_how_it_ends() {
    for seed in 0..GAMES / 2 {
        let mut dice = Dice::new(seed);
        let kind = Kind { luck: Luck::Plain, ..Kind::draw(&mut dice) };
        let rules = game("drawn", &Graph::draw(kind, &mut dice).script(false));
        let objective = &rules.properties().objective;
        assert_eq!(objective.goal == Goal::Win, kind.is_to_win(), "seed {seed}, {kind:?}");
        assert_eq!(objective.interests == Interests::Shared, kind.teams() == 1, "seed {seed}, {kind:?}");
        if kind.teams() > 1 {
            assert_eq!(objective.teams.count(kind.seats), kind.teams(), "seed {seed}, {kind:?}");
        }
    }
}
