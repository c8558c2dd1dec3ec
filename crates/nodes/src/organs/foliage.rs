use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};
use rayon::prelude::*;
use spinney_core::plant::{Anchor, Body, OrganSet};
use spinney_core::{Cancel, Color, Error, Field, Key, Organ, Plant, Site, limits};
use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Param, Unit, WireType, node};

use crate::growth;
use crate::stems::Stems;

node! {
    /// Sets leaves along stems in a spiral, from the tips back. It moves no stem.
    foliage(Organs, "plant") -> WireType::Plant {
        /// The plant that bears them.
        plant: Arc<Plant> = Param::pin(WireType::Plant),
        /// What is placed.
        leaf: Arc<Organ> = Param::pin(WireType::Organ),
        /// Which stems bear leaves.
        stems: Stems = Param::choice(Stems::Newest),
        /// How many of the outermost levels of forks do. At 1, only stems with a free tip.
        levels: u32 = Param::integer(2).range(1.0, 1000.0).slider(1.0, 8.0),
        /// Leaves on each metre of stem.
        density: Field = Param::per_stem(34.0, 0.0).unit(Unit::PerMetre).range(0.0, 1e6).slider(0.0, 100.0).featured(),
        /// The share of each stem, from its base, that stays bare.
        bare: Field = Param::per_stem(0.1, 0.0).range(0.0, 1.0),
        /// Multiplies the leaf's size.
        size: Field = Param::per_point(1.0, 0.25).range(0.001, 100.0).slider(0.1, 3.0).featured(),
        /// How far a leaf points away from its stem.
        angle: Field = Param::per_point(58.0, 20.0).unit(Unit::Degrees).range(0.0, 180.0),
        /// The turn about the stem from one leaf to the next: 137.5 is a spiral, and 180 is alternate.
        phyllotaxis: f32 = Param::number(137.5).unit(Unit::Degrees).range(-360.0, 360.0).slider(0.0, 180.0),
        /// How far a leaf turns its face to the sky.
        face_up: Field = Param::per_point(0.45, 0.3).range(0.0, 1.0),
        /// How far a leaf hangs down.
        droop: Field = Param::per_point(0.35, 0.25).range(0.0, 10.0).slider(0.0, 2.0),
        /// How much of `shade_color` a leaf takes on.
        shade: Field = Param::per_point(0.35, 0.35).range(0.0, 1.0),
        /// Multiplies the colour of a fully shaded leaf.
        shade_color: Color = Param::color(Color([140, 186, 180])),
    }
}

/// Leaves that one thread places at a time.
const BATCH: usize = 1024;

/// The leaves of one stem.
struct Row {
    stem: u32,
    /// Leaves on all earlier stems.
    first: u64,
    /// The share of the stem's length from one leaf to the next.
    spacing: f32,
    /// Whether a leaf stands on the very tip, which no other stem continues.
    free_tip: bool,
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Arc<Plant>, Failure> {
    let p = &params;
    let reliance = growth::reliance([&p.density, &p.bare, &p.size, &p.angle, &p.shade]);
    let reliance = reliance.max(growth::reliance_on_up(&p.face_up)).max(growth::reliance_on_up(&p.droop));
    let placing = Placing { params: p, key: call.key(), cancel: call.cancel(), shade_color: p.shade_color.linear() };
    let plant = p.plant.changed(reliance, |body, elsewhere| {
        let anchors = Arc::new(placing.anchors(body, elsewhere)?);
        body.organs.push(OrganSet { organ: p.leaf.clone(), node: call.salt(), scale: 1.0, anchors });
        Ok(())
    })?;
    Ok(Arc::new(plant))
}

struct Placing<'a> {
    params: &'a Params,
    key: Key,
    cancel: &'a Cancel,
    shade_color: Vec3,
}

impl Placing<'_> {
    fn anchors(&self, body: &Body, elsewhere: f64) -> Result<Vec<Anchor>, Error> {
        let (rows, total) = self.rows(body);
        let triangles = total as f64 * self.params.leaf.triangles.len() as f64;
        limits::TRIANGLES.check(elsewhere + body.triangles() + triangles, "`density` or `levels`")?;
        let mut anchors = bytemuck::zeroed_vec(total as usize);
        anchors.par_chunks_mut(BATCH).enumerate().try_for_each(|(batch, anchors)| {
            self.cancel.check().map(|()| self.place(body, &rows, (batch * BATCH) as u64, anchors))
        })?;
        Ok(anchors)
    }

    /// The stems that bear any leaves, and the count of all.
    fn rows(&self, body: &Body) -> (Vec<Row>, u64) {
        let p = self.params;
        let (chosen, beyond) = (p.stems.within(p.levels, body), body.generations_beyond());
        let stems = || chosen.iter().map(|&index| &body.stems[index as usize]);
        let sites: Vec<Site> = stems().map(|stem| stem.site(body.tip_of(stem), 1.0)).collect();
        let (density, bare) = (p.density.sample(&sites), p.bare.sample(&sites));
        let (mut rows, mut total) = (Vec::with_capacity(chosen.len()), 0u64);
        for (index, stem) in stems().enumerate() {
            let leafy = 1.0 - bare[index];
            let count = self.key.with(stem.key.0).round(density[index] * leafy * body.tip_of(stem).distance);
            if count > 0 {
                let free_tip = beyond[chosen[index] as usize] == 0;
                rows.push(Row { stem: chosen[index], first: total, spacing: leafy / count as f32, free_tip });
                total = total.saturating_add(count);
            }
        }
        (rows, total)
    }

    /// Fills in the anchors from the `first` leaf on.
    fn place(&self, body: &Body, rows: &[Row], first: u64, anchors: &mut [Anchor]) {
        let p = self.params;
        let mut row = rows.partition_point(|row| row.first <= first) - 1;
        let (mut sites, mut seats) = (Vec::with_capacity(anchors.len()), Vec::with_capacity(anchors.len()));
        for (leaf, anchor) in (first..).zip(anchors.iter_mut()) {
            row += usize::from(rows.get(row + 1).is_some_and(|next| next.first == leaf));
            let Row { stem: stem_index, first, spacing, free_tip } = rows[row];
            let (stem, from_tip) = (&body.stems[stem_index as usize], leaf - first);
            anchor.stem = stem_index;
            anchor.place = (1.0 - (from_tip as f32 + if free_tip { 0.0 } else { 0.5 }) * spacing).max(0.0);
            let point = body.point_at(stem, anchor.place);
            let turns = f64::from(self.key.with(stem.key.0).with(0).unit())
                + from_tip as f64 * f64::from(p.phyllotaxis) / 360.0;
            sites.push(Site { key: stem.key.with(from_tip), ..stem.site(&point, anchor.place) });
            seats.push(Seat {
                around: (turns - turns as i64 as f64) as f32 * std::f32::consts::TAU,
                up: point.frame(stem.mirrored).axes().row(1),
                terminal: free_tip && from_tip == 0,
            });
        }
        let [size, angle, face_up, droop, shade] =
            [&p.size, &p.angle, &p.face_up, &p.droop, &p.shade].map(|field| field.sample(&sites));
        for (index, (anchor, seat)) in anchors.iter_mut().zip(seats).enumerate() {
            anchor.rotation = seat.rotation(angle[index].to_radians(), face_up[index], droop[index]);
            anchor.scale = size[index];
            anchor.tint = (Vec3::ONE.lerp(self.shade_color, shade[index]) * 255.0 + 0.5)
                .extend(255.0)
                .to_array()
                .map(|level| level as u8);
        }
    }
}

/// Where a leaf sits, in its stem's axes.
struct Seat {
    around: f32,
    /// The way to the sky.
    up: Vec3,
    /// Whether it is on the very tip, where it carries the stem on.
    terminal: bool,
}

impl Seat {
    fn rotation(&self, angle: f32, face_up: f32, droop: f32) -> Quat {
        let ((out, along), (sine, cosine)) =
            (libm::sincosf(if self.terminal { angle / 4.0 } else { angle }), libm::sincosf(self.around));
        let radial = Vec3::new(cosine, 0.0, -sine);
        let (grown, grown_face) = (radial * out + Vec3::Y * along, Vec3::Y * out - radial * along);
        // A leaf can only face the sky as far as it lies level.
        let midrib = (grown - self.up * (grown.dot(self.up) * face_up + droop)).normalize_or(grown);
        let face = grown_face.lerp(self.up, face_up);
        let side = midrib.cross(face).normalize_or(midrib.any_orthonormal_vector());
        Quat::from_mat3(&Mat3::from_cols(side, midrib, side.cross(midrib))).normalize()
    }
}
