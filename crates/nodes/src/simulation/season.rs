//! One shoot's year: its old wood thickens and sags, then its tip grows, then its branches are handed on.

use glam::{Quat, Vec3};
use spinney_core::{Bounds, Key, Site};

use super::light::Light;
use super::stand::{Internode, Shoot, heading};
use super::takings::Takings;
use super::{Stand, World};

/// Wood older than this no longer sags.
const SUPPLE_YEARS: u16 = 6;

/// A shoot that waits for its wave.
pub struct Work {
    /// With last year's internodes, and this year's parent.
    pub shoot: Shoot,
    pub source: Source,
    /// The node that bears it, or the origin.
    pub position: Vec3,
    pub frame: Quat,
    /// A branch starts at its parent's surface, this far from the axis, and so moves out as that thickens.
    pub lead: f32,
}

#[derive(Clone, Copy)]
pub enum Source {
    /// Its index in last year's stand.
    Grown(usize),
    /// A bud, this far around its parent in radians.
    Bud(f32),
    Origin,
}

/// What the habit's fields give for one shoot.
pub struct Traits {
    pub growth: f32,
    pub branching: f32,
    pub angle: f32,
    pub wander: f32,
}

/// All that shoots know of a year.
pub struct Season<'a> {
    pub world: &'a World<'a>,
    pub last: &'a Stand,
    pub light: &'a Light,
    pub takings: &'a Takings,
    /// The world's, for this year.
    pub key: Key,
}

impl Season<'_> {
    pub fn first_wave(&self) -> Vec<Work> {
        let start = |shoot: Shoot, source| {
            let origin = self.world.origins[shoot.origin as usize];
            Work { shoot, source, position: origin.position, frame: origin.frame, lead: 0.0 }
        };
        if self.last.year > 0 {
            let trunks = self.last.shoots.iter().take_while(|shoot| shoot.parent.is_none()).enumerate();
            return trunks.map(|(index, shoot)| start(shoot.clone(), Source::Grown(index))).collect();
        }
        let seedling = |origin: u32| Shoot {
            key: self.world.origins[origin as usize].key,
            parent: None,
            origin,
            order: 0,
            internodes: 0..0,
            path: 0.0,
            vigour: 1.0,
            stamina: 1.0,
            dead: false,
            born: 0,
        };
        (0..self.world.origins.len() as u32).map(|origin| start(seedling(origin), Source::Origin)).collect()
    }

    /// The shoots a year on, and the work that they leave for the next wave.
    pub fn grow(&self, batch: &[Work]) -> (Stand, Vec<Work>) {
        let habit = &self.world.habit;
        let sites: Vec<Site> = batch.iter().map(|work| self.site(work)).collect();
        let [growth, branching, angle, wander] =
            [habit.growth, habit.branching, habit.angle, habit.wander].map(|field| field.sample(&sites));
        let (mut grown, mut borne) = (Stand::default(), Vec::with_capacity(batch.len()));
        grown.internodes.reserve(batch.iter().map(|work| work.shoot.internodes.len() + 2).sum());
        for (at, work) in batch.iter().enumerate() {
            let traits = Traits { growth: growth[at], branching: branching[at], angle: angle[at], wander: wander[at] };
            let (mut shoot, first) = (work.shoot.clone(), grown.internodes.len());
            self.age(work, &mut shoot, &mut grown.internodes);
            let aged = grown.internodes.len();
            self.lengthen(work, &traits, &mut shoot, &mut grown.internodes, first);
            let index = grown.shoots.len() as u32;
            let bearing =
                self.bear(work, &traits, (index, first as u32), &mut grown.internodes[first..aged], &mut borne);
            // A dead end rots back to its last branch.
            if shoot.dead {
                grown.internodes.truncate(first + bearing.max(usize::from(shoot.parent.is_none())));
            }
            if grown.internodes.len() > first {
                grown.shoots.push(Shoot { internodes: first as u32..grown.internodes.len() as u32, ..shoot });
            }
        }
        grown.bounds = Bounds::around(grown.internodes.iter().map(|internode| internode.end));
        (grown, borne)
    }

    fn site(&self, work: &Work) -> Site {
        let (shoot, tip) = (&work.shoot, self.last.internodes[work.shoot.run()].last());
        Site {
            altitude: 0.0,
            slope: 0.0,
            shade: 0.0,
            key: shoot.key,
            position: tip.map_or(work.position, |tip| tip.end),
            along_stem: 1.0,
            along_parent: (shoot.path / self.world.habit.reach).min(1.0),
            order: (self.world.origins[shoot.origin as usize].order + shoot.order) as f32,
            radius: work.lead,
        }
    }

    /// Whether it grew from a seed. Such a shoot never dies, and yields to no other tree.
    #[inline]
    pub fn is_trunk(&self, shoot: &Shoot) -> bool {
        shoot.parent.is_none() && self.world.origins[shoot.origin as usize].order == 0
    }

    /// A draw for one purpose, that differs from year to year.
    #[inline]
    pub fn draw(&self, key: Key, purpose: u64) -> Key {
        Key(self.key.0 ^ key.0).with(purpose)
    }

    /// Carries last year's internodes over: older, thicker, a little bowed, and placed from their turns.
    fn age(&self, work: &Work, shoot: &mut Shoot, internodes: &mut Vec<Internode>) {
        let (habit, old) = (&self.world.habit, &self.last.internodes[work.shoot.run()]);
        let Some(tip) = old.last() else { return };
        shoot.dead |= !self.is_trunk(shoot) && self.light.at(tip.end) < habit.least_light;
        let sag = habit.sag.to_radians() / f32::from(SUPPLE_YEARS);
        let (mut frame, mut from, mut lead) = (work.frame, work.position, work.lead);
        for (index, (internode, &carried)) in old.iter().zip(&self.takings.carried[work.shoot.run()]).enumerate() {
            let mut turn = internode.turn;
            if internode.age < SUPPLE_YEARS && habit.sag > 0.0 {
                // By last year's frame, so that it need not wait for this year's.
                let [x, y, z, w] = internode.frame.to_array();
                let bend = sag * internode.length * carried.min(4.0).sqrt();
                let (about_x, about_z) = (bend * (w * x - y * z), bend * (x * y + w * z));
                turn = (turn * Quat::from_xyzw(about_x, 0.0, about_z, 1.0)).normalize();
            }
            frame = if index % 16 == 0 { (frame * turn).normalize() } else { frame * turn };
            let end = from + heading(frame) * (lead + internode.length);
            if (index > 0 || shoot.parent.is_some()) && self.world.obstacles.block(from, end, 0.0) {
                // A trunk grows on from the cut.
                shoot.dead |= !self.is_trunk(shoot);
                internodes.iter_mut().rev().take(index).for_each(|internode| internode.leafy &= !shoot.dead);
                return;
            }
            let (age, load) = (internode.age + 1, internode.load.max(carried));
            // A living tip keeps its leaves even if it does not lengthen.
            let leafy = !shoot.dead && (u32::from(age) < habit.leaf_years || index + 1 == old.len());
            internodes.push(Internode { turn, frame, end, load, age, leafy, ..*internode });
            (from, lead) = (end, 0.0);
        }
    }
}
