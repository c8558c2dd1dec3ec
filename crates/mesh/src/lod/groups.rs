//! Shares sprigs out among groups that each lie close together and face one way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::sprigs::Sprig;

/// A place, and a direction that is the same as its opposite.
type Features = [f32; 9];

struct Member {
    features: Features,
    weight: f32,
    index: u32,
}

/// At most `count` groups of indices, none empty. A right angle between two sprigs counts as `facing` metres.
pub fn grouped(sprigs: &[Sprig<'_>], count: usize, facing: f32) -> Vec<Vec<u32>> {
    let member = |(sprig, index): (&Sprig<'_>, u32)| {
        let ([x, y, z], normal) = (sprig.centre.to_array(), sprig.normal);
        let [a, b, c] = (normal * normal * facing * 0.5f32.sqrt()).to_array();
        let [d, e, f] = [normal.x * normal.y, normal.y * normal.z, normal.z * normal.x].map(|both| both * facing);
        Member { features: [x, y, z, a, b, c, d, e, f], weight: sprig.weight, index }
    };
    let mut members: Vec<Member> = sprigs.iter().zip(0..).map(member).collect();
    if members.is_empty() || count == 0 {
        return Vec::new();
    }
    // The loosest group is always the next to be split.
    let entry = |members: &[Member], run: Range<usize>| {
        let (looseness, feature, mean) = spread(&members[run.clone()]);
        (run.len() > 1, looseness.to_bits(), Reverse(run.start), run.end, feature, mean.to_bits())
    };
    let mut groups = BinaryHeap::from([entry(&members, 0..members.len())]);
    while let Some(&(true, _, Reverse(start), end, feature, mean)) = groups.peek().filter(|_| groups.len() < count) {
        groups.pop();
        let (run, mut below) = (&mut members[start..end], 0);
        for index in 0..run.len() {
            if run[index].features[feature] < f32::from_bits(mean) {
                run.swap(index, below);
                below += 1;
            }
        }
        let middle = start + if (1..run.len()).contains(&below) { below } else { run.len() / 2 };
        groups.extend([entry(&members, start..middle), entry(&members, middle..end)]);
    }
    let mut runs: Vec<Range<usize>> = groups.into_iter().map(|(_, _, Reverse(start), end, ..)| start..end).collect();
    runs.sort_by_key(|run| run.start);
    runs.into_iter().map(|run| members[run].iter().map(|member| member.index).collect()).collect()
}

/// The weighted sum of squared distances from the mean, the feature that differs most, and its mean.
fn spread(members: &[Member]) -> (f32, usize, f32) {
    let (origin, mut sums, mut squares, mut total) = (members[0].features, [0f32; 9], [0f32; 9], 1e-30);
    for Member { features, weight, .. } in members {
        for feature in 0..9 {
            let offset = features[feature] - origin[feature];
            sums[feature] += weight * offset;
            squares[feature] += weight * offset * offset;
        }
        total += weight;
    }
    let spreads: Features =
        std::array::from_fn(|feature| (squares[feature] - sums[feature] * (sums[feature] / total)).max(0.0));
    let widest = (0..9).max_by(|&a, &b| spreads[a].total_cmp(&spreads[b])).unwrap_or(0);
    (spreads.iter().sum(), widest, origin[widest] + sums[widest] / total)
}
