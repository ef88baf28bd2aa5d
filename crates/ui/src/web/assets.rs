//! Builds self-contained HTML pages from the templates, JavaScript and CSS that are embedded in the program.

use base64::prelude::{BASE64_STANDARD, Engine};
use include_dir::{Dir, include_dir};
use minijinja::value::Serde;
use miniz_oxide::deflate::compress_to_vec_zlib;
use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use serde_json::{Map, Value, json};

/// The characters that would end a `data:` URL, or change its meaning.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'#').add(b'%').add(b'?');
/// The zlib compression level. Higher levels take several times as long, and save only a few percent.
const LEVEL: u8 = 5;

static PARTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/parts");
const PARTS_STYLE: &str = concat!(include_str!("parts/page.css"), include_str!("parts/boards.css"));

pub struct Page {
    /// The name of the page's folder, under which its scripts are imported, as in `#report/main.js`.
    name: &'static str,
    files: Dir<'static>,
    template: &'static str,
    /// The style sheets are listed by hand, because their order matters to the cascade.
    style: &'static str,
}

pub static REPORT: Page = Page {
    name: "report",
    files: include_dir!("$CARGO_MANIFEST_DIR/src/web/report"),
    template: include_str!("report/report.html"),
    style: include_str!("report/report.css"),
};

pub static REPLAY: Page = Page {
    name: "replay",
    files: include_dir!("$CARGO_MANIFEST_DIR/src/web/replay"),
    template: include_str!("replay/replay.html"),
    style: include_str!("report/report.css"),
};

pub static WORKBENCH: Page = Page {
    name: "workbench",
    files: include_dir!("$CARGO_MANIFEST_DIR/src/web/workbench"),
    template: include_str!("workbench/workbench.html"),
    style: concat!(
        include_str!("workbench/workbench.css"),
        include_str!("workbench/games.css"),
        include_str!("workbench/why.css"),
        include_str!("workbench/sliders.css"),
        include_str!("workbench/narrow.css"),
    ),
};

impl Page {
    /// Renders the template with `context`, the CSS, and an import map that holds every script as a `data:` URL.
    pub fn render(&self, mut context: Value) -> Result<String, minijinja::Error> {
        let mut imports = Map::new();
        // `include_dir` sorts files by path, so the page is the same in every build.
        for (folder, dir) in [("parts", &PARTS), (self.name, &self.files)] {
            for file in dir.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "js")) {
                let url = format!("data:text/javascript;charset=utf-8,{}", percent_encode(file.contents(), ESCAPED));
                imports.insert(format!("#{folder}/{}", file.path().display()), url.into());
            }
        }
        context["import_map"] = json!({ "imports": imports });
        context["style"] = [PARTS_STYLE, self.style].concat().into();
        // The `.html` extension turns escaping on.
        minijinja::Environment::new().render_named_str(&format!("{}.html", self.name), self.template, Serde(&context))
    }
}

/// Compresses JSON and encodes it as Base64, for embedding in a page. `parts/packing.js` decodes it.
pub fn packed(json: &str) -> String {
    BASE64_STANDARD.encode(compress_to_vec_zlib(json.as_bytes(), LEVEL))
}
