//! Random patterns that repeat with each whole unit of UV, for eight places at a time.

use bytemuck::cast;
use spinney_core::Key;
use spinney_core::lanes::{Numbers, Words, nearest, ramp};

/// U and V.
pub type Uvs = [Numbers; 2];

#[derive(Clone, Copy)]
pub struct Tiling(pub Key);

/// Places along one axis of a lattice.
struct Axis {
    cell: Numbers,
    within: Numbers,
    count: Numbers,
    salt: Words,
}

impl Axis {
    #[inline(always)]
    fn of(places: Numbers, count: u32, salt: u32) -> Self {
        let (count, salt) = (Numbers::splat(count as f32), Words::splat(salt));
        let whole = nearest(places * count - 0.5);
        Self { cell: whole - count * nearest((whole + 0.5) / count - 0.5), within: places * count - whole, count, salt }
    }

    /// Stands for the cell that lies this step, from -1 to 1, from each one's own.
    #[inline(always)]
    fn word(&self, step: f32) -> Words {
        let cell = self.cell + step;
        let wrapped = cell + (cell.simd_lt(Numbers::ZERO) & self.count) - (cell.simd_ge(self.count) & self.count);
        // The sum leaves the number in the lowest bits.
        mixed(cast::<_, Words>(wrapped + 8_388_608.0) ^ self.salt)
    }
}

#[inline(always)]
fn mixed(words: Words) -> Words {
    let product = words * Words::splat(0x9e37_79b1);
    product ^ (product >> 15u32)
}

/// A draw from -1 to 1, from the upper bits.
#[inline(always)]
fn signed(words: Words) -> Numbers {
    cast::<_, Numbers>((words >> 9u32) | Words::splat(2f32.to_bits())) - 3.0
}

/// Two draws for a cell.
#[inline(always)]
fn draws(column: Words, row: Words) -> [Numbers; 2] {
    let cell = mixed(column ^ row);
    [signed(cell), signed(cell << 16u32)]
}

impl Tiling {
    /// Another, unrelated.
    #[inline]
    pub fn layer(self, layer: u64) -> Self {
        Self(self.0.with(layer))
    }

    #[inline(always)]
    fn lattice(self, [u, v]: Uvs, [across, along]: [u32; 2]) -> [Axis; 2] {
        [Axis::of(u, across, self.0.0 as u32), Axis::of(v, along, (self.0.0 >> 32) as u32)]
    }

    /// Smooth noise from about -1 to 1, with so many features across and along.
    pub fn noise(self, uv: Uvs, cells: [u32; 2]) -> Numbers {
        let [x, y] = self.lattice(uv, cells);
        let (left, right, across) = (x.word(0.0), x.word(1.0), ramp(0.0, 1.0, x.within));
        let mut edges = [Numbers::ZERO; 2];
        for (edge, down) in edges.iter_mut().zip([0.0, 1.0]) {
            let (row, below) = (y.word(down), y.within - down);
            let ([a, b], [c, d]) = (draws(left, row), draws(right, row));
            let (from, to) = (a * x.within + b * below, c * (x.within - 1.0) + d * below);
            *edge = from + (to - from) * across;
        }
        2.0 * (edges[0] + (edges[1] - edges[0]) * ramp(0.0, 1.0, y.within))
    }

    /// Layers of noise, each twice as fine and a little over half as strong.
    pub fn rough(self, uv: Uvs, [across, along]: [u32; 2], layers: u32) -> Numbers {
        let layer = |layer: u32| self.layer(layer.into()).noise(uv, [across << layer, along << layer]);
        (0..layers).rev().fold(Numbers::ZERO, |finer, index| layer(index) + 0.55 * finer) * 0.75
    }

    /// So many level bands: how far down its own each place lies, and that band's draw from -1 to 1.
    pub fn bands(self, v: Numbers, count: u32) -> (Numbers, Numbers) {
        let bands = Axis::of(v, count, self.0.0 as u32);
        (bands.within, signed(mixed(bands.word(0.0))))
    }

    /// Irregular cells: how far each place lies inside its own, in halves of a cell's width, and that cell's draw.
    pub fn cells(self, uv: Uvs, cells: [u32; 2]) -> (Numbers, Numbers) {
        let [x, y] = self.lattice(uv, cells);
        let (columns, rows) = ([x.word(-1.0), x.word(0.0), x.word(1.0)], [y.word(-1.0), y.word(0.0), y.word(1.0)]);
        // The way to each cell's seed, the square of its length, and the cell's draw.
        let (mut seeds, mut own) = ([[Numbers::ZERO; 4]; 9], [Numbers::splat(f32::MAX); 4]);
        for (index, seed) in seeds.iter_mut().enumerate() {
            let (column, row) = (index % 3, index / 3);
            let [a, b] = draws(columns[column], rows[row]);
            let (right, down) = (0.45 * a - x.within + (column as f32 - 0.5), 0.45 * b - y.within + (row as f32 - 0.5));
            *seed = [right, down, right * right + down * down, signed(cast::<_, Words>(a + 3.0) << 17u32)];
            let is_nearer = seed[2].simd_lt(own[2]);
            own.iter_mut().zip(*seed).for_each(|(own, seed)| *own = is_nearer.select(seed, *own));
        }
        // Measured on the image and not in the stretched lattice, so that cracks are equally wide all round.
        let (squash, mut inside) = (cells[1] as f32 / cells[0] as f32, Numbers::splat(2.0));
        for [right, down, far, _] in seeds {
            let (across, along) = (right - own[0], (down - own[1]) * squash);
            let apart = across * across + along * along;
            inside = apart.simd_gt(Numbers::ZERO).select(inside.fast_min((far - own[2]) / apart.sqrt()), inside);
        }
        (inside, own[3])
    }
}
