//! Looks over a player's shoulder: where it means to land, and why. It never changes what is played.

use std::sync::Arc;

use super::{Programme, Shared};
use crate::Result;
use crate::arena::{self, Contestant, MatchRunner, Player};
use crate::game::{Attack, Cell, Decision, GameInfo, Grid, Moment, Move, ROOT, Shape, Turn};
use crate::script::{self, Explanation, ScriptAgent};

/// What has been seen of one seat.
#[derive(Default)]
pub struct Notes {
    pub wants_reasons: bool,
    pub reasons: Option<Result<Explanation>>,
    pub plan: Option<Plan>,
}

/// A move that has been decided on.
pub struct Plan {
    pub label: String,
    letter: char,
    /// From the bottom left; none in a game that places no pieces.
    cells: Vec<(usize, usize)>,
}

/// The programme's `game`th game, with each seat writing to its `notes`.
pub(super) fn observed_bout(programme: &Programme, game: u64, notes: &[Shared<Notes>]) -> MatchRunner {
    let Programme { config, contestants, seed, .. } = programme;
    let pairs = contestants.iter().zip(notes);
    let observed: Vec<_> = pairs
        .map(|(contestant, notes)| Observed { contestant: &**contestant, notes, game: config.rules.set.info() })
        .collect();
    let observed: Vec<&dyn Contestant> = observed.iter().map(|contestant| contestant as _).collect();
    MatchRunner::new(config, arena::game_seed(*seed, game), &observed)
}

struct Observed<'a> {
    contestant: &'a dyn Contestant,
    notes: &'a Shared<Notes>,
    game: Arc<GameInfo>,
}

impl Contestant for Observed<'_> {
    fn name(&self) -> &str {
        self.contestant.name()
    }

    fn player(&self, seed: u64, seat: usize) -> Option<Box<dyn Player>> {
        let player = self.contestant.player(seed, seat)?;
        Some(Box::new(Observer { player, notes: self.notes.clone(), game: self.game.clone() }))
    }

    fn fingerprint(&self) -> String {
        self.contestant.fingerprint()
    }
}

struct Observer {
    player: Box<dyn Player>,
    notes: Shared<Notes>,
    game: Arc<GameInfo>,
}

impl Player for Observer {
    fn decide(&mut self, turn: &mut dyn Turn) -> Result<Decision> {
        let mut notes = self.notes.lock();
        let before = self.player.mind().filter(|_| notes.wants_reasons).map(|mind| mind.memory.clone());
        let decision = self.player.decide(turn)?;
        notes.plan = Plan::new(&self.game, turn, decision.mv);
        // Thinks the move over again from the same memory, so that random choices come out the same.
        notes.reasons = before.zip(self.player.mind()).map(|(before, mind)| {
            let after = std::mem::replace(&mut mind.memory, before);
            let explanation = mind.explain(turn);
            mind.memory = after;
            script::take_prints();
            explanation
        });
        Ok(decision)
    }

    fn attack(&mut self, turn: &mut dyn Turn) -> Result<Option<Vec<Attack>>> {
        self.player.attack(turn)
    }

    fn mind(&mut self) -> Option<&mut ScriptAgent> {
        self.player.mind()
    }

    fn plot(&self) -> &str {
        self.player.plot()
    }

    fn version(&self) -> Option<u32> {
        self.player.version()
    }
}

impl Plan {
    fn new(game: &GameInfo, turn: &mut dyn Turn, mv: Move) -> Option<Self> {
        let steps = turn.tree().expand(ROOT);
        let lane = steps.moves().iter().position(|&legal| legal == mv)?;
        let read = |name: &str| {
            let index = game.primitives.iter().position(|primitive| primitive.name == name)?;
            let shape = game.primitives[index].shape;
            let mut columns = vec![0.0; shape.columns() * steps.stride()];
            steps.fill(index, Moment::After, &mut columns);
            Some((shape, columns.iter().skip(lane).step_by(steps.stride()).map(|&n| n as usize).collect::<Vec<_>>()))
        };
        let letter = match read("piece") {
            Some((Shape::Word(words), index)) => words.get(index[0]).and_then(|word| word.chars().next()),
            _ => None,
        };
        let cells = read("cells").map(|(_, numbers)| numbers.chunks_exact(2).map(|xy| (xy[0], xy[1])).collect());
        Some(Self { label: steps.label(lane), letter: letter.unwrap_or('#'), cells: cells.unwrap_or_default() })
    }

    pub fn places_cells(&self) -> bool {
        !self.cells.is_empty()
    }

    pub fn mark(&self, grid: &mut Grid) {
        for &(x, y) in &self.cells {
            if let Some(cell) = grid.0.iter_mut().nth_back(y).and_then(|row| row.get_mut(x)) {
                *cell = Cell::Landing(self.letter);
            }
        }
    }
}
