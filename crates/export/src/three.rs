//! The module that loads plants in three.js, and a page that shows them.

use crate::{Error, Shared};

const MODULE: &str = include_str!("../three/spinney.js");
const PAGE: &str = include_str!("../three/page.html");
const PAGE_SCRIPT: &str = include_str!("../three/page.js");

pub fn write_module(shared: Shared<'_>) -> Result<(), Error> {
    let shader = format!("const WIND_GLSL = `\n{}`;", spinney_shaders::WIND_GLSL);
    shared.write_once("spinney.js", || Ok(MODULE.replace("const WIND_GLSL = '';", &shader).into()))
}

/// A page that shows the plants in these files.
pub fn page(files: &[String]) -> String {
    // In JSON, `<` can only be inside a string.
    let files = serde_json::json!(files).to_string().replace('<', "\\u003c");
    format!(
        "{PAGE}<script id=\"files\" type=\"application/json\">{files}</script>\n<script type=\"module\">\n{PAGE_SCRIPT}</script>\n"
    )
}

/// Whether a file starts as [`page`] does, and so may be replaced by another.
pub fn is_own_page(file: &[u8]) -> bool {
    String::from_utf8_lossy(file).lines().take(2).eq(PAGE.lines().take(2))
}
