use crate::Digest;

/// Red, green, blue and straight alpha.
pub type Texel = [u8; 4];

/// Eight-bit pixels, top row first.
#[derive(Debug)]
pub struct Image {
    size: [u32; 2],
    texels: Vec<Texel>,
    digest: Digest,
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Image {
    /// An image of these texels, which must number width times height.
    pub fn new(size: [u32; 2], texels: Vec<Texel>) -> Self {
        debug_assert_eq!(texels.len(), size[0] as usize * size[1] as usize);
        Self { size, digest: Digest::of((size, texels.as_flattened())), texels }
    }

    /// An image of what `texel` gives at each column and row.
    pub fn from_fn([width, height]: [u32; 2], texel: impl Fn(u32, u32) -> Texel) -> Self {
        let mut texels = Vec::with_capacity(width as usize * height as usize);
        (0..height).for_each(|y| texels.extend((0..width).map(|x| texel(x, y))));
        Self::new([width, height], texels)
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Row by row.
    pub fn texels(&self) -> &[Texel] {
        &self.texels
    }

    /// Equal for equal pictures.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The texel at a column and row, or the nearest that there is.
    #[inline]
    pub fn texel(&self, x: u32, y: u32) -> Texel {
        self.texels[y.min(self.size[1] - 1) as usize * self.size[0] as usize + x.min(self.size[0] - 1) as usize]
    }

    /// The texel under a UV. The image repeats.
    #[inline]
    pub fn sample(&self, u: f32, v: f32) -> Texel {
        self.texels[Self::index_at(self.size, [Self::wrapped(u), Self::wrapped(v)])]
    }

    /// A texture coordinate's place within one repeat, in 32 bits. Adding these wraps as the texture does.
    #[inline]
    pub fn wrapped(share: f32) -> u32 {
        (share * 4_294_967_296.0) as i64 as u32
    }

    /// The index of the texel under two of those, in an image of this size.
    #[inline]
    pub fn index_at([width, height]: [u32; 2], [u, v]: [u32; 2]) -> usize {
        let within = |share: u32, side: u32| ((u64::from(share) * u64::from(side)) >> 32) as usize;
        within(v, height) * width as usize + within(u, width)
    }

    /// Whether no texel lets anything through.
    pub fn is_opaque(&self) -> bool {
        self.texels.iter().all(|texel| texel[3] == 255)
    }

    /// The share of texels that a cut at this opacity keeps.
    pub fn coverage(&self, cutoff: f32) -> f32 {
        self.texels.iter().filter(|texel| f32::from(texel[3]) >= cutoff * 255.0).count() as f32
            / self.texels.len() as f32
    }

    /// The opacity at which a cut comes nearest to keeping the share `coverage` of texels.
    pub fn cutoff_for(&self, coverage: f32) -> f32 {
        let mut counts = [0.0; 256];
        self.texels.iter().for_each(|texel| counts[usize::from(texel[3])] += 1.0);
        let mut wanted = coverage * self.texels.len() as f32;
        let misses = (1..256).rev().map(|level| {
            wanted -= counts[level];
            (wanted.abs(), level)
        });
        let nearest = misses.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |(_, level)| level);
        (nearest as f32 - 0.5) / 255.0
    }

    /// The next mip level, in which clear texels lend no colour; none for a single texel.
    pub fn halved(&self) -> Option<Self> {
        let mean = |x: u32, y: u32| {
            let (left, top) = (2 * x, 2 * y);
            let block = [
                self.texel(left, top),
                self.texel(left + 1, top),
                self.texel(left, top + 1),
                self.texel(left + 1, top + 1),
            ];
            let sum = |channel: usize| block.iter().map(|texel| u32::from(texel[channel])).sum::<u32>();
            let alpha = sum(3);
            // Most blocks are wholly clear or wholly solid, and need no division.
            if alpha == 4 * 255 || alpha == 0 {
                return std::array::from_fn(|channel| ((sum(channel) + 2) / 4) as u8);
            }
            let weighted =
                |channel: usize| block.iter().map(|texel| u32::from(texel[channel]) * u32::from(texel[3])).sum::<u32>();
            let channel = |channel: usize| ((weighted(channel) + alpha / 2) / alpha) as u8;
            [channel(0), channel(1), channel(2), alpha.div_ceil(4) as u8]
        };
        (self.size != [1, 1]).then(|| Self::from_fn(self.size.map(|side| (side / 2).max(1)), mean))
    }

    /// The image with nearby colour spread into its clear texels, which any engine's filtering would
    /// otherwise draw as a dark rim.
    #[must_use]
    pub fn bled(self) -> Self {
        let has_clear = self.texels.iter().any(|texel| texel[3] == 0);
        let Some(coarse) = has_clear.then(|| self.halved()).flatten().map(Self::bled) else { return self };
        Self::from_fn(self.size, |x, y| match (self.texel(x, y), coarse.texel(x / 2, y / 2)) {
            ([.., 0], [red, green, blue, _]) => [red, green, blue, 0],
            (texel, _) => texel,
        })
    }

    /// All mip levels below this one. With a `cutoff`, each keeps this level's coverage, so that
    /// leaves do not dissolve with distance.
    pub fn mip_levels(&self, cutoff: Option<f32>) -> Vec<Self> {
        let levels: Vec<Self> = std::iter::successors(self.halved(), Self::halved).collect();
        let Some(cutoff) = cutoff.filter(|_| !self.is_opaque()) else { return levels };
        let coverage = self.coverage(cutoff);
        let rescaled = |level: Self| {
            let gain = cutoff / level.cutoff_for(coverage);
            Self::new(
                level.size,
                level
                    .texels
                    .iter()
                    .map(|&[red, green, blue, alpha]| [red, green, blue, (f32::from(alpha) * gain + 0.5) as u8])
                    .collect(),
            )
        };
        levels.into_iter().map(rescaled).collect()
    }
}
