//! Fewer leaves: one stands for each group of neighbours, enlarged to cover what they did.

use glam::Vec3;
use spinney_core::{Bounds, Primitive};

use super::groups::grouped;
use super::sprigs::Sprig;

/// As many of `leaves` as `budget` triangles allow, spread as they all were. Hidden ones go first.
pub fn chosen<'a>(leaves: &[Sprig<'a>], budget: usize) -> Vec<Sprig<'a>> {
    let Some(cost) = leaves.iter().map(Sprig::cost).max() else { return Vec::new() };
    let width = (leaves.iter().map(|leaf| leaf.area).sum::<f32>() / leaves.len() as f32).sqrt();
    let stand_in = |group: Vec<u32>| {
        let members = || group.iter().map(|&index| &leaves[index as usize]);
        let area: f32 = members().map(|leaf| leaf.area).sum();
        let middle = members().map(|leaf| leaf.centre * leaf.area).sum::<Vec3>() / area;
        // Not the nearest alone: a small leaf could not grow enough.
        let unfitness = |leaf: &Sprig<'_>| (leaf.centre.distance(middle) + width) / leaf.area.sqrt();
        let mut leaf = members().min_by(|a, b| unfitness(a).total_cmp(&unfitness(b)))?.clone();
        leaf.enlarge((area / leaf.area).sqrt());
        Some(leaf)
    };
    grouped(leaves, budget / cost, 0.7 * width).into_iter().filter_map(stand_in).collect()
}

/// The triangles of whole organs, as they are drawn.
pub fn meshed(leaves: &[Sprig<'_>]) -> Vec<Primitive> {
    let mut whole: Vec<Primitive> = Vec::new();
    for (leaf, piece) in leaves.iter().flat_map(|leaf| leaf.pieces.iter().map(move |piece| (leaf, piece))) {
        let (target, vertices) = (Primitive::wearing(&mut whole, &piece.material), leaf.run(piece.positions.len()));
        let (first, affine) = (target.positions.len(), leaf.affine());
        target.append(piece, vertices.clone(), leaf.run(piece.triangles.len()));
        for (vertex, position) in target.positions.iter_mut().enumerate().skip(first) {
            let was = std::mem::replace(position, affine.transform_point3(*position));
            target.closings.get_mut(vertex).into_iter().for_each(|closing| *closing += was - *position);
        }
        target.bounds = target.bounds.union(Bounds::around(target.positions[first..].iter().copied()));
    }
    whole
}
