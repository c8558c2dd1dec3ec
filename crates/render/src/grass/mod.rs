//! A live field: its springs, culling and levels on the graphics adapter, and indirect draws of what that lists.

mod slots;
mod sown;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use spinney_core::{Meadow, Wind};
use wgpu::BufferUsages;

use crate::compute::IndirectDraw;
use crate::motion::Gait;
use crate::painter::Painter;
use crate::pipelines::{Layouts, Pass, bind};
use crate::readback::read_buffer;
use crate::{Error, Gpu, GrassStyle, Look};
use slots::Slots;
pub(crate) use sown::Sown;
use sown::{NO_SPRINGS, Plot};

/// Four of blades, and tufts.
pub const LEVELS: usize = 5;
/// The levels that have springs, and cast shadows.
const NEAR_LEVELS: usize = 3;
/// A blade may keep its level up to this multiple of that level's distance.
const SLACK: f32 = 1.25;
/// Nine joints, each with two springs' offsets and speeds.
const SPRING_BYTES: usize = 9 * 16;
/// The counts of springs, which come before the draws.
const TALLY_HEAD: usize = 16;
/// The metres within which the push tool parts the grass.
pub const PUSH_RADIUS: f32 = 0.8;
/// After a jump in time, the springs run through this many steps of this length before it.
const RUN_UP: (u32, f32) = (20, 0.08);

/// The shaders' `Field`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct FieldUniform {
    clip_from_world: Mat4,
    wind: Vec4,
    push: Vec4,
    distances: Vec4,
    eye: Vec3,
    seconds: f32,
    step: f32,
    rate: f32,
    damping: f32,
    most_bend: f32,
    capacity: u32,
    plots: u32,
    is_wireframe: u32,
    frame: u32,
    pushed_from: Vec3,
    plot_radius: f32,
}

/// What a frame drew of a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GrassCounts {
    /// Blades at each level, and then tufts.
    pub blades: [u32; LEVELS],
    /// Their triangles.
    pub triangles: [u32; LEVELS],
    /// The springs that were advanced for them.
    pub springs: [u32; LEVELS],
}

/// The state of a field's springs, and the lists of a frame.
pub(crate) struct Simulation {
    sown: Arc<Sown>,
    uniform: wgpu::Buffer,
    springs: wgpu::Buffer,
    lists: wgpu::Buffer,
    tally: wgpu::Buffer,
    plots: wgpu::Buffer,
    slots: Slots,
    capacity: usize,
    /// For the compute pass, and for the drawing.
    groups: [wgpu::BindGroup; 2],
    /// The wind's time and the clock at the last frame.
    last: Option<(f32, f32)>,
    /// Counts the compute passes.
    frame: u32,
}

impl Simulation {
    /// It has room for the springs of the plots that can be near at once, however large the field is.
    pub fn new(gpu: &Gpu, sown: Arc<Sown>, layouts: &Layouts) -> Self {
        let (Meadow { tiles, distances, .. }, most) = (&*sown.meadow, sown.most_blades as usize);
        let area: f32 = tiles.iter().map(|tile| tile.side * tile.side * tile.plots.len() as f32).sum();
        // Where the ground is rough, plots are smaller than the mean.
        let plots_within = |distance: f32| {
            let radius = SLACK * distance + sown.plot_radius;
            ((1.3 * std::f32::consts::PI * radius * radius / area).min(1.0) * sown.plots.len() as f32).ceil() as usize
        };
        let slots = plots_within(distances[NEAR_LEVELS - 1]).min(gpu.storage_bytes() / (SPRING_BYTES * most));
        let (tufts, lists) = (sown.plots.len() * most.div_ceil(Meadow::BLADES_A_TUFT), LEVELS + sown.flowers.len());
        let capacity = (plots_within(distances[NEAR_LEVELS]) * most).max(tufts).min(gpu.storage_bytes() / (4 * lists));
        let uniform = gpu.blank(size_of::<FieldUniform>(), BufferUsages::UNIFORM);
        let springs = gpu.blank(slots * most * SPRING_BYTES, BufferUsages::STORAGE);
        let lists = gpu.blank(4 * lists * capacity, BufferUsages::STORAGE | BufferUsages::VERTEX);
        let tally =
            gpu.blank(TALLY_HEAD + size_of_val(&sown.no_draws[..]), BufferUsages::STORAGE | BufferUsages::INDIRECT);
        let plots = gpu.filled(&sown.plots, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let entire = wgpu::Buffer::as_entire_binding;
        let groups = [
            bind(
                &gpu.device,
                &layouts.simulation,
                [&uniform, &sown.blades, &plots, &springs, &lists, &tally].map(entire),
            ),
            bind(&gpu.device, &layouts.listed, [&uniform, &sown.blades, &plots, &springs].map(entire)),
        ];
        let slots = Slots::new(slots, sown.plots.len());
        Self { sown, uniform, springs, lists, tally, plots, slots, capacity, groups, last: None, frame: 0 }
    }

    pub fn is_of(&self, sown: &Arc<Sown>) -> bool {
        Arc::ptr_eq(&self.sown, sown)
    }

    /// Brings the springs to the look's time, and lists what it sees. `wind` is none while none blows.
    pub fn advance(
        &mut self,
        gpu: &Gpu,
        pipeline: &wgpu::ComputePipeline,
        (look, clip_from_world): (&Look, Mat4),
        wind: Option<Wind>,
    ) {
        let seconds = look.moment.filter(|_| wind.is_some()).map_or(0.0, |moment| moment.seconds);
        let passed =
            self.last.replace((seconds, look.grass.clock)).map(|last| (seconds - last.0, look.grass.clock - last.1));
        // When the wind stops its time is zero, and the clock alone lets the grass come to rest.
        let step =
            passed.filter(|passed| passed.0 >= 0.0 || wind.is_none()).map(|passed| passed.0.max(passed.1).max(0.0));
        self.share_slots(gpu, look.camera.eye(), step.is_none());
        let (Meadow { springs, distances, .. }, plots) = (&*self.sown.meadow, self.sown.plots.len() as u32);
        let mut uniform = FieldUniform {
            clip_from_world,
            wind: wind.map_or(Vec4::X, |wind| (wind.direction, wind.speed, wind.gusts).into()),
            push: look.grass.push.map_or(Vec4::ZERO, |[_, to]| to.extend(PUSH_RADIUS)),
            pushed_from: look.grass.push.map_or(Vec3::ZERO, |[from, _]| from),
            distances: (*distances).into(),
            eye: look.camera.eye(),
            step: step.unwrap_or(RUN_UP.1),
            rate: springs.rate,
            damping: springs.damping,
            most_bend: springs.most_bend,
            capacity: self.capacity as u32,
            plots,
            is_wireframe: (look.grass.style == GrassStyle::Wireframe).into(),
            plot_radius: self.sown.plot_radius,
            ..FieldUniform::zeroed()
        };
        for before in (0..=if step.is_none() && wind.is_some() { RUN_UP.0 } else { 0 }).rev() {
            (uniform.seconds, uniform.frame) = (seconds - before as f32 * RUN_UP.1, self.frame);
            gpu.write(&self.uniform, &[uniform]);
            gpu.write(&self.tally, &[&[0; TALLY_HEAD / 4], self.sown.no_draws.as_flattened()].concat());
            gpu.dispatch(
                pipeline,
                &self.groups[0],
                [self.sown.most_blades.div_ceil(64), plots.min(32768), plots.div_ceil(32768)],
            );
            self.frame = self.frame.wrapping_add(1);
        }
    }

    /// Gives springs to the plots near the eye, nearest first. With `afresh`, they all start again.
    fn share_slots(&mut self, gpu: &Gpu, eye: Vec3, afresh: bool) {
        let Sown { meadow, plots, plot_radius, most_blades, .. } = &*self.sown;
        let far = |&plot: &u32| plots[plot as usize].translation.distance_squared(eye);
        let reach = SLACK * meadow.distances[NEAR_LEVELS - 1] + plot_radius;
        let mut near: Vec<u32> = (0..plots.len() as u32).filter(|plot| far(plot) < reach * reach).collect();
        near.sort_by(|a, b| far(a).total_cmp(&far(b)));
        let mut changed = if afresh { self.slots.assign(&[]) } else { Vec::new() };
        changed.extend(self.slots.assign(&near));
        for plot in changed {
            let mut now = plots[plot as usize];
            (now.first_spring, now.born) =
                (self.slots.of(plot).map_or(NO_SPRINGS, |slot| slot * most_blades), self.frame);
            gpu.queue.write_buffer(&self.plots, u64::from(plot) * size_of::<Plot>() as u64, bytemuck::bytes_of(&now));
        }
    }

    pub fn draw(&self, painter: &mut Painter<'_>, style: GrassStyle) {
        let list = |number: usize| self.lists.slice((4 * number * self.capacity) as u64..);
        let draw = |number: usize| (TALLY_HEAD + number * size_of::<IndirectDraw>()) as u64;

        painter.pass.set_bind_group(3, &self.groups[1], &[]);
        for level in 0..if painter.is_shadow { NEAR_LEVELS } else { LEVELS } {
            painter.take_up(match level {
                _ if painter.is_shadow => Pass::Grass("grass_vertex", None),
                _ if style != GrassStyle::Live => Pass::Grass("grass_vertex", Some("coded_grass_fragment")),
                0 => Pass::Grass("grass_vertex", Some("near_grass_fragment")),
                1..=3 => Pass::Grass("far_grass_vertex", Some("far_grass_fragment")),
                _ => Pass::Grass("far_grass_vertex", Some("tuft_fragment")),
            });
            painter.pass.set_bind_group(1, &self.sown.surfaces[level / (LEVELS - 1)], &[]);
            painter.pass.set_vertex_buffer(0, list(level));
            painter.pass.draw_indirect(&self.tally, draw(level));
        }
        let pieces = self
            .sown
            .flowers
            .iter()
            .enumerate()
            .flat_map(|(kind, pieces)| pieces.iter().map(move |piece| (kind, piece)));
        for ((kind, piece), number) in pieces.zip(LEVELS..) {
            painter.hold(piece, Gait::Flower, list(LEVELS + kind));
            painter.pass.draw_indexed_indirect(&self.tally, draw(number));
        }
    }

    /// Waits for the last frame.
    pub fn counts(&self, gpu: &Gpu) -> Result<GrassCounts, Error> {
        let tally: Vec<u32> = read_buffer(gpu, &self.tally)?;
        let (springs, draws) = tally.split_at(TALLY_HEAD / 4);
        let draws: &[IndirectDraw] = draws.as_chunks().0;
        Ok(GrassCounts {
            blades: std::array::from_fn(|level| draws[level][1]),
            triangles: std::array::from_fn(|level| draws[level][1] * (draws[level][0] - 2)),
            springs: std::array::from_fn(|level| springs.get(level).copied().unwrap_or(0)),
        })
    }

    /// Waits for the last frame. Each joint has its two bends, and then their speeds.
    pub fn springs(&self, gpu: &Gpu) -> Result<Vec<[[f32; 4]; 9]>, Error> {
        read_buffer(gpu, &self.springs)
    }
}
