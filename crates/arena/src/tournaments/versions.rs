//! Entrants that are versions of one script, as on a live ladder.

/// A weight so small that the pairing matters only to an entrant that has no other pairing.
const WEIGHT_OF_A_LAST_RESORT: f64 = 1e-9;

/// An entrant's name split into script and version, such as `mine` and 3 for `mine@3`.
pub struct VersionName<'a> {
    pub script: &'a str,
    /// The version number, or 1 if the name has none.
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

/// A pairing's weight in a version's mean score. A ladder plays very uneven numbers of games, most of them between
/// versions of one script. So each rival gets equal weight, and the script's own versions get almost none.
pub fn weight_of_pairing(own: &str, rival: Option<&str>) -> f64 {
    let is_own_version = rival.is_some_and(|rival| VersionName::of(rival).script == VersionName::of(own).script);
    if is_own_version { WEIGHT_OF_A_LAST_RESORT } else { 1.0 }
}
