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
        let texel = &texel;
        Self::new([width, height], (0..height).flat_map(|y| (0..width).map(move |x| texel(x, y))).collect())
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
        let wrapped =
            |share: f32, side: u32| ((share - (share as i32 - i32::from(share < 0.0)) as f32) * side as f32) as u32;
        self.texel(wrapped(u, self.size[0]), wrapped(v, self.size[1]))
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
            let block = [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(right, down)| self.texel(2 * x + right, 2 * y + down).map(u32::from));
            let alpha: u32 = block.iter().map(|texel| texel[3]).sum();
            let weights = block.map(|texel| if alpha == 0 { 1 } else { texel[3] });
            let total: u32 = weights.iter().sum();
            let channel = |channel: usize| {
                (block.iter().zip(weights).map(|(texel, weight)| texel[channel] * weight).sum::<u32>() + total / 2)
                    / total
            };
            [channel(0), channel(1), channel(2), alpha.div_ceil(4)].map(|level| level as u8)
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
