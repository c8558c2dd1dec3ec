//! Blades and tufts as triangles, and the pictures that they wear.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3};
use spinney_core::{Blade, Build, Cancel, Color, Give, Image, Key, Material, Meadow, Primitive, Tint};

use crate::Raster;

/// What is left of a blade's colour at its root, where its neighbours shade it.
const ROOT_SHADE: f32 = 0.3;

fn plain() -> Material {
    Material {
        name: "grass".into(),
        color: Color([237; 3]),
        roughness: 0.6,
        translucency: 0.45,
        ..Material::leaf(Color::WHITE)
    }
}

/// The nearest blades have a midrib and veins. Their mean is the colour of the others.
pub static VEINED: LazyLock<Arc<Material>> = LazyLock::new(|| {
    let level = |x: u32, y: u32| {
        let (rib, vein) = (
            f32::from(x.abs_diff(16) < 2),
            Key(7).with(x.into()).signed() + 0.3 * Key(x.into()).with((y / 9).into()).signed(),
        );
        (235.0 + 14.0 * rib + 9.0 * vein) as u8
    };
    let map = Image::from_fn([32, 64], |x, y| [level(x, y), level(x, y), level(x, y), 255]);
    Arc::new(Material { name: "grass_near".into(), color: Color::WHITE, color_map: Some(Arc::new(map)), ..plain() })
});

/// A few dozen white blades, baked from the side.
pub static TUFT: LazyLock<Arc<Material>> = LazyLock::new(|| {
    let mut tuft = Primitive::new(Arc::new(plain()));
    for key in (0..46).map(|index| Key(3).with(index)) {
        let (draws, more) = (key.signed3(), key.with(0).signed3());
        let (root, facing) =
            (Vec2::new(0.42 * draws.x, draws.y), Vec2::new(draws.x + 0.8 * more.x, 0.5).normalize_or(Vec2::X));
        let blade = Blade {
            root,
            facing,
            length: 0.8 + 0.25 * draws.z,
            width: 0.06,
            lean: 0.55 + 0.3 * more.y,
            color: Tint::NONE.times(Vec3::splat(0.88 + 0.12 * more.z)),
        };
        add_blade(&mut tuft, &blade, &blade.spine(&[Vec2::ZERO; 5], 3.0), false);
    }
    // From far off only the tips show, so a tuft's roots are lighter than a blade's.
    tuft.tints.iter_mut().for_each(|tint| *tint = Tint::NONE.times(0.2 + 0.75 * tint.factors()));
    let to_texels = Affine3A::from_translation(Vec3::new(64.0, 128.0, 0.0))
        * Affine3A::from_scale(Vec3::new(128.0 / Meadow::TUFT_WIDTH, -126.0, 1.0));
    let raster = Raster::draw([128; 2], std::slice::from_ref(&tuft), to_texels, &Cancel::default());
    let map =
        raster.ok().map(|raster| Arc::new(Image::from_fn([128; 2], |x, y| raster.resolved(x, y, |_| 1.0).0).bled()));
    Arc::new(Material {
        name: "tufts".into(),
        color: Color::WHITE,
        color_map: map,
        build: Build::PairedFaces,
        cutoff: 0.4,
        roughness: 1.0,
        ..plain()
    })
});

/// What the blades of a level wear.
pub fn material(level: usize) -> Arc<Material> {
    match level {
        0 => VEINED.clone(),
        1..4 => Arc::new(plain()),
        _ => TUFT.clone(),
    }
}

/// How a place this far along a blade moves in a wind shader.
pub fn give(blade: &Blade, along: f32) -> Give {
    let (far, own) = (blade.length * along * along, blade.facing);
    [0.5, 0.1 * own.x, 0.1 * own.y, 0.05 * own.y, -0.05 * own.x, 0.01 * own.x].map(|share| share * far)
}

/// The vertices of a blade along `spine`: a pair at each joint and one at the tip, each with its share of the length.
pub fn outline(blade: &Blade, spine: &[Vec3]) -> impl Iterator<Item = (Vec3, f32, f32)> {
    let (segments, across) = (spine.len() - 1, Vec3::new(-blade.facing.y, 0.0, blade.facing.x));
    (0..=2 * segments).map(move |vertex| {
        let (along, side) = (
            (vertex / 2) as f32 / segments as f32,
            if vertex == 2 * segments { 0.0 } else { (vertex % 2) as f32 - 0.5 },
        );
        (spine[vertex / 2] + across * (side * blade.width * (1.0 - along * along * along)), along, side)
    })
}

pub fn add_blade(mesh: &mut Primitive, blade: &Blade, spine: &[Vec3], with_wind: bool) {
    let (first, across) = (mesh.positions.len() as u32, Vec3::new(-blade.facing.y, 0.0, blade.facing.x));
    for (vertex, (position, along, side)) in outline(blade, spine).enumerate() {
        let segment = (vertex / 2).min(spine.len() - 2);
        // Rounded across, so that one edge catches the light.
        let normal = across.cross(spine[segment + 1] - spine[segment]).normalize_or(Vec3::Y) + across * side;
        let shade = ROOT_SHADE + (1.0 - ROOT_SHADE) * (1.5 * along).min(1.0);
        mesh.push(position, normal, Vec2::new(side + 0.5, 1.0 - along), blade.color.times(Vec3::splat(shade)));
        mesh.gives.extend(with_wind.then(|| give(blade, along)));
    }
    let strip =
        |index: u32| if index.is_multiple_of(2) { [0, 1, 2] } else { [1, 0, 2] }.map(|corner| first + index + corner);
    mesh.triangles.extend((0..2 * spine.len() as u32 - 3).map(strip));
}

/// The corners of the card that stands for `blade` and its neighbours, each with its UV.
pub fn tuft_corners(blade: &Blade) -> [(Vec3, Vec2); 4] {
    [Vec2::Y, Vec2::ONE, Vec2::ZERO, Vec2::X].map(|uv| {
        let foot = blade.root + blade.facing.perp() * ((uv.x - 0.5) * Meadow::TUFT_WIDTH * blade.length);
        (Vec3::new(foot.x, (1.0 - uv.y) * blade.length, foot.y), uv)
    })
}

pub fn add_tuft(mesh: &mut Primitive, blade: &Blade, with_wind: bool) {
    let first = mesh.positions.len() as u32;
    for (position, uv) in tuft_corners(blade) {
        mesh.push(position, Vec3::new(0.2 * blade.facing.x, 1.0, 0.2 * blade.facing.y), uv, blade.color);
        mesh.gives.extend(with_wind.then(|| give(blade, 1.0 - uv.y)));
    }
    mesh.triangles.extend([[0, 1, 2], [2, 1, 3]].map(|triangle| triangle.map(|corner| first + corner)));
}
