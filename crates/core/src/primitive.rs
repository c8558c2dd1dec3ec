use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use crate::{Bounds, Build, Give, Material, Skin, Tint};

/// Triangles that share a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Primitive {
    /// What they wear.
    pub material: Arc<Material>,
    /// One for each vertex.
    pub positions: Vec<Vec3>,
    /// Unit vectors, one for each vertex.
    pub normals: Vec<Vec3>,
    /// One for each vertex, with the origin at the image's top left.
    pub uvs: Vec<Vec2>,
    /// One for each vertex, or none at all.
    pub tints: Vec<Tint>,
    /// As glTF has them. In a model, one for each vertex if the material has a normal map.
    pub tangents: Vec<[f32; 4]>,
    /// How each vertex moves in the wind, if its model has one.
    pub gives: Vec<Give>,
    /// What each vertex follows, if its model has a rig.
    pub skins: Vec<Skin>,
    /// The offset that closes each vertex into its bud, if its model has a clip that opens leaves. Zero for wood.
    pub closings: Vec<Vec3>,
    /// For each pose of its model's wave, each vertex's offset. They are made last, and nothing copies them.
    pub swings: Vec<Vec<Vec3>>,
    /// Counter-clockwise seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The exact box around `positions`.
    pub bounds: Bounds,
}

/// Runs a block with one of a primitive's lists of vertices, and with the same of another, for each list.
macro_rules! each_list {
    ($own:expr, $other:expr, |$list:ident, $theirs:pat_param| $body:expr) => {
        each_list!($own, $other, $list, $theirs, $body; positions normals uvs tints tangents gives skins closings)
    };
    ($own:expr, $other:expr, $list:ident, $theirs:pat, $body:expr; $($name:ident)*) => {{
        $(let ($list, $theirs) = (&mut $own.$name, &$other.$name); $body;)*
    }};
}

impl Primitive {
    /// No triangles yet.
    pub fn new(material: Arc<Material>) -> Self {
        let (positions, normals, uvs, tints, tangents, gives, skins, closings, triangles) = Default::default();
        let bounds = Bounds::EMPTY;
        Self {
            material,
            positions,
            normals,
            uvs,
            tints,
            tangents,
            gives,
            skins,
            closings,
            swings: Vec::new(),
            triangles,
            bounds,
        }
    }

    /// Adds a copy of each of these vertices of `other`, in every list that it has.
    pub fn copy_vertices(&mut self, other: &Self, vertices: &[u32]) {
        each_list!(self, other, |list, theirs| list
            .extend(vertices.iter().filter_map(|&vertex| theirs.get(vertex as usize))));
    }

    /// The triangles of all, counting both of two paired faces.
    pub fn count(primitives: &[Self]) -> u64 {
        primitives.iter().map(|primitive| primitive.triangles.len() as u64 * primitive.material.faces()).sum()
    }

    /// The area that all show from a random side.
    pub fn shading_area(primitives: &[Self]) -> f32 {
        let area = |piece: &Self| {
            let corners = piece.triangles.iter().map(|&triangle| piece.corners(triangle));
            corners.map(|[a, b, c]| (b - a).cross(c - a).length()).sum::<f32>() / 2.0 * piece.material.shading_share()
        };
        primitives.iter().map(area).sum()
    }

    /// For each vertex, the way that its triangles face, by their area and at no particular length.
    pub fn facings(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
        let mut facings = vec![Vec3::ZERO; positions.len()];
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
            triangle.iter().for_each(|&corner| facings[corner as usize] += (b - a).cross(c - a));
        }
        facings
    }

    /// The box around all.
    pub fn bounds_of(primitives: &[Self]) -> Bounds {
        primitives.iter().map(|primitive| primitive.bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Adds a vertex, and gives its index.
    pub fn push(&mut self, position: Vec3, normal: Vec3, uv: Vec2, tint: Tint) -> u32 {
        self.positions.push(position);
        self.normals.push(normal.normalize_or(Vec3::Z));
        self.uvs.push(uv);
        self.tints.push(tint);
        self.bounds = self.bounds.union(Bounds { min: position, max: position });
        self.positions.len() as u32 - 1
    }

    /// The tint of a vertex.
    #[inline]
    pub fn tint(&self, vertex: usize) -> Tint {
        self.tints.get(vertex).copied().unwrap_or(Tint::NONE)
    }

    /// The triangles of its back, if its faces are paired.
    pub fn backs(&self) -> impl Iterator<Item = [u32; 3]> {
        let paired = if self.material.build == Build::PairedFaces { &self.triangles[..] } else { &[] };
        paired.iter().map(|&[a, b, c]| [a, c, b])
    }

    /// The corners of one of its triangles.
    #[inline]
    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.positions[corner as usize])
    }

    /// The one of `whole` that has this material, which is added if there is none.
    pub fn wearing<'a>(whole: &'a mut Vec<Self>, material: &Arc<Material>) -> &'a mut Self {
        let index = whole.iter().position(|known| known.material == *material).unwrap_or_else(|| {
            whole.push(Self::new(material.clone()));
            whole.len() - 1
        });
        &mut whole[index]
    }

    /// Adds a run of the vertices of `other`, which has the same lists, and the run of triangles between them.
    /// The caller sees to the bounds.
    pub fn append(&mut self, other: &Self, vertices: Range<usize>, triangles: Range<usize>) {
        let shift = (self.positions.len() as u32).wrapping_sub(vertices.start as u32);
        each_list!(self, other, |list, theirs| list
            .extend_from_slice(theirs.get(vertices.clone()).unwrap_or_default()));
        self.triangles.extend(
            other.triangles[triangles].iter().map(|triangle| triangle.map(|corner| corner.wrapping_add(shift))),
        );
    }

    /// Adds `pieces`, moved by `affine`, to those of `whole` that have the same materials.
    pub fn gather(whole: &mut Vec<Self>, pieces: &[Self], affine: Affine3A) {
        let (turning, mirrors) = (affine.matrix3.inverse().transpose(), affine.matrix3.determinant() < 0.0);
        for piece in pieces {
            let target = Self::wearing(whole, &piece.material);
            let first = target.positions.len() as u32;
            for (vertex, &position) in piece.positions.iter().enumerate() {
                target.push(
                    affine.transform_point3(position),
                    turning * piece.normals[vertex],
                    piece.uvs[vertex],
                    piece.tint(vertex),
                );
            }
            let placed =
                |&[a, b, c]: &[u32; 3]| if mirrors { [a, c, b] } else { [a, b, c] }.map(|corner| first + corner);
            target.triangles.extend(piece.triangles.iter().map(placed));
        }
    }

    /// Memory held, in bytes, without its textures.
    pub fn bytes(&self) -> usize {
        let motion = self.gives.len() * 24
            + self.skins.len() * 8
            + (self.closings.len() + self.swings.len() * self.positions.len()) * 12;
        self.positions.len() * 32 + self.tints.len() * 4 + self.tangents.len() * 16 + self.triangles.len() * 12 + motion
    }
}
