//! What people are shown of a scripted game's position: its panel and its scene.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use plotwright_core::scene::{Area, Scene, Words};
use plotwright_core::{Actor, Error, Grid, Move, Panel, Position, Readout, Result, SeatColour, threads};

use super::position::ScriptedPosition;
use crate::game::program::{GameProgram, Rule, WrittenScene};

/// The scenes that were made last. A scene is interpreted, and in a playback each is wanted twice: to be shown, and
/// then to find where the next move was made.
#[derive(Default)]
pub struct RecentScenes(Mutex<VecDeque<RecentScene>>);

struct RecentScene {
    view: Vec<u64>,
    seat: usize,
    scene: Arc<WrittenScene>,
}

impl RecentScenes {
    const KEPT: usize = 2;

    fn get(&self, program: &GameProgram, view: &[u64], seat: usize) -> Result<Arc<WrittenScene>> {
        let recent = || threads::lock(&self.0);
        let known =
            recent().iter().find(|known| known.view == view && known.seat == seat).map(|known| known.scene.clone());
        let scene = known.map_or_else(|| program.scene(view, seat).map(Arc::new), Ok)?;
        let mut recent = recent();
        recent.retain(|known| !Arc::ptr_eq(&known.scene, &scene));
        recent.push_front(RecentScene { view: view.to_vec(), seat, scene: scene.clone() });
        recent.truncate(Self::KEPT);
        Ok(scene)
    }
}

impl ScriptedPosition {
    pub(super) fn panel(&self, seat: usize) -> Result<Panel> {
        let program = &self.game.program;
        let score = self.score(&self.state, seat).map_or("-".to_owned(), |score| score.to_string());
        let mut readouts = vec![Readout::new("score", score), Readout::new("moves", self.moves_made(seat))];
        if let Some(name) = program.declarations.seat_names.get(seat) {
            readouts.insert(0, Readout::new("seat", name));
        } else if self.game.has_secrets() {
            readouts.insert(0, Readout::new("seat", seat));
        }
        if !self.game.has_secrets() {
            let name = self.last_moves[seat].as_ref().map(|last| self.name_of(&last.state_before, last.mv));
            readouts.push(Readout::new("last move", name.transpose()?.unwrap_or_default()));
        }
        let seat_colour = program.has(Rule::Scene).then(|| SeatColour { seat, colour: program.seat_colours()[seat] });
        Ok(Panel { seat_colour, ..Panel::new(self.grid(seat)?, readouts) })
    }

    /// Draws a seat's board. With perfect information only seat 0 gets one, and in a view only the viewer does.
    fn grid(&self, seat: usize) -> Result<Grid> {
        let drawing = match self.viewer {
            None if self.game.has_secrets() => self.game.program.draw(&self.seen_by(seat)?.state, seat),
            viewer if viewer.unwrap_or(0) == seat => self.game.program.draw(&self.state, seat),
            _ => return Ok(Grid::default()),
        };
        Ok(Grid::of_text(&drawing.map_err(|error| self.fail(error))?))
    }

    /// The script is given only the seat's view. The scene's moves count only at the seat's own turn.
    pub(super) fn scene_of(&self, seat: usize) -> Result<Option<Scene>> {
        let program = &self.game.program;
        if !program.has(Rule::Scene) || self.viewer.is_some_and(|viewer| viewer != seat) {
            return Ok(None);
        }
        let view = self.seen_by(seat)?;
        let last_move = self.place_of_last_move(seat)?;
        let written = self.written_scene(&view.state, seat)?;
        let mut scene = Scene { last_move, ..written.scene.clone() };
        scene.rename_moves(|mv| {
            let is_own_turn = view.actor() == Actor::Seat(seat);
            is_own_turn.then(|| view.legal_move(written.moves[mv.0 as usize])).transpose()
        })?;
        if self.has_ended_by_repetition {
            scene.captions.push(Words { seat: None, text: "ended by repetition".to_owned() });
        }
        Ok(Some(scene))
    }

    fn written_scene(&self, view: &[u64], seat: usize) -> Result<Arc<WrittenScene>> {
        self.game.recent_scenes.get(&self.game.program, view, seat).map_err(|error| self.fail(error))
    }

    fn legal_move(&self, number: i64) -> Result<Move> {
        let index = self.legal.iter().position(|&legal| legal == number).ok_or_else(|| {
            let error = Error::script(format!("`scene` returned a shape with the move {number}, which is not legal"))
                .help("give a shape a `move` only if `moves` lists it; `move: ()` is none");
            self.fail(self.game.program.blame(Rule::Scene, error))
        })?;
        Ok(Move(index as u32))
    }

    /// The last move is marked where the scene before it had that move. So a state need not remember it.
    fn place_of_last_move(&self, seat: usize) -> Result<Vec<Area>> {
        let last = self.last_mover.and_then(|mover| self.last_moves[mover].as_ref());
        let Some(last) = last.filter(|_| !self.can_hide_something()) else { return Ok(Vec::new()) };
        let before = self.written_scene(&last.state_before, seat)?;
        let index = before.moves.iter().rposition(|&number| number == last.mv);
        let spot = index.and_then(|index| before.scene.spots(Move(index as u32)).pop());
        Ok(spot.into_iter().flat_map(|spot| spot.from.into_iter().chain([spot.at])).collect())
    }
}
