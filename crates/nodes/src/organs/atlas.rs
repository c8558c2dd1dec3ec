use std::sync::Arc;

use glam::Vec2;
use spinney_core::{Build, Image, Material, Organ, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, choice, node};

use crate::card;

choice!(
    enum Stalks {
        Down = "down",
        Up = "up",
        Left = "left",
        Right = "right",
    }
);

node! {
    /// Cuts a scanned sheet of leaves into cards, one variant for each leaf that does not touch another.
    atlas(Organs, "squares-four") -> WireType::Organ {
        /// The sheet: a material whose image has opacity.
        material: Arc<Material> = Param::pin(WireType::Material),
        /// The length of the longest leaf. The others keep their size beside it.
        length: f32 = Param::number(0.12).unit(Unit::Metres).range(0.001, 100.0).slider(0.01, 1.0).featured(),
        /// The way that the stalks point in the picture, roughly.
        stalks: Stalks = Param::choice(Stalks::Down),
        /// A card's corners. More fit the leaf closer, and each adds a triangle.
        corners: u32 = Param::integer(6).range(4.0, 16.0).slider(4.0, 8.0),
        /// How far a card's sides rise.
        fold: f32 = Param::number(12.0).unit(Unit::Degrees).range(-60.0, 60.0),
        /// How far its end sinks.
        curl: f32 = Param::number(12.0).unit(Unit::Degrees).range(-60.0, 60.0),
    }
}

/// A patch with less than this share of the largest one's area is dust.
const DUST: usize = 50;
const MOST_LEAVES: usize = 256;

/// A patch of opaque texels. Places are in texels from the top left.
struct Patch {
    label: u32,
    area: usize,
    /// The ends of each of its runs along a row.
    rim: Vec<Vec2>,
    centre: Vec2,
}

/// A leaf's polygon on the old sheet, the box around that, and where the box goes on the new one.
struct Cutting {
    polygon: Vec<Vec2>,
    from: Vec2,
    size: [u32; 2],
    to: [u32; 2],
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Organ>, Failure> {
    let p = &params;
    let sheet = p.material.color_map.as_deref().filter(|map| !map.is_opaque());
    let sheet = sheet.ok_or_else(|| {
        Failure::new("the material's image has no opacity; give it one with alpha, or wire an image into its `opacity`")
    })?;
    let (labels, patches) = patches(sheet, call)?;
    if patches.is_empty() {
        return Err(Failure::new("the material's image is clear all over"));
    }
    // A card may reach over its neighbours on the old sheet, so each leaf moves to a box of its own.
    let (cuttings, size) = packed(&patches, p.corners);
    limits::IMAGE_SIDE.check(size[0].max(size[1]).into(), "the size of the sheet")?;
    let moved = |map: &Image, masked: bool| {
        let mut texels = vec![if masked { [0; 4] } else { map.texel(0, 0) }; size[0] as usize * size[1] as usize];
        let [width, height] = sheet.size();
        for (cutting, patch) in cuttings.iter().zip(&patches) {
            for (x, y) in (0..cutting.size[1]).flat_map(|y| (0..cutting.size[0]).map(move |x| (x, y))) {
                let [old_x, old_y] = (cutting.from + Vec2::new(x as f32, y as f32)).to_array();
                let on_sheet = (0.0..width as f32).contains(&old_x) && (0.0..height as f32).contains(&old_y);
                if !masked || (on_sheet && labels[old_y as usize * width as usize + old_x as usize] == patch.label) {
                    let texel = map.texel(old_x as u32 * map.size()[0] / width, old_y as u32 * map.size()[1] / height);
                    texels[(cutting.to[1] + y) as usize * size[0] as usize + (cutting.to[0] + x) as usize] = texel;
                }
            }
        }
        Arc::new(Image::new(size, texels).bled())
    };
    let [normal_map, roughness_map] =
        [&p.material.normal_map, &p.material.roughness_map].map(|map| map.as_deref().map(|map| moved(map, false)));
    let material = Arc::new(Material {
        color_map: Some(moved(sheet, true)),
        normal_map,
        roughness_map,
        build: Build::Sheet,
        ..Material::clone(&p.material)
    });

    let axes: Vec<(Vec2, Vec2)> = patches.iter().map(|patch| midrib(patch, p.stalks)).collect();
    let reach = |(patch, &(stalk, along)): (&Patch, &(Vec2, Vec2))| {
        patch.rim.iter().map(|&point| (point - stalk).dot(along)).fold(1.0, f32::max)
    };
    let metres = p.length / patches.iter().zip(&axes).map(reach).fold(1.0, f32::max);
    let card = |(cutting, &(stalk, along)): (&Cutting, &(Vec2, Vec2))| {
        // Rows run down the picture, so going to the card's axes mirrors the polygon's order.
        let (across, shift) = (along.perp(), Vec2::from(cutting.to.map(|texels| texels as f32)) - cutting.from);
        let polygon: Vec<Vec2> = cutting
            .polygon
            .iter()
            .rev()
            .map(|&corner| Vec2::new((corner - stalk).dot(across), (corner - stalk).dot(along)) * metres)
            .collect();
        let uv = |place: Vec2| {
            (stalk + (across * place.x + along * place.y) / metres + shift)
                / Vec2::from(size.map(|texels| texels as f32))
        };
        vec![card::mesh(&polygon, &material, [p.fold, p.curl].map(f32::to_radians), uv)]
    };
    Ok(Arc::new(cuttings.iter().zip(&axes).map(card).collect()))
}

/// A label for each texel (0 where it is clear), and the patches that are leaves, largest first.
fn patches(sheet: &Image, call: &Call<'_>) -> Result<(Vec<u32>, Vec<Patch>), Failure> {
    let (texels, width) = (sheet.texels(), sheet.size()[0] as usize);
    let (mut labels, mut patches, mut label) = (vec![0; texels.len()], Vec::<Patch>::new(), 0);
    let solid = |at: usize| texels.get(at).is_some_and(|texel| texel[3] >= 64);
    for start in (0..texels.len()).filter(|&at| solid(at)) {
        if labels[start] != 0 {
            continue;
        }
        call.cancel().check()?;
        label += 1;
        labels[start] = label;
        let (mut waiting, mut rim, mut area, mut sum) = (vec![start], Vec::new(), 0, [0, 0]);
        while let Some(at) = waiting.pop() {
            let (x, y) = (at % width, at / width);
            (area, sum) = (area + 1, [sum[0] + x, sum[1] + y]);
            rim.extend(
                (x == 0 || x + 1 == width || !solid(at - 1) || !solid(at + 1))
                    .then(|| Vec2::new(x as f32, y as f32) + 0.5),
            );
            for next in (y.saturating_sub(1)..=y + 1)
                .flat_map(|y| (x.saturating_sub(1)..(x + 2).min(width)).map(move |x| y * width + x))
            {
                if solid(next) && labels[next] == 0 {
                    labels[next] = label;
                    waiting.push(next);
                }
            }
        }
        patches.push(Patch { label, area, rim, centre: Vec2::from(sum.map(|sum| sum as f32 / area as f32)) + 0.5 });
    }
    patches.sort_by_key(|patch| std::cmp::Reverse(patch.area));
    let leaves = patches.partition_point(|patch| patch.area * DUST >= patches[0].area);
    patches.truncate(leaves.min(MOST_LEAVES));
    Ok((labels, patches))
}

/// The end of a leaf's stalk, and the unit direction from there through its middle.
fn midrib(patch: &Patch, stalks: Stalks) -> (Vec2, Vec2) {
    let way = match stalks {
        Stalks::Down => Vec2::Y,
        Stalks::Up => Vec2::NEG_Y,
        Stalks::Left => Vec2::NEG_X,
        Stalks::Right => Vec2::X,
    };
    // Far from the middle, on that side.
    let stalkiness = |point: &Vec2| (*point - patch.centre).dot(way) + 0.5 * point.distance(patch.centre);
    let stalk =
        patch.rim.iter().copied().max_by(|a, b| stalkiness(a).total_cmp(&stalkiness(b))).unwrap_or(patch.centre);
    (stalk, (patch.centre - stalk).normalize_or(-way))
}

/// Lays the leaves' boxes in rows on a new sheet, and gives its size.
fn packed(patches: &[Patch], corners: u32) -> (Vec<Cutting>, [u32; 2]) {
    let cut = |patch: &Patch| {
        let polygon = card::outline(patch.rim.iter().copied(), corners as usize, 3.0);
        let (low, high) = card::extent(&polygon);
        Cutting {
            polygon,
            from: low.floor(),
            size: (high.ceil() - low.floor()).to_array().map(|texels| texels as u32),
            to: [0, 0],
        }
    };
    let mut cuttings: Vec<Cutting> = patches.iter().map(cut).collect();
    let area: f32 = cuttings.iter().map(|cutting| cutting.size[0] as f32 * cutting.size[1] as f32).sum();
    let width = cuttings.iter().map(|cutting| cutting.size[0]).fold((1.2 * area.sqrt()) as u32, u32::max);
    let (mut next, mut bottom) = ([0, 0], 0);
    for cutting in &mut cuttings {
        cutting.to = if next[0] + cutting.size[0] > width { [0, bottom] } else { next };
        (next, bottom) =
            ([cutting.to[0] + cutting.size[0], cutting.to[1]], bottom.max(cutting.to[1] + cutting.size[1]));
    }
    (cuttings, [width, bottom])
}
