//! Converts an explanation to JSON for `workbench/why.js`, with boards for each move and its principal variation.

use plotwright_core::{Actor, Candidate, Explanation, Grid, Result, Rules, Secrets, Turn};
use serde_json::{Value, json};

use crate::format::how_chosen;
use crate::web::board::BoardKind;

/// The number of moves sent while the game is running, when the user has no time to look through more.
const MAX_MOVES_WHILE_PLAYING: usize = 5;
const MAX_MOVES: usize = 40;

pub struct Reasons<'a> {
    pub explanation: &'a Explanation,
    pub turn: Turn<'a>,
    pub rules: &'a Rules,
    pub is_brief: bool,
}

impl Reasons<'_> {
    pub fn json(&self) -> Result<Value> {
        let Explanation { plot, moves, played, .. } = self.explanation;
        let most = if self.is_brief { MAX_MOVES_WHILE_PLAYING } else { MAX_MOVES };
        let shown = moves.iter().zip(1..).filter(|&(candidate, rank)| rank <= most || Some(candidate.mv) == *played);
        let before = self.turn.position.board_seen_by(self.turn.seat)?;
        Ok(json!({
            "move_number": self.turn.move_number(),
            "plot": plot,
            "how_chosen": how_chosen(self.explanation),
            "has_secrets": self.rules.properties().secrets != Secrets::None,
            "count": moves.len(),
            "kind": BoardKind::of(&before),
            "columns": before.0.first().map_or(0, Vec::len),
            "before": text(&before),
            "moves": shown.map(|(candidate, rank)| self.candidate(candidate, rank)).collect::<Result<Value>>()?,
        }))
    }

    fn candidate(&self, candidate: &Candidate, rank: usize) -> Result<Value> {
        let Turn { position, seat } = self.turn;
        let board =
            if self.draws_plans() { position.draw_plan(seat, candidate.mv)?.grid } else { candidate.grid.clone() };
        let boards = if self.is_brief { Vec::new() } else { self.variation_boards(candidate)? };
        let step = |(index, label): (usize, &String)| json!({ "label": label, "board": boards.get(index).map(text) });
        Ok(json!({
            "rank": rank,
            "label": candidate.label,
            "value": candidate.value,
            "depth": candidate.depth,
            "prior": candidate.prior,
            "probability": candidate.probability,
            "is_played": Some(candidate.mv) == self.explanation.played,
            "board": text(&board),
            "shares": candidate.shares,
            "line": candidate.line.iter().enumerate().map(step).collect::<Value>(),
        }))
    }

    /// The board for each move of the principal variation, up to the first chance event or illegal move. Games with
    /// hidden information get no boards.
    fn variation_boards(&self, candidate: &Candidate) -> Result<Vec<Grid>> {
        let mut boards = Vec::new();
        if self.rules.properties().secrets != Secrets::None || candidate.line_moves.is_empty() {
            return Ok(boards);
        }
        let mut position = self.turn.position.fork();
        position.play(candidate.mv)?;
        for &mv in &candidate.line_moves {
            if !matches!(position.actor(), Actor::Seat(_)) || !position.moves().contains(&mv) {
                break;
            }
            let plan = self.draws_plans().then(|| position.draw_plan(self.turn.seat, mv)).transpose()?;
            position.play(mv)?;
            boards.push(plan.map_or_else(|| position.board_seen_by(self.turn.seat), |plan| Ok(plan.grid))?);
        }
        Ok(boards)
    }

    /// Whether a move is shown as an outline on the board before it, rather than by the board after it.
    fn draws_plans(&self) -> bool {
        !self.rules.info().shapes.is_empty()
    }
}

fn text(grid: &Grid) -> String {
    BoardKind::of(grid).text(grid)
}
