//! The two panes of text: the log, and the reasons for a move.

use plotwright_core::text::printable;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Paragraph, Widget};

use super::board::FAINT;
use super::contents::Reasons;
use crate::format::{move_value, percent};
use crate::live::{LogEntry, Tone};

/// Draws a pane's top border and title, and returns the area below them.
fn draw_header(title: &str, area: Rect, buffer: &mut Buffer) -> Rect {
    let block = Block::new().borders(Borders::TOP).border_style(FAINT).title(format!("─ {} ", printable(title)));
    let inner = block.inner(area);
    block.render(area, buffer);
    inner
}

/// Draws the newest entries that fit. An entry taller than the pane shows its start, where an error states its cause.
pub fn draw_log(log: &[LogEntry], area: Rect, buffer: &mut Buffer) {
    let area = if area.height > 2 { draw_header("log", area, buffer) } else { area };
    let height = usize::from(area.height);
    let mut lines = Vec::new();
    for entry in log.iter().rev().take(height) {
        let colour = match entry.tone {
            Tone::Plain => Color::Reset,
            Tone::Good => Color::Green,
            Tone::Warning => Color::Yellow,
            Tone::Bad => Color::LightRed,
        };
        let rows = entry.text.lines().flat_map(|line| wrapped(&printable(line), area.width.into()));
        lines.splice(..0, rows.take(height).map(|row| Line::from(row.fg(colour))));
    }
    Paragraph::new(lines.split_off(lines.len().saturating_sub(height))).render(area, buffer);
}

/// Wraps a line, at a space if possible. Indentation is kept, so that the carets under an error stay aligned.
fn wrapped(line: &str, width: usize) -> Vec<String> {
    let mut rows = Vec::new();
    let mut row = String::new();
    for c in line.chars() {
        row.push(c);
        if row.len() > width && Span::raw(&row).width() > width.max(2) {
            let last = row.len() - c.len_utf8();
            let rest = row.split_off(row.rfind(' ').filter(|&at| at > last / 2).map_or(last, |at| at + 1));
            rows.push(std::mem::replace(&mut row, rest));
        }
    }
    rows.push(row);
    rows
}

/// Draws a table with a column per candidate move and a row per evaluation term, so that the deciding term stands out.
pub fn draw_reasons(reasons: &Reasons, area: Rect, buffer: &mut Buffer) {
    const COLUMN: usize = 9;
    let area = draw_header(&reasons.title, area, buffer);
    let mut names: Vec<&str> = Vec::new();
    for share in reasons.candidates.iter().flat_map(|candidate| &candidate.shares) {
        if !names.contains(&share.name.as_str()) {
            names.push(&share.name);
        }
    }
    let margin = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).clamp(5, 20);
    let fitting = (usize::from(area.width).saturating_sub(margin) / COLUMN).max(1);
    let shown = &reasons.candidates[..reasons.candidates.len().min(fitting).min(usize::from(area.height / 3).max(1))];

    let mut lines: Vec<Line> = Vec::new();
    if !reasons.remark.is_empty() {
        lines.extend(wrapped(&printable(&reasons.remark), area.width.into()).into_iter().map(Line::from));
    }
    lines.extend(
        shown.iter().zip(1..).map(|(candidate, rank)| format!("#{rank} {}", printable(&candidate.label)).into()),
    );
    let row = |name: &str, cells: Vec<String>| {
        let cells: String = cells.iter().map(|cell| format!("{cell:>COLUMN$}")).collect();
        Line::from(format!("{:margin$.margin$}{cells}", printable(name)))
    };
    if !shown.is_empty() {
        lines.push(row("", (1..=shown.len()).map(|rank| format!("#{rank}")).collect()).fg(FAINT));
        lines.push(row("value", shown.iter().map(|candidate| move_value(candidate.value)).collect()).bold());
    }
    let odds = Vec::from_iter(shown.iter().filter_map(|candidate| candidate.probability.map(percent)));
    let priors = Vec::from_iter(shown.iter().filter_map(|candidate| candidate.prior.map(percent)));
    for (name, cells) in [("plays", odds), ("prior", priors)] {
        if !cells.is_empty() {
            lines.push(row(name, cells));
        }
    }
    for name in names {
        let shares = shown.iter().map(|candidate| candidate.shares.iter().find(|share| share.name == name));
        lines.push(row(
            name,
            shares.map(|share| share.map_or("-".to_owned(), |share| move_value(share.amount))).collect(),
        ));
    }
    Paragraph::new(lines).render(area, buffer);
}
