//! Records the clips of the games that a report plays back, within a size budget.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use plotwright_arena::{MatchConfig, Record, Side};
use plotwright_core::text::printable;
use plotwright_core::{Contest, Result, cancel};
use serde_json::{Value, json};

use super::clip::{Clip, Room};
use crate::format::result_word;

/// The room for the clips of the example games. It keeps the whole report under 10 MB, and quick to write.
const ROOM: Room = Room { bytes: 6_000_000, effort: 80_000 };
/// Extra games are added only while all the clips together have taken less than this.
const ROOM_WITH_EXTRAS: Room = Room { bytes: 400_000, effort: 30_000 };
/// After Ctrl-C the command must exit soon, so the report gets only the clips that can be recorded in this time.
const TIME_WHEN_INTERRUPTED: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Playbacks {
    /// The JSON of each game, with indices into `clips`: one per game, or in a race one per side.
    pub games: Vec<Value>,
    /// The compressed clips.
    pub clips: Vec<String>,
    /// The index of the clip for each (entrant, seed) in a race, where an entrant plays the same game against any
    /// rival.
    solo_clips: HashMap<(usize, u64), usize>,
    taken: Room,
}

impl Playbacks {
    pub fn new(config: &MatchConfig, examples: &[&Record], extras: &[&Record]) -> Result<Self> {
        let mut playbacks = Self::default();
        let started = Instant::now();
        let is_out_of_time = || cancel::is_cancelled() && started.elapsed() > TIME_WHEN_INTERRUPTED;
        let mut clips_left = count_clips(config, examples);
        for record in examples {
            if is_out_of_time() {
                return Ok(playbacks);
            }
            let clips_before = playbacks.clips.len();
            playbacks.add(config, record, playbacks.share_of(ROOM, clips_left))?;
            clips_left -= playbacks.clips.len() - clips_before;
        }
        for record in extras {
            let left = playbacks.share_of(ROOM_WITH_EXTRAS, 1);
            if is_out_of_time() || left.bytes == 0 || left.effort == 0 {
                break;
            }
            playbacks.add(config, record, ROOM_WITH_EXTRAS)?;
        }
        Ok(playbacks)
    }

    /// What is left of `room` for each of this many clips.
    fn share_of(&self, room: Room, clips: usize) -> Room {
        let bytes = room.bytes.saturating_sub(self.taken.bytes) / clips.max(1);
        Room { bytes, effort: room.effort.saturating_sub(self.taken.effort) / clips.max(1) as u64 }
    }

    fn add(&mut self, config: &MatchConfig, record: &Record, room: Room) -> Result<()> {
        let mut clips = Vec::new();
        if is_race(config) {
            for side in &record.sides {
                let known = self.solo_clips.get(&(side.entrant, record.seed)).copied();
                let clip = known
                    .map_or_else(|| self.record_clip(config, record.seed, std::slice::from_ref(side), room), Ok)?;
                self.solo_clips.insert((side.entrant, record.seed), clip);
                clips.push(clip);
            }
        } else {
            clips.push(self.record_clip(config, record.seed, &record.sides, room)?);
        }
        let mut endings = Vec::new();
        for (seat, side) in record.sides.iter().enumerate() {
            let fault = side.fault.as_deref().map(printable);
            endings.push(json!({ "result": result_word(&record.sides, seat), "fault": fault }));
        }
        self.games.push(json!({ "game": record.game, "clips": clips, "endings": endings }));
        Ok(())
    }

    fn record_clip(&mut self, config: &MatchConfig, seed: u64, sides: &[Side], room: Room) -> Result<usize> {
        let (clip, taken) = cancel::regardless(|| Clip::packed(config, seed, sides, room))?;
        self.taken.bytes += taken.bytes;
        self.taken.effort += taken.effort;
        self.clips.push(clip);
        Ok(self.clips.len() - 1)
    }
}

fn is_race(config: &MatchConfig) -> bool {
    config.rules.properties().contest == Contest::Race
}

fn count_clips(config: &MatchConfig, records: &[&Record]) -> usize {
    if !is_race(config) {
        return records.len();
    }
    let solo_games = records.iter().flat_map(|record| record.sides.iter().map(|side| (side.entrant, record.seed)));
    solo_games.collect::<HashSet<_>>().len()
}
