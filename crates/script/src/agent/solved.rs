//! Looks a turn up in a script's solved model.

use plotwright_core::{Error, Fit, Knowledge, Move, Recall, Result, Situation, Stats, Turn, situation_key};

use crate::{SituationReader, Strategy};

/// The statistic that counts a game's decisions in situations that training never met.
const UNMET: &str = "unmet_situations";

/// What a seat with a solved model keeps from one turn to the next.
#[derive(Clone, Default)]
pub struct SolvedPlay {
    /// Used where a position cannot tell how it came about, as when a bot is sent only views.
    recall: Recall,
    /// What the seat knows at its present turn. It is kept only for a script with no `situation`.
    knowledge: Option<Knowledge>,
    unmet: u64,
}

pub struct Found {
    /// The probability of each legal move, unless the model knows nothing like this situation.
    pub odds: Option<Vec<f64>>,
    pub fit: Fit,
}

impl SolvedPlay {
    /// Returns `None` unless the script has a solved model, and it has been trained.
    pub fn look_up(&mut self, strategy: &Strategy, turn: Turn<'_>) -> Result<Option<Found>> {
        let Some(model) = strategy.model() else { return Ok(None) };
        let Some(situations) = model.shape.situations() else { return Ok(None) };
        let Turn { position, seat } = turn;
        let legal = position.actions();
        let key = match SituationReader::new(strategy) {
            Some(mut reader) => reader.key(&*turn.board()?)?,
            None => {
                let recall = position.recall(seat)?.unwrap_or(self.recall);
                situation_key(
                    &self.knowledge.insert(recall.seeing(seat, position.view_key(seat)?, &legal)).as_situation(),
                )
            }
        };
        let odds = if legal.len() == 1 { Some(vec![1.0]) } else { situations.odds(&model.numbers, key, &legal) };
        if odds.is_some() {
            return Ok(Some(Found { odds, fit: Fit::Met }));
        }
        self.unmet += 1;
        strategy.program().unmet_situation.raise();
        let of_knowledge = || self.knowledge.iter().flat_map(|knowledge| knowledge.as_situation()).collect();
        let numbers = own_situation(strategy, turn)?.unwrap_or_else(of_knowledge);
        let (odds, fit) = situations.nearest_odds(&model.numbers, &numbers, &legal);
        Ok(Some(Found { odds, fit }))
    }

    /// Notes the move that is made at the turn that was last looked up.
    #[inline]
    pub fn note_move(&mut self, turn: Turn<'_>, mv: Move) {
        if let Some(knowledge) = self.knowledge {
            self.recall = knowledge.after(turn.position.action(mv));
        }
    }

    pub fn add_statistic(&self, strategy: &Strategy, stats: &mut Stats) {
        if strategy.model().is_some_and(|model| model.shape.situations().is_some()) {
            stats.entry(UNMET.to_owned()).or_insert(self.unmet.into());
        }
    }
}

fn own_situation(strategy: &Strategy, turn: Turn<'_>) -> Result<Option<Vec<i64>>> {
    SituationReader::new(strategy).map(|reader| reader.numbers(&*turn.board()?)).transpose()
}

pub fn explained(strategy: &Strategy, turn: Turn<'_>, fit: Fit) -> Result<Situation> {
    Ok(Situation { numbers: own_situation(strategy, turn)?, fit })
}

pub fn unmet_warning(name: &str) -> Error {
    Error::script(format!("`{name}` is in a situation that its training never met"))
        .note(format!("it plays as in the nearest one, or else by search; the statistic `{UNMET}` counts them"))
        .help("if there are many, train it for longer and under these rules, or let `situation` tell less apart")
}
