//! Infers the parts of a game's objective that it does not declare, from the final payoffs that it can produce.

use std::collections::BTreeSet;

use super::goal::{Goal, Interests, Objective, Ranking, Teams};

/// The parts of its objective that a game declares. Any part that is `None` is inferred.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub goal: Option<Goal>,
    pub teams: Option<Teams>,
}

/// The different ways in which a game has been seen to end.
#[derive(Default)]
pub struct Endings {
    /// The distinct final payoffs. Each entry has one payoff for every seat.
    pub payoffs: BTreeSet<Vec<i64>>,
    /// The payoffs so far of games that the survey abandoned as too long.
    pub unfinished: BTreeSet<Vec<i64>>,
    /// True if the survey explored the whole game, so there are no other endings.
    pub is_complete: bool,
}

impl Declared {
    /// Whether the survey can stop, because further endings could not change the inferred objective.
    pub fn is_settled_by(&self, endings: &Endings, seats: usize) -> bool {
        let has_a_winner = || endings.payoffs.iter().any(|payoffs| payoffs[0] != payoffs[1]);
        seats == 1 || (seats == 2 && self.goal == Some(Goal::Win) && self.teams.is_none() && has_a_winner())
    }

    pub fn objective(&self, endings: &Endings, seats: usize) -> Objective {
        let mut teams = self.teams.clone().unwrap_or_else(|| endings.teams(seats));
        if !teams.seats().iter().all(|team| team.iter().all(|&seat| endings.pays_alike(seat, team[0]))) {
            teams = teams.adding_payoffs();
        }
        let team_count = teams.count(seats);
        let of_teams = |payoffs: &Vec<i64>| (0..team_count).map(|team| teams.payoff(team, payoffs)).collect();
        let results: BTreeSet<Vec<i64>> = endings.evidence().iter().map(of_teams).collect();

        let usual_goal = if seats > 1 && encode_only_win_draw_loss(&results) { Goal::Win } else { Goal::Score };
        let goal = self.goal.unwrap_or(usual_goal);
        let is_cooperative = results.len() > 1 && results.iter().all(|result| is_tie(result));
        let interests = if team_count == 1 || is_cooperative {
            Interests::Shared
        } else if team_count == 2 && (goal == Goal::Win || is_zero_sum(&results)) {
            Interests::Opposed
        } else {
            Interests::Mixed
        };
        // Entrants that always get equal payoffs would draw every game, so they are ranked by score.
        let is_by_score =
            (goal == Goal::Score && (seats > 1 || self.goal.is_some())) || (team_count > 1 && is_cooperative);
        Objective { goal, teams, interests, ranking: if is_by_score { Ranking::Score } else { Ranking::Wins } }
    }
}

impl Endings {
    /// The payoffs to infer from. If the game was never seen to end, these are the payoffs of unfinished games.
    fn evidence(&self) -> &BTreeSet<Vec<i64>> {
        if self.payoffs.is_empty() { &self.unfinished } else { &self.payoffs }
    }

    fn pays_alike(&self, a: usize, b: usize) -> bool {
        self.evidence().iter().all(|payoffs| payoffs[a] == payoffs[b])
    }

    /// Groups seats that always get equal payoffs into teams. If all seats do, no teams are formed.
    fn teams(&self, seats: usize) -> Teams {
        let mut teams: Vec<Vec<usize>> = Vec::new();
        for seat in 0..seats {
            match teams.iter_mut().find(|team| self.pays_alike(team[0], seat) && self.is_conclusive(seat)) {
                Some(team) => team.push(seat),
                None => teams.push(vec![seat]),
            }
        }
        if teams.len() == 1 { Teams::NONE } else { Teams::new(teams, seats).unwrap_or_default() }
    }

    /// Whether a seat's payoffs vary enough to show who its partners are. Two rivals also get equal payoffs for as long
    /// as neither has been seen to win.
    fn is_conclusive(&self, seat: usize) -> bool {
        let own: BTreeSet<i64> = self.evidence().iter().map(|payoffs| payoffs[seat]).collect();
        let has_led = self.evidence().iter().any(|payoffs| payoffs.iter().any(|&other| other < payoffs[seat]));
        own.len() > 1 && (self.is_complete || has_led)
    }
}

fn is_tie(result: &[i64]) -> bool {
    result.iter().all(|&payoff| payoff == result[0])
}

/// Whether the payoffs encode only win, draw and loss: each has a single value, and win > draw >= loss.
fn encode_only_win_draw_loss(results: &BTreeSet<Vec<i64>>) -> bool {
    let mut won = BTreeSet::new();
    let mut drawn = BTreeSet::new();
    let mut lost = BTreeSet::new();
    for result in results {
        let Some(&best) = result.iter().max() else { continue };
        let leaders = result.iter().filter(|&&payoff| payoff == best).count();
        if leaders == 1 { &mut won } else { &mut drawn }.insert(best);
        lost.extend(result.iter().copied().filter(|&payoff| payoff < best));
    }
    if [&won, &drawn, &lost].iter().any(|payoffs| payoffs.len() > 1) {
        return false;
    }
    drawn.first().is_none_or(|drawn| won.iter().all(|won| won > drawn) && lost.iter().all(|lost| lost <= drawn))
}

/// Whether two teams' payoffs lie on one straight line of negative slope, as they do in a constant-sum game.
fn is_zero_sum(results: &BTreeSet<Vec<i64>>) -> bool {
    let (Some(first), Some(last)) = (results.first(), results.last()) else { return true };
    let from_first = |result: &[i64]| [0, 1].map(|team| i128::from(result[team]) - i128::from(first[team]));
    let [run, rise] = from_first(last);
    let is_on_the_line = |result: &Vec<i64>| {
        let [across, up] = from_first(result);
        across.saturating_mul(rise) == up.saturating_mul(run)
    };
    results.len() == 1 || (run > 0 && rise < 0 && results.iter().all(is_on_the_line))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inferred(payoffs: &[&[i64]]) -> Objective {
        let endings = Endings { payoffs: payoffs.iter().map(|ending| ending.to_vec()).collect(), ..Endings::default() };
        Declared::default().objective(&endings, payoffs[0].len())
    }

    #[test]
    fn the_goal_and_the_interests_follow_from_the_payoffs() {
        use Goal::*;
        use Interests::*;
        let cases: [(&[&[i64]], Goal, Interests); 11] = [
            (&[&[1, -1], &[-1, 1], &[0, 0]], Win, Opposed),
            (&[&[1, 0], &[0, 1], &[0, 0]], Win, Opposed),
            (&[&[3, 0], &[0, 3], &[1, 1]], Win, Opposed),
            (&[&[1, 0, 0], &[0, 1, 0], &[0, 0, 1]], Win, Mixed),
            (&[&[1, -1], &[-30, 30], &[0, 0]], Score, Opposed),
            (&[&[30, 18], &[20, 28], &[24, 24]], Score, Opposed),
            (&[&[3, 3], &[0, 5], &[5, 0], &[1, 1]], Score, Mixed),
            (&[&[1, 0], &[0, 1], &[5, 5]], Score, Mixed),
            (&[&[2, 1, 0], &[0, 2, 1]], Score, Mixed),
            (&[&[1, 1], &[0, 0]], Score, Shared),
            (&[&[4, -2, -2], &[-2, 1, 1]], Score, Opposed),
        ];
        for (payoffs, goal, interests) in cases {
            let objective = inferred(payoffs);
            assert_eq!((objective.goal, objective.interests), (goal, interests), "{payoffs:?}");
        }
    }

    #[test]
    fn seats_that_are_paid_alike_are_a_team_unless_they_have_only_ever_lost() {
        assert_eq!(inferred(&[&[7, 6, 7, 6], &[4, 9, 4, 9]]).teams.seats(), [[0, 2], [1, 3]]);
        assert!(inferred(&[&[2, -1, -1], &[0, 0, 0]]).teams.is_empty());
    }

    #[test]
    fn partners_who_are_paid_apart_add_their_payoffs_up() {
        let declared = Declared { goal: None, teams: Teams::new(vec![vec![0, 1], vec![2, 3]], 4).ok() };
        let endings = Endings { payoffs: [vec![5, 0, 3, 3], vec![1, 2, 0, 0]].into(), ..Endings::default() };
        let objective = declared.objective(&endings, 4);
        assert_eq!([0, 3].map(|seat| objective.score(&[5, 0, 3, 3], seat)), [5, 6]);
        assert_eq!([0, 3].map(|seat| objective.result(&[5, 0, 3, 3], seat)), [-1.0, 1.0]);
    }
}
