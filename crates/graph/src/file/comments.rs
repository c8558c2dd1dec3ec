//! Carries comments from the text that was read to the text that is written.

use super::outline::Outline;
use crate::document::{Comment, Seat};

/// The byte at which each line starts.
struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        Self([0].into_iter().chain(text.match_indices('\n').map(|(newline, _)| newline + 1)).collect())
    }

    fn holding(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset) - 1
    }
}

/// The comments of `text`.
pub fn gather(text: &str, outline: &Outline) -> Vec<Comment> {
    let lines = Lines::of(text);
    let (file, keyed) = (&outline.entries[0].span, &outline.entries[1..]);
    let first_from = |offset: usize| 1 + keyed.partition_point(|entry| entry.span.start < offset);
    let seat = |start: usize, within: usize| {
        let (on_line, next) = (first_from(lines.0[lines.holding(start)]), first_from(start));
        // The outermost entry that ends earlier on this line: the last to begin, or one that holds it.
        let line_start = lines.0[lines.holding(start)];
        let holders =
            std::iter::successors(Some(next - 1), |&index| (index != 0).then(|| outline.entries[index].parent));
        let ended = holders.filter(|&index| (line_start + 1..=start).contains(&outline.entries[index].span.end)).last();
        match (ended, outline.entries.get(next)) {
            _ if start < file.start => (0, Seat::Above),
            _ if start >= file.end => (0, Seat::Below),
            _ if on_line < next => (on_line, Seat::Beside),
            (Some(entry), _) => (entry, Seat::After),
            (_, Some(entry)) if entry.span.start < outline.entries[within].span.end => (next, Seat::Above),
            _ => (within, Seat::Last),
        }
    };
    let comments = outline.remarks.iter().map(|remark| {
        let (entry, seat) = seat(remark.span.start, remark.within);
        Comment { path: outline.path(entry), seat, text: text[remark.span.clone()].trim_end().into() }
    });
    comments.collect()
}

/// `text` with `comments` put back. One whose entry is gone goes to the entry that held it.
pub fn restore(text: &str, outline: &Outline, comments: &[Comment]) -> String {
    let lines = Lines::of(text);
    let mut above = vec![Vec::new(); lines.0.len() + 1];
    let mut beside = vec![None; lines.0.len()];
    for comment in comments {
        let (entry, reached) = outline.nearest(&comment.path);
        let (first, last) = (lines.holding(entry.span.start), lines.holding(entry.span.end));
        match if reached { comment.seat } else { Seat::Last } {
            Seat::Beside if beside[first].is_none() => beside[first] = Some(&comment.text),
            Seat::After if beside[last].is_none() => beside[last] = Some(&comment.text),
            Seat::Last if last > first => above[last].push((1, &comment.text)),
            Seat::Below => above[last + 1].push((0, &comment.text)),
            _ => above[first].push((0, &comment.text)),
        }
    }
    let mut result = String::with_capacity(text.len());
    for (index, line) in text.split('\n').enumerate() {
        let margin = line.len() - line.trim_start().len();
        for (deeper, comment) in &above[index] {
            result += &format!("{}{comment}\n", " ".repeat(margin + 4 * deeper));
        }
        result += line;
        result.extend(beside[index].map(|comment| format!(" {comment}")));
        result.extend((!line.is_empty() || index + 1 < lines.0.len()).then_some('\n'));
    }
    result
}
