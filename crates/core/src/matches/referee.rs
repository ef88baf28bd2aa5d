//! A generic `Match` for any game in which seats and chance take turns. It uses only the `Position` trait.

use std::sync::Arc;

use super::interface::{End, Match, Outcome, Reply, SeatControl, Setup, Status};
use super::menu::{Key, Menu};
use super::move_list::{ListedMove, MoveKind};
use super::tape::{Tape, TapeReader};
use crate::{Actor, Choice, Move, Panel, Position, Readout, Result, Rng, Stream, Turn, view_of};

/// A random opening that ends the game is drawn again, up to this many times.
const OPENINGS_TRIED: usize = 100;

/// How a person picks a move.
#[derive(Clone, Copy)]
pub enum InputMode {
    /// Each key stands for one move, as the arrows do in 2048.
    Direct(fn(Key) -> Option<Move>),
    /// The person picks from the list of legal moves, with `Menu::KEYS`.
    Menu,
}

#[derive(Clone)]
pub struct Referee {
    position: Box<dyn Position>,
    luck: Rng,
    seats: Vec<Seat>,
    /// The seat to move, or `None` once the game is over.
    to_move: Option<usize>,
    /// The view of the seat to move, if the game has hidden information.
    view: Option<Box<dyn Position>>,
    /// The decision of the seat to move, which the next `advance` carries out.
    reply: Option<Reply>,
    /// The `End` that every seat gets when there is no legal move left.
    natural_end: End,
    max_moves: u64,
    input_mode: InputMode,
    menu: Menu,
    /// `None` unless moves are being listed.
    listed: Option<Vec<ListedMove>>,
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
    Keys,
    Tape(TapeReader),
}

impl Referee {
    pub fn new(
        position: Box<dyn Position>,
        luck: Rng,
        setup: &Setup,
        input_mode: InputMode,
        natural_end: End,
    ) -> Result<Self> {
        let seat = |control: &SeatControl| Seat {
            driver: match control {
                SeatControl::Agent | SeatControl::PonderingAgent => Driver::Agent,
                SeatControl::Keys => Driver::Keys,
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
            view: None,
            reply: None,
            natural_end,
            max_moves: setup.max_moves.unwrap_or(u64::MAX),
            input_mode,
            menu: Menu::default(),
            listed: setup.lists_moves.then(Vec::new),
        };
        if setup.opening > 0 {
            referee.play_opening(setup)?;
        }
        referee.find_next_seat()?;
        Ok(referee)
    }

    /// Lowers the move cap to `moves`, unless it is lower already.
    pub fn capped_at(self, moves: u64) -> Self {
        Self { max_moves: self.max_moves.min(moves), ..self }
    }

    /// Plays the random opening. The seed determines its moves, so they are not recorded for replay.
    fn play_opening(&mut self, setup: &Setup) -> Result<()> {
        let mut rng = Rng::new(setup.seed, Stream::OPENING, 0);
        let start = self.position.fork();
        let first_luck = self.luck.clone();
        for _ in 0..OPENINGS_TRIED {
            self.position = start.fork();
            self.luck = first_luck.clone();
            self.listed.iter_mut().for_each(Vec::clear);
            self.move_at_random(setup.opening, &mut rng)?;
            if self.position.actor() != Actor::Nobody {
                break;
            }
        }
        Ok(())
    }

    fn move_at_random(&mut self, count: u32, rng: &mut Rng) -> Result<()> {
        let mut made = 0;
        while made < count {
            match self.position.actor() {
                Actor::Nobody => break,
                Actor::Chance => self.let_chance_move()?,
                Actor::Seat(_) => {
                    let moves = self.position.moves();
                    self.play(moves[rng.below(moves.len() as u64) as usize], MoveKind::Opening)?;
                    made += u32::from(!self.position.is_within_joint_move());
                }
            }
        }
        Ok(())
    }

    /// Lets chance act until a seat is to move or the game ends. Even a cap of 0 allows each seat one move.
    fn find_next_seat(&mut self) -> Result<()> {
        let end = loop {
            match self.position.actor() {
                Actor::Chance => self.let_chance_move()?,
                Actor::Nobody => break self.natural_end,
                Actor::Seat(seat) if self.position.moves_made(seat) >= self.max_moves.max(1) => break End::Capped,
                Actor::Seat(seat) => {
                    self.to_move = Some(seat);
                    return Ok(());
                }
            }
        };
        self.end_game(end);
        Ok(())
    }

    fn end_game(&mut self, end: End) {
        self.to_move = None;
        for seat in &mut self.seats {
            seat.end = end;
        }
    }

    fn is_person(&self, seat: usize) -> bool {
        matches!(self.seats[seat].driver, Driver::Keys)
    }

    fn waits_for(&self, seat: usize) -> bool {
        self.to_move == Some(seat) && self.is_person(seat)
    }

    /// The human seat, if any, whose view the screen shows. Hidden information stays hidden even after the game.
    fn person_watching(&self) -> Option<usize> {
        let to_move = self.to_move.unwrap_or(0);
        (to_move..self.seats.len()).chain(0..to_move).find(|&seat| self.is_person(seat))
    }

    fn carry_out(&mut self, seat: usize, reply: &Reply) -> Result<()> {
        let Some(Choice { mv, .. }) = reply.choice() else {
            self.end_game(End::Finished);
            self.seats[seat].end = End::Forfeit;
            return Ok(());
        };
        self.seats[seat].tape.write(mv.0);
        self.play(mv, MoveKind::Move)?;
        self.find_next_seat()
    }

    #[inline]
    fn play(&mut self, mv: Move, kind: MoveKind) -> Result<()> {
        if let Some(listed) = &mut self.listed {
            listed.push(ListedMove::of(&*self.position, mv, kind)?);
        }
        self.position.play(mv)
    }

    #[inline]
    fn let_chance_move(&mut self) -> Result<()> {
        if self.listed.is_none() {
            return self.position.sample(&mut self.luck);
        }
        let outcome = self.position.draw_outcome(&mut self.luck)?;
        self.play(outcome, MoveKind::Chance)
    }

    fn move_names(&self, seat: usize) -> Result<Vec<String>> {
        let view = view_of(&*self.position, seat)?;
        self.position.moves().into_iter().map(|mv| view.move_name(mv)).collect()
    }
}

impl Match for Referee {
    fn advance(&mut self) -> Result<Status<'_>> {
        let Some(seat) = self.to_move else { return Ok(Status::StepEnded) };
        if let Some(reply) = self.reply.take() {
            self.carry_out(seat, &reply)?;
            return Ok(Status::StepEnded);
        }
        self.view = self.position.view(seat)?;
        let turn = Turn { position: self.view.as_deref().unwrap_or(&*self.position), seat };
        Ok(match &mut self.seats[seat].driver {
            Driver::Keys => Status::StepEnded,
            Driver::Agent => Status::Decide(turn),
            Driver::Tape(tape) => {
                let played = tape.next().map(Move).filter(|mv| self.position.moves().contains(mv));
                self.reply = Some(played.map_or(Reply::Forfeit, |mv| Reply::Move(mv.into())));
                Status::Replayed(turn, played)
            }
        })
    }

    fn reply(&mut self, reply: Reply) {
        self.reply = Some(reply);
    }

    fn pending_turn(&self) -> Turn<'_> {
        Turn { position: self.view.as_deref().unwrap_or(&*self.position), seat: self.to_move.unwrap_or(0) }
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

    fn panels(&self) -> Result<Vec<Panel>> {
        let view = self.person_watching().map(|person| self.position.view(person)).transpose()?.flatten();
        let shown = view.as_deref().unwrap_or(&*self.position);
        let mut panels = Vec::new();
        for seat in 0..self.seats.len() {
            let mut panel = shown.draw(seat)?;
            if !panel.grid.0.is_empty() {
                panel.scene = shown.scene(self.person_watching().unwrap_or(seat))?.map(Arc::new);
            }
            if self.is_person(seat) && matches!(self.input_mode, InputMode::Menu) {
                let text =
                    if self.to_move == Some(seat) { self.menu.text(&self.move_names(seat)?) } else { "-".into() };
                panel.readouts.push(Readout::new("move", text));
            }
            panels.push(panel);
        }
        Ok(panels)
    }

    fn press(&mut self, seat: usize, key: Key) -> Result<bool> {
        if !self.waits_for(seat) {
            return Ok(false);
        }
        let moves = self.position.moves();
        let picked = match self.input_mode {
            InputMode::Direct(move_for) => move_for(key).filter(|mv| moves.contains(mv)),
            InputMode::Menu => {
                let view = view_of(&*self.position, seat)?;
                let others = moves.iter().map(|&mv| view.other_names(mv)).collect::<Result<Vec<_>>>()?;
                self.menu.press(key, &self.move_names(seat)?, &others).map(|place| moves[place])
            }
        };
        self.reply = picked.map(|mv| Reply::Move(mv.into()));
        Ok(picked.is_some())
    }

    fn choices(&self, seat: usize) -> Vec<Move> {
        if self.waits_for(seat) { self.position.moves() } else { Vec::new() }
    }

    fn pick(&mut self, _seat: usize, mv: Move) -> bool {
        self.reply(Reply::Move(mv.into()));
        true
    }

    fn listed_moves(&self) -> &[ListedMove] {
        self.listed.as_deref().unwrap_or_default()
    }

    fn fork(&self) -> Box<dyn Match> {
        Box::new(self.clone())
    }

    fn stop_replaying(&mut self) {
        for seat in self.seats.iter_mut().filter(|seat| matches!(seat.driver, Driver::Tape(_))) {
            seat.driver = Driver::Agent;
        }
    }

    fn view(&self, seat: usize) -> Result<Box<dyn Position>> {
        view_of(&*self.position, seat)
    }
}
