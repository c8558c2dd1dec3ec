//! Code that a user may edit. Its last line is a hash of the rest, so that a later export can tell, and leave it alone.

use spinney_core::Digest;

const NOTICE: &str = "Spinney writes this file again, unless it has been edited: ";

/// Line ends do not count, since version control may change them.
fn hash(text: &str) -> String {
    format!("{:016x}", Digest::of(text.lines().map(str::trim_end).collect::<Vec<_>>()).low_bits())
}

/// `text`, which ends its last line, and then a comment between these marks.
pub fn signed(text: &str, [open, close]: [&str; 2]) -> String {
    format!("{text}{open}{NOTICE}{}{close}\n", hash(text))
}

/// Whether a file is just as [`signed`] made it.
pub fn is_untouched(file: &str) -> bool {
    let split = file.trim_end().rsplit_once('\n');
    split.is_some_and(|(text, last)| last.contains(&format!("{NOTICE}{}", hash(text))))
}
