//! The output of `review`: how an entrant loses, and its worst moments.

use std::fmt::Write;

use plotwright_arena::Results;
use plotwright_arena::review::{Findings, Lapse, Losses, LostGames, Mistake, MistakeKind};
use plotwright_core::text::{counted, grouped, printable, quoted_for_a_shell};
use plotwright_core::{Candidate, Result};
use plotwright_script::Strategy;
use serde_json::{Value, json};

use super::position;
use crate::format::{mistake_text, table, whole_percent};

/// More rivals than this are listed only in JSON.
const MOST_RIVALS_SHOWN: usize = 10;

pub struct Review<'a> {
    pub results: &'a Results,
    pub entrant: usize,
    pub findings: &'a Findings,
    pub judge: Option<&'a Strategy>,
    /// What names the entrant's script on a command line, if anything does.
    pub script: Option<String>,
    /// Whether that is no copy, so that `serve` can play on with it.
    pub is_own_script: bool,
}

impl Review<'_> {
    pub fn text(&self) -> Result<String> {
        let Findings { losses, mistakes, moves } = self.findings;
        let mut text = self.losses_text(losses);
        if mistakes.is_empty() {
            let _ = match (moves, self.judge) {
                (0, None) => writeln!(text, "\nIts moves have no values to compare. `--judge STRATEGY` supplies them."),
                (_, None) => writeln!(text, "\nIts value never fell. A stronger `--judge STRATEGY` may find mistakes."),
                (_, Some(judge)) => writeln!(text, "\n{} finds no better move.", printable(judge.name())),
            };
            return Ok(text);
        }
        let _ = writeln!(text, "\nThe worst of its {}:", counted(*moves, "move"));
        for (mistake, rank) in mistakes.iter().zip(1..) {
            text += &self.mistake_text(mistake, rank)?;
        }
        Ok(text)
    }

    pub fn json(&self) -> Result<Value> {
        let Findings { losses, mistakes, moves } = self.findings;
        let against = losses.by_rival.iter().map(|(&rival, against)| {
            let lost = &against.lost;
            (self.name_of(rival), json!({ "games": against.games, "losses": lost.count(), "moves": lengths(lost) }))
        });
        let plots =
            losses.by_plot.iter().map(|(plot, it)| (plot, json!({ "decisions": it.decisions, "losses": it.losses })));
        Ok(json!({
            "entrant": self.name_of(self.entrant),
            "judge": self.judge.map(Strategy::name),
            "games": losses.games,
            "moves": moves,
            "losses": {
                "games": losses.lost.count(),
                "forfeits": losses.forfeits,
                "moves": lengths(&losses.lost),
                "against": against.collect::<Value>(),
                "plots": plots.collect::<Value>(),
            },
            "mistakes": mistakes.iter().map(|mistake| self.mistake_json(mistake)).collect::<Result<Value>>()?,
        }))
    }

    fn name_of(&self, entrant: usize) -> &str {
        &self.results.manifest.entrants[entrant].name
    }

    fn losses_text(&self, losses: &Losses) -> String {
        let name = printable(self.name_of(self.entrant));
        let lost = losses.lost.count();
        let mut text = format!("{name} lost {} of {}", grouped(lost), counted(losses.games, "game"));
        let Some([early, median, late]) = quartiles(&losses.lost) else { return text + ".\n" };
        let [early, late] = [early, late].map(grouped);
        let median = counted(median, "move");
        let _ = if early == late {
            writeln!(text, ", after {median}.")
        } else {
            writeln!(text, ", typically after {median} (the middle half: {early} to {late}).")
        };

        let mut rivals = Vec::from_iter(losses.by_rival.iter().filter(|(_, against)| against.lost.count() > 0));
        rivals.sort_by_key(|(_, against)| std::cmp::Reverse(against.lost.count()));
        let rows = rivals.into_iter().take(MOST_RIVALS_SHOWN).map(|(&rival, against)| {
            let counts = [against.lost.count(), against.games, against.lost.quantile(0.5).unwrap_or(0)];
            [&[self.name_of(rival).to_owned()][..], &counts.map(grouped)].concat()
        });
        let _ = write!(text, "\n{}", table(&["to", "lost", "of", "median moves"], rows, &[0]));

        let decisions: u64 = losses.by_plot.values().map(|plot| plot.decisions).sum();
        let rows = losses.by_plot.iter().map(|(plot, it)| {
            let shares = [it.losses as f64 / lost as f64, it.decisions as f64 / decisions.max(1) as f64];
            [&[plot.clone(), grouped(it.losses)][..], &shares.map(whole_percent)].concat()
        });
        if decisions > 0 {
            let _ = write!(text, "\n{}", table(&["last plot", "lost", "of its losses", "of its moves"], rows, &[0]));
        }
        if let Some(first) = &losses.first_forfeit {
            let _ = writeln!(
                text,
                "\nIt forfeited {}. The first: {}",
                counted(losses.forfeits, "game"),
                printable(&first.reason)
            );
            let _ = writeln!(text, "    {}", self.command("explain", first.game, first.seat, first.move_number));
        }
        text
    }

    fn mistake_text(&self, mistake: &Mistake, rank: usize) -> Result<String> {
        let Mistake { game, seat, lapse: Lapse { move_number, kind, .. }, .. } = *mistake;
        let mut text = format!("\n#{rank}  game {game}, move {move_number}");
        if !mistake.plot.is_empty() {
            let _ = write!(text, ", in the plot {}", printable(&mistake.plot));
        }
        let result = ["lost to", "drew with", "beat"][usize::from(mistake.half_points)];
        let _ = write!(text, " ({result} {})", printable(&mistake.rivals.join(", ")));
        if mistake.games > 1 {
            let _ = write!(text, ", and the same in {}", counted(mistake.games - 1, "more game"));
        }
        let judge = self.judge.map(|judge| format!("{}{}", judge.name(), judge.overrides().as_options()));
        let _ = writeln!(text, "\n    {}\n", mistake_text(mistake.lapse, judge.as_deref()));
        text += &position::indented(position::lines(mistake.view.turn(), mistake.written.as_ref())?);
        let other = if kind == MistakeKind::Fall { "second choice" } else { "better" };
        let moves = [("played", &mistake.played), (other, &mistake.alternative)];
        let moves = Vec::from_iter(moves.into_iter().filter_map(|(title, it)| Some((title, it.as_ref()?))));
        let _ = writeln!(text, "\n{}", position::indented(position::moves_side_by_side(mistake.view.turn(), &moves)?));
        let _ = writeln!(text, "    {}", self.command_to_explain(mistake));
        if self.is_own_script {
            let _ = writeln!(text, "    {}", self.command("serve", game, seat, move_number));
        }
        Ok(text)
    }

    fn mistake_json(&self, mistake: &Mistake) -> Result<Value> {
        let Mistake { game, seat, lapse: Lapse { move_number, kind, values: [before, after], .. }, .. } = *mistake;
        let label = |candidate: &Option<Candidate>| candidate.as_ref().map(|candidate| candidate.label.clone());
        let rules = &self.results.config.rules;
        Ok(json!({
            "game": game,
            "move": move_number,
            "seat": seat,
            "kind": kind,
            "before": before,
            "after": after,
            "played": label(&mistake.played),
            "alternative": label(&mistake.alternative),
            "plot": mistake.plot,
            "rivals": mistake.rivals,
            "result": (["lost", "draw", "won"][usize::from(mistake.half_points)]),
            "games": mistake.games,
            "board": mistake.view.position.board_seen_by(mistake.view.seat)?.to_json(),
            "position": mistake.written.as_ref().map(|written| rules.saved_position(written)),
            "command": self.command_to_explain(mistake),
        }))
    }

    /// The command that shows the values by which a mistake was found.
    fn command_to_explain(&self, mistake: &Mistake) -> String {
        let Mistake { game, seat, lapse: Lapse { move_number, .. }, .. } = *mistake;
        let Some(judge) = self.judge else { return self.command("explain", game, seat, move_number) };
        let script = quoted_for_a_shell(&judge.spec().source.as_typed());
        format!("plotwright explain {script} {}{}", self.place(game, seat, move_number), judge.overrides().as_options())
    }

    fn command(&self, name: &str, game: u64, seat: usize, move_number: u64) -> String {
        let script = quoted_for_a_shell(self.script.as_deref().unwrap_or("STRATEGY"));
        format!("plotwright {name} {script} {}", self.place(game, seat, move_number))
    }

    fn place(&self, game: u64, seat: usize, move_number: u64) -> String {
        let folder = quoted_for_a_shell(&self.results.folders[0].to_string_lossy());
        format!("--from {folder} --game {game} --move {move_number} --seat {seat}")
    }
}

fn quartiles(lost: &LostGames) -> Option<[u64; 3]> {
    Some([lost.quantile(0.25)?, lost.quantile(0.5)?, lost.quantile(0.75)?])
}

fn lengths(lost: &LostGames) -> Value {
    json!(quartiles(lost).map(|[p25, median, p75]| json!({ "p25": p25, "median": median, "p75": p75 })))
}
