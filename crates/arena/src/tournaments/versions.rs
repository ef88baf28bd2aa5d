//! Entrants that are versions of one script, as on a live ladder.

/// So little that a pairing counts only for an entrant that has no other.
const WEIGHT_OF_A_LAST_RESORT: f64 = 1e-9;

/// An entrant's name, as `mine@3`.
pub struct VersionName<'a> {
    pub script: &'a str,
    /// 1 for an entrant that has no versions.
    pub number: u32,
}

impl<'a> VersionName<'a> {
    pub fn of(name: &'a str) -> Self {
        if let Some((script, number)) = name.rsplit_once('@')
            && let Ok(number) = number.parse()
        {
            return Self { script, number };
        }
        Self { script: name, number: 1 }
    }
}

/// How much a pairing counts in a version's mean score. A ladder gives pairings very different numbers of games, and
/// the most to versions of one script. So each rival counts once, and a script's own versions not at all.
pub fn weight_of_pairing(own: &str, rival: Option<&str>) -> f64 {
    let is_own_version = rival.is_some_and(|rival| VersionName::of(rival).script == VersionName::of(own).script);
    if is_own_version { WEIGHT_OF_A_LAST_RESORT } else { 1.0 }
}
