//! Lays square plots on the ground, and sorts them into a few kinds by what the fields say there.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use spinney_core::limits::Limit;
use spinney_core::{Cancel, Canopy, Error, Field, Key, Site, Spot, Terrain, ramp};

/// The kinds are halved this often.
const HALVINGS: u32 = 3;
/// About the most blades that a tile stores, which keeps an export small.
const BLADES_A_TILE: f32 = 300.0;
const WIDEST_TILE: f32 = 2.0;
/// A plot that fits the ground badly is quartered, up to this often. Ground that is rougher still stays bare.
const QUARTERINGS: usize = 3;
/// How far a root may float or sink at the places that are tried. Between them it may be a little more.
const FIT: f32 = 0.022;
/// How far a root may lie from its tile's middle, in sides. Clumps reach over the edge, which hides it.
pub const REACH: f32 = 0.58;
/// However small the field, this many plots are no burden.
const TILES_TO_SPARE: f32 = 20_000.0;
const PLOTS: Limit = Limit { most: 250_000, unit: "tiles in one field" };

/// Plots that share a tile.
pub struct Kind {
    pub side: f32,
    pub plots: Vec<Spot>,
    /// Blades on each.
    pub blades: f32,
    /// The means of the fields after the first.
    pub traits: [f32; 4],
}

/// What is asked for.
pub struct Layout<'a> {
    pub terrain: &'a Terrain,
    /// The most metres that it covers each way, about the terrain's middle.
    pub extent: f32,
    /// In all; or with none, `per_area` on each square metre at density one.
    pub blades: Option<u32>,
    pub per_area: f32,
    /// The first is the density.
    pub fields: [&'a Field; 5],
    pub canopy: &'a Canopy,
    pub key: Key,
}

struct Plot {
    spot: Spot,
    quarterings: usize,
    values: [f32; 5],
    /// Softens the borders between kinds, and chooses among those that are alike.
    luck: Key,
}

impl Layout<'_> {
    pub fn kinds(&self, cancel: &Cancel) -> Result<Vec<Kind>, Error> {
        let size = self.terrain.bounds.size().xz().min(Vec2::splat(self.extent));
        let per_area = self.blades.map_or(self.per_area, |blades| blades as f32 / size.element_product());
        let wanted = WIDEST_TILE.min((BLADES_A_TILE / per_area).sqrt());
        // The tiles, with all that reaches over their edges, end where the ground does.
        let fitting = |wanted: f32| size.min_element() / ((size.min_element() / wanted).ceil() + 2.0 * REACH - 0.99);
        let mut side = fitting(wanted);
        loop {
            let mut plots = self.plots(size, side, cancel)?;
            let covered: f64 =
                plots.iter().map(|plot| f64::from(plot.values[0]) / f64::from(1 << (2 * plot.quarterings))).sum();
            let mut kinds = Vec::new();
            let each = self.blades.map_or(per_area * side * side, |blades| (f64::from(blades) / covered) as f32);
            sort(&mut plots, HALVINGS, (side, each), &mut kinds);
            // A field that is dense in a few places needs smaller tiles than its mean says.
            let fullest = kinds.iter().map(|kind| kind.blades).fold(0.0, f32::max);
            if fullest < 1.6 * BLADES_A_TILE {
                return Ok(kinds);
            }
            side = fitting(side * (1.4 * BLADES_A_TILE / fullest).sqrt());
        }
    }

    /// Those on which anything grows.
    fn plots(&self, size: Vec2, side: f32, cancel: &Cancel) -> Result<Vec<Plot>, Error> {
        let (counts, middle) = ((size / side + 1.0 - 2.0 * REACH).floor(), self.terrain.bounds.centre().xz());
        PLOTS.check(counts.element_product().into(), "`extent`, or the number of blades")?;
        let row = |row: u32, finest: usize| {
            let mut fitted = Vec::new();
            // Each row has a shift of its own, so that tiles of one kind form no columns.
            let shift = Vec2::X * self.key.with(row.into()).unit();
            for column in 0..=counts.x as u32 {
                cancel.check()?;
                let place = middle + (Vec2::new(column as f32, row as f32) + 0.5 - shift - counts / 2.0) * side;
                fit(self.terrain, (place, side), [0, finest], &mut fitted);
            }
            Ok(fitted)
        };
        // On rough ground the smallest tiles would be countless, so a few rows show how far plots can be quartered.
        let (rows, mut finest) = (0..counts.y as u32, QUARTERINGS);
        let stride = rows.len() / 12 + 1;
        let allowed = (4.0 * (counts + 1.0).element_product()).clamp(TILES_TO_SPARE, 0.8 * PLOTS.most as f32) as usize;
        while finest > 0
            && stride
                * rows.clone().skip(stride / 2).step_by(stride).map(|at| Ok(row(at, finest)?.len())).sum::<Result<
                    usize,
                    Error,
                >>(
                )?
                > allowed
        {
            finest -= 1;
        }
        let fitted = rows.into_par_iter().map(|at| row(at, finest)).collect::<Result<Vec<_>, Error>>()?.concat();
        let site = |(spot, _): &(Spot, usize)| {
            let key = Key(spot.translation.x.to_bits().into()).with(spot.translation.z.to_bits().into());
            Site {
                shade: self.canopy.at(spot.translation.xz()).0,
                ..self.terrain.site(key, spot.translation, spot.rotation * Vec3::Y)
            }
        };
        let sites: Vec<Site> = fitted.par_iter().map(site).collect();
        let values = self.fields.map(|field| field.sample(&sites));
        let ends_early = self.terrain.bounds.size().xz().cmpgt(size * 1.01);
        let plot = |(at, (spot, quarterings)): (usize, (Spot, usize))| {
            let mut values = values.each_ref().map(|values| values[at]);
            let outward = Vec2::select(ends_early, (spot.translation.xz() - middle) / size, Vec2::ZERO).length();
            values[0] *= ramp(0.5, 0.38, outward);
            Plot { spot, quarterings, values, luck: self.key.with(sites[at].key.0) }
        };
        Ok(fitted.into_iter().enumerate().map(plot).filter(|plot| plot.values[0] > 0.0).collect())
    }
}

/// Adds the plot tilted to the ground, or else its quarters, until it has been quartered `finest` times.
fn fit(
    terrain: &Terrain,
    (middle, side): (Vec2, f32),
    [quarterings, finest]: [usize; 2],
    fitted: &mut Vec<(Spot, usize)>,
) {
    // Along an edge, the smallest tiles would outnumber all the others.
    let corners = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0), Vec2::ONE];
    let is_inside = || corners.iter().all(|corner| terrain.height_at(middle + corner * REACH * side).is_some());
    let tilted = || {
        let point = Vec3::new(middle.x, terrain.height_at(middle)?, middle.y);
        let rotation = Quat::from_rotation_arc(Vec3::Y, terrain.normal_at(point, side / 2.0)).normalize();
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for (x, z) in (-3..=3).flat_map(|x| (-3..=3).map(move |z| (x as f32, z as f32))) {
            let offset = rotation * (Vec3::new(x, 0.0, z) * (REACH * side / 3.0));
            let height = terrain.height_at(middle + offset.xz())? - offset.y;
            (low, high) = (low.min(height), high.max(height));
            (high - low <= 2.0 * FIT).then_some(())?;
        }
        Some(Spot { rotation, ..Spot::at(point.with_y(low.midpoint(high))) })
    };
    match tilted() {
        Some(spot) => fitted.push((spot, quarterings)),
        None if quarterings < finest && (quarterings == 0 || is_inside()) => {
            for corner in corners {
                fit(terrain, (middle + corner * side / 4.0, side / 2.0), [quarterings + 1, finest], fitted);
            }
        }
        None => {}
    }
}

/// Halves the plots by the field in which they differ most. A whole plot has this `side`, and `blades` at density one.
fn sort(plots: &mut [Plot], halvings: u32, (side, blades): (f32, f32), kinds: &mut Vec<Kind>) {
    let area = |plot: &Plot| 1.0 / f64::from(1 << (2 * plot.quarterings));
    let mean = |value: &dyn Fn(&Plot) -> f32| {
        (plots.iter().map(|plot| area(plot) * f64::from(value(plot))).sum::<f64>()
            / plots.iter().map(area).sum::<f64>()) as f32
    };
    let means: [f32; 5] = std::array::from_fn(|field| mean(&|plot| plot.values[field]));
    if halvings == 0 || plots.len() < 2 {
        let [density, traits @ ..] = means;
        let sized = |quarterings: usize| {
            let plots = plots.iter().filter(|plot| plot.quarterings == quarterings).map(|plot| plot.spot).collect();
            let share = 1.0 / (1 << quarterings) as f32;
            Kind { side: side * share, plots, blades: density * blades * share * share, traits }
        };
        return kinds.extend((0..=QUARTERINGS).map(sized).filter(|kind| !kind.plots.is_empty()));
    }
    // Dryness runs from 0 to 1; the others matter by their ratios.
    let scales = [means[0], means[1], means[2], means[3].max(10.0), 0.7];
    let spreads: [f32; 5] = std::array::from_fn(|field| mean(&|plot| (plot.values[field] - means[field]).abs()));
    let field = (0..5).max_by(|&a, &b| (spreads[a] / scales[a]).total_cmp(&(spreads[b] / scales[b]))).unwrap_or(0);
    let blur = 1.3 * spreads[field] + 1e-3 * scales[field];
    let rank = |plot: &Plot| plot.values[field] + blur * plot.luck.with(halvings.into()).signed();
    plots.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    let (lower, upper) = plots.split_at_mut(plots.len() / 2);
    [lower, upper].into_iter().for_each(|half| sort(half, halvings - 1, (side, blades), kinds));
}
