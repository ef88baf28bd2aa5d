//! Converts the findings of a check into the protocol's diagnostics and quick fixes.

use std::path::Path;

use lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, TextEdit, Url,
    WorkspaceEdit,
};
use plotwright_core::text::Source;
use plotwright_files::is_text_of;

use super::bundled::BundledCopies;
use super::positions::LineIndex;
use crate::editing::review::{Finding, quick_fix_for, reference_to, span_in};

pub struct Published {
    pub diagnostic: Diagnostic,
    fix: Option<TextEdit>,
}

impl Published {
    /// An error in another file is shown where `text` loads that file. A warning in another file gives `None`.
    pub fn of(finding: &Finding, text: &Source, copies: &mut BundledCopies) -> Option<Self> {
        let error = &finding.error;
        let lines = LineIndex::of(text);
        let help = error.likely_fix().map(|help| format!("\n{help}")).unwrap_or_default();
        let mut diagnostic = Diagnostic {
            range: lines.range(&(0..text.text().lines().next().unwrap_or_default().len())),
            severity: Some(finding.severity),
            source: Some("plotwright".to_owned()),
            message: format!("{}{help}", error.message()),
            ..Diagnostic::default()
        };
        let mut fix = None;
        match error.place() {
            None => {}
            Some(place) if is_text_of(&place.source, Path::new(text.name())) => {
                diagnostic.range = lines.range(&span_in(text, place));
                fix = quick_fix_for(error, text).map(|(span, name)| TextEdit::new(lines.range(&span), name));
            }
            Some(place) if finding.severity == DiagnosticSeverity::ERROR => {
                diagnostic.range = lines.range(&reference_to(text, &place.source)?);
                diagnostic.message = format!("{}{help}", error.brief());
                let related =
                    |location| vec![DiagnosticRelatedInformation { location, message: error.message().into() }];
                diagnostic.related_information = copies.location_of(place).map(related);
            }
            Some(_) => return None,
        }
        Some(Self { diagnostic, fix })
    }

    pub fn quick_fix(&self, uri: &Url) -> Option<CodeAction> {
        let fix = self.fix.clone()?;
        Some(CodeAction {
            title: format!("Change to `{}`", fix.new_text),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![self.diagnostic.clone()]),
            edit: Some(WorkspaceEdit::new([(uri.clone(), vec![fix])].into())),
            is_preferred: Some(true),
            ..CodeAction::default()
        })
    }
}
