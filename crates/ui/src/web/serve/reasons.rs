//! Converts an explanation to JSON for `workbench/why.js`, with boards for each move and its principal variation.

use plotwright_core::{Actor, Candidate, Explanation, Grid, Position, Result, Rules, Secrets, Turn};
use serde_json::{Value, json};

use crate::format::{answer_text, how_chosen};
use crate::picture::{SeatNames, scene_svg};
use crate::web::board::BoardKind;

/// The number of moves sent while the game is running, when the user has no time to look through more.
const MAX_MOVES_WHILE_PLAYING: usize = 5;
const MAX_MOVES: usize = 40;
/// Scenes are slow to make, so only this many moves get one for each step of their line.
const MAX_LINES_OF_SCENES: usize = 8;

pub struct Reasons<'a> {
    pub explanation: &'a Explanation,
    pub turn: Turn<'a>,
    pub rules: &'a Rules,
    pub names: &'a SeatNames,
    /// The seat from whose side a scene is shown, if the game has no secrets.
    pub watcher: usize,
    pub is_brief: bool,
}

impl Reasons<'_> {
    pub fn json(&self) -> Result<Value> {
        let Explanation { plot, moves, played, .. } = self.explanation;
        let most = if self.is_brief { MAX_MOVES_WHILE_PLAYING } else { MAX_MOVES };
        let shown = moves.iter().zip(1..).filter(|&(candidate, rank)| rank <= most || Some(candidate.mv) == *played);
        let grid = self.turn.position.board_seen_by(self.turn.seat)?;
        let scene = self.scene_of(self.turn.position)?;
        let kind = if scene.is_some() { BoardKind::Scene } else { BoardKind::of(&grid) };
        Ok(json!({
            "move_number": self.turn.move_number(),
            "plot": plot,
            "how_chosen": how_chosen(self.explanation),
            "answers": self.explanation.answers.iter().map(answer_text).collect::<Value>(),
            "has_secrets": self.has_secrets() || scene.is_some() && self.rules.properties().has_joint_moves,
            "count": moves.len(),
            "kind": kind,
            "columns": grid.0.first().map_or(0, Vec::len),
            "before": scene.unwrap_or_else(|| text(&grid)),
            "moves": shown.map(|(candidate, rank)| self.candidate(candidate, rank, kind)).collect::<Result<Value>>()?,
        }))
    }

    fn candidate(&self, candidate: &Candidate, rank: usize, kind: BoardKind) -> Result<Value> {
        let has_line = !self.is_brief && (kind != BoardKind::Scene || rank <= MAX_LINES_OF_SCENES);
        let boards = if has_line { self.variation_boards(candidate)? } else { Vec::new() };
        let step = |(index, label): (usize, &String)| json!({ "label": label, "board": boards.get(index) });
        Ok(json!({
            "rank": rank,
            "label": candidate.label,
            "value": candidate.value,
            "depth": candidate.depth,
            "prior": candidate.prior,
            "probability": candidate.probability,
            "is_played": Some(candidate.mv) == self.explanation.played,
            "board": self.board_of(candidate, kind)?,
            "shares": candidate.shares,
            "line": candidate.line.iter().enumerate().map(step).collect::<Value>(),
        }))
    }

    /// `None` if the scene after the move would rest on a guess.
    fn board_of(&self, candidate: &Candidate, kind: BoardKind) -> Result<Option<String>> {
        let Turn { position, seat } = self.turn;
        if self.draws_plans() {
            return Ok(Some(text(&position.draw_plan(seat, candidate.mv)?.grid)));
        }
        if kind != BoardKind::Scene {
            return Ok(Some(text(&candidate.grid)));
        }
        if self.has_secrets() || self.rules.properties().has_joint_moves {
            return Ok(None);
        }
        let mut after = position.fork();
        after.play(candidate.mv)?;
        self.scene_of(&*after)
    }

    /// The board for each move of the principal variation, up to the first chance event or illegal move. Games with
    /// hidden information get no boards.
    fn variation_boards(&self, candidate: &Candidate) -> Result<Vec<String>> {
        let mut boards = Vec::new();
        if self.has_secrets() || candidate.line_moves.is_empty() {
            return Ok(boards);
        }
        let seat = self.turn.seat;
        let mut position = self.turn.position.fork();
        position.play(candidate.mv)?;
        for &mv in &candidate.line_moves {
            if !matches!(position.actor(), Actor::Seat(_)) || !position.moves().contains(&mv) {
                break;
            }
            let plan = self.draws_plans().then(|| position.draw_plan(seat, mv)).transpose()?;
            position.play(mv)?;
            boards.push(match self.scene_of(&*position)? {
                Some(scene) => scene,
                None => text(&plan.map_or_else(|| position.board_seen_by(seat), |plan| Ok(plan.grid))?),
            });
        }
        Ok(boards)
    }

    fn scene_of(&self, position: &dyn Position) -> Result<Option<String>> {
        let seat = if self.has_secrets() { self.turn.seat } else { self.watcher };
        Ok(position.scene(seat)?.map(|scene| scene_svg(&scene, self.names)))
    }

    fn has_secrets(&self) -> bool {
        self.rules.properties().secrets != Secrets::None
    }

    /// Whether a move is shown as an outline on the board before it, rather than by the board after it.
    fn draws_plans(&self) -> bool {
        !self.rules.info().shapes.is_empty()
    }
}

fn text(grid: &Grid) -> String {
    BoardKind::of(grid).text(grid)
}
