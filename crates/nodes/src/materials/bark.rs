use std::sync::Arc;

use spinney_core::lanes::{Numbers, Vectors, ramp};
use spinney_core::{Color, Key, Material};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, choice, node};

use crate::paint::{Paint, Painting};
use crate::tiling::{Tiling, Uvs};

choice!(
    enum Pattern {
        Furrowed = "furrowed",
        Plated = "plated",
        Papery = "papery",
        Smooth = "smooth",
        Ringed = "ringed",
    }
);

node! {
    /// Bark that tiles, with colour, normal and roughness maps. It is the same on every seed, so variants of a plant share it.
    bark(Materials, "waves") -> WireType::Material {
        /// Furrowed as an oak's, plated as a pine's, papery as a birch's, smooth as a beech's, or ringed as a palm's.
        pattern: Pattern = Param::choice(Pattern::Furrowed).featured().group("Colour"),
        /// The colour of its outer surface.
        color: Color = Param::color(Color([136, 122, 104])).featured(),
        /// The colour of its cracks and marks.
        mark_color: Color = Param::color(Color([52, 42, 34])),
        /// The colour of its patches: lichen, or fresh bark under a shed flake.
        patch_color: Color = Param::color(Color([140, 148, 118])),
        /// How much of it those patches cover.
        patches: f32 = Param::number(0.3).range(0.0, 1.0),
        /// Ridges, plates or rings in one tile.
        features: u32 = Param::integer(12).range(2.0, 64.0).slider(4.0, 32.0).group("Surface"),
        /// Multiplies the depth of its relief.
        relief: f32 = Param::number(1.0).range(0.0, 4.0).slider(0.0, 2.0),
        /// The stretch of stem that one tile covers.
        tile_size: f32 = Param::number(1.0).unit(Unit::Metres).range(0.001, 1000.0).slider(0.1, 3.0),
        /// The maps' width and height in pixels.
        resolution: u32 = Param::integer(512).range(16.0, 4096.0).slider(128.0, 2048.0),
    }
}

/// A pattern at several places.
struct Relief {
    /// From 0 in a crack to 1 on top.
    height: Numbers,
    /// How much of the mark colour it has.
    mark: Numbers,
    /// Added to its brightness.
    glow: Numbers,
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Material>, Failure> {
    let (p, tiling) = (&params, Tiling(Key(call.salt())));
    let (pattern, depth): (fn(Tiling, Uvs, u32) -> Relief, f32) = match p.pattern {
        Pattern::Furrowed => (furrowed, 0.3),
        Pattern::Plated => (plated, 0.14),
        Pattern::Papery => (papery, 0.05),
        Pattern::Smooth => (smooth, 0.04),
        Pattern::Ringed => (ringed, 0.14),
    };
    let [plain, patched, marked] = [p.color, p.patch_color, p.mark_color].map(|color| Vectors::splat(color.levels()));
    let painting = Painting::in_lanes([p.resolution; 2], call.cancel(), |uv| {
        let Relief { height, mark, glow } = pattern(tiling, uv, p.features);
        let patch = ramp(0.7, 1.1, tiling.layer(90).rough(uv, [4, 3], 4) + 1.5 * p.patches) * p.patches.sqrt();
        let color =
            plain.lerp(patched, patch).lerp(marked, mark.fast_max(Numbers::ZERO).fast_min(Numbers::ONE)) * (1.0 + glow);
        let (roughness, height) =
            (1.0 - 0.22 * ramp(0.4, 1.0, height), height * (depth * p.relief / p.features as f32));
        move |lane| Paint {
            roughness: roughness.as_array()[lane],
            ..Paint::opaque(color.lane(lane), height.as_array()[lane])
        }
    })?;
    Ok(Arc::new(Material {
        color_map: painting.color_map(),
        normal_map: painting.normal_map(),
        roughness_map: painting.roughness_map(),
        roughness: 1.0,
        tile_size: p.tile_size,
        ..Material::plain("bark", Color::WHITE)
    }))
}

/// `uv` pushed about by noise, so that no line is straight.
fn warped(tiling: Tiling, uv: Uvs, cells: [u32; 2], [across, along]: [f32; 2]) -> Uvs {
    [uv[0] + tiling.layer(1).rough(uv, cells, 4) * across, uv[1] + tiling.layer(2).rough(uv, cells, 3) * along]
}

/// Long ridges that split and join, broken across into blocks.
fn furrowed(tiling: Tiling, uv: Uvs, features: u32) -> Relief {
    let at = warped(tiling, uv, [features / 2, features / 2], [0.3, 0.5].map(|cells| cells / features as f32));
    let (inside, ridge) = tiling.cells(at, [features, (features / 6).max(2)]);
    let width = tiling.layer(6).noise(uv, [features, features / 2]);
    let (in_block, block) = tiling.layer(3).cells(at, [features + features / 2, features]);
    let (fibre, grit) = (
        tiling.layer(4).rough(at, [features * 5, features / 2], 2),
        tiling.layer(5).rough(uv, [features * 5, features * 4], 2),
    );
    let (top, crack) = (
        ramp(-0.15, 1.0, inside * (1.0 + 0.5 * width) + 0.2 * fibre + 0.1 * grit),
        ramp(0.14, 0.0, in_block) * ramp(0.2, 0.7, 0.5 + 0.5 * block),
    );
    Relief {
        height: top * (0.85 + 0.08 * block) - 0.2 * crack + 0.1 * fibre + 0.05 * grit,
        mark: 0.95 * (1.0 - top) * (1.0 - top).sqrt() + 0.4 * crack,
        glow: 0.05 * ridge + 0.1 * block + 0.22 * fibre + 0.12 * grit + 0.1 * top,
    }
}

/// Flat plates between narrow fissures, each built of flakes.
fn plated(tiling: Tiling, uv: Uvs, features: u32) -> Relief {
    let at = warped(tiling, uv, [features, features], [0.2, 0.45].map(|cells| cells / features as f32));
    let (inside, plate) = tiling.cells(at, [features, (features * 2 / 5).max(2)]);
    let (in_flake, flake) = tiling.layer(3).cells(at, [features * 3, features * 2]);
    let (grit, width) =
        (tiling.layer(5).rough(uv, [features * 6, features * 4], 2), tiling.layer(6).noise(uv, [features, features]));
    let top = ramp(-0.03, 0.36, inside * (1.0 + 0.8 * width) + 0.06 * flake + 0.05 * grit);
    Relief {
        height: top * (0.8 + 0.1 * plate + 0.09 * flake) + 0.04 * grit,
        mark: ramp(0.9, 0.1, top) + 0.22 * ramp(0.1, 0.0, in_flake),
        glow: 0.1 * plate + 0.12 * flake + 0.15 * grit,
    }
}

/// Pale and smooth, with level dashes and a few dark scars.
fn papery(tiling: Tiling, uv: Uvs, features: u32) -> Relief {
    let at = warped(tiling, uv, [features, features], [0.2, 0.07].map(|cells| cells / features as f32));
    let banding = tiling.layer(3).rough(at, [2, features], 3);
    let dashes = ramp(0.42, 0.62, tiling.layer(4).noise(at, [features, features * 8]) + 0.25 * banding);
    let ragged = tiling.layer(5).rough(uv, [features * 3, features * 3], 2);
    let scars =
        ramp(0.4, 0.52, tiling.layer(6).rough(at, [(features / 3).max(2), features * 2 / 3], 2) + 0.16 * ragged);
    Relief {
        height: 0.7 + 0.15 * banding + 0.2 * dashes + scars * (0.5 * ragged - 0.3),
        mark: 0.62 * dashes + scars * (0.92 + 0.2 * ragged),
        glow: 0.07 * banding + 0.02 * ragged,
    }
}

/// Faintly streaked and mottled, with small lenticels.
fn smooth(tiling: Tiling, uv: Uvs, features: u32) -> Relief {
    let (streaks, mottle) = (
        tiling.layer(3).rough(uv, [features * 2, (features / 4).max(1)], 4),
        tiling.layer(4).rough(uv, [features / 2, features / 2], 4),
    );
    let lenticels = ramp(0.68, 0.85, tiling.layer(5).noise(uv, [features * 3, features * 6]));
    Relief {
        height: 0.6 + 0.3 * streaks + 0.2 * lenticels,
        mark: 0.45 * lenticels + 0.25 * ramp(0.1, 0.8, -streaks),
        glow: 0.1 * mottle,
    }
}

/// The scars of fallen fronds, crossed by fine fissures.
fn ringed(tiling: Tiling, uv: Uvs, features: u32) -> Relief {
    let stray = 0.3 * tiling.layer(1).rough(uv, [2, features / 2], 3)
        + 0.06 * tiling.layer(2).noise(uv, [features * 3, features]);
    let (within, ring) = tiling.bands(uv[1] + stray / features as f32, features);
    let fibre = tiling.layer(4).rough(uv, [features * 5, features], 3);
    let top = ramp(0.0, 0.3, within) * ramp(1.0, 0.9, within);
    Relief {
        height: top * (0.6 + 0.4 * within) + 0.12 * fibre,
        mark: 0.8 * ramp(0.8, 0.0, top) + 0.4 * ramp(0.25, 0.7, -fibre),
        glow: 0.08 * ring + 0.12 * fibre,
    }
}
