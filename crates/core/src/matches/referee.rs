//! The match of any game in which seats and chance take turns. It needs nothing but the position.

use super::interface::{Agents, End, Forfeit, Match, Outcome, SeatControl, Setup};
use super::keys::Key;
use super::menu::Menu;
use super::tape::{Tape, TapeReader};
use crate::{Actor, Move, Panel, Position, Readout, Rng, Stream, Turn, view_of};

/// An opening that ends the game is drawn again, so many times.
const OPENINGS_TRIED: usize = 100;

/// How a person picks a move.
#[derive(Clone, Copy)]
pub enum Steering {
    /// Each key is a move.
    Direct(fn(Key) -> Option<Move>),
    /// From the list of legal moves, with `Menu::KEYS`.
    Menu,
}

pub struct Referee {
    position: Box<dyn Position>,
    luck: Rng,
    seats: Vec<Seat>,
    /// `None` once the game is over.
    to_move: Option<usize>,
    max_moves: u64,
    steering: Steering,
    menu: Menu,
}

#[derive(Clone)]
struct Seat {
    driver: Driver,
    tape: Tape,
    end: End,
}

#[derive(Clone)]
enum Driver {
    Agent,
    /// With the move that the person has picked.
    Keys(Option<Move>),
    Tape(TapeReader),
}

impl Referee {
    pub fn new(position: Box<dyn Position>, luck: Rng, setup: &Setup, steering: Steering) -> Self {
        let seat = |control: &SeatControl| Seat {
            driver: match control {
                SeatControl::Agent => Driver::Agent,
                SeatControl::Keys => Driver::Keys(None),
                SeatControl::Tape(text) => Driver::Tape(TapeReader::new(text)),
            },
            tape: Tape::new(setup.record),
            end: End::Unfinished,
        };
        let mut referee = Self {
            position,
            luck,
            seats: setup.seats.iter().map(seat).collect(),
            to_move: None,
            max_moves: setup.max_moves.unwrap_or(u64::MAX),
            steering,
            menu: Menu::default(),
        };
        if setup.opening > 0 {
            referee.play_opening(setup);
        }
        referee.find_next_seat();
        referee
    }

    /// Ends the game as a capped one once a seat has made this many moves, unless its own cap comes sooner.
    pub fn capped_at(self, moves: u64) -> Self {
        Self { max_moves: self.max_moves.min(moves), ..self }
    }

    /// It follows from the seed, so no tape has it.
    fn play_opening(&mut self, setup: &Setup) {
        let mut rng = Rng::new(setup.seed, Stream::OPENING, 0);
        let start = self.position.fork();
        let first_luck = self.luck.clone();
        for _ in 0..OPENINGS_TRIED {
            self.position = start.fork();
            self.luck = first_luck.clone();
            self.move_at_random(setup.opening, &mut rng);
            if self.position.actor() != Actor::Nobody {
                return;
            }
        }
    }

    fn move_at_random(&mut self, count: u32, rng: &mut Rng) {
        let mut made = 0;
        while made < count {
            match self.position.actor() {
                Actor::Nobody => return,
                Actor::Chance => self.position.sample(&mut self.luck),
                Actor::Seat(_) => {
                    let moves = self.position.moves();
                    self.position.play(moves[rng.below(moves.len() as u64) as usize]);
                    made += 1;
                }
            }
        }
    }

    /// Lets chance act, until a seat is to move or the game ends.
    fn find_next_seat(&mut self) {
        loop {
            match self.position.actor() {
                Actor::Chance => self.position.sample(&mut self.luck),
                Actor::Nobody if self.seats.len() == 1 && self.position.ends_in_loss() => {
                    return self.end_game(End::Lost);
                }
                Actor::Nobody => return self.end_game(End::Finished),
                Actor::Seat(seat) if self.has_used_its_moves(seat) => return self.end_game(End::Capped),
                Actor::Seat(seat) => {
                    self.to_move = Some(seat);
                    return;
                }
            }
        }
    }

    /// Every seat has at least its first move.
    fn has_used_its_moves(&self, seat: usize) -> bool {
        self.position.moves_made(seat) >= self.max_moves.max(1)
    }

    fn end_game(&mut self, end: End) {
        self.to_move = None;
        for seat in &mut self.seats {
            seat.end = end;
        }
    }

    /// `None` while a person has yet to pick.
    fn choose(&mut self, seat: usize, agents: &mut dyn Agents) -> Result<Option<Move>, Forfeit> {
        let view = self.position.view(seat);
        let turn = Turn { position: view.as_deref().unwrap_or(&*self.position), seat };
        match &mut self.seats[seat].driver {
            Driver::Keys(picked) => Ok(picked.take()),
            Driver::Agent => Ok(Some(agents.decide(turn)?.mv)),
            Driver::Tape(tape) => {
                let played = tape.next().map(Move).filter(|mv| self.position.moves().contains(mv));
                agents.witness(turn, played);
                played.ok_or(Forfeit).map(Some)
            }
        }
    }

    fn is_person(&self, seat: usize) -> bool {
        matches!(self.seats[seat].driver, Driver::Keys(_))
    }

    fn waits_for(&self, seat: usize) -> bool {
        self.to_move == Some(seat) && self.is_person(seat)
    }

    /// The seat whose view the screen must keep to, also once the game is over.
    fn person_watching(&self) -> Option<usize> {
        let to_move = self.to_move.unwrap_or(0);
        (to_move..self.seats.len()).chain(0..to_move).find(|&seat| self.is_person(seat))
    }

    fn move_names(&self, seat: usize) -> Vec<String> {
        let view = view_of(&*self.position, seat);
        self.position.moves().into_iter().map(|mv| view.move_name(mv)).collect()
    }

    fn menu_text(&self, seat: usize) -> String {
        if self.to_move == Some(seat) { self.menu.text(&self.move_names(seat)) } else { "-".to_owned() }
    }

    fn steer(&mut self, seat: usize, key: Key) -> Option<Move> {
        let moves = self.position.moves();
        match self.steering {
            Steering::Direct(move_for) => move_for(key).filter(|mv| moves.contains(mv)),
            Steering::Menu => self.menu.press(key, &self.move_names(seat)).map(|place| moves[place]),
        }
    }
}

impl Match for Referee {
    fn advance(&mut self, agents: &mut dyn Agents) {
        let Some(seat) = self.to_move else { return };
        match self.choose(seat, agents) {
            Ok(None) => {}
            Ok(Some(mv)) => {
                self.seats[seat].tape.write(mv.0);
                self.position.play(mv);
                self.find_next_seat();
            }
            Err(Forfeit) => {
                self.end_game(End::Finished);
                self.seats[seat].end = End::Forfeit;
            }
        }
    }

    fn is_over(&self) -> bool {
        self.to_move.is_none()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        let outcome = |(index, seat): (usize, &Seat)| Outcome {
            moves: self.position.moves_made(index),
            score: self.position.payoff(index),
            end: seat.end,
            lasted: self.position.moves_made(index),
            details: self.position.details(index),
            tape: seat.tape.text(),
        };
        self.seats.iter().enumerate().map(outcome).collect()
    }

    fn panels(&self) -> Vec<Panel> {
        let view = self.person_watching().and_then(|person| self.position.view(person));
        let shown = view.as_deref().unwrap_or(&*self.position);
        let mut panels = Vec::new();
        for seat in 0..self.seats.len() {
            let mut panel = shown.draw(seat);
            if self.is_person(seat) && matches!(self.steering, Steering::Menu) {
                panel.readouts.push(Readout::new("move", self.menu_text(seat)));
            }
            panels.push(panel);
        }
        panels
    }

    fn press(&mut self, seat: usize, key: Key) -> bool {
        if !self.waits_for(seat) {
            return false;
        }
        let picked = self.steer(seat, key);
        self.seats[seat].driver = Driver::Keys(picked);
        picked.is_some()
    }

    fn choices(&self, seat: usize) -> Vec<Move> {
        if self.waits_for(seat) { self.position.moves() } else { Vec::new() }
    }

    fn pick(&mut self, seat: usize, mv: Move) -> bool {
        self.seats[seat].driver = Driver::Keys(Some(mv));
        true
    }

    fn fork(&self) -> Box<dyn Match> {
        Box::new(Self {
            position: self.position.fork(),
            luck: self.luck.clone(),
            seats: self.seats.clone(),
            menu: self.menu.clone(),
            ..*self
        })
    }

    fn view(&self, seat: usize) -> Box<dyn Position> {
        view_of(&*self.position, seat)
    }
}
