//! Writes adjusted numbers into a script's own file, and changes nothing else there.
//!
//! A number that the script inherits is added to it, so a parent is never written.

use std::ops::Range;
use std::path::Path;

use plotwright_core::text::Source;
use plotwright_core::{Error, Result};
use plotwright_files::{FileEdit, stored};
use plotwright_language::{Item, ItemKind, LexemeKind, Outline, is_plain_name};

use crate::{Adjustments, Number, Strategy, StrategySpec};

/// Whole numbers larger than this are written as floats.
const LARGEST_INTEGER: f64 = 1e15;
const INDENT: &str = "    ";

/// `seen` is the script's text when the adjustments were made. If the file has changed since, nothing is written.
pub fn write_numbers(
    spec: &StrategySpec,
    saved: &Strategy,
    seen: Option<&Source>,
    adjustments: &Adjustments,
) -> Result<()> {
    let (Some(path), Some(seen)) = (spec.source.path(), seen) else {
        let name = spec.source.name();
        return Err(Error::input(format!("{name} is bundled, and has no file to write"))
            .help(format!("for a copy to edit: `plotwright new mine.rhai --from {name}`")));
    };
    let mut draft = read_unchanged(path, seen)?;
    for number in saved.numbers() {
        if let Some(&value) = adjustments.0.get(&number.key) {
            match saved.stand_in() {
                Some(stand_in) => {
                    let text = number_text(value, false);
                    let (span, text) = stand_in.class.edit_for(draft.source().text(), &path_of(&number), &text)?;
                    draft.replace(span, &text);
                }
                None => write_number(&mut draft, &number, value)?,
            }
        }
    }
    check_values_apply(spec, draft.source(), adjustments)?;
    // Loading took time, so check again that nobody has edited the file.
    read_unchanged(path, seen)?;
    stored::replace(path, draft.bytes())
}

fn read_unchanged(path: &Path, seen: &Source) -> Result<FileEdit> {
    let draft = FileEdit::read(path)?;
    if draft.source().text() != seen.text() {
        return Err(Error::input(format!("{} has changed since the sliders were moved", path.display())));
    }
    if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Err(Error::input(format!("{} is read-only", path.display())));
    }
    Ok(draft)
}

fn check_values_apply(spec: &StrategySpec, text: &Source, adjustments: &Adjustments) -> Result<()> {
    let mut spec = spec.clone();
    spec.options.unsaved.push(text.clone());
    let written = spec.load()?;
    match adjustments.0.iter().find(|&(key, &value)| written.written_number(key) != Some(value)) {
        Some((key, _)) => Err(Error::input(format!("the script works `{key}` out, so no one number there gives it"))
            .help("change it in your editor")),
        None => Ok(()),
    }
}

/// The constant that declares a number, and the keys that lead to it.
fn path_of(Number { key, is_parameter, .. }: &Number) -> Vec<&str> {
    match &key.plot {
        Some(plot) => vec!["PLOTS", plot, &key.name],
        None => vec![if *is_parameter { "PARAMS" } else { "WEIGHTS" }, &key.name],
    }
}

fn write_number(draft: &mut FileEdit, number: &Number, value: f64) -> Result<()> {
    let outline = Outline::new(draft.source().clone());
    let name = number.key.name.as_str();
    let mut path = path_of(number);
    let in_array = name
        .strip_suffix(']')
        .and_then(|name| name.split_once('['))
        .and_then(|(array, index)| outline.value_at(&[&path[..path.len() - 1], &[array, index]].concat()));
    if let Some(words) = outline.value_at(&path).or(in_array) {
        let span = literal(&outline, words).ok_or_else(|| computed_value_error(&outline, &path))?;
        let was_float = outline.source.text()[span.clone()].contains(['.', 'e']);
        draft.replace(span, &number_text(value, was_float));
        return Ok(());
    }

    // The file does not set this number, so add an entry for it, inside any enclosing maps that are missing too.
    let mut added = number_text(value, false);
    while let [_, .., key] = path[..] {
        path.pop();
        added = format!("{}: {added}", key_text(key));
        if let Some(map) = outline.value_at(&path) {
            return add_entry(draft, &outline, map, &added).ok_or_else(|| computed_value_error(&outline, &path));
        }
        added = format!("#{{ {added} }}");
    }
    add_constant(draft, &outline, &format!("const {} = {added};", path[0]));
    Ok(())
}

/// The byte range of these tokens, if they are just a number with an optional sign.
fn literal(outline: &Outline, words: Range<usize>) -> Option<Range<usize>> {
    let digits = words.start + usize::from(matches!(outline.text(words.start), "-" | "+"));
    let is_literal = outline.is(digits, LexemeKind::Number) && digits + 1 == words.end;
    is_literal.then(|| outline.span(words.start).start..outline.span(digits).end)
}

fn computed_value_error(outline: &Outline, path: &[&str]) -> Error {
    let name = path[path.len() - 1];
    let error = Error::input(format!("the script works `{name}` out, and that would be lost"))
        .help("change it in your editor, or put its slider back");
    match outline.value_at(path) {
        Some(words) => error.at(&outline.source, outline.span(words.start)),
        None => error,
    }
}

fn number_text(value: f64, as_float: bool) -> String {
    if as_float || value.fract() != 0.0 || value.abs() > LARGEST_INTEGER {
        return format!("{value:?}");
    }
    (value as i64).to_string()
}

fn key_text(key: &str) -> String {
    if is_plain_name(key) { key.to_owned() } else { serde_json::Value::from(key).to_string() }
}

/// Appends an entry to a map literal, in the map's own layout. Returns `None` if the tokens are not a map literal.
fn add_entry(draft: &mut FileEdit, outline: &Outline, map: Range<usize>, entry: &str) -> Option<()> {
    let closer = outline.end_of_part(map.start + 1..map.end, "}");
    if outline.text(map.start) != "#{" || closer + 1 != map.end {
        return None;
    }
    let text = outline.source.text();
    let after_last = outline.span(closer - 1).end;
    let is_empty = closer == map.start + 1;
    let comma = if is_empty || outline.text(closer - 1) == "," { "" } else { "," };
    let closer_at = outline.span(closer).start;
    let Some(closer_indent) = indent_before(text, closer_at) else {
        let gap = if after_last == closer_at && is_empty { " " } else { "" };
        draft.replace(after_last..after_last, &format!("{comma} {entry}{gap}"));
        return Some(());
    };
    let first_indent = if is_empty { None } else { indent_before(text, outline.span(map.start + 1).start) };
    let indent = first_indent.map_or_else(|| format!("{closer_indent}{INDENT}"), str::to_owned);
    let line_start = closer_at - closer_indent.len();
    draft.replace(line_start..line_start, &format!("{indent}{entry},\n"));
    draft.replace(after_last..after_last, comma);
    Some(())
}

/// The indentation before `offset`, or `None` if other text precedes it on its line.
fn indent_before(text: &str, offset: usize) -> Option<&str> {
    text[..offset].rsplit('\n').next().filter(|start| start.trim().is_empty())
}

/// Inserts a constant after the first run of constants in the file, or at the end if there are none.
fn add_constant(draft: &mut FileEdit, outline: &Outline, constant: &str) {
    let text = outline.source.text();
    let is_constant = |item: &&Item| item.kind == ItemKind::Constant;
    let last = outline.items.iter().skip_while(|item| !is_constant(item)).take_while(is_constant).last();
    let last_word = last.map_or(outline.len(), |item| item.words.end).saturating_sub(1);
    let end = outline.span(last_word).end;
    let rest_of_line = text[end..].lines().next().unwrap_or_default();
    let ends_its_line = rest_of_line.trim().is_empty() || rest_of_line.trim_start().starts_with("//");
    let at = if ends_its_line { end + rest_of_line.len() } else { end };
    draft.replace(at..at, &format!("\n{constant}"));
    if outline.text(last_word) != ";" {
        draft.replace(end..end, ";");
    }
}
