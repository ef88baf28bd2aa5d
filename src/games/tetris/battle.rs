//! Battle: a clock, gravity, one input a tick, and banked attacks.

use std::collections::VecDeque;
use std::sync::Arc;

use super::field::Field;
use super::piece::{Location, Placement, Spin};
use super::route::{Input, Route};
use super::rules::Rules;
use super::ticks::{EventReader, EventWriter, TapeEvent};
use super::well::Well;
use crate::game::{Agents, Attack, Control, End, Key, Match, Outcome, Panel, Setup, Turn};

/// A piece that kicks could keep aloft for ever is dropped after this many rows' worth of gravity.
const LONGEST_FALL: u64 = 100;

pub struct Battle {
    pub(super) field: Field,
    fighters: Vec<Fighter>,
}

struct Fighter {
    driver: Driver,
    piece: Location,
    may_hold: bool,
    /// Ticks since the piece last moved down.
    hanging: u64,
    /// Rows that gravity has pulled, or tried to pull, this piece.
    pulls: u64,
    input: Option<Input>,
    log: EventWriter,
}

enum Driver {
    Agent(Pilot),
    Keys(VecDeque<Input>),
    Tape(EventReader),
}

/// Follows an agent's plan.
#[derive(Default)]
struct Pilot {
    route: Option<Route>,
    holds_first: bool,
    /// Gravity or garbage has acted since the route was last checked.
    disturbed: bool,
    pause: u32,
    idle: u32,
}

impl Battle {
    pub fn new(rules: Arc<Rules>, setup: &Setup) -> Self {
        let field = Field::new(rules, setup);
        let fighter = |(control, well): (&Control, &Well)| Fighter {
            driver: match control {
                Control::Agent => Driver::Agent(Pilot::default()),
                Control::Keys => Driver::Keys(VecDeque::new()),
                Control::Tape(text) => Driver::Tape(EventReader::new(text)),
            },
            piece: Location::spawn(well.queue[0], field.rules.height - 1),
            may_hold: true,
            hanging: 0,
            pulls: 0,
            input: None,
            log: EventWriter::default(),
        };
        Self { fighters: setup.seats.iter().zip(&field.wells).map(fighter).collect(), field }
    }

    /// `Err` if the seat forfeits.
    fn choose_input(&mut self, seat: usize, agents: &mut dyn Agents) -> Result<Option<Input>, ()> {
        let Fighter { driver, piece, may_hold, .. } = &mut self.fighters[seat];
        let pilot = match driver {
            Driver::Keys(pressed) => return Ok(pressed.pop_front()),
            Driver::Tape(tape) => return tape.input(self.field.time),
            Driver::Agent(pilot) => pilot,
        };
        if pilot.idle > 0 {
            pilot.idle -= 1;
            return Ok(None);
        }
        let position = self.field.wells[seat].position;
        if std::mem::take(&mut pilot.disturbed) {
            pilot.route.take_if(|route| !route.leads_home(&position.board, *piece, |_| {}));
        }
        if pilot.route.is_none() {
            let decision = agents.decide(seat, &mut self.field.turn(seat, Some(*piece), *may_hold)).ok_or(())?;
            let Placement { location, held, .. } = decision.mv.into();
            let start = if held { position.spawn(&self.field.rules, location.piece) } else { Some(*piece) };
            pilot.route =
                start.and_then(|start| Route::plan(&position.board, start, location, self.field.rules.half_turns));
            (pilot.holds_first, pilot.pause) = (held, decision.pause);
        }
        pilot.idle = pilot.pause.min(10u64.saturating_sub(self.field.level()) as u32);
        Ok(match std::mem::take(&mut pilot.holds_first) {
            true => Some(Input::Hold),
            false => pilot.route.as_mut().map(|route| route.next_input(*piece)),
        })
    }

    /// Applies the seat's input, then gravity. True if the piece locked.
    fn move_piece(&mut self, seat: usize, gravity: u64) -> bool {
        let (fighter, board) = (&mut self.fighters[seat], self.field.wells[seat].position.board);
        let input = if fighter.pulls >= LONGEST_FALL { Some(Input::Drop) } else { fighter.input };
        match input {
            Some(Input::Hold) if fighter.may_hold && self.field.rules.hold => {
                self.hold(seat);
                return false;
            }
            Some(Input::HalfTurn) if !self.field.rules.half_turns => {}
            Some(input) => {
                if let Some(moved) = input.applied(&board, fighter.piece) {
                    fighter.piece = moved;
                    if input == Input::Down {
                        fighter.hanging = 0;
                        return false;
                    }
                }
            }
            None => {}
        }
        fighter.hanging += 1;
        if input != Some(Input::Drop) {
            if fighter.hanging < gravity {
                return false;
            }
            if let Some(lower) = Input::Down.applied(&board, fighter.piece) {
                (fighter.piece, fighter.hanging, fighter.pulls) = (lower, 0, fighter.pulls + 1);
                if let Driver::Agent(pilot) = &mut fighter.driver {
                    pilot.disturbed = true;
                }
                return false;
            }
        }
        if let Driver::Agent(pilot) = &mut fighter.driver {
            pilot.route = None;
        }
        self.field.wells[seat].lock(Placement { location: fighter.piece, spin: Spin::None, held: false });
        self.spawn(seat, true);
        true
    }

    fn hold(&mut self, seat: usize) {
        let well = &mut self.field.wells[seat];
        match well.position.hold.replace(well.queue[0]) {
            Some(held) => well.queue[0] = held,
            None => drop(well.queue.remove(0)),
        }
        self.spawn(seat, false);
    }

    pub(super) fn spawn(&mut self, seat: usize, may_hold: bool) {
        let (fighter, well) = (&mut self.fighters[seat], &mut self.field.wells[seat]);
        well.deal();
        (fighter.may_hold, fighter.hanging, fighter.pulls) = (may_hold, 0, 0);
        match well.position.spawn(&self.field.rules, well.queue[0]) {
            Some(piece) => fighter.piece = piece,
            None => self.field.go_out(seat, End::Lost),
        }
    }

    /// Everyone decides on the same view of the field; only then does any garbage rise.
    fn exchange_attacks(&mut self, agents: &mut dyn Agents) {
        let armed = |field: &Field, seat: usize| {
            let well = &field.wells[seat];
            well.is_playing() && well.position.tally.bank > 0 && field.default_target(seat).is_some()
        };
        let seats = (0..self.fighters.len()).filter(|&seat| armed(&self.field, seat)).collect::<Vec<_>>();
        let orders: Vec<_> = seats.into_iter().map(|seat| (seat, self.choose_attacks(seat, agents))).collect();
        for (seat, attacks) in orders {
            let Ok(attacks) = attacks else {
                self.record(seat, TapeEvent::ForfeitInAttack);
                self.field.go_out(seat, End::Forfeit);
                continue;
            };
            for attack in attacks {
                self.record(seat, TapeEvent::Attack(attack));
                let bank = &mut self.field.wells[seat].position.tally.bank;
                let lines = attack.lines.min((*bank).into());
                *bank -= lines as u16;
                (0..lines).for_each(|row| self.raise(attack.target, |well| well.take_garbage(row == 0)));
            }
        }
    }

    fn choose_attacks(&mut self, seat: usize, agents: &mut dyn Agents) -> Result<Vec<Attack>, ()> {
        let Fighter { driver, piece, may_hold, .. } = &mut self.fighters[seat];
        let chosen = match driver {
            Driver::Tape(tape) => return tape.attacks(self.field.time),
            Driver::Keys(_) => None,
            Driver::Agent(_) => agents.attack(seat, &mut self.field.turn(seat, Some(*piece), *may_hold)).ok_or(())?,
        };
        let lines = self.field.wells[seat].position.tally.bank.into();
        Ok(chosen.unwrap_or_else(|| {
            self.field.default_target(seat).map(|target| Attack { target, lines }).into_iter().collect()
        }))
    }

    /// Adds a row of garbage, which lifts the falling piece if it meets it.
    pub(super) fn raise(&mut self, seat: usize, add_row: impl FnOnce(&mut Well) -> bool) {
        let Some(well) = self.field.wells.get_mut(seat).filter(|well| well.is_playing()) else { return };
        let (fighter, contained) = (&mut self.fighters[seat], add_row(well));
        let board = well.position.board;
        if !board.fits(fighter.piece) {
            fighter.piece.y += 1;
        }
        if let Driver::Agent(pilot) = &mut fighter.driver {
            pilot.route.iter_mut().for_each(Route::raise);
            pilot.disturbed = true;
        }
        if !contained || board.max_height() > self.field.rules.height || !board.fits(fighter.piece) {
            self.field.go_out(seat, End::Lost);
        }
    }

    fn record(&mut self, seat: usize, event: TapeEvent) {
        self.fighters[seat].log.write(&mut self.field.wells[seat].tape, self.field.time, event);
    }
}

impl Match for Battle {
    fn advance(&mut self, agents: &mut dyn Agents) {
        let seats = 0..self.fighters.len();
        let mut forfeits = Vec::new();
        for seat in seats.clone() {
            if !self.field.wells[seat].is_playing() {
                continue;
            }
            let choice = self.choose_input(seat, agents);
            self.fighters[seat].input = choice.unwrap_or_default();
            match choice {
                Ok(Some(input)) => self.record(seat, TapeEvent::Input(input)),
                Ok(None) => {}
                Err(()) => forfeits.push(seat),
            }
        }
        for seat in forfeits {
            self.record(seat, TapeEvent::Forfeit);
            self.field.go_out(seat, End::Forfeit);
        }
        let quickening = u64::from(self.field.rules.gravity_step) * self.field.level();
        let gravity = u64::from(self.field.rules.gravity_ticks).saturating_sub(quickening).max(1);
        let mut any_locked = false;
        for seat in seats.clone() {
            any_locked |= self.field.wells[seat].is_playing() && self.move_piece(seat, gravity);
        }
        if any_locked {
            self.exchange_attacks(agents);
        }
        if self.field.late_rise_is_due() {
            seats.for_each(|seat| self.raise(seat, Well::take_late_rise));
        }
        self.field.pass_time();
    }

    fn is_over(&self) -> bool {
        self.field.is_over()
    }

    fn outcomes(&self) -> Vec<Outcome> {
        self.field.wells.iter().map(Well::outcome).collect()
    }

    fn panels(&self) -> Vec<Panel> {
        let panel = |(fighter, well): (&Fighter, &Well)| {
            let (board, mut way) = (&well.position.board, Vec::new());
            let landing = well.is_playing().then(|| match &fighter.driver {
                Driver::Agent(Pilot { route: Some(route), .. })
                    if route.leads_home(board, fighter.piece, |at| way.push(at)) =>
                {
                    route.target
                }
                _ => board.landing(fighter.piece),
            });
            let mut panel = well.panel(Some(fighter.piece), &way, landing);
            panel.facts.push(("level", self.field.level().to_string()));
            panel
        };
        self.fighters.iter().zip(&self.field.wells).map(panel).collect()
    }

    fn press(&mut self, seat: usize, key: Key) {
        if let Driver::Keys(pressed) = &mut self.fighters[seat].driver {
            pressed.push_back(Input::from_key(key));
        }
    }

    fn with_turn(&mut self, seat: usize, visit: &mut dyn FnMut(&mut dyn Turn)) {
        let Fighter { piece, may_hold, .. } = self.fighters[seat];
        let falling = Some(piece).filter(|_| self.field.wells[seat].is_playing());
        visit(&mut self.field.turn(seat, falling, may_hold));
    }
}
