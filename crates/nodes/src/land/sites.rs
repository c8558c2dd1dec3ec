//! The places where a plant might grow. Each has a key of its own, which also picks the round in which it is settled.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use spinney_core::limits::Limit;
use spinney_core::terrain::Surface;
use spinney_core::{Error, Key, Terrain};

pub const ROUNDS: u64 = 8;
const SITES: Limit = Limit { most: 40_000_000, unit: "sites in one layer" };
/// About how many are looked at in one go, over all rounds.
const BATCH: usize = 32_768;

pub struct Sites<'a> {
    terrain: &'a Terrain,
    key: Key,
    count: usize,
    layout: Layout,
}

enum Layout {
    /// Cells count from the origin, so a larger terrain keeps the sites of a smaller one.
    Grid {
        step: f32,
        first: IVec2,
        columns: usize,
    },
    Vertices {
        every: usize,
    },
}

impl<'a> Sites<'a> {
    pub fn grid(terrain: &'a Terrain, step: f32, key: Key) -> Result<Self, Error> {
        let [first, last] = [terrain.bounds.min, terrain.bounds.max].map(|corner| (corner.xz() / step).floor());
        let cells = last - first + 1.0;
        SITES.check(cells.element_product().into(), "the size of the terrain, or raise `step`")?;
        let layout = Layout::Grid { step, first: first.as_ivec2(), columns: cells.x as usize };
        Ok(Self { terrain, key, count: cells.x as usize * cells.y as usize, layout })
    }

    pub fn vertices(terrain: &'a Terrain, every: u32, key: Key) -> Self {
        let all = match &terrain.surface {
            Surface::Grid(grid) => grid.heights.len(),
            Surface::Facets(facets) => facets.positions.len(),
        };
        Self { terrain, key, count: all.div_ceil(every as usize), layout: Layout::Vertices { every: every as usize } }
    }

    pub fn batches(&self) -> usize {
        self.count.div_ceil(BATCH)
    }

    /// Those of one batch that are settled in this round, and that lie on the ground.
    pub fn of(&self, batch: usize, round: u64) -> Vec<(Key, Vec3)> {
        let (indices, is_due) =
            (batch * BATCH..self.count.min((batch + 1) * BATCH), |key: &Key| key.0 % ROUNDS == round);
        let on_ground =
            |(key, place): (Key, Vec2)| Some((key, Vec3::new(place.x, self.terrain.height_at(place)?, place.y)));
        match self.layout {
            Layout::Grid { step, first, columns } => {
                let rows = (indices.start / columns..indices.end.div_ceil(columns)).flat_map(|row| {
                    let (key, start) = (self.key.with((first.y + row as i32) as u64), row * columns);
                    let cells = (indices.start.max(start) - start..(indices.end - start).min(columns))
                        .map(move |column| first + IVec2::new(column as i32, row as i32));
                    cells.map(move |cell| (key.with(cell.x as u64), cell))
                });
                let jittered =
                    |(key, cell): (Key, IVec2)| (key, (cell.as_vec2() + 0.5 + 0.5 * key.with(0).signed3().xy()) * step);
                rows.filter(|(key, _)| is_due(key)).map(jittered).filter_map(on_ground).collect()
            }
            Layout::Vertices { every } => {
                let keyed =
                    indices.map(|index| (self.key.with(index as u64), index * every)).filter(|(key, _)| is_due(key));
                keyed.map(|(key, vertex)| (key, self.vertex(vertex).xz())).filter_map(on_ground).collect()
            }
        }
    }

    fn vertex(&self, index: usize) -> Vec3 {
        match &self.terrain.surface {
            Surface::Grid(grid) => {
                grid.corner(UVec2::new(index as u32 % (grid.cells.x + 1), index as u32 / (grid.cells.x + 1)))
            }
            Surface::Facets(facets) => facets.positions[index],
        }
    }
}
