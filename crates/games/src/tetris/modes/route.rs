//! Routes that steer a falling piece to its placement, as waypoints that stay valid while gravity pulls the piece down.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Input;
use crate::tetris::rules::{Location, Well};

const USUAL_LOCATIONS_SEARCHED: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Waypoint {
    Turn(Input),
    /// Shift sideways to this column, in the air or as a tuck under an overhang.
    Column(i8),
    /// Soft-drop to this row, because a tuck or a rotation is still to come.
    Lower(i8),
}

/// The way to a placement. After the last waypoint, the piece is hard-dropped.
#[derive(Clone, Debug)]
pub struct Route {
    waypoints: VecDeque<Waypoint>,
    pub target: Location,
}

impl Route {
    /// Plans a route to `target`: rotate, shift and hard-drop if that works, and otherwise use the fewest inputs.
    pub fn plan(well: &Well, start: Location, target: Location) -> Option<Self> {
        Self::direct(well, start, target).or_else(|| Self::shortest(well, start, target))
    }

    /// The next input for a piece that is now `at`.
    pub fn next_input(&mut self, at: Location) -> Input {
        while let Some(&waypoint) = self.waypoints.front() {
            match waypoint {
                Waypoint::Column(x) if at.x < x => return Input::Right,
                Waypoint::Column(x) if at.x > x => return Input::Left,
                Waypoint::Lower(y) if at.y > y => return Input::Down,
                _ => self.waypoints.pop_front(),
            };
            if let Waypoint::Turn(input) = waypoint {
                return input;
            }
        }
        Input::Drop
    }

    /// Whether following the route from `start` still ends at its target. `visit` gets each location on the way.
    pub fn reaches_target(&self, well: &Well, start: Location, mut visit: impl FnMut(Location)) -> bool {
        let Some(at) = self.walk_to_drop(well, start, &mut visit) else { return false };
        let landing = well.state.board.landing(at);
        for y in landing.y..at.y {
            visit(Location { y, ..at });
        }
        landing.canonical() == self.target
    }

    /// Follows the route up to the hard drop, calling `visit` after each input. Returns `None` if an input is blocked.
    pub fn walk_to_drop(&self, well: &Well, mut at: Location, mut visit: impl FnMut(Location)) -> Option<Location> {
        let mut rest = self.clone();
        loop {
            let input = rest.next_input(at);
            if input == Input::Drop {
                return Some(at);
            }
            at = input.applied(well, at)?;
            visit(at);
        }
    }

    /// Moves the route up by one row, after garbage has pushed the stack up.
    pub fn raise(&mut self) {
        self.target.y = self.target.y.saturating_add(1);
        for waypoint in &mut self.waypoints {
            if let Waypoint::Lower(y) = waypoint {
                *y = y.saturating_add(1);
            }
        }
    }

    fn direct(well: &Well, start: Location, target: Location) -> Option<Self> {
        let half: &[Input] = if well.rules.half_turns { &[Input::HalfTurn] } else { &[Input::Clockwise; 2] };
        [&[], &[Input::Clockwise][..], &[Input::Anticlockwise], half].into_iter().find_map(|turns| {
            let turned = turns.iter().try_fold(start, |at, turn| turn.applied(well, at))?;
            let same_shape = Some(turned.canonical()).filter(|at| at.rotation == target.rotation)?;
            let column = Waypoint::Column(turned.x + target.x - same_shape.x);
            let route =
                Self { waypoints: turns.iter().map(|&turn| Waypoint::Turn(turn)).chain([column]).collect(), target };
            route.reaches_target(well, start, |_| {}).then_some(route)
        })
    }

    /// A breadth-first search. Soft drops are tried last, so that rotations and shifts happen while there is room.
    fn shortest(well: &Well, start: Location, target: Location) -> Option<Self> {
        let inputs = [Input::Clockwise, Input::Anticlockwise, Input::HalfTurn, Input::Left, Input::Right, Input::Down];
        let mut came_from: FxHashMap<Location, (Location, Input)> = FxHashMap::default();
        came_from.reserve(USUAL_LOCATIONS_SEARCHED);
        came_from.insert(start, (start, Input::Drop));
        let mut frontier = VecDeque::from([start]);
        let mut at = start;
        while well.state.board.landing(at).canonical() != target {
            for input in inputs {
                if let Some(next) = input.applied(well, at).filter(|next| !came_from.contains_key(next)) {
                    came_from.insert(next, (at, input));
                    frontier.push_back(next);
                }
            }
            at = frontier.pop_front()?;
        }
        let mut waypoints = VecDeque::new();
        while at != start {
            let (before, input) = came_from[&at];
            waypoints.push_front(match input {
                Input::Down => Waypoint::Lower(at.y),
                Input::Left | Input::Right => Waypoint::Column(at.x),
                turn => Waypoint::Turn(turn),
            });
            at = before;
        }
        Some(Self { waypoints, target })
    }
}
