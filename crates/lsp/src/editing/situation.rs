//! What kind of name belongs at one place in a text.

use std::ops::Range;

use plotwright_language::{Item, ItemKind, LexemeKind, Outline};

pub struct Situation<'a> {
    /// What is typed there already: a name, the inside of a string, or nothing.
    pub span: Range<usize>,
    /// The index that this word has, or would have.
    pub word: usize,
    /// The function that it lies in.
    pub function: Option<&'a Item>,
    pub wanted: Wanted<'a>,
}

pub enum Wanted<'a> {
    Nothing,
    /// Outside any item.
    Item,
    FunctionName,
    ConstantName,
    /// After a dot.
    Member,
    /// After `parent::` or an import's alias.
    NameIn(&'a str),
    /// Of a map, with the keys that lead to it. They start with its constant or with the function that it is given to;
    /// in any other map, with an empty name.
    Key(Vec<&'a str>),
    /// A string that is the value of these keys.
    Text(Vec<&'a str>),
    ImportedFile,
    Value,
}

impl<'a> Situation<'a> {
    pub fn at(outline: &'a Outline, offset: usize) -> Self {
        let (word, typed) = word_at(outline, offset);
        // An item that is left open takes in what follows it.
        let is_inside = |item: &&Item| {
            let last = outline.text_before(item.words.end, 1);
            let is_open = last != if item.kind == ItemKind::Function { "}" } else { ";" };
            let is_unbalanced = || outline.opener_around(item.words.end, item.words.start).is_some();
            item.words.start < word && (word < item.words.end || word == item.words.end && (is_open || is_unbalanced()))
        };
        let item = outline.items.iter().rfind(is_inside);
        let is_text = typed.is_some() && outline.is(word, LexemeKind::Text);
        let is_mute = outline.is_in_comment(offset)
            || outline.is(word, LexemeKind::Number) && typed.is_some()
            || is_text && !outline.text(word).starts_with('"');
        Self {
            span: typed.unwrap_or(offset..offset),
            word,
            function: item.filter(|item| item.kind == ItemKind::Function),
            wanted: if is_mute { Wanted::Nothing } else { wanted(outline, word, item, is_text) },
        }
    }
}

/// The word that the offset is in or just after, with its content; or else the next word.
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

fn wanted<'a>(outline: &'a Outline, word: usize, item: Option<&Item>, is_text: bool) -> Wanted<'a> {
    match outline.text_before(word, 1) {
        "import" if is_text => return Wanted::ImportedFile,
        "." | "?." if !is_text => return Wanted::Member,
        "::" => return Wanted::NameIn(outline.text_before(word, 2)),
        "fn" => return Wanted::FunctionName,
        "const" if item.is_none_or(|item| item.name == word) => return Wanted::ConstantName,
        _ => {}
    }
    let Some(item) = item else { return if is_text { Wanted::Nothing } else { Wanted::Item } };
    let opener = outline.opener_around(word, item.words.start);
    if let Some(opener) = opener.filter(|&opener| outline.text(opener) == "#{")
        && matches!(outline.text_before(word, 1), "#{" | ",")
    {
        return Wanted::Key(path_to(outline, opener, item));
    }
    if is_text { Wanted::Text(path_to(outline, word, item)) } else { Wanted::Value }
}

/// The keys whose value starts at this word. An array's items count as the array.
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
