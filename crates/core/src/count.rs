/// A count as people read it: `20,000,000`.
pub fn grouped(count: f64) -> String {
    if count >= 1e15 {
        return format!("{count:.1e}");
    }
    let digits = format!("{count:.0}");
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
