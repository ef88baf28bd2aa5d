//! Reads Extended Position Description, the usual format of chess suites. A line has the first four fields of a FEN,
//! and then operations such as `bm Nf3 e4;` (best moves), `am Qxb2;` (moves to avoid) and `id "WAC.001";`.

use plotwright_core::text::{Place, Source};
use plotwright_core::{Error, GivenPosition, Result, Rules, cancel};

use super::case::Case;

const FEN_FIELDS: usize = 4;

pub fn cases(source: &Source, rules: &Rules, blank: &GivenPosition<'_>) -> Result<Vec<Case>> {
    // Files from DOS end with Ctrl-Z.
    let lines = source.text().lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\x1a'));
    let is_comment = |line: &str| line.starts_with(['#', '%', ';']) || line.starts_with("//");
    lines.filter(|line| !line.is_empty() && !is_comment(line)).map(|line| case(source, line, rules, blank)).collect()
}

fn case(source: &Source, line: &str, rules: &Rules, blank: &GivenPosition<'_>) -> Result<Case> {
    cancel::check()?;
    let at = |part: &str, error: Error| error.at(source, source.span_of(part));
    let mut operations = operations(line).ok_or_else(|| at(line, Error::input("a quotation mark is not closed")))?;
    // Many suites keep the two counts of a whole FEN.
    let is_count = |word: &&&str| word.bytes().all(|byte| byte.is_ascii_digit());
    let fields = FEN_FIELDS + operations[0].iter().skip(FEN_FIELDS).take(2).take_while(is_count).count();
    let fields = fields.min(operations[0].len());
    let mut fen = Vec::from_iter(operations[0].drain(..fields));
    let operands = |opcode: &str| {
        let found =
            operations.iter().filter(|words| words.first().is_some_and(|first| first.eq_ignore_ascii_case(opcode)));
        Vec::from_iter(found.flat_map(|words| &words[1..]).copied())
    };
    if fen.len() == FEN_FIELDS {
        fen.extend([("hmvc", "0"), ("fmvn", "1")].map(|(opcode, usual)| operands(opcode).pop().unwrap_or(usual)));
    }
    let given = GivenPosition { board: Some(Source::new("board", &fen.join(" "))), ..blank.clone() };
    let mut case = Case::new(given, rules, Place { source: source.clone(), span: source.span_of(line) })?;
    for (opcode, moves) in [("bm", &mut case.best), ("am", &mut case.avoid)] {
        let names = operands(opcode).into_iter().flat_map(|word| word.split(',')).filter(|name| !name.is_empty());
        for name in names {
            moves.push(case.view.position.move_named(name).map_err(|error| at(name, error))?);
        }
    }
    if case.expects_nothing() {
        return Err(at(
            line,
            Error::input("this line has neither `bm` nor `am`").help("add a best move, as in `bm e4;`"),
        ));
    }
    case.name = Some(operands("id").join(" ")).filter(|name| !name.is_empty());
    case.checked()
}

/// Splits a line at its semicolons, and each part into words. Text in quotes is one word. Returns `None` if a quotation
/// is not closed.
fn operations(line: &str) -> Option<Vec<Vec<&str>>> {
    let mut operations = vec![Vec::new()];
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix(';') {
            operations.push(Vec::new());
            rest = after.trim_start();
            continue;
        }
        let (word, after) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => rest.split_at(rest.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(rest.len())),
        };
        operations.last_mut()?.push(word);
        rest = after.trim_start();
    }
    Some(operations)
}
