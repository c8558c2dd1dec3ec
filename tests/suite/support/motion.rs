//! Moves meshes on the CPU, as an engine would, and finds what has come loose.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use spinney::{Pose, Primitive};

use super::surface::{corners, distance_to, holds};

pub fn posed(primitive: &Primitive, pose: &Pose) -> Primitive {
    let place = |(vertex, &position): (usize, &Vec3)| {
        let rest = position + primitive.closings.get(vertex).map_or(Vec3::ZERO, |closing| closing * pose.closed);
        let skin = primitive.skins[vertex];
        let moved = |slot: usize| pose.joints[usize::from(skin.joints[slot])].apply(rest);
        (0..4).map(|slot| moved(slot) * (f32::from(skin.weights[slot]) / 255.0)).sum()
    };
    Primitive { positions: primitive.positions.iter().enumerate().map(place).collect(), ..primitive.clone() }
}

/// Any wind, at any moment, is some six vectors.
pub fn blown(primitive: &Primitive, motions: [Vec3; 6]) -> Primitive {
    let place = |(position, give): (&Vec3, &[f32; 6])| {
        position + motions.iter().zip(give).map(|(way, far)| way * far).sum::<Vec3>()
    };
    Primitive { positions: primitive.positions.iter().zip(&primitive.gives).map(place).collect(), ..primitive.clone() }
}

/// How far `point` lies outside the wood.
pub fn gap(wood: &Primitive, point: Vec3) -> f32 {
    Some(distance_to(wood, point)).filter(|&distance| distance < 1e-4 || !holds(wood, point)).unwrap_or(0.0)
}

/// For each vertex, the first that lies in exactly the same place.
pub fn welds(wood: &Primitive) -> Vec<usize> {
    let mut first = HashMap::new();
    let bits = |position: Vec3| (position + 0.0).to_array().map(f32::to_bits);
    wood.positions
        .iter()
        .enumerate()
        .map(|(vertex, &position)| *first.entry(bits(position)).or_insert(vertex))
        .collect()
}

/// Each side branch: the vertices of its open base, and the triangles of all other wood near it.
pub fn junctions(wood: &Primitive) -> Vec<(Vec<usize>, Vec<[u32; 3]>)> {
    let welds = welds(wood);
    let welded = |triangle: &[u32; 3]| triangle.map(|corner| welds[corner as usize]);
    let edges: HashSet<_> = wood.triangles.iter().map(welded).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    let mut pieces = welds.clone();
    while edges
        .iter()
        .filter(|&&(from, to)| {
            let least = pieces[from].min(pieces[to]);
            std::mem::replace(&mut pieces[to], least) != least
        })
        .count()
        > 0
    {}
    let mut rims: HashMap<usize, Vec<usize>> = HashMap::new();
    edges
        .iter()
        .filter(|&&(from, to)| !edges.contains(&(to, from)))
        .for_each(|&(from, _)| rims.entry(pieces[from]).or_default().push(from));
    let others = |(piece, rim): (usize, Vec<usize>)| {
        let near = |places: [Vec3; 3]| places.iter().any(|place| place.distance(wood.positions[rim[0]]) < 2.5);
        let kept = wood
            .triangles
            .iter()
            .zip(corners(wood))
            .filter(|&(triangle, places)| pieces[welded(triangle)[0]] != piece && near(places));
        let triangles = kept.map(|(triangle, _)| *triangle).collect();
        (rim, triangles)
    };
    rims.into_iter().map(others).collect()
}
