//! Reads and writes the `kicks` field of a rule file: a table's name, or lists of kicks by piece and rotation.

use plotwright_core::Result;
use plotwright_core::text::ron::{Field, Node};

use super::kicks::{KickTable, LONGEST_KICK, TURNING_PIECES};
use super::piece::Offset;
use super::{Piece, Rotation};

type MakeTable = fn() -> KickTable;

const NAMED: [(&str, MakeTable); 3] =
    [("srs", KickTable::srs), ("srs_plus", KickTable::srs_plus), ("none", KickTable::empty)];
/// The names of each rotation, one character each: the usual one first, then those that other published tables use.
const ROTATION_NAMES: [&str; 4] = ["0NO", "R1E", "2S", "L3W"];
const MOST_KICKS: usize = 32;
const EXAMPLE: &str = r#"as in `kicks: (extends: srs, JLSTZ: {"0->R": [(-1, 0), (-1, 1)]})`"#;

pub fn read(name: &str, node: Node<'_>) -> Result<KickTable> {
    if !node.is_compound() {
        return named(name, node);
    }
    let mut groups = node.fields().map_err(|error| error.help(format!("write a table {EXAMPLE}")))?;
    let mut table = match groups.iter().position(|group| group.name == "extends") {
        Some(index) => named("extends", groups.remove(index).value)?,
        None => KickTable::empty(),
    };
    let mut given: Vec<(Piece, Rotation)> = Vec::new();
    for group in &groups {
        let pieces = pieces_of(group)?;
        for turn in group.value.fields().map_err(|error| error.help(format!("list its turns, {EXAMPLE}")))? {
            let rotation = rotation_of(&turn)?;
            let kicks = kicks_of(turn.value)?;
            for &piece in &pieces {
                if given.contains(&(piece, rotation)) {
                    let letter = piece.letter();
                    return Err(turn.error(format!("`kicks` gives the {letter} this turn twice")));
                }
                given.push((piece, rotation));
                table.set(piece, rotation, &kicks);
            }
        }
    }
    Ok(table)
}

fn named(field: &str, node: Node<'_>) -> Result<KickTable> {
    let names = || format!("the named tables are {}", NAMED.map(|(name, _)| name).join(", "));
    node.choice(field, &NAMED).map(|make| make()).map_err(|error| error.help(names()))
}

fn pieces_of(group: &Field<'_>) -> Result<Vec<Piece>> {
    let letters = group.name.chars().filter(char::is_ascii_alphanumeric);
    let pieces = letters.map(Piece::from_letter).collect::<Option<Vec<Piece>>>();
    let Some(pieces) = pieces.filter(|pieces| !pieces.is_empty()) else {
        let error = group.error(format!("in `kicks`, `{}` is neither `extends` nor letters of pieces", group.name));
        return Err(error.help(format!("write a table {EXAMPLE}")));
    };
    if pieces.contains(&Piece::O) {
        return Err(group.error("`kicks` can give the O none, since its first try always fits"));
    }
    Ok(pieces)
}

fn rotation_of(turn: &Field<'_>) -> Result<Rotation> {
    let numbered = |letter: char| ROTATION_NAMES.iter().position(|names| names.contains(letter.to_ascii_uppercase()));
    let letters = turn.name.chars().filter(char::is_ascii_alphanumeric);
    match letters.map(numbered).collect::<Vec<Option<usize>>>()[..] {
        [Some(from), Some(to)] if from != to => Ok(Rotation { from: from as u8, to: to as u8 }),
        _ => Err(turn
            .error(format!("in `kicks`, `{}` is not a turn", turn.name))
            .help(r#"name two of the rotations 0, R, 2 and L, as in "0->R""#)),
    }
}

/// Reads one rotation's kicks. A leading (0, 0), which published tables often have, is dropped: it is always tested.
fn kicks_of(node: Node<'_>) -> Result<Vec<Offset>> {
    let mut kicks = node.items()?.into_iter().map(offset_of).collect::<Result<Vec<Offset>>>()?;
    if kicks.first() == Some(&(0, 0)) {
        kicks.remove(0);
    }
    if kicks.first() == Some(&(0, 0)) {
        return Err(node.error("in `kicks`, this turn begins with (0, 0) twice"));
    }
    if kicks.len() > MOST_KICKS {
        return Err(node.error(format!("in `kicks`, a turn may have at most {MOST_KICKS} kicks")));
    }
    Ok(kicks)
}

fn offset_of(node: Node<'_>) -> Result<Offset> {
    let wrong = || node.error(format!("in `kicks`, a kick is (x, y), each from -{LONGEST_KICK} to {LONGEST_KICK}"));
    let distance = |node: Node<'_>| {
        let number = node.number("kicks").ok();
        number.filter(|number| number.fract() == 0.0 && number.abs() <= LONGEST_KICK.into()).ok_or_else(wrong)
    };
    match node.items().unwrap_or_default()[..] {
        [x, y] => Ok((distance(x)? as i8, distance(y)? as i8)),
        _ => Err(wrong()),
    }
}

/// Writes a table on one line, as the nearest named table and the differences from it.
pub fn written(table: &KickTable) -> String {
    let texts = NAMED.map(|(name, make)| match differences(table, &make()) {
        differences if differences.is_empty() => name.to_owned(),
        differences => format!("(extends: {name}{differences})"),
    });
    texts.into_iter().min_by_key(String::len).unwrap_or_default()
}

fn differences(table: &KickTable, base: &KickTable) -> String {
    // Pieces with the same differences are grouped, as their letters and their rotations' kicks.
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for piece in TURNING_PIECES {
        let changed = Rotation::all().filter(|&rotation| table.tests(piece, rotation) != base.tests(piece, rotation));
        let turns: Vec<String> =
            changed.map(|rotation| written_turn(rotation, &table.kicks(piece, rotation))).collect();
        match groups.iter_mut().find(|(_, known)| *known == turns) {
            Some((letters, _)) => letters.push(piece.letter()),
            None if turns.is_empty() => {}
            None => groups.push((piece.name().to_owned(), turns)),
        }
    }
    groups.iter().map(|(letters, turns)| format!(", {letters}: {{{}}}", turns.join(", "))).collect()
}

fn written_turn(rotation: Rotation, kicks: &[Offset]) -> String {
    let name = |number: u8| &ROTATION_NAMES[usize::from(number)][..1];
    format!("\"{}->{}\": {kicks:?}", name(rotation.from), name(rotation.to))
}
