//! Presents a `Game`, which deals in single boards, through the traits that deal in batches.

use std::any::Any;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::{Game, Primitives};
use crate::game::solo::{Solitaire, Solo};
use crate::game::{
    Cell, Chance, Contest, Example, Fact, Facts, GameInfo, Grid, Key, Lookahead, Match, Moment, Move, MoveBatch,
    NodeId, ROOT, Rng, RuleSet, Setup, Stream, Tree,
};
use crate::text::ron::Field;
use crate::{Error, Result};

pub struct Adapter<G: Game>(Arc<Shared<G>>);

struct Shared<G: Game> {
    game: G,
    primitives: Primitives<G>,
    info: Arc<GameInfo>,
}

impl<G: Game> Adapter<G> {
    pub fn new(game: G) -> Self {
        let primitives = game.primitives();
        let declared = primitives.0.iter().map(|entry| entry.0).collect();
        let info = Arc::new(GameInfo {
            name: game.name(),
            primitives: declared,
            turn_facts: &[],
            rival_facts: &[],
            blind_for_rivals: &[],
            synonyms: &[],
        });
        Self(Arc::new(Shared { game, primitives, info }))
    }
}

impl<G: Game> RuleSet for Adapter<G> {
    fn info(&self) -> Arc<GameInfo> {
        self.0.info.clone()
    }

    fn contest(&self) -> Contest {
        Contest::Race
    }

    fn start(&self, setup: Setup) -> Box<dyn Match> {
        let mut rng = Rng::new(setup.seed, Stream::Pieces, 0);
        let nodes = vec![self.0.game.start(&mut rng)];
        let mut play = Play { rng, nodes, batch: Batch::empty(&self.0) };
        play.let_chance_act();
        Box::new(Solo::new(play, &setup))
    }

    fn example(&self, example: &Example) -> Result<Box<dyn Match>> {
        match example {
            Example { board: None, queue: None, hold: None, .. } => Ok(self.start(example.setup())),
            _ => Err(Error::input(format!("positions of {} cannot be given as text", self.0.info.name))),
        }
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        match fields.first() {
            Some(field) => Err(field.error(format!("the rules of {} have no fields", self.0.info.name))),
            None => Ok(Arc::new(Self(self.0.clone()))),
        }
    }

    fn fields(&self) -> String {
        String::new()
    }

    fn score_name(&self) -> &'static str {
        "score"
    }
}

/// The live position is the root of the tree. A move is its index among the legal ones.
struct Play<G: Game> {
    rng: Rng,
    nodes: Vec<G::Board>,
    batch: Batch<G>,
}

struct Batch<G: Game> {
    shared: Arc<Shared<G>>,
    moves: Vec<Move>,
    lanes: Vec<Lane<G>>,
}

/// The board before, the move, and the board after.
type Lane<G> = (<G as Game>::Board, Option<<G as Game>::Move>, <G as Game>::Board);

impl<G: Game> Play<G> {
    fn let_chance_act(&mut self) {
        let mut chances = self.batch.shared.game.chances(&self.nodes[ROOT]);
        if !chances.is_empty() {
            self.nodes[ROOT] = chances.swap_remove(self.rng.weighted(chances.iter().map(|chance| chance.0))).1;
        }
    }
}

impl<G: Game> Batch<G> {
    fn empty(shared: &Arc<Shared<G>>) -> Self {
        Self { shared: shared.clone(), moves: Vec::new(), lanes: Vec::new() }
    }

    fn clear(&mut self) {
        self.moves.clear();
        self.lanes.clear();
    }

    fn add_moves_from(&mut self, board: &G::Board) {
        for (index, mv) in self.shared.game.moves(board).into_iter().enumerate() {
            let after = self.shared.game.play(board, &mv);
            self.moves.push(Move(index as u32));
            self.lanes.push((board.clone(), Some(mv), after));
        }
    }
}

fn grid(board: &impl ToString) -> Grid {
    Grid(board.to_string().lines().map(|line| line.chars().map(Cell::Block).collect()).collect())
}

impl<G: Game> Solitaire for Play<G> {
    fn tree(&mut self) -> &mut dyn Tree {
        self
    }

    fn play(&mut self, mv: Move) {
        let child = self.child(ROOT, mv);
        self.nodes.swap(ROOT, child);
        self.nodes.truncate(ROOT + 1);
        self.let_chance_act();
    }

    fn is_lost(&mut self) -> bool {
        self.batch.shared.game.moves(&self.nodes[ROOT]).is_empty()
    }

    fn score(&self) -> i64 {
        self.batch.shared.game.score(&self.nodes[ROOT])
    }

    fn details(&self) -> Vec<(&'static str, i64)> {
        Vec::new()
    }

    fn facts(&self) -> Facts {
        let lanes = vec![(self.nodes[ROOT].clone(), None, self.nodes[ROOT].clone())];
        vec![(
            "board",
            Fact::Board(Arc::new(Batch { moves: vec![Move(0)], lanes, ..Batch::empty(&self.batch.shared) })),
        )]
    }

    fn grid(&self) -> Grid {
        grid(&self.nodes[ROOT])
    }

    fn move_for(&self, _key: Key) -> Option<Move> {
        None
    }

    fn position(&self) -> &dyn Any {
        &self.nodes[ROOT]
    }
}

impl<G: Game> Tree for Play<G> {
    fn lookahead(&self) -> Lookahead {
        Lookahead::Chance
    }

    fn expand(&mut self, node: NodeId) -> &dyn MoveBatch {
        self.batch.clear();
        self.batch.add_moves_from(&self.nodes[node]);
        &self.batch
    }

    fn expand_chances(&mut self, node: NodeId, chances: &mut Vec<Chance>) -> &dyn MoveBatch {
        let mut outcomes = self.batch.shared.game.chances(&self.nodes[node]);
        if outcomes.is_empty() {
            outcomes.push((1.0, self.nodes[node].clone()));
        }
        self.batch.clear();
        for (probability, board) in outcomes {
            self.batch.add_moves_from(&board);
            chances.push(Chance { probability, end: self.batch.moves.len() });
        }
        &self.batch
    }

    fn child(&mut self, node: NodeId, mv: Move) -> NodeId {
        let (game, board) = (&self.batch.shared.game, &self.nodes[node]);
        let after = game.moves(board).get(mv.0 as usize).map_or_else(|| board.clone(), |mv| game.play(board, mv));
        self.nodes.push(after);
        self.nodes.len() - 1
    }

    fn key(&self, node: NodeId) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.nodes[node].hash(&mut hasher);
        hasher.finish()
    }

    fn truncate(&mut self, node: NodeId) {
        self.nodes.truncate(node);
    }

    fn keep_batch(&mut self) -> NodeId {
        self.nodes.extend(self.batch.lanes.iter().map(|lane| lane.2.clone()));
        self.nodes.len() - self.batch.lanes.len()
    }
}

impl<G: Game> MoveBatch for Batch<G> {
    fn moves(&self) -> &[Move] {
        &self.moves
    }

    fn lost(&self) -> &[usize] {
        &[]
    }

    fn fill(&self, primitive: usize, moment: Moment, out: &mut [f64]) {
        let read = &self.shared.primitives.0[primitive].1;
        for (value, (before, mv, after)) in out.iter_mut().zip(&self.lanes) {
            *value = read(before, mv.as_ref(), if moment == Moment::Before { before } else { after });
        }
    }

    fn share(&self) -> Arc<dyn MoveBatch> {
        Arc::new(Self { shared: self.shared.clone(), moves: self.moves.clone(), lanes: self.lanes.clone() })
    }

    fn label(&self, lane: usize) -> String {
        self.lanes[lane].1.as_ref().map(ToString::to_string).unwrap_or_default()
    }

    fn grid(&self, lane: usize) -> Grid {
        grid(&self.lanes[lane].2)
    }
}
