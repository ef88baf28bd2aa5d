//! A strategy in one game, and the decisions that it makes.

use plotwright_core::{
    Answered, Appraisal, Candidate, Choice, Cost, Decision, Error, Explanation, Move, PonderListener, Question, Result,
    Rng, Stats, Stream, Trace, Tree, Turn, Wanted,
};
use plotwright_language::{EntryPoint, Hook, held_bytes, meter};
use plotwright_search::{KeptTree, Query, RankedMove, Searcher};

use super::answers::{Chosen, Returned};
use super::appraiser::{Appraiser, OwnSearch, Valuer};
use super::ponder::Ponderer;
use super::search_workers::{SearchRequest, SearchWorkers};
use super::state::{AgentState, HookResults, Kept, ScriptMemory};
use super::{answers, solved};
use crate::Strategy;
use crate::bindings::python;
use crate::explain::candidates;
use crate::explain::shares::ShareSplitter;
use crate::strategy::search_warnings::{overrun_warning, time_limit_warning};

pub struct ScriptAgent {
    pub(crate) state: AgentState,
    ponderer: Ponderer,
    appraiser: Option<Box<Appraiser>>,
    // These two are scratch memory, reused between decisions. Their contents never affect a result.
    workers: SearchWorkers,
    spare_tree: Option<Box<dyn Tree>>,
}

/// What a script does at one turn, to someone who knows its code and not its random numbers.
pub struct MoveOdds {
    /// The probability of each legal move.
    pub odds: Vec<f64>,
    /// The index of the move that it plays this time.
    pub drawn: usize,
    /// True if `odds` may have come out otherwise under another seed.
    pub is_random: bool,
}

impl ScriptAgent {
    /// Agents with the same `seed` and `stream` draw the same random numbers.
    pub fn new(strategy: Strategy, seed: u64, stream: usize) -> Self {
        let workers = SearchWorkers::new(strategy.program(), Searcher::default());
        let state = AgentState::new(strategy, Rng::new(seed, Stream::SCRIPT, stream));
        Self { state, ponderer: Ponderer::default(), appraiser: None, workers, spare_tree: None }
    }

    pub fn name(&self) -> &str {
        self.state.strategy.name()
    }

    /// The name of the current plot, or empty if there is none.
    pub fn plot_name(&self) -> &str {
        self.state.plot_weights().plot_name()
    }

    pub fn decide(&mut self, turn: Turn<'_>, wanted: Wanted) -> Result<Decision> {
        let _seated = self.state.hooks.instance.as_ref().map(python::Seated::new);
        let mut tree = turn.position.tree(turn.seat, self.spare_tree.take())?;
        let held_before = held_bytes();
        let hook_results = self.state.begin_decision(turn, &mut *tree);
        let decision = hook_results.and_then(|results| self.decide_after(&results, turn, &mut *tree, wanted));
        let bytes = (held_bytes() - held_before).max(0) as usize;
        if SearchWorkers::was_large(decision.as_ref().map_or(0, |decision| decision.cost.nodes), bytes) {
            self.workers = SearchWorkers::new(self.state.strategy.program(), Searcher::default());
        } else {
            self.spare_tree = Some(tree);
        }
        decision
    }

    /// Makes a decision, and tells how likely each move was.
    pub fn move_odds(&mut self, turn: Turn<'_>) -> Result<MoveOdds> {
        self.with_tree(turn, |this, tree| {
            let hook_results = this.state.begin_decision(turn, tree)?;
            let mv = this.decide_after(&hook_results, turn, tree, Wanted::Move)?.choice.mv;
            let moves = turn.position.moves();
            let strategy = &this.state.strategy;
            let has_searched = matches!(hook_results.chosen, Chosen::Among(_)) || strategy.program().usage.searches;
            // A Python class may draw from any generator, where nobody sees it.
            let is_random = hook_results.drew_numbers
                || strategy.stand_in().is_some()
                || (has_searched && moves.len() > 1 && strategy.searches_at_random());
            let sure = || moves.iter().map(|&legal| f64::from(legal == mv)).collect();
            let drawn = moves.iter().position(|&legal| legal == mv).unwrap_or(0);
            Ok(MoveOdds { odds: hook_results.odds.unwrap_or_else(sure), drawn, is_random })
        })
    }

    /// Tells the agent that `mv` is played at the turn that it last decided, whichever move it chose.
    pub fn overrule(&mut self, turn: Turn<'_>, mv: Move) {
        self.state.hooks.solved.note_move(turn, mv);
    }

    pub fn memory(&self) -> ScriptMemory {
        self.state.memory()
    }

    pub fn recall(&mut self, memory: &ScriptMemory) {
        self.state.recall(memory);
        self.appraiser.iter_mut().for_each(|appraiser| appraiser.forget());
    }

    /// Starts in the plot that a saved position names. Returns false if the script has no such plot.
    pub fn resume_plot(&mut self, name: &str) -> bool {
        self.state.resume_plot(name);
        self.state.strategy.declarations().plot_index(name).is_ok()
    }

    /// Asks for a `Decision::appraisal` with each move, or stops that.
    pub fn set_appraising(&mut self, is_wanted: bool) {
        if is_wanted != self.appraiser.is_some() {
            self.appraiser = is_wanted.then(Box::default);
        }
    }

    /// Makes a decision of a stored game, and values the move that was `played` there.
    pub fn appraise(&mut self, turn: Turn<'_>, played: Move) -> Result<Option<Appraisal>> {
        self.appraiser.get_or_insert_default().stored_move = Some(played);
        let decision = self.decide(turn, Wanted::Move)?;
        self.overrule(turn, played);
        Ok(decision.appraisal.map(|appraisal| *appraisal))
    }

    /// Searches until it is halted. The agent's state does not change until `note_played` is called.
    pub fn ponder(&mut self, turn: Turn<'_>, listener: &mut PonderListener<'_>) -> Result<()> {
        self.with_tree(turn, |this, tree| {
            this.ponderer.ponder(this.state.clone(), &mut this.workers, turn, tree, listener)
        })
    }

    /// Tells the agent that `mv` was played in the position that it last pondered.
    pub fn note_played(&mut self, mv: Move) {
        if let Some(state) = self.ponderer.play(mv) {
            self.state = state;
        }
    }

    /// Makes a decision and returns its explanation, which lists no candidates if there is no legal move.
    pub fn explain(&mut self, turn: Turn<'_>) -> Result<Explanation> {
        if turn.position.moves().is_empty() {
            let plot = self.plot_name().to_owned();
            return Ok(Explanation { plot, ..Explanation::default() });
        }
        let explanation = self.decide(turn, Wanted::MoveAndExplanation)?.into_explanation()?;
        Ok(Explanation { answers: self.answers(turn)?, ..explanation })
    }

    /// Tries each of the game's other questions that arises at this turn. The agent's state does not change.
    pub fn answers(&mut self, turn: Turn<'_>) -> Result<Vec<Answered>> {
        let info = self.state.strategy.rules().info().clone();
        let mut answers = Vec::new();
        for question in info.questions() {
            let Some(default_answer) = (question.default_answer)(turn) else { continue };
            let before = self.state.clone();
            let own = self.answer(turn, question);
            self.state = before;
            let own = own?;
            let is_default = own.is_none();
            let moves = own.unwrap_or(default_answer);
            answers.push(Answered {
                hook: question.hook.to_owned(),
                answer: (question.write)(&moves),
                amount: (question.amount)(&moves),
                text: (question.describe)(&moves),
                is_default,
            });
        }
        Ok(answers)
    }

    /// Updates the agent's state just as a decision would. That takes no search, unless the search keeps its tree or
    /// the script recalls its moves.
    pub fn catch_up(&mut self, turn: Turn<'_>) -> Result<()> {
        let strategy = &self.state.strategy;
        if (strategy.may_keep_tree() || strategy.declarations().equilibrium().is_some())
            && !turn.position.moves().is_empty()
        {
            return self.decide(turn, Wanted::Move).map(drop);
        }
        self.with_tree(turn, |this, tree| this.state.begin_decision(turn, tree).map(drop))
    }

    /// Calls the hook for a game-specific question. Returns `None` if the script leaves the answer to the game.
    pub fn answer(&mut self, turn: Turn<'_>, question: &Question) -> Result<Option<Vec<Move>>> {
        let asked = self.state.strategy.program().routines.iter().find_map(|routine| match routine.entry {
            EntryPoint::Hook(hook @ Hook::Question(name)) if name == question.hook => Some(hook),
            _ => None,
        });
        let Some(hook) = asked else { return Ok(None) };
        let read = |answer| (question.read)(turn, &Returned(answer));
        self.with_tree(turn, |this, tree| this.state.ask(hook, turn, tree, read))
    }

    /// Calls the `finish` hook at the end of a game, and returns the statistics that it reports.
    pub fn finish(&mut self, turn: Turn<'_>) -> Result<Stats> {
        let read = |answer| answers::stats(&answer);
        let stats = self.with_tree(turn, |this, tree| this.state.ask(Hook::Finish, turn, tree, read))?;
        let mut stats = stats.unwrap_or_default();
        self.state.hooks.solved.add_statistic(&self.state.strategy, &mut stats);
        Ok(stats)
    }

    /// Returns new warnings that arose in play. Of all the agents that share a strategy, only one receives each.
    #[inline]
    pub fn take_warnings(&self) -> Vec<Error> {
        let strategy = &self.state.strategy;
        let program = strategy.program();
        let mut warnings = program.on_demand.as_ref().map_or_else(Vec::new, |on_demand| on_demand.take_new_notices());
        if program.clock_use.take() && !strategy.has_time_limit() {
            warnings.push(time_limit_warning(strategy.name()));
        }
        if let Some(budget) = strategy.budget()
            && program.overrun.take()
        {
            warnings.push(overrun_warning(strategy.name(), budget));
        }
        if program.unmet_situation.take() {
            warnings.push(solved::unmet_warning(strategy.name()));
        }
        warnings
    }

    /// Switches to another version of the strategy after a reload, and continues from `state`.
    pub fn switch_to(&mut self, strategy: Strategy, state: AgentState) {
        self.workers = SearchWorkers::new(strategy.program(), std::mem::take(&mut self.workers.searcher));
        self.state = state.switched_to(strategy);
        self.ponderer = Ponderer::default();
        self.appraiser.iter_mut().for_each(|appraiser| appraiser.forget());
    }

    /// Calls `work` with a tree rooted at `turn`, whose memory is reused from call to call.
    fn with_tree<T>(&mut self, turn: Turn<'_>, work: impl FnOnce(&mut Self, &mut dyn Tree) -> Result<T>) -> Result<T> {
        let _seated = self.state.hooks.instance.as_ref().map(python::Seated::new);
        let mut tree = turn.position.tree(turn.seat, self.spare_tree.take())?;
        let outcome = work(self, &mut *tree);
        self.spare_tree = Some(tree);
        outcome
    }

    #[inline]
    fn decide_after(
        &mut self,
        hook_results: &HookResults,
        turn: Turn<'_>,
        tree: &mut dyn Tree,
        wanted: Wanted,
    ) -> Result<Decision> {
        let strategy = &self.state.strategy;
        let real_turn = turn;
        let downgraded = strategy.program().downgraded(turn.position);
        let turn = Turn { position: downgraded.as_deref().unwrap_or(turn.position), ..turn };
        let mut downgraded_tree = downgraded.as_ref().map(|position| position.tree(turn.seat, None)).transpose()?;
        let (tree, real_tree) = match &mut downgraded_tree {
            Some(downgraded) => (&mut **downgraded, Some(tree)),
            None => (tree, None),
        };
        let weights = hook_results.adjusted.as_ref().unwrap_or(self.state.plot_weights());
        let wants_ranking = wanted == Wanted::MoveAndExplanation;
        let wants_trace = wanted == Wanted::MoveAndTrace;
        let wants_value = wants_trace || self.appraiser.is_some();
        let seed = self.state.hooks.search_seed;
        let cap = self.state.nodes_left();
        let made_with = weights.evaluator_id;
        let nothing_kept = KeptTree::default();
        let kept = self.state.kept.as_ref().filter(|kept| kept.made_with == made_with);
        let kept = Some(kept.map_or(&nothing_kept, |kept| &kept.tree));
        let mut to_keep = None;
        let mut search = |tree: &mut dyn Tree, among: &[Move]| {
            let query = Query { among, wants_ranking, wants_value, seed, kept, cap, ..Query::default() };
            self.workers.search(SearchRequest { turn, weights, settings: &weights.search.settings, query }, tree)
        };

        let mut cost = Cost { nodes: meter::moves_made(), has_overrun: meter::has_overrun() };
        let mut value = None;
        let mut ranking = Ok(Vec::new());
        let mv = match &hook_results.chosen {
            Chosen::One(mv) => {
                // `choose` has picked the move, so the search runs only to fill in the explanation.
                if wants_ranking {
                    ranking = search(tree, &[]).map(|found| found.ranking);
                }
                *mv
            }
            Chosen::Among(among) => {
                let found = search(tree, among)?;
                cost.nodes += found.nodes;
                cost.has_overrun = meter::has_overrun();
                value = Some(found.value);
                ranking = Ok(found.ranking);
                to_keep = found.kept;
                found.best.ok_or_else(|| Error::input("there is no legal move"))?
            }
        };

        let choice = Choice { mv, options: weights.search.move_options };
        let (mut explanation, mut trace) = (None, None);
        if wants_ranking {
            let splitter = ShareSplitter::new(&mut self.workers.workspace, weights);
            let mut explained =
                ranking.and_then(|ranking| explanation_of(mv, hook_results, turn, ranking, tree, splitter));
            if let (Ok(explained), Some(fit)) = (&mut explained, hook_results.fit) {
                explained.situation = Some(solved::explained(strategy, turn, fit)?);
            }
            if let (Ok(explained), Some(real_tree)) = (&mut explained, real_tree) {
                candidates::show_boards_of(real_tree, &mut explained.moves, weights)?;
            }
            explanation = Some(Box::new(explained));
        } else if wants_trace {
            meter::start_decision();
            let step = &candidates::steps_along(&[mv], tree, weights)?[0];
            let readings = strategy.primitives_read().map(|index| step.reading(index));
            let readings =
                readings.filter(|reading| reading.as_ref().err().is_none_or(Error::is_fatal)).collect::<Result<_>>()?;
            trace = Some(Box::new(Trace { value, readings }));
        }
        let mut appraisal = None;
        if let Some(appraiser) = &mut self.appraiser {
            let had_all_moves = matches!(&hook_results.chosen, Chosen::Among(among) if among.is_empty());
            let own = OwnSearch { chosen: mv, value: if had_all_moves { value } else { None } };
            let valuer = Valuer { workers: &mut self.workers, weights, seed, budget: strategy.budget() };
            appraisal = appraiser.appraise(real_turn, own, valuer)?.map(Box::new);
        }
        if let Some(tree) = to_keep {
            self.state.kept = Some(Box::new(Kept { made_with, tree: *tree }));
        }
        self.state.hooks.solved.note_move(turn, mv);
        Ok(Decision { choice, cost, explanation, trace, appraisal })
    }
}

fn explanation_of(
    mv: Move,
    hook_results: &HookResults,
    turn: Turn<'_>,
    mut ranking: Vec<RankedMove>,
    tree: &mut dyn Tree,
    mut splitter: ShareSplitter<'_>,
) -> Result<Explanation> {
    meter::start_decision();
    let legal = turn.position.moves();
    let probability = |mv: Move| Some(hook_results.odds.as_ref()?[legal.iter().position(|&own| own == mv)?]);
    ranking.sort_by(|a, b| probability(b.line[0]).unwrap_or(0.0).total_cmp(&probability(a.line[0]).unwrap_or(0.0)));
    ranking.sort_by_key(|ranked| ranked.line[0] != mv);
    let mut moves = Vec::new();
    for ranked in &ranking {
        let candidate = candidates::candidate(ranked, turn, tree, &mut splitter)?;
        moves.push(Candidate { probability: probability(candidate.mv), ..candidate });
    }
    let plot = splitter.weights.plot_name().to_owned();
    Ok(Explanation { plot, moves, was_chosen: matches!(hook_results.chosen, Chosen::One(_)), ..Explanation::default() })
}
