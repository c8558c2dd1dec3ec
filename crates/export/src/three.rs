//! The module that loads plants in three.js, and a page that shows them.

use crate::signature::{is_untouched, signed};
use crate::{Error, Folder, Shared};

const MODULE: &str = include_str!("../three/spinney.js");
const PAGE: &str = include_str!("../three/page.html");
const PAGE_SCRIPT: &str = include_str!("../three/page.js");
const LIST: &str = r#"<script id="files" type="application/json">"#;

pub fn write_module(shared: Shared<'_>) -> Result<(), Error> {
    let shader = format!("const WIND_GLSL = `\n{}`;", spinney_shaders::WIND_GLSL);
    shared.write_code("spinney.js", &MODULE.replace("const WIND_GLSL = '';", &shader))
}

/// Writes a page that shows the plants in these files, and those of earlier exports into the folder.
///
/// The folder may be a site's, so it takes the first name that no other page has.
pub fn write_page(folder: &dyn Folder, files: &[String]) -> std::io::Result<()> {
    let (mut name, mut others) = ("index.html".to_string(), 0);
    while folder.earlier_text(&name).is_some_and(|old| !is_untouched(&old)) {
        others += 1;
        name = if others == 1 { "spinney.html".into() } else { format!("spinney_{others}.html") };
    }
    let listed = |page: String| serde_json::from_str(page.split_once(LIST)?.1.split_once('<')?.0).ok();
    let mut all: Vec<String> = folder.earlier_text(&name).and_then(listed).unwrap_or_default();
    all.retain(|file| !files.contains(file) && folder.had(file));
    all.extend_from_slice(files);
    // In JSON, `<` can only be inside a string.
    let list = serde_json::json!(all).to_string().replace('<', "\\u003c");
    let page = signed(
        &format!("{PAGE}{LIST}{list}</script>\n<script type=\"module\">\n{PAGE_SCRIPT}</script>\n"),
        ["<!-- ", " -->"],
    );
    folder.write(&name, &|file| file.write_all(page.as_bytes()))
}
