//! Works out a scripted game's objective, from what it declares and from the endings that exploring it finds.

use plotwright_core::{Actor, Endings, Error, Goal, Interests, Objective, SurveyGame, find_endings, mix};
use plotwright_language::without_prints;

use crate::game::program::{GameProgram, Rule};

/// This may run the interpreter, so call it on a thread with a large stack.
pub fn objective_of(program: &GameProgram) -> Objective {
    let declared = &program.declarations.goals;
    let is_enough = |endings: &Endings| declared.is_settled_by(endings, program.seats());
    declared.objective(&explore(program, |_, _| {}, is_enough), program.seats())
}

/// Whether exploring the game finds any ending. Call this on a thread with a large stack.
pub fn can_end(program: &GameProgram) -> bool {
    if program.declarations.repetitions.is_some() {
        return true;
    }
    let has_any = |endings: &Endings| !endings.payoffs.is_empty();
    has_any(&explore(program, |_, _| {}, has_any))
}

/// Tells the author about an inferred goal or teams that may be a surprise, and how to declare them instead.
pub fn notices(program: &GameProgram, objective: &Objective) -> Vec<Error> {
    let to_add = |name: &str| {
        if program.has_constant(name) { format!("rename your own `{name}`, and add") } else { "add".to_owned() }
    };
    let declared = &program.declarations.goals;
    let mut notices = Vec::new();
    let is_cooperative = program.seats() > 1 && objective.interests == Interests::Shared;
    if is_cooperative && declared.goal.is_none() && declared.teams.is_none() {
        let message = "all seats are always paid alike, so they cooperate for the highest mean payoff";
        let everyone: Vec<usize> = (0..program.seats()).collect();
        notices.push(Error::script(message).help(format!(
            "{} `const GOAL = \"score\";` to say so. Entrants are partners; with `const TEAMS = [{everyone:?}];` each \
             plays alone",
            to_add("GOAL")
        )));
    } else if declared.goal.is_none() && program.seats() > 1 && objective.goal == Goal::Score {
        let message = "the payoffs say more than who won, so each seat plays for the highest mean payoff";
        notices.push(Error::script(message).help(format!(
            "{} `const GOAL = \"score\";` to say so, or `const GOAL = \"win\";` if only their order counts",
            to_add("GOAL")
        )));
    }
    if declared.teams.is_none() && !objective.teams.is_empty() {
        let message = "some seats are always paid alike, so they play as a team";
        let help = format!("{} `const TEAMS = {:?};` to say so", to_add("TEAMS"), objective.teams.seats());
        notices.push(Error::script(message).help(help));
    }
    notices.into_iter().map(|notice| program.blame(Rule::Payoff, notice)).collect()
}

/// Looks for the game's endings. `watch` is shown each state reached, with its legal moves if a seat is to move.
pub fn explore(program: &GameProgram, watch: impl Fn(&[u64], &[i64]), is_enough: impl Fn(&Endings) -> bool) -> Endings {
    without_prints(|| find_endings(&Watched { program, watch }, program.start.clone(), is_enough))
}

struct Watched<'a, W> {
    program: &'a GameProgram,
    watch: W,
}

impl<W: Fn(&[u64], &[i64])> SurveyGame for Watched<'_, W> {
    type State = Vec<u64>;

    fn state_size(&self) -> usize {
        self.program.start.len()
    }

    fn key(&self, state: &Vec<u64>) -> u64 {
        state[..self.program.header].iter().fold(self.program.hash(state), |key, &cell| mix(key, cell))
    }

    fn moves(&self, state: &Vec<u64>) -> Option<Vec<i64>> {
        let mut moves = Vec::new();
        let actor = self.program.turn(state, &mut moves).ok();
        (self.watch)(state, if matches!(actor, Some(Actor::Seat(_))) { &moves } else { &[] });
        if actor? != Actor::Chance || !self.program.has(Rule::Odds) {
            return Some(moves);
        }
        let mut odds = Vec::new();
        self.program.odds(state, &moves, &mut odds).ok()?;
        Some(moves.into_iter().zip(odds).filter(|&(_, probability)| probability > 0.0).map(|(mv, _)| mv).collect())
    }

    fn play(&self, state: &Vec<u64>, mv: i64) -> Option<Vec<u64>> {
        let mut next = Vec::new();
        self.program.play(state, mv, &mut next).ok().map(|()| next)
    }

    fn payoffs(&self, state: &Vec<u64>) -> Option<Vec<i64>> {
        self.program.payoffs(state).ok()
    }
}
