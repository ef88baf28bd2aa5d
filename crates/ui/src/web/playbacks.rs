//! The games that a report can play back, within the room that it has for them.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use plotwright_arena::{MatchConfig, Record, Side};
use plotwright_core::text::printable;
use plotwright_core::{Contest, Result, cancel};
use serde_json::{Value, json};

use super::clip::Clip;
use crate::format::result_word;

/// In bytes, for the games that a report must have. With all else, it then stays under 10 MB.
const ROOM: usize = 6_000_000;
const ROOM_OF_ONE_CLIP: usize = 150_000;
/// Further games are added only while all together take less.
const ROOM_WITH_EXTRAS: usize = 400_000;
/// Ctrl-C must end a command soon, so the report then has what can be made in this time.
const TIME_WHEN_INTERRUPTED: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Playbacks {
    /// Each names its clips: one, or in a race one for each side.
    pub games: Vec<Value>,
    /// Packed.
    pub clips: Vec<String>,
    /// In a race, the clip of each entrant's game on each seed, which all of its rivals share.
    solo_clips: HashMap<(usize, u64), usize>,
    bytes: usize,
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
            let room = ROOM.saturating_sub(playbacks.bytes) / clips_left.max(1);
            let clips_before = playbacks.clips.len();
            playbacks.add(config, record, room.min(ROOM_OF_ONE_CLIP))?;
            clips_left -= playbacks.clips.len() - clips_before;
        }
        for record in extras {
            if is_out_of_time() || playbacks.bytes > ROOM_WITH_EXTRAS {
                break;
            }
            playbacks.add(config, record, ROOM_OF_ONE_CLIP)?;
        }
        Ok(playbacks)
    }

    fn add(&mut self, config: &MatchConfig, record: &Record, room: usize) -> Result<()> {
        let mut clips = Vec::new();
        if is_race(config) {
            for side in &record.sides {
                let known = self.solo_clips.get(&(side.entrant, record.seed)).copied();
                let clip =
                    known.map_or_else(|| self.film(config, record.seed, std::slice::from_ref(side), room), Ok)?;
                self.solo_clips.insert((side.entrant, record.seed), clip);
                clips.push(clip);
            }
        } else {
            clips.push(self.film(config, record.seed, &record.sides, room)?);
        }
        let mut endings = Vec::new();
        for (seat, side) in record.sides.iter().enumerate() {
            let fault = side.fault.as_deref().map(printable);
            endings.push(json!({ "result": result_word(&record.sides, seat), "fault": fault }));
        }
        self.games.push(json!({ "game": record.game, "clips": clips, "endings": endings }));
        Ok(())
    }

    fn film(&mut self, config: &MatchConfig, seed: u64, sides: &[Side], room: usize) -> Result<usize> {
        let clip = cancel::regardless(|| Clip::packed(config, seed, sides, room))?;
        self.bytes += clip.len();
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
    let mut solo_games = HashSet::new();
    for record in records {
        solo_games.extend(record.sides.iter().map(|side| (side.entrant, record.seed)));
    }
    solo_games.len()
}
