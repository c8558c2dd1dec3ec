use std::sync::Arc;

use crate::Material;

/// How the stems that share it are meshed. A child starts with its parent's.
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    /// What they wear.
    pub material: Arc<Material>,
    /// A two-sided strip along the side vector, a radius to either side, and not a tube.
    pub ribbon: bool,
    /// Faces around a tube of `full_radius` or more. Thinner ones get fewer, down to three.
    pub sides: u8,
    /// Zero gives every tube all its sides.
    pub full_radius: f32,
    /// Radians that a tube with all its sides may turn between rings. Zero gives every point a ring.
    pub ring_angle: f32,
    /// How much wider a side branch is where it meets its parent, as a share of its radius.
    pub collar: f32,
    /// How much wider a stem that stands on the ground is at its foot, as a share of its radius.
    pub flare: f32,
    /// Uneven buttresses around that foot.
    pub lobes: Ridges,
    /// Even ridges along the whole stem.
    pub ribs: Ridges,
    /// Whether it only holds a prop, which no node takes for wood and nothing moves.
    pub inert: bool,
    /// Whether it is a limb that was drawn by hand, or grows on one. Pruning leaves those alone.
    pub spared: bool,
}

/// Ridges around a stem.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ridges {
    /// Up to 60.
    pub count: u8,
    /// As a share of the radius.
    pub depth: f32,
}

impl Ridges {
    /// The faces that it takes to show them.
    pub fn sides(self) -> u8 {
        if self.depth > 0.0 { self.count * 4 } else { 0 }
    }
}

impl Style {
    /// A plain tube with every side and ring.
    pub fn tube(material: Option<Arc<Material>>, sides: u8) -> Self {
        Self {
            material: material.unwrap_or_else(|| Arc::new(Material::bark())),
            ribbon: false,
            sides,
            full_radius: 0.0,
            ring_angle: 0.0,
            collar: 0.6,
            flare: 0.0,
            lobes: Ridges::default(),
            ribs: Ridges::default(),
            inert: false,
            spared: false,
        }
    }

    /// The style of a child: a tube, in `material` if there is one.
    #[must_use]
    pub fn for_child(&self, material: Option<&Arc<Material>>) -> Self {
        Self { material: material.unwrap_or(&self.material).clone(), ribbon: false, ..self.clone() }
    }

    /// The ribs of a tube of this radius. A twig has none.
    #[inline]
    pub fn ribs_at(&self, radius: f32) -> Ridges {
        if radius < 0.2 * self.full_radius { Ridges::default() } else { self.ribs }
    }

    /// Faces around a tube of this radius. The square root keeps each face's distance from the true circle the same.
    #[inline]
    pub fn sides_at(&self, radius: f32) -> u8 {
        let sides = f32::from(self.sides);
        match self.ribs_at(radius).sides() {
            // Most are twigs, which need no square root.
            0 if sides * sides * radius < 3.5 * 3.5 * self.full_radius && radius < self.full_radius => 3,
            0 if radius < self.full_radius => (sides * (radius / self.full_radius).sqrt() + 0.5) as u8,
            0 => self.sides,
            ribbed => ribbed,
        }
    }

    /// The triangles of a stem with a ring at each of its points: about the most that meshing gives.
    pub fn triangles(&self, radius: f32, points: f64) -> f64 {
        if self.ribbon { 2.0 * (points - 1.0) } else { 2.0 * f64::from(self.sides_at(radius)) * points }
    }
}
