//! Converts completions, hover help and the outline into the protocol's types.

use lsp_types::{
    ClientCapabilities, CompletionItem, CompletionItemKind, CompletionTextEdit, DocumentSymbol, DocumentSymbolResponse,
    Documentation, Hover, HoverContents, InsertTextFormat, Location, MarkupContent, MarkupKind, SymbolInformation,
    SymbolKind, TextEdit, Url,
};
use plotwright_core::text::{Source, printable};

use super::positions::LineIndex;
use crate::editing::project::Project;
use crate::editing::symbols::{Name, NameKind};

/// The optional features of the protocol that the editor supports.
#[derive(Clone, Copy, Default)]
pub struct ClientFeatures {
    has_snippets: bool,
    has_markdown: bool,
    has_nested_symbols: bool,
    /// Whether the editor accepts code actions that contain edits, and not only commands.
    pub has_code_actions: bool,
    pub watches_files: bool,
}

pub struct Responder<'a> {
    pub project: Project,
    pub text: &'a Source,
    pub lines: LineIndex<'a>,
    pub features: ClientFeatures,
}

impl ClientFeatures {
    pub fn of(client: &ClientCapabilities) -> Self {
        let documents = client.text_document.clone().unwrap_or_default();
        let watching = client.workspace.as_ref().and_then(|workspace| workspace.did_change_watched_files.as_ref());
        let nesting = documents.document_symbol.and_then(|symbols| symbols.hierarchical_document_symbol_support);
        let item = documents.completion.as_ref().and_then(|completion| completion.completion_item.as_ref());
        let actions = documents.code_action.and_then(|actions| actions.code_action_literal_support);
        let formats = documents.hover.as_ref().and_then(|hover| hover.content_format.as_ref());
        Self {
            has_snippets: item.is_some_and(|item| item.snippet_support == Some(true)),
            has_markdown: formats.is_some_and(|formats| formats.contains(&MarkupKind::Markdown)),
            has_nested_symbols: nesting == Some(true),
            has_code_actions: actions.is_some(),
            watches_files: watching.is_some_and(|watching| watching.dynamic_registration == Some(true)),
        }
    }
}

impl Responder<'_> {
    /// The completions at `offset`. `is_unasked` means that typing `.`, `:` or `"` triggered the request.
    pub fn completions(&self, offset: usize, is_unasked: bool) -> Vec<CompletionItem> {
        let completions = self.project.completions(offset);
        if is_unasked && !completions.follows_trigger {
            return Vec::new();
        }
        let has_parameters = self.text.text()[completions.span.end..].starts_with('(');
        let range = self.lines.range(&completions.span);
        let mut items = Vec::new();
        for (index, name) in completions.names.iter().enumerate() {
            let is_snippet = name.kind == NameKind::Hook && !has_parameters && self.features.has_snippets;
            let mut inserted =
                if name.kind == NameKind::Hook && !has_parameters { &name.detail } else { &name.label }.clone();
            if completions.need_keywords {
                inserted.insert_str(0, if name.kind == NameKind::Hook { "fn " } else { "const " });
            }
            if is_snippet {
                inserted += " {\n\t$0\n}";
            }
            items.push(CompletionItem {
                label: name.label.clone(),
                kind: Some(completion_kind(name.kind)),
                detail: Some(printable(&name.detail)),
                documentation: (!name.help.is_empty()).then(|| Documentation::String(name.help.clone())),
                sort_text: Some(format!("{index:05}")),
                filter_text: Some(name.label.clone()),
                insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
                text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, inserted))),
                ..CompletionItem::default()
            });
        }
        items
    }

    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let (Name { detail, help, .. }, span) = self.project.name_at(offset)?;
        let detail = printable(&detail);
        let (kind, value) = if self.features.has_markdown {
            (MarkupKind::Markdown, format!("```rhai\n{detail}\n```\n{}", as_markdown(&help)))
        } else {
            (MarkupKind::PlainText, format!("{detail}\n{help}"))
        };
        Some(Hover {
            contents: HoverContents::Markup(MarkupContent { kind, value }),
            range: Some(self.lines.range(&span)),
        })
    }

    pub fn outline(&self, uri: &Url) -> DocumentSymbolResponse {
        if self.features.has_nested_symbols {
            return self.symbols().into();
        }
        #[allow(deprecated, reason = "the field must be given")]
        let flat = |DocumentSymbol { name, kind, range, .. }| {
            let location = Location::new(uri.clone(), range);
            SymbolInformation { name, kind, location, tags: None, deprecated: None, container_name: None }
        };
        DocumentSymbolResponse::Flat(self.symbols().into_iter().map(flat).collect())
    }

    fn symbols(&self) -> Vec<DocumentSymbol> {
        let mut symbols = Vec::new();
        for (name, span) in self.project.headings() {
            let Some(place) = &name.definition else { continue };
            #[allow(deprecated, reason = "the field must be given")]
            symbols.push(DocumentSymbol {
                kind: symbol_kind(name.kind),
                range: self.lines.range(&span),
                selection_range: self.lines.range(&place.span),
                name: name.label,
                detail: None,
                tags: None,
                deprecated: None,
                children: None,
            });
        }
        symbols
    }
}

/// Escapes Markdown syntax outside paired backticks, because the help may come from a user's comment.
fn as_markdown(help: &str) -> String {
    let has_pairs = help.matches('`').count().is_multiple_of(2) && !help.contains("``");
    let mut is_code = false;
    let mut markdown = String::new();
    for c in help.chars() {
        if c == '`' && has_pairs {
            is_code = !is_code;
        } else if !is_code && "\\`*_[]<>#&~|".contains(c) {
            markdown.push('\\');
        }
        markdown.push(c);
    }
    markdown
}

fn completion_kind(kind: NameKind) -> CompletionItemKind {
    match kind {
        NameKind::Constant => CompletionItemKind::CONSTANT,
        NameKind::Variable => CompletionItemKind::VARIABLE,
        NameKind::Function | NameKind::Hook => CompletionItemKind::FUNCTION,
        NameKind::Field => CompletionItemKind::FIELD,
        NameKind::Module => CompletionItemKind::MODULE,
        NameKind::Word => CompletionItemKind::VALUE,
    }
}

fn symbol_kind(kind: NameKind) -> SymbolKind {
    match kind {
        NameKind::Function | NameKind::Hook => SymbolKind::FUNCTION,
        NameKind::Module => SymbolKind::MODULE,
        _ => SymbolKind::CONSTANT,
    }
}
