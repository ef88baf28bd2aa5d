//! What people look at: the terminal screen, tables, explanations and the HTML report.

pub mod comparison;
pub mod csv;
pub mod explain;
pub mod html;
pub mod ladder;
pub mod primitives;
pub mod replay;
mod screen;
pub mod standings;
pub mod summary;
pub mod terminal;
pub mod watch;

use comfy_table::{CellAlignment, Table, presets};

use crate::text::{grouped, printable};

/// Plain columns: those in `words` to the left, and the figures to the right.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>, words: &[usize]) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).force_no_tty().set_header(header.iter().map(|title| printable(title)));
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2)).set_cell_alignment(if words.contains(&index) {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt() + "\n"
}

/// A measured amount: whole with separators from a thousand up, and to three digits below.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size @ ..999.5 => format!("{value:.*}", (2.0 - size.log10().floor()).min(6.0) as usize),
        _ => grouped(value.round()),
    }
}

/// Values that do not vary, as when there is only one, say nothing of their error, so none is shown.
pub fn with_error(mean: f64, error: f64) -> String {
    if error == 0.0 { figure(mean) } else { format!("{} ± {}", figure(mean), figure(error)) }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// An Elo figure with its interval, as `+35 ± 12`.
pub fn elo((elo, error): (f64, f64)) -> String {
    format!("{:+} ± {error:.0}", elo.round() as i64)
}

/// A number in at most eight characters or so, with no more digits than tell moves apart.
fn number(value: f64) -> String {
    let decimals = match value.abs() {
        0.0 => return "0".to_owned(),
        ..0.001 | 1e7.. => return format!("{value:.1e}"),
        ..10.0 => 3,
        ..1_000.0 => 2,
        ..100_000.0 => 1,
        _ => return format!("{value:.0}"),
    };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Blocks of lines, set next to each other.
fn side_by_side(blocks: &[Vec<String>]) -> Vec<String> {
    let mut lines = vec![String::new(); blocks.iter().map(Vec::len).max().unwrap_or(0)];
    for block in blocks {
        let width = block.iter().map(|line| line.chars().count()).max().unwrap_or(0) + 3;
        for (index, line) in lines.iter_mut().enumerate() {
            *line += &format!("{:width$}", block.get(index).map_or("", String::as_str));
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}
