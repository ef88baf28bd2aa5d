//! Reads a suite.

use std::path::{Path, PathBuf};

use plotwright_core::text::ron::{Field, Node};
use plotwright_core::text::{Source, has_extension};
use plotwright_core::{Error, GivenPosition, Move, RIVAL_BOARD_OPTION, Registry, Result, Rules, cancel};
use plotwright_files::{read_board, read_source, rules_from_node};
use plotwright_script::Strategy;

use super::case::{Amount, Case};
use super::epd;

pub(super) const VERSION: u32 = 1;
const FIELDS: [&str; 3] = ["version", "rules", "cases"];
const CASE_FIELDS: [&str; 6] = ["name", "best", "avoid", "plot", "previous_plot", "rivals"];

pub struct SuiteFile {
    /// The rules that the suite names, if it does.
    pub rules: Option<Rules>,
    /// The files that its cases have named so far, even in vain.
    pub board_files: Vec<PathBuf>,
    pub(super) source: Source,
    path: PathBuf,
}

struct CaseReader<'a> {
    strategy: &'a Strategy,
    /// A position with nothing but the seed, from which each case starts.
    blank: GivenPosition<'a>,
    folder: &'a Path,
    board_files: &'a mut Vec<PathBuf>,
}

impl SuiteFile {
    pub fn read(path: &Path, registry: &Registry) -> Result<Self> {
        Self::of_source(read_source(path)?, path, registry)
    }

    pub(super) fn of_source(source: Source, path: &Path, registry: &Registry) -> Result<Self> {
        let mut rules = None;
        if !has_extension(path, "epd") {
            let mut fields = Node::root(&source).fields()?;
            // A newer file gets an error about its version, and not about a field that is unknown here.
            fields.sort_by_key(|field| field.name != "version");
            for field in fields.iter().filter(|field| !field.value.is_none()) {
                match field.name.as_str() {
                    "version" => field.value.version(VERSION)?,
                    "rules" => rules = Some(rules_from_node(registry, field.value, folder_beside(path))?),
                    "cases" => {}
                    _ => return Err(field.unknown(FIELDS)),
                }
            }
        }
        Ok(Self { rules, board_files: Vec::new(), source, path: path.to_owned() })
    }

    /// Sets up every case under the strategy's rules. `seed` deals whatever a case leaves out.
    pub fn cases(&mut self, strategy: &Strategy, seed: u64, on_notice: &dyn Fn(&str)) -> Result<Vec<Case>> {
        let blank = GivenPosition { seed: Some(seed), on_notice: Some(on_notice), ..GivenPosition::default() };
        let cases = if has_extension(&self.path, "epd") {
            epd::cases(&self.source, strategy.rules(), &blank)?
        } else {
            let folder = folder_beside(&self.path);
            let mut reader = CaseReader { strategy, blank, folder, board_files: &mut self.board_files };
            list_of_cases(&self.source)?.items()?.into_iter().map(|node| reader.case(node)).collect::<Result<_>>()?
        };
        if cases.is_empty() {
            return Err(Error::input(format!("{} has no cases", self.source.name())));
        }
        Ok(cases)
    }
}

pub(super) fn list_of_cases(source: &Source) -> Result<Node<'_>> {
    let cases = Node::root(source).fields()?.into_iter().find(|field| field.name == "cases");
    cases.map(|field| field.value).ok_or_else(|| {
        Error::input(format!("{} has no `cases`", source.name()))
            .help("a suite looks like `(cases: [(moves: \"4 4 5\", best: [\"3\", \"6\"])])`")
    })
}

/// The folder that a suite's file names are relative to. It is empty for the working directory.
fn folder_beside(suite: &Path) -> &Path {
    suite.parent().unwrap_or(suite)
}

impl<'a> CaseReader<'a> {
    fn case(&mut self, node: Node<'_>) -> Result<Case> {
        cancel::check()?;
        let rules = self.strategy.rules();
        let hooks = Vec::from_iter(rules.info().questions().map(|question| question.hook));
        let own_fields = [&CASE_FIELDS[..], &hooks].concat();
        let fields = given_fields(node)?;
        let mut given = self.position(&fields, &own_fields)?;
        for Field { name, value } in &fields {
            match name.as_str() {
                "previous_plot" => given.previous_plot = Some(value.word()?),
                "rivals" => {
                    for rival in value.items()? {
                        given.rivals.push(self.position(&given_fields(rival)?, &[])?);
                    }
                }
                _ => {}
            }
        }
        let mut case = Case::new(given, rules, node.span())?;
        for field @ Field { name, value } in &fields {
            match name.as_str() {
                "name" => case.name = Some(value.word()?),
                "best" => case.best = moves_named(field, &case)?,
                "avoid" => case.avoid = moves_named(field, &case)?,
                "plot" => case.plot = Some(value.word()?),
                _ => {
                    let question = rules.info().questions().find(|question| question.hook == name);
                    if let Some(question) = question {
                        if (question.default_answer)(case.view.turn()).is_none() {
                            return Err(field.error(format!("the game does not ask `{name}` in this position")));
                        }
                        case.answers.push((question.hook, amount(field)?));
                    }
                }
            }
        }
        case.checked()
    }

    /// Reads the board and the game's options. `others` are the fields that the caller reads.
    fn position(&mut self, fields: &[Field<'_>], others: &[&str]) -> Result<GivenPosition<'a>> {
        let info = self.strategy.rules().info();
        // A rival's board is in `rivals`, where it may be a file beside the suite.
        let options = info.options_for_a_decision().into_iter().filter(|option| option.name != RIVAL_BOARD_OPTION);
        let options = Vec::from_iter(options.map(|option| (option.name.replace('-', "_"), option)));
        let mut given = self.blank.clone();
        for field @ Field { name, value } in fields.iter().filter(|field| !others.contains(&field.name.as_str())) {
            match options.iter().find(|(known, _)| known == name) {
                _ if name == "board" => given.board = Some(self.board(*value)?),
                Some((_, option)) if option.value_name.is_some() => {
                    given.options.insert(option.name.to_owned(), words(*value)?.join(" "));
                }
                Some((_, flag)) => given.options.extend(value.flag(name)?.then(|| (flag.name.into(), String::new()))),
                None => {
                    let known = others.iter().copied().chain(["board"]);
                    return Err(field.unknown(known.chain(options.iter().map(|(name, _)| name.as_str()))));
                }
            }
        }
        Ok(given)
    }

    /// A board is a list of its rows, a file's name, or text in the game's notation.
    fn board(&mut self, node: Node<'_>) -> Result<Source> {
        if node.is_compound() {
            let rows: Vec<Vec<String>> = node.items()?.into_iter().map(words).collect::<Result<_>>()?;
            return Ok(Source::new("board", &Vec::from_iter(rows.iter().map(|row| row.join(" "))).join("\n")));
        }
        let text = node.word()?;
        self.board_files.push(self.folder.join(&text));
        read_board(text.as_ref(), self.folder, self.strategy.rules()).map_err(|error| node.place(error))
    }
}

fn given_fields(node: Node<'_>) -> Result<Vec<Field<'_>>> {
    if !node.is_compound() {
        return Err(node.error("expected fields, as in `(board: \"lost.txt\", avoid: [\"up\"])`"));
    }
    let mut fields = node.fields()?;
    fields.retain(|field| !field.value.is_none());
    Ok(fields)
}

/// The items of a list, or else the one value.
fn one_or_many(node: Node<'_>) -> Result<Vec<Node<'_>>> {
    if node.is_compound() { node.items() } else { Ok(vec![node]) }
}

fn words(node: Node<'_>) -> Result<Vec<String>> {
    one_or_many(node)?.into_iter().map(Node::word).collect()
}

fn moves_named(field: &Field<'_>, case: &Case) -> Result<Vec<Move>> {
    let nodes = one_or_many(field.value)?;
    if nodes.is_empty() && field.name == "best" {
        return Err(field.value.error("`best` needs at least one move"));
    }
    let position = &case.view.position;
    let named = |node: Node<'_>| {
        position.move_named(&node.word()?).or_else(|error| {
            // An example shows how moves are written, and in Tetris, which piece was dealt.
            let example = format!("one legal move is `{}`", position.move_names()?.first().map_or("", String::as_str));
            Err(node.place(error.note(example)))
        })
    };
    nodes.into_iter().map(named).collect()
}

fn amount(Field { name, value }: &Field<'_>) -> Result<Amount> {
    let of_flag = value.flag(name).map(|is_wanted| if is_wanted { Amount::Any } else { Amount::Exactly(0) });
    of_flag
        .or_else(|_| value.whole(name, 0..=u64::MAX).map(Amount::Exactly))
        .map_err(|_| value.error(format!("`{name}` must be true, false or a whole number")))
}
