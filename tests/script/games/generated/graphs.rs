//! A game as a graph of positions, which can be solved without playing it, and its script.

use super::Dice;

const LEVELS: usize = 5;
/// With this many cards, every deal of two has a probability below one in 10,000.
const CARDS: usize = 110;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stakes {
    WinOrLose,
    /// The game pays margins, and declares that only the winner counts.
    WinByAnyMargin,
    ZeroSum,
    /// Each team's payoff is drawn by itself.
    Mixed,
    Shared,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Luck {
    None,
    Plain,
    /// Some outcomes are one in 100,000, and where the game is for score they pay enough to matter.
    Rare,
    /// Cards that change nothing are dealt after the first move.
    Deep,
    /// Chance may have to throw again, any number of times.
    Rethrows,
}

#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub seats: usize,
    pub has_teams: bool,
    pub stakes: Stakes,
    pub luck: Luck,
    /// A seat may go back to an earlier position.
    pub has_cycles: bool,
}

#[derive(Clone, Debug)]
pub enum Node {
    Seat(usize, Vec<usize>),
    /// Each outcome with its weight.
    Chance(Vec<(usize, i64)>),
    End(Vec<i64>),
}

pub struct Graph {
    pub kind: Kind,
    /// The game starts at the last position, where seat 0 is to move.
    pub nodes: Vec<Node>,
}

impl Kind {
    pub fn draw(dice: &mut Dice) -> Self {
        let seats = dice.pick(&[1, 2, 2, 2, 3, 4, 4]);
        let all = [Stakes::WinOrLose, Stakes::WinByAnyMargin, Stakes::ZeroSum, Stakes::Mixed, Stakes::Shared];
        let stakes = if seats == 1 { Stakes::Shared } else { dice.pick(&all) };
        let luck = dice.pick(&[Luck::None, Luck::None, Luck::Plain, Luck::Rare, Luck::Deep, Luck::Rethrows]);
        Self { seats, has_teams: seats == 4 && dice.one_in(2), stakes, luck, has_cycles: dice.one_in(5) }
    }

    pub fn teams(self) -> usize {
        match self.stakes {
            Stakes::Shared => 1,
            _ if self.has_teams => 2,
            _ => self.seats,
        }
    }

    pub fn is_to_win(self) -> bool {
        matches!(self.stakes, Stakes::WinOrLose | Stakes::WinByAnyMargin)
    }

    fn ending(self, dice: &mut Dice, scale: i64) -> Node {
        let mut paid: Vec<i64> = (0..self.teams()).map(|_| scale * dice.between(-20, 20)).collect();
        match self.stakes {
            Stakes::WinOrLose => {
                let winner = dice.below(self.teams() + 1);
                paid = (0..self.teams()).map(|team| i64::from(team == winner)).collect();
            }
            Stakes::ZeroSum => paid[0] = -paid[1..].iter().sum::<i64>(),
            _ => {}
        }
        Node::End((0..self.seats).map(|seat| paid[seat % self.teams()]).collect())
    }
}

impl Graph {
    pub fn draw(kind: Kind, dice: &mut Dice) -> Self {
        let mut graph = Self { kind, nodes: (0..8).map(|_| kind.ending(dice, 1)).collect() };
        let mut below = 0..graph.nodes.len();
        for _ in 1..LEVELS {
            let level: Vec<Node> = (0..4).map(|_| graph.inner_node(dice, below.clone())).collect();
            below = graph.nodes.len()..graph.nodes.len() + level.len();
            graph.nodes.extend(level);
        }
        // Every ending can be reached, so that what the game is for can be told from how it ends.
        graph.nodes.push(Node::Seat(kind.seats - 1, (0..8).collect()));
        let first_moves = below.chain([graph.nodes.len() - 1]).collect();
        graph.nodes.push(Node::Seat(0, first_moves));
        let start = graph.start();
        for (index, node) in graph.nodes[..start].iter_mut().enumerate() {
            match node {
                Node::Seat(_, next) if kind.has_cycles && dice.one_in(4) => next.push(start),
                Node::Chance(next) if kind.luck == Luck::Rethrows => next.push((index, 1)),
                _ => {}
            }
        }
        graph
    }

    fn inner_node(&mut self, dice: &mut Dice, below: std::ops::Range<usize>) -> Node {
        let next = |dice: &mut Dice| if dice.one_in(6) { dice.below(8) } else { below.start + dice.below(below.len()) };
        if matches!(self.kind.luck, Luck::None | Luck::Deep) || !dice.one_in(3) {
            return Node::Seat(dice.below(self.kind.seats), (0..dice.between(1, 3)).map(|_| next(dice)).collect());
        }
        if self.kind.luck == Luck::Rare {
            self.nodes.push(self.kind.ending(dice, 100_000));
            let jackpot = self.nodes.len() - 1;
            self.nodes.push(Node::Seat(dice.below(self.kind.seats), vec![jackpot, next(dice)]));
            return Node::Chance(vec![(next(dice), 99_999), (jackpot + 1, 1)]);
        }
        Node::Chance((0..2).map(|_| (next(dice), dice.between(1, 9))).collect())
    }

    pub fn start(&self) -> usize {
        self.nodes.len() - 1
    }

    /// Writes the script. With `is_declared` it declares its goal, which is otherwise left to be inferred.
    pub fn script(&self, is_declared: bool) -> String {
        let Kind { seats, has_teams, stakes, luck, .. } = self.kind;
        let mut head = format!("const SEATS = {seats};\n");
        if is_declared || stakes == Stakes::WinByAnyMargin {
            head += if self.kind.is_to_win() { "const GOAL = \"win\";\n" } else { "const GOAL = \"score\";\n" };
        }
        if is_declared && has_teams && stakes != Stakes::Shared {
            head += "const TEAMS = [[0, 2], [1, 3]];\n";
        }
        let table = |row: &dyn Fn(&Node) -> Vec<i64>| format!("{:?}", self.nodes.iter().map(row).collect::<Vec<_>>());
        let actors = table(&|node| match node {
            Node::Seat(seat, _) => vec![*seat as i64],
            Node::Chance(_) => vec![-1],
            Node::End(_) => vec![0],
        });
        let next = table(&|node| match node {
            Node::Seat(_, next) => next.iter().map(|&to| to as i64).collect(),
            Node::Chance(next) => next.iter().map(|&(to, _)| to as i64).collect(),
            Node::End(_) => Vec::new(),
        });
        let odds =
            table(&|node| if let Node::Chance(next) = node { next.iter().map(|to| to.1).collect() } else { vec![] });
        let paid = table(&|node| if let Node::End(paid) = node { paid.clone() } else { vec![0; seats] });
        let cards = if luck == Luck::Deep { 2 } else { 0 };
        let actor = match luck {
            Luck::None => "ACTORS[s.at][0]",
            _ => "if is_dealing(s) || ACTORS[s.at][0] < 0 { CHANCE } else { ACTORS[s.at][0] }",
        };
        let start = self.start();
        format!(
            "{head}const ACTORS = {actors};\nconst NEXT = {next};\nconst ODDS = {odds};\nconst PAID = {paid};
fn start() {{ #{{ at: {start}, cards: {cards}, last_card: 0 }} }}
fn is_dealing(s) {{ s.cards > 0 && s.at != {start} }}
fn to_move(s) {{ {actor} }}
fn moves(s) {{ 0..(if is_dealing(s) {{ {CARDS} }} else {{ NEXT[s.at].len() }}) }}
fn odds(s, m) {{ if is_dealing(s) {{ 1 }} else {{ ODDS[s.at][m] }} }}
fn play(s, m) {{ if is_dealing(s) {{ s.cards -= 1; s.last_card = m % 2; }} else {{ s.at = NEXT[s.at][m]; }} s }}
fn payoff(s, seat) {{ PAID[s.at][seat] }}"
        )
    }
}
