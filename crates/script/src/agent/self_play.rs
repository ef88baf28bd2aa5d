//! Plays training games with policy networks, and turns each move into an example to learn from.
//!
//! The networks alone choose the moves. The script supplies only their inputs.

use std::sync::Arc;

use plotwright_core::{
    Actor, GivenPosition, Line, MoveBatch, Position, Properties, Result, Rng, Secrets, Tree, Turn, cancel, line_of,
    view_of,
};
use plotwright_language::{meter, without_prints};
use plotwright_model::{Example, PolicyNetwork};
use plotwright_search::{Advice, Scale, Scorer, Scores, Searcher, Settings, Study, Walker};
use serde::{Deserialize, Serialize};

use crate::Strategy;
use crate::scoring::learned::while_reading_inputs;
use crate::scoring::policy::PolicyReader;
use crate::strategy::weights::Weights;

const USUAL_PLAYOUTS: usize = 32;
/// The λ of TD(λ). A position's value is learned from its own search, with the weight 1 - λ, and from what came later.
const LAMBDA: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SelfPlayLimits {
    /// Half of the games begin with up to this many random moves, so that the network also meets unusual positions.
    pub longest_opening: u64,
    /// A game is cut off after this many moves, and valued by its last search.
    pub most_moves: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TrainingGame {
    pub examples: Vec<Example>,
    /// Each seat's payoff where the game ended or was cut off.
    pub payoffs: Vec<i64>,
    pub is_opened_at_random: bool,
}

pub struct SelfPlay {
    weights: Arc<Weights>,
    settings: Settings,
    searcher: Searcher,
    reader: PolicyReader,
    spare_tree: Option<Box<dyn Tree>>,
}

impl SelfPlay {
    pub fn new(strategy: &Strategy) -> Self {
        let program = strategy.program();
        let mut settings = Settings::new(program.rules.properties());
        let playouts = program.declarations.model.as_ref().and_then(|model| model.playouts);
        settings.playouts = Some(playouts.unwrap_or(USUAL_PLAYOUTS) as u64);
        Self {
            weights: strategy.weights(strategy.first_plot()).clone(),
            settings,
            searcher: Searcher::default(),
            reader: PolicyReader::new(program),
            spare_tree: None,
        }
    }

    /// The game's first position in which a seat is to move.
    pub fn start(&self, rng: &mut Rng) -> Result<Box<dyn Position>> {
        let given = GivenPosition { seed: Some(rng.below(u64::MAX)), ..GivenPosition::default() };
        self.weights.program.rules.set.set_up(&given)
    }

    /// Plays a game in which each seat has its own of `networks`, or all share one.
    pub fn play(&mut self, networks: &[&PolicyNetwork], limits: SelfPlayLimits, seed: u64) -> Result<TrainingGame> {
        let mut rng = Rng::seeded(seed);
        let mut position = self.start(&mut rng)?;
        let opening = rng.below(2) * rng.below(limits.longest_opening + 1);
        let (mut moves, mut studied) = (0, Vec::new());
        while moves < opening + limits.most_moves {
            let seat = match position.actor() {
                Actor::Nobody => break,
                Actor::Chance => {
                    position.sample(&mut rng)?;
                    continue;
                }
                Actor::Seat(seat) => seat,
            };
            cancel::check()?;
            let legal = position.moves();
            // Chance gets the same number of draws from each move, so that paired games share their luck.
            let drawn = rng.below(u64::MAX);
            let mut index = drawn as usize % legal.len();
            if moves >= opening {
                let (example, study) = self.study(&*position, seat, networks[seat % networks.len()], drawn)?;
                index = study.played;
                studied.push((example, study.values));
            }
            position.play(legal[index])?;
            moves += 1;
        }
        let payoffs = Vec::from_iter((0..position.seats()).map(|seat| position.payoff(seat)));
        let Properties { objective, secrets, .. } = self.weights.program.rules.properties();
        let mut returns = match studied.last() {
            Some((_, values)) if position.actor() != Actor::Nobody => values.clone(),
            _ => (0..payoffs.len()).map(|seat| objective.worth(&payoffs, seat)).collect(),
        };
        for (example, searched) in studied.iter_mut().rev() {
            // With secrets, one seat's search says little of what a position is worth to another.
            for seat in (0..returns.len()).filter(|&seat| *secrets == Secrets::None || seat == example.seat) {
                returns[seat] += (1.0 - LAMBDA) * (searched[seat] - returns[seat]);
            }
            let from_the_mover = returns.iter().cycle().skip(example.seat).take(networks[0].shape().values);
            example.values = from_the_mover.map(|&value| value as f32).collect();
        }
        let examples = studied.into_iter().map(|(example, _)| example).collect();
        Ok(TrainingGame { examples, payoffs, is_opened_at_random: opening > 0 })
    }

    /// The inputs and the legal actions of a position in which `seat` is to move, as an example with no targets.
    pub fn read(&mut self, position: &dyn Position, seat: usize) -> Result<Example> {
        self.with_line(position, seat, |this, line| this.example(line, seat))
    }

    fn study(
        &mut self,
        position: &dyn Position,
        seat: usize,
        network: &PolicyNetwork,
        seed: u64,
    ) -> Result<(Example, Study)> {
        self.with_line(position, seat, |this, line| {
            let mut example = this.example(line, seat)?;
            let Self { weights, settings, searcher, reader, .. } = this;
            let scale = Scale::new(&weights.program.rules.properties().objective, 1.0);
            let mut scorer = NetworkAlone { network, weights, reader };
            let study = searcher.study(Walker::new(line, &mut scorer, seat, scale), settings, seed)?;
            example.policy = study.policy.iter().map(|&odds| odds as f32).collect();
            Ok((example, study))
        })
    }

    fn example(&mut self, line: &mut dyn Line, seat: usize) -> Result<Example> {
        self.reader.read(line, seat, &self.weights)?;
        Ok(Example {
            seat,
            features: self.reader.features.clone(),
            actions: self.reader.actions.clone(),
            ..Example::default()
        })
    }

    fn with_line<T>(
        &mut self,
        position: &dyn Position,
        seat: usize,
        work: impl FnOnce(&mut Self, &mut dyn Line) -> Result<T>,
    ) -> Result<T> {
        meter::start_decision();
        let view = view_of(position, seat)?;
        let (mut tree, mut home) = (view.tree(seat, self.spare_tree.take())?, None);
        let secrets = self.weights.program.rules.properties().secrets;
        let line = line_of(Turn { position: &*view, seat }, secrets, &mut *tree, &mut home)?;
        let outcome = while_reading_inputs(|| without_prints(|| work(self, line)));
        self.spare_tree = Some(tree);
        outcome
    }
}

struct NetworkAlone<'a> {
    network: &'a PolicyNetwork,
    weights: &'a Arc<Weights>,
    reader: &'a mut PolicyReader,
}

impl Scorer for NetworkAlone<'_> {
    /// A playout ends without advice only if the tree is full, or chance has acted a thousand times in a row.
    fn score(&mut self, _board: &dyn MoveBatch, _depth: u32, _evaluate: bool) -> Result<Scores<'_>> {
        Ok(Scores { rewards: None, values: &[0.0], nodes: 1 })
    }

    fn has_rewards(&self) -> bool {
        false
    }

    fn has_policy(&self) -> bool {
        true
    }

    fn advise(&mut self, line: &mut dyn Line, mover: usize, advice: &mut Advice) -> Result<()> {
        self.reader.advise(self.network, (line, mover), self.weights, advice)
    }

    fn check_time(&mut self) -> Result<()> {
        meter::check_time()
    }
}
