//! Where each key and comment stands in a text: what a serde parser does not report.

use std::ops::Range;

use rustc_hash::FxHashMap;
use rustc_lexer::{LiteralKind, TokenKind};

use crate::{LineColumn, Problem};

/// Brackets nested deeper than this are no graph.
const DEEPEST: usize = 48;

/// A `key: value` pair, or the whole file.
#[derive(Debug)]
pub struct Entry {
    pub key: String,
    /// The entry whose value holds this one.
    pub parent: usize,
    /// From the key's first byte to the value's last.
    pub span: Range<usize>,
    /// The value alone.
    pub value: Range<usize>,
}

/// A comment, and the entry whose value holds it.
#[derive(Debug)]
pub struct Remark {
    pub span: Range<usize>,
    pub within: usize,
}

/// The entries of a text in order. The first is the whole file.
#[derive(Debug)]
pub struct Outline {
    pub entries: Vec<Entry>,
    pub remarks: Vec<Remark>,
    children: FxHashMap<(usize, String), usize>,
}

/// An open bracket.
struct Scope {
    start: usize,
    closer: TokenKind,
    owner: usize,
    /// The entry whose value is being read.
    current: Option<usize>,
    keys: FxHashMap<String, usize>,
}

impl Outline {
    /// Scans `text`. RON's tokens are Rust's, and this lexer keeps the comments.
    pub fn scan(text: &str) -> Result<Self, Problem> {
        let root = Entry { key: String::new(), parent: 0, span: 0..0, value: 0..0 };
        let mut outline = Self { entries: vec![root], remarks: Vec::new(), children: FxHashMap::default() };
        let mut scopes: Vec<Scope> = Vec::new();
        let (mut offset, mut previous, mut before_previous) = (0, 0..0, 0);
        for token in rustc_lexer::tokenize(text) {
            let span = offset..offset + token.len;
            offset = span.end;
            let inside = scopes.last().map_or(0, |scope| scope.current.unwrap_or(scope.owner));
            let refuse = |outline: &Self, message: String| Err(outline.problem(text, inside, span.start, message));
            if let Some(message) = complaint(token.kind, &text[span.start..]) {
                return refuse(&outline, message);
            }
            match (token.kind, scopes.last_mut()) {
                (TokenKind::Whitespace, _) => continue,
                (TokenKind::LineComment | TokenKind::BlockComment { .. }, scope) => {
                    outline.remarks.push(Remark { span, within: scope.map_or(0, |scope| scope.owner) });
                    continue;
                }
                (TokenKind::Colon, Some(scope)) => {
                    // With a comma missing, the key was taken for more of the last value.
                    scope.current.inspect(|&last| outline.entries[last].span.end = before_previous);
                    outline.open_entry(text, scope, previous.clone())?;
                }
                (TokenKind::Comma, Some(scope)) => scope.current = None,
                (TokenKind::CloseParen | TokenKind::CloseBrace | TokenKind::CloseBracket, _) => match scopes.pop() {
                    Some(scope) if scope.closer == token.kind => {
                        let owner = scopes.last().map_or(Some(0), |outer| outer.current);
                        owner.inspect(|&owner| outline.extend(owner, &span));
                    }
                    Some(scope) => return refuse(&outline, format!("this does not close {}", opener(text, &scope))),
                    None => return refuse(&outline, "this bracket closes nothing".into()),
                },
                (kind, scope) => {
                    scope.map_or(Some(0), |scope| scope.current).inspect(|&entry| outline.extend(entry, &span));
                    if let Some(closer) = closer(kind) {
                        scopes.push(Scope {
                            start: span.start,
                            closer,
                            owner: inside,
                            current: None,
                            keys: FxHashMap::default(),
                        });
                    }
                }
            }
            if scopes.len() > DEEPEST {
                return refuse(&outline, format!("brackets are nested more than {DEEPEST} deep"));
            }
            (before_previous, previous) = (previous.end, span);
        }
        match scopes.last() {
            Some(scope) => {
                let message = format!("the file ends before {} is closed; it may be cut short", opener(text, scope));
                Err(outline.problem(text, scope.owner, previous.end, message))
            }
            None if previous.is_empty() => Err(Problem::new(&[], "the file is empty")),
            None => Ok(outline),
        }
    }

    fn open_entry(&mut self, text: &str, scope: &mut Scope, key_span: Range<usize>) -> Result<(), Problem> {
        let spelt = &text[key_span.clone()];
        let key =
            if spelt.ends_with(['"', '#']) { ron::from_str(spelt).unwrap_or_default() } else { String::from(spelt) };
        let index = self.entries.len();
        self.entries.push(Entry { key: key.clone(), parent: scope.owner, span: key_span.clone(), value: 0..0 });
        scope.current = Some(index);
        if let Some(first) = scope.keys.insert(key.clone(), key_span.start) {
            let message = format!("`{key}` appears twice; it is also on line {}", LineColumn::of(text, first).line);
            return Err(self.problem(text, index, key_span.start, message));
        }
        self.children.entry((scope.owner, key)).or_insert(index);
        Ok(())
    }

    /// Counts a token as part of an entry's value.
    fn extend(&mut self, index: usize, token: &Range<usize>) {
        let entry = &mut self.entries[index];
        entry.value = if entry.value.is_empty() { token.clone() } else { entry.value.start..token.end };
        entry.span = if index == 0 { entry.value.clone() } else { entry.span.start..token.end };
    }

    fn problem(&self, text: &str, entry: usize, offset: usize, message: String) -> Problem {
        Problem { path: self.path(entry), at: Some(LineColumn::of(text, offset)), message }
    }

    /// The keys that lead to an entry.
    pub fn path(&self, entry: usize) -> Vec<String> {
        let ancestors = std::iter::successors(Some(entry), |&index| Some(self.entries[index].parent));
        let mut path: Vec<String> =
            ancestors.take_while(|&index| index != 0).map(|index| self.entries[index].key.clone()).collect();
        path.reverse();
        path
    }

    /// The entry that `path` leads to, or else the last one on the way, and whether it was reached.
    pub fn nearest(&self, path: &[impl AsRef<str>]) -> (&Entry, bool) {
        let walk = path.iter().try_fold(0, |at, key| self.children.get(&(at, key.as_ref().into())).copied().ok_or(at));
        let (Ok(index) | Err(index)) = walk;
        (&self.entries[index], walk.is_ok())
    }

    /// The entry that `path` leads to.
    pub fn get(&self, path: &[&str]) -> Option<&Entry> {
        let (entry, reached) = self.nearest(path);
        reached.then_some(entry)
    }

    /// The number of entries in the value that `path` leads to.
    pub fn count_within(&self, path: &[&str]) -> usize {
        let holder = self.get(path).map(|entry| entry.span.start);
        self.entries[1..]
            .iter()
            .filter(|entry| entry.parent != 0 && Some(self.entries[entry.parent].span.start) == holder)
            .count()
    }

    /// The innermost entry that holds a byte.
    pub fn at(&self, offset: usize) -> usize {
        self.entries.iter().rposition(|entry| entry.span.contains(&offset)).unwrap_or(0)
    }
}

fn closer(opener: TokenKind) -> Option<TokenKind> {
    match opener {
        TokenKind::OpenParen => Some(TokenKind::CloseParen),
        TokenKind::OpenBrace => Some(TokenKind::CloseBrace),
        TokenKind::OpenBracket => Some(TokenKind::CloseBracket),
        _ => None,
    }
}

fn opener(text: &str, scope: &Scope) -> String {
    format!("the `{}` on line {}", &text[scope.start..=scope.start], LineColumn::of(text, scope.start).line)
}

/// What is wrong with a token that no graph holds. `rest` starts with the token.
fn complaint(kind: TokenKind, rest: &str) -> Option<String> {
    match kind {
        TokenKind::BlockComment { terminated: false } => {
            Some("this comment is never closed; the file may be cut short".into())
        }
        TokenKind::Literal { kind: LiteralKind::Str { terminated: false }, .. } => {
            Some("this text has no closing quote; the file may be cut short".into())
        }
        TokenKind::Lt if rest.starts_with("<<<<<<<") => Some("this is a git conflict marker; resolve the merge".into()),
        TokenKind::Lt if rest.starts_with("<!") || rest.starts_with("<html") => {
            Some("this is a web page, not the graph; download it again".into())
        }
        TokenKind::Ident if rest.starts_with("version https://git-lfs") => {
            Some("this is a Git LFS pointer, not the graph; run `git lfs pull`".into())
        }
        TokenKind::Unknown => rest.chars().next().map(|letter| match letter {
            '“' | '”' | '„' | '‘' | '’' => format!("{letter} is a curly quote; use a straight one (\")"),
            _ => format!("the character {letter:?} (U+{:04X}) cannot stand outside quotes", u32::from(letter)),
        }),
        _ => None,
    }
}
