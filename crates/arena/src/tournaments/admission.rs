//! The conditions that an organiser sets for entrants, and what checking the entrants found.

use plotwright_core::text::{counted, printable};
use plotwright_script::Caps;
use serde::{Deserialize, Serialize};

use crate::entrants::copies::PlainCopy;
use crate::{Member, Roster, RosterOptions};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EntryConditions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Whether the entrants came from a folder. They may be other people's, so reports do not reveal the seed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_cup: bool,
    #[serde(flatten)]
    pub caps: Caps,
    #[serde(skip_serializing_if = "is_true")]
    pub allow_bundled: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<PlainCopy>,
    /// Warnings from loading the entrants, such as about files that were ignored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

/// An entrant that was left out because it failed to load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
}

impl Default for EntryConditions {
    fn default() -> Self {
        Self {
            title: None,
            is_cup: false,
            caps: Caps::default(),
            allow_bundled: true,
            skipped: Vec::new(),
            copies: Vec::new(),
            notes: Vec::new(),
        }
    }
}

impl EntryConditions {
    /// The conditions for a ladder, which has no fixed list of entrants to check.
    pub fn open_to_all(title: Option<String>, options: &RosterOptions) -> Self {
        Self { title, caps: options.overrides.caps, allow_bundled: options.allow_bundled, ..Self::default() }
    }

    pub fn of(title: Option<String>, options: &RosterOptions, roster: &Roster) -> Self {
        let mut admission = Self { copies: PlainCopy::all_in(roster), ..Self::open_to_all(title, options) };
        admission.is_cup = !roster.folders.is_empty();
        for broken in roster.broken.iter().chain(&roster.left_out) {
            let help = broken.error.likely_fix().map(str::to_owned);
            admission.skipped.push(Skipped { name: broken.name.clone(), reason: broken.error.brief(), help });
        }
        admission.skipped.sort_by(|a, b| a.name.cmp(&b.name));
        admission.notes.clone_from(&roster.notes);
        if admission.caps != Caps::default() {
            let bots = roster.members.iter().filter(|member| matches!(member, Member::Bot(_)));
            admission.notes.extend(bots.map(|bot| format!("the caps hold only scripts, and not {}", bot.name())));
        }
        if admission.caps.budget.is_some() {
            let classes = roster.members.iter().filter_map(Member::strategy).filter(|it| it.stand_in().is_some());
            let note = |name: &str| format!("{name} is Python, so the budget counts only the moves that it asks for");
            admission.notes.extend(classes.map(|class| note(class.name())));
        }
        admission
    }

    /// Why games under these conditions cannot be pooled with those under `other`, as a phrase to follow "it has".
    pub fn difference(&self, other: &Self) -> Option<String> {
        let shown = |cap: Option<f64>| cap.map_or("none".to_owned(), |cap| cap.to_string());
        if self.caps.budget != other.caps.budget {
            let [own, theirs] = [self, other].map(|terms| shown(terms.caps.budget.map(|nodes| nodes as f64)));
            return Some(format!("another `budget`: {own}, not {theirs}"));
        }
        if self.caps.max_ms != other.caps.max_ms {
            return Some(format!("another `max_ms`: {}, not {}", shown(self.caps.max_ms), shown(other.caps.max_ms)));
        }
        (!self.allow_bundled && other.allow_bundled).then(|| "`allow_bundled: false`".to_owned())
    }

    /// Describes each condition in a sentence.
    pub fn conditions(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if let Some(budget) = self.caps.budget {
            sentences.push(format!("Each script had a budget of {} a move.", counted(budget, "node")));
        }
        if let Some(max_ms) = self.caps.max_ms {
            sentences.push(format!("A script forfeited a game in which it averaged over {max_ms} ms a move."));
        }
        if !self.allow_bundled {
            sentences.push("No entrant could build on a bundled strategy.".to_owned());
        }
        sentences
    }

    /// Caveats to show with the results, such as copied entrants.
    pub fn notices(&self) -> Vec<String> {
        let mut notices: Vec<String> = self.copies.iter().map(PlainCopy::sentence).collect();
        if self.caps.max_ms.is_some() {
            notices.push("`max_ms` counts CPU time, so these results depend on the machine".to_owned());
        }
        notices.extend(self.notes.iter().map(|note| printable(note)));
        notices
    }
}

fn is_true(value: &bool) -> bool {
    *value
}
