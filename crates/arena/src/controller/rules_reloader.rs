//! Applies edits to the game's file between one game and the next.

use std::sync::Arc;

use plotwright_core::{Result, Rules};

use super::messages::MatchEvent;
use crate::{Lineup, LiveRules};

/// A callback that reloads every contestant under new rules.
pub type ReloadLineup = Arc<dyn Fn(&Rules) -> Result<Lineup> + Send + Sync>;

pub struct RulesReloader {
    live: LiveRules,
    reload_lineup: ReloadLineup,
    /// Rules that have loaded, and wait for the next game.
    waiting: Option<Rules>,
    /// The last message about why the waiting rules could not be applied, kept so that it is not repeated.
    last_refusal: String,
}

impl RulesReloader {
    /// Starts to watch the game's file. Returns `None` if the game is not defined by a file.
    pub fn new(rules: &Rules, reload_lineup: ReloadLineup) -> Option<Self> {
        Some(Self { live: LiveRules::following(rules)?, reload_lineup, waiting: None, last_refusal: String::new() })
    }

    pub fn look(&mut self, events: &mut Vec<MatchEvent>) {
        let saved = self.live.look();
        self.report_edit(saved, events);
    }

    /// Returns a lineup for the edited rules, if there are any. The rules stay pending until every strategy loads under
    /// them, since a strategy may need an edit too.
    pub fn take(&mut self, events: &mut Vec<MatchEvent>) -> Option<Lineup> {
        let saved = self.live.look_now();
        self.report_edit(saved, events);
        let file = self.live.name();
        match (self.reload_lineup)(self.waiting.as_ref()?) {
            Ok(lineup) => {
                self.waiting = None;
                let message = format!("{file} has new rules, so the score starts again");
                events.push(MatchEvent::Reloaded { strategy: file, message });
                Some(lineup)
            }
            Err(error) => {
                let message = format!("error: {error}\nthe new {file} waits until every strategy fits it");
                if std::mem::replace(&mut self.last_refusal, message.clone()) != message {
                    events.push(MatchEvent::Rejected { strategy: file, message });
                }
                None
            }
        }
    }

    fn report_edit(&mut self, saved: Option<Result<Rules>>, events: &mut Vec<MatchEvent>) {
        let Some(saved) = saved else { return };
        let file = self.live.name();
        events.push(match saved {
            Ok(rules) => {
                self.waiting = Some(rules);
                self.last_refusal.clear();
                let message = format!("reloaded: {file} takes effect from the next game");
                MatchEvent::Reloaded { strategy: file, message }
            }
            Err(error) => MatchEvent::Rejected { strategy: file, message: self.live.refusal(&error) },
        });
    }
}
