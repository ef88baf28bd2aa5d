//! A player that makes some of its moves at random.

use plotwright_core::{Decision, Move, Player, Question, Result, Rng, Stats, Stream, Turn, Wanted};

pub struct Handicapped {
    player: Box<dyn Player>,
    share: f64,
    rng: Rng,
}

impl Handicapped {
    pub fn new(player: Box<dyn Player>, share: f64, seed: u64, seat: usize) -> Self {
        Self { player, share, rng: Rng::new(seed, Stream::TUNING, seat) }
    }
}

impl Player for Handicapped {
    fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision> {
        // The player decides every time, so that its plot and notes keep up with the game.
        let mut decision = self.player.decide(turn, wanted)?;
        if self.rng.unit() < self.share {
            let moves = turn.position.moves();
            decision.choice.mv = moves[self.rng.below(moves.len() as u64) as usize];
        }
        Ok(decision)
    }

    fn answer(&mut self, turn: Turn<'_>, question: &Question) -> Result<Option<Vec<Move>>> {
        self.player.answer(turn, question)
    }

    fn finish(&mut self, turn: Turn<'_>) -> Result<Stats> {
        self.player.finish(turn)
    }

    fn plot(&self) -> &str {
        self.player.plot()
    }
}
