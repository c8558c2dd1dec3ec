use std::sync::Arc;

use ron::error::{Error as RonError, SpannedError};
use spinney_core::limits;

use super::outline::Outline;
use super::{FORMAT, comments, schema};
use crate::document::Kept;
use crate::notation::{parse, parse_pair, parse_sources, parse_whole};
use crate::{Annotation, Catalog, Document, LineColumn, Literal, Node, Problem, Spec, Type, Unit, unknown};

/// The text that a document was read from, kept to say where later problems lie.
#[derive(Debug)]
pub struct Source {
    text: String,
    outline: Outline,
}

impl Source {
    /// `problem` with the line and column of what it concerns.
    pub fn locate(&self, problem: Problem) -> Problem {
        let entry = (!problem.path.is_empty()).then(|| self.outline.nearest(&problem.path).0);
        let at = entry.filter(|entry| !entry.key.is_empty()).map(|entry| LineColumn::of(&self.text, entry.span.start));
        Problem { at: problem.at.or(at), ..problem }
    }

    fn value(&self, path: &[&str]) -> Option<&str> {
        self.outline.get(path).map(|entry| &self.text[entry.value.clone()])
    }

    /// The text as the RON parser can take it, with every character where it was.
    ///
    /// Comments are blanked, so that none hides in a raw value. Backslashes in paths become slashes,
    /// since people paste `C:\trees\new.png` without doubling them.
    fn for_parser(&self, catalog: &Catalog) -> String {
        let blank = |comment: &str| comment.chars().map(|letter| if letter == '\n' { '\n' } else { ' ' }).collect();
        let comments =
            self.outline.remarks.iter().map(|remark| (remark.span.clone(), blank(&self.text[remark.span.clone()])));
        let entries = self.outline.entries.iter().enumerate();
        let paths = entries.filter_map(|(index, entry)| {
            let value = &self.text[entry.value.clone()];
            let is_path = value.starts_with('"') && value.contains('\\') && self.holds_path(index, value, catalog);
            is_path.then(|| (entry.value.clone(), slashed(value)))
        });
        let mut changes: Vec<(_, String)> = comments.chain(paths).collect();
        changes.sort_by_key(|(span, _)| span.start);
        let (mut result, mut copied) = (String::with_capacity(self.text.len()), 0);
        for (span, replacement) in changes {
            if let Some(unchanged) = self.text.get(copied..span.start) {
                result.extend([unchanged, &replacement]);
                copied = span.end;
            }
        }
        result + &self.text[copied..]
    }

    fn holds_path(&self, entry: usize, quoted: &str, catalog: &Catalog) -> bool {
        let path = self.outline.path(entry);
        let word = |path: &[&str]| self.value(path).unwrap_or_default().trim_matches('"');
        match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["exposed", name, "value"] => word(&["exposed", name, "type"]) == Type::Path.name(),
            ["nodes", id, "values", key] => {
                match catalog.find(word(&["nodes", id, "kind"])).and_then(|kind| kind.param(key)) {
                    Ok(param) => param.spec.kind == Type::Path,
                    // Under a misspelt or unknown name, backslashes that are no escapes can only be a path's.
                    Err(_) => ron::from_str::<String>(quoted).is_err(),
                }
            }
            _ => false,
        }
    }

    fn syntax_problem(&self, error: SpannedError) -> Problem {
        let at = LineColumn { line: error.span.end.line, column: error.span.end.col };
        let line_start: usize = self.text.split_inclusive('\n').take(at.line - 1).map(str::len).sum();
        let offset =
            line_start + self.text[line_start..].chars().take(at.column - 1).map(char::len_utf8).sum::<usize>();
        let path = self.outline.path(self.outline.at(offset.saturating_sub(1)));
        let (at, message) = match error.code {
            RonError::NoSuchStructField { expected, found, .. } => {
                (None, unknown("key", &found, expected.iter().copied()))
            }
            RonError::MissingStructField { field, .. } => (None, format!("`{field}` is missing")),
            RonError::ExpectedComma => (Some(at), "a comma is missing before this".into()),
            RonError::ExpectedString => (Some(at), "expected text in double quotes".into()),
            RonError::ExpectedNamedStructLike(_) | RonError::ExpectedStructLike => (Some(at), "expected `(`".into()),
            RonError::ExpectedDifferentStructName { found, .. } => (Some(at), format!("expected `(`, not `{found}`")),
            other => (Some(at), format!("this is not valid RON: {other}")),
        };
        Problem { path, at, message }
    }
}

/// A quoted path with its backslashes turned, except those that begin an escape which saving writes.
fn slashed(quoted: &str) -> String {
    let mut result = String::with_capacity(quoted.len());
    let mut rest = quoted;
    while let Some((before, after)) = rest.split_once('\\') {
        let doubled = after.starts_with('\\');
        let escape = after.starts_with('"') || after.starts_with("u{");
        result.extend([
            before,
            if doubled {
                "//"
            } else if escape {
                "\\"
            } else {
                "/"
            },
        ]);
        rest = &after[usize::from(doubled)..];
    }
    result + rest
}

/// Reads a graph file. Its paths stay as written.
pub fn read(bytes: &[u8], catalog: &'static Catalog) -> Result<(Document, Source), Problem> {
    limits::GRAPH_BYTES
        .check(bytes.len() as f64, "the file's size")
        .map_err(|error| Problem::new(&[], error.to_string()))?;
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if damaged {
        let at = text.find(char::REPLACEMENT_CHARACTER).map(|offset| LineColumn::of(&text, offset));
        return Err(Problem { at, ..Problem::new(&[], "this is not UTF-8 text; a graph is RON, saved as UTF-8") });
    }
    if text.trim_start().starts_with('{') {
        return Err(Problem::new(&[], "this is JSON; a graph is RON, and starts with `(`"));
    }
    let source = Source { outline: Outline::scan(&text)?, text };
    match document(&source, catalog) {
        Ok(document) => Ok((document, source)),
        Err(problem) => Err(source.locate(problem)),
    }
}

fn document(source: &Source, catalog: &'static Catalog) -> Result<Document, Problem> {
    // Before anything else, since a newer format may differ in any way.
    check_format(source.value(&["format"])).map_err(|why| Problem::new(&["format"], why))?;
    Document::check_node_count(source.outline.count_within(&["nodes"]))?;
    let file: schema::Graph =
        ron::from_str(&source.for_parser(catalog)).map_err(|error| source.syntax_problem(error))?;

    let comments = Arc::new(comments::gather(&source.text, &source.outline));
    let mut document = graph(file, catalog)?;
    document.comments = comments;
    Ok(document)
}

fn graph(file: schema::Graph, catalog: &'static Catalog) -> Result<Document, Problem> {
    let mut document = Document::new(catalog);
    for (name, copy) in file.library {
        let within = |problem: Problem| Problem {
            path: [vec!["library".into(), name.clone()], problem.path].concat(),
            ..problem
        };
        document.copies.insert(name.clone(), graph(copy, catalog).map(Kept::of).map_err(within)?);
    }
    if let Some(seed) = &file.seed {
        document.seed = parse_whole("seed", seed.get_ron()).map_err(|why| Problem::new(&["seed"], why))?;
    }
    for (name, entry) in file.exposed {
        let spec = exposed(&name, entry).map_err(|(key, why)| Problem::new(&["exposed", &name, key], why))?;
        document.exposed.insert(name, spec);
    }
    for (id, entry) in file.nodes {
        document.nodes.insert(id.clone(), Arc::new(node(&id, entry, catalog)?));
    }
    // A node that was deleted by hand often leaves its position behind.
    for (id, position) in file.layout.into_iter().filter(|(id, _)| document.nodes.contains_key(id)) {
        let position = place(&id, &position).map_err(|why| Problem::new(&["layout", &id], why))?;
        document.layout.insert(id, position);
    }
    for (id, entry) in file.annotations {
        let annotation = annotation(entry).map_err(|why| Problem::new(&["annotations", &id], why))?;
        document.annotations.insert(id, annotation);
    }
    document.seed_locked = file.seed_locked;
    document.validate()?;
    Ok(document)
}

fn place(key: &str, raw: &schema::Raw) -> Result<[i32; 2], String> {
    Ok(parse_pair(key, raw.get_ron())?.map(|coordinate| coordinate.round().clamp(-1e7, 1e7) as i32))
}

fn annotation(schema::Annotation { kind, text, at, size }: schema::Annotation) -> Result<Annotation, String> {
    let kinds = schema::Annotation::KINDS;
    let index = kinds.iter().position(|known| *known == kind).ok_or_else(|| unknown("kind", &kind, kinds))?;
    Ok(Annotation {
        is_frame: index == 1,
        text,
        at: place("at", &at)?,
        size: place("size", &size)?.map(|side| side.max(1)),
    })
}

fn check_format(ron: Option<&str>) -> Result<(), String> {
    // Only the first word: with a comma missing, the value runs on, and the parser says so better.
    match ron.and_then(|ron| ron.split_whitespace().next()).map_or(Ok(1), |ron| parse_whole("format", ron))? {
        0 => Err("there is no format 0; the first is 1".into()),
        1..=FORMAT => Ok(()),
        newer => Err(format!(
            "this graph is in format {newer}, and this Spinney reads up to format {FORMAT}; update Spinney"
        )),
    }
}

/// On failure, gives the key at fault with the reason.
fn exposed(name: &str, entry: schema::Exposed) -> Result<Spec, (&'static str, String)> {
    let kind = match Type::EXPOSABLE.into_iter().find(|(known, _)| *known == entry.kind) {
        Some((_, Type::Choice(_))) => Type::Choice(entry.options),
        Some(_) if !entry.options.is_empty() => return Err(("options", "only a choice has `options`".into())),
        Some((_, kind)) => kind,
        None => return Err(("type", unknown("type", &entry.kind, Type::EXPOSABLE.map(|(known, _)| known)))),
    };
    let mut spec = Spec { help: entry.help, ..Spec::new(kind, None) };
    let unit = Unit::ALL.into_iter().find(|unit| unit.name() == entry.unit);
    spec.unit =
        unit.ok_or_else(|| ("unit", unknown("unit", &entry.unit, Unit::ALL[1..].iter().map(|unit| unit.name()))))?;
    if let Some(value) = entry.value {
        spec.default = Some(spec.coerce(parse(&spec, name, value.get_ron()).map_err(|why| ("value", why))?, None));
    }
    let pair = |key: &'static str, raw: Option<schema::Raw>| {
        raw.map(|raw| parse_pair(key, raw.get_ron()).map_err(|why| (key, why))).transpose()
    };
    let (range, slider) = (pair("range", entry.range)?, pair("slider", entry.slider)?);
    spec.range = range.unwrap_or(spec.range);
    spec.slider = slider.or(range).unwrap_or(spec.slider);
    Ok(spec)
}

fn node(id: &str, entry: schema::Node, catalog: &Catalog) -> Result<Node, Problem> {
    let declaration = catalog.get(&entry.kind);
    let mut node = Node { note: entry.note, muted: entry.muted, ..Node::new(id, &entry.kind, declaration) };
    if let Some(salt) = entry.salt {
        node.salt = parse_whole("salt", salt.get_ron()).map_err(|why| Problem::new(&["nodes", id, "salt"], why))?;
    }
    if let Some(seed) = entry.seed {
        node.seeding.locked =
            Some(parse_whole("seed", seed.get_ron()).map_err(|why| Problem::new(&["nodes", id, "seed"], why))?);
    }
    if let Some(shift) = entry.shift {
        node.seeding.shift =
            shift.into_rust().map_err(|_| Problem::new(&["nodes", id, "shift"], "`shift` must be a whole number"))?;
    }
    for (key, raw) in entry.values {
        let ron = raw.get_ron().trim();
        // The types of another graph's parameters are known only once that has been read.
        let known = declaration.filter(|kind| !kind.uses_graph() || kind.param(&key).is_ok());
        let value = known.map_or(Ok(Literal::Unknown(ron.into())), |declaration| {
            let spec = &declaration.param(&key)?.spec;
            Ok(spec.coerce(parse(spec, &key, ron)?, None))
        });
        let value = value.map_err(|why: String| Problem::new(&["nodes", id, "values", &key], why))?;
        node.values.insert(key, value);
    }
    for (pin, raw) in entry.wires {
        let sources =
            parse_sources(&pin, raw.get_ron()).map_err(|why| Problem::new(&["nodes", id, "wires", &pin], why))?;
        node.wires.extend((!sources.is_empty()).then_some((pin, sources)));
    }
    Ok(node)
}
