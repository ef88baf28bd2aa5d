//! What a check found, as an editor is told it.

use std::path::Path;

use lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, TextEdit, Url,
    WorkspaceEdit,
};
use plotwright_core::text::Source;
use plotwright_files::is_text_of;

use super::bundled::BundledCopies;
use super::checks::Mark;
use super::positions::Lines;
use crate::editing::review::{mend_for, span_in, way_to};

pub struct Published {
    pub diagnostic: Diagnostic,
    mend: Option<TextEdit>,
}

impl Published {
    /// A mistake in a file that the text loads is shown where it is loaded. A warning there is left to that file.
    pub fn of(mark: &Mark, text: &Source, copies: &mut BundledCopies) -> Option<Self> {
        let error = &mark.error;
        let lines = Lines::of(text);
        let help = error.likely_fix().map(|help| format!("\n{help}")).unwrap_or_default();
        let mut diagnostic = Diagnostic {
            range: lines.range(&(0..text.text().lines().next().unwrap_or_default().len())),
            severity: Some(mark.severity),
            source: Some("plotwright".to_owned()),
            message: format!("{}{help}", error.message()),
            ..Diagnostic::default()
        };
        let mut mend = None;
        match error.place() {
            None => {}
            Some(place) if is_text_of(&place.source, Path::new(text.name())) => {
                diagnostic.range = lines.range(&span_in(text, place));
                mend = mend_for(error, text).map(|mend| TextEdit::new(lines.range(&mend.span), mend.text));
            }
            Some(place) if mark.severity == DiagnosticSeverity::ERROR => {
                diagnostic.range = lines.range(&way_to(text, &place.source)?);
                diagnostic.message = format!("{}{help}", error.brief());
                let related =
                    |location| vec![DiagnosticRelatedInformation { location, message: error.message().into() }];
                diagnostic.related_information = copies.location_of(place).map(related);
            }
            Some(_) => return None,
        }
        Some(Self { diagnostic, mend })
    }

    pub fn quick_fix(&self, address: &Url) -> Option<CodeAction> {
        let mend = self.mend.clone()?;
        Some(CodeAction {
            title: format!("Change to `{}`", mend.new_text),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![self.diagnostic.clone()]),
            edit: Some(WorkspaceEdit::new([(address.clone(), vec![mend])].into())),
            is_preferred: Some(true),
            ..CodeAction::default()
        })
    }
}
