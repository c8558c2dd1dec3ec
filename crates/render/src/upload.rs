//! Copies a model to the graphics adapter. It may run on any thread.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Vec3, Vec4};
use spinney_core::plant::Placement;
use spinney_core::{
    Bounds, Collider, Digest, Grass, Image, Joint, Level, Material, Meadow, Model, Primitive, Skeleton, Stroke, Sun,
    Terrain, Wind,
};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::BufferUsages;

use crate::crowd::Crowd;
use crate::grass::Sown;
use crate::motion::{Gait, Movements};
use crate::painter::Painter;
use crate::piece::Piece;
use crate::pipelines::{Layouts, bind};
use crate::surroundings::{plain, plinth};
use crate::{Gpu, Moment, Playable, sky, texture};

/// One primitive at all its placements.
struct Draw {
    piece: Piece,
    placements: wgpu::Buffer,
    instances: u32,
}

/// Instances of one of the shapes in strokes.wgsl.
pub(crate) struct Strokes {
    pub shader: &'static str,
    pub corners: u32,
    pub instances: wgpu::Buffer,
    pub count: u32,
}

/// What is drawn over and behind a model, on the graphics adapter.
#[derive(Default)]
pub struct Guides {
    pub(crate) lit: Option<Strokes>,
    /// A picture's surface, and its left, bottom, width and height.
    pub(crate) reference: Option<(wgpu::BindGroup, Vec4)>,
}

impl Guides {
    /// Whether nothing is lit up.
    pub fn is_dark(&self) -> bool {
        self.lit.is_none()
    }

    /// Whether there is nothing at all.
    pub fn is_empty(&self) -> bool {
        self.is_dark() && self.reference.is_none()
    }
}

/// A model or a skeleton on the graphics adapter.
pub struct Uploaded {
    /// The box around the whole model.
    pub bounds: Bounds,
    /// Where its graph puts the sun.
    pub sun: Option<Sun>,
    draws: Vec<Draw>,
    terrain: Option<Arc<Terrain>>,
    /// The colour of the level ground around it.
    pub(crate) plain: Vec3,
    pub(crate) crowd: Option<Crowd>,
    pub(crate) skeleton: Vec<Strokes>,
    pub(crate) bones: Option<Strokes>,
    pub(crate) colliders: Option<Strokes>,
    pub(crate) movements: Movements,
    pub(crate) sown: Option<Arc<Sown>>,
    pub(crate) sky: wgpu::TextureView,
    pub(crate) sky_box: Bounds,
}

impl Uploaded {
    /// Its clips, and then its wind.
    pub fn playables(&self) -> Vec<Playable> {
        self.movements.playables()
    }

    /// Whether it has one.
    pub fn has_wind(&self) -> bool {
        self.movements.wind.is_some()
    }

    /// Its wind, if that is what plays at this moment.
    pub fn blowing(&self, moment: Option<Moment>) -> Option<Wind> {
        self.movements.blowing(moment)
    }

    /// Its ground.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_deref()
    }

    /// Its field of grass.
    pub fn meadow(&self) -> Option<&Meadow> {
        self.sown.as_ref().map(|sown| &*sown.meadow)
    }

    /// Whether it has any to show.
    pub fn has_colliders(&self) -> bool {
        self.colliders.is_some()
    }

    /// The joints of its rig.
    pub fn joints(&self) -> usize {
        self.movements.rig.as_ref().map_or(0, |rig| rig.joints.len())
    }

    /// The internodes and leaves that are drawn: fewer than the skeleton's if it is too much for the adapter.
    pub fn strokes(&self) -> usize {
        self.skeleton.iter().map(|strokes| strokes.count as usize).sum()
    }

    /// The triangles that are drawn, but for scattered copies: fewer than the model's if it is too much for the adapter.
    pub fn triangles(&self) -> u64 {
        self.draws
            .iter()
            .map(|draw| u64::from(draw.piece.triangles) * draw.piece.faces * u64::from(draw.instances))
            .sum()
    }

    pub(crate) fn draw(&self, painter: &mut Painter<'_>, gait: Gait, with_tiles: bool) {
        self.crowd.iter().for_each(|crowd| crowd.draw(painter, gait, with_tiles));
        for Draw { piece, placements, instances } in &self.draws {
            painter.hold(piece, gait, placements.slice(..));
            painter.pass.draw_indexed(0..piece.triangles * 3, 0, 0..*instances);
        }
    }
}

/// Uploads models, keeping the textures, variants and grass that one shares with the next.
pub struct Uploader {
    gpu: Gpu,
    layouts: Arc<Layouts>,
    sampler: wgpu::Sampler,
    /// Stand-ins for a colour, a normal and a roughness map.
    blanks: [Image; 3],
    textures: HashMap<Digest, wgpu::TextureView>,
    /// The textures that the model being uploaded has used so far.
    used: HashSet<Digest>,
    levels: Vec<(Arc<Model>, Arc<[Piece]>)>,
    sown: Option<Arc<Sown>>,
}

impl Uploader {
    pub(crate) fn new(gpu: Gpu, layouts: Arc<Layouts>) -> Self {
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::FilterMode::Linear,
            anisotropy_clamp: if gpu.is_software() { 1 } else { 8 },
            ..Default::default()
        });
        let blanks = [[255; 4], [128, 128, 255, 255], [255; 4]].map(|texel| Image::new([1, 1], vec![texel]));
        Self {
            gpu,
            layouts,
            sampler,
            blanks,
            textures: HashMap::new(),
            used: HashSet::new(),
            levels: Vec::new(),
            sown: None,
        }
    }

    /// Uploads as much of `model` as the adapter can draw in a frame.
    pub fn upload(&mut self, model: &Model) -> Uploaded {
        let triangles: u64 = model.meshes.iter().map(|mesh| mesh.triangles() * mesh.placements.len() as u64).sum();
        // Half a terrain is of no use, however slow the whole is.
        let share =
            if model.terrain.is_some() { 1.0 } else { (self.gpu.triangle_budget() as f64 / triangles as f64).min(1.0) };
        let mut draws = Vec::new();
        for (mesh, primitive) in
            model.meshes.iter().flat_map(|mesh| mesh.primitives.iter().map(move |piece| (mesh, piece)))
        {
            // Whole copies are left out first, and then the later triangles of the last.
            let allowed = mesh.placements.len() as f64 * share;
            let instances = (allowed as usize).clamp(1, self.gpu.most_items(28));
            let packed = |placement: &Placement| {
                placement.rotation.to_array().into_iter().chain(placement.translation.to_array())
            };
            let placements: Vec<f32> = mesh.placements[..instances].iter().flat_map(packed).collect();
            let (placements, instances) = (self.gpu.filled(&placements, BufferUsages::VERTEX), instances as u32);
            draws.extend(self.piece(primitive, allowed.min(1.0)).map(|piece| Draw { piece, placements, instances }));
        }
        if let Some(piece) = model.terrain.as_deref().and_then(plinth).and_then(|sides| self.piece(&sides, 1.0)) {
            let placements = self.gpu.filled(&[0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0], BufferUsages::VERTEX);
            draws.push(Draw { piece, placements, instances: 1 });
        }
        let (gpu, layouts, known) = (self.gpu.clone(), self.layouts.clone(), std::mem::take(&mut self.levels));
        let crowd =
            (!model.scatters.is_empty()).then(|| Crowd::new(&gpu, &layouts, model, |level| self.level(level, &known)));
        self.sown = model.grass.as_ref().filter(|grass| !grass.meadow.tiles.is_empty()).map(|grass| self.sow(grass));

        self.drop_unused();

        let bounds = model.bounds();
        let (sky, sky_box) = sky::reach(&self.gpu, model, bounds);
        let colliders: Vec<Stroke> = model.colliders.iter().map(solid).collect();
        let bones = model.rig.as_ref().map(|rig| Vec::from_iter(rig.joints.iter().map(bone)));
        Uploaded {
            bounds,
            draws,
            skeleton: Vec::new(),
            bones: bones.map(|bones| self.strokes("bone_vertex", 14, &bones)),
            colliders: (!colliders.is_empty()).then(|| self.strokes("collider_vertex", 14, &colliders)),
            movements: Movements::of(model),
            sown: self.sown.clone(),
            crowd,
            sun: model.sun,
            terrain: model.terrain.clone(),
            plain: plain(model),
            sky,
            sky_box,
        }
    }

    /// Uploads as much of `skeleton` as the adapter can draw in a frame.
    pub fn upload_skeleton(&mut self, skeleton: &Skeleton) -> Uploaded {
        let kinds = [("internode_vertex", 14, &skeleton.internodes), ("leaf_vertex", 4, &skeleton.leaves)];
        let kinds = kinds.into_iter().filter(|(.., strokes)| !strokes.is_empty());
        let strokes = kinds.map(|(shader, corners, strokes)| self.strokes(shader, corners, strokes)).collect();
        // The plant's textures are kept for when it is shown again.
        self.used.extend(self.textures.keys());
        Uploaded { bounds: skeleton.bounds, skeleton: strokes, ..self.upload(&Model::default()) }
    }

    /// Uploads the parts that are lit up, and an upright picture to stand behind the plant.
    pub fn upload_guides(&mut self, lit: &[Stroke], reference: Option<&Primitive>) -> Guides {
        let reference = reference.map(|Primitive { material, bounds, .. }| {
            (self.surface(material), Vec4::new(bounds.min.x, bounds.min.y, bounds.size().x, bounds.size().y))
        });
        self.drop_unused();
        Guides { lit: (!lit.is_empty()).then(|| self.strokes("lit_vertex", 14, lit)), reference }
    }

    fn drop_unused(&mut self) {
        let used = std::mem::take(&mut self.used);
        self.textures.retain(|key, _| used.contains(key));
    }

    fn strokes(&self, shader: &'static str, corners: u32, strokes: &[Stroke]) -> Strokes {
        let drawable = (self.gpu.triangle_budget() / u64::from(corners - 2)) as usize;
        let strokes = &strokes[..strokes.len().min(drawable).min(self.gpu.most_items(size_of::<Stroke>()))];
        Strokes {
            shader,
            corners,
            instances: self.gpu.filled(strokes, BufferUsages::VERTEX),
            count: strokes.len() as u32,
        }
    }

    pub(crate) fn piece(&mut self, primitive: &Primitive, share: f64) -> Option<Piece> {
        let surface = self.surface(&primitive.material);
        Piece::new(&self.gpu, primitive, share, surface)
    }

    /// A level of a scatter, unless it is among those `known` from the last model.
    fn level(&mut self, Level { model, .. }: &Level, known: &[(Arc<Model>, Arc<[Piece]>)]) -> Arc<[Piece]> {
        let pieces = match known.iter().find(|(known, _)| Arc::ptr_eq(known, model)) {
            Some((_, pieces)) => pieces.clone(),
            None => model.primitives().filter_map(|primitive| self.piece(primitive, 1.0)).collect(),
        };
        self.levels.push((model.clone(), pieces.clone()));
        pieces
    }

    fn sow(&mut self, grass: &Grass) -> Arc<Sown> {
        self.sown.take().filter(|sown| Arc::ptr_eq(&sown.meadow, &grass.meadow)).unwrap_or_else(|| {
            let surfaces = [&grass.veined, &grass.tuft].map(|material| self.surface(material));
            let mut pieces =
                |flower: &Vec<Primitive>| flower.iter().filter_map(|piece| self.piece(piece, 1.0)).collect();
            let flowers = grass.flowers.iter().map(&mut pieces).collect();
            Arc::new(Sown::new(&self.gpu, grass, surfaces, flowers))
        })
    }

    /// The shaders' `Surface`, with its textures.
    pub(crate) fn surface(&mut self, material: &Material) -> wgpu::BindGroup {
        let maps = [
            (&material.color_map, wgpu::TextureFormat::Rgba8UnormSrgb, material.is_thin().then_some(material.cutoff)),
            (&material.normal_map, wgpu::TextureFormat::Rgba8Unorm, None),
            (&material.roughness_map, wgpu::TextureFormat::Rgba8Unorm, None),
        ];
        let keys: [Digest; 3] = std::array::from_fn(|slot| {
            let (map, format, cutoff) = maps[slot];
            let image = map.as_deref().unwrap_or(&self.blanks[slot]);
            let key = Digest::of((image.digest(), format, cutoff.map(f32::to_bits)));
            self.textures.entry(key).or_insert_with(|| texture::mipmapped(&self.gpu, image, format, cutoff));
            key
        });
        self.used.extend(keys);
        let ([red, green, blue], translucency) =
            (material.color.linear().to_array(), if material.is_thin() { material.translucency } else { 0.0 });
        let uniform = self.gpu.filled(
            &[red, green, blue, material.roughness, translucency, material.cutoff, material.specular(), 0.0],
            BufferUsages::UNIFORM,
        );
        let [color, normal, roughness] = keys.map(|key| TextureView(&self.textures[&key]));
        bind(
            &self.gpu.device,
            &self.layouts.surface,
            [uniform.as_entire_binding(), color, normal, roughness, Sampler(&self.sampler)],
        )
    }
}

fn bone(joint: &Joint) -> Stroke {
    let from = joint.rest.translation;
    Stroke::new([from, joint.end], [0.035 * from.distance(joint.end), 0.0], joint.rest.rotation * Vec3::X)
}

fn solid(collider: &Collider) -> Stroke {
    Stroke::new(collider.ends, collider.radii, collider.rotation() * Vec3::X)
}
