use std::sync::Arc;

use glam::Vec3;
use spinney::{Image, Material};

use crate::support::graphs::{graph, value};
use crate::support::surface::corners;

const PATTERNS: [&str; 5] = ["furrowed", "plated", "papery", "smooth", "ringed"];

fn bark(pattern: &str) -> Arc<Material> {
    value(&graph(&format!("bark bark pattern={pattern} resolution=256\ntrunk trunk material<bark")), "bark")
}

/// The mean change in one channel from each line of texels to the next, across or down; the last wraps to the first.
fn steps(image: &Image, channel: usize, across: bool) -> Vec<f32> {
    let level = |line: u32, along: u32| if across { image.texel(line % 256, along) } else { image.texel(along, line % 256) }[channel];
    (0..256)
        .map(|line| {
            (0..256).map(|along| f32::from(level(line, along).abs_diff(level(line + 1, along)))).sum::<f32>() / 256.0
        })
        .collect()
}

#[test]
fn every_pattern_has_three_maps_that_tile() {
    for pattern in PATTERNS {
        let material = bark(pattern);
        assert_eq!(material.maps().count(), 3);
        for (map, across) in material.maps().flat_map(|map| [(map, true), (map, false)]) {
            let steps = steps(map, 1, across);
            assert!(steps[255] <= 1.15 * steps[..255].iter().copied().fold(0.0, f32::max), "{pattern} has a seam");
        }
    }
}

#[test]
fn furrows_run_along_the_stem_and_rings_around_it() {
    let grain = |pattern: &str| {
        [true, false].map(|across| steps(bark(pattern).color_map.as_ref().unwrap(), 1, across).iter().sum::<f32>())
    };
    let (furrowed, papery) = (grain("furrowed"), grain("papery"));
    assert!(furrowed[0] > 2.0 * furrowed[1] && papery[1] > 2.0 * papery[0], "{furrowed:?} {papery:?}");
}

#[test]
fn the_normal_map_faces_out_of_the_furrows() {
    // Going right or down out of a dark crack, the surface rises, so it faces left or up.
    let material = bark("plated");
    let (color, normals) = (material.color_map.as_ref().unwrap(), material.normal_map.as_ref().unwrap());
    let (mut rightward, mut upward) = (0, 0);
    for (x, y) in (1..255).flat_map(|x| (1..255).map(move |y| (x, y))) {
        let level = |x, y| i64::from(color.texel(x, y)[0]);
        rightward += (level(x + 1, y) - level(x - 1, y)) * (i64::from(normals.texel(x, y)[0]) - 128);
        upward += (level(x, y + 1) - level(x, y - 1)) * (i64::from(normals.texel(x, y)[1]) - 128);
    }
    assert!(rightward < 0 && upward > 0);
}

#[test]
fn tangents_follow_the_texture_on_trunks_twigs_and_mirrored_leaves() {
    let lines =
        "bark bark resolution=16\ntrunk trunk gnarl=0 material<bark\nlimbs branch radius=0.2 taper=0.3 plant<trunk
        leaf leaf form=card veins=1 resolution=16\nleaves foliage density=2 bend_normals=0.2 plant<limbs leaf<leaf
        both symmetry mode=mirror centre=3,0,0 plant<leaves";
    for primitive in &graph(lines).model().unwrap().meshes[0].primitives {
        assert_eq!(primitive.tangents.len(), primitive.positions.len());
        let mut agreeing = 0;
        for (triangle, [a, b, c]) in primitive.triangles.iter().zip(corners(primitive)) {
            let [p, q, r] = triangle.map(|corner| primitive.uvs[corner as usize]);
            let (first, second, area) = (q - p, r - p, (q - p).perp_dot(r - p));
            let (rightward, upward) =
                (((b - a) * second.y - (c - a) * first.y) / area, ((b - a) * second.x - (c - a) * first.x) / area);
            agreeing += usize::from(triangle.iter().all(|&corner| {
                let (tangent, normal) = (primitive.tangents[corner as usize], primitive.normals[corner as usize]);
                Vec3::from_slice(&tangent).dot(rightward) > 0.0
                    && normal.cross(Vec3::from_slice(&tangent)).dot(upward) * tangent[3] > 0.0
            }));
        }
        // The triangles around a tip share one vertex, whose tangent cannot suit them all.
        assert!(agreeing * 100 > primitive.triangles.len() * 90, "{agreeing} of {}", primitive.triangles.len());
    }
}

#[test]
fn v_runs_along_a_stem_and_its_seam_wraps() {
    let model =
        graph("bark bark resolution=16\ntrunk trunk gnarl=0 lean=0 flare=0 radius=0.6 material<bark").model().unwrap();
    let wood = &model.meshes[0].primitives[0];
    let wall = Vec::from_iter(
        (0..wood.uvs.len()).filter(|&at| wood.normals[at].y.abs() < 0.5).map(|at| (wood.positions[at], wood.uvs[at])),
    );
    let mut seams = 0;
    for ((a, a_uv), (b, b_uv)) in wall.iter().flat_map(|a| wall.iter().map(move |b| (a, b))) {
        assert!(((b_uv.y - a_uv.y) * wood.material.tile_size - (a.y - b.y)).abs() < 1e-3);
        assert!(a != b || (a_uv.x - b_uv.x).fract() == 0.0);
        seams += usize::from(a == b && a_uv != b_uv);
    }
    assert!(seams >= 4);
}
