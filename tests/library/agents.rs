use std::sync::{Arc, Mutex};

use plotwright::{
    Action, Agent, End, Entrant, Error, Format, Match, Play, Result, Results, Rng, Rules, State, Tournament,
};

use crate::{AtRandom, at_random, every_kind_of_game, games_of};

/// Plays whatever its function says.
struct Stubborn(Choose);

type Choose = fn() -> Result<Action>;

impl Agent for Stubborn {
    fn choose(&mut self, _view: &State, _seat: usize, _rng: &mut Rng) -> Result<Action> {
        self.0()
    }
}

/// Keeps the payoffs that it is shown at each end.
struct Bookkeeper(Arc<Mutex<Vec<i64>>>);

impl Agent for Bookkeeper {
    fn choose(&mut self, view: &State, seat: usize, rng: &mut Rng) -> Result<Action> {
        AtRandom.choose(view, seat, rng)
    }

    fn finish(&mut self, view: &State, seat: usize) {
        self.0.lock().unwrap().push(view.payoffs().unwrap()[seat]);
    }
}

fn swiss(agent: Entrant) -> Tournament {
    let rivals = Tournament::default().entrant("centrist").entrant("random_column");
    rivals.entrant(agent).entrant(at_random().named("other")).format(Format::Swiss).games(4)
}

#[test]
fn an_agent_plays_every_game_alike_on_any_threads() {
    for rules in every_kind_of_game() {
        let play = Play::new(at_random()).rules(&rules).games(4).max_moves(200);
        let [one, two] = [1, 2].map(|threads| play.clone().threads(threads).run().unwrap().json()["summary"].clone());
        assert_eq!(one, two, "{rules}");
    }
}

#[test]
fn a_folder_with_an_agent_resumes_but_not_with_another_version_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let first = games_of(&swiss(at_random()).run_in(folder.path()).unwrap());
    assert_eq!(games_of(&swiss(at_random()).run_in(folder.path()).unwrap()), first);
    assert_eq!(games_of(&Results::open(folder.path()).unwrap()), first);
    let changed = swiss(Entrant::agent("dice", "2", || AtRandom));
    assert!(changed.run_in(folder.path()).err().unwrap().to_string().contains("dice"));
    assert_eq!(changed.update(true).run_in(folder.path()).unwrap().standings().games(), first.len() as u64);
}

#[test]
fn an_error_or_an_illegal_action_forfeits_that_game_alone() {
    let mistakes: [(Choose, &str); 3] =
        [(|| Ok(Action(99)), "99"), (|| Err(Error::input("no idea")), "no idea"), (|| panic!("a bug"), "a bug")];
    for (choose, reason) in mistakes {
        let folder = tempfile::tempdir().unwrap();
        let results = swiss(Entrant::agent("stubborn", "1", move || Stubborn(choose))).run_in(folder.path()).unwrap();
        assert!(results.standings().is_finished());
        assert_eq!(results.standings().rows()[3].name, "stubborn");
        let check = |record: &plotwright::Record| {
            for side in &record.sides {
                assert_eq!(side.end == End::Forfeit, side.name == "stubborn");
                assert!(side.fault.as_ref().is_none_or(|fault| fault.contains(reason)));
            }
        };
        results.for_each_game(check).unwrap();

        let seats = [None, Some(Entrant::agent("stubborn", "1", move || Stubborn(choose)))];
        let mut game = Match::with_seats(&Rules::load("connect4").unwrap(), 1, seats).unwrap();
        game.apply(Action(4)).unwrap();
        assert!(
            game.is_over() && game.ends()[1] == End::Forfeit && game.fault(1).unwrap().to_string().contains(reason)
        );
    }
}

#[test]
fn an_agent_is_shown_how_each_game_ended() {
    let payoffs = Arc::new(Mutex::new(Vec::new()));
    let kept = payoffs.clone();
    let agent = Entrant::agent("keeper", "1", move || Bookkeeper(kept.clone()));
    let played = Play::new(agent).rules(&Rules::load("standard").unwrap()).games(4).run().unwrap();
    assert_eq!(payoffs.lock().unwrap().iter().sum::<i64>() as f64, 4.0 * played.mean_score());
}
