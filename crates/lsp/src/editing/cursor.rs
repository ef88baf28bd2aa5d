//! Works out what kind of name is expected at the cursor.

use std::ops::Range;

use plotwright_language::{Item, ItemKind, LexemeKind, Outline};

pub struct Cursor<'a> {
    /// The span of the name or string content under the cursor. It is empty if nothing is typed there yet.
    pub span: Range<usize>,
    /// The index in the `Outline` of the word under the cursor, or else of the next word.
    pub word: usize,
    /// The function that contains the cursor.
    pub function: Option<&'a Item>,
    pub expected: Expected<'a>,
}

pub enum Expected<'a> {
    Nothing,
    /// A new function or constant, because the cursor is at the top level.
    Item,
    FunctionName,
    ConstantName,
    /// A property or method, after a dot.
    Member,
    /// A name from another file, after `parent::` or an import's alias.
    NameIn(&'a str),
    /// A key of the map at this path. The path starts with the name of the constant that holds the map, or of the
    /// function that it is passed to, or else with an empty string.
    Key(Vec<&'a str>),
    /// A string that is the value at this path of keys.
    Text(Vec<&'a str>),
    ImportedFile,
    Value,
}

impl<'a> Cursor<'a> {
    pub fn at(outline: &'a Outline, offset: usize) -> Self {
        let (word, typed) = word_at(outline, offset);
        // An unfinished item, with no closing `}` or `;`, also contains a cursor just after its last word.
        let is_inside = |item: &&Item| {
            let last = outline.text_before(item.words.end, 1);
            let is_open = last != if item.kind == ItemKind::Function { "}" } else { ";" };
            let is_unbalanced = || outline.opener_around(item.words.end, item.words.start).is_some();
            item.words.start < word && (word < item.words.end || word == item.words.end && (is_open || is_unbalanced()))
        };
        let item = outline.items.iter().rfind(is_inside);
        let is_text = typed.is_some() && outline.is(word, LexemeKind::Text);
        let takes_no_name = outline.is_in_comment(offset)
            || outline.is(word, LexemeKind::Number) && typed.is_some()
            || is_text && !outline.text(word).starts_with('"');
        Self {
            span: typed.unwrap_or(offset..offset),
            word,
            function: item.filter(|item| item.kind == ItemKind::Function),
            expected: if takes_no_name { Expected::Nothing } else { expected(outline, word, item, is_text) },
        }
    }
}

/// The index and content span of the word that contains or ends at `offset`, or else the index of the next word.
fn word_at(outline: &Outline, offset: usize) -> (usize, Option<Range<usize>>) {
    let next = outline.word_from(offset);
    for word in [next, next.wrapping_sub(1)] {
        let content = outline.content_span(word);
        let is_symbol = word >= outline.len() || outline.is(word, LexemeKind::Symbol);
        if !is_symbol && (content.start..=content.end).contains(&offset) {
            return (word, Some(content));
        }
    }
    (next, None)
}

fn expected<'a>(outline: &'a Outline, word: usize, item: Option<&Item>, is_text: bool) -> Expected<'a> {
    match outline.text_before(word, 1) {
        "import" if is_text => return Expected::ImportedFile,
        "." | "?." if !is_text => return Expected::Member,
        "::" => return Expected::NameIn(outline.text_before(word, 2)),
        "fn" => return Expected::FunctionName,
        "const" if item.is_none_or(|item| item.name == word) => return Expected::ConstantName,
        _ => {}
    }
    let Some(item) = item else { return if is_text { Expected::Nothing } else { Expected::Item } };
    let opener = outline.opener_around(word, item.words.start);
    if let Some(opener) = opener.filter(|&opener| outline.text(opener) == "#{")
        && matches!(outline.text_before(word, 1), "#{" | ",")
    {
        return Expected::Key(path_to(outline, opener, item));
    }
    if is_text { Expected::Text(path_to(outline, word, item)) } else { Expected::Value }
}

/// The path of map keys that leads to the value starting at `word`. An array's items have the array's path.
fn path_to<'a>(outline: &'a Outline, mut word: usize, item: &Item) -> Vec<&'a str> {
    let mut path = Vec::new();
    let root = loop {
        let opener = outline.opener_around(word, item.words.start);
        match opener.map(|opener| (opener, outline.text(opener))) {
            Some((opener, "#{")) if outline.text_before(word, 1) == ":" => {
                path.push(outline.content(word - 2));
                word = opener;
            }
            Some((opener, "[")) => word = opener,
            Some((opener, "(")) => break outline.text_before(opener, 1),
            None if item.kind == ItemKind::Constant => break outline.text(item.name),
            _ => break "",
        }
    };
    path.push(root);
    path.reverse();
    path
}
