//! Primary growth: how far a tip grows in a year, and which way.

use glam::{Quat, Vec3, Vec4};
use spinney_core::Key;

use super::season::{Season, Source, Traits, Work};
use super::stand::{Internode, Shoot, heading};
use crate::growth;

/// The most internodes that a tip adds in a year. Past that they get longer.
const MOST_IN_A_YEAR: f32 = 24.0;
/// Directions that a tip tries before it gives up for the year.
const TRIES: u64 = 6;

impl Season<'_> {
    /// Adds internodes at the tip, as many as its vigour and its light allow.
    pub fn lengthen(
        &self,
        work: &Work,
        traits: &Traits,
        shoot: &mut Shoot,
        internodes: &mut Vec<Internode>,
        first: usize,
    ) {
        if shoot.dead {
            return;
        }
        let habit = &self.world.habit;
        let tip = internodes[first..].last();
        let (mut frame, mut from) = tip.map_or((work.frame, work.position), |tip| (tip.frame, tip.end));
        let light = self.light.at(from);
        // In the open, a branch slips from its leader's control, as far as the species lets it.
        let freedom = 1.0 - habit.apical_control;
        shoot.vigour += (1.0 - shoot.vigour) * 0.35 * freedom * freedom * light * light;
        let path = shoot.path + internodes[first..].iter().map(|internode| internode.length).sum::<f32>();
        let spent = path / (habit.reach * shoot.stamina);
        let spent = spent * spent;
        let year = traits.growth * shoot.vigour * (0.55 + 0.7 * light).min(1.0) / (1.0 + 4.0 * spent * spent);
        let step = habit.internode.max(year / MOST_IN_A_YEAR);
        let count = self.draw(shoot.key, 0).round(year / step).max(tip.is_none().into());

        for _ in 0..count {
            let index = internodes.len() - first;
            let key = Key(self.world.key.0 ^ shoot.key.0).with(index as u64);
            let (length, lead) = (step * (1.0 + 0.25 * key.signed()), if index == 0 { work.lead } else { 0.0 });
            let (ahead, jolt) = (heading(frame), key.with(0).signed3() * traits.wander.to_radians());
            let wanted = match work.source {
                Source::Bud(around) if index == 0 => frame * growth::tilted(traits.angle.to_radians(), around),
                Source::Origin if index == 0 => ahead,
                _ => ahead + jolt * (1.3 - shoot.vigour) * length.sqrt() + self.pull(from, shoot) * length,
            };
            let Some(heading) = self.free_way(shoot, from, wanted.normalize_or(ahead), lead + length, key) else {
                break;
            };
            let local = frame.conjugate() * heading;
            let arc = Quat::from_vec4(Vec4::new(local.z, 0.0, -local.x, 1.0 + local.y).normalize_or(Vec4::X));
            (frame, from) = (frame * arc, from + heading * (lead + length));
            let (load, dormant) = (length / 2.0, ((1u16 << habit.pattern.together) - 1) as u8);
            internodes.push(Internode { turn: arc, frame, end: from, length, load, age: 0, leafy: true, dormant });
        }
    }

    /// The turn for each metre. A tip in full light climbs to the sun; one in shade makes for the light, which is sideways.
    #[inline]
    fn pull(&self, place: Vec3, shoot: &Shoot) -> Vec3 {
        let (habit, light) = (&self.world.habit, self.light.at(place));
        let upward = Vec3::Y.lerp(self.world.sun, 0.5) * habit.climb * light * light * shoot.vigour * shoot.vigour;
        let slope = self.light.slope(place);
        upward + slope.with_y(slope.y.max(0.0) * 0.3) * habit.seek_light
    }

    /// The nearest direction to `wanted` that is clear of the ground, of obstacles and of other trees.
    fn free_way(&self, shoot: &Shoot, from: Vec3, wanted: Vec3, length: f32, key: Key) -> Option<Vec3> {
        let (obstacles, origin) = (self.world.obstacles, &self.world.origins[shoot.origin as usize]);
        // One that starts close to an obstacle may go on as close.
        let margin = if obstacles.near(from, obstacles.clearance) { 0.0 } else { obstacles.clearance };
        let clear = |heading: &Vec3| {
            let to = from + *heading * length;
            (to.y >= from.y || to.y >= self.browse_line(shoot))
                && !obstacles.block(from, to, margin)
                && (self.is_trunk(shoot)
                    || self.world.origins.len() == 1
                    || !self.light.is_taken(to, *heading, origin.tree))
        };
        let tries = if shoot.parent.is_none() { 4 * TRIES } else { TRIES };
        let swerved = |turn: u64| wanted + self.draw(key, turn).signed3() * (0.25 * turn as f32).min(1.5);
        Some(wanted).filter(clear).or_else(|| (1..tries).map(|turn| swerved(turn).normalize_or(wanted)).find(clear))
    }
}
