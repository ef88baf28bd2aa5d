//! The workbench's page. It is one document, so the token need not be passed to anything but the feed and requests.

use minijinja::value::Serde;
use plotwright_core::{Error, Result};
use serde_json::json;

use crate::web::modules;
use crate::web::modules::{PARTS, PARTS_STYLE, WORKBENCH, WORKBENCH_STYLE};

const TEMPLATE: &str = include_str!("../workbench/workbench.html");

/// The Content Security Policy: the page may connect only to its own server, and no other page may frame it.
pub const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; \
                          img-src data:; connect-src 'self'; frame-ancestors 'none'";

pub fn html() -> Result<String> {
    let context = json!({
        "style": ([PARTS_STYLE, WORKBENCH_STYLE].concat()),
        "import_map": modules::inline_import_map(PARTS.iter().chain(WORKBENCH)),
    });
    let page = minijinja::Environment::new().render_named_str("workbench.html", TEMPLATE, Serde(&context));
    page.map_err(|cause| Error::input(format!("cannot make the page: {cause}")))
}
