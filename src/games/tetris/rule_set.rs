//! Tetris as a rule set.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::info::INFO;
use super::modes::attack;
use super::modes::battle::Battle;
use super::modes::lockstep::Lockstep;
use super::modes::position::Wells;
use super::notation::fumen;
use super::rules::fields::{Mode, TetrisRules};
use super::set_up;
use crate::Result;
use crate::game::{Contest, Exporter, Foresight, GameInfo, GivenPosition, Match, Position, RuleSet, RuleTable, Setup};
use crate::text::ron::Field;

const MOST_SEATS: usize = 8;

#[derive(Default)]
pub struct Tetris(pub Arc<TetrisRules>);

impl RuleSet for Tetris {
    fn info(&self) -> &Arc<GameInfo> {
        &INFO
    }

    fn contest(&self) -> Contest {
        if self.0.mode == Mode::Drops { Contest::Race } else { Contest::Survival }
    }

    fn seats(&self) -> RangeInclusive<usize> {
        if self.0.mode == Mode::Drops { 1..=1 } else { 1..=MOST_SEATS }
    }

    fn start(&self, setup: &Setup) -> Box<dyn Match> {
        // A copy for each match, so that threads do not fight over one reference count.
        let rules = Arc::new(TetrisRules::clone(&self.0));
        match self.0.mode {
            Mode::Ticks => Box::new(Battle::new(rules, setup)),
            Mode::Drops | Mode::Turns => Box::new(Lockstep::new(rules, setup)),
        }
    }

    fn set_up(&self, given: &GivenPosition) -> Result<Box<dyn Position>> {
        Ok(Box::new(Wells::new(vec![set_up::well(&self.0, given)?])))
    }

    fn with(&self, fields: &[Field<'_>]) -> Result<Arc<dyn RuleSet>> {
        let mut rules = self.0.changed(fields)?;
        if rules.mode != self.0.mode {
            rules = self.0.in_mode(rules.mode)?.changed(fields)?;
        }
        if rules.hold
            && rules.previews == 0
            && let Some(culprit) = fields.iter().rfind(|field| ["hold", "previews"].contains(&field.name.as_str()))
        {
            return Err(culprit.error("`hold` needs `previews` of at least 1, to show what an empty hold brings in"));
        }
        Ok(Arc::new(Self(Arc::new(rules))))
    }

    fn fields(&self) -> String {
        self.0.written()
    }

    fn score_name(&self) -> &str {
        self.0.score_name()
    }

    fn has_clock(&self) -> bool {
        self.0.mode == Mode::Ticks
    }

    fn foresight(&self) -> Option<Foresight> {
        let reason = "a search stops at the last piece known; `previews` adds more, and the search key `unknown` looks past them";
        Some(Foresight { moves: self.0.previews + 1, reason })
    }

    fn why_never_called(&self, hook: &str) -> Option<&str> {
        let is_idle = hook == attack::HOOK && self.0.mode != Mode::Ticks;
        is_idle.then_some("only rules that bank their attack, such as `battle`, ask where to send it")
    }

    fn shorter_games(&self) -> Option<&str> {
        Some("a lower board, such as `--rule height=10`")
    }

    fn is_pasted_board(&self, text: &str) -> bool {
        fumen::starts_in(text)
    }

    fn own_perft(&self, given: &GivenPosition) -> Option<Result<u64>> {
        Some(set_up::count_placements(given.option("queue")?, given))
    }

    fn exporter(&self, name: &str) -> Option<Box<dyn Exporter>> {
        if name == "fumen" { Some(Box::new(FumenExporter::default())) } else { None }
    }
}

/// A page for each piece.
#[derive(Default)]
struct FumenExporter {
    writer: fumen::Writer,
    pages: u64,
}

impl Exporter for FumenExporter {
    fn add(&mut self, view: &dyn Position, seat: usize) {
        let Some(position) = (view as &dyn Any).downcast_ref::<Wells>() else { return };
        let well = &position.wells[seat];
        if well.moves >= self.pages {
            self.writer.add_page(&well.colours);
            self.pages += 1;
        }
    }

    fn finish(self: Box<Self>) -> String {
        self.writer.finish()
    }
}
